import { withDeadline } from "./basics/concurrency.js";
import { shortHashOf } from "./basics/hash.js";
import { shorten } from "./basics/text.js";
import type { Play } from "./call.js";
import type { Prices } from "./cost/prices.js";
import type { Judges, Ports } from "./ports.js";
import type { Redactor } from "./redaction/redact.js";
import { type Result, USUAL_TOLERANCE } from "./result.js";
import type { Take } from "./trials.js";
import type { Kind, Verdict } from "./verdict.js";

/** What the assertions of one case share. */
export interface Scope {
  play: Play;
  case?: string;
  /** Absent where a case is played only once. */
  take?: Take;
  ports: Ports;
  redactor: Redactor;
  judge: Judges | undefined;
  prices?: Prices | undefined;
  /** Seconds that a user's function may take. */
  timeout: number;
  /** The sentence that tells a user how to record this case. */
  howToRecord: string;
  /** Absent where the suite comes from no file. */
  code?: (() => Promise<OwnCode>) | undefined;
}

/** Hashes of a suite's own functions, which their layout does not change. */
export interface OwnCode {
  parse: string;
  /** By the id of each check that runs a user's function. */
  checks: Record<string, string>;
}

/** For a user's function, or a check that may hold a user's pattern. */
export function watched<T>(what: string, scope: Scope, action: () => T): T {
  return scope.ports.watched ? scope.ports.watched(what, scope, action) : action();
}

/** Gives what a user's function promised the suite's `timeout`. */
export function inTime<T>(what: string, scope: Scope, pending: PromiseLike<T>, onLate?: () => void): Promise<T> {
  return withDeadline(pending, { deadline: scope.ports.deadline, seconds: scope.timeout, what, onLate });
}

interface Labelled {
  /** Leaves out limits and thresholds, so that loosening one shows as a change and not as a new assertion. */
  readonly id: string;
  readonly kind: Kind;
  /** Everything that decides the verdict besides the evidence. Options that were not given stay out. */
  readonly params: unknown;
  /** A larger drop of the score from the baseline is a regression. Judges and known failures have a default. */
  readonly tolerance?: number | undefined;
  /** Its score is so noisy that a drop within the tolerance does not block even where it crosses the threshold. */
  readonly toleratesFlip?: boolean;
  /** Raised, from 1, when a release teaches the assertion to find more. See `Finding.since`. It is in no hash. */
  readonly revision?: number | undefined;
}

export interface Check<E> extends Labelled {
  /**
   * Where it is less than the whole text, what the verdict rests on: keys and types, redaction's markers, or only the
   * text as stored, as for a judge.
   */
  readonly reads?: "shape" | "markers" | "stored";
  /** For a judge: the text that it reads, and the reference or rubric that it holds that against. */
  compares?(evidence: E): { text: string | undefined; truth: string | undefined };
  readonly needsJudge?: boolean;
  /** It sends the evidence to an outside service of the user's own choosing. */
  readonly external?: boolean;
  /** `path` is the id within the case, which also names the slots of the assertion's own calls. */
  check(evidence: E, scope: Scope, path: string): Verdict | Promise<Verdict>;
}

export interface Combination<E> extends Labelled {
  readonly parts: readonly AssertionOn<E>[];
  combine(verdicts: Verdict[]): Verdict;
}

export type AssertionOn<E> = Check<E> | Combination<E>;

/** An assertion under the name that it has in its case. */
export interface Placed<E, A = AssertionOn<E>> {
  path: string;
  /** The path under the first revision of redaction, where that is another. Older stores have it. */
  formerPath?: string;
  assertion: A;
  parts?: Placed<E>[];
}

/**
 * Gives a repeated id a suffix: `judge`, `judge#2`. A part of a combination is named by its own id too, so that its
 * recordings outlast an edit to the other parts.
 */
export function place<E>(assertions: readonly AssertionOn<E>[], redactor: Redactor): Placed<E>[] {
  const [taken, formerlyTaken] = [new Set<string>(), new Set<string>()];
  function free(name: string, among: Set<string>): string {
    const id = shorten(name, 120);
    let path = id;
    for (let repeat = 2; among.has(path); repeat++) path = `${id}#${repeat}`;
    among.add(path);
    return path;
  }
  function named(assertion: AssertionOn<E>): Placed<E> {
    const path = free(redactor.name(assertion.id), taken);
    const formerPath = free(redactor.formerName(assertion.id), formerlyTaken);
    return path === formerPath ? { path, assertion } : { path, formerPath, assertion };
  }
  const withParts = (placed: Placed<E>): Placed<E> =>
    "parts" in placed.assertion ? { ...placed, parts: placed.assertion.parts.map(named).map(withParts) } : placed;
  return assertions.map(named).map(withParts);
}

/** The checks at the tips of any combinations. */
export function checksOf<E>(placed: Placed<E>): Placed<E, Check<E>>[] {
  return placed.parts ? placed.parts.flatMap(checksOf) : [placed as Placed<E, Check<E>>];
}

/** Says how the diff compares an assertion's scores. A judge's default tolerance is in no hash. */
export function scoreRulesOf<E>(assertion: AssertionOn<E>): Pick<Result, "tolerance" | "toleratesFlip"> {
  const isJudge = assertion.kind === "semantic" && !("parts" in assertion);
  const { tolerance = isJudge ? USUAL_TOLERANCE : undefined, toleratesFlip } = assertion;
  return { ...(tolerance !== undefined && { tolerance }), ...(toleratesFlip && { toleratesFlip }) };
}

export function hashAssertion<E>(ports: Pick<Ports, "sha256">, { id, params, tolerance }: AssertionOn<E>): string {
  return shortHashOf(ports, { id, params, tolerance });
}
