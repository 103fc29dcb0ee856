// `// replaygate-ignore ID: REASON`, the comment that silences a finding.
import type { Span } from "../syntax/tree.js";
import type { Fault } from "./fault.js";
import type { Module } from "./module.js";
import { holds } from "./syntax.js";

export const DIRECTIVE = "replaygate-ignore";

export interface Silencer extends Span {
  ids: string[];
  hasReason: boolean;
  /** The line of code that it follows, or else the next one. */
  line: number;
}

const WRITTEN = /^\/[/*][\s*]*replaygate-ignore[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/;

export function silencersIn({ text, parsed }: Module, lineAt: (offset: number) => number): Silencer[] {
  if (!text.includes(DIRECTIVE)) return [];
  const tokens = parsed.tokens.filter((token) => token.text !== "");
  let next = 0;
  return parsed.comments.flatMap(({ start, end }) => {
    const comment = text.slice(start, end);
    const match = WRITTEN.exec(comment);
    if (!match) return [];
    while ((tokens[next]?.start ?? end) < start) next++;
    const before = tokens[next - 1];
    const isTrailing = before !== undefined && lineAt(before.end) === lineAt(start);
    const line = lineAt(isTrailing ? start : (tokens[next]?.start ?? end));
    const ids = (match[1] as string).split(",").map((id) => id.trim());
    return [{ start, end, ids, line, hasReason: /[\p{L}\p{N}]/u.test(comment.slice(match[0].length)) }];
  });
}

/** A comment covers its line of code. Above or inside a test it covers that test, but never a group's tests. */
export function covers(silencer: Silencer, { offset, test, key }: Fault, lineAt: (offset: number) => number): boolean {
  if (silencer.line === lineAt(offset) || key === "no-test") return true;
  if (test?.sort !== "test") return false;
  const { node } = test.site;
  // A formatter moves a comment from behind `() => {` to the next line.
  const isInside = offset === node.start && !test.hasSubtests && holds(node, silencer);
  return isInside || silencer.line === lineAt(node.start);
}
