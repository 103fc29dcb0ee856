// One spelling for each token. Frozen: see fingerprint.ts.

import type { Rename } from "../../fingerprint.js";
import type { Span } from "../../positions.js";
import { unescaped } from "../syntax/literals.js";
import type { Token } from "../syntax/tokens.js";

const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Only the escapes of quotes are resolved: any other may be an error in strict code, or undo a "use strict". */
const withoutQuoteEscapes = (inside: string): string =>
  inside.replace(/\\(.)/gs, (whole, char: string) => (char === '"' || char === "'" ? char : whole));

/** What compilers trim in different ways: a space before a line end, a character by its number, or an unusual space. */
const DISPUTED_JSX = /[^ \t\n][ \t]+\n|&#|[^\S \t\n]|[\u180e\u200b]/;

function jsxText(text: string): string {
  if (DISPUTED_JSX.test(text)) return `jsx-raw ${JSON.stringify(text)}`;
  const joined = text.replace(/^[ \t]*\n[ \t\n]*/, "").replace(/\n[ \t\n]*/g, "\n");
  return `jsx ${JSON.stringify(joined.replace(/\n$/, "").replaceAll("\n", " "))}`;
}

function quoted(kind: string, inside: string, rename: Rename | undefined): string {
  const standIn = rename?.(unescaped(inside));
  if (standIn === undefined) return `${kind} ${JSON.stringify(inside)}`;
  return `renamed-${kind} ${JSON.stringify([standIn, ...(inside.match(/\\./gs) ?? [])])}`;
}

/** With `keepsLines`, the line breaks inside the token count. */
export function spellToken({ kind, text }: Token, keepsLines: boolean, rename: Rename | undefined): string {
  switch (kind) {
    case "string":
      return quoted(kind, withoutQuoteEscapes(withLineFeeds(text.slice(1, -1))), rename);
    case "template":
      return text.startsWith("`") && text.endsWith("`")
        ? quoted(kind, withLineFeeds(text.slice(1, -1)), rename)
        : `piece ${JSON.stringify(withLineFeeds(text))}`;
    case "jsx-string":
      return `attribute ${JSON.stringify(withLineFeeds(text.slice(1, -1)))}`;
    case "jsx-text":
      return keepsLines ? `jsx-raw ${JSON.stringify(withLineFeeds(text))}` : jsxText(withLineFeeds(text));
    default:
      return `${kind === "regex" ? kind : "code"} ${text}`;
  }
}

/** JSX text is where its words are, and not on the line before, where its white space starts. */
export function visibleSpan({ kind, text, start, end }: Token): Span {
  const length = kind === "jsx-text" ? text.trim().length : 0;
  if (length === 0) return { start, end };
  const from = end - text.trimStart().length;
  return { start: from, end: from + length };
}
