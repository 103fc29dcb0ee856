// The parser's place among the tokens, and the steps that all of its rules take.
import type { Failure, Token } from "./tokens.js";
import type { Node, Of, Shapes, Type } from "./tree.js";

export interface Cursor {
  tokens: readonly Token[];
  at: number;
  token: Token;
  /** Of the last token that has text. */
  end: number;
  depth: number;
}

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

/** Both keep the stack far from its end, here and in each walk of the tree. */
const MOST = { depth: 300, height: 1000 };

export const isFailure = (thrown: unknown): thrown is Failure => typeof (thrown as Failure)?.offset === "number";

/** Thrown as plain data: some rules try a reading and go back, and an Error's stack is costly. */
export function fail(c: Cursor, message: string, offset = c.token.start): never {
  throw { offset, message } satisfies Failure;
}

export function next(c: Cursor): Token {
  const { token } = c;
  if (token.text) c.end = token.end;
  c.token = c.tokens[++c.at] ?? token;
  return token;
}

export const sees = (c: Cursor, text: string): boolean => c.token.text === text;
export const peek = (c: Cursor): string | undefined => c.tokens[c.at + 1]?.text;
export const eat = (c: Cursor, text: string): boolean => sees(c, text) && !!next(c);
export const seesName = ({ token }: Cursor): boolean => token.kind === "name" && !KEYWORDS.has(token.text);

export function expect(c: Cursor, text: string): void {
  if (!eat(c, text)) fail(c, `expected "${text}"`);
}

export const name = (c: Cursor): string => (seesName(c) ? next(c).text : fail(c, "expected a name"));

export function seesExpression(c: Cursor): boolean {
  const { kind, text } = c.token;
  if (kind === "number" || kind === "string" || seesName(c)) return true;
  return /^(?:[-+*~([{]|\.\.\.|True|False|None|not|lambda|await)$/.test(text);
}

/** Items with commas between them, and perhaps one after them, up to and with `closer`. */
export function listUntil<T>(c: Cursor, closer: string, item: (c: Cursor) => T): T[] {
  const items: T[] = [];
  while (!sees(c, closer)) {
    items.push(item(c));
    if (!eat(c, ",")) break;
  }
  expect(c, closer);
  return items;
}

export function separated<T>(c: Cursor, separator: string, item: (c: Cursor) => T): T[] {
  const items = [item(c)];
  while (eat(c, separator)) items.push(item(c));
  return items;
}

export function deeper<T>(c: Cursor, rule: (c: Cursor) => T): T {
  if (++c.depth > MOST.depth) fail(c, "the code is nested too deeply");
  const result = rule(c);
  c.depth--;
  return result;
}

/** Gives `undefined`, and goes back, where the rule fails. */
export function attempt<T>(c: Cursor, rule: (c: Cursor) => T): T | undefined {
  const before = { ...c };
  try {
    return rule(c);
  } catch (thrown) {
    if (!isFailure(thrown)) throw thrown;
    Object.assign(c, before);
    return undefined;
  }
}

/** A node that ends with the last token taken. Fields come in the order of the text, but keywords may be anywhere. */
export function make<T extends Type>(c: Cursor, type: T, start: number, fields: Shapes[T]): Of<T> {
  const children: Node[] = [];
  for (const key in fields) {
    const value = fields[key] as Node | Node[] | undefined;
    if (!Array.isArray(value)) value?.children && children.push(value);
    else if (value[0]?.children) for (const item of value) children.push(item);
  }
  if ("keywords" in fields && children.length > 1) children.sort((a, b) => a.start - b.start);
  const links = { type, start, end: c.end, parent: undefined, children, height: 0 };
  const node = Object.assign(links, fields) as unknown as Node;
  for (const child of children) {
    child.parent = node;
    node.height = Math.max(node.height, child.height + 1);
  }
  if (node.height > MOST.height) fail(c, "the code is nested too deeply", start);
  return node as Of<T>;
}
