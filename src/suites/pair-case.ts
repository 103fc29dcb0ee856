// One source file with its tests, as evidence.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Pair } from "../assertions/pair.js";
import type { Scope } from "../core/assertion.js";
import { pathFrom } from "../host/disk.js";
import { coverageCall } from "./coverage-call.js";
import { mutationCall } from "./mutation-call.js";
import type { PairSetup } from "./tool-call.js";

export function pairEvidence(setup: PairSetup, scope: Scope): Pair {
  const { root, source, tests } = setup.job;
  const [coverage, mutation] = [coverageCall(setup, scope), mutationCall(setup, scope)];
  return {
    source: pathFrom(root, source),
    tests: tests.map((test) => pathFrom(root, test)),
    read: (path) => readFileSync(resolve(root, path), "utf8"),
    testRun: () => scope.play(coverage),
    mutation: () => scope.play(mutation),
  };
}
