// What declares variables: patterns and parameters.
import { at, type Cursor, eat, erase, expect, fail, list, next, peek } from "./cursor.js";
import { identifier, isIdentifier, propertyKey, startsBinding, wordSet } from "./names.js";
import type { Token } from "./tokens.js";
import type { Expression, Keyed, Of, Parameter, Pattern } from "./tree.js";
import { skipAnnotation } from "./types.js";

const PROPERTY_MODIFIERS = wordSet("public private protected readonly override");

export function pattern(c: Cursor): Pattern {
  if (c.token.kind === "name") return identifier(c);
  const { start } = c.token;
  if (eat(c, "[")) {
    const elements = list(c, "]", element);
    return { type: "ArrayPattern", start, end: c.end, elements };
  }
  if (!eat(c, "{")) fail(c, "expected a name");
  const properties = list(c, "}", property);
  return { type: "ObjectPattern", start, end: c.end, properties };
}

function withDefault(c: Cursor, left: Pattern): Pattern {
  if (!eat(c, "=")) return left;
  const right = c.rules.assignment(c);
  return { type: "AssignmentPattern", start: left.start, end: c.end, left, right };
}

function rest(c: Cursor): Of<"RestElement"> {
  const { start } = next(c);
  const argument = pattern(c);
  return { type: "RestElement", start, end: c.end, argument };
}

function element(c: Cursor): Pattern | undefined {
  if (at(c, ",")) return undefined;
  return at(c, "...") ? rest(c) : withDefault(c, pattern(c));
}

/** The variable that a key with no value stands for. `first` is the key's first token. */
export function shorthandFor(c: Cursor, { key }: Keyed, first: Token): Of<"Identifier"> {
  if (!isIdentifier(first)) fail(c, 'expected ":"');
  return { type: "Identifier", start: key.start, end: key.end, name: key.type === "Name" ? key.name : "" };
}

function property(c: Cursor): Of<"PatternProperty" | "RestElement"> {
  if (at(c, "...")) return rest(c);
  const first = c.token;
  const keyed = propertyKey(c);
  const value = withDefault(c, eat(c, ":") ? pattern(c) : shorthandFor(c, keyed, first));
  return { type: "PatternProperty", start: first.start, end: c.end, key: keyed.key, computed: keyed.computed, value };
}

export function decoratorList(c: Cursor): Expression[] {
  const decorators: Expression[] = [];
  while (eat(c, "@")) decorators.push(c.rules.chain(c, "decorator"));
  return decorators;
}

function parameter(c: Cursor): Parameter | undefined {
  const { start } = c.token;
  const decorators = decoratorList(c);
  const modifiers: string[] = [];
  while (c.typed && PROPERTY_MODIFIERS.has(c.token.text) && startsBinding(peek(c))) {
    modifiers.push(c.token.text);
    next(c).erased = true;
  }
  if (c.typed && erase(c, "this")) {
    skipAnnotation(c);
    return undefined;
  }
  const target = at(c, "...") ? rest(c) : pattern(c);
  if (c.typed) erase(c, "?");
  skipAnnotation(c);
  const whole = withDefault(c, target);
  return { type: "Parameter", start, end: c.end, decorators, modifiers, pattern: whole };
}

export function parameters(c: Cursor): Parameter[] {
  expect(c, "(");
  return list(c, ")", parameter).filter((each) => each !== undefined);
}
