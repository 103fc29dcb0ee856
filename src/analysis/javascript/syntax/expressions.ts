// Expressions with operators.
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
  next,
  peek,
  type Stop,
} from "./cursor.js";
import { arrow, arrowAfter } from "./functions.js";
import { name } from "./names.js";
import { chain } from "./operands.js";
import { ASSIGNING, LOGICAL, PRECEDENCE, PREFIX, startsExpression } from "./operators.js";
import { greaterAt } from "./tokens.js";
import type { Expression } from "./tree.js";
import { skipType, skipTypeArguments } from "./types.js";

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
      next(c);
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
