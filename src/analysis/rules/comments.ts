import { holds } from "../syntax/positions.js";
import type { Span } from "../syntax/tree.js";
import type { CodeFile } from "./language.js";

/** The text of the comments inside a span, a line for each. */
export const commentsIn = ({ comments, text }: Pick<CodeFile, "comments" | "text">, span: Span): string =>
  comments
    .filter((each) => holds(span, each))
    .map(({ start, end }) => text.slice(start, end))
    .join("\n");
