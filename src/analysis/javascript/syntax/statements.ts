// Statements and blocks.
import {
  ascend,
  at,
  type Cursor,
  canTerminate,
  closes,
  descend,
  eat,
  expect,
  fail,
  next,
  peek,
  terminate,
  trimmed,
} from "./cursor.js";
import { atVariables, declaration, variables } from "./declarations.js";
import { expression } from "./expressions.js";
import { decorated, exportDeclaration, importDeclaration } from "./modules.js";
import { identifier } from "./names.js";
import { pattern } from "./patterns.js";
import type { Expression, Of, Statement } from "./tree.js";
import { skipAnnotation } from "./types.js";

export function block(c: Cursor): Of<"BlockStatement"> {
  const { start } = c.token;
  const body: Statement[] = [];
  descend(c);
  expect(c, "{");
  while (!closes(c, "}")) body.push(statement(c));
  return ascend(c, { type: "BlockStatement", start, end: c.end, body: trimmed(body) });
}

/** A keyword and the expression in parentheses after it. */
function head(c: Cursor, keyword: string): Expression {
  expect(c, keyword);
  expect(c, "(");
  const inner = expression(c);
  expect(c, ")");
  return inner;
}

function ifBranch(c: Cursor): Of<"IfStatement"> {
  const { start } = c.token;
  const test = head(c, "if");
  const consequent = statement(c);
  return { type: "IfStatement", start, end: c.end, test, consequent, alternate: undefined };
}

/** In a loop, so that a long run of `else if` does not count as nesting. */
function ifStatement(c: Cursor): Statement {
  const first = ifBranch(c);
  const branches = [first];
  for (let last = first; eat(c, "else"); ) {
    if (!at(c, "if")) {
      last.alternate = statement(c);
      break;
    }
    const branch = ifBranch(c);
    last.alternate = branch;
    last = branch;
    branches.push(branch);
  }
  for (const branch of branches) branch.end = c.end;
  return first;
}

function forStatement(c: Cursor): Statement {
  const { start } = next(c);
  const isAwait = eat(c, "await");
  expect(c, "(");
  const init = at(c, ";") ? undefined : (atVariables(c) ? variables : expression)(c, { atIn: true });
  if (init !== undefined && (at(c, "of") || at(c, "in"))) {
    const type = next(c).text === "of" ? "ForOfStatement" : "ForInStatement";
    const right = expression(c);
    expect(c, ")");
    const body = statement(c);
    return { type, start, end: c.end, await: isAwait, left: init, right, body };
  }
  expect(c, ";");
  const test = at(c, ";") ? undefined : expression(c);
  expect(c, ";");
  const update = at(c, ")") ? undefined : expression(c);
  expect(c, ")");
  const body = statement(c);
  return { type: "ForStatement", start, end: c.end, init, test, update, body };
}

function switchCase(c: Cursor): Of<"SwitchCase"> {
  const { start } = c.token;
  const test = eat(c, "case") ? expression(c, { atColon: true }) : undefined;
  if (test === undefined) expect(c, "default");
  expect(c, ":");
  const consequent: Statement[] = [];
  while (c.token.kind !== "end" && !at(c, "case") && !at(c, "default") && !at(c, "}")) consequent.push(statement(c));
  return { type: "SwitchCase", start, end: c.end, test, consequent };
}

function catchClause(c: Cursor): Of<"CatchClause"> {
  const { start } = next(c);
  const param = eat(c, "(") ? pattern(c) : undefined;
  if (param !== undefined) {
    skipAnnotation(c);
    expect(c, ")");
  }
  const body = block(c);
  return { type: "CatchClause", start, end: c.end, param, body };
}

function tryStatement(c: Cursor): Statement {
  const { start } = next(c);
  const tried = block(c);
  const handler = at(c, "catch") ? catchClause(c) : undefined;
  const finalizer = eat(c, "finally") ? block(c) : undefined;
  if (handler === undefined && finalizer === undefined) expect(c, "catch");
  return { type: "TryStatement", start, end: c.end, block: tried, handler, finalizer };
}

function expressionOrLabel(c: Cursor): Statement {
  const { start } = c.token;
  const value = expression(c);
  if (value.type === "Identifier" && value.start === start && eat(c, ":")) {
    const body = statement(c);
    return { type: "LabeledStatement", start, end: c.end, label: value.name, body };
  }
  terminate(c);
  return { type: "ExpressionStatement", start, end: c.end, expression: value };
}

function anyStatement(c: Cursor): Statement {
  const { start, text } = c.token;
  switch (text) {
    case "{":
      return block(c);
    case ";":
      return { type: "EmptyStatement", start, end: next(c).end };
    case "if":
      return ifStatement(c);
    case "for":
      return forStatement(c);
    case "try":
      return tryStatement(c);
    case "@":
      return decorated(c);
    case "export":
      return exportDeclaration(c);
    case "import":
      return /^[(.]$/.test(peek(c).text) ? expressionOrLabel(c) : importDeclaration(c);
    case "return": {
      next(c);
      const argument = canTerminate(c) ? undefined : expression(c);
      terminate(c);
      return { type: "ReturnStatement", start, end: c.end, argument };
    }
    case "throw": {
      next(c);
      if (c.token.onNewLine) fail(c, "expected an expression on the line before");
      const argument = expression(c);
      terminate(c);
      return { type: "ThrowStatement", start, end: c.end, argument };
    }
    case "break":
    case "continue": {
      next(c);
      const label = canTerminate(c) ? undefined : identifier(c).name;
      terminate(c);
      return { type: text === "break" ? "BreakStatement" : "ContinueStatement", start, end: c.end, label };
    }
    case "switch": {
      const discriminant = head(c, text);
      const cases: Of<"SwitchCase">[] = [];
      expect(c, "{");
      while (!closes(c, "}")) cases.push(switchCase(c));
      return { type: "SwitchStatement", start, end: c.end, discriminant, cases };
    }
    case "while":
    case "with": {
      const value = head(c, text);
      const body = statement(c);
      if (text === "with") return { type: "WithStatement", start, end: c.end, object: value, body };
      return { type: "WhileStatement", start, end: c.end, test: value, body };
    }
    case "do": {
      next(c);
      const body = statement(c);
      const test = head(c, "while");
      terminate(c, true);
      return { type: "DoWhileStatement", start, end: c.end, body, test };
    }
    case "debugger":
      next(c);
      terminate(c);
      return { type: "DebuggerStatement", start, end: c.end };
    default:
      return declaration(c) ?? expressionOrLabel(c);
  }
}

export function statement(c: Cursor): Statement {
  descend(c);
  return ascend(c, anyStatement(c));
}
