// What the surveys of all languages share: how a suite's `include` and `exclude` apply, and what other languages' files are.
import { compareText } from "../core/basics/text.js";
import type { LeftOutAs, Survey, SurveyFilter } from "./survey.js";

/** Why a file is not gated by default. */
export interface Reason {
  as: LeftOutAs;
  /** The folder whose name or content is the reason. Without it, the reason lies in the file itself. */
  folder?: string;
}

/**
 * Says whether `include` names a left-out file or its folder outright. A glob does so if it would no longer match were
 * that file or folder called something else: `examples/**` names `examples/a.js`, and `**` does not.
 */
export function isAskedFor({ includeGlobs = [] }: SurveyFilter, path: string, { folder }: Reason): boolean {
  const renamed =
    folder === undefined
      ? path.replace(/[^/]*(\.\w+)$/, "\0$1")
      : `${folder.replace(/[^/]*$/, "\0")}${path.slice(folder.length)}`;
  return includeGlobs.some((matches) => matches(path) && !matches(renamed));
}

export const isWanted = ({ isIncluded, isExcluded }: SurveyFilter, path: string): boolean =>
  (isIncluded?.(path) ?? true) && !isExcluded(path);

const PROGRAM = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|cs|fs|vb|go|rs|rb|java|kt|scala|php|swift|dart|exs?|c|cc|cpp)$/;
const NOT_PRODUCTION =
  /(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|examples?|samples?|demos?|docs?|bench\w*|scripts?|vendor|dist|obj|conftest|config|suite|min|d)[/._-]|(?:^|\/)(?:\.|setup\.py$)/i;

/** Lists the files that seem to be production code in languages other than the survey's own. */
export const inOtherLanguages = (files: readonly string[], isOwn: (path: string) => boolean): Survey["leftOut"] =>
  files
    .filter((path) => !isOwn(path) && PROGRAM.test(path) && !NOT_PRODUCTION.test(path))
    .map((path) => ({ path, as: "another language" }));

export const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);
