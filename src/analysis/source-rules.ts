// The rules that hold a source against the calls that its tests make, for any language.
import type { CodeFile, CriterionId, FindingMessage, SourceCriterion, StaticFinding } from "./language.js";

/** One call in a test file. What is costly to find out is a function. */
export interface CallFacts {
  /** Whether it is made by a test that expects an error. */
  expectsError(): boolean;
  /** The number that it gives a parameter, where that is written out. NaN for a constant that is no number. */
  numberAt(index: number): number | undefined;
  /** It is in a test's own code, under no loop and no table. */
  runsOnce(): boolean;
}

/** A public function of the source that the tests call by its name. */
export interface CalledFacts {
  name: string;
  offset: number;
  complexity: number;
  calls: readonly CallFacts[];
  /** Every call of it is in sight: the tests do not hand it on, and the source does not call it. */
  isOnlyDirect: boolean;
  /** Where it first throws an error of a known class that it does not catch, and that a caller could provoke. */
  throwsAt(): number | undefined;
  /** Where a parameter that is never assigned to is ordered against a fixed number. */
  limits(): { index: number; limit: number; offset: number }[];
  hasLoop(): boolean;
  /** Its `if`, `case` and `?:`. Defaults such as `a || b` add paths too, though nobody writes a test for each. */
  choices(): number;
}

export interface SourceFacts {
  file: CodeFile;
  /** In the order of the text. */
  called: readonly CalledFacts[];
  /** The tests also call other code of the project, which may lead to the source. */
  hasOtherWays: boolean;
  /** `unattributed`: a test expects an error and calls none of `called`, or a file's tests are out of sight. */
  expectedErrors(): "none" | "attributed" | "unattributed";
}

/** Of the words of a `throw` that no test is meant to reach. */
export const UNREACHABLE = /unreachable|never|impossible|internal|unexpected|exhaustive/i;

const findingAt = (
  { file }: SourceFacts,
  { name }: CalledFacts,
  offset: number,
  message: FindingMessage,
): StaticFinding => ({
  file,
  offset,
  name,
  ...message,
});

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
    .map((each) => findingAt(source, each, each.throwsAt() as number, message));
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
      return [findingAt(source, each, offset, { key, problem, fix: "Add a test at exactly that value" })];
    });
  });
}

/** Below this, one call can fairly cover a function. */
const MANY_PATHS = 5;

function thinlyTested(source: SourceFacts): StaticFinding[] {
  if (source.hasOtherWays) return [];
  return source.called.flatMap((each) => {
    const { complexity, calls, offset, isOnlyDirect } = each;
    if (!isOnlyDirect || complexity < MANY_PATHS || calls.length * 3 > complexity) return [];
    // One call with a list can take every path through a loop.
    if (!calls.every((call) => call.runsOnce()) || each.hasLoop() || each.choices() < MANY_PATHS - 1) return [];
    const problem = `has ${complexity} basis paths, and the tests call it ${calls.length === 1 ? "once" : `${calls.length} times`}`;
    return [findingAt(source, each, offset, { key: "", problem, fix: "Add a test for each way through it" })];
  });
}

export const SOURCE_RULES: Record<SourceCriterion, (source: SourceFacts) => StaticFinding[]> = {
  "error-paths": untestedErrors,
  "edge-values": untestedLimits,
  "basis-paths": thinlyTested,
};

export const isSourceCriterion = (id: CriterionId): id is SourceCriterion => id in SOURCE_RULES;
