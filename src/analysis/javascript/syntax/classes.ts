// Classes and their members.
import { at, atOnLine, type Cursor, closes, eat, erase, eraseFrom, expect, next, peek, terminate } from "./cursor.js";
import { method, within } from "./functions.js";
import { identifier, isIdentifier, modifiersOfMember, propertyKey } from "./names.js";
import { decoratorList } from "./patterns.js";
import type { Of } from "./tree.js";
import { skipAnnotation, skipIndex, skipTypeArguments, skipTypeList, skipTypeParameters } from "./types.js";

type Member = Of<"ClassExpression">["members"][number];

const INITIALISER = { async: false, generator: false } as const;

function member(c: Cursor): Member | undefined {
  const { start } = c.token;
  if (at(c, "static") && peek(c).text === "{") {
    next(c);
    const { body } = within(c, INITIALISER, c.rules.block);
    return { type: "StaticBlock", start, end: c.end, body };
  }
  const decorators = decoratorList(c);
  const modifiers = modifiersOfMember(c, true);
  if (skipIndex(c)) {
    skipAnnotation(c);
    terminate(c);
    return undefined;
  }
  const { key, computed } = propertyKey(c);
  if (c.typed && (at(c, "?") || atOnLine(c, "!"))) next(c).erased = true;
  if (at(c, "(") || at(c, "<")) {
    const value = method(c, modifiers.includes("async"), modifiers.includes("*"));
    if (value === undefined) {
      terminate(c);
      return undefined;
    }
    const isConstructor = key.type === "Name" && key.name === "constructor" && !modifiers.includes("static");
    const kind =
      modifiers.find((word) => word === "get" || word === "set") ?? (isConstructor ? "constructor" : "method");
    return { type: "MethodDefinition", start, end: c.end, decorators, modifiers, kind, key, computed, value };
  }
  skipAnnotation(c);
  const value = eat(c, "=") ? within(c, INITIALISER, c.rules.assignment) : undefined;
  terminate(c);
  return { type: "PropertyDefinition", start, end: c.end, decorators, modifiers, key, computed, value };
}

export function atClass(c: Cursor): boolean {
  if (!c.typed || !at(c, "abstract")) return at(c, "class") || at(c, "@");
  const after = peek(c);
  return after.text === "class" && !after.onNewLine;
}

export function classExpression(c: Cursor): Of<"ClassExpression"> {
  const { start } = c.token;
  const decorators = decoratorList(c);
  erase(c, "abstract");
  expect(c, "class");
  const hasId = isIdentifier(c.token) && !(at(c, "implements") && isIdentifier(peek(c)));
  const id = hasId ? identifier(c) : undefined;
  skipTypeParameters(c);
  const superClass = eat(c, "extends") ? c.rules.chain(c, "value") : undefined;
  skipTypeArguments(c);
  if (c.typed && erase(c, "implements")) skipTypeList(c);
  expect(c, "{");
  const members: Member[] = [];
  while (!closes(c, "}")) {
    const first = c.token;
    const node = eat(c, ";") ? undefined : member(c);
    if (node === undefined) eraseFrom(c, first.start);
    else members.push(node);
  }
  return { type: "ClassExpression", start, end: c.end, decorators, id, superClass, members };
}

export const classDeclaration = (c: Cursor): Of<"ClassDeclaration"> => ({
  ...classExpression(c),
  type: "ClassDeclaration",
});
