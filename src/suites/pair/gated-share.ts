// Says what share of a project's production code a suite gates, and what it leaves out.
import { count, groupBy, listSome, percent } from "../../core/basics/text.js";
import type { LeftOutAs, Survey } from "../../tools/survey.js";

const MOST_NAMED = 3;

/** What one file and several files of each sort are called. */
const NOUNS: Partial<Record<LeftOutAs, [one: string, several?: string]>> = {
  example: ["example"],
  documentation: ["documentation file"],
  story: ["story", "stories"],
  benchmark: ["benchmark"],
  script: ["script"],
  configuration: ["configuration file"],
  "test helper": ["test helper"],
  "browser test": ["browser test"],
  generated: ["generated or vendored file"],
  "types only": ["file of types", "files of types"],
};

/** Lines that hold more than a comment or brackets. */
const CODE_LINE = /^[ \t]*(?![ \t]|\/\/|\/?\*|# )[^\n\w]*\w/gm;

/** Gives the one file, or else the deepest folder that holds all of them. */
function placeOf(paths: readonly string[]): string {
  const [first = ""] = paths;
  if (paths.length === 1) return first;
  const folders = Array.from(first.matchAll(/\//g), ({ index }) => first.slice(0, index + 1));
  return folders.reverse().find((folder) => paths.every((path) => path.startsWith(folder))) ?? first;
}

/** Names a few files, or else where they lie in each top folder. */
function places(paths: readonly string[]): string {
  const byTop = groupBy(paths, (path) => path.replace(/\/.*/, "/"));
  return listSome(paths.length > MOST_NAMED ? Array.from(byTop.values(), placeOf) : paths, MOST_NAMED);
}

export function gatedShareNotes({ sources, leftOut }: Survey, read: (path: string) => string): string[] {
  const bySort = groupBy(leftOut, ({ as }) => as);
  const pathsOf = (as: LeftOutAs): string[] => bySort.get(as)?.map(({ path }) => path) ?? [];
  const linesIn = (paths: readonly string[]): number =>
    paths.reduce((sum, path) => sum + (read(path).match(CODE_LINE)?.length ?? 0), 0);

  const [excluded, foreign] = [pathsOf("excluded by the suite"), pathsOf("another language")];
  const missed = linesIn([...excluded, ...foreign]);
  // With nothing missed, the sources need not be read.
  const share = missed === 0 ? 1 : 1 - missed / (missed + linesIn(sources));
  const all = count(sources.length + excluded.length + foreign.length, "source file");
  const byDefault = Object.entries(NOUNS).flatMap(([as, [one, several]]) => {
    const paths = pathsOf(as as LeftOutAs);
    return paths.length > 0 ? [`${count(paths.length, one, several)} (${places(paths)})`] : [];
  });
  const some = (paths: readonly string[], start: string): string[] =>
    paths.length > 0 ? [`${start}: ${listSome(paths)}`] : [];
  return [
    `gated: ${sources.length} of ${all}, ${percent(share)} of the production lines`,
    ...some(excluded, `not gated, because of the suite's "include" or "exclude"`),
    ...some(foreign, "not gated, because a suite takes one language"),
    ...some(pathsOf("excluded test"), `not run, because of the suite's "exclude"`),
    ...some(pathsOf("test not run"), "not run, because the test script or the runner's settings pass over them"),
    ...some(
      pathsOf("part of a test"),
      "run only through the test file that imports them, and not read by the static criteria",
    ),
    ...(byDefault.length > 0 ? [`left out as not production code: ${byDefault.join(", ")}`] : []),
  ];
}
