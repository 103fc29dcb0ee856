// A verdict is an assertion's answer: pass, fail or unevaluable. Nothing turns unevaluable into a pass or a zero.

/** The kinds of assertion, from the strongest evidence to the weakest. */
export const KINDS = ["exact", "structural", "rule", "heuristic", "semantic", "custom"] as const;
export type Kind = (typeof KINDS)[number];

/** The reasons why a verdict can be unevaluable. */
export const CAUSES = [
  "missing",
  "stale",
  "stale-import",
  "corrupt",
  "call-failed",
  "malformed",
  "threw",
  "timeout",
  "no-evidence",
] as const;
export type Cause = (typeof CAUSES)[number];

export type Status = "pass" | "fail" | "unevaluable";

/** One problem that a verdict lists, with its location if it has one. Its id does not depend on line numbers. */
export interface Finding {
  id: string;
  file?: string;
  line?: number;
  message: string;
  /** For a mutant, its source lines before (`- `) and after (`+ `). */
  diff?: string[];
  /** For a mutant, the tool's name for its kind of change. */
  mutator?: string;
  /** The function of the source that holds the mutant, line or branch. */
  function?: string;
  /** The closest test file that executes the code, and so should have caught this. It is absent if no test does. */
  test?: string;
  /** The finding breaks a prohibition, as a leak or a call to a banned tool does. A new one is never noise. */
  forbidden?: true;
  /** The assertion can fail in no other way, so an accepted failure that lists no findings was this one. */
  sole?: true;
  /**
   * The assertion's `revision` that first looked for this, where earlier ones passed it. A baseline from before that
   * revision could not have known the finding, so there it does not count as a regression.
   */
  since?: number;
  /** The verdict's `narrower` measure does not look for this. */
  wider?: true;
  /** The verdict's message already tells of this finding, so reports do not list it again. */
  inMessage?: true;
  /** The finding may be a false alarm, so it is reported and does not block, even beside findings that do. */
  advisory?: true;
  /** The finding may be a false alarm. Accepting it does not accept a certain finding that later has the same id. */
  uncertain?: true;
}

/** A verdict that is a pass or a failure. */
export interface Decided {
  status: "pass" | "fail";
  /** The score runs from 0 to 1. */
  score?: number;
  message?: string;
  /** The check passed but left something unchecked, which its message names. Reports always show such a pass. */
  caveat?: true;
  /** The number of a source's functions whose mutants are not measured yet. Reports sum it up over the suite. */
  deferred?: number;
  /** The flaky and order-dependent tests of a source, as `FILE: NAME`. Reports list them once for the suite. */
  unsteady?: string[];
  /** The number of tests that a static criterion could not see into, and so gave the benefit of the doubt. */
  doubted?: number;
  /** The verdict reports and does not block: its criterion only gives advice, or all of its findings are advisory. */
  advisory?: true;
  /** A judge's own words. */
  reason?: string;
  findings?: Finding[];
  /** The ids of items that were checked and found sound, such as detected mutants. Losing one is a regression. */
  cleared?: string[];
  /**
   * The mutants, lines or branches of each function of a source, in the form that gate/function-items.ts describes. The
   * diff then compares these and not the score.
   */
  functions?: Record<string, string>;
  /** With `functions`, the share of new or edited code that must be sound. */
  threshold?: number;
  /** With `functions`, the share of the baseline's items that may be lost. Default 0. */
  mayLose?: number;
  /** The score combines others that have `functions`, so it can fall although nothing got worse. */
  combinesFunctions?: true;
  /** The test files that the verdict is about. The baseline keeps them, to follow a test file to another case. */
  testFiles?: string[];
  /** The tool or model behind the score. Scores with different bases are not compared. */
  basis?: string;
  /** The verdict by an earlier release's measure, for a baseline that was written with it. See gate/earlier-measure.ts. */
  narrower?: Pick<Decided, "status" | "score" | "basis">;
  /** Replaces the assertion's kind, where this verdict rests on weaker evidence than that kind promises. */
  kind?: Kind;
}

export interface Unevaluable {
  status: "unevaluable";
  cause: Cause;
  message: string;
  /** Replay found no recording that it could use, and the message says how to make one. */
  needsRecording?: true;
  /** Why the app did not replay, without the advice for this case. Reports group the cases that share it. */
  why?: string;
  /** The output itself is malformed. Among trials, that counts as the model's failure. No report has this member. */
  isModelsFault?: true;
  /** The criterion only gives advice, so the gate does not need its verdict. */
  advisory?: true;
}

export type Verdict = (Decided | Unevaluable) & {
  /** The verdicts on the items of a list, for a combination that is made item by item. No report has this member. */
  each?: Verdict[];
};

export const pass = (): Decided => ({ status: "pass" });
export const fail = (message: string): Decided => ({ status: "fail", message });
export const unevaluable = (cause: Cause, message: string): Unevaluable => ({ status: "unevaluable", cause, message });

/** Adds the advice on how to record to a verdict whose recording could not be used. */
export function askToRecord(verdict: Unevaluable, howToRecord: string): Unevaluable {
  return { ...verdict, message: `${verdict.message.replace(/\.$/, "")}. ${howToRecord}`, needsRecording: true };
}

export function isUnevaluable(value: object): value is Unevaluable {
  return (value as { status?: unknown }).status === "unevaluable";
}

/** Says whether a result is unevaluable for a reason that `record` can fix. */
export const lacksRecording = ({ cause }: { cause?: Cause | undefined }): boolean =>
  cause === "missing" || cause === "stale" || cause === "stale-import" || cause === "corrupt";

/** The margin for comparing scores. It is far below any real difference, and far above a division's rounding error. */
export const EPSILON = 1e-9;

/** Gives a verdict that passes if the score reaches the threshold. */
export function scored(score: number, threshold: number, message: string): Decided {
  return { status: score + EPSILON >= threshold ? "pass" : "fail", score, message };
}

/** Gives a verdict's score for use in a mean. A verdict with no score counts as 1 if it passed, and as 0 if not. */
export const scoreOf = ({ score, status }: { score?: number; status: Status }): number =>
  score ?? Number(status === "pass");

export function weakestKind(kinds: readonly Kind[]): Kind {
  return kinds.reduce((weakest, kind) => (KINDS.indexOf(kind) > KINDS.indexOf(weakest) ? kind : weakest), "exact");
}

/** Picks the verdict to report for several. `stale-import` comes last, so that allowing it allows no other cause. */
export function gravest(verdicts: readonly Unevaluable[]): Unevaluable | undefined {
  return verdicts.find((verdict) => verdict.cause !== "stale-import") ?? verdicts[0];
}
