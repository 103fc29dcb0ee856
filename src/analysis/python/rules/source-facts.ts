// What the rules on a source ask, answered for Python.
import { memoize } from "../../../core/basics/memo.js";
import { holds } from "../../positions.js";
import { type CalledFacts, type CallFacts, type SourceFacts, UNREACHABLE } from "../../source-rules.js";
import { codeOf, dottedOf, type Module, moduleOf, ownerOf, soleValueOf } from "../module.js";
import { complexityOf, isCaught, isChoice, raisedClass } from "../profile.js";
import { around, below, is, isLoop, lastName, numberOf, ownCode } from "../syntax/nodes.js";
import type { Call, Def, Node } from "../syntax/tree.js";
import type { Reader, Test, TestFile } from "../test-file.js";

const EXPECTS = /raises|\bexcept\b|xfail|expectedFailure/i;

/** A helper or a table may hold the `raises`. */
function expectsError({ node, words }: Test, { targetOf }: Reader): boolean {
  if (EXPECTS.test(codeOf(node)) || /\brais|\bthrow/i.test(words)) return true;
  return below(node).some((each) => {
    const target = each.type === "Call" ? targetOf(each.func) : undefined;
    return (
      (target?.kind === "function" && EXPECTS.test(codeOf(target.node))) ||
      (each.type === "withitem" && each.context.type === "Name")
    );
  });
}

function throwsAt(fn: Def): number | undefined {
  return ownCode(fn).find((node) => {
    const name = node.type === "Raise" && !isCaught(node) && raisedClass(node);
    return name && !/NotImplemented|Assertion|Import|ModuleNotFound|Stop/.test(name) && !UNREACHABLE.test(codeOf(node));
  })?.start;
}

function limitsIn(fn: Def): ReturnType<CalledFacts["limits"]> {
  const names = moduleOf(fn).namesIn(fn);
  const indexOf = (node: Node): number =>
    node.type === "Name" && names.get(node.id)?.length === 1
      ? fn.params.findIndex(({ name, stars }) => name === node.id && !stars)
      : -1;
  return ownCode(fn).flatMap((node) => {
    if (node.type !== "Compare") return [];
    const operands = [node.left, ...node.comparators];
    return node.ops.flatMap((op, at) => {
      const sides = operands.slice(at, at + 2) as [Node, Node];
      const [variable, other] = indexOf(sides[0]) >= 0 ? sides : [sides[1], sides[0]];
      const [index, limit] = [indexOf(variable), numberOf(soleValueOf(other))];
      return /^[<>]/.test(op) && index >= 0 && limit !== undefined ? [{ index, limit, offset: node.start }] : [];
    });
  });
}

function numberAt({ args, keywords }: Call, { params }: Def, index: number): number | undefined {
  if (args.some(({ type }) => type === "Starred") || keywords.some(({ name }) => name === undefined)) return undefined;
  const param = params[index];
  const isPositional = !params.slice(0, index).some(({ stars }) => stars);
  const given =
    keywords.find(({ name }) => name === param?.name)?.value ??
    (isPositional ? args[index] : undefined) ??
    param?.default;
  if (given?.type !== "Constant" || given.value === undefined) return numberOf(given);
  return typeof given.value === "string" || given.value === null ? Number.NaN : Number(given.value);
}

export function sourceFactsOf(source: Module, files: readonly TestFile[], reader: Reader): SourceFacts {
  const tests = files.flatMap(({ running }) => running);
  const isExpecting = memoize((test: Test) => expectsError(test, reader));
  const testAt = (node: Node): Test | undefined =>
    tests.find((test) => holds(test.node, node) && moduleOf(node) === moduleOf(test.node));
  const isPublic = (node: Node): node is Def =>
    node.type === "FunctionDef" &&
    !node.name.startsWith("_") &&
    source.namesIn(source.root).get(node.name)?.length === 1;
  const functions = new Map(source.root.body.filter(isPublic).map((fn) => [fn.name, fn]));

  /** By its own module, or by a package around that, which mostly passes it on. */
  function functionAt(node: Node): Def | undefined {
    const module = moduleOf(node);
    const dotted = dottedOf(node);
    const names = dotted === lastName(node) ? module.stars.map((star) => `${star}.${dotted}`) : [dotted];
    const fn = functions.get(dotted.replace(/.*\./, ""));
    const leads = (name: string): boolean => {
      const { path = "", rest = [] } = reader.project.locate(name, module.path) ?? {};
      const isPackageAround = path.endsWith("/__init__.py") && source.path.startsWith(path.replace(/[^/]*$/, ""));
      return rest.length <= 1 && (path === source.path || isPackageAround);
    };
    return fn && names.some(leads) ? fn : undefined;
  }

  const mentions = new Map<Def, Node[]>();
  let hasOtherWays = false;
  for (const node of files.flatMap(({ module }) => module.nodes)) {
    const fn = is(node, "Name", "Attribute") ? functionAt(node) : undefined;
    if (fn && !mentions.get(fn)?.push(node)) mentions.set(fn, [node]);
    hasOtherWays ||= node.type === "Call" && !functionAt(node.func) && reader.targetOf(node.func).kind === "own";
  }

  function callFacts(call: Call, fn: Def): CallFacts {
    const test = testAt(call);
    return {
      expectsError: () => !test || isExpecting(test),
      numberAt: (index) => numberAt(call, fn, index),
      runsOnce: () =>
        !!test &&
        ownerOf(call) === test.node &&
        test.node.decorators.length === 0 &&
        test.node.params.length <= (test.parent ? 1 : 0) &&
        !test.parent?.node.decorators.length &&
        !around(call).some(isLoop),
    };
  }

  const callOf = (node: Node): Call[] =>
    node.parent?.type === "Call" && node.parent.func === node ? [node.parent] : [];
  const called = [...functions.values()].flatMap((fn): CalledFacts[] => {
    const named = mentions.get(fn) ?? [];
    const calls = named.flatMap(callOf);
    if (calls.length === 0) return [];
    const isUsedInSource = source.nodes.some((node) => lastName(node) === fn.name);
    return [
      {
        name: fn.name,
        offset: fn.head,
        complexity: complexityOf(fn),
        calls: calls.map((call) => callFacts(call, fn)),
        isOnlyDirect: calls.length === named.length && !isUsedInSource,
        throwsAt: () => throwsAt(fn),
        limits: () => limitsIn(fn),
        hasLoop: () => below(fn).some(isLoop),
        choices: () => ownCode(fn).filter(isChoice).length,
      },
    ];
  });

  return {
    file: source,
    called,
    hasOtherWays,
    expectedErrors() {
      const expecting = tests.filter(isExpecting);
      const attributed = new Set([...mentions.values()].flat().flatMap(callOf).map(testAt));
      if (!expecting.every((test) => attributed.has(test)) || files.some(({ running }) => running.length === 0))
        return "unattributed";
      return expecting.length > 0 ? "attributed" : "none";
    },
  };
}
