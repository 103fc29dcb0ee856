// The rule that the subject is not a mock.

import type { StaticFinding } from "../../language.js";
import { MOCKED_SOURCE, OWN_STUB } from "../../messages.js";
import { type Check, isReal } from "../checks.js";
import { codeOf, dottedOf, localValueOf } from "../module.js";
import { awaited, below, calleeOf, lastName, rootOf, textOf } from "../syntax/nodes.js";
import type { Call, Node } from "../syntax/tree.js";
import { findingAt, type Test, type TestFile } from "../test-file.js";

const makesMock = (node: Node): boolean =>
  node.type === "Call" && /^(?:(?:Magic|Async|NonCallable)?Mock|create_autospec)$/.test(lastName(node.func));

/** `sys.modules["shop.cart"] = Mock()`, for the whole file. */
function mockedModules({ module, reader }: TestFile, source: string): StaticFinding[] {
  return module.root.body.flatMap((node) => {
    const [target] = node.type === "Assign" && makesMock(node.value) ? node.targets : [];
    const name = target?.type === "Subscript" && dottedOf(target.value) === "sys.modules" && textOf(target.slice);
    const found = name ? reader.project.locate(name, module.path) : undefined;
    return found?.path === source && found.rest.length === 0
      ? [{ file: module, offset: node.start, ...MOCKED_SOURCE }]
      : [];
  });
}

const nameOf = (node: Node): string => dottedOf(node) || codeOf(node);

/** The name that a call of `patch` or `monkeypatch.setattr` replaces with a stub. */
function stubbedBy({ func, args, keywords }: Call): string | undefined {
  const [first, second] = args;
  if (!first || !/(?:^|\.)patch(?:\.object)?$|^monkeypatch\.setattr$/.test(codeOf(func))) return undefined;
  if (keywords.some(({ name }) => name === "wraps" || name === "side_effect")) return undefined;
  return textOf(first) ?? (textOf(second) && `${nameOf(first)}.${textOf(second)}`);
}

function ownStub(test: Test, checks: readonly Check[]): Node | undefined {
  const calls = below(test.node).filter((node) => node.type === "Call");
  const stubs = new Map(calls.flatMap((call) => (stubbedBy(call) ? [[stubbedBy(call), call] as const] : [])));
  function stubBehind({ func }: Call): Node | undefined {
    const made = localValueOf(rootOf(func));
    const patch = stubs.get(nameOf(func));
    // A name that was imported before the patch still holds the real function.
    if (patch) return func.type === "Attribute" && patch.start < func.start ? patch : undefined;
    return makesMock(made) && !/wraps|side_effect/.test(codeOf(test.node)) ? made : undefined;
  }
  const subjects = checks.flatMap(({ claim }) => (claim ? [awaited(localValueOf(claim.left))] : []));
  const found = subjects.map((subject) => (subject.type === "Call" ? stubBehind(subject) : undefined));
  // Any other call may be the real subject.
  const isOfMock = (call: Call): boolean =>
    makesMock(call) ||
    !!stubbedBy(call) ||
    !!stubBehind(call) ||
    checks.some(({ node }) => node === call) ||
    /^pytest\.mark/.test(dottedOf(calleeOf(call)));
  return found.every((each) => each) && calls.every(isOfMock) ? found[0] : undefined;
}

export function mockedSubjects(file: TestFile, source: string): StaticFinding[] {
  const stubbing = file.running.filter(({ node }) => /patch|Mock|autospec/.test(codeOf(node)));
  const stubs = stubbing.flatMap((test) => {
    const stub = ownStub(test, file.reader.checksIn(test.node).filter(isReal));
    return stub ? [findingAt(test, OWN_STUB, stub)] : [];
  });
  return [...mockedModules(file, source), ...stubs];
}
