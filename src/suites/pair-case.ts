// One source file with its tests, as evidence.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Pair } from "../assertions/pair.js";
import type { Scope } from "../core/assertion.js";
import { hashValue } from "../core/hash.js";
import { pathFrom } from "../host/disk.js";
import { once } from "../host/files.js";
import { isOwn, resolveAnywhere } from "../host/resolve.js";
import { playCoverage } from "./coverage-call.js";
import { playMutation } from "./mutation-call.js";
import type { PairSetup } from "./tool-call.js";

export function pairEvidence(setup: PairSetup, scope: Scope): Pair {
  const { job, graph, hashes } = setup;
  const short = (file: string): string => pathFrom(job.root, file);
  const [source, tests] = [short(job.source), job.tests.map(short)];
  return {
    source,
    tests,
    read: (path) => readFileSync(resolve(job.root, path), "utf8"),
    resolve(specifier, from) {
      const folder = dirname(resolve(job.root, from));
      return (resolveAnywhere(specifier, folder, graph.tsconfigIn(folder)) ?? []).filter(isOwn).map(short);
    },
    likeness: {
      names: () => [source, ...tests].map((path) => `file:${path}`),
      rehash: (name) => hashes.withComments.toLayout(name.slice("file:".length)),
      portable: (inputs) => {
        const settings = Object.entries(inputs).filter(([name]) => !name.startsWith("file:"));
        return hashValue(scope.ports, [
          Object.fromEntries(settings),
          [source, ...tests].map(hashes.withComments.toPaths),
        ]);
      },
    },
    testRun: once(() => playCoverage(setup, scope)),
    mutation: once(() => playMutation(setup, scope)),
  };
}
