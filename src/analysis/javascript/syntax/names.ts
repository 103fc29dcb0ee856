// Names, keys and the words that may stand before a key.
import { type Cursor, eat, expect, fail, next, peek } from "./cursor.js";
import { numberValue, stringValue, unescaped } from "./literals.js";
import type { Token } from "./tokens.js";
import type { Keyed, Of, StringLiteral } from "./tree.js";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(" "));

const RESERVED = wordSet(
  "break case catch class const continue debugger default delete do else enum export extends false finally for " +
    "function if import in instanceof new null return super switch this throw true try typeof var void while with",
);
const MEMBER_MODIFIERS = wordSet("static public private protected readonly abstract override declare accessor");

export const isIdentifier = ({ kind, text }: Token): boolean =>
  kind === "name" && text[0] !== "#" && !RESERVED.has(text);
export const isIdentifierOnLine = (token: Token): boolean => !token.onNewLine && isIdentifier(token);
export const startsBinding = (token: Token): boolean => isIdentifier(token) || token.text === "[" || token.text === "{";

const startsKey = ({ kind, text }: Token): boolean =>
  kind === "name" || kind === "string" || kind === "number" || text === "[";

export function identifier(c: Cursor): Of<"Identifier"> {
  if (!isIdentifier(c.token)) fail(c, "expected a name");
  const { start, end, text } = next(c);
  return { type: "Identifier", start, end, name: unescaped(text) };
}

export function name(c: Cursor): Of<"Name"> {
  if (c.token.kind !== "name") fail(c, "expected a name");
  const { start, end, text } = next(c);
  return { type: "Name", start, end, name: unescaped(text) };
}

export function stringLiteral(c: Cursor): StringLiteral {
  if (c.token.kind !== "string") fail(c, "expected a string");
  const { start, end, text } = next(c);
  return { type: "Literal", start, end, value: stringValue(text) };
}

export function numberLiteral(c: Cursor): Of<"Literal"> {
  const { start, end, text } = next(c);
  return { type: "Literal", start, end, value: numberValue(text) };
}

export function propertyKey(c: Cursor): Keyed {
  if (c.token.kind === "string") return { key: stringLiteral(c), computed: false };
  if (c.token.kind === "number") return { key: numberLiteral(c), computed: false };
  if (!eat(c, "[")) return { key: name(c), computed: false };
  const key = c.rules.assignment(c);
  expect(c, "]");
  return { key, computed: true };
}

/** Takes `get`, `set`, `async`, `*` and a class's modifiers. With no key after it, such a word is the key itself. */
export function modifiersOfMember(c: Cursor, inClass: boolean): string[] {
  const modifiers: string[] = [];
  for (;;) {
    const word = c.token.text;
    const isAccessor = word === "get" || word === "set";
    if (!isAccessor && word !== "async" && !(inClass && MEMBER_MODIFIERS.has(word))) break;
    const after = peek(c);
    if (!startsKey(after) && (isAccessor || after.text !== "*")) break;
    if (after.onNewLine && !isAccessor && word !== "static") break;
    if (word === "static" && modifiers.includes(word)) break;
    modifiers.push(word);
    next(c).erased ||= MEMBER_MODIFIERS.has(word) && word !== "static" && word !== "accessor";
    if (isAccessor) return modifiers;
  }
  if (eat(c, "*")) modifiers.push("*");
  return modifiers;
}
