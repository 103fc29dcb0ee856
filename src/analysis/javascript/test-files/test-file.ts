// A test file as its tests, each with the checks that it makes.
import { memoize } from "../../../core/basics/memo.js";
import type { Declared, FindingMessage, StaticFinding } from "../../language.js";
import { holds, type Unreadable } from "../../positions.js";
import { isFunction, optionOf } from "../syntax/nodes.js";
import type { Node } from "../syntax/tree.js";
import { type Check, checkAt, isNeverCalled, isReal } from "./checks.js";
import { isStubFailure } from "./checks-by-hand.js";
import type { IsListed } from "./checks-by-name.js";
import {
  type Declaration,
  declarationAt,
  declarationByShape,
  extendedDeclarationAt,
  hasTable,
  titleOf,
} from "./declarations.js";
import { type Followed, follow, type Helper, helperBehind, targetOf } from "./follow.js";
import { type Module, originsOf, type Place, type Site, sitesIn } from "./module.js";
import type { Project } from "./project.js";

/** A test, or a group of them. */
export interface Test extends Declaration {
  site: Site;
  title: string | undefined;
  /** Stands for the title, also where that is computed. */
  label: string;
  parent: Test | undefined;
  /** The function that is written in the call. */
  body: Node | undefined;
  hasSubtests: boolean;
  /** It or a group around it is skipped. */
  isOff: boolean;
  /** Its own, without those of its subtests. */
  sites: Site[];
  checks: Check[];
}

export interface TestFile {
  status: "parsed";
  module: Module;
  tests: Test[];
  /** Every check that is written in the file, also in hooks and helpers. */
  checks: Check[];
  /** The test or group that a site is in. */
  testAt(site: Site): Test | undefined;
  followed(site: Site): Followed;
  isContext(site: Site): boolean;
}

/** It parses and reads each file once. */
export interface TestReader {
  moduleAt(path: string): Module | Unreadable;
  testsAt(path: string): TestFile | Unreadable;
}

/** Works as `memoize`. There is a site on most lines, and a list by their index is much cheaper than a map of them all. */
function rememberBySite<V>(make: (site: Site) => V): (site: Site) => V {
  const listOf = memoize(({ sites }: Module) => new Array<V | null>(sites.length).fill(null));
  let module: Module | undefined;
  let list: (V | null)[] = [];
  return (site) => {
    if (site.scope.module !== module) {
      module = site.scope.module;
      list = listOf(module);
    }
    const known = list;
    if (known[site.index] === null) known[site.index] = make(site);
    return known[site.index] as V;
  };
}

const CONTEXT_NAME = /^(?:t|st|tt|t\d|assert)$/;

export function testReader(project: Project, isListed: IsListed): TestReader {
  const { load } = project;
  const moduleAt = memoize(project.moduleAt);
  const followed = rememberBySite((site: Site) => follow(site.root, site.steps, site, load));

  /** The functions that a runner calls with a context or a `done`. */
  const bodies = new Set<Node>();

  function isContext(site: Site): boolean {
    const { target } = followed(site);
    if (target.kind !== "parameter") return false;
    const isNamedSo = site.root.type === "Identifier" && CONTEXT_NAME.test(site.root.name);
    return isNamedSo || (target.index === 0 && bodies.has(target.of.node));
  }

  function isDone(node: Node, site: Site): boolean {
    if (node.type !== "Identifier") return false;
    const origin = originsOf(node.name, site.scope)?.[0];
    if (origin?.kind !== "parameter" || origin.steps.length > 0) return false;
    return (
      /^(?:done|\w+Done)$/.test(node.name) ||
      (bodies.has(origin.of.node) && /^(?:cb|callback|next|end)$/.test(node.name))
    );
  }

  function readCheck(site: Site, behind: (helper: Helper) => Check[]): Check | undefined {
    return checkAt(site, {
      followed: followed(site),
      isContext: isContext(site),
      isDone: (node) => isDone(node, site),
      // `test*` must not make an assertion of `test(...)`.
      isListed: isListed(site, followed(site)) && !declarationAt(site, followed(site), isContext(site)),
      targetOf: (node) => targetOf(node, site, load),
      checksIn: behind,
    });
  }
  const checkOf = rememberBySite((site: Site) => readCheck(site, checksIn));

  function checksAmong(sites: readonly Site[], limit: Node, read = checkOf): Check[] {
    const checks: Check[] = [];
    for (const site of sites) {
      const check = read(site);
      if (check && !isNeverCalled(site, limit)) checks.push(check);
    }
    return checks;
  }

  const checksOfHelper = ({ node, module }: Helper, read = checkOf): Check[] =>
    checksAmong(sitesIn(module, node), node, read).filter((check) => !isStubFailure(check.site, node));

  /** The checks of a helper and of all that it leads to, as one flat list. */
  function reachedFrom(start: Helper): Check[] {
    const reached = new Map([[start.node, start]]);
    function note(helper: Helper): Check[] {
      reached.set(helper.node, helper);
      return [];
    }
    const lists: Check[][] = [];
    for (const each of reached.values()) lists.push(checksOfHelper(each, (site) => readCheck(site, note)));
    return lists.flat();
  }

  const entered = new Set<Node>();
  const inHelpers = new Map<Node, Check[]>();
  function checksIn(helper: Helper): Check[] {
    const { node } = helper;
    // One that was entered and is not yet done has led back to itself.
    const wasEntered = entered.has(node);
    entered.add(node);
    const checks = inHelpers.get(node) ?? (wasEntered ? reachedFrom(helper) : checksOfHelper(helper));
    inHelpers.set(node, checks);
    return checks;
  }

  const declaredBy = memoize(({ node, module }: Helper): Declaration["sort"] | undefined => {
    for (const site of sitesIn(module, node)) {
      const found = declarationAt(site, followed(site), false);
      if (found) return found.sort;
    }
    return undefined;
  });

  /** Also through a function of the project's that declares a test with what it is given. */
  function declarationOf(site: Site): Declaration | undefined {
    if (site.steps.length === 0) return undefined;
    const way = followed(site);
    const direct = declarationAt(site, way, isContext(site));
    const wrapper = way.called.at(-1);
    const sort = !direct && wrapper && declarationByShape(site, "test") && declaredBy(wrapper);
    return sort ? declarationByShape(site, sort) : (direct ?? extendedDeclarationAt(site, way));
  }

  function testsIn(module: Module, recognise: (site: Site, open?: Test) => Declaration | undefined): Test[] {
    const tests: Test[] = [];
    let open: Test | undefined;
    for (const site of module.sites) {
      while (open && !holds(open.site.node, site.node)) open = open.parent;
      const declared = recognise(site, open);
      if (!declared) {
        // The table of an `each` is no part of the test.
        if (open && site.node.start >= (open.args[0] as Node).start) open.sites.push(site);
        continue;
      }
      const { sort, args, marks, isExtended = false, isGuessed = false } = declared;
      const body = args.findLast(isFunction);
      const named = body ? undefined : helperBehind(args.at(-1) as Node, site, load)?.node;
      // An extension's group is given a test function, as in `it.layer(live)("title", (it) => {})`, and no context.
      if (!hasTable(declared) && !(isExtended && sort === "group")) bodies.add(body ?? named ?? site.node);
      if (open) open.hasSubtests = true;
      const isOff = !!open?.isOff || marks.includes("skip") || marks.includes("todo");
      const titled = { sort, args, marks, isExtended, isGuessed, ...titleOf(declared) };
      open = { ...titled, site, parent: open, body, isOff, hasSubtests: false, sites: [], checks: [] };
      tests.push(open);
    }
    return tests;
  }

  /** A runner that is not known by name still shows in calls such as `spec("title", () => {})`. */
  function byShape(site: Site, open?: Test): Declaration | undefined {
    const extended = declarationOf(site);
    if (extended || (open?.isExtended && open.sort === "test")) return extended;
    const isStatement = site.steps.length === 1 && site.parent?.node.type === "ExpressionStatement";
    const shaped = isStatement ? declarationByShape(site, "test") : undefined;
    return shaped && { ...shaped, isGuessed: true };
  }

  /** Those of the function that declares a test, and of the functions that it is given by name. */
  function checksHandedTo({ site, args }: Test): Check[] {
    const handed = args.flatMap((argument) => helperBehind(argument, site, load) ?? []);
    return [...followed(site).called, ...handed].flatMap(checksIn).filter(isReal);
  }

  const testsAt = memoize((path: string): TestFile | Unreadable => {
    const module = moduleAt(path);
    if (module.status !== "parsed") return module;
    const known = testsIn(module, declarationOf);
    const tests = known.some(({ isExtended }) => !isExtended) ? known : testsIn(module, byShape);
    const declarations = new Set(tests.map(({ site }) => site));
    for (const test of tests) {
      if (test.sort !== "test") continue;
      const { site, args } = test;
      const inner = checksHandedTo(test);
      const isOwnParameter = (check: Check): boolean => {
        const { target } = followed(check.site);
        return target.kind === "parameter" && holds(site.node, target.of.node);
      };
      test.checks = checksAmong(test.sites, site.node).filter((it) =>
        it.form === "delegated" ? !isOwnParameter(it) : !isStubFailure(it.site, test.body),
      );
      if (optionOf(args, "plan")) test.checks.push({ site, form: "plan", matcher: "plan" });
      if (inner.length > 0) test.checks.push({ site, form: "value", matcher: "helper", inner });
    }
    const others = module.sites.filter((site) => !declarations.has(site));
    const checks = checksAmong(others, module.program);
    const owners = new Array<Test | undefined>(module.sites.length).fill(undefined);
    for (const test of tests) for (const site of test.sites) owners[site.index] = test;
    return { status: "parsed", module, tests, checks, testAt: (site) => owners[site.index], followed, isContext };
  });

  return { moduleAt, testsAt };
}

/** The revision of the criteria that first saw tests which are declared through an extension of a runner. */
export const EXTENSIONS_REVISION = 2;

/** Describes a test without its syntax tree. */
export function declared({ sort, title, label, parent, site, hasSubtests }: Test): Declared {
  const { start, end } = site.node;
  return { sort, title, label, parent: parent && declared(parent), start, end, hasSubtests };
}

export const findingAt = ({ node, scope }: Place, test: Test | undefined, message: FindingMessage): StaticFinding => ({
  file: scope.module.file,
  offset: node.start,
  test: test && declared(test),
  ...(test?.isExtended && { since: EXTENSIONS_REVISION }),
  ...message,
});

export const certain = (finding: StaticFinding, isCertain = true): StaticFinding => ({ ...finding, isCertain });
