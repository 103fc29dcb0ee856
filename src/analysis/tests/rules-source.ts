import { positionsIn } from "../syntax/positions.js";
import type { FunctionNode, Node } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { chainOf, lastName } from "./chain.js";
import type { Check } from "./checks.js";
import { type Complaint, type Fault, runningTests, someCheck } from "./fault.js";
import { around, type Module } from "./module.js";
import { handlerAround } from "./rules-habits.js";
import type { Called, Subject, Use } from "./subject.js";
import { constantOf, holds, isFunction, isLoop, numberOf, wordsOf } from "./syntax.js";
import type { Test } from "./test-file.js";

const faultIn = ({ source }: Subject, { name }: Called, { start }: Node, complaint: Complaint): Fault => ({
  module: source,
  offset: start,
  name,
  ...complaint,
});

const ABOUT_ERRORS = /throw|reject|error|exception|fail/i;

function expectsError({ checks, label, site }: Test): boolean {
  const isAboutError = (check: Check): boolean =>
    (ABOUT_ERRORS.test(check.matcher) && !check.negated && !/^(?:doesNot|not|if)/.test(check.matcher)) ||
    !!handlerAround(check, check.site.scope.module.parsed.program);
  const code = site.scope.module.text.slice(site.node.start, site.node.end);
  return someCheck(checks, isAboutError) || /\bcatch\b|allSettled/.test(code) || /throw|reject/i.test(label);
}

export function untestedErrors(subject: Subject): Fault[] {
  const { source, files, called } = subject;
  if (subject.errors.length === 0) return [];
  const positionOf = positionsIn(source.text);
  const expecting = files.flatMap(runningTests).filter(expectsError);
  const isAttributed = (test: Test): boolean => called.some(({ uses }) => uses.some((use) => use.test === test));
  // A test that provokes an error by some other way may reach any function.
  if (!expecting.every(isAttributed) || files.some(({ tests }) => tests.length === 0)) return [];
  return called.flatMap((each) => {
    const { node, uses, name } = each;
    if (uses.some(({ test }) => test && expecting.includes(test))) return [];
    if (expecting.length > 0 && !each.isOnlyDirect) return [];
    const errors = subject.errors.filter((error) => error.function === name && error.class && !error.caught);
    const thrown = source.sites.find(
      (site) =>
        site.scope.owner.node === node &&
        (site.node.type === "ThrowStatement" || lastName(site) === "reject") &&
        errors.some(({ line }) => line === positionOf(site.node.start).line) &&
        !/unreachable|never|impossible|internal|unexpected|exhaustive/i.test(wordsOf(site.node)),
    );
    const complaint = {
      key: "",
      problem: "throws, and no test expects an error of it",
      fix: "Add a test that provokes it",
    };
    return thrown ? [faultIn(subject, each, thrown.node, complaint)] : [];
  });
}

function limitOf(node: Node, { parsed }: Module): number | undefined {
  if (node.type !== "Identifier") return numberOf(node);
  for (const statement of parsed.program.body) {
    const declared = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (declared?.type !== "VariableDeclaration" || declared.kind !== "const") continue;
    const found = declared.declarations.find(({ id }) => id.type === "Identifier" && id.name === node.name);
    if (found) return numberOf(found.init);
  }
  return undefined;
}

/** Where a parameter that is never assigned to is compared with a fixed number. */
function limitsIn(fn: FunctionNode, source: Module): { index: number; limit: number; node: Node }[] {
  const names = fn.params.map(({ pattern }) => (pattern.type === "Identifier" ? pattern.name : undefined));
  const indexOf = (node: Node): number => (node.type === "Identifier" ? names.indexOf(node.name) : -1);
  const limits: { index: number; limit: number; node: Node }[] = [];
  const changed = new Set<number>();
  walk(fn.body, (node) => {
    if (node.type === "AssignmentExpression") changed.add(indexOf(node.left));
    if (node.type === "UpdateExpression") changed.add(indexOf(node.argument));
    if (node.type !== "BinaryExpression" || !/^[<>]=?$/.test(node.operator)) return !isFunction(node);
    const [variable, other] = indexOf(node.left) >= 0 ? [node.left, node.right] : [node.right, node.left];
    const [index, limit] = [indexOf(variable), limitOf(other, source)];
    if (index >= 0 && limit !== undefined) limits.push({ index, limit, node });
    return true;
  });
  return limits.filter(({ index }) => !changed.has(index));
}

export function untestedLimits(subject: Subject): Fault[] {
  return subject.called.flatMap((each) => {
    if (!each.isOnlyDirect) return [];
    const seen = new Set<string>();
    return limitsIn(each.node, subject.source).flatMap(({ index, limit, node }) => {
      const key = `${index} ${limit}`;
      const isOther = ({ args }: Use): boolean => {
        const given = constantOf(args[index]);
        return given !== undefined && Number(given.value) !== limit;
      };
      if (seen.size === seen.add(key).size || !each.uses.every(isOther)) return [];
      const problem = `compares argument ${index + 1} with a limit that no test passes`;
      return [faultIn(subject, each, node, { key, problem, fix: "Add a test at exactly that value" })];
    });
  });
}

/** Below this, one call can fairly cover a function. */
const MANY_PATHS = 5;

function runsOnce({ site, test }: Use): boolean {
  if (!test?.body || test.marks.includes("each") || test.marks.includes("for")) return false;
  const isRepeating = (node: Node, parent: Node | undefined): boolean => {
    if (!isFunction(node)) return isLoop(node);
    return (
      parent?.type !== "CallExpression" ||
      /^(?:forEach|map|each|for|property|asyncProperty|times)$/.test(lastName(chainOf(parent)))
    );
  };
  const way = around(site, site.scope.module.parsed.program);
  return holds(test.body, site.node) && !way.some(({ outer }) => isRepeating(outer.node, outer.parent?.node));
}

function hasLoop({ body }: FunctionNode): boolean {
  let found = false;
  walk(body, (node) => {
    found ||= isLoop(node);
  });
  return found;
}

/** Defaults such as `a || b` add paths too, though nobody writes a test for each. */
function choicesIn({ body }: FunctionNode): number {
  let choices = 0;
  walk(body, (node) => {
    if (node.type === "IfStatement" || node.type === "ConditionalExpression" || node.type === "SwitchCase") choices++;
    return !isFunction(node);
  });
  return choices;
}

export function thinlyTested(subject: Subject): Fault[] {
  if (subject.hasOtherWays) return [];
  return subject.called.flatMap((each) => {
    const { facts, uses, node, isOnlyDirect } = each;
    if (!isOnlyDirect || facts.complexity < MANY_PATHS || uses.length * 3 > facts.complexity) return [];
    // One call with a list can take every path through a loop.
    if (!uses.every(runsOnce) || hasLoop(node) || choicesIn(node) < MANY_PATHS - 1) return [];
    const problem = `has ${facts.complexity} basis paths, and the tests call it ${uses.length === 1 ? "once" : `${uses.length} times`}`;
    return [faultIn(subject, each, node, { key: "", problem, fix: "Add a test for each way through it" })];
  });
}
