// Operators, lambdas, parameters, and what may be assigned to.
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
import { atom, primary, starredOr } from "./operands.js";
import type { Node, Of } from "./tree.js";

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
  for (
    let rank = PRECEDENCE.get(c.token.text);
    rank !== undefined && rank >= lowest;
    rank = PRECEDENCE.get(c.token.text)
  )
    left = make(c, "BinOp", start, { left, op: next(c).text, right: bitwise(c, rank + 1) });
  return left;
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

export const RULES: Cursor["rules"] = { expression, named, disjunction, bitwise, listOrYield, targets };
