// What the rules on a source ask, answered for JavaScript.
import { memoize } from "../../../core/basics/memo.js";
import type { CodeFile } from "../../language.js";
import { holds } from "../../positions.js";
import { type CalledFacts, type SourceFacts, UNREACHABLE } from "../../source-rules.js";
import { constantOf, isFunction, isLoop, numberOf, wordsOf } from "../syntax/nodes.js";
import type { FunctionNode, Node } from "../syntax/tree.js";
import { walk } from "../syntax/walk.js";
import { chainOf, lastName } from "../test-files/chain.js";
import type { Check } from "../test-files/checks.js";
import { hasTable } from "../test-files/declarations.js";
import { around, type Module, sitesIn } from "../test-files/module.js";
import type { Called, Subject, Use } from "../test-files/subject.js";
import type { Test } from "../test-files/test-file.js";
import { handlerAround } from "./habits.js";
import { runningTests, someCheck } from "./test-facts.js";

const ABOUT_ERRORS = /throw|reject|error|exception|fail/i;

function expectsError({ checks, label, site }: Test): boolean {
  const isAboutError = (check: Check): boolean =>
    (ABOUT_ERRORS.test(check.matcher) && !check.negated && !/^(?:doesNot|not|if)/.test(check.matcher)) ||
    !!handlerAround(check, check.site.scope.module.program);
  const code = site.scope.module.text.slice(site.node.start, site.node.end);
  return someCheck(checks, isAboutError) || /\bcatch\b|allSettled/.test(code) || /throw|reject/i.test(label);
}

function throwsAt({ node, name }: Called, { source, errors }: Subject, { lineAt }: CodeFile): number | undefined {
  const isUncaughtAt = (line: number): boolean =>
    errors().some((error) => error.line === line && error.function === name && error.class && !error.caught);
  return sitesIn(source, node).find(
    (site) =>
      site.scope.owner.node === node &&
      (site.node.type === "ThrowStatement" || lastName(site) === "reject") &&
      isUncaughtAt(lineAt(site.node.start)) &&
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
function limitsIn(fn: FunctionNode, source: Module): { index: number; limit: number; offset: number }[] {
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

function hasLoop({ body }: FunctionNode): boolean {
  let found = false;
  walk(body, (node) => {
    found ||= isLoop(node);
  });
  return found;
}

function choicesIn({ body }: FunctionNode): number {
  let choices = 0;
  walk(body, (node) => {
    if (node.type === "IfStatement" || node.type === "ConditionalExpression" || node.type === "SwitchCase") choices++;
    return !isFunction(node);
  });
  return choices;
}

export function sourceFactsOf(subject: Subject, file: CodeFile): SourceFacts {
  const { source, files, called, hasOtherWays } = subject;
  const isExpecting = memoize((test: Test) => test.sort === "test" && !test.isOff && expectsError(test));
  const factsOf = (each: Called): CalledFacts => ({
    name: each.name,
    offset: each.node.start,
    complexity: each.facts.complexity,
    isOnlyDirect: each.isOnlyDirect,
    calls: each.uses.map((use) => ({
      expectsError: () => !!use.test && isExpecting(use.test),
      numberAt(index) {
        const given = constantOf(use.args[index]);
        return given && Number(given.value);
      },
      runsOnce: () => runsOnce(use),
    })),
    throwsAt: () => throwsAt(each, subject, file),
    limits: () => limitsIn(each.node, source),
    hasLoop: () => hasLoop(each.node),
    choices: () => choicesIn(each.node),
  });
  return {
    file,
    called: called.map(factsOf),
    hasOtherWays,
    expectedErrors() {
      const expecting = files.flatMap(runningTests).filter(isExpecting);
      const isAttributed = (test: Test): boolean => called.some(({ uses }) => uses.some((use) => use.test === test));
      if (!expecting.every(isAttributed) || files.some(({ tests }) => tests.length === 0)) return "unattributed";
      return expecting.length > 0 ? "attributed" : "none";
    },
  };
}
