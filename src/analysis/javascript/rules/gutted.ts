// What a JavaScript test with no real assertion shows of itself, for `analysis/certainty.ts` to judge.

import { isGutted } from "../../certainty.js";
import { commentsIn } from "../../comments.js";
import { holds, type Unreadable } from "../../positions.js";
import {
  awaited,
  constantOf,
  isFunction,
  isLoop,
  nodesIn,
  statementsOf,
  textOf,
  variablesIn,
  wordsOf,
} from "../syntax/nodes.js";
import type { FunctionNode, Node } from "../syntax/tree.js";
import { chainOf, isCall, namesOf } from "../test-files/chain.js";
import { hasTable } from "../test-files/declarations.js";
import { exportedFunction } from "../test-files/follow.js";
import type { Module } from "../test-files/module.js";
import { isForeign } from "../test-files/out-of-sight.js";
import type { Test, TestFile } from "../test-files/test-file.js";

/** What the rules on a test file know of the pair's source. */
export interface SourceSight {
  /** Whether the source has a function or method of that name. */
  isInSource(name: string): boolean;
  /** Whether the source exports a function of that name that returns a value, and neither throws nor shows an effect. */
  onlyComputes(name: string): boolean;
}

export function onlyComputes(source: Module | Unreadable, name: string): boolean {
  const fn = source.status === "parsed" ? exportedFunction(source, name) : undefined;
  if (!fn || fn.async || source.status !== "parsed" || !source.returns.has(fn)) return false;
  return !nodesIn(fn.body).some((node) => {
    const isCommand = node.type === "ExpressionStatement" && node.expression.type === "CallExpression";
    const isStore = node.type === "AssignmentExpression" && node.left.type === "MemberExpression";
    return isCommand || isStore || node.type === "ThrowStatement";
  });
}

/** The function that holds a test's code: its own, or the one in `() => Effect.gen(function* () {})`. */
function codeOf(body: FunctionNode): FunctionNode {
  const { root, steps } = chainOf(body.body);
  const [only] = isCall(steps[1]) ? steps[1].args : [];
  return wordsOf(root) === "Effect" && isFunction(only) ? only : body;
}

function expressionOf(statement: Node): Node {
  if (statement.type === "ExpressionStatement") return awaited(statement.expression);
  return statement.type === "ReturnStatement" && statement.argument ? awaited(statement.argument) : statement;
}

/** Whether a statement does nothing, logs, ends the test, or is an assertion on constants. */
function isIdle(statement: Node, { checks }: Test): boolean {
  if (statement.type === "EmptyStatement" || (statement.type === "ReturnStatement" && !statement.argument)) return true;
  if (statement.type === "VariableDeclaration")
    return statement.declarations.every(({ init, hasType }) => !hasType && constantOf(init));
  const node = expressionOf(statement);
  const { root, steps } = chainOf(node);
  const isFixed = (each: Node): boolean => each.type === "Identifier" || !!constantOf(each);
  if (steps.some((step) => isCall(step) && !step.args.every(isFixed))) return false;
  if (checks.some(({ site }) => site.node === node) || constantOf(node)) return true;
  return /^(?:console\.\w+|done|t\.end|Effect\.void)$/.test([wordsOf(root), ...namesOf(steps)].join("."));
}

const SOUNDS_LIKE_CHECK = /assert|expect|check|verif|validate|ensure|should|must|equal|same|compare|snapshot|^test/i;

/** Whether the test calls or hands on something that could assert out of sight, by its name or as a package's. */
function mayCheckUnseen({ sites, checks }: Test, { followed }: TestFile): boolean {
  const known = new Set(checks.map(({ site }) => site));
  return sites.some((site) => {
    if (known.has(site)) return false;
    const names = [...variablesIn(site.node), ...namesOf(site.steps)].filter((name) => !/^expected/.test(name));
    const isPackageCall = site.parent?.node.type === "ExpressionStatement" && isForeign(followed(site).target);
    return isPackageCall || names.some((name) => SOUNDS_LIKE_CHECK.test(name));
  });
}

function isStraight(code: FunctionNode, test: Test): boolean {
  if (code.params[0] && !hasTable(test) && /done|^cb$|callback/i.test(wordsOf(code.params[0]))) return false;
  return !nodesIn(code.body).some((it) => isFunction(it) || isLoop(it) || /^(?:Try|TypeDeclaration)/.test(it.type));
}

/** Whether the statement calls a function of the source that only computes, and drops what it gives. */
function dropsResult(statement: Node, test: Test, file: TestFile, source: SourceSight): boolean {
  const node = expressionOf(statement);
  const site = test.sites.find((each) => holds(each.node, node) && holds(node, each.node));
  if (!site || site.steps.some((step) => isCall(step) && step.hasTypeArguments)) return false;
  const { target } = file.followed(site);
  // A method that returns something may well be called for what it does to its object.
  const isFunctionCall = site.steps.length === 1 && target.steps.length === 2;
  return target.kind === "own" && isFunctionCall && source.onlyComputes(`${target.steps[0]}`);
}

/** The variable in which the statement keeps a result that nothing reads. */
function unreadIn(statement: Node, code: FunctionNode): string | undefined {
  if (statement.type !== "VariableDeclaration" || statement.kind.includes("using")) return undefined;
  const written = variablesIn(code.body);
  // A variable with a type, or with a name such as `_`, is there for the compiler.
  return statement.declarations
    .filter(({ init, hasType }) => !hasType && init && awaited(init).type !== "NewExpression")
    .flatMap(({ id }) => variablesIn(id))
    .find((name) => !name.startsWith("_") && written.indexOf(name) === written.lastIndexOf(name));
}

/** Whether a test that makes no real assertion was left empty or has lost its assertions. */
export function isGuttedTest(test: Test, file: TestFile, source: SourceSight): boolean {
  const { body, label } = test;
  // A function of the project's that declares the test may do the checking itself.
  if (!isFunction(body) || test.isGuessed || file.followed(test.site).called.length > 0) return false;
  const code = codeOf(body);
  const last = statementsOf(code).findLast((statement) => !isIdle(statement, test));
  const messages = last
    ? test.checks.flatMap(({ subject, expected }) => textOf(expected) ?? textOf(subject) ?? [])
    : [];
  return isGutted({
    path: file.module.path,
    title: label,
    remarks: [commentsIn(file.module, body), ...messages].join("\n").trim(),
    isIdle: last === undefined,
    mayCheck: mayCheckUnseen(test, file),
    isStraight: isStraight(code, test),
    dropsResult: last !== undefined && dropsResult(last, test, file, source),
    unread: (last && unreadIn(last, code)) ?? "",
  });
}
