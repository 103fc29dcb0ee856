// Puts first the test files that are likely to detect a mutant. Every test executes a table of names at the top level,
// but only the few that use a name can tell that it has changed. The order decides no result, only how soon it comes.
import { readFileSync } from "node:fs";
import { memoize } from "../../../core/basics/memo.js";

/** A word says something about a test file only if at most this share of the files has it. */
const RARE = 0.25;

const wordsIn = (text: string): Set<string> => new Set(text.match(/[\p{ID_Start}_$][\p{ID_Continue}$]{2,}/gu));

/** Gives a function that orders test files for a mutant of this code. The closest file stays the first. */
export function likelyFirst(): (code: string, files: readonly string[]) => string[] {
  const wordsOf = memoize((file) => wordsIn(readFileSync(file, "utf8")));
  return (code, files) => {
    if (code.includes("\n") || files.length * RARE < 1) return [...files];
    const users = [...wordsIn(code)].map((word) => files.filter((file) => wordsOf(file).has(word)));
    const likely = new Set(users.filter((some) => some.length <= files.length * RARE).flat());
    return [...new Set([...files.slice(0, 1), ...files.filter((file) => likely.has(file)), ...files])];
  };
}
