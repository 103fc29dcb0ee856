// Lines, blocks, and the statements that hold blocks.
import {
  attempt,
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
  seesName,
  separated,
} from "./cursor.js";
import { assignable, expression, list, named, parameters, targets } from "./expressions.js";
import { callArguments, primary, starredOr } from "./operands.js";
import { simpleStatement, skipTypeParameters } from "./simple-statements.js";
import type { TokenKind } from "./tokens.js";
import type { Node, Of } from "./tree.js";

const eatKind = (c: Cursor, kind: TokenKind): boolean => c.token.kind === kind && !!next(c);

function endLine(c: Cursor): void {
  if (!eatKind(c, "newline")) fail(c, "expected the end of the line");
}

function simpleLine(c: Cursor): Node[] {
  const statements = [simpleStatement(c)];
  while (eat(c, ";") && c.token.kind !== "newline") statements.push(simpleStatement(c));
  endLine(c);
  return statements;
}

function indented<T>(c: Cursor, item: (c: Cursor) => T): T[] {
  if (!eatKind(c, "indent")) fail(c, "expected an indented block");
  const items: T[] = [];
  while (!eatKind(c, "dedent")) items.push(item(c));
  return items;
}

function block(c: Cursor): Node[] {
  expect(c, ":");
  return eatKind(c, "newline") ? indented(c, statement).flat() : simpleLine(c);
}

const blockAfter = (c: Cursor, keyword: string): Node[] => (eat(c, keyword) ? block(c) : []);

function ifStatement(c: Cursor): Node {
  const arms = [];
  do arms.push({ start: next(c).start, test: named(c), body: block(c) });
  while (sees(c, "elif"));
  const nested = arms.reduceRight(
    (orelse, { start, test, body }): Node[] => [make(c, "If", start, { test, body, orelse })],
    blockAfter(c, "else"),
  );
  return nested[0] as Node;
}

function forStatement(c: Cursor, start: number): Node {
  const target = targets(c);
  expect(c, "in");
  return make(c, "For", start, { target, iter: list(c), body: block(c), orelse: blockAfter(c, "else") });
}

function withItem(c: Cursor): Of<"withitem"> {
  const { start } = c.token;
  const context = expression(c);
  const target = eat(c, "as") ? assignable(c, starredOr(c, primary)) : undefined;
  return make(c, "withitem", start, { context, target });
}

function itemsInParentheses(c: Cursor): Of<"withitem">[] {
  expect(c, "(");
  const items = listUntil(c, ")", withItem);
  return sees(c, ":") && items.length > 0 ? items : fail(c, 'expected ":"');
}

function withStatement(c: Cursor, start: number): Node {
  const items = (sees(c, "(") && attempt(c, itemsInParentheses)) || separated(c, ",", withItem);
  return make(c, "With", start, { items, body: block(c) });
}

function tryStatement(c: Cursor, start: number): Node {
  const body = block(c);
  const handlers: Of<"ExceptHandler">[] = [];
  while (sees(c, "except")) {
    const at = next(c).start;
    const caught = eat(c, "*") || !sees(c, ":") ? list(c) : undefined;
    handlers.push(make(c, "ExceptHandler", at, { caught, name: eat(c, "as") ? name(c) : undefined, body: block(c) }));
  }
  if (handlers.length === 0 && !sees(c, "finally")) fail(c, 'expected "except" or "finally"');
  return make(c, "Try", start, { body, handlers, orelse: blockAfter(c, "else"), finalbody: blockAfter(c, "finally") });
}

/** A pattern holds no code, so it is passed over, up to its guard or its colon. */
function matchCase(c: Cursor): Of<"match_case"> {
  const { start } = c.token;
  expect(c, "case");
  const isName = seesName(c) && peek(c) === ":";
  let depth = 0;
  do {
    if (!/^(?:[-+*=|.,:()[\]{}]|\*\*)$|^[^\0-\x7f]|^[\w"']|^\.\d/.test(c.token.text)) fail(c, "expected a pattern");
    const { text } = next(c);
    depth += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
  } while (depth > 0 || !(sees(c, ":") || sees(c, "if")));
  return make(c, "match_case", start, {
    isDefault: isName,
    guard: eat(c, "if") ? named(c) : undefined,
    body: block(c),
  });
}

/** `match` is also a name, so only its whole first line tells. */
function matchSubject(c: Cursor): Node {
  next(c);
  const subject = list(c, named);
  expect(c, ":");
  endLine(c);
  return subject;
}

function definition(c: Cursor): Node {
  const { start } = c.token;
  const decorators: Node[] = [];
  for (; eat(c, "@"); endLine(c)) decorators.push(named(c));
  const head = c.token.start;
  const isClass = eat(c, "class");
  const isAsync = !isClass && eat(c, "async");
  if (!isClass) expect(c, "def");
  const common = { name: name(c), head, decorators };
  skipTypeParameters(c);
  if (isClass) {
    const { args = [], keywords = [] } = eat(c, "(") ? callArguments(c) : {};
    return make(c, "ClassDef", start, { ...common, bases: args, keywords, body: block(c) });
  }
  expect(c, "(");
  const params = parameters(c, ")");
  const returns = eat(c, "->") ? expression(c) : undefined;
  return make(c, "FunctionDef", start, { ...common, isAsync, params, returns, body: block(c) });
}

export function statement(c: Cursor): Node[] {
  const { start, text } = c.token;
  if (text === "@" || text === "def" || text === "class" || (text === "async" && peek(c) === "def"))
    return [definition(c)];
  if (text === "if") return [ifStatement(c)];
  if (text === "async" && (peek(c) === "for" || peek(c) === "with")) next(c);
  if (eat(c, "for")) return [forStatement(c, start)];
  if (eat(c, "with")) return [withStatement(c, start)];
  if (eat(c, "try")) return [tryStatement(c, start)];
  if (eat(c, "while"))
    return [make(c, "While", start, { test: named(c), body: block(c), orelse: blockAfter(c, "else") })];
  const subject = text === "match" && attempt(c, matchSubject);
  return subject ? [make(c, "Match", start, { subject, cases: indented(c, matchCase) })] : simpleLine(c);
}
