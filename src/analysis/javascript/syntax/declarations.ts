// Declarations. Most of their first words are also good names, so the token after decides.
import { atClass, classDeclaration } from "./classes.js";
import { at, atOnLine, type Cursor, eat, expect, list, next, peek, type Stop, terminate } from "./cursor.js";
import { assignment } from "./expressions.js";
import { atFunction, functionDeclaration } from "./functions.js";
import { identifier, isIdentifierOnLine, name, propertyKey, startsBinding, wordSet } from "./names.js";
import { pattern } from "./patterns.js";
import type { Token } from "./tokens.js";
import type { Of, Statement } from "./tree.js";
import { asType, skipAnnotation, skipMembers, skipType, skipTypeList, skipTypeParameters } from "./types.js";

const DECLARABLE = wordSet("var let const function async class abstract enum type interface namespace module global");

function startsUsing(c: Cursor, token: Token): boolean {
  if (token.text !== "using") return false;
  const id = peek(c, token);
  return isIdentifierOnLine(id) && (!/^(?:of|as|satisfies)$/.test(id.text) || /^[=:]$/.test(peek(c, id).text));
}

export function atVariables(c: Cursor): boolean {
  if (at(c, "const") || at(c, "var")) return true;
  if (at(c, "let")) return startsBinding(peek(c));
  if (!at(c, "await")) return startsUsing(c, c.token);
  const after = peek(c);
  return !after.onNewLine && startsUsing(c, after);
}

export function variables(c: Cursor, stop?: Stop): Of<"VariableDeclaration"> {
  const { start, text } = next(c);
  const kind = text === "await" ? `await ${next(c).text}` : text;
  const declarations: Of<"VariableDeclarator">[] = [];
  do {
    const id = pattern(c);
    if (c.typed && atOnLine(c, "!")) next(c).erased = true;
    const hasType = skipAnnotation(c);
    const init = eat(c, "=") ? assignment(c, stop) : undefined;
    declarations.push({ type: "VariableDeclarator", start: id.start, end: c.end, id, hasType, init });
  } while (eat(c, ","));
  return { type: "VariableDeclaration", start, end: c.end, kind, declarations };
}

function enumMember(c: Cursor): Of<"EnumMember"> {
  const { start } = c.token;
  const keyed = propertyKey(c);
  const value = eat(c, "=") ? assignment(c) : undefined;
  return { type: "EnumMember", start, end: c.end, ...keyed, value };
}

function enumDeclaration(c: Cursor): Statement {
  const { start } = c.token;
  eat(c, "const");
  next(c);
  const id = identifier(c);
  expect(c, "{");
  const members = list(c, "}", enumMember);
  return { type: "EnumDeclaration", start, end: c.end, id, members };
}

function namespace(c: Cursor): Statement {
  const { start } = next(c);
  const id = identifier(c);
  while (eat(c, ".")) name(c);
  const body = c.rules.block(c);
  return { type: "NamespaceDeclaration", start, end: c.end, id, body };
}

function alias(c: Cursor): void {
  next(c);
  skipTypeParameters(c);
  expect(c, "=");
  skipType(c);
  terminate(c);
}

function interfaceRest(c: Cursor): void {
  next(c);
  skipTypeParameters(c);
  if (eat(c, "extends")) skipTypeList(c);
  skipMembers(c);
}

function ambientModule(c: Cursor): void {
  next(c);
  if (at(c, "{")) c.rules.block(c);
  else terminate(c);
}

/** `rest` reads what follows the first word. */
function typeDeclaration(c: Cursor, rest: (c: Cursor) => unknown): Statement {
  const { start } = c.token;
  asType(c, () => {
    next(c);
    rest(c);
  });
  return { type: "TypeDeclaration", start, end: c.end };
}

function typeScriptDeclaration(c: Cursor): Statement | undefined {
  switch (c.token.text) {
    case "const":
      return peek(c).text === "enum" ? enumDeclaration(c) : undefined;
    case "enum":
      return enumDeclaration(c);
    case "type":
      return isIdentifierOnLine(peek(c)) ? typeDeclaration(c, alias) : undefined;
    case "interface":
      return isIdentifierOnLine(peek(c)) ? typeDeclaration(c, interfaceRest) : undefined;
    case "global":
      return c.inType && peek(c).text === "{" ? typeDeclaration(c, c.rules.block) : undefined;
    case "module":
    case "namespace": {
      const id = peek(c);
      if (id.kind === "string" && !id.onNewLine) return typeDeclaration(c, ambientModule);
      return isIdentifierOnLine(id) ? namespace(c) : undefined;
    }
    case "declare": {
      const after = peek(c);
      return !after.onNewLine && DECLARABLE.has(after.text) ? typeDeclaration(c, c.rules.statement) : undefined;
    }
    default:
      return undefined;
  }
}

/** A declaration, if one is next. */
export function declaration(c: Cursor): Statement | undefined {
  const typed = c.typed ? typeScriptDeclaration(c) : undefined;
  if (typed !== undefined) return typed;
  if (atFunction(c)) return functionDeclaration(c);
  if (atClass(c)) return classDeclaration(c);
  if (!atVariables(c)) return undefined;
  const node = variables(c);
  terminate(c);
  node.end = c.end;
  return node;
}
