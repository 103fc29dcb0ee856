// Checks the globs with which a suite names its own cases and assertions. This file imports nothing from Node.
import { nameGlob } from "../core/basics/glob.js";
import { suggest } from "../core/basics/text.js";
import { reject } from "../core/basics/validate.js";

/** Rejects the first glob that matches none of the known names. `noun` says what those are names of. */
export function requireMatch(where: string, globs: readonly string[], known: readonly string[], noun: string): void {
  const stray = globs.find((glob) => !known.some(nameGlob(glob)));
  if (stray !== undefined) reject(where, `"${stray}" matches no ${noun}. ${suggest(stray, known.slice(0, 200))}`);
}
