// Expressions: literals and chains of members and calls, then the operators between them.

import { classExpression } from "./classes.js";
import {
  ascend,
  at,
  atCloser,
  atOnLine,
  type Cursor,
  descend,
  eat,
  erase,
  eraseFrom,
  expect,
  fail,
  guess,
  list,
  next,
  peek,
  type Stop,
  templatePieces,
} from "./cursor.js";
import { arrow, arrowAfter, atFunction, functionExpression, method } from "./functions.js";
import { jsxElement } from "./jsx.js";
import { unescaped } from "./literals.js";
import {
  identifier,
  isIdentifier,
  modifiersOfMember,
  name,
  numberLiteral,
  propertyKey,
  stringLiteral,
  wordSet,
} from "./names.js";
import { shorthandFor } from "./patterns.js";
import { greaterAt, regexAt, type Token } from "./tokens.js";
import type { Argument, Expression, Of } from "./tree.js";
import { atTypeArguments, skipType, skipTypeArguments } from "./types.js";

const LEVELS = [
  "??",
  "||",
  "&&",
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= in instanceof as satisfies",
  "<< >> >>>",
  "+ -",
  "* / %",
  "**",
];

/** The precedence of each binary operator, from 1 up. */
const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1] as const)),
);
const LOGICAL = wordSet("&& || ??");
const ASSIGNING = wordSet("= += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??=");
const PREFIX = wordSet("! - + ~ typeof void delete ++ --");

const OPENING = wordSet("( [ { < / /= @ class function import new super this null true false");

function startsExpression(token: Token): boolean {
  const { kind, text } = token;
  if (kind === "string" || kind === "number" || kind === "template") return true;
  return isIdentifier(token) || OPENING.has(text) || PREFIX.has(text) || text[0] === "#";
}

/** Fails, and gives a stand-in for the caller to return. */
function missing(c: Cursor, message = "expected an expression"): Expression {
  fail(c, message);
  return identifier(c);
}

function spread(c: Cursor): Of<"SpreadElement"> {
  const { start } = next(c);
  const argument = assignment(c);
  return { type: "SpreadElement", start, end: c.end, argument };
}

const argument = (c: Cursor): Argument => (at(c, "...") ? spread(c) : assignment(c));
const element = (c: Cursor): Argument | undefined => (at(c, ",") ? undefined : argument(c));

function argumentList(c: Cursor): Argument[] {
  expect(c, "(");
  return list(c, ")", argument);
}

function property(c: Cursor): Of<"Property" | "SpreadElement"> {
  if (at(c, "...")) return spread(c);
  const first = c.token;
  const { start } = first;
  const modifiers = modifiersOfMember(c, false);
  const keyed = propertyKey(c);
  let kind: Of<"Property">["kind"] = "init";
  let shorthand = false;
  let value: Expression;
  if (modifiers.length > 0 || at(c, "(") || at(c, "<")) {
    kind = modifiers.find((word) => word === "get" || word === "set") ?? "method";
    value = method(c, modifiers.includes("async"), modifiers.includes("*")) ?? missing(c, 'expected "{"');
  } else if (eat(c, ":")) value = assignment(c);
  else {
    shorthand = true;
    value = shorthandFor(c, keyed, first);
    if (eat(c, "=")) {
      const right = assignment(c);
      value = { type: "AssignmentExpression", start, end: c.end, operator: "=", left: value, right };
    }
  }
  return { type: "Property", start, end: c.end, kind, shorthand, key: keyed.key, computed: keyed.computed, value };
}

function template(c: Cursor): Of<"TemplateLiteral"> {
  const { start } = c.token;
  const expressions: Expression[] = [];
  const quasis = templatePieces(c, () => expressions.push(expression(c))).map(({ text }) =>
    unescaped(text.slice(1, text.endsWith("`") ? -1 : -2).replace(/\r\n?/g, "\n")),
  );
  return { type: "TemplateLiteral", start, end: c.end, quasis, expressions };
}

function regex(c: Cursor): Expression {
  c.token = regexAt(c.text, c.token);
  if (c.token.kind === "invalid") return missing(c);
  const { start, end, text } = next(c);
  const slash = text.lastIndexOf("/");
  return { type: "RegExpLiteral", start, end, pattern: text.slice(1, slash), flags: text.slice(slash + 1) };
}

function afterNewOrImport(c: Cursor): Expression {
  const { start, text } = next(c);
  if (eat(c, ".")) {
    const word = name(c).name;
    // `import.defer(...)` and `import.source(...)` load a module.
    if (text === "new" || word === "meta") return { type: "MetaProperty", start, end: c.end, name: `${text}.${word}` };
  }
  if (text === "import") {
    const values = argumentList(c);
    return { type: "ImportExpression", start, end: c.end, arguments: values };
  }
  const callee = chain(c, "new");
  const open = c.token;
  const values = at(c, "(") ? argumentList(c) : [];
  if (values.length === 0 && open.text === "(") eraseFrom(c, open.start);
  return { type: "NewExpression", start, end: c.end, callee, arguments: values };
}

function primary(c: Cursor): Expression {
  const { kind, text, start, end } = c.token;
  if (kind === "string") return stringLiteral(c);
  if (kind === "number") return numberLiteral(c);
  if (kind === "template") return template(c);
  if (atFunction(c)) return functionExpression(c) ?? missing(c, 'expected "{"');
  if (isIdentifier(c.token)) return identifier(c);
  switch (text) {
    case "(": {
      next(c).erased = true;
      const inner = expression(c);
      if (!erase(c, ")")) expect(c, ")");
      return inner;
    }
    case "[": {
      next(c);
      const elements = list(c, "]", element);
      return { type: "ArrayExpression", start, end: c.end, elements };
    }
    case "{": {
      next(c);
      const properties = list(c, "}", property);
      return { type: "ObjectExpression", start, end: c.end, properties };
    }
    case "this":
    case "super":
      next(c);
      return { type: text === "this" ? "ThisExpression" : "Super", start, end };
    case "true":
    case "false":
    case "null":
      next(c);
      return { type: "Literal", start, end, value: text === "null" ? null : text === "true" };
    case "new":
    case "import":
      return afterNewOrImport(c);
    case "class":
    case "@":
      return classExpression(c);
    case "/":
    case "/=":
      return regex(c);
    default:
      return text === "<" && c.jsx ? jsxElement(c) : missing(c);
  }
}

/** Reads `<...>`, and says whether what follows rules out two comparisons. */
function typeArgumentsOfValue(c: Cursor): boolean {
  skipTypeArguments(c);
  const { kind, text, start, onNewLine } = c.token;
  if (text === "(" || kind === "template") return true;
  if (text === "+" || text === "-" || text === "<" || text === ">" || (start === c.end && text[0] === "="))
    return false;
  return onNewLine || PRECEDENCE.has(text) || !startsExpression(c.token);
}

/** After `new` the chain stops at a call, and in a decorator at a `[`, which starts the member's key. */
export function chain(c: Cursor, place: "new" | "decorator" | "value"): Expression {
  const { start } = c.token;
  descend(c);
  let node = primary(c);
  while (!atCloser(c)) {
    const optional = eat(c, "?.");
    const hasTypeArguments = atTypeArguments(c) && guess(c, "type-arguments", typeArgumentsOfValue);
    if (at(c, "(")) {
      if (place === "new") break;
      const values = argumentList(c);
      node = { type: "CallExpression", start, end: c.end, callee: node, arguments: values, optional, hasTypeArguments };
    } else if (c.token.kind === "template") {
      const quasi = template(c);
      node = { type: "TaggedTemplateExpression", start, end: c.end, tag: node, quasi };
    } else if (hasTypeArguments) {
      node = { type: "TypeWrapper", start, end: c.end, operator: "instantiation", expression: node };
    } else if ((optional || place !== "decorator") && eat(c, "[")) {
      const property = expression(c);
      expect(c, "]");
      node = { type: "MemberExpression", start, end: c.end, object: node, property, computed: true, optional };
    } else if (optional || eat(c, ".")) {
      const property = name(c);
      node = { type: "MemberExpression", start, end: c.end, object: node, property, computed: false, optional };
    } else if (c.typed && atOnLine(c, "!")) {
      next(c).erased = true;
      node = { type: "TypeWrapper", start, end: c.end, operator: "!", expression: node };
    } else break;
  }
  return ascend(c, node);
}

const AT_COLON: Stop = { atColon: true };

/** Whether a value follows that makes no sense if `await` or `yield` is a variable. */
function hasPlainOperand(c: Cursor): boolean {
  const after = peek(c);
  if (after.onNewLine || after.kind === "punctuator" || after.kind === "template") return false;
  return startsExpression(after) && after.text !== "of" && !PRECEDENCE.has(after.text);
}

function atAwait(c: Cursor): boolean {
  if (!at(c, "await")) return false;
  return c.scope === undefined ? startsExpression(peek(c)) : c.scope.async || hasPlainOperand(c);
}

function operandOfPrefix(c: Cursor): Expression {
  descend(c);
  return ascend(c, unary(c));
}

function unary(c: Cursor): Expression {
  const { start, text: operator } = c.token;
  if (PREFIX.has(operator) || atAwait(c)) {
    next(c);
    const argument = operandOfPrefix(c);
    if (operator === "await") return { type: "AwaitExpression", start, end: c.end, argument };
    if (operator !== "++" && operator !== "--")
      return { type: "UnaryExpression", start, end: c.end, operator, argument };
    return { type: "UpdateExpression", start, end: c.end, operator, prefix: true, argument };
  }
  if (operator === "<" && !c.jsx) {
    skipTypeArguments(c);
    const expression = operandOfPrefix(c);
    return { type: "TypeWrapper", start, end: c.end, operator: "cast", expression };
  }
  const argument = chain(c, "value");
  if (!atOnLine(c, "++") && !atOnLine(c, "--")) return argument;
  const { text, end } = next(c);
  return { type: "UpdateExpression", start, end, operator: text, prefix: false, argument };
}

function privateCheck(c: Cursor): Expression {
  const left = name(c);
  expect(c, "in");
  const right = rightOperand(c, PRECEDENCE.get("in") as number);
  return { type: "BinaryExpression", start: left.start, end: c.end, operator: "in", left, right };
}

function rightOperand(c: Cursor, above: number, stop?: Stop): Expression {
  descend(c);
  return ascend(c, binary(c, above, stop));
}

function binary(c: Cursor, above: number, stop?: Stop): Expression {
  const { start, text } = c.token;
  let left = text[0] === "#" ? privateCheck(c) : unary(c);
  for (;;) {
    if (atCloser(c)) return left;
    if (at(c, ">")) c.token = greaterAt(c.text, c.token);
    const operator = c.token.text;
    const precedence = PRECEDENCE.get(operator) ?? 0;
    if (precedence <= above || (operator === "in" && stop?.atIn)) return left;
    if (operator === "as" || operator === "satisfies") {
      if (!c.typed || c.token.onNewLine) return left;
      next(c).erased = true;
      skipType(c);
      left = { type: "TypeWrapper", start, end: c.end, operator, expression: left };
      continue;
    }
    // A script reads this as a comment and a module as three operators, and the text does not say which it is.
    if (operator === "<" && c.text.startsWith("<!--", c.token.start)) fail(c, "HTML comments are not supported", true);
    next(c);
    const right = rightOperand(c, operator === "**" ? precedence - 1 : precedence, stop);
    const type = LOGICAL.has(operator) ? "LogicalExpression" : "BinaryExpression";
    left = { type, start, end: c.end, operator, left, right };
  }
}

function yieldExpression(c: Cursor, stop?: Stop): Expression {
  const { start } = next(c);
  const delegate = !c.token.onNewLine && eat(c, "*");
  const argument = delegate || (!c.token.onNewLine && startsExpression(c.token)) ? assignment(c, stop) : undefined;
  return { type: "YieldExpression", start, end: c.end, delegate, argument };
}

function operation(c: Cursor, stop?: Stop): Expression {
  const { start } = c.token;
  const left = binary(c, 0, stop);
  if (atCloser(c)) return left;
  if (atOnLine(c, "=>") && left.type === "Identifier" && left.start === start) return arrowAfter(c, left, start, stop);
  if (eat(c, "?")) {
    const consequent = assignment(c, AT_COLON);
    expect(c, ":");
    const alternate = assignment(c, stop);
    return { type: "ConditionalExpression", start, end: c.end, test: left, consequent, alternate };
  }
  if (!ASSIGNING.has(c.token.text)) return left;
  const operator = next(c).text;
  const right = assignment(c, stop);
  return { type: "AssignmentExpression", start, end: c.end, operator, left, right };
}

export function assignment(c: Cursor, stop?: Stop): Expression {
  descend(c);
  if (at(c, "yield") && (c.scope?.generator || hasPlainOperand(c))) return ascend(c, yieldExpression(c, stop));
  const mayBeArrow = at(c, "(") || at(c, "async") || at(c, "<");
  return ascend(c, (mayBeArrow && arrow(c, stop)) || operation(c, stop));
}

export function expression(c: Cursor, stop?: Stop): Expression {
  const { start } = c.token;
  const first = assignment(c, stop);
  if (!at(c, ",")) return first;
  const expressions = [first];
  while (eat(c, ",")) expressions.push(assignment(c, stop));
  return { type: "SequenceExpression", start, end: c.end, expressions };
}
