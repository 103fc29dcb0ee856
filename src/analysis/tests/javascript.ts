// JavaScript, TypeScript and JSX as an entry of the table of languages.
import { remembered } from "../../core/memo.js";
import { escapeRegex } from "../../core/text.js";
import { profileOf } from "../profile.js";
import type { CodeFile, Declared, Files, FlawFinder, Language, PairPaths, TestCriterion } from "../rules/language.js";
import { isSourceCriterion, SOURCE_RULES } from "../rules/source.js";
import { parse } from "../syntax/parse.js";
import { positionsIn } from "../syntax/positions.js";
import type { Fault } from "./fault.js";
import type { Module } from "./module.js";
import { testsWithoutAssertion } from "./rules-asserting.js";
import { duplicateTitles, focusedTests, skippedTests } from "./rules-declared.js";
import { powerlessAssertions, unawaitedAssertions } from "./rules-effective.js";
import { conditionalAssertions, copiedTests, weakTests } from "./rules-habits.js";
import { mockedSubjects } from "./rules-mocks.js";
import { sleeps } from "./rules-sleeps.js";
import { sourceFactsOf } from "./source-facts.js";
import { type IsSource, type Subject, subjectOf } from "./subject.js";
import { type Test, type TestFile, testReader } from "./test-file.js";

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

function finder(project: Files, assertionFunctions: readonly string[]): FlawFinder {
  const { textAt, testsAt, moduleAt } = testReader(project, assertionFunctions);
  const subjects = new WeakMap<PairPaths, Subject>();
  const fileOf = remembered(({ path, text, comments }: Module): CodeFile => {
    let positionOf: ReturnType<typeof positionsIn> | undefined;
    function lineAt(offset: number): number {
      positionOf ??= positionsIn(text);
      return positionOf(offset).line;
    }
    return { path, text, comments, lineAt };
  });
  const flawOf = ({ module, test, ...rest }: Fault) => ({
    ...rest,
    file: fileOf(module),
    test: test && declared(test),
  });

  return (id, pair) => {
    const files: TestFile[] = [];
    for (const path of pair.tests) {
      const file = testsAt(path);
      if (file.status !== "parsed") return { ...file, path };
      files.push(file);
    }
    const isSource: IsSource = (name, { module }) => project.resolve(name, module.path)[0] === pair.source;
    if (id === "no-mocked-subject") return mockedSubjects(files, isSource).map(flawOf);
    const isInSource = (name: string): boolean => isScript(pair.source) && defines(textAt(pair.source), name);
    if (!isSourceCriterion(id)) return files.flatMap((file) => RULES[id](file, isInSource)).map(flawOf);
    const source = moduleAt(pair.source);
    if (source.status !== "parsed") return { ...source, path: pair.source };
    if (!subjects.has(pair)) subjects.set(pair, subjectOf(source, files, isSource));
    return SOURCE_RULES[id](sourceFactsOf(subjects.get(pair) as Subject, fileOf(source)));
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
