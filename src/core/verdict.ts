/** From the strongest evidence to the weakest. */
export const KINDS = ["exact", "structural", "rule", "heuristic", "semantic", "custom"] as const;
export type Kind = (typeof KINDS)[number];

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

/** One located item under a verdict. Its id does not depend on line numbers. */
export interface Finding {
  id: string;
  file?: string;
  line?: number;
  message: string;
  /** For a mutant, its source lines before (`- `) and after (`+ `). */
  diff?: string[];
  /** The finding breaks a prohibition, as a leak or a call to a banned tool does. A new one is never taken for noise. */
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

export interface Decided {
  status: "pass" | "fail";
  /** From 0 to 1. */
  score?: number;
  message?: string;
  /** A pass that left something unchecked, which its message names. Reports do not fold it away. */
  caveat?: true;
  /** The number of tests that a static criterion could not see into, and so gave the benefit of the doubt. */
  doubted?: number;
  /** The verdict reports and does not block: its criterion only gives advice, or all of its findings are advisory. */
  advisory?: true;
  /** A judge's own words. */
  reason?: string;
  findings?: Finding[];
  /** Ids of items that were checked and are no finding, such as detected mutants. One that turns up later regresses. */
  cleared?: string[];
  /** The tool or model behind the score. Scores with different bases are not compared. */
  basis?: string;
  /** The verdict by an earlier release's measure, for a baseline that has its basis. See narrower.ts. */
  narrower?: Pick<Decided, "status" | "score" | "basis">;
  /** It is given where this verdict's evidence is weaker than the assertion's kind says. */
  kind?: Kind;
}

export interface Unevaluable {
  status: "unevaluable";
  cause: Cause;
  message: string;
  /** Replay found no recording that it could use, and the message says how to make one. */
  needsRecording?: true;
  /** The output itself is malformed, which among trials counts against the model. It is in no report. */
  isModelsFault?: true;
  /** The criterion only gives advice, so the gate does not need its verdict. */
  advisory?: true;
}

export type Verdict = Decided | Unevaluable;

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

/** Whether `record` is the remedy. */
export const lacksRecording = ({ cause = "" }: { cause?: string | undefined }): boolean =>
  ["missing", "stale", "stale-import", "corrupt"].includes(cause);

/** Far below any real difference between scores, and far above the rounding error of a division. */
export const EPSILON = 1e-9;

export function scored(score: number, threshold: number, message: string): Decided {
  return { status: score + EPSILON >= threshold ? "pass" : "fail", score, message };
}

/** For a mean: a verdict with no score counts as 1 or 0. */
export const scoreOf = ({ score, status }: { score?: number; status: Status }): number =>
  score ?? Number(status === "pass");

export function weakestKind(kinds: readonly Kind[]): Kind {
  return kinds.reduce((weakest, kind) => (KINDS.indexOf(kind) > KINDS.indexOf(weakest) ? kind : weakest), "exact");
}

/** The cause to report for several. `stale-import` comes last: waiving it must not waive anything else. */
export function gravest(verdicts: readonly Unevaluable[]): Unevaluable | undefined {
  return verdicts.find((verdict) => verdict.cause !== "stale-import") ?? verdicts[0];
}
