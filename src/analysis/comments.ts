// Finds the comments in and beside a piece of code, in any language.

import type { CodeFile } from "./language.js";
import { holds, type Span } from "./positions.js";

/** The text of the comments inside a span, a line for each. */
export const commentsIn = ({ comments, text }: Pick<CodeFile, "comments" | "text">, span: Span): string =>
  comments
    .filter((each) => holds(span, each))
    .map(({ start, end }) => text.slice(start, end))
    .join("\n");

/** The comments directly above a place and on its line, where a reason for the code there would stand. */
export function commentsBeside({ comments, text }: Pick<CodeFile, "comments" | "text">, offset: number): string {
  let start = offset;
  for (const comment of comments.filter(({ end }) => end <= offset).reverse()) {
    if (text.slice(comment.end, start).trim() !== "") break;
    start = comment.start;
  }
  const lineEnd = text.indexOf("\n", offset);
  return commentsIn({ comments, text }, { start, end: lineEnd < 0 ? text.length : lineEnd });
}
