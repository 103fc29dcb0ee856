// The rule against tests that mock the very code which they are meant to test.

import type { StaticFinding } from "../../language.js";
import { MOCKED_SOURCE, OWN_STUB } from "../../messages.js";
import { awaited, isFunction, optionOf, textOf, variableName, wordsOf } from "../syntax/nodes.js";
import { argumentsAfter, isCall, lastName } from "../test-files/chain.js";
import type { Check } from "../test-files/checks.js";
import type { Site } from "../test-files/module.js";
import type { Test, TestFile } from "../test-files/test-file.js";
import { findingAt } from "../test-files/test-file.js";
import type { IsSource } from "./source-facts.js";
import { mentions, runningTests } from "./test-facts.js";

const REPLACES =
  /^(?:mock(?:Return|Resolved|Rejected)Value|mockImplementation|returnValue|resolveTo|returns|resolves)(?:Once)?$/;

function isModuleMock(site: Site): boolean {
  const name = lastName(site);
  return name === "module"
    ? wordsOf(site.node).includes("mock module")
    : name === "mock" || name === "unstable_mockModule";
}

function mockedModules(file: TestFile, isSource: IsSource): StaticFinding[] {
  const { text, sites } = file.module;
  if (!/\b(?:mock|unstable_mockModule)\b/.test(text)) return [];
  if (/\b(?:requireActual|importActual|importOriginal|[uU]nmock|dontMock)\b/.test(text)) return [];
  return sites.filter(isModuleMock).flatMap((site) => {
    const args = argumentsAfter(site.steps, lastName(site)) ?? [];
    const [first, factory] = args;
    const specifier = textOf(first?.type === "ImportExpression" ? first.arguments[0] : first);
    const keepsOriginal = optionOf(args, "spy") || (isFunction(factory) && factory.params.length > 0);
    return specifier !== undefined && !keepsOriginal && isSource(specifier, file)
      ? [findingAt(site, undefined, MOCKED_SOURCE)]
      : [];
  });
}

/** `spyOn(cart, "total").mockReturnValue(5)`, and then nothing but `expect(cart.total())`. */
function stubbedFunctions(test: Test): StaticFinding[] {
  return test.sites.flatMap((site) => {
    const { root, steps } = site;
    if (steps.length < 3 || !REPLACES.test(lastName(site))) return [];
    const bare = variableName(root) === "spyOn" && isCall(steps[0]) ? steps[0].args : undefined;
    const args = bare ?? argumentsAfter(steps, "spyOn") ?? argumentsAfter(steps, "stub");
    const [holder, name] = [args?.[0], textOf(args?.[1])];
    if (!holder || name === undefined) return [];
    const isOnStub = ({ subject }: Check): boolean => {
      const call = subject && awaited(subject);
      return call?.type === "CallExpression" && wordsOf(call.callee) === `${wordsOf(holder)} ${name}`;
    };
    // With a `restore` before an assertion, stubbing itself is what is tested.
    const lastCheck = test.checks.at(-1)?.site.index ?? -1;
    const isAboutStubs = test.sites.some((each) => each.index < lastCheck && /restore/i.test(lastName(each)));
    return test.checks.length > 0 && !isAboutStubs && test.checks.every(isOnStub)
      ? [findingAt(site, test, OWN_STUB)]
      : [];
  });
}

export function mockedSubjects(files: readonly TestFile[], isSource: IsSource): StaticFinding[] {
  return files.flatMap((file) => {
    const stubbing = runningTests(file).filter((test) => mentions(test, /\b(?:spyOn|stub)\b/));
    return [...mockedModules(file, isSource), ...stubbing.flatMap(stubbedFunctions)];
  });
}
