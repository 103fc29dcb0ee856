// Hooks that assert after each test, which may be all the check that a test needs.

import { holds } from "../../positions.js";
import { DENIES } from "../../titles.js";
import { nodesIn, optionOf, variablesIn, wordsOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { isCall, lastName } from "../test-files/chain.js";
import { type Check, isReal } from "../test-files/checks.js";
import { type Site, scopeOf, sitesIn } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { MOSTLY } from "./doubt.js";
import { runningTests } from "./test-facts.js";

export interface Hook {
  /** The tests in this node are followed by it. */
  reach: Node;
  /** Of the functions that assert, with a space at either end. */
  words: string;
  /** The variables that its assertions inspect. */
  inspected: string[];
}

const isHook = (site: Site): boolean => /^(?:afterEach|teardown)$/.test(lastName(site));

/** Also in the options of a QUnit module, and in a helper such as `failOnWarnings()`. */
function hookAt(site: Site, { followed }: TestFile): Node | undefined {
  if (isHook(site)) return site.node;
  const call = site.steps.at(-1);
  if (isCall(call) && lastName(site) === "module") return optionOf(call.args, "afterEach");
  return followed(site).called.some(({ module, node }) => sitesIn(module, node).some(isHook)) ? site.node : undefined;
}

export function assertingHooks(file: TestFile): Hook[] {
  return file.module.sites.flatMap((site) => {
    const hook = hookAt(site, file);
    const checks = new Set<Check>(hook && file.checks.filter((it) => isReal(it) && holds(hook, it.site.node)));
    if (!hook || checks.size === 0) return [];
    for (const { inner = [] } of checks) for (const each of inner) checks.add(each);
    const code = new Set([hook, ...[...checks].map((it) => (it.inner ? it.site.node : it.site.scope.owner.node))]);
    const inspected = [...checks].flatMap(({ subject, site: { scope } }) =>
      subject && scope.module === file.module ? variablesIn(subject).filter((name) => scopeOf(name, scope)?.outer) : [],
    );
    return [{ reach: site.scope.owner.node, words: ` ${[...code].map(wordsOf).join(" ")} `, inspected }];
  });
}

/** Whether a hook asserts on what the test assigns, calls or denies in its title, or as the only check of most tests. */
export function isCheckedByHook(test: Test, hooks: readonly Hook[], file: TestFile, bare: ReadonlySet<Test>): boolean {
  const after = hooks.filter(({ reach }) => holds(reach, test.site.node));
  if (after.length === 0) return false;
  const assigned = nodesIn(test.site.node).flatMap((it) =>
    it.type === "AssignmentExpression" ? wordsOf(it.left) : [],
  );
  if (test.sites.length + assigned.length === 0) return false;
  const denied = DENIES.test(test.label) ? (test.label.match(/warn|error|leak|\blog|request/gi) ?? []) : [];
  return after.some(({ reach, words, inspected }) => {
    if (assigned.some((name) => words.includes(` ${name} `))) return true;
    if (denied.some((word) => words.toLowerCase().includes(word.toLowerCase()))) return true;
    if (test.sites.some(({ root }) => root.type === "Identifier" && inspected.includes(root.name))) return true;
    const tests = runningTests(file).filter(({ site }) => holds(reach, site.node));
    return tests.length > 1 && tests.filter((each) => bare.has(each)).length >= tests.length * MOSTLY;
  });
}
