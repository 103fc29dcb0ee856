// The evidence of one case of a test suite: its files, and the measures of its tests, coverage and mutants.

import { dirname, resolve } from "node:path";
import type { Measures, Pair } from "../../assertions/pair/pair.js";
import { shownSource, WITHHELD } from "../../assertions/pair/survivor.js";
import type { Scope } from "../../core/assertion.js";
import type { ShownEvidence } from "../../core/attachment.js";
import { hashValue } from "../../core/basics/hash.js";
import { isUnevaluable } from "../../core/verdict.js";
import { isInside, pathFrom } from "../../host/disk.js";
import { isOwn } from "../../host/typescript/resolve.js";
import type { CodeHashes } from "../../tools/code-hashes.js";
import type { GatheredPair } from "../sorts.js";
import type { SuitePair } from "./suite-files.js";

export interface CaseFiles
  extends Pick<SuitePair, "source" | "tests" | "toolchain">,
    Pick<Pair, "judgedTests" | "followsFiles"> {
  root: string;
  hashes: CodeHashes;
  /** The case has assertions on coverage. */
  isCovered: boolean;
  /** A stranger sent the files, so the assertions read nothing that they import from outside the root. */
  isConfined: boolean | undefined;
}

function pairEvidence(files: CaseFiles, measures: Measures, { ports }: Scope): Pair {
  const { root, source, tests, judgedTests = tests, toolchain, hashes, isConfined, followsFiles = false } = files;
  const isShown = (path: string): boolean => !isConfined || isInside(root, resolve(root, path));
  const judged = [source, ...judgedTests];
  return {
    ...measures,
    source,
    tests,
    judgedTests,
    followsFiles,
    read: (path) => (isShown(path) && ports.files.text(path)) || "",
    resolve(specifier, from) {
      // Most imports give the file's full name. If that file exists we stop there, since a search for other candidates
      // takes 40 system calls.
      const named = /^\.\.?\/.*\.[cm]?[jt]sx?$/.test(specifier) && resolve(root, dirname(from), specifier);
      const path = named && isOwn(named) && pathFrom(root, named);
      if (path && isShown(path) && ports.files.text(path) !== undefined) return [path];
      const found = toolchain.resolve?.(specifier, resolve(root, from)) ?? [];
      return found.map((file) => pathFrom(root, file)).filter(isShown);
    },
    glob: ports.files.glob,
    likeness: {
      names: () => judged.map((path) => `file:${path}`),
      rehash: (name) => hashes.withComments.toLayout(name.slice("file:".length)),
      portable: (inputs) => {
        const settings = Object.entries(inputs).filter(([name]) => !name.startsWith("file:"));
        return hashValue(ports, [Object.fromEntries(settings), judged.map(hashes.withComments.toPaths)]);
      },
    },
  };
}

/**
 * Gives the redacted source and its uncovered lines, for a report. Each line is redacted by itself, so that hiding a
 * secret of several lines does not move the findings below it.
 */
async function sourceForReport(pair: Pair, isCovered: boolean, { redactor }: Scope): Promise<ShownEvidence> {
  const { lines, redact, isKept } = shownSource(pair.read(pair.source), redactor.text);
  const text = lines.map((line) => redact(line)).map((line) => (isKept(line) ? line : WITHHELD));
  const covered = isCovered ? await pair.coverage() : undefined;
  const missed = covered && !isUnevaluable(covered) ? covered.result.coverage.missedLines : "";
  const uncovered = (missed.match(/[\d-]+/g) ?? []).flatMap((range) => {
    const [from = 0, to = from] = range.split("-").map(Number);
    return Array.from({ length: to - from + 1 }, (_, step) => from + step);
  });
  return { source: { file: pair.source, text: text.join("\n"), uncovered } };
}

export function gatherPair(files: CaseFiles, measures: Measures, scope: Scope): GatheredPair {
  const evidence = pairEvidence(files, measures, scope);
  return {
    evidence,
    show: async (wanted) => (wanted.includes("sources") ? sourceForReport(evidence, files.isCovered, scope) : {}),
  };
}
