// Expressions: atoms and what follows them, then operators, lambdas, parameters, and what may be assigned to.
import {
  type Cursor,
  deeper,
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
  separated,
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

export function starredOr(c: Cursor, rule: (c: Cursor) => Node, starred: (c: Cursor) => Node = bitwise): Node {
  const { start } = c.token;
  return eat(c, "*") ? make(c, "Starred", start, { value: starred(c) }) : rule(c);
}

const element = (c: Cursor): Node => starredOr(c, named);
const seesFor = (c: Cursor): boolean => sees(c, "for") || (sees(c, "async") && peek(c) === "for");

function comprehended(c: Cursor, elements: Node[]): Shapes["ListComp"] {
  if (elements[0]?.type === "Starred") fail(c, "a comprehension cannot unpack", elements[0].start);
  const generators: Of<"comprehension">[] = [];
  while (seesFor(c)) {
    const { start } = c.token;
    eat(c, "async");
    next(c);
    const target = targets(c);
    expect(c, "in");
    const iter = disjunction(c);
    const ifs: Node[] = [];
    while (eat(c, "if")) ifs.push(disjunction(c));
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
  if (sees(c, "yield")) return closed(c, ")", listOrYield(c));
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
  if (eat(c, "**")) return [bitwise(c)];
  return [closed(c, ":", expression(c)), expression(c)];
}

function braced(c: Cursor, start: number): Node {
  if (sees(c, "}") || sees(c, "**")) return make(c, "Dict", start, { elements: listUntil(c, "}", entry).flat() });
  const first = element(c);
  const isDict = first.type !== "Starred" && eat(c, ":");
  const firsts = isDict ? [first, expression(c)] : [first];
  if (seesFor(c)) return make(c, isDict ? "DictComp" : "SetComp", start, closed(c, "}", comprehended(c, firsts)));
  const rest = isDict ? others(c, "}", entry).flat() : others(c, "}", element);
  return make(c, isDict ? "Dict" : "Set", start, { elements: [...firsts, ...rest] });
}

function atom(c: Cursor): Node {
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
      keywords.push(make(c, "keyword", start, { name: key, value: expression(c) }));
    } else {
      const value = starredOr(c, named, expression);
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
  const parts = sees(c, ":") ? [] : [starredOr(c, named, expression)];
  if (!sees(c, ":")) return parts[0] as Node;
  for (let colons = 0; colons < 2 && eat(c, ":"); colons++) if (seesExpression(c)) parts.push(expression(c));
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

const PRECEDENCE = new Map(
  ["|", "^", "&", "<< >>", "+ -", "* / // % @"].flatMap((ops, rank) => ops.split(" ").map((op) => [op, rank] as const)),
);

function factor(c: Cursor): Node {
  const { start, text } = c.token;
  if (text === "-" || text === "+" || text === "~")
    return make(c, "UnaryOp", start, { op: next(c).text, operand: deeper(c, factor) });
  const left = eat(c, "await") ? make(c, "Await", start, { value: deeper(c, primary) }) : deeper(c, primary);
  return eat(c, "**") ? make(c, "BinOp", start, { left, op: "**", right: deeper(c, factor) }) : left;
}

function bitwise(c: Cursor, lowest = 0): Node {
  const { start } = c.token;
  let left = factor(c);
  for (;;) {
    const rank = PRECEDENCE.get(c.token.text) ?? -1;
    if (rank < lowest) return left;
    left = make(c, "BinOp", start, { left, op: next(c).text, right: bitwise(c, rank + 1) });
  }
}

function comparator(c: Cursor): string | undefined {
  if (eat(c, "is")) return eat(c, "not") ? "is not" : "is";
  if (sees(c, "not") && peek(c) === "in") return `${next(c).text} ${next(c).text}`;
  return /^(?:[<>]=?|[=!]=|in)$/.test(c.token.text) ? next(c).text : undefined;
}

function inversion(c: Cursor): Node {
  const { start } = c.token;
  if (eat(c, "not")) return make(c, "UnaryOp", start, { op: "not", operand: deeper(c, inversion) });
  const left = bitwise(c);
  const ops: string[] = [];
  const comparators: Node[] = [];
  for (let op = comparator(c); op; op = comparator(c)) {
    ops.push(op);
    comparators.push(bitwise(c));
  }
  return ops.length > 0 ? make(c, "Compare", start, { left, ops, comparators }) : left;
}

function joined(c: Cursor, op: string, operand: (c: Cursor) => Node): Node {
  const { start } = c.token;
  const values = separated(c, op, operand);
  return values.length > 1 ? make(c, "BoolOp", start, { op, values }) : (values[0] as Node);
}

const conjunction = (c: Cursor): Node => joined(c, "and", inversion);
const disjunction = (c: Cursor): Node => joined(c, "or", conjunction);

/** Up to and with `closer`, which for a lambda is `:`. */
export function parameters(c: Cursor, closer: string): Of<"arg">[] {
  const seen = { any: false, slash: false, default: false, stars: "" };
  return listUntil(c, closer, () => {
    const isAfterAny = seen.any;
    seen.any = true;
    if (sees(c, "/") && isAfterAny && !seen.slash && !seen.stars) {
      seen.slash = eat(c, "/");
      return [];
    }
    const stars = sees(c, "*") || sees(c, "**") ? next(c).text : "";
    if (seen.stars === "**" || (seen.stars && stars === "*")) fail(c, "no parameter can stand here");
    seen.stars = stars || seen.stars;
    if (stars === "*" && sees(c, ",") && peek(c) !== closer && peek(c) !== "**") return [];
    const { start } = c.token;
    const id = name(c);
    const annotation =
      closer !== ":" && eat(c, ":") ? (stars === "*" ? starredOr(c, expression) : expression(c)) : undefined;
    const given = !stars && eat(c, "=") ? expression(c) : undefined;
    if (!given && seen.default && !seen.stars) fail(c, "a parameter with no default follows one with a default", start);
    seen.default ||= !!given;
    return [make(c, "arg", start, { name: id, stars, annotation, default: given })];
  }).flat();
}

function lambda(c: Cursor): Node {
  const { start } = next(c);
  return make(c, "Lambda", start, { params: parameters(c, ":"), body: expression(c) });
}

export function expression(c: Cursor): Node {
  const { start } = c.token;
  if (sees(c, "lambda")) return deeper(c, lambda);
  const body = disjunction(c);
  if (!eat(c, "if")) return body;
  const test = disjunction(c);
  expect(c, "else");
  return make(c, "IfExp", start, { body, test, orelse: deeper(c, expression) });
}

export function named(c: Cursor): Node {
  if (peek(c) !== ":=" || !seesName(c)) return expression(c);
  const target = atom(c);
  next(c);
  return make(c, "NamedExpr", target.start, { target, value: expression(c) });
}

/** One item, or a tuple with no parentheses. */
export function list(c: Cursor, item = expression): Node {
  const { start } = c.token;
  const elements = [starredOr(c, item)];
  if (!sees(c, ",")) return elements[0] as Node;
  while (eat(c, ",") && seesExpression(c)) elements.push(starredOr(c, item));
  return make(c, "Tuple", start, { elements });
}

export function listOrYield(c: Cursor): Node {
  const { start } = c.token;
  if (!eat(c, "yield")) return list(c);
  if (eat(c, "from")) return make(c, "YieldFrom", start, { value: expression(c) });
  return make(c, "Yield", start, { value: seesExpression(c) ? list(c) : undefined });
}

export function assignable(c: Cursor, node: Node, mayUnpack = true): Node {
  if (mayUnpack && (node.type === "Tuple" || node.type === "List" || node.type === "Starred"))
    for (const child of node.children) assignable(c, child);
  else if (node.type !== "Name" && node.type !== "Attribute" && node.type !== "Subscript")
    fail(c, "this cannot be assigned to", node.start);
  return node;
}

export const targets = (c: Cursor): Node => assignable(c, list(c, bitwise));
