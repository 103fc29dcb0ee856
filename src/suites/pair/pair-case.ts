// The evidence of one case of a test suite: a source file with its tests, and the calls that measure them.

import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { coverageOfRun, type Pair, unlessGreen } from "../../assertions/pair/pair.js";
import { shownSource, WITHHELD } from "../../assertions/pair/survivor.js";
import type { Scope } from "../../core/assertion.js";
import type { ShownEvidence } from "../../core/attachment.js";
import { hashValue } from "../../core/basics/hash.js";
import { once } from "../../core/basics/memo.js";
import { isUnevaluable } from "../../core/verdict.js";
import { isFile, isInside, pathFrom } from "../../host/disk.js";
import { isOwn } from "../../host/typescript/resolve.js";
import type { GatheredPair } from "../sorts.js";
import { playCoverage } from "./coverage-call.js";
import type { PairSetup } from "./measurement.js";
import { playMutation } from "./mutation-call.js";

function pairEvidence(setup: PairSetup, scope: Scope): Pair {
  const { job, toolchain, hashes } = setup;
  const fromRoot = (file: string): string => pathFrom(job.root, file);
  const [source, tests] = [fromRoot(job.source), job.tests.map(fromRoot)];
  const testRun = once(() => playCoverage(setup, scope));
  return {
    source,
    tests,
    read: (path) => readFileSync(resolve(job.root, path), "utf8"),
    resolve(specifier, from) {
      // Most imports give the file's full name. If that file exists we stop there, since a search for other candidates
      // takes 40 system calls.
      const named = /^\.\.?\/.*\.[cm]?[jt]sx?$/.test(specifier) && resolve(job.root, dirname(from), specifier);
      const isFound = named && isOwn(named) && isFile(named);
      return (isFound ? [named] : (toolchain.resolve?.(specifier, resolve(job.root, from)) ?? [])).map(fromRoot);
    },
    glob: scope.ports.files.glob,
    likeness: {
      names: () => [source, ...tests].map((path) => `file:${path}`),
      rehash: (name) => hashes.withComments.toLayout(name.slice("file:".length)),
      portable: (inputs) => {
        const settings = Object.entries(inputs).filter(([name]) => !name.startsWith("file:"));
        const code = [source, ...tests].map(hashes.withComments.toPaths);
        return hashValue(scope.ports, [Object.fromEntries(settings), code]);
      },
    },
    testRun,
    coverage: async () => coverageOfRun(await testRun(), source),
    mutation: once(async () => unlessGreen(await testRun()) ?? playMutation(setup, scope)),
  };
}

/**
 * Gives the redacted source and its uncovered lines, for a report. Each line is redacted by itself, so that hiding a
 * secret of several lines does not move the findings below it.
 */
async function sourceForReport(pair: Pair, { redactor }: Scope): Promise<ShownEvidence> {
  const { lines, redact, isKept } = shownSource(pair.read(pair.source), redactor.text);
  const text = lines.map((line) => redact(line)).map((line) => (isKept(line) ? line : WITHHELD));
  const run = await pair.coverage();
  const ranges = (isUnevaluable(run) ? undefined : run.result.coverage.missedLines.match(/[\d-]+/g)) ?? [];
  const uncovered = ranges.flatMap((range) => {
    const [from = 0, to = from] = range.split("-").map(Number);
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
  return { source: { file: pair.source, text: text.join("\n"), uncovered } };
}

/** Hides the files outside the root. */
function confined(pair: Pair, root: string): Pair {
  const isShown = (path: string): boolean => isInside(root, resolve(root, path));
  return {
    ...pair,
    resolve: (...given) => pair.resolve(...given).filter(isShown),
    read: (path) => (isShown(path) ? pair.read(path) : ""),
  };
}

export function gatherPair(setup: PairSetup, scope: Scope, isConfined = false): GatheredPair {
  const pair = pairEvidence(setup, scope);
  const evidence = isConfined ? confined(pair, setup.job.root) : pair;
  return { evidence, show: async (wanted) => (wanted.includes("sources") ? sourceForReport(evidence, scope) : {}) };
}
