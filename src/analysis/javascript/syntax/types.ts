// TypeScript's types. They are read to find their end, and leave tokens but no nodes.
import {
  ascend,
  at,
  atOnLine,
  type Cursor,
  closes,
  descend,
  eat,
  erase,
  expect,
  fail,
  guess,
  list,
  next,
  peek,
  templatePieces,
  terminate,
} from "./cursor.js";
import { isIdentifier, modifiersOfMember, name, propertyKey, wordSet } from "./names.js";
import { tokenOf } from "./tokens.js";

const TYPE_OPERATORS = wordSet("keyof readonly unique ?");
const PARAMETER_MODIFIERS = wordSet("const in out");

/** Runs a rule, and marks the tokens that it takes. */
export function asType(c: Cursor, rule: (c: Cursor) => unknown): void {
  const outer = c.inType;
  c.inType = true;
  rule(c);
  c.inType = outer;
}

export const skipType = (c: Cursor): void => asType(c, type);

export function skipTypeList(c: Cursor): void {
  do skipType(c);
  while (eat(c, ","));
}

export function skipAnnotation(c: Cursor): boolean {
  if (!c.typed || !erase(c, ":")) return false;
  skipType(c);
  return true;
}

export function skipTypeParameters(c: Cursor): void {
  if (c.typed && at(c, "<")) asType(c, () => angled(c, typeParameter));
}

export const atTypeArguments = (c: Cursor): boolean => c.typed && (at(c, "<") || at(c, "<<"));

export function skipTypeArguments(c: Cursor): void {
  if (atTypeArguments(c)) asType(c, () => angled(c, type));
}

function angled(c: Cursor, item: (c: Cursor) => void): void {
  const { start, onNewLine } = c.token;
  c.token = tokenOf("punctuator", c.text, start, start + 1, onNewLine);
  next(c);
  list(c, ">", item);
}

function typeParameter(c: Cursor): void {
  while (PARAMETER_MODIFIERS.has(c.token.text) && isIdentifier(peek(c))) next(c);
  name(c);
  if (eat(c, "extends") || eat(c, ":")) type(c);
  if (eat(c, "=")) type(c);
}

/** `isChecked` holds between the `extends` and the `?` of a conditional type. */
function type(c: Cursor, isChecked = false): void {
  descend(c);
  if (functionHead(c)) type(c);
  else {
    if (!eat(c, "|")) eat(c, "&");
    operand(c, isChecked);
    while (eat(c, "|") || eat(c, "&")) {
      if (functionHead(c)) type(c);
      else operand(c, isChecked);
    }
    if (!isChecked && atOnLine(c, "extends")) {
      next(c);
      type(c, true);
      expect(c, "?");
      type(c);
      expect(c, ":");
      type(c);
    }
  }
  ascend(c, undefined);
}

function signatureToArrow(c: Cursor): boolean {
  skipTypeParameters(c);
  c.rules.parameters(c);
  expect(c, "=>");
  return true;
}

function functionHead(c: Cursor): boolean {
  if (at(c, "(")) return guess(c, "function-type", signatureToArrow);
  if (at(c, "abstract") && peek(c).text === "new") next(c);
  return (eat(c, "new") || at(c, "<")) && signatureToArrow(c);
}

function operand(c: Cursor, isChecked: boolean): void {
  while (TYPE_OPERATORS.has(c.token.text)) next(c);
  if (at(c, "infer") && isIdentifier(peek(c))) {
    next(c);
    next(c);
    if (!at(c, "extends")) return;
    guess(c, "infer-constraint", () => {
      next(c);
      type(c, true);
      return isChecked || !at(c, "?");
    });
    return;
  }
  atom(c);
  while (atOnLine(c, "[")) {
    next(c);
    if (!at(c, "]")) type(c);
    expect(c, "]");
  }
}

function atom(c: Cursor): void {
  const { kind } = c.token;
  if (kind === "name") reference(c);
  else if (kind === "string" || kind === "number") next(c);
  else if (kind === "template") templatePieces(c, type);
  else if (at(c, "{")) skipMembers(c);
  else if (eat(c, "[")) list(c, "]", tupleElement);
  else if (eat(c, "(")) {
    type(c);
    expect(c, ")");
  } else if (eat(c, "-") && c.token.kind === "number") next(c);
  else fail(c, "expected a type");
}

function reference(c: Cursor): void {
  if (at(c, "asserts")) {
    const subject = peek(c);
    if (!subject.onNewLine && (isIdentifier(subject) || subject.text === "this")) next(c);
  }
  eat(c, "typeof");
  if (name(c).name === "import" && eat(c, "(")) list(c, ")", type);
  while (eat(c, ".")) name(c);
  if (atOnLine(c, "is")) {
    next(c);
    type(c);
  } else if (!c.token.onNewLine) skipTypeArguments(c);
}

function tupleElement(c: Cursor): void {
  eat(c, "...");
  if (c.token.kind === "name") {
    const after = peek(c);
    if ((after.text === "?" ? peek(c, after) : after).text === ":") {
      next(c);
      eat(c, "?");
      next(c);
      eat(c, "...");
    }
  }
  type(c);
  eat(c, "?");
}

/** Takes `[key: string]` or `[Key in Keys]`, if that is next and not a computed key. */
export function skipIndex(c: Cursor): boolean {
  if (!c.typed || !at(c, "[")) return false;
  const key = peek(c);
  const word = isIdentifier(key) ? peek(c, key).text : "";
  if (word !== ":" && !(word === "in" && c.inType)) return false;
  next(c);
  name(c);
  next(c);
  skipType(c);
  if (eat(c, "as")) skipType(c);
  eat(c, ",");
  expect(c, "]");
  return true;
}

const atSignature = (c: Cursor): boolean => at(c, "(") || at(c, "<");

export function skipMembers(c: Cursor): void {
  expect(c, "{");
  while (!closes(c, "}")) {
    if (!eat(c, "+")) eat(c, "-");
    modifiersOfMember(c, true);
    if (!atSignature(c) && !skipIndex(c)) propertyKey(c);
    if (!eat(c, "+")) eat(c, "-");
    eat(c, "?");
    if (atSignature(c)) {
      skipTypeParameters(c);
      c.rules.parameters(c);
    }
    skipAnnotation(c);
    if (at(c, ",")) next(c).kind = "terminator";
    else terminate(c);
  }
}
