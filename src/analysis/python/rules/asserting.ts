// The rule that every test asserts.

import { ONLY_FINISHES } from "../../certainty.js";
import type { StaticFinding } from "../../language.js";
import { assertsNothing, NO_TEST } from "../../messages.js";
import { isReal } from "../checks.js";
import type { Helpers } from "../helpers.js";
import { bindingsOf, codeOf, dottedOf, moduleOf } from "../module.js";
import { awaited, below, calleeOf, is, isBareConstant, lastName, ownCode } from "../syntax/nodes.js";
import type { Call, Def, Node } from "../syntax/tree.js";
import { findingAt, remarksOf, type Test, type TestFile } from "../test-file.js";
import { overrides } from "./declared.js";
import { isEmptyTest } from "./gutted.js";

/** A decorator that judges the test's outcome. */
const JUDGES = /xfail|expectedFailure|raises|compar|snapshot|benchmark|typing|mypy|timeout|leak|memory/i;

/** It ends only if something else happens. */
const awaitsSignal = (node: Node): boolean =>
  (node.type === "Call" && /^(?:wait|wait_for|wait_until\w*|with_timeout)$/.test(lastName(node.func))) ||
  (node.type === "Call" && lastName(node.func) === "join" && node.args.length === 0) ||
  (is(node, "Await", "Yield") && node.parent?.type === "Expr" && is(node.value, "Name", "Attribute"));

/** `with expectation:`, where a table gives `pytest.raises(...)`. */
const entersParameter = (node: Node): boolean =>
  node.type === "withitem" &&
  node.context.type === "Name" &&
  bindingsOf(node.context.id, node)[0]?.node.type === "arg" &&
  /expect|raises|context|ctx|cm/i.test(node.context.id);

function isCheckedAfterwards({ node, parent }: Test, { reader, module }: TestFile): boolean {
  const afterYield = (fixture: Def): boolean => {
    const pause = ownCode(fixture).find(({ type }) => type === "Yield");
    return !!pause && reader.checksIn(fixture).some((check) => isReal(check) && check.node.start > pause.end);
  };
  // What another file does after every test looks for leaks, and not at the outcome.
  const classes = parent ? reader.lineageOf(parent.node).classes.filter((each) => moduleOf(each) === module) : [];
  const hooks = classes
    .flatMap(({ body }) => body)
    .filter((each) => each.type === "FunctionDef" && /^(?:(?:async)?tearDown|teardown(?:_method)?)$/i.test(each.name));
  return reader.fixturesOf(node).some(afterYield) || hooks.some((hook) => reader.checksIn(hook).some(isReal));
}

function lastCall({ body }: Def): Call | undefined {
  let last = body.at(-1);
  while (is(last, "With", "For")) last = last.body.at(-1);
  const call = is(last, "Expr", "Return") && last.value ? awaited(last.value) : undefined;
  return call?.type === "Call" ? call : undefined;
}

function withoutTests({ module, reader, entries }: TestFile): StaticFinding[] {
  if (reader.checksIn(module.root).some(isReal)) return [];
  const inherits = entries.some(
    ({ node }) =>
      node.type === "ClassDef" && node.bases.some((base) => !/^(?:unittest\.|object$)/.test(dottedOf(base))),
  );
  const isMade = [...module.namesIn(module.root)].some(
    ([name, [first]]) =>
      /^test|^load_tests$|Tests?$|^Test(?!Case$)/.test(name) && !is(first?.node, "FunctionDef", "ClassDef"),
  );
  const isInDoubt =
    inherits ||
    isMade ||
    module.stars.length > 0 ||
    /\b(?:doctest|load_tests|scenarios?)\b/.test(module.text) ||
    module.root.body.some((each) => each.type === "Expr" && each.value.type === "Call");
  return [{ file: module, offset: 0, ...NO_TEST, isInDoubt }];
}

export function testsWithoutAssertion(file: TestFile, { asserts, evidenceBehind }: Helpers): StaticFinding[] {
  const { reader, running, entries } = file;
  if (!entries.some(({ sort }) => sort === "test")) return withoutTests(file);
  return running.flatMap((test) => {
    const { node } = test;
    const evidence = asserts(node) ? "seen" : evidenceBehind(node);
    if (evidence === "seen") return [];
    const last = lastCall(node);
    const ending = last && reader.targetOf(last.func);
    const marks = [node, test.parent?.node].flatMap((each) => each?.decorators ?? []);
    const isInDoubt =
      evidence === "possible" ||
      ONLY_FINISHES.test(remarksOf(test)) ||
      marks.some((each) => JUDGES.test(lastName(calleeOf(each))) || /filterwarnings\(["']error/.test(codeOf(each))) ||
      below(node).some((each) => awaitsSignal(each) || entersParameter(each)) ||
      (ending?.kind === "foreign" && (last as Call).args.length > 1) ||
      (ending?.kind === "function" && below(ending.node).some(awaitsSignal)) ||
      (node.body.every((each) => each.type === "Pass" || isBareConstant(each)) && overrides(test, file)) ||
      isCheckedAfterwards(test, file);
    return [
      { ...findingAt(test, assertsNothing(ending?.kind === "foreign")), isInDoubt, isCertain: isEmptyTest(test, file) },
    ];
  });
}
