// The tokens of a file that count for its outline, each in one spelling. Frozen: see ../../outline.ts.
import { firstWhere, type Span } from "../../positions.js";
import { spellToken, visibleSpan } from "../fingerprint/spelling.js";
import { numberValue, stringValue, unescaped } from "../syntax/literals.js";
import type { Token } from "../syntax/tokens.js";

/** Types, commas, semicolons and parentheses that group are left out, because the shape of the tree says the same. */
export interface Words {
  spans: Span[];
  spellings: string[];
}

/** Whether JSX text is only a line break with its indentation, which renders nothing. */
export const isIndentation = (text: string): boolean => /^[ \t]*[\r\n][ \t\r\n]*$/.test(text);

export function spellingOf(token: Token): string {
  const { kind, text } = token;
  if (kind === "punctuator") return text;
  if (kind === "name") return unescaped(text);
  if (kind === "string") return JSON.stringify(stringValue(text));
  if (kind === "number" && /^(?:0|[1-9]\d{0,8})$/.test(text)) return text;
  if (kind === "number") return `${numberValue(text)}${text.endsWith("n") ? "n" : ""}`;
  return spellToken(token, false, undefined);
}

function counts({ kind, text, erased }: Token): boolean {
  if (erased || kind === "terminator") return false;
  return kind === "jsx-text" ? !isIndentation(text) : text !== ",";
}

export function wordsOf(tokens: readonly Token[]): Words {
  const spans: Span[] = [];
  const spellings: string[] = [];
  for (const token of tokens) {
    if (!counts(token)) continue;
    // `(a) =>` is `a =>`, so its one word covers the parentheses.
    if (token.text === "=>" && spellings.at(-1) === ")" && spellings.at(-3) === "(") {
      const [open, , close] = spans.splice(-3) as [Span, Span, Span];
      spans.push({ start: open.start, end: close.end });
      spellings.splice(-3, 3, spellings.at(-2) as string);
    }
    spans.push(token.kind === "jsx-text" ? visibleSpan(token) : { start: token.start, end: token.end });
    spellings.push(spellingOf(token));
  }
  return { spans, spellings };
}

/** The index of the first span that starts at or after an offset. */
export const indexAt = (spans: readonly Span[], offset: number): number =>
  firstWhere(spans.length, (index) => (spans[index] as Span).start >= offset);

export const within = <T extends Span>(spans: readonly T[], { start, end }: Span): T[] =>
  spans.slice(indexAt(spans, start), indexAt(spans, end));
