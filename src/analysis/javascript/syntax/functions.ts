// Functions, methods and arrows.
import {
  at,
  atOnLine,
  type Cursor,
  eat,
  expect,
  guess,
  next,
  peek,
  type Scope,
  type Stop,
  terminate,
} from "./cursor.js";
import { identifier, isIdentifier } from "./names.js";
import { parameters } from "./patterns.js";
import type { Of, Parameter } from "./tree.js";
import { skipAnnotation, skipTypeParameters } from "./types.js";

type Arrow = Of<"ArrowFunctionExpression">;

export function within<T>(c: Cursor, scope: Scope, rule: (c: Cursor) => T): T {
  const outer = c.scope;
  c.scope = scope;
  const result = rule(c);
  c.scope = outer;
  return result;
}

/** From the parameters on. A signature with no body gives `undefined`. */
export function method(c: Cursor, async: boolean, generator: boolean): Of<"FunctionExpression"> | undefined {
  const { start } = c.token;
  return within(c, { async, generator }, () => {
    skipTypeParameters(c);
    const params = parameters(c);
    skipAnnotation(c);
    if (c.typed && !at(c, "{")) return undefined;
    const body = c.rules.block(c);
    return { type: "FunctionExpression", start, end: c.end, id: undefined, async, generator, params, body };
  });
}

export function atFunction(c: Cursor): boolean {
  if (!at(c, "async")) return at(c, "function");
  const after = peek(c);
  return after.text === "function" && !after.onNewLine;
}

export function functionExpression(c: Cursor): Of<"FunctionExpression"> | undefined {
  const { start } = c.token;
  const async = eat(c, "async");
  next(c);
  const generator = eat(c, "*");
  const id = c.token.kind === "name" ? identifier(c) : undefined;
  const node = method(c, async, generator);
  return node && Object.assign(node, { start, id });
}

export function functionDeclaration(c: Cursor): Of<"FunctionDeclaration" | "TypeDeclaration"> {
  const { start } = c.token;
  const node = functionExpression(c);
  if (node !== undefined) return { ...node, type: "FunctionDeclaration" };
  terminate(c);
  return { type: "TypeDeclaration", start, end: c.end };
}

function arrowBody(c: Cursor, start: number, async: boolean, params: Parameter[], stop?: Stop): Arrow {
  expect(c, "=>");
  const body = within(c, { async, generator: false }, () =>
    at(c, "{") ? c.rules.block(c) : c.rules.assignment(c, stop),
  );
  return { type: "ArrowFunctionExpression", start, end: c.end, async, params, body };
}

/** The rest of `id => ...`. */
export function arrowAfter(c: Cursor, id: Of<"Identifier">, start: number, stop?: Stop): Arrow {
  const only: Parameter = {
    type: "Parameter",
    start: id.start,
    end: id.end,
    decorators: [],
    modifiers: [],
    pattern: id,
  };
  return arrowBody(c, start, start < id.start, [only], stop);
}

function arrowParameters(c: Cursor): Parameter[] {
  eat(c, "async");
  skipTypeParameters(c);
  return parameters(c);
}

/** An arrow that starts with `(`, `<` or `async`, if one is next. */
export function arrow(c: Cursor, stop?: Stop): Arrow | false {
  const { start } = c.token;
  const async = at(c, "async");
  const open = async ? peek(c) : c.token;
  if (async && open.onNewLine) return false;
  if (async && isIdentifier(open)) {
    const after = peek(c, open);
    if (after.text !== "=>" || after.onNewLine) return false;
    next(c);
    return arrowAfter(c, identifier(c), start, stop);
  }
  if (open.text === "<" && c.typed) {
    const first = peek(c, open);
    if (c.jsx && isIdentifier(first) && peek(c, first).text === ">") return false;
  } else if (open.text !== "(") return false;

  const head = (mayHaveType: boolean): Parameter[] | false => {
    const params = arrowParameters(c);
    if (mayHaveType) skipAnnotation(c);
    return atOnLine(c, "=>") && params;
  };
  const params = guess(c, stop?.atColon ? "untyped-arrow" : "arrow", () => head(!stop?.atColon));
  if (params) return arrowBody(c, start, async, params, stop);
  if (!c.typed || !stop?.atColon) return false;
  // In `a ? (b) : c => d`, the `c` is a return type only if another colon follows.
  return guess(c, "arrow-before-colon", () => {
    const params = head(true);
    const node = params && arrowBody(c, start, async, params, stop);
    return at(c, ":") && node;
  });
}
