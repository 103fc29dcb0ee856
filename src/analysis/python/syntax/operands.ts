// Atoms, and the attributes, calls and subscripts that follow them.
import {
  type Cursor,
  eat,
  expect,
  fail,
  listUntil,
  make,
  name,
  next,
  peek,
  sees,
  seesExpression,
  seesName,
} from "./cursor.js";
import { stringValue, type Token } from "./tokens.js";
import type { Node, Of, Shapes } from "./tree.js";

const CONSTANTS = new Map<string, boolean | null | undefined>([
  ["True", true],
  ["False", false],
  ["None", null],
  ["...", undefined],
]);

function field(c: Cursor, tokens: Token[]): Node {
  const inner = { ...c, tokens, at: 0, token: tokens[0] as Token };
  const value = atom(inner);
  return inner.token.kind === "end" ? value : fail(inner, "an f-string's field is not valid");
}

function strings(c: Cursor): Node {
  const { start } = c.token;
  const parts: Token[] = [];
  while (c.token.kind === "string") parts.push(next(c));
  const bytes = parts.filter(({ text }) => /^r?b/i.test(text));
  if (bytes.length > 0 && bytes.length < parts.length) fail(c, "bytes and text are joined", start);
  if (bytes.some(({ text }) => /\P{ASCII}/u.test(text))) fail(c, "bytes hold a character outside ASCII", start);
  if (parts.some(({ text }) => /^r?[ft]/i.test(text)))
    return make(c, "JoinedStr", start, {
      values: parts.flatMap(({ fields = [] }) => fields.map((it) => field(c, it))),
    });
  return make(c, "Constant", start, { value: bytes.length > 0 ? undefined : parts.map(stringValue).join("") });
}

function number(c: Cursor): Node {
  const { start, text } = next(c);
  const value = Number(text.replaceAll("_", ""));
  return make(c, "Constant", start, { value: Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined });
}

export function starredOr(c: Cursor, rule: (c: Cursor) => Node, starred = c.rules.bitwise): Node {
  const { start } = c.token;
  return eat(c, "*") ? make(c, "Starred", start, { value: starred(c) }) : rule(c);
}

const element = (c: Cursor): Node => starredOr(c, c.rules.named);
const seesFor = (c: Cursor): boolean => sees(c, "for") || (sees(c, "async") && peek(c) === "for");

function comprehended(c: Cursor, elements: Node[]): Shapes["ListComp"] {
  if (elements[0]?.type === "Starred") fail(c, "a comprehension cannot unpack", elements[0].start);
  const generators: Of<"comprehension">[] = [];
  while (seesFor(c)) {
    const { start } = c.token;
    eat(c, "async");
    next(c);
    const target = c.rules.targets(c);
    expect(c, "in");
    const iter = c.rules.disjunction(c);
    const ifs: Node[] = [];
    while (eat(c, "if")) ifs.push(c.rules.disjunction(c));
    generators.push(make(c, "comprehension", start, { target, iter, ifs }));
  }
  return { elements, generators };
}

function closed<T>(c: Cursor, closer: string, value: T): T {
  expect(c, closer);
  return value;
}

const others = <T>(c: Cursor, closer: string, item: (c: Cursor) => T): T[] =>
  eat(c, ",") ? listUntil(c, closer, item) : closed(c, closer, []);

function parenthesized(c: Cursor, start: number): Node {
  if (eat(c, ")")) return make(c, "Tuple", start, { elements: [] });
  if (sees(c, "yield")) return closed(c, ")", c.rules.listOrYield(c));
  const first = element(c);
  if (seesFor(c)) return make(c, "GeneratorExp", start, closed(c, ")", comprehended(c, [first])));
  if (sees(c, ",")) return make(c, "Tuple", start, { elements: [first, ...others(c, ")", element)] });
  return first.type === "Starred" ? fail(c, "nothing can be unpacked here", first.start) : closed(c, ")", first);
}

function bracketed(c: Cursor, start: number): Node {
  if (eat(c, "]")) return make(c, "List", start, { elements: [] });
  const first = element(c);
  if (seesFor(c)) return make(c, "ListComp", start, closed(c, "]", comprehended(c, [first])));
  return make(c, "List", start, { elements: [first, ...others(c, "]", element)] });
}

function entry(c: Cursor): Node[] {
  if (eat(c, "**")) return [c.rules.bitwise(c)];
  return [closed(c, ":", c.rules.expression(c)), c.rules.expression(c)];
}

function braced(c: Cursor, start: number): Node {
  if (sees(c, "}") || sees(c, "**")) return make(c, "Dict", start, { elements: listUntil(c, "}", entry).flat() });
  const first = element(c);
  const isDict = first.type !== "Starred" && eat(c, ":");
  const firsts = isDict ? [first, c.rules.expression(c)] : [first];
  if (seesFor(c)) return make(c, isDict ? "DictComp" : "SetComp", start, closed(c, "}", comprehended(c, firsts)));
  const rest = isDict ? others(c, "}", entry).flat() : others(c, "}", element);
  return make(c, isDict ? "Dict" : "Set", start, { elements: [...firsts, ...rest] });
}

export function atom(c: Cursor): Node {
  const { kind, text, start } = c.token;
  if (seesName(c)) return make(c, "Name", start, { id: next(c).text });
  if (kind === "string") return strings(c);
  if (kind === "number") return number(c);
  if (CONSTANTS.has(text)) return make(c, "Constant", start, { value: CONSTANTS.get(next(c).text) });
  if (eat(c, "(")) return parenthesized(c, start);
  if (eat(c, "[")) return bracketed(c, start);
  if (eat(c, "{")) return braced(c, start);
  return fail(c, kind === "indent" ? "the line is indented for no reason" : "expected an expression");
}

/** What follows the `(` of a call or a class. */
export function callArguments(c: Cursor): Pick<Shapes["Call"], "args" | "keywords"> {
  const opening = c.end - 1;
  const args: Node[] = [];
  const keywords: Of<"keyword">[] = [];
  while (!sees(c, ")")) {
    const { start } = c.token;
    if (sees(c, "**") || (seesName(c) && peek(c) === "=")) {
      const key = eat(c, "**") ? undefined : closed(c, "=", name(c));
      keywords.push(make(c, "keyword", start, { name: key, value: c.rules.expression(c) }));
    } else {
      const value = starredOr(c, c.rules.named, c.rules.expression);
      if (keywords.some((each) => value.type !== "Starred" || each.name === undefined))
        fail(c, "a positional argument follows a keyword", start);
      if (seesFor(c) && args.length === 0)
        return { args: [make(c, "GeneratorExp", opening, closed(c, ")", comprehended(c, [value])))], keywords };
      args.push(value);
    }
    if (!eat(c, ",")) break;
  }
  return closed(c, ")", { args, keywords });
}

function slice(c: Cursor): Node {
  const { start } = c.token;
  const parts = sees(c, ":") ? [] : [starredOr(c, c.rules.named, c.rules.expression)];
  if (!sees(c, ":")) return parts[0] as Node;
  for (let colons = 0; colons < 2 && eat(c, ":"); colons++) if (seesExpression(c)) parts.push(c.rules.expression(c));
  return make(c, "Slice", start, { parts });
}

function slices(c: Cursor): Node {
  const { start } = c.token;
  const elements = [slice(c)];
  if (!sees(c, ",") && elements[0]?.type !== "Starred") return elements[0] as Node;
  while (eat(c, ",") && !sees(c, "]")) elements.push(slice(c));
  return make(c, "Tuple", start, { elements });
}

export function primary(c: Cursor): Node {
  const { start } = c.token;
  for (let value = atom(c); ; ) {
    if (eat(c, ".")) value = make(c, "Attribute", start, { value, attr: name(c) });
    else if (eat(c, "(")) value = make(c, "Call", start, { func: value, ...callArguments(c) });
    else if (eat(c, "[")) value = make(c, "Subscript", start, { value, slice: closed(c, "]", slices(c)) });
    else return value;
  }
}
