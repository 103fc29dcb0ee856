// The comments that tools obey, and the lines that they govern. Frozen: see fingerprint.ts.

import { positionsIn, type Span } from "../../positions.js";
import type { Parsed } from "../syntax/parse.js";
import type { Comment, Token } from "../syntax/tokens.js";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** These tools search the lines of the text, so they find their words in a string as well. */
const FOUND_ANYWHERE = /\b[cv]8\s+ignore|node:coverage|@(?:jest|vitest)-environment|[#@]\s*sourceMappingURL=/;
const BY_LINE = anyOf(
  /\b[cv]8\s+ignore|node:coverage|@ts-(?:ignore|expect-error)|Stryker\s+\w+\s+next-line/,
  /^[/*\s]+replaygate/,
);
const DIRECTIVE = anyOf(
  BY_LINE,
  /^#!|^\/\/\/\s*<|source(?:Mapping)?URL/,
  /^[/*\s]+(?:Stryker|istanbul|c8|v8)\b|\b(?:[Ss]tryker\s+(?:disable|restore)|istanbul\s+ignore)/,
  /@(?:ts-|jsx|jest-|vitest-|vite-|flow|noflow)|[#@]__[A-Z_]+__|\b(?:webpack|turbopack)[A-Z]\w{0,40}\s*:/,
  // The usual shape of a pragma, for the tools that are not named here.
  /^\/[/*]\s*[@#]/,
);

/**
 * Where a directive stands, beyond its place among the significant tokens. Jest reads only a file's `first` comment and
 * TypeScript only those in its `head`. A `loose` one applies to a semicolon or comma, and not to the code after that.
 */
export type Place = "first" | "head" | "loose" | "attached";
export type Directives = ReadonlyMap<Comment, Place>;

const textOf = ({ start, end }: Span, text: string): string => text.slice(start, end);

export function directivesOf({ comments, tokens }: Parsed, text: string): Directives {
  const directives = new Map<Comment, Place>();
  const first = comments.find(({ kind }) => kind !== "shebang");
  let next = 0;
  for (const comment of comments) {
    if (!DIRECTIVE.test(textOf(comment, text))) continue;
    while (next < tokens.length && (tokens[next] as Token).end <= comment.start) next++;
    const isFirst = comment === first && textOf(comment, text).includes("@");
    if (/^[;,]$/.test(tokens[next]?.text ?? "")) directives.set(comment, "loose");
    else directives.set(comment, next > 0 ? "attached" : isFirst ? "first" : "head");
  }
  return directives;
}

/** Whether what a directive governs cannot be told, so that all of the layout must count. */
export function hidesDirective({ tokens }: Parsed, text: string, directives: Directives): boolean {
  const written = Array.from(directives.keys(), (comment) => textOf(comment, text));
  // A source map speaks of lines and columns.
  if (written.some((each) => each.includes("sourceMappingURL"))) return true;
  // Tools disagree on whether these end a line.
  if (written.some((each) => BY_LINE.test(each)) && /\r(?!\n)|[\u2028\u2029]/.test(text)) return true;
  return FOUND_ANYWHERE.test(text) && tokens.some((token) => FOUND_ANYWHERE.test(token.text));
}

const startsCode = ({ kind, text }: Token): boolean =>
  kind === "jsx-text" ? text.trim() !== "" : !/^(?:punctuator|terminator|trailing-comma)$/.test(kind);

/**
 * Gives a function that spells a span's lines where a directive governs them, and gives "" elsewhere. Ask in the order
 * of the text. A directive governs its own lines, as many more as it names, and all up to the next line with code.
 */
export function governedLines({ tokens }: Parsed, text: string, directives: Directives): (span: Span) => string {
  const byLine = [...directives.keys()].filter((comment) => BY_LINE.test(textOf(comment, text)));
  if (byLine.length === 0) return () => "";
  const positionOf = positionsIn(text);
  const lineOf = (offset: number): number => positionOf(offset).line;
  const codeLines = tokens.filter(startsCode).map((token) => lineOf(token.end - token.text.trimStart().length));
  const ranges: { from: number; to: number }[] = [];
  let next = 0;
  for (const comment of byLine) {
    const [from, last] = [lineOf(comment.start), lineOf(comment.end)];
    while (next < codeLines.length && (codeLines[next] as number) <= last) next++;
    const named = Number(/next\D{1,8}(\d+)/.exec(textOf(comment, text))?.[1] ?? 1);
    const to = Math.max(last + named, codeLines[next] ?? Number.POSITIVE_INFINITY);
    const before = ranges.at(-1);
    if (before && from <= before.to) before.to = Math.max(before.to, to);
    else ranges.push({ from, to });
  }
  let current = 0;
  return ({ start, end }) => {
    const line = lineOf(start);
    while (line > (ranges[current]?.to ?? line)) current++;
    const range = ranges[current];
    return range && lineOf(end) >= range.from ? `line ${current}:${line - range.from} ` : "";
  };
}

/** As written, less its indentation: tools match the spaces inside a directive exactly. */
export const spellComment = (comment: Comment, text: string): string =>
  JSON.stringify(textOf(comment, text).replace(/(?:\r\n?|\n)[ \t]*/g, "\n"));

export function wordsOf({ kind, start, end }: Comment, text: string): string[] {
  const inside =
    kind === "block" ? text.slice(start + 2, end - 2).replace(/^[ \t]*\*/gm, "") : text.slice(start + 2, end);
  return inside.match(/\S+/g) ?? [];
}
