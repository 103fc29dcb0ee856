// The specification ignores unknown keywords, so `requried` would check nothing and pass.
import { editDistance } from "../../core/basics/text.js";
import { KEYWORD_NAMES } from "./keywords.js";

const bare = (word: string): string => word.toLowerCase().replace(/[$_\s-]/g, "");

/** The shorter a keyword, the less it takes to make another word. Annotations take suffixes, as in `deprecatedBy`. */
function mostSlips(letters: string): number {
  if (letters.length < 4) return 0;
  return letters.length < 9 || letters === "description" || letters === "deprecated" ? 1 : 2;
}

const KNOWN = KEYWORD_NAMES.map((name) => ({ name, letters: bare(name) }));

/** Annotations in use, and plain words, that happen to lie close to a keyword. */
const INNOCENT = new Set(
  "anchor comment comments cost defaults definition descriptions example formal id num readonly tile titles vocabulary when writeonly".split(
    " ",
  ),
);

/** Two neighbours that changed places count as one slip. */
function slipsBetween(typed: string, known: string): number {
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return Math.min(editDistance(typed, known), at < 0 ? Infinity : 1 + editDistance(swapped, known));
}

/** The keyword that `key` is clearly a slip for. */
export function misspelled(key: string): string | undefined {
  const typed = bare(key);
  if (KEYWORD_NAMES.includes(key) || /^(?:x[-_]|@)/i.test(key) || INNOCENT.has(typed)) return undefined;
  const near = KNOWN.filter(({ letters }) => Math.abs(letters.length - typed.length) <= 2)
    .map(({ name, letters }) => ({ name, letters, slips: slipsBetween(typed, letters) }))
    .filter(({ letters, slips }) => slips <= mostSlips(letters));
  return near.sort((a, b) => a.slips - b.slips)[0]?.name;
}
