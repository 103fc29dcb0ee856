// Lists the differences between two outputs as lines that start with `- ` or `+ `: by field where both are JSON, and
// otherwise by word.
import { stepInto } from "../../assertions/json-path.js";
import { canonical, isRecord, type Json, ownValue, parseJson } from "../../core/basics/json.js";
import { shorten } from "../../core/basics/text.js";
import { isTooDeep } from "../../formats/nesting.js";
import { align } from "./align.js";

/** One place where the outputs differ. A side is absent where it has no such field. */
interface Difference {
  place: string;
  before?: string | undefined;
  after?: string | undefined;
}

/** This many pieces are shown on each side of a change. A word and the space after it are two. */
const CONTEXT = 8;
const LONGEST_SIDE = 140;

/** Scripts that put no space between words are compared by character. */
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\p{M}*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+|./gsu;

export const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

/** Controls, odd spaces, and marks that reorder or hide text. The joiners that scripts and emoji need stay. */
const UNSEEN = /(?![ \u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;

/** Spells out the characters that cannot be seen, so that they neither act on a terminal nor hide a difference. */
export const spelledOut = (text: string): string =>
  text.replace(UNSEEN, (char) => `\\u${(char.codePointAt(0) as number).toString(16).padStart(4, "0")}`);

/** Gives a value on one line, with any text in quotes. */
export const literal = (value: Json): string => spelledOut(canonical(value));

/** Changes that lie close together make one difference, so that it reads as a phrase. */
function byWord(before: string, after: string, place: string): Difference[] {
  const { runs } = align(piecesOf(before), piecesOf(after));
  const found: Difference[] = [];
  let [was, is] = ["", ""];
  for (const [index, run] of runs.entries()) {
    const [isFirst, isLast] = [index === 0, index === runs.length - 1];
    const pieces = run.before;
    if (!run.same || pieces.length <= CONTEXT * 2) {
      [was, is] = [was + pieces.join(""), is + run.after.join("")];
      continue;
    }
    const tail = `${pieces.slice(0, CONTEXT).join("")}…`;
    if (!isFirst) found.push({ place, before: literal(was + tail), after: literal(is + tail) });
    was = isLast ? "" : `…${pieces.slice(-CONTEXT).join("")}`;
    is = was;
  }
  return was === is ? found : [...found, { place, before: literal(was), after: literal(is) }];
}

/** Items are lined up first, so that one more at the start of a list does not make all the others differ. */
function byItem(before: readonly Json[], after: readonly Json[], place: string): Difference[] {
  let [from, to] = [0, 0];
  return align(before.map(canonical), after.map(canonical)).runs.flatMap((run) => {
    const [was, is] = [before.slice(from, from + run.before.length), after.slice(to, to + run.after.length)];
    const [start, formerStart] = [to, from];
    [from, to] = [from + was.length, to + is.length];
    const length = run.same ? 0 : Math.max(was.length, is.length);
    return Array.from({ length }, (_, at) =>
      byField(was[at], is[at], stepInto(place, at + (at < is.length ? start : formerStart))),
    ).flat();
  });
}

function byField(before: Json | undefined, after: Json | undefined, place: string): Difference[] {
  if (typeof before === "string" && typeof after === "string") return byWord(before, after, place);
  if (Array.isArray(before) && Array.isArray(after)) return byItem(before, after, place);
  if (isRecord(before) && isRecord(after))
    return [...new Set([...Object.keys(before), ...Object.keys(after)])]
      .sort()
      .flatMap((key) => byField(ownValue(before, key), ownValue(after, key), stepInto(place, key)));
  const [was, is] = [before, after].map((value) => (value === undefined ? value : literal(value)));
  return was === is ? [] : [{ place, before: was, after: is }];
}

/** Gives the value that a text holds as JSON, or else the text. */
export function valueIn(text: string): Json {
  const json = parseJson(text);
  return json && !isTooDeep(json.value) ? json.value : text;
}

/** Gives the lines of each difference. Long ones are cut, unless `isWhole`. */
export function differenceLines(before: string, after: string, isWhole = false): string[][] {
  const fields = byField(valueIn(before), valueIn(after), "");
  // Two texts with the same data can still differ in their layout.
  return (fields.length > 0 ? fields : byWord(before, after, "")).map(({ place, ...sides }) => {
    const line = (sign: string, text: string | undefined): string[] =>
      text === undefined
        ? []
        : [`${sign} ${place && `${spelledOut(place)}: `}${isWhole ? text : shorten(text, LONGEST_SIDE)}`];
    return [...line("-", sides.before), ...line("+", sides.after)];
  });
}
