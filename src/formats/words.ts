import { once } from "../core/basics/memo.js";
import { escapeRegex } from "../core/basics/text.js";

/** Scripts that are written without spaces, and in which each character counts as a word. */
const BY_CHARACTER = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Bopomofo}\p{Script=Yi}`;

/** The other scripts that put no space between words. `Intl.Segmenter` finds their words. */
const BY_SEGMENTER = "Thai Lao Khmer Myanmar Tibetan Tai_Le New_Tai_Lue Tai_Tham Tai_Viet Javanese Balinese"
  .split(" ")
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");

/** Unicode's zero-width space, which marks where a word ends in these scripts. */
const BREAK = "\u200b";

/** A run is taken in pieces, since the segmenter's time grows with the square of its length. */
const RUN = new RegExp(`[${BY_SEGMENTER}]{1,1000}`, "gu");
const segmenter = once(() => new Intl.Segmenter("en", { granularity: "word" }));

/** The text with a `BREAK` around each word of a script that needs the segmenter. */
function withBreaks(text: string): string {
  const broken = (run: string): string => Array.from(segmenter().segment(run), ({ segment }) => segment).join(BREAK);
  return text.replace(RUN, (run) => `${BREAK}${broken(run)}${BREAK}`);
}

const TOKEN = new RegExp(String.raw`[${BY_CHARACTER}]|(?:(?![${BY_CHARACTER}])[\p{L}\p{N}\p{M}])+`, "gu");
/** U+1361 is the word space of Ethiopic. */
const WORD = new RegExp(String.raw`[${BY_CHARACTER}]|[^\s${BREAK}\u1361${BY_CHARACTER}]+`, "gu");

/** Lower-case words and numbers, for comparing texts. */
export function tokensOf(text: string): string[] {
  return withBreaks(text.normalize("NFC").toLowerCase()).match(TOKEN) ?? [];
}

/** As a person counts: `don't` is one word, and a dash or a bullet is none. */
export function countWords(text: string): number {
  return (withBreaks(text).match(WORD) ?? []).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
}

const WORD_CHARACTER = String.raw`(?![${BY_CHARACTER}])[\p{L}\p{N}\p{M}_]`;
const [STARTS_ALONE, ENDS_ALONE] = [new RegExp(`^[${BY_CHARACTER}]`, "u"), new RegExp(`[${BY_CHARACTER}]$`, "u")];

/** What groups the thousands of a number, besides a comma or a point. */
const GROUPING = String.raw`['’\u00a0\u2009\u202f]`;
/** A sign or a leading point, unless it joins two words as in `3-5` and `No.5`, or else the digits before a separator. */
const NUMBER_BEFORE = String.raw`(?<!(?<!${WORD_CHARACTER}|[-.%)])(?:[-−]\p{Sc}?|\.)|\d[.,:])(?!(?<=\d${GROUPING})\d{3})`;
const NUMBER_AFTER = String.raw`(?![.,:]\d|${GROUPING}\d{3})`;

/** The source of a pattern that finds a text as whole words and whole numbers, in what `forWholeWords` gives. */
export function wholeWords(text: string): string {
  const body = Array.from(text, escapeRegex).join(text.search(RUN) < 0 ? "" : `${BREAK}*`);
  const before = STARTS_ALONE.test(text) ? "" : `(?<!${WORD_CHARACTER})`;
  const after = ENDS_ALONE.test(text) ? "" : `(?!${WORD_CHARACTER}|(?<=[nN])['’][tT])`;
  const [isNumberFirst, isNumberLast] = [/^\p{Sc}?\d/u.test(text), /\d$/.test(text)];
  return `${before}${isNumberFirst ? NUMBER_BEFORE : ""}${body}${after}${isNumberLast ? NUMBER_AFTER : ""}`;
}

/** In `[1,500]` and `1,5,7` the commas separate numbers, and in `1,500` and `5,75` they are part of one. */
function spacedIfList(run: string): string {
  const isOneNumber = /^-?\d+(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})*,\d+)(?:\.\d+)?[.,-]*$/.test(run);
  return isOneNumber || !/\d,-?\d/.test(run) ? run : run.replaceAll(",", ", ");
}

/** The spellings of a text in which to look for `wholeWords`. */
export function forWholeWords(text: string): string[] {
  const broken = withBreaks(text);
  return [...new Set([broken, broken.replace(/\[?-?\d[\d.,-]*\]?/g, spacedIfList)])];
}
