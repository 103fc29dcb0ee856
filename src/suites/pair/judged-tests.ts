// Chooses the test files that the judge reads with each source of a suite with `"pairs": "auto"`.
import { isRecord } from "../../core/basics/json.js";
import { groupBy } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { casePath, parseCaseFile } from "../../core/store/case-file.js";
import type { SurveyedTest } from "../../tools/survey.js";
import type { SuitePair } from "./suite-files.js";

/** Lists the files that a source's stored verdicts of the judge were given on. */
function filesJudged(ports: Ports, suite: string, source: string): string[] {
  const path = casePath(ports, { suite, case: source });
  return Object.entries(parseCaseFile(ports.storage.read(path), path).slots).flatMap(([slot, { recording }]) => {
    const inputs =
      slot.startsWith("judge/") && isRecord(recording) && isRecord(recording.inputs) ? recording.inputs : {};
    return Object.keys(inputs).flatMap((name) => (name.startsWith("file:") ? name.slice("file:".length) : []));
  });
}

/**
 * The judge reads the tests that are named for a source, or for want of those the tests that import nothing else. A
 * test that it has read with a source stays with it, because another choice would need a new, paid verdict.
 */
export function judgedTests(
  ports: Ports,
  suite: string,
  pairs: readonly SuitePair[],
  tests: readonly SurveyedTest[],
): Map<string, string[]> {
  const unnamed = tests.filter(({ namedFor }) => namedFor === undefined);
  const free = new Set(unnamed.map(({ path }) => path));
  const kept = pairs.map(({ source }) =>
    free.size > 0 ? filesJudged(ports, suite, source).filter((path) => free.has(path)) : [],
  );
  for (const path of kept.flat()) free.delete(path);
  const importing = groupBy(
    unnamed.filter(({ path }) => free.has(path)),
    ({ onlyImport = "" }) => onlyImport,
  );
  return new Map(
    pairs.map(({ source, tests: own }, index) => {
      // A source with doctests is among its own tests, and the judge reads it anyway.
      const named = own.filter((path) => path !== source);
      const nearest = named.length > 0 ? named : (importing.get(source) ?? []).map(({ path }) => path);
      return [source, [...new Set([...nearest, ...(kept[index] ?? [])])].sort()];
    }),
  );
}
