// Tells a file that replaygate wrote from any other, so that `--output` replaces nothing else.
import { type Signature, WRITERS } from "./writers.js";

/** The first line of a patch from `improve`. `git apply` and `patch` ignore what comes before the first file. */
export const PATCH_MARK = "# A patch from replaygate improve\n";

/** The first and the last bytes of a file, each read as Latin-1. In a short file they overlap. */
export interface Ends {
  head: string;
  tail: string;
}

/** The files of the commands that write something other than a run's report. */
const OTHER_FILES: Record<string, Signature> = {
  "compare as text": { tail: /A\s+dash\s+is\s+a\s+missing\s+figure\.\s+(?:To see why [\s\S]{0,200})?$/ },
  "evaluate as JSON": { head: /^\{\s*"results":\s*\{\s*"evaluations":\s*\[\s*\{\s*"sourceFile":/ },
  "evaluate as CSV": { head: /^Source File,Test File,[\s\S]*?,COMBINED SCORE,Error\r?\n/ },
  patch: { head: new RegExp(`^${PATCH_MARK}`) },
};

export function isOwnReport(ends: Ends): boolean {
  return [...Object.values(WRITERS).map(({ signature }) => signature), ...Object.values(OTHER_FILES)].some(
    ({ head, tail }) => (head?.test(ends.head) ?? true) && (tail?.test(ends.tail) ?? true),
  );
}
