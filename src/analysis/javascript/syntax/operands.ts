// Expressions with no operator: literals, and chains of members and calls.
import { classExpression } from "./classes.js";
import {
  ascend,
  at,
  atCloser,
  atOnLine,
  type Cursor,
  descend,
  eat,
  expect,
  fail,
  guess,
  list,
  next,
  templatePieces,
} from "./cursor.js";
import { atFunction, functionExpression, method } from "./functions.js";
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
} from "./names.js";
import { PRECEDENCE, startsExpression } from "./operators.js";
import { shorthandFor } from "./patterns.js";
import { regexAt } from "./tokens.js";
import type { Argument, Expression, Of } from "./tree.js";
import { atTypeArguments, skipTypeArguments } from "./types.js";

/** Fails, and gives a stand-in for the caller to return. */
function missing(c: Cursor, message = "expected an expression"): Expression {
  fail(c, message);
  return identifier(c);
}

function spread(c: Cursor): Of<"SpreadElement"> {
  const { start } = next(c);
  const argument = c.rules.assignment(c);
  return { type: "SpreadElement", start, end: c.end, argument };
}

const argument = (c: Cursor): Argument => (at(c, "...") ? spread(c) : c.rules.assignment(c));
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
  } else if (eat(c, ":")) value = c.rules.assignment(c);
  else {
    shorthand = true;
    value = shorthandFor(c, keyed, first);
    if (eat(c, "=")) {
      const right = c.rules.assignment(c);
      value = { type: "AssignmentExpression", start, end: c.end, operator: "=", left: value, right };
    }
  }
  return { type: "Property", start, end: c.end, kind, shorthand, key: keyed.key, computed: keyed.computed, value };
}

function template(c: Cursor): Of<"TemplateLiteral"> {
  const { start } = c.token;
  const expressions: Expression[] = [];
  const quasis = templatePieces(c, () => expressions.push(c.rules.expression(c))).map(({ text }) =>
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
  const values = at(c, "(") ? argumentList(c) : [];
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
      next(c);
      const inner = c.rules.expression(c);
      expect(c, ")");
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
      const property = c.rules.expression(c);
      expect(c, "]");
      node = { type: "MemberExpression", start, end: c.end, object: node, property, computed: true, optional };
    } else if (optional || eat(c, ".")) {
      const property = name(c);
      node = { type: "MemberExpression", start, end: c.end, object: node, property, computed: false, optional };
    } else if (c.typed && atOnLine(c, "!")) {
      next(c);
      node = { type: "TypeWrapper", start, end: c.end, operator: "!", expression: node };
    } else break;
  }
  return ascend(c, node);
}
