// Python, with pytest or unittest, as an entry of the table of languages.
import { memoize } from "../../core/basics/memo.js";
import type { Files, Inspector, Language, PairPaths, StaticFinding, TestCriterion } from "../language.js";
import { isSourceCriterion, SOURCE_RULES, type SourceFacts } from "../source-rules.js";
import { pythonFingerprint } from "./fingerprint.js";
import { type Helpers, helpersOf } from "./helpers.js";
import { isPython, pythonImports } from "./imports.js";
import { readModule } from "./module.js";
import { pythonOutline } from "./outline/outline.js";
import { pythonProfile } from "./profile.js";
import { testsWithoutAssertion } from "./rules/asserting.js";
import { copiedTests, shadowedTests, skippedTests } from "./rules/declared.js";
import { powerlessAssertions, unawaitedAssertions } from "./rules/effective.js";
import { conditionalAssertions, sleeps, weakTests } from "./rules/habits.js";
import { mockedSubjects } from "./rules/mocks.js";
import { sourceFactsOf } from "./rules/source-facts.js";
import { hasDoctests, isTestPath } from "./test-code.js";
import { readerOf, type TestFile, testFileOf } from "./test-file.js";

type Rule = (file: TestFile, helpers: Helpers, source: string) => StaticFinding[];

const RULES: Record<Exclude<TestCriterion, "no-focused-tests">, Rule> = {
  "every-test-asserts": testsWithoutAssertion,
  "no-skipped-tests": skippedTests,
  "no-duplicate-titles": shadowedTests,
  "no-unawaited-assertions": unawaitedAssertions,
  "every-assertion-can-fail": powerlessAssertions,
  "assertion-strength": weakTests,
  "no-conditional-assertions": conditionalAssertions,
  "no-sleeps": sleeps,
  "test-diversity": copiedTests,
  "no-mocked-subject": (file, _, source) => mockedSubjects(file, source),
};

function inspector(project: Files, assertionFunctions: readonly string[]): Inspector {
  const reader = readerOf(project, assertionFunctions);
  const { moduleAt } = reader.project;
  const helpers = helpersOf(reader);
  const testsIn = memoize((module: TestFile["module"]) => testFileOf(module, reader));
  const subjects = new WeakMap<PairPaths, SourceFacts>();
  return (id, pair) => {
    const files: TestFile[] = [];
    for (const path of pair.tests) {
      const module = moduleAt(path);
      if (module.status !== "parsed") return { ...module, path };
      // A module that is its own test has only doctests, whatever its functions are called.
      if (path !== pair.source || isTestPath(path) || !hasDoctests(module.text)) files.push(testsIn(module));
    }
    const declared = () => files.flatMap(({ entries }) => entries);
    const rule = RULES[id as keyof typeof RULES];
    if (!isSourceCriterion(id)) return { findings: files.flatMap((it) => rule(it, helpers, pair.source)), declared };
    const source = moduleAt(pair.source);
    if (source.status !== "parsed") return { ...source, path: pair.source };
    if (!subjects.has(pair)) subjects.set(pair, sourceFactsOf(source, files, reader));
    return { findings: SOURCE_RULES[id](subjects.get(pair) as SourceFacts), declared };
  };
}

export const PYTHON: Language = {
  id: "python",
  labels: { Python: isPython },
  has: isPython,
  testFileName: (stem) => `test_${stem}.py`,
  packagesIn: (text) => pythonImports(text).flatMap(({ module, level }) => (level === 0 && module.split(".")[0]) || []),
  // pytest comes first, since its tests often import unittest.mock.
  frameworks: { pytest: "pytest", unittest: "unittest" },
  fingerprint: (text, _path, options) => pythonFingerprint(text, options),
  outline: pythonOutline,
  lacks: ["no-focused-tests"],
  inspector,
  profile(text, path) {
    const module = readModule(text, path);
    return module.status === "parsed" ? pythonProfile(module) : module;
  },
};
