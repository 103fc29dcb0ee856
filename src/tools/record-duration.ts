// How long a first `record` takes, from the size of the sources. The figures are for two cores.

// These and each runner's `secondsPerMutant` are fitted to small public projects.
const SECONDS_TO_START = 3;
const MUTANTS_PER_LINE = 1.6;
/** The tests of a component set up a DOM for every mutant. */
const JSX_FACTOR = 5;

/** Each test file is also run by itself, to learn what it executes. */
export const SECONDS_PER_TEST_FILE = 1;

const BLOCK_COMMENT = /^[ \t]*\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/gm;
/** Lines that hold more than a comment, an import or brackets. */
const CODE_LINE = /^[ \t]*(?![ \t]|\/\/|\/?\*|import\b)[^\n]*\w/gm;

/** Estimates the seconds for one source, from its text and from the paths of it and its tests. */
export function secondsFor(source: string, paths: readonly string[], runner: { secondsPerMutant: number }): number {
  const mutants = (source.replace(BLOCK_COMMENT, "").match(CODE_LINE)?.length ?? 0) * MUTANTS_PER_LINE;
  const factor = paths.some((path) => /\.(?:[jt]sx|vue|svelte)$/.test(path)) ? JSX_FACTOR : 1;
  return SECONDS_TO_START + mutants * runner.secondsPerMutant * factor;
}

export function roughly(seconds: number): string {
  if (seconds < 50) return "under a minute";
  if (seconds < 90) return "about a minute";
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} minutes` : `about ${Math.round(seconds / 3600)} hours`;
}
