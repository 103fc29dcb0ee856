// Reads `// replaygate-ignore ID: REASON`, the comment that silences a finding.

import type { CodeFile, StaticFinding } from "./language.js";
import type { Span } from "./positions.js";

export const DIRECTIVE = "replaygate-ignore";

export interface Silencer extends Span {
  ids: string[];
  hasReason: boolean;
  /** The line of code that the comment ends, or else the next line of code. */
  line: number;
}

const WRITTEN = /^(?:\/[/*][\s*]*|#[ \t]*)replaygate-ignore[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/;

export function silencersIn({ text, comments, lineAt }: CodeFile): Silencer[] {
  if (!text.includes(DIRECTIVE)) return [];
  const ends = new Map(comments.map(({ start, end }) => [start, end]));
  function codeAfter(offset: number): number {
    let at = offset;
    while (ends.has(at) || /\s/.test(text.charAt(at))) at = ends.get(at) ?? at + 1;
    return at;
  }
  return comments.flatMap(({ start, end }) => {
    const comment = text.slice(start, end);
    const match = WRITTEN.exec(comment);
    if (!match) return [];
    const isTrailing = text.slice(text.lastIndexOf("\n", start) + 1, start).trim() !== "";
    const line = lineAt(isTrailing ? start : codeAfter(end));
    const ids = (match[1] as string).split(",").map((id) => id.trim());
    return [{ start, end, ids, line, hasReason: /[\p{L}\p{N}]/u.test(comment.slice(match[0].length)) }];
  });
}

/**
 * Says whether a comment applies to a finding. It covers its own line of code. Above or inside a test it covers that
 * test, but it never covers the tests of a group.
 */
export function covers(silencer: Silencer, { file: { lineAt }, offset, test, key }: StaticFinding): boolean {
  if (silencer.line === lineAt(offset) || key === "no-test") return true;
  if (test?.sort !== "test") return false;
  const { start, end, head = start } = test;
  // A formatter moves a comment from behind `() => {` to the next line.
  const isInside = offset === head && !test.hasSubtests && start <= silencer.start && silencer.end <= end;
  return isInside || (lineAt(start) <= silencer.line && silencer.line <= lineAt(head));
}
