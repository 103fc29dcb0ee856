// JavaScript, TypeScript and JSX as an entry of the table of languages.
import { memoize } from "../../core/basics/memo.js";
import { escapeRegex } from "../../core/basics/text.js";
import type {
  CriterionId,
  Files,
  Inspection,
  Inspector,
  Language,
  Malformed,
  PairPaths,
  StaticFinding,
  TestCriterion,
} from "../language.js";
import { isSourceCriterion, SOURCE_RULES } from "../source-rules.js";
import { fingerprintOf } from "./fingerprint/fingerprint.js";
import { isCode, isTypeScript, referencesIn } from "./imports.js";
import { outlineOf } from "./outline/outline.js";
import { profileOf } from "./profile/profile.js";
import { testsWithoutAssertion } from "./rules/asserting.js";
import { duplicateTitles, focusedTests, skippedTests } from "./rules/declared.js";
import { powerlessAssertions } from "./rules/effective.js";
import { onlyComputes, type SourceSight } from "./rules/gutted.js";
import { conditionalAssertions, copiedTests, weakTests } from "./rules/habits.js";
import { mockedSubjects } from "./rules/mocks.js";
import { sleeps } from "./rules/sleeps.js";
import { type IsSource, sourceFactsOf } from "./rules/source-facts.js";
import { unawaitedAssertions } from "./rules/unawaited.js";
import { parse } from "./syntax/parse.js";
import { listedIn } from "./test-files/checks-by-name.js";
import type { Module } from "./test-files/module.js";
import { type Project, projectOf } from "./test-files/project.js";
import { declared, EXTENSIONS_REVISION, type TestFile, type TestReader, testReader } from "./test-files/test-file.js";

type Rule = (file: TestFile, source: SourceSight) => StaticFinding[];

const RULES: Record<Exclude<TestCriterion, "no-mocked-subject">, Rule> = {
  "every-test-asserts": testsWithoutAssertion,
  "no-focused-tests": focusedTests,
  "no-skipped-tests": skippedTests,
  "no-duplicate-titles": duplicateTitles,
  "no-unawaited-assertions": unawaitedAssertions,
  "every-assertion-can-fail": powerlessAssertions,
  "assertion-strength": weakTests,
  "no-conditional-assertions": conditionalAssertions,
  "no-sleeps": sleeps,
  "test-diversity": copiedTests,
};

const isScript = (path: string): boolean => /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(path);

const defines = (source: string, name: string): boolean =>
  new RegExp(String.raw`(?<![\w$])${escapeRegex(name)}\s*[(=:<]`).test(source);

/** A finding in a file of type tests never blocks, since such a file is compiled and never run. */
const softened = (finding: StaticFinding): StaticFinding =>
  /\.(?:test|spec)-d\./.test(finding.file.path) ? { ...finding, isCertain: false } : finding;

function pairInspector(
  pair: PairPaths,
  project: Project,
  reader: TestReader,
): (id: CriterionId) => Inspection | Malformed {
  const files: TestFile[] = [];
  for (const path of pair.tests) {
    const file = reader.testsAt(path);
    if (file.status !== "parsed") return () => ({ ...file, path });
    files.push(file);
  }
  const isSource: IsSource = (name, { module }) => project.resolve(name, module)[0] === pair.source;
  const sight: SourceSight = {
    isInSource: (name) => isScript(pair.source) && defines(project.textAt(pair.source), name),
    onlyComputes: (name) => isScript(pair.source) && onlyComputes(reader.moduleAt(pair.source), name),
  };
  const factsOf = memoize((source: Module) => sourceFactsOf(source, files, isSource));
  const tests = files.flatMap((file) => file.tests);
  const found = (findings: StaticFinding[]): Inspection => ({ findings, declared: () => tests.map(declared) });
  return (id) => {
    if (id === "no-mocked-subject") return found(mockedSubjects(files, isSource).map(softened));
    if (!isSourceCriterion(id)) return found(files.flatMap((file) => RULES[id](file, sight)).map(softened));
    const source = reader.moduleAt(pair.source);
    if (source.status !== "parsed") return { ...source, path: pair.source };
    const since = tests.some(({ isExtended }) => isExtended) ? EXTENSIONS_REVISION : undefined;
    return found(SOURCE_RULES[id](factsOf(source)).map((finding) => ({ ...finding, since })));
  };
}

/**
 * A pair's criteria are asked in a row, and its trees are let go when the next pair comes, which spares memory and
 * garbage collection. A test file that comes a second time is kept from then on.
 */
function inspector(files: Files, assertionFunctions: readonly string[]): Inspector {
  const project = projectOf(files);
  const isListed = listedIn(assertionFunctions);
  const lasting = testReader(project, isListed);
  const met = new Set<string>();
  let open: { pair: PairPaths; find: ReturnType<typeof pairInspector> } | undefined;
  return (id, pair) => {
    if (open?.pair !== pair) {
      const reader = pair.tests.some((path) => met.has(path)) ? lasting : testReader(project, isListed);
      for (const path of pair.tests) met.add(path);
      open = { pair, find: pairInspector(pair, project, reader) };
    }
    return open.find(id);
  };
}

export const JAVASCRIPT: Language = {
  id: "javascript",
  labels: { JavaScript: (path) => isCode(path) && !isTypeScript(path), TypeScript: isTypeScript },
  has: isScript,
  testFileName: (stem, extension) => `${stem}.test${extension}`,
  packagesIn: (text) =>
    referencesIn(text).modules.flatMap((name) => /^(?:@\w[\w.-]*\/|node:)?\w[\w.-]*(?=\/|$)/.exec(name)?.[0] ?? []),
  frameworks: {
    vitest: "vitest",
    "@jest/globals": "jest",
    "node:test": "node:test",
    mocha: "mocha",
    jasmine: "jasmine",
  },
  fingerprint: fingerprintOf,
  outline: outlineOf,
  lacks: [],
  inspector,
  profile(text, path) {
    const parsed = parse(text, path);
    return parsed.status === "parsed" ? profileOf(parsed, text, path) : parsed;
  },
};
