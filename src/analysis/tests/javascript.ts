// JavaScript, TypeScript and JSX as an entry of the table of languages.
import { once, remembered } from "../../core/memo.js";
import { escapeRegex } from "../../core/text.js";
import { profileOf } from "../profile.js";
import type {
  CodeFile,
  CriterionId,
  Declared,
  Files,
  Flaw,
  FlawFinder,
  Language,
  Malformed,
  PairPaths,
  TestCriterion,
} from "../rules/language.js";
import { isSourceCriterion, SOURCE_RULES } from "../rules/source.js";
import { parse } from "../syntax/parse.js";
import { positionsIn } from "../syntax/positions.js";
import { listedIn } from "./checks-by-list.js";
import type { Fault } from "./fault.js";
import type { Module } from "./module.js";
import { type Project, projectOf } from "./project.js";
import { testsWithoutAssertion } from "./rules-asserting.js";
import { duplicateTitles, focusedTests, skippedTests } from "./rules-declared.js";
import { powerlessAssertions, unawaitedAssertions } from "./rules-effective.js";
import { conditionalAssertions, copiedTests, weakTests } from "./rules-habits.js";
import { mockedSubjects } from "./rules-mocks.js";
import { sleeps } from "./rules-sleeps.js";
import { sourceFactsOf } from "./source-facts.js";
import { type IsSource, subjectOf } from "./subject.js";
import { type Test, type TestFile, type TestReader, testReader } from "./test-file.js";

type Rule = (file: TestFile, isInSource: (name: string) => boolean) => Fault[];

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

function pairFinder(pair: PairPaths, project: Project, reader: TestReader): (id: CriterionId) => Flaw[] | Malformed {
  const files: TestFile[] = [];
  for (const path of pair.tests) {
    const file = reader.testsAt(path);
    if (file.status !== "parsed") return () => ({ ...file, path });
    files.push(file);
  }
  const fileOf = remembered(codeFileOf);
  const flawOf = ({ module, test, ...rest }: Fault): Flaw => ({
    ...rest,
    file: fileOf(module),
    test: test && declared(test),
  });
  const isSource: IsSource = (name, { module }) => project.resolve(name, module)[0] === pair.source;
  const isInSource = (name: string): boolean => isScript(pair.source) && defines(project.textAt(pair.source), name);
  const factsOf = remembered((source: Module) => sourceFactsOf(subjectOf(source, files, isSource), fileOf(source)));
  return (id) => {
    if (id === "no-mocked-subject") return mockedSubjects(files, isSource).map(flawOf);
    if (!isSourceCriterion(id)) return files.flatMap((file) => RULES[id](file, isInSource)).map(flawOf);
    const source = reader.moduleAt(pair.source);
    return source.status === "parsed" ? SOURCE_RULES[id](factsOf(source)) : { ...source, path: pair.source };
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
