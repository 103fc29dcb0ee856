// Users' text in Markdown. GitHub finds mentions, issues, commits, links and emoji after it has undone backslash
// escapes, and leaves only code alone. So whatever is not an ordinary word is written as code.
import { shorten } from "../core/basics/text.js";
import { printable } from "./terminal.js";

/** Parsers give up on long runs of backticks, and these lengths keep ours short. */
const [MOST_IN_SPAN, MOST_IN_BLOCK] = [1000, 200];

const runsIn = (text: string): number[] => (text.match(/`+/g) ?? []).map(({ length }) => length);

export function code(given: string): string {
  const text = shorten(printable(given), MOST_IN_SPAN) || " ";
  const runs = runsIn(text);
  let length = 1;
  while (runs.includes(length)) length++;
  const [ticks, pad] = ["`".repeat(length), /^[` ]|[` ]$/.test(text) && text.trim() ? " " : ""];
  return ticks + pad + text + pad + ticks;
}

export function diffBlock(given: readonly string[]): string[] {
  const lines = given.map((line) => shorten(printable(line), MOST_IN_BLOCK));
  const fence = "`".repeat(Math.max(2, ...runsIn(lines.join(" "))) + 1);
  return [`${fence}diff`, ...lines, fence];
}

/** What a message has between backticks already, the command at its end, or else a word. */
const PIECE = /`[^`]+`(?= |$)|(?<=[Rr]un: )replaygate .*|[^ ]+/g;
const ORDINARY = /^[("']*(?:\d+\.\d+%?|[\p{L}\p{N}][\p{L}\p{M}\p{N}'(),%-]*|[^\p{ASCII}\s]+)[)"',.;:!?]*$/u;
/** A commit, or a ticket such as GH-12. */
const REFERENCE = /\b[\da-f]{7,40}\b|[a-z]-\d|\bwww\./i;
const LIST_MARKER = /^\d+[.)]$/;

/** The punctuation of the sentence around it stays outside. */
function codeInSentence(text: string): string {
  const before = /^\([^)]+$/.test(text) ? "(" : "";
  const after = (text.includes("(") ? /(?<=[\w)])[,.:;]$/ : /(?<=\w)\)?[,.:;]?$/).exec(text)?.[0] ?? "";
  return before + code(text.slice(before.length, text.length - after.length)) + after;
}

/** On one line. */
export function prose(text: string): string {
  const words: string[] = [];
  let odd: string[] = [];
  function endOdd(): void {
    if (odd.length > 0) words.push(codeInSentence(odd.join(" ")));
    odd = [];
  }
  for (const [index, piece] of (shorten(printable(text), MOST_IN_SPAN).match(PIECE) ?? []).entries()) {
    const isQuoted = /^`[^`]+`$/.test(piece);
    const isPlain = ORDINARY.test(piece) && !REFERENCE.test(piece) && !(index === 0 && LIST_MARKER.test(piece));
    if (isQuoted || isPlain) {
      endOdd();
      words.push(isPlain ? piece : code(piece.slice(1, -1)));
    } else odd.push(piece);
  }
  endOdd();
  return words.join(" ");
}
