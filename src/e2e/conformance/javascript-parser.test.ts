// Compares the parser with TypeScript's, on this repository. SYNTAX_CORPUS names another folder to compare on.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { parse } from "../../analysis/javascript/syntax/parse.js";
import { walk } from "../../analysis/javascript/syntax/walk.js";

const K = ts.SyntaxKind;
const THEIRS = new Map(
  Object.entries({
    string: [K.StringLiteral],
    template: [K.NoSubstitutionTemplateLiteral, K.TemplateHead, K.TemplateMiddle, K.TemplateTail],
    regex: [K.RegularExpressionLiteral],
    number: [K.NumericLiteral, K.BigIntLiteral],
    "jsx-text": [K.JsxText],
    call: [K.CallExpression, K.NewExpression],
    member: [K.PropertyAccessExpression, K.ElementAccessExpression],
    operation: [K.BinaryExpression, K.ConditionalExpression, K.AwaitExpression, K.YieldExpression],
    wrapper: [K.AsExpression, K.SatisfiesExpression, K.NonNullExpression, K.TypeAssertionExpression],
    statement: [K.ExpressionStatement, K.ReturnStatement, K.ThrowStatement, K.IfStatement],
    element: [K.JsxElement, K.JsxSelfClosingElement, K.JsxFragment],
    function: [
      K.FunctionDeclaration,
      K.FunctionExpression,
      K.ArrowFunction,
      K.MethodDeclaration,
      K.Constructor,
      K.GetAccessor,
      K.SetAccessor,
    ],
  }).flatMap(([label, kinds]) => kinds.map((kind) => [kind, label])),
);
const OURS = new Map(
  Object.entries({
    call: "CallExpression NewExpression ImportExpression",
    member: "MemberExpression",
    operation:
      "BinaryExpression LogicalExpression AssignmentExpression ConditionalExpression AwaitExpression YieldExpression",
    wrapper: "TypeWrapper",
    statement: "ExpressionStatement ReturnStatement ThrowStatement IfStatement",
    element: "JSXElement",
    function: "FunctionDeclaration FunctionExpression ArrowFunctionExpression",
  }).flatMap(([label, types]) => types.split(" ").map((type) => [type, label])),
);
const TOKENS = ["string", "template", "regex", "number", "jsx-text"];

const has = (node, kind) => node.modifiers?.some((modifier) => modifier.kind === kind);
const isErased = (node) =>
  (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) ||
  ts.isInterfaceDeclaration(node) ||
  (ts.isHeritageClause(node) && node.token === K.ImplementsKeyword) ||
  (ts.isStatement(node) && has(node, K.DeclareKeyword)) ||
  (ts.isFunctionLike(node) && node.body === undefined) ||
  ts.isJsxClosingElement(node);

function theirRanges(file) {
  const ranges = new Set();
  const trivia = (from, to) => {
    for (const match of file.text.slice(from, to).matchAll(/\/\*.*?\*\/|(?:\/\/|#!)[^\n\r\u2028\u2029]*/gs))
      ranges.add(`comment ${from + match.index}-${from + match.index + match[0].length}`);
  };
  for (const pending = [[file, false]]; pending.length > 0; ) {
    const [node, inErased] = pending.pop();
    const erased = inErased || isErased(node);
    const children = node.getChildren(file).filter((child) => !ts.isJSDoc(child));
    for (const child of children) pending.push([child, erased]);
    if (children.length === 0 && !ts.isJsxText(node) && node.pos < node.end) trivia(node.pos, node.getStart(file));
    const label = THEIRS.get(node.kind);
    if (label === undefined || (erased && !TOKENS.includes(label))) continue;
    if (node.operatorToken?.kind === K.CommaToken) continue;
    const start = ts.isJsxText(node)
      ? node.pos
      : (label === "function" && !ts.isExpression(node) ? node.body : node).getStart(file);
    ranges.add(`${label} ${start}-${node.end}`);
  }
  return ranges;
}

function ourRanges({ program, tokens, comments }) {
  const ranges = new Set(comments.map(({ start, end }) => `comment ${start}-${end}`));
  for (const { kind, start, end } of tokens) {
    const label = kind === "jsx-string" ? "string" : kind;
    if (TOKENS.includes(label)) ranges.add(`${label} ${start}-${end}`);
  }
  walk(program, (node, ancestors) => {
    const label = OURS.get(node.type);
    const parent = ancestors.at(-1);
    if (label === undefined || node.operator === "instantiation") return;
    if (parent.shorthand || (parent.type === "ImportAlias" && label === "member")) return parent.shorthand === true;
    // TypeScript starts a method or a declaration at its modifiers, so there the bodies are compared.
    const isMethod = parent.value === node && parent.kind !== undefined && parent.kind !== "init";
    const { start } = isMethod || node.type === "FunctionDeclaration" ? node.body : node;
    ranges.add(`${label} ${start}-${node.end}`);
  });
  return ranges;
}

test("files that TypeScript reads give the same ranges", (t) => {
  const folder = process.env.SYNTAX_CORPUS ?? "src";
  const problems = [];
  let compared = 0;
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || !/\.(?:[cm]?[jt]s|[jt]sx)$/.test(entry.name)) continue;
    const path = join(entry.parentPath ?? entry.path, entry.name);
    const text = readFileSync(path, "utf8");
    const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
    const file = ts.createSourceFile(path, text, options, true);
    if (file.parseDiagnostics.length > 0) continue;
    compared++;
    const result = parse(text, path);
    if (result.status === "unreadable") {
      problems.push(`${path}:${result.line}:${result.column}: ${result.message}`);
      continue;
    }
    const [theirs, ours] = [theirRanges(file), ourRanges(result)];
    const missing = [...theirs].find((range) => !ours.has(range));
    const extra = [...ours].find((range) => !theirs.has(range));
    if (missing || extra) problems.push(`${path}: missing ${missing}, extra ${extra}`);
  }
  t.diagnostic(`${compared} files compared, ${problems.length} differ`);
  assert.ok(compared > 0);
  assert.deepEqual(problems, []);
});
