// C# as an entry of the table of languages.
import { memoize } from "../../core/basics/memo.js";
import type { Files, Inspector, Language, TestCriterion } from "../language.js";
import { isSourceCriterion, SOURCE_RULES } from "../source-rules.js";
import type { Unit } from "./declarations.js";
import { csharpFingerprint } from "./fingerprint.js";
import { readerOf } from "./follow.js";
import { testsWithoutAssertion } from "./rules/asserting.js";
import { duplicateTitles, isOff, skippedTests } from "./rules/declared.js";
import { powerlessAssertions, unawaitedAssertions } from "./rules/effective.js";
import { conditionalAssertions, copiedTests, sleeps, weakTests } from "./rules/habits.js";
import { mockedSubjects } from "./rules/mocks.js";
import type { Rule } from "./rules/rule.js";
import { sourceFactsOf } from "./rules/source-facts.js";
import { isCSharp, unitsIn } from "./support.js";
import { declaredAs, testsIn } from "./tests.js";

const RULES: Partial<Record<TestCriterion, Rule>> = {
  "every-test-asserts": testsWithoutAssertion,
  "no-skipped-tests": skippedTests,
  "no-duplicate-titles": duplicateTitles,
  "no-unawaited-assertions": unawaitedAssertions,
  "every-assertion-can-fail": powerlessAssertions,
  "assertion-strength": weakTests,
  "no-conditional-assertions": conditionalAssertions,
  "no-sleeps": sleeps,
  "test-diversity": copiedTests,
  "no-mocked-subject": mockedSubjects,
};

function inspector(files: Files, assertionFunctions: readonly string[]): Inspector {
  const reader = readerOf(unitsIn(files), assertionFunctions);
  const running = memoize((unit: Unit) => testsIn(unit).filter((test) => !isOff(test, reader)));
  return (id, pair) => {
    const units: Unit[] = [];
    for (const path of pair.tests) {
      const unit = reader.unitAt(path);
      if (unit.status !== "parsed") return { ...unit, path };
      units.push(unit);
    }
    const read = isCSharp(pair.source) ? reader.unitAt(pair.source) : undefined;
    if (read?.status === "unreadable" && (isSourceCriterion(id) || id === "no-mocked-subject"))
      return { ...read, path: pair.source };
    const source = read?.status === "parsed" ? read : undefined;
    const findings = isSourceCriterion(id)
      ? SOURCE_RULES[id](sourceFactsOf(source as Unit, units, reader))
      : units.flatMap((unit) => (RULES[id] as Rule)({ ...reader, unit, tests: running(unit), source }));
    return { findings, declared: () => units.flatMap(testsIn).map(declaredAs) };
  };
}

const USING = /^[ \t\uFEFF]*(?:global )?using (?:static )?([\w.]+);/gm;

export const CSHARP: Language = {
  id: "csharp",
  labels: { "C#": isCSharp },
  has: isCSharp,
  testFileName: (stem) => `${stem}Tests.cs`,
  packagesIn: (text) => Array.from(text.matchAll(USING), ([, name = ""]) => name),
  frameworks: { Xunit: "xUnit", "NUnit.Framework": "NUnit", "Microsoft.VisualStudio.TestTools.UnitTesting": "MSTest" },
  fingerprint: (text, _path, options) => csharpFingerprint(text, options),
  // None of the three frameworks can focus a test.
  lacks: ["no-focused-tests"],
  inspector,
};
