// How long a first `record` takes, from the size of the sources. The figures are for two cores.
import { posix } from "node:path";
import { compareText, groupBy } from "../core/basics/text.js";

// These and each runner's `secondsPerMutant` are fitted to the projects in docs/measured-projects.md.
const SECONDS_TO_START = 3;
const MUTANTS_PER_LINE = 1.6;
/** Tests with JSX set up a DOM for every mutant. */
const JSX_FACTOR = 5;

const BLOCK_COMMENT = /^[ \t]*\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/gm;
/** Lines that hold more than a comment, an import or brackets. */
const CODE_LINE = /^[ \t]*(?![ \t]|\/\/|\/?\*|import\b)[^\n]*\w/gm;

export function secondsFor(source: string, tests: readonly string[], runner: { secondsPerMutant: number }): number {
  const mutants = (source.replace(BLOCK_COMMENT, "").match(CODE_LINE)?.length ?? 0) * MUTANTS_PER_LINE;
  const factor = tests.some((test) => /\.[jt]sx$/.test(test)) ? JSX_FACTOR : 1;
  return SECONDS_TO_START + mutants * runner.secondsPerMutant * factor;
}

export interface Priced {
  source: string;
  seconds: number;
}

export const totalOf = (pairs: readonly Priced[]): number => pairs.reduce((sum, { seconds }) => sum + seconds, 0);

/** The glob, by folder and the first letters of a name, that takes in the most pairs within a time. */
export function subsetWithin(pairs: readonly Priced[], seconds: number): { glob: string; pairs: Priced[] } | undefined {
  const matches = pairs.flatMap((pair) => {
    const { source } = pair;
    const folders = Array.from(source.matchAll(/\//g), ({ index }) => `${source.slice(0, index)}/**`);
    const starts = [0, 1, 2].map((length) =>
      posix.join(posix.dirname(source), `${posix.basename(source).slice(0, length)}*`),
    );
    return [...folders, ...starts, source].map((glob) => ({ glob, pair }));
  });
  const [best] = [...groupBy(matches, ({ glob }) => glob)]
    .map(([glob, some]) => ({ glob, pairs: some.map(({ pair }) => pair) }))
    .filter((subset) => totalOf(subset.pairs) <= seconds)
    .sort((a, b) => b.pairs.length - a.pairs.length || a.glob.length - b.glob.length || compareText(a.glob, b.glob));
  return best;
}

export function roughly(seconds: number): string {
  if (seconds < 50) return "under a minute";
  if (seconds < 90) return "about a minute";
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} minutes` : `about ${Math.round(seconds / 3600)} hours`;
}
