// Rules on how tests are declared: those that never run, and copies.

import type { FindingMessage, StaticFinding } from "../../language.js";
import { COPIED, SKIPPED } from "../../messages.js";
import { isRerun } from "../../titles.js";
import { codeOf, dottedOf } from "../module.js";
import { skipOf } from "../skips.js";
import { blockOf, isDocstring } from "../syntax/nodes.js";
import type { Class, Def, Node } from "../syntax/tree.js";
import { type Entry, findingAt, type Test, type TestFile } from "../test-file.js";

/** Whether it may be there to switch off a test that its class inherits. */
export function overrides({ parent, label }: Entry, { reader }: TestFile): boolean {
  if (!parent) return false;
  const { classes, others } = reader.lineageOf(parent.node);
  const has = ({ body }: Class): boolean => body.some((each) => each.type === "FunctionDef" && each.name === label);
  const isInherited = (base: Node): boolean => !/TestCase$/.test(codeOf(base));
  return (
    classes.slice(1).some(has) || (others.some(({ kind }) => kind !== "tame") && parent.node.bases.some(isInherited))
  );
}

const NOT_COLLECTED: FindingMessage = {
  key: "init",
  problem: "is not collected by pytest, as it has an __init__",
  fix: "Use setup_method or a fixture instead",
};

function isUncollected({ node }: Entry, { entries }: TestFile): boolean {
  if (node.type !== "ClassDef" || !node.name.startsWith("Test")) return false;
  if (node.bases.some((base) => dottedOf(base) !== "object")) return false;
  const isInherited = entries.some(
    (each) => each.node.type === "ClassDef" && each.node.bases.some((base) => codeOf(base) === node.name),
  );
  const hasTests = entries.some(({ parent, label }) => parent?.node === node && label.startsWith("test_"));
  return !isInherited && hasTests && node.body.some((each) => each.type === "FunctionDef" && each.name === "__init__");
}

/** A skip is advice, since in Python even one with no reason is often meant, as in a subclass that lacks a feature. */
export function skippedTests(file: TestFile): StaticFinding[] {
  const { module, entries } = file;
  const whole = skipOf(module.root);
  if (whole) return [{ file: module, offset: whole.at.start, ...whole.message }];
  return entries.flatMap((entry) => {
    const { node, parent } = entry;
    const skip = skipOf(node);
    const message = skip?.message ?? (isUncollected(entry, file) ? NOT_COLLECTED : undefined);

    const isEmpty =
      node.type === "ClassDef" && node.bases.length === 0 && !entries.some((each) => each.parent === entry);
    // Under an `if`, it stands in for the test that another branch declares.
    if (!message || isEmpty || parent?.isOff || !/^(?:Module|ClassDef)$/.test(node.parent?.type ?? "")) return [];
    const hidesCode = node.body.some((each) => each.type !== "Pass" && !isDocstring(each) && each !== skip?.at);
    const isCertain = hidesCode && message !== SKIPPED;
    return [{ ...findingAt(entry, message), isInDoubt: overrides(entry, file), isCertain }];
  });
}

/** Each entry whose key is that of an earlier one in the same block, with that one. */
function repeats<E extends Entry>(entries: readonly E[], keyOf: (entry: E) => string | undefined): [E, E][] {
  const seen = new Map<string, E>();
  return entries.flatMap((entry): [E, E][] => {
    const own = keyOf(entry);
    const key = `${blockOf(entry.node)[0]?.start} ${own}`;
    const earlier = seen.get(key);
    if (own !== undefined && !earlier) seen.set(key, entry);
    return earlier ? [[entry, earlier]] : [];
  });
}

export function shadowedTests({ entries, module }: TestFile): StaticFinding[] {
  const message = {
    key: "",
    problem: "has the name of an earlier one, which so never runs",
    fix: "Rename one of them",
  };
  // The earlier one lives on where something between the two, or the later one's head, names it.
  const isKept = (later: Entry, earlier: Entry): boolean =>
    module.nodes
      .filter((each) => each.type === "Name" && each.id === later.label)
      .some(({ start, end }) => earlier.end < start && end < (later.node.body[0] as Node).start);
  return repeats(entries, ({ label }) => label)
    .filter(([later, earlier]) => !isKept(later, earlier))
    .map(([later]) => ({ ...findingAt(later, message), isCertain: true }));
}

/** These look something up by the test's name or docstring. */
const READS_NAME =
  /snapshot|regression|\bvcr\b|cassette|compar|request\.(?:node|function)|self\.id\(|_testMethod|__doc__/;

export function copiedTests({ running, reader, module }: TestFile): StaticFinding[] {
  function textOf({ node }: Test): string | undefined {
    const body = node.body.slice(isDocstring(node.body[0]) ? 1 : 0);
    const code = [...node.decorators, ...node.params, ...body].map(codeOf).join("\n");
    return body.length > 0 && !READS_NAME.test(code) ? `${node.isAsync} ${code}` : undefined;
  }
  if (/_testMethodName|\bself\.id\(\)/.test(module.text)) return [];
  const isStub = ({ body }: Def): boolean =>
    body.length === 1 && /^(?:pass|raise|return)/.test(codeOf(body[0] as Node));
  return repeats(running, textOf)
    .filter(([test, earlier]) => test.label !== earlier.label && !isRerun(test.words, earlier.words))
    .filter(([{ node }]) => reader.checksIn(node).length > 0 && !isStub(node))
    .map(([test]) => findingAt(test, COPIED));
}
