// The statements that hold no others.
import {
  type Cursor,
  eat,
  expect,
  fail,
  listUntil,
  make,
  name,
  next,
  sees,
  seesExpression,
  seesName,
  separated,
} from "./cursor.js";
import { assignable, expression, list, listOrYield } from "./expressions.js";
import { primary, starredOr } from "./operands.js";
import type { Alias, Node } from "./tree.js";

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
export function skipTypeParameters(c: Cursor): void {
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

export function simpleStatement(c: Cursor): Node {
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
