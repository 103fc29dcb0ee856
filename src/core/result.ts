import { compareText } from "./text.js";
import type { Cause, Decided, Kind, Status } from "./verdict.js";

export interface ResultKey {
  suite: string;
  case: string;
  assertion: string;
}

/** Why a result reports without blocking. */
export interface Excuse {
  advisory?: true;
  /** The waiver's reason. */
  waived?: string;
}

/** The verdict of one assertion on one case. */
export interface Result extends ResultKey, Excuse, Omit<Decided, "status"> {
  kind: Kind;
  status: Status;
  cause?: Cause;
  /** Covers the assertion's parameters. */
  hash: string;
  tolerance?: number;
  /** An evaluator behind it uses an outside service. */
  external?: true;
  /** Stale in just the same way at `--base`, so it only warns. */
  inherited?: true;
}

export const keyOf = (key: ResultKey): string => `${key.suite}\0${key.case}\0${key.assertion}`;

export const placeOf = ({ suite, case: id, assertion }: ResultKey): ResultKey => ({ suite, case: id, assertion });

export const subjectOf = (item: ResultKey & { kind: Kind }): ResultKey & { kind: Kind } => ({
  ...placeOf(item),
  kind: item.kind,
});

export const isExcused = (item: Excuse): boolean => item.advisory === true || item.waived !== undefined;

/** By suite and case. A stable sort leaves the assertions of a case in the order in which they were written. */
export function compareCases(a: Omit<ResultKey, "assertion">, b: Omit<ResultKey, "assertion">): number {
  return compareText(a.suite, b.suite) || compareText(a.case, b.case);
}

export const compareKeys = (a: ResultKey, b: ResultKey): number =>
  compareCases(a, b) || compareText(a.assertion, b.assertion);
