// A source file with the calls that its tests make of it.

import { once } from "../../../core/basics/memo.js";
import { positionsIn } from "../../positions.js";
import type { ErrorFacts, FunctionFacts } from "../../profile.js";
import { functionsAndErrorsOf } from "../profile/profile.js";
import type { Argument, FunctionNode } from "../syntax/tree.js";
import { isCall } from "./chain.js";
import { exportedFunction } from "./follow.js";
import type { Module, Site } from "./module.js";
import type { Test, TestFile } from "./test-file.js";

export interface Use {
  site: Site;
  args: readonly Argument[];
  test: Test | undefined;
}

/** An exported function that the tests call. */
export interface Called {
  name: string;
  facts: FunctionFacts;
  node: FunctionNode;
  uses: Use[];
  /** Every call of it is in sight: the tests do not hand it on, and the source does not call it. */
  isOnlyDirect: boolean;
}

export interface Subject {
  source: Module;
  files: readonly TestFile[];
  /** Of the source. */
  errors(): ErrorFacts[];
  called: Called[];
  /** The tests also call other code of the project, which may lead to the source. */
  hasOtherWays: boolean;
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
  const isCalledInSource = source.sites.some(
    ({ root, steps }) => (root.type === "Identifier" && root.name === name) || steps.includes(name),
  );
  if (isCalledInSource || source.mentions(name) > 2) return false;
  const local = (uses[0] as Use).site.root;
  const written = local.type === "Identifier" && isCall(uses[0]?.site.steps[0]) ? local.name : undefined;
  if (written === undefined)
    return files.reduce((sum, { module }) => sum + module.text.split(`.${name}`).length - 1, 0) <= uses.length;
  // One mention in each file is the import.
  return files.reduce((sum, { module }) => sum + Math.max(module.mentions(written) - 1, 0), 0) <= uses.length;
}

export function subjectOf(source: Module, files: readonly TestFile[], isSource: IsSource): Subject {
  const positions = once(() => positionsIn(source.text));
  const profile = once(() => functionsAndErrorsOf(source.program, positions()));
  const called: Called[] = [];
  const all = usesIn(files, isSource);
  for (const [exported, uses] of all) {
    const node = exportedFunction(source, exported);
    if (!node) continue;
    const { line } = positions()(node.start);
    const facts = profile().functions.find((each) => each.line === line && each.exported);
    const name = facts?.name ?? exported;
    if (facts && !name.includes("."))
      called.push({ name, facts, node, uses, isOnlyDirect: isOnlyDirect(name, uses, source, files) });
  }
  return {
    source,
    files,
    errors: () => profile().errors(),
    called: called.sort((a, b) => a.node.start - b.node.start),
    hasOtherWays: all.size > called.length,
  };
}
