// What the rules on a source ask, answered for JavaScript.

import { memoize, once } from "../../../core/basics/memo.js";
import { holds } from "../../positions.js";
import type { ErrorFacts } from "../../profile.js";
import { type CalledFacts, type CallFacts, type SourceFacts, UNREACHABLE } from "../../source-rules.js";
import { factsOf } from "../profile/profile.js";
import { constantOf, isFunction, isLoop, nodesIn, numberOf, variableName, wordsOf } from "../syntax/nodes.js";
import type { Argument, FunctionNode, Node } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { chainOf, isCall, lastName } from "../test-files/chain.js";
import type { Check } from "../test-files/checks.js";
import { hasTable } from "../test-files/declarations.js";
import { exportedFunction } from "../test-files/follow.js";
import { around, type Module, type Site, sitesIn } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { handlerAround } from "./habits.js";
import { runningTests, someCheck } from "./test-facts.js";

interface Use {
  site: Site;
  args: readonly Argument[];
  test: Test | undefined;
}

export type IsSource = (specifier: string, from: TestFile) => boolean;

/** Calls of the project's own code, by the name that it is exported under. */
function usesIn(files: readonly TestFile[], isSource: IsSource): Map<string, Use[]> {
  const uses = new Map<string, Use[]>();
  for (const file of files) {
    for (const site of file.module.sites) {
      const { target } = file.followed(site);
      if (target.kind !== "own") continue;
      const [first, second] = target.steps;
      const [name, call] = isCall(first)
        ? [isSource(target.specifier, file) ? "default" : "other default", first]
        : [first, second];
      if (!name || !isCall(call) || !site.steps.includes(call)) continue;
      if (!uses.has(name)) uses.set(name, []);
      uses.get(name)?.push({ site, args: call.args, test: file.testAt(site) });
    }
  }
  return uses;
}

function isOnlyDirect(name: string, uses: readonly Use[], source: Module, files: readonly TestFile[]): boolean {
  const isCalledInSource = source.sites.some(({ root, steps }) => variableName(root) === name || steps.includes(name));
  if (isCalledInSource || source.mentions(name) > 2) return false;
  const local = (uses[0] as Use).site.root;
  const written = local.type === "Identifier" && isCall(uses[0]?.site.steps[0]) ? local.name : undefined;
  if (written === undefined)
    return files.reduce((sum, { module }) => sum + module.text.split(`.${name}`).length - 1, 0) <= uses.length;
  // One mention in each file is the import.
  return files.reduce((sum, { module }) => sum + Math.max(module.mentions(written) - 1, 0), 0) <= uses.length;
}

const ABOUT_ERRORS = /throw|reject|error|exception|fail/i;

function expectsError({ checks, label, site }: Test): boolean {
  const isAboutError = (check: Check): boolean =>
    (ABOUT_ERRORS.test(check.matcher) && !check.negated && !/^(?:doesNot|not|if)/.test(check.matcher)) ||
    !!handlerAround(check, check.site.scope.module.program);
  const code = site.scope.module.text.slice(site.node.start, site.node.end);
  return someCheck(checks, isAboutError) || /\bcatch\b|allSettled/.test(code) || /throw|reject/i.test(label);
}

function throwsAt(node: FunctionNode, name: string, source: Module, errors: () => ErrorFacts[]): number | undefined {
  const isUncaughtAt = (line: number): boolean =>
    errors().some((error) => error.line === line && error.function === name && error.class && !error.caught);
  return sitesIn(source, node).find(
    (site) =>
      site.scope.owner.node === node &&
      (site.node.type === "ThrowStatement" || lastName(site) === "reject") &&
      isUncaughtAt(source.file.lineAt(site.node.start)) &&
      !UNREACHABLE.test(wordsOf(site.node)),
  )?.node.start;
}

function limitOf(node: Node, { program }: Module): number | undefined {
  if (node.type !== "Identifier") return numberOf(node);
  for (const statement of program.body) {
    const declared = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (declared?.type !== "VariableDeclaration" || declared.kind !== "const") continue;
    const found = declared.declarations.find(({ id }) => id.type === "Identifier" && id.name === node.name);
    if (found) return numberOf(found.init);
  }
  return undefined;
}

/** Where a parameter that is never assigned to is compared with a fixed number. */
function limitsIn(fn: FunctionNode, source: Module): ReturnType<CalledFacts["limits"]> {
  const names = fn.params.map(({ pattern }) => (pattern.type === "Identifier" ? pattern.name : undefined));
  const indexOf = (node: Node): number => (node.type === "Identifier" ? names.indexOf(node.name) : -1);
  const limits: { index: number; limit: number; offset: number }[] = [];
  const changed = new Set<number>();
  walk(fn.body, (node) => {
    if (node.type === "AssignmentExpression") changed.add(indexOf(node.left));
    if (node.type === "UpdateExpression") changed.add(indexOf(node.argument));
    if (node.type !== "BinaryExpression" || !/^[<>]=?$/.test(node.operator)) return !isFunction(node);
    const [variable, other] = indexOf(node.left) >= 0 ? [node.left, node.right] : [node.right, node.left];
    const [index, limit] = [indexOf(variable), limitOf(other, source)];
    if (index >= 0 && limit !== undefined) limits.push({ index, limit, offset: node.start });
    return true;
  });
  return limits.filter(({ index }) => !changed.has(index));
}

function runsOnce({ site, test }: Use): boolean {
  if (!test?.body || hasTable(test)) return false;
  const isRepeating = (node: Node, parent: Node | undefined): boolean => {
    if (!isFunction(node)) return isLoop(node);
    return (
      parent?.type !== "CallExpression" ||
      /^(?:forEach|map|each|for|property|asyncProperty|times)$/.test(lastName(chainOf(parent)))
    );
  };
  const way = around(site, site.scope.module.program);
  return holds(test.body, site.node) && !way.some(({ outer }) => isRepeating(outer.node, outer.parent?.node));
}

const isChoice = ({ type }: Node): boolean => /^(?:IfStatement|ConditionalExpression|SwitchCase)$/.test(type);

export function sourceFactsOf(source: Module, files: readonly TestFile[], isSource: IsSource): SourceFacts {
  const { file } = source;
  const profile = once(() => factsOf(source.program, file.lineAt));
  const functions = once(() => [...profile().functions.values()]);
  const isExpecting = memoize((test: Test) => test.sort === "test" && !test.isOff && expectsError(test));
  const callFacts = (use: Use): CallFacts => ({
    expectsError: () => !!use.test && isExpecting(use.test),
    numberAt(index) {
      const given = constantOf(use.args[index]);
      return given && Number(given.value);
    },
    runsOnce: () => runsOnce(use),
  });
  const all = usesIn(files, isSource);
  const called: CalledFacts[] = [];
  const callers = new Set<Test | undefined>();
  for (const [exported, uses] of all) {
    const node = exportedFunction(source, exported);
    const facts = node && functions().find((it) => it.exported && it.line === file.lineAt(node.start));
    const name = facts?.name ?? exported;
    if (!node || !facts || name.includes(".")) continue;
    for (const { test } of uses) callers.add(test);
    called.push({
      name,
      offset: node.start,
      complexity: facts.complexity,
      isOnlyDirect: isOnlyDirect(name, uses, source, files),
      calls: uses.map(callFacts),
      throwsAt: () => throwsAt(node, name, source, profile().errors),
      limits: () => limitsIn(node, source),
      hasLoop: () => nodesIn(node.body).some(isLoop),
      choices: () => nodesIn(node.body, (each) => !isFunction(each)).filter(isChoice).length,
    });
  }
  return {
    file,
    called: called.sort((a, b) => a.offset - b.offset),
    hasOtherWays: all.size > called.length,
    expectedErrors() {
      const expecting = files.flatMap(runningTests).filter(isExpecting);
      const isAttributed = expecting.every((test) => callers.has(test));
      if (!isAttributed || files.some(({ tests }) => tests.length === 0)) return "unattributed";
      return expecting.length > 0 ? "attributed" : "none";
    },
  };
}
