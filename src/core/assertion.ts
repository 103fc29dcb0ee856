// An assertion is a check of a case's evidence, or a combination of other assertions. This file defines both, and gives
// each the name under which its result and its recordings are stored.

import { withDeadline } from "./basics/concurrency.js";
import { type Hasher, shortValueHash } from "./basics/hash.js";
import { shorten } from "./basics/text.js";
import type { Play, Shared, Stored } from "./call.js";
import type { Prices } from "./cost/prices.js";
import type { Judges, Ports } from "./ports.js";
import type { Redactor } from "./redaction/redact.js";
import { type Result, USUAL_TOLERANCE } from "./result.js";
import type { TrialKey } from "./trials.js";
import type { Kind, Verdict } from "./verdict.js";

/** What an assertion may use while it checks one trial of a case. */
export interface Scope {
  play: Play;
  /** This and `shared` are absent where evidence belongs to no case. */
  stored?: Stored;
  shared?: Shared;
  case?: string;
  /** The variant and trial that are being played. It is absent where a case is played only once. */
  trialKey?: TrialKey;
  ports: Ports;
  redactor: Redactor;
  judge: Judges | undefined;
  prices?: Prices | undefined;
  /** The number of seconds that a user's function may take. */
  timeout: number;
  /** The sentence that tells a user how to record this case. */
  howToRecord: string;
  /** Gives hashes of the suite's own functions. Only a suite that comes from a file has it. */
  code?: (() => Promise<SuiteCodeHashes>) | undefined;
}

/** Hashes of the functions that a user wrote in a suite. Reformatting a function does not change its hash. */
export interface SuiteCodeHashes {
  parse: string;
  /** The hash of each check that runs a user's function, by the check's id. */
  checks: Record<string, string>;
}

type Timed = Pick<Scope, "ports" | "timeout" | "case">;

/** Runs code that may never return, such as a user's function or pattern, so that the host can end a hung command. */
export function guardAgainstHang<T>(what: string, scope: Timed, action: () => T): T {
  return scope.ports.guardAgainstHang ? scope.ports.guardAgainstHang(what, scope, action) : action();
}

/** Waits for the promise of a user's function, and rejects once the suite's `timeout` has passed. */
export function withinTimeout<T>(what: string, scope: Timed, pending: PromiseLike<T>, onLate?: () => void): Promise<T> {
  return withDeadline(pending, { deadline: scope.ports.deadline, seconds: scope.timeout, what, onLate });
}

/** What checks and combinations have in common. */
interface AssertionBase {
  /** The id leaves out limits and thresholds, so that loosening one shows as a change and not as a new assertion. */
  readonly id: string;
  readonly kind: Kind;
  /** Everything that decides the verdict besides the evidence. Options that were not given stay out. */
  readonly params: unknown;
  /** How far the score may fall below the baseline's without being a regression. See `USUAL_TOLERANCE`. */
  readonly tolerance?: number | undefined;
  /** The score is so noisy that a drop within the tolerance does not block, even where it crosses the threshold. */
  readonly toleratesFlip?: boolean;
  /** Starts at 1, and is raised when a release makes the assertion find more. It is in no hash. See `Finding.since`. */
  readonly revision?: number | undefined;
}

/** The text that a judge reads, and the reference or rubric that the judge compares it with. */
export interface Compared {
  text: string | undefined;
  truth: string | undefined;
  /** Names the truth in a recording, where its text comes from the evidence and so changes with redaction. */
  key?: string | undefined;
}

export interface Check<E> extends AssertionBase {
  /**
   * Says what the check reads, where that is less than the raw text, so that redaction knows if it can change the
   * verdict. `shape` is keys and types, `markers` is also the markers that redaction leaves, and `stored` is only what
   * the recording holds, as for a judge. See redaction/raw-verdicts.ts.
   */
  readonly reads?: "shape" | "markers" | "stored" | undefined;
  /** Gives what a judge compares, once for each question that it is asked. */
  compares?(evidence: E): Compared | Compared[];
  readonly needsJudge?: boolean;
  /** The model that the check asks by itself, where that is not the suite's judge. */
  readonly model?: string;
  /** The check sends the evidence to an outside service that the user chose. */
  readonly external?: boolean;
  /** `path` is the assertion's name within the case. The slots of the assertion's own calls are named after it. */
  check(evidence: E, scope: Scope, path: string): Verdict | Promise<Verdict>;
}

/** An assertion such as `allOf`, whose verdict is made from the verdicts of its parts. */
export interface Combination<E> extends AssertionBase {
  readonly parts: readonly AssertionOn<E>[];
  combine(verdicts: Verdict[]): Verdict;
}

export type AssertionOn<E> = Check<E> | Combination<E>;

/** An assertion with its `path`: its redacted id, made unique within its case. */
export interface NamedAssertion<E, A = AssertionOn<E>> {
  path: string;
  /** The path under the first revision of redaction, if that differs. Older stores use it. */
  formerPath?: string;
  assertion: A;
  parts?: NamedAssertion<E>[];
}

/**
 * Names the assertions of a case. A repeated id gets a suffix: `judge`, `judge#2`. A part of a combination is named by
 * its own id and not by its position, so that its recordings survive an edit to the other parts.
 */
export function nameAssertions<E>(assertions: readonly AssertionOn<E>[], redactor: Redactor): NamedAssertion<E>[] {
  const [taken, formerlyTaken] = [new Set<string>(), new Set<string>()];
  function free(name: string, among: Set<string>): string {
    const id = shorten(name, 120);
    let path = id;
    for (let repeat = 2; among.has(path); repeat++) path = `${id}#${repeat}`;
    among.add(path);
    return path;
  }
  function withPath(assertion: AssertionOn<E>): NamedAssertion<E> {
    const path = free(redactor.name(assertion.id), taken);
    const formerPath = free(redactor.formerName(assertion.id), formerlyTaken);
    return path === formerPath ? { path, assertion } : { path, formerPath, assertion };
  }
  const withParts = (named: NamedAssertion<E>): NamedAssertion<E> =>
    "parts" in named.assertion ? { ...named, parts: named.assertion.parts.map(withPath).map(withParts) } : named;
  return assertions.map(withPath).map(withParts);
}

/** Lists the checks inside an assertion, at any depth of combinations. */
export function leafChecks<E>(named: NamedAssertion<E>): NamedAssertion<E, Check<E>>[] {
  return named.parts ? named.parts.flatMap(leafChecks) : [named as NamedAssertion<E, Check<E>>];
}

/** Says how the diff compares an assertion's scores. A judge's default tolerance is in no hash. */
export function scoreRulesOf<E>(assertion: AssertionOn<E>): Pick<Result, "tolerance" | "toleratesFlip"> {
  const isJudge = assertion.kind === "semantic" && !("parts" in assertion);
  const { tolerance = isJudge ? USUAL_TOLERANCE : undefined, toleratesFlip } = assertion;
  return { ...(tolerance !== undefined && { tolerance }), ...(toleratesFlip && { toleratesFlip }) };
}

export function hashAssertion<E>(ports: Hasher, { id, params, tolerance }: AssertionOn<E>): string {
  return shortValueHash(ports, { id, params, tolerance });
}
