// JavaScript, TypeScript and JSX as an entry of the table of languages.
import { once, remembered } from "../../core/basics/memo.js";
import { escapeRegex } from "../../core/basics/text.js";
import type {
  CodeFile,
  CriterionId,
  Declared,
  Files,
  Flaw,
  FlawFinder,
  Inspection,
  Language,
  Malformed,
  PairPaths,
  TestCriterion,
} from "../language.js";
import { isSourceCriterion, SOURCE_RULES } from "../source-rules.js";
import { profileOf } from "./profile/profile.js";
import { testsWithoutAssertion } from "./rules/asserting.js";
import { duplicateTitles, focusedTests, skippedTests } from "./rules/declared.js";
import { powerlessAssertions } from "./rules/effective.js";
import { onlyComputes, type SourceSight } from "./rules/gutted.js";
import { conditionalAssertions, copiedTests, weakTests } from "./rules/habits.js";
import { mockedSubjects } from "./rules/mocks.js";
import { EXTENSIONS_REVISION, type Fault } from "./rules/problem.js";
import { sleeps } from "./rules/sleeps.js";
import { sourceFactsOf } from "./rules/source-facts.js";
import { unawaitedAssertions } from "./rules/unawaited.js";
import { parse } from "./syntax/parse.js";
import { positionsIn } from "./syntax/positions.js";
import { listedIn } from "./test-files/checks-by-list.js";
import type { Module } from "./test-files/module.js";
import { type Project, projectOf } from "./test-files/project.js";
import { type IsSource, subjectOf } from "./test-files/subject.js";
import { type Test, type TestFile, type TestReader, testReader } from "./test-files/test-file.js";

type Rule = (file: TestFile, source: SourceSight) => Fault[];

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

function declared({ sort, title, label, parent, site, hasSubtests }: Test): Declared {
  const { start, end } = site.node;
  return { sort, title, label, parent: parent && declared(parent), start, end, hasSubtests };
}

/** It keeps no syntax, since the findings' files outlive their pair. */
function codeFileOf({ path, text, comments }: Module): CodeFile {
  const positions = once(() => positionsIn(text));
  return { path, text, comments, lineAt: (offset) => positions()(offset).line };
}

function pairFinder(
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
  const fileOf = remembered(codeFileOf);
  const flawOf = ({ module, test, ...rest }: Fault): Flaw => ({
    ...rest,
    // A file of type tests is compiled and never run.
    ...(/\.(?:test|spec)-d\./.test(module.path) && { isCertain: false }),
    file: fileOf(module),
    test: test && declared(test),
  });
  const isSource: IsSource = (name, { module }) => project.resolve(name, module)[0] === pair.source;
  const sight: SourceSight = {
    isInSource: (name) => isScript(pair.source) && defines(project.textAt(pair.source), name),
    onlyComputes: (name) => isScript(pair.source) && onlyComputes(reader.moduleAt(pair.source), name),
  };
  const factsOf = remembered((source: Module) => sourceFactsOf(subjectOf(source, files, isSource), fileOf(source)));
  const tests = files.flatMap((file) => file.tests);
  const found = (flaws: Flaw[]): Inspection => ({ flaws, declared: () => tests.map(declared) });
  return (id) => {
    if (id === "no-mocked-subject") return found(mockedSubjects(files, isSource).map(flawOf));
    if (!isSourceCriterion(id)) return found(files.flatMap((file) => RULES[id](file, sight)).map(flawOf));
    const source = reader.moduleAt(pair.source);
    if (source.status !== "parsed") return { ...source, path: pair.source };
    const since = tests.some(({ isExtended }) => isExtended) ? EXTENSIONS_REVISION : undefined;
    return found(SOURCE_RULES[id](factsOf(source)).map((flaw) => ({ ...flaw, since })));
  };
}

/**
 * A pair's criteria are asked in a row, and its trees are let go when the next pair comes, which spares memory and
 * garbage collection. A test file that comes a second time is kept from then on.
 */
function finder(files: Files, assertionFunctions: readonly string[]): FlawFinder {
  const project = projectOf(files);
  const isListed = listedIn(assertionFunctions);
  const lasting = testReader(project, isListed);
  const met = new Set<string>();
  let open: { pair: PairPaths; find: ReturnType<typeof pairFinder> } | undefined;
  return (id, pair) => {
    if (open?.pair !== pair) {
      const reader = pair.tests.some((path) => met.has(path)) ? lasting : testReader(project, isListed);
      for (const path of pair.tests) met.add(path);
      open = { pair, find: pairFinder(pair, project, reader) };
    }
    return open.find(id);
  };
}

export const JAVASCRIPT: Language = {
  name: "JavaScript, TypeScript",
  has: isScript,
  lacks: [],
  finder,
  profile(text, path) {
    const parsed = parse(text, path);
    return parsed.status === "parsed" ? profileOf(parsed, text, path) : parsed;
  },
};
