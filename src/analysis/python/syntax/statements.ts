// Statements: the simple ones, then lines, blocks, and the statements that hold blocks.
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
  seesExpression,
  seesName,
  separated,
} from "./cursor.js";
import {
  assignable,
  callArguments,
  expression,
  list,
  listOrYield,
  named,
  parameters,
  primary,
  starredOr,
  targets,
} from "./expressions.js";
import type { TokenKind } from "./tokens.js";
import type { Alias, Node, Of } from "./tree.js";

const dotted = (c: Cursor): string => separated(c, ".", name).join(".");
const aliasOf = (c: Cursor, rule = name): Alias => ({ name: rule(c), as: eat(c, "as") ? name(c) : undefined });
const after = (c: Cursor, text: string, rule = expression): Node | undefined => (eat(c, text) ? rule(c) : undefined);

function importFrom(c: Cursor, start: number): Node {
  let module = "";
  while (sees(c, ".") || sees(c, "...")) module += next(c).text;
  if (!module || !sees(c, "import")) module += dotted(c);
  expect(c, "import");
  if (eat(c, "*")) return make(c, "ImportFrom", start, { module, aliases: [{ name: "*", as: undefined }] });
  const aliases = eat(c, "(") ? listUntil(c, ")", aliasOf) : separated(c, ",", aliasOf);
  return aliases.length > 0 ? make(c, "ImportFrom", start, { module, aliases }) : fail(c, "nothing is imported", start);
}

/** `[T: int = bool, *Ts, **P]`, of which nothing is kept. */
function skipTypeParameters(c: Cursor): void {
  if (!eat(c, "[")) return;
  const read = listUntil(c, "]", () => {
    const isStarred = eat(c, "*") || eat(c, "**");
    name(c);
    if (!isStarred) after(c, ":");
    if (eat(c, "=")) starredOr(c, expression);
  });
  if (read.length === 0) fail(c, "expected a type parameter");
}

function raise(c: Cursor, start: number): Node {
  const error = seesExpression(c) ? expression(c) : undefined;
  return make(c, "Raise", start, { error, cause: error && after(c, "from") });
}

function deletion(c: Cursor, start: number): Node {
  const targets: Node[] = [];
  do targets.push(assignable(c, primary(c)));
  while (eat(c, ",") && seesExpression(c));
  return make(c, "Delete", start, { targets });
}

const BY_KEYWORD = new Map<string, (c: Cursor, start: number) => Node>([
  ["pass", (c, start) => make(c, "Pass", start, {})],
  ["break", (c, start) => make(c, "Break", start, {})],
  ["continue", (c, start) => make(c, "Continue", start, {})],
  ["return", (c, start) => make(c, "Return", start, { value: seesExpression(c) ? list(c) : undefined })],
  ["raise", raise],
  ["assert", (c, start) => make(c, "Assert", start, { test: expression(c), message: after(c, ",") })],
  ["del", deletion],
  ["global", (c, start) => make(c, "Global", start, { names: separated(c, ",", name) })],
  ["nonlocal", (c, start) => make(c, "Nonlocal", start, { names: separated(c, ",", name) })],
  ["import", (c, start) => make(c, "Import", start, { aliases: separated(c, ",", () => aliasOf(c, dotted)) })],
  ["from", importFrom],
]);

function typeAlias(c: Cursor, start: number): Node {
  name(c);
  skipTypeParameters(c);
  expect(c, "=");
  return make(c, "TypeAlias", start, { value: expression(c) });
}

function simpleStatement(c: Cursor): Node {
  const { start, text } = c.token;
  const rule = BY_KEYWORD.get(text);
  if (rule) return rule(c, next(c).start);
  const first = listOrYield(c);
  if (text === "type" && first.type === "Name" && seesName(c)) return typeAlias(c, start);
  if (eat(c, ":")) {
    const [target, annotation] = [assignable(c, first, false), expression(c)];
    return make(c, "AnnAssign", start, { target, annotation, value: after(c, "=", listOrYield) });
  }
  if (/^(?:[-+*/%@&|^]|\*\*|\/\/|<<|>>)=$/.test(c.token.text)) {
    next(c);
    return make(c, "AugAssign", start, { target: assignable(c, first, false), value: listOrYield(c) });
  }
  if (!eat(c, "=")) return make(c, "Expr", start, { value: first });
  const parts = [first, ...separated(c, "=", listOrYield)];
  const value = parts.pop() as Node;
  return make(c, "Assign", start, { targets: parts.map((part) => assignable(c, part)), value });
}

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
  const isDefault = seesName(c) && peek(c) === ":";
  let depth = 0;
  do {
    if (!/^(?:[-+*=|.,:()[\]{}]|\*\*)$|^[^\0-\x7f]|^[\w"']|^\.\d/.test(c.token.text)) fail(c, "expected a pattern");
    const { text } = next(c);
    depth += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
  } while (depth > 0 || !(sees(c, ":") || sees(c, "if")));
  return make(c, "match_case", start, { isDefault, guard: after(c, "if", named), body: block(c) });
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
  const returns = after(c, "->");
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
