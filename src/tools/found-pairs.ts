// What a search for sources and their tests gives, in every language.
import { compareText } from "../core/basics/text.js";

export interface FoundPairs {
  pairs: [source: string, tests: string[]][];
  /** Tests whose subject is not clear. */
  unpaired: string[];
  /** Sources that define something and have no test of their own. */
  untested: string[];
}

export interface PairFilter {
  /** For sources. */
  isIncluded(path: string): boolean;
  /** For sources and tests. */
  isExcluded(path: string): boolean;
}

/** What a language finds out about a test. */
interface Traced {
  test: string;
  /** Absent where it is not clear. */
  source: string | undefined;
  /** The sources that it leads to. */
  reached: readonly string[];
}

export function gatherPairs(
  tests: readonly Traced[],
  sources: ReadonlySet<string>,
  hasDefinitions: (path: string) => boolean,
  { isIncluded, isExcluded }: PairFilter,
): FoundPairs {
  const isWanted = (path: string): boolean => isIncluded(path) && !isExcluded(path);
  const pairs = new Map<string, string[]>();
  const unpaired: string[] = [];
  for (const { test, source, reached } of tests) {
    if (source === undefined && (isIncluded(test) || reached.some(isWanted))) unpaired.push(test);
    if (source !== undefined && isWanted(source)) pairs.set(source, [...(pairs.get(source) ?? []), test]);
  }
  const untested = [...sources].filter((path) => isWanted(path) && !pairs.has(path) && hasDefinitions(path));
  return { pairs: [...pairs].sort(([a], [b]) => compareText(a, b)), unpaired, untested };
}
