// What a language gives to the static criteria and to profiles. `analysis/languages.ts` lists the languages.
import type { Profile } from "./javascript/profile/profile.js";
import type { Unreadable } from "./javascript/syntax/parse.js";
import type { Span } from "./javascript/syntax/tree.js";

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

/** These read the source too, and so need it in the language of the tests. */
export type SourceCriterion = "error-paths" | "edge-values" | "basis-paths";

export type CriterionId = TestCriterion | SourceCriterion;

/** A file that was read. Give the same object for each fault in it. */
export interface CodeFile {
  path: string;
  text: string;
  /** In the order of the text, each with its opening `//`, `/*` or `#`. */
  comments: readonly Span[];
  lineAt(offset: number): number;
}

/** A test or a group of them, from its first decorator or attribute to its end. */
export interface Declared extends Span {
  sort: "test" | "group";
  title: string | undefined;
  /** Stands for the title, also where that is computed. It goes into the identity of findings. */
  label: string;
  parent: Declared | undefined;
  /** Where a fault of the whole test points, if that is not its start. */
  head?: number;
  hasSubtests?: boolean;
}

export interface Complaint {
  /** Tells it from other faults of the same test or function. Stored in baselines, so it never changes. */
  key: string;
  /** What is wrong, to follow the name of the test or function. */
  problem: string;
  fix: string;
}

export interface Flaw extends Complaint {
  file: CodeFile;
  offset: number;
  /** The test that it is about or lies in. */
  test?: Declared | undefined;
  /** Where there is no test, the name of the source's function. */
  name?: string | undefined;
  /** There is a reason to think that it is none. It is then counted, and fails nothing. */
  isInDoubt?: boolean | undefined;
  /** Flaws like this one are nearly always real faults, so it blocks by default. Any other flaw is advice. */
  isCertain?: boolean | undefined;
  /** The criterion's revision that first found such a flaw, if that was not the first. */
  since?: number | undefined;
}

/** Paths are from the project's root. */
export interface Files {
  /** Throws where there is no such file. */
  read(path: string): string;
  /** The project's own files that a JavaScript specifier may mean, the likeliest first. */
  resolve(specifier: string, fromPath: string): string[];
  /** For a language whose files do not name each other. */
  glob?(patterns: readonly string[]): string[];
}

/** The same object for all criteria of a pair. `tests` has only those in the language that is asked. */
export interface PairPaths {
  source: string;
  tests: readonly string[];
}

export type Malformed = Unreadable & { path: string };

export interface Inspection {
  flaws: Flaw[];
  /** Every test and group in the pair's test files. */
  declared(): readonly Declared[];
}

export type FlawFinder = (id: CriterionId, pair: PairPaths) => Inspection | Malformed;

export interface Language {
  name: string;
  has(path: string): boolean;
  /** The criteria that have no meaning in it. */
  lacks: readonly CriterionId[];
  /** Made once for a plan, so what it reads for one criterion or pair can serve all the others. */
  finder(files: Files, assertionFunctions: readonly string[]): FlawFinder;
  profile?(text: string, path: string): Profile | Unreadable;
}
