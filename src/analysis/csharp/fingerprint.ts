// The fingerprint of a C# file, which ignores its white space and comments.
//
// FROZEN: hashes of this text are stored in users' repositories, so the text that a file gives must never change.
import type { Fingerprint } from "../fingerprint.js";
import type { Span } from "../positions.js";
import { type Token, tokenize } from "./tokens.js";

/** Between two tokens: a line for the preprocessor, with the code that it switches off, or a comment for Stryker.NET. */
const DIRECTIVE = /^\s*#|stryker|auto-?generated/im;
/** These let code see its own line numbers or spacing. */
const SEES_LAYOUT = /CallerLineNumber|CallerArgumentExpression|GetFileLineNumber/;

function flatten(tokens: readonly Token[], spans: Span[]): Span[] {
  for (const { kind, start, end, inside } of tokens) {
    if (kind !== "group") spans.push({ start, end });
    else {
      spans.push({ start, end: start + 1 });
      flatten(inside, spans).push({ start: end - 1, end });
    }
  }
  return spans;
}

/** Gives `undefined` when in doubt. With `comments`, their words count too. */
export function csharpFingerprint(text: string, { comments }: { comments?: boolean } = {}): Fingerprint | undefined {
  const read = tokenize(text);
  // In a file that is not UTF-8, different letters are all read as U+FFFD.
  if (read.status !== "parsed" || text.includes("\uFFFD") || SEES_LAYOUT.test(text)) return undefined;
  const spans = flatten(read.tokens, []);
  let previousEnd = 0;
  const entries = [...spans, { start: text.length, end: text.length }].map(({ start, end }) => {
    const gap = text.slice(previousEnd, start);
    // `>>` is two tokens here, and a shift only where they touch.
    const isJoined = gap === "" && text[start - 1] === ">" && text[start] === ">";
    const kept = DIRECTIVE.test(gap) ? gap.trim() : comments ? gap.match(/\S+/g)?.join(" ") : undefined;
    previousEnd = end;
    return JSON.stringify([kept ?? "", isJoined, text.slice(start, end)]).replaceAll("\\r\\n", "\\n");
  });
  return { text: entries.join("\n"), spans };
}
