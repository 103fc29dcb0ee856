// A result is the verdict of one assertion on one case, with the labels that the diff needs. This file defines results,
// the entries that a baseline keeps of them, and the keys that identify both.

import { compareText } from "./basics/text.js";
import type { AcceptedMetric, Measured } from "./gate/metric.js";
import type { Trials } from "./trials.js";
import type { Decided, Kind, Unevaluable } from "./verdict.js";

/** A suite, or one of its variants. */
export interface GroupKey {
  suite: string;
  variant?: string;
}

/** A case, in one of its variants. */
export interface CaseVariantKey extends GroupKey {
  case: string;
}

export interface ResultKey extends CaseVariantKey {
  assertion: string;
}

/** Why a result reports without blocking. */
export interface Excuse {
  advisory?: true;
  /** The waiver's reason. */
  waived?: string;
}

/** A result that passed or failed. */
export interface DecidedResult extends ResultLabels, Omit<Decided, "kind"> {
  cause?: undefined;
  why?: undefined;
}

/** The members that only a decided verdict has can still be read from any result, and are then undefined. */
type Undecided = { [Member in Exclude<keyof Decided, keyof Unevaluable | "kind">]?: undefined };

/** A result that has no answer. It has a cause, and never a score or findings. */
interface UnevaluableResult extends ResultLabels, Omit<Unevaluable, "isModelsFault">, Undecided {}

/** The verdict of one assertion on one case. Its `status` tells which members it has. */
export type Result = DecidedResult | UnevaluableResult;

/** What every result has beside its verdict. */
interface ResultLabels extends ResultKey, Excuse {
  kind: Kind;
  /** A hash of the assertion's id, parameters and tolerance. */
  hash: string;
  tolerance?: number;
  /** A drop within the tolerance does not block even where it crosses the threshold. */
  toleratesFlip?: true;
  /** The assertion's revision, if it has one. */
  revision?: number;
  /** An evaluator behind the assertion uses an outside service. */
  external?: true;
  /** The result was stale in the same way at `--base`, so it only warns. */
  inherited?: true;
  /** The outcomes of the trials, if there are several. */
  trials?: Trials;
  /** A hash of the output and the judges' answers for each trial. It tells a new recording from an old one. */
  recorded?: string;
  /** The case's output differs from the earlier one, or it is new and the earlier one is not to be had. */
  outputChange?: "changed" | "unknown";
  gate?: "statistical";
  /** The metric's figures. Only the results of the case `(metrics)` have them. */
  metric?: Measured;
}

/** A baseline's entry, which is what it keeps of a result. It has no excuse, since only today's suite can give one. */
export interface Accepted extends ResultKey {
  kind: Kind;
  status: "pass" | "fail";
  hash: string;
  score?: number;
  basis?: string;
  revision?: number;
  /** The ids of the findings. A failure lacks the list only if it was accepted before its assertion listed findings. */
  findings?: string[];
  /** The ids of the findings that were uncertain. */
  uncertain?: string[];
  cleared?: string[];
  /** An entry with items by function has no `findings` or `cleared`, and its score is not stored. */
  functions?: Record<string, string>;
  testFiles?: string[];
  /** A letter for each trial, `P` or `F`, if there are several trials. */
  trials?: string;
  /** The score of each trial. This and `found` are copied from `Trials`. */
  scores?: string;
  found?: string;
  recorded?: string;
  metric?: AcceptedMetric;
  /** The id that the baseline's file still has for a case that has moved. This member is never stored. */
  movedFrom?: string;
  /** This member is never stored either. */
  fitted?: Fitted;
}

/** What `Plan.fitBaseline` has found out about an entry by looking at today's files. */
export interface Fitted {
  /** The baseline has no such entry. It is only there for the rest of these members, and for functions that moved in. */
  isPlaceholder?: boolean;
  /** Its files are as old as the baseline, and the release that wrote that did not measure them. */
  isNewlyMeasured?: boolean;
  /** The file that it was about is gone, so its removal does not block. */
  isObsolete?: boolean;
  /** It has no functions, and its source has been edited since. */
  isEdited?: boolean;
  /** It has only a score of branches, which an edit may have lowered, and no mutant would show a lost branch. */
  comparesScore?: boolean;
  /** The known findings of the test files that have come to this case from others. */
  followed?: { findings: string[]; uncertain: string[] } | undefined;
  /** Its tested functions that now live in a file which the suite does not gate. */
  ungated?: readonly { name: string; path: string }[];
}

/** This and the next two functions join a key's parts into one text, for use in a map or a set. */
export const groupKeyText = ({ suite, variant = "" }: GroupKey): string => `${suite}\0${variant}`;

export const caseKeyText = (key: CaseVariantKey): string => `${groupKeyText(key)}\0${key.case}`;

export const keyText = (key: ResultKey): string => `${caseKeyText(key)}\0${key.assertion}`;

interface KeyIndex<T> {
  /** Gives the item with this key, and removes it from the index. */
  take(key: ResultKey): T | undefined;
  /** Gives the items that were not taken, in their original order. */
  rest(): T[];
}

/** Indexes items by their keys. It does not use `keyText`, because building a text for each of many results is slow. */
export function indexByKey<T extends ResultKey>(items: readonly T[]): KeyIndex<T> {
  const bySuite = new Map<string, Map<string, number[]>>();
  items.forEach(({ suite, case: id }, at) => {
    const byCase = bySuite.get(suite) ?? new Map<string, number[]>();
    if (byCase.size === 0) bySuite.set(suite, byCase);
    if (!byCase.get(id)?.push(at)) byCase.set(id, [at]);
  });
  const left: (T | undefined)[] = [...items];
  return {
    take({ suite, case: id, variant, assertion }) {
      const near = bySuite.get(suite)?.get(id);
      const at = near?.find((each) => left[each]?.assertion === assertion && left[each].variant === variant);
      if (at === undefined) return undefined;
      left[at] = undefined;
      return items[at];
    },
    rest: () => left.filter((item) => item !== undefined),
  };
}

/** This and the next two functions copy only the key out of a larger object, such as a result. */
export const pickGroupKey = ({ suite, variant }: GroupKey): GroupKey =>
  variant === undefined ? { suite } : { suite, variant };

export const pickResultKey = ({ suite, case: id, variant, assertion }: ResultKey): ResultKey =>
  variant === undefined ? { suite, case: id, assertion } : { suite, case: id, variant, assertion };

export const pickKeyAndKind = ({
  suite,
  case: id,
  variant,
  assertion,
  kind,
}: ResultKey & { kind: Kind }): ResultKey & { kind: Kind } =>
  variant === undefined ? { suite, case: id, assertion, kind } : { suite, case: id, variant, assertion, kind };

/** The tolerance of a judge and of a known failure, where the suite gives none. It is one of a judge's five points. */
export const USUAL_TOLERANCE = 0.2;

/** Gives the drop of the score that a result is allowed, or nothing if its score is not compared. */
export function toleranceOf(before: Accepted, now: Result): number | undefined {
  // The mean over trials that have no scores is only their pass rate, which has rules of its own.
  const hasOwnScore = !now.trials || now.trials.scores !== undefined;
  const isStillFailing = before.status === "fail" && now.status === "fail";
  return now.tolerance ?? (hasOwnScore && isStillFailing ? USUAL_TOLERANCE : undefined);
}

export const isExcused = (item: Excuse): boolean => item.advisory === true || item.waived !== undefined;

/**
 * Orders by suite, case and variant. A stable sort keeps a case's assertions in the order that they were written in.
 */
export function compareCases(a: CaseVariantKey, b: CaseVariantKey): number {
  return compareText(a.suite, b.suite) || compareText(a.case, b.case) || compareText(a.variant ?? "", b.variant ?? "");
}

export const compareKeys = (a: ResultKey, b: ResultKey): number =>
  compareCases(a, b) || compareText(a.assertion, b.assertion);
