// What a language gives to the static criteria and to profiles. `analysis/languages.ts` lists the languages.

import type { Fingerprint, FingerprintOptions } from "./fingerprint.js";
import type { Outline } from "./outline.js";
import type { Span, Unreadable } from "./positions.js";
import type { Profile } from "./profile.js";

export type TestCriterion =
  | "every-test-asserts"
  | "no-focused-tests"
  | "no-skipped-tests"
  | "no-duplicate-titles"
  | "no-unawaited-assertions"
  | "every-assertion-can-fail"
  | "assertion-strength"
  | "no-conditional-assertions"
  | "no-sleeps"
  | "test-diversity"
  | "no-mocked-subject";

/** These criteria read the source too, and so need it to be in the language of the tests. */
export type SourceCriterion = "error-paths" | "edge-values" | "basis-paths";

export type CriterionId = TestCriterion | SourceCriterion;

/** A file that was read. All findings in one file share one such object, since callers cache by it. */
export interface CodeFile {
  path: string;
  text: string;
  /** The comments are in the order of the text, and each includes its opening `//`, `/*` or `#`. */
  comments: readonly Span[];
  lineAt(offset: number): number;
}

/** A test or a group of them, from its first decorator or attribute to its end. */
export interface Declared extends Span {
  sort: "test" | "group";
  title: string | undefined;
  /** The label stands for the title, even where that is computed. It goes into the ids of findings. */
  label: string;
  parent: Declared | undefined;
  /** The offset that a finding about the whole test points to, if that is not its start. */
  head?: number;
  hasSubtests?: boolean;
}

/** What a finding says, apart from its place. */
export interface FindingMessage {
  /** The key tells findings of one test or function apart. It goes into stored ids, so it never changes. */
  key: string;
  /** What is wrong, in words that follow the name of the test or function. */
  problem: string;
  fix: string;
}

/** What a rule reports. `assertions/pair/static-criteria.ts` gives it an id and makes it a `Finding` of a verdict. */
export interface StaticFinding extends FindingMessage {
  file: CodeFile;
  offset: number;
  /** The test that the finding is about, or lies in. */
  test?: Declared | undefined;
  /** Where there is no test, the name of the source's function. */
  name?: string | undefined;
  /** There is a reason to think that the code is fine. The finding is then only counted, and fails nothing. */
  isInDoubt?: boolean | undefined;
  /** Findings like this one are nearly always real mistakes, so it blocks by default. Any other is advice. */
  isCertain?: boolean | undefined;
  /** The criterion's revision that first found such a finding, if that was not the first. */
  since?: number | undefined;
}

/** The project's files, by paths from its root. */
export interface Files {
  /** Throws where there is no such file. */
  read(path: string): string;
  /** The project's own files that a JavaScript specifier may mean, the likeliest first. */
  resolve(specifier: string, fromPath: string): string[];
  /** C# needs this to find test helpers, since its files do not import each other. */
  glob?(patterns: readonly string[]): string[];
}

/** A source and its tests in one language. All criteria of a pair get the same object, so it can be a cache key. */
export interface PairPaths {
  source: string;
  tests: readonly string[];
}

export type Malformed = Unreadable & { path: string };

export interface Inspection {
  findings: StaticFinding[];
  /** Every test and group in the pair's test files. */
  declared(): readonly Declared[];
}

/** Runs one criterion on one pair. */
export type Inspector = (id: CriterionId, pair: PairPaths) => Inspection | Malformed;

/** The key under which `tools/` adds what it knows of a language. */
export type LanguageId = "javascript" | "python" | "csharp";

export interface Language {
  id: LanguageId;
  /** Its names in messages and prompts, each with the files that go by that name. JavaScript has TypeScript too. */
  labels: Readonly<Record<string, (path: string) => boolean>>;
  /** Says whether a file can be parsed as this language. A Vue file has a label, and cannot. */
  has(path: string): boolean;
  /** Gives the usual name of the test file of a source, from the source's name and extension. */
  testFileName(stem: string, extension: string): string;
  /** Gives the packages that a file imports. */
  packagesIn(text: string): string[];
  /** The test frameworks, each under the package that shows its use. The first that the tests import counts. */
  frameworks: Readonly<Record<string, string>>;
  /** Gives nothing for a file that cannot be read. Only JavaScript takes `rename`. */
  fingerprint(text: string, path: string, options: FingerprintOptions): Fingerprint | undefined;
  /** Gives nothing for a file that cannot be read. */
  outline?(text: string, path: string): Outline | undefined;
  /** The criteria that have no meaning in this language. */
  lacks: readonly CriterionId[];
  /** An inspector is made once for a plan, so what it reads for one criterion or pair serves all the others. */
  inspector(files: Files, assertionFunctions: readonly string[]): Inspector;
  profile?(text: string, path: string): Profile | Unreadable;
}
