// The rules that compare a source with the calls that its tests make. Each language supplies the facts in its
// `rules/source-facts.ts`.
import type { CodeFile, CriterionId, SourceCriterion, StaticFinding } from "./language.js";

/** The facts about one call in a test file. They are functions because they are costly to find out. */
export interface CallFacts {
  /** Whether it is made by a test that expects an error. */
  expectsError(): boolean;
  /** The number that the call passes at this index, if it is a literal. Any other constant gives NaN. */
  numberAt(index: number): number | undefined;
  /** Whether the call is in a test's own code, and not in a loop or a table of cases. */
  runsOnce(): boolean;
}

/** A public function of the source that the tests call by its name. */
export interface CalledFacts {
  name: string;
  offset: number;
  complexity: number;
  calls: readonly CallFacts[];
  /** `calls` has every call of the function: the tests do not pass it on, and the source does not call it. */
  isOnlyDirect: boolean;
  /** The offset of the first `throw` of a known class that the function does not catch and a caller could provoke. */
  throwsAt(): number | undefined;
  /** The places where a parameter that is never assigned to is compared with a fixed number, as in `n < 10`. */
  limits(): { index: number; limit: number; offset: number }[];
  hasLoop(): boolean;
  /** Counts its `if`, `case` and `?:`. Defaults such as `a || b` are left out, since nobody writes a test for each. */
  choices(): number;
}

export interface SourceFacts {
  file: CodeFile;
  /** The functions are in the order of the text. */
  called: readonly CalledFacts[];
  /** The tests also call other code of the project, which may lead to the source. */
  hasOtherWays: boolean;
  /**
   * Whether any test expects an error. It is `unattributed` if such a test calls none of `called`, or if the tests of
   * some file cannot be seen.
   */
  expectedErrors(): "none" | "attributed" | "unattributed";
}

/** Matches the words of a `throw` that no test is meant to reach. */
export const UNREACHABLE = /unreachable|never|impossible|internal|unexpected|exhaustive/i;

function untestedErrors(source: SourceFacts): StaticFinding[] {
  const throwing = source.called.filter((each) => each.throwsAt() !== undefined);
  if (throwing.length === 0) return [];
  const expected = source.expectedErrors();
  // A test that provokes an error by some other way may reach any function.
  if (expected === "unattributed") return [];
  const message = {
    key: "",
    problem: "throws, and no test expects an error of it",
    fix: "Add a test that provokes it",
  };
  return throwing
    .filter(
      ({ calls, isOnlyDirect }) => (isOnlyDirect || expected === "none") && !calls.some((it) => it.expectsError()),
    )
    .map((each) => ({ file: source.file, offset: each.throwsAt() as number, name: each.name, ...message }));
}

function untestedLimits(source: SourceFacts): StaticFinding[] {
  return source.called.flatMap((each) => {
    if (!each.isOnlyDirect) return [];
    const seen = new Set<string>();
    return each.limits().flatMap(({ index, limit, offset }) => {
      const key = `${index} ${limit}`;
      const isOther = (call: CallFacts): boolean => (call.numberAt(index) ?? limit) !== limit;
      if (seen.size === seen.add(key).size || !each.calls.every(isOther)) return [];
      const problem = `compares argument ${index + 1} with a limit that no test passes`;
      return [{ file: source.file, offset, name: each.name, key, problem, fix: "Add a test at exactly that value" }];
    });
  });
}

/** A function with fewer basis paths than this can fairly be covered by one call. */
const MANY_PATHS = 5;

function thinlyTested(source: SourceFacts): StaticFinding[] {
  if (source.hasOtherWays) return [];
  return source.called.flatMap((each) => {
    const { complexity, calls, offset, isOnlyDirect } = each;
    if (!isOnlyDirect || complexity < MANY_PATHS || calls.length * 3 > complexity) return [];
    // One call with a list can take every path through a loop.
    if (!calls.every((call) => call.runsOnce()) || each.hasLoop() || each.choices() < MANY_PATHS - 1) return [];
    const problem = `has ${complexity} basis paths, and the tests call it ${calls.length === 1 ? "once" : `${calls.length} times`}`;
    return [
      { file: source.file, offset, name: each.name, key: "", problem, fix: "Add a test for each way through it" },
    ];
  });
}

export const SOURCE_RULES: Record<SourceCriterion, (source: SourceFacts) => StaticFinding[]> = {
  "error-paths": untestedErrors,
  "edge-values": untestedLimits,
  "basis-paths": thinlyTested,
};

export const isSourceCriterion = (id: CriterionId): id is SourceCriterion => id in SOURCE_RULES;
