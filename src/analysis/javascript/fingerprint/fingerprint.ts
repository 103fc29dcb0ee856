// The fingerprint of a JavaScript or TypeScript file, which ignores white space, line ends, quotes, trailing commas,
// semicolons and comments. Two files with the same fingerprint behave alike, unless other code looks at their layout:
// another file's `fn.toString()`, a stack trace, a file read as text, or a transform that reads ordinary doc comments.
//
// FROZEN: hashes of this text are stored in users' repositories, so the text that a file gives must never change.
// That holds for every file of this folder and for the parser's tokens. The golden test in fingerprint.test.ts pins it.

import type { Fingerprint, FingerprintOptions } from "../../fingerprint.js";
import type { Span } from "../../positions.js";
import { parse } from "../syntax/parse.js";
import type { Comment, Token } from "../syntax/tokens.js";
import { directivesOf, governedLines, hidesDirective, spellComment, wordsOf } from "./comments.js";
import { seesOwnLayout } from "./reflection.js";
import { spellToken, visibleSpan } from "./spelling.js";
import { optionalTokens } from "./tokens.js";

/** After these, some reader takes a line break for the end of a statement or a modifier, where the parser does not. */
const ENDS_AT_LINE_BREAK =
  /^(?:let|await|yield|async|using|type|interface|declare|abstract|public|private|protected|readonly|override|accessor|static|get|set|const|in|out)$/;

/** The white space between two tokens, in the few places where it decides how they are read. */
function gapBetween(before: Token | undefined, token: Token, text: string): string {
  // To TypeScript, `</` is one token, even where the slash starts a comment.
  if (before?.text === "<")
    return (token.text === "/" ? before.end < token.start : text[before.end] === "/") ? "gap " : "";
  // TypeScript reads an attribute that does not touch its `=` as an ordinary string, with escapes.
  if (token.kind === "jsx-string") return before?.end === token.start ? "" : "gap ";
  if (!token.onNewLine || before?.kind !== "name" || !ENDS_AT_LINE_BREAK.test(before.text)) return "";
  if (!before.inType && /^(?:const|in|out)$/.test(before.text)) return "";
  return token.kind !== "punctuator" || /^[[{*]$/.test(token.text) ? "break " : "";
}

/** Gives `undefined` when in doubt: for a file that is not JavaScript or TypeScript by its ending, or is unreadable. */
export function fingerprintOf(text: string, path: string, options: FingerprintOptions = {}): Fingerprint | undefined {
  const ending = /\.(?:[cm]?[jt]s|[jt]sx)$/.exec(path)?.[0];
  // TypeScript takes U+0085 for a space, and JavaScript refuses it.
  if (ending === undefined || text.includes("\u0085")) return undefined;
  const parsed = parse(text, path);
  if (parsed.status !== "parsed") return undefined;
  const { tokens, comments } = parsed;
  const optional = optionalTokens(parsed);
  const directives = directivesOf(parsed, text);
  const linesOf = governedLines(parsed, text, directives);

  // One entry a line. Whatever could hold a line end is written as JSON, so no entry can pose as two.
  const entries = [ending];
  const spans: Span[] = [];
  let nextComment = 0;

  function addCommentsBefore(offset: number): void {
    for (; (comments[nextComment]?.start ?? offset) < offset; nextComment++) {
      const comment = comments[nextComment] as Comment;
      const place = directives.get(comment);
      const lines = linesOf(comment);
      // A directive looks past line comments for its line, and stops at a block comment.
      if (place !== undefined || (lines !== "" && comment.kind === "block"))
        entries.push(`${lines}comment ${place ?? "plain"} ${spellComment(comment, text)}`);
      else if (options.comments) for (const word of wordsOf(comment, text)) entries.push(`word ${word}`);
    }
  }

  for (const [at, token] of tokens.entries()) {
    if (optional.has(token)) {
      if (token.kind === "terminator") entries.push("end");
      continue;
    }
    addCommentsBefore(token.start);
    const span = visibleSpan(token);
    const lines = linesOf(span);
    const spelled = spellToken(token, lines !== "", options.rename);
    entries.push(`${lines}${gapBetween(tokens[at - 1], token, text)}${token.inType ? "type " : ""}${spelled}`);
    spans.push(span);
  }
  addCommentsBefore(text.length);
  if (seesOwnLayout(parsed) || hidesDirective(parsed, text, directives))
    entries.push(`layout ${JSON.stringify(text.replaceAll("\r\n", "\n"))}`);
  return { text: entries.join("\n"), spans };
}
