// JSX elements, with their attributes and children.
import { ascend, at, type Cursor, descend, eat, expect, fail, next, peek } from "./cursor.js";
import { name } from "./names.js";
import { jsxChildAt, jsxNameAt, jsxStringAt, tokenAfter } from "./tokens.js";
import type { Argument, Expression, Of } from "./tree.js";
import { skipTypeArguments } from "./types.js";

type Element = Of<"JSXElement">;

function dashedName(c: Cursor): Of<"Name"> {
  if (c.token.kind === "name") c.token = jsxNameAt(c.text, c.token);
  return name(c);
}

function qualifiedName(c: Cursor): Of<"Name"> {
  const first = dashedName(c);
  if (!eat(c, ":")) return first;
  const second = dashedName(c);
  return { ...first, end: c.end, name: `${first.name}:${second.name}` };
}

/** A tag's name, as a node and as text. */
function tag(c: Cursor): [Element["name"], string] {
  if (at(c, ">")) return [undefined, ""];
  const first = qualifiedName(c);
  let path = first.name;
  if (!at(c, ".") && /^[a-z]|[-:]/.test(path)) return [first, path];
  const { start, end } = first;
  let node: Expression = path === "this" ? { type: "ThisExpression", start, end } : { ...first, type: "Identifier" };
  while (eat(c, ".")) {
    const property = name(c);
    path += `.${property.name}`;
    node = { type: "MemberExpression", start, end: c.end, object: node, property, computed: false, optional: false };
  }
  return [node, path];
}

function spread(c: Cursor): Of<"SpreadElement"> {
  const { start } = c.token;
  expect(c, "...");
  const argument = c.rules.expression(c);
  return { type: "SpreadElement", start, end: c.end, argument };
}

function attributeValue(c: Cursor): Expression {
  if (at(c, "<")) return jsxElement(c);
  if (/^["']/.test(c.token.text)) c.token = jsxStringAt(c.text, c.token);
  if (c.token.kind === "jsx-string") {
    const { start, end, text } = next(c);
    return { type: "Literal", start, end, value: text.slice(1, -1) };
  }
  expect(c, "{");
  const value = c.rules.expression(c);
  expect(c, "}");
  return value;
}

function attribute(c: Cursor): Element["attributes"][number] {
  if (eat(c, "{")) {
    const node = spread(c);
    expect(c, "}");
    return node;
  }
  const key = qualifiedName(c);
  const value = eat(c, "=") ? attributeValue(c) : undefined;
  return { type: "JSXAttribute", start: key.start, end: c.end, name: key.name, value };
}

function child(c: Cursor): Of<"JSXText"> | Argument | undefined {
  if (c.token.kind === "jsx-text") {
    const { start, end, text } = next(c);
    return { type: "JSXText", start, end, value: text };
  }
  if (at(c, "<")) return jsxElement(c, jsxChildAt);
  if (!eat(c, "{")) fail(c, "a JSX element is not closed");
  const node = at(c, "}") ? undefined : at(c, "...") ? spread(c) : c.rules.expression(c);
  expect(c, "}", jsxChildAt);
  return node;
}

/** `readAfter` finds the token after the element, which inside another one is text. */
export function jsxElement(c: Cursor, readAfter = tokenAfter): Element {
  descend(c);
  const { start } = next(c);
  const [name, path] = tag(c);
  skipTypeArguments(c);
  const attributes: Element["attributes"] = [];
  while (!c.failed && !at(c, "/") && !at(c, ">")) attributes.push(attribute(c));
  const children: Element["children"] = [];
  if (!eat(c, "/")) {
    expect(c, ">", jsxChildAt);
    while (!c.failed && !(at(c, "<") && peek(c).text === "/")) {
      const node = child(c);
      if (node !== undefined) children.push(node);
    }
    next(c);
    next(c);
    if (tag(c)[1] !== path) fail(c, "a JSX closing tag does not match");
  }
  expect(c, ">", readAfter);
  return ascend(c, { type: "JSXElement", start, end: c.end, name, attributes, children });
}
