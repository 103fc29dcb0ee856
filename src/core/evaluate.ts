import { type Check, type Placed, type Scope, watched } from "./assertion.js";
import type { Attachment, Shown } from "./attachment.js";
import { isThenable } from "./basics/concurrency.js";
import { isCallError, isInputError } from "./basics/errors.js";
import type { Hashes } from "./call.js";
import type { ModelUsage, Usage } from "./cost/usage.js";
import { describeError } from "./redaction/describe-error.js";
import { isUnevaluable, type Unevaluable, unevaluable, type Verdict } from "./verdict.js";

/** The evidence of one trial, with what the engine needs to know about it. */
export interface Subject<E> {
  evidence: E | Unevaluable;
  /** A hash of what the app gave, where a new recording may differ by chance. */
  digest?: string | undefined;
  /** Where a recording was redacted again, the input hashes that count as equal. See `redaction/cleaning.ts`. */
  sameAs?: Hashes | undefined;
  /** Gives the usage as it was recorded. A price must not reach it, or a new price would pass for a new recording. */
  usage?(): Usage;
  /** Gives the usage of each model, for pricing. */
  used?(): ModelUsage[];
  /** The evidence as a report may show it, if it is of a sort that is wanted. */
  show?(wanted: readonly Attachment[]): Promise<Shown>;
  /** Has the last word on each check's verdict. */
  settle?(check: Placed<E, Check<E>>, verdict: Verdict): Verdict;
}

/** Trouble while evaluating is a verdict, not an exception. */
export function verdictOfError(error: unknown, what: string, scope: Scope): Unevaluable {
  const message = describeError(error, scope.ports, scope.redactor);
  return isCallError(error)
    ? unevaluable(error.verdictCause, message)
    : unevaluable("threw", `${what} threw: ${message}`);
}

function settled<E extends object>(placed: Placed<E, Check<E>>, subject: Subject<E>, given: Verdict): Verdict {
  const verdict = subject.settle?.(placed, given) ?? given;
  const { kind } = placed.assertion;
  // A judge's or a custom assertion's own answer can be malformed too, and that says nothing about the output.
  const readsOutput = verdict !== subject.evidence && kind !== "semantic" && kind !== "custom";
  return readsOutput && isUnevaluable(verdict) && verdict.cause === "malformed"
    ? { ...verdict, isModelsFault: true }
    : verdict;
}

/** Evaluates one assertion. It gives a promise only where the assertion does, since most take less time than a promise. */
export function evaluate<E extends object>(
  placed: Placed<E>,
  subject: Subject<E>,
  scope: Scope,
): Verdict | Promise<Verdict> {
  // A judge's recordings stay in the slots where an older store has them.
  const { path, formerPath: slots = path, assertion, parts } = placed;
  if ("parts" in assertion) {
    // Every part runs, with no short cut, so that each part's calls are recorded.
    const verdicts = Promise.all((parts as Placed<E>[]).map((part) => evaluate(part, subject, scope)));
    return verdicts.then((all) => assertion.combine(all));
  }
  const { evidence } = subject;
  const check = placed as Placed<E, Check<E>>;
  let answer: Verdict | Promise<Verdict>;
  try {
    answer = isUnevaluable(evidence) ? evidence : watched(path, scope, () => assertion.check(evidence, scope, slots));
  } catch (error) {
    answer = Promise.reject(error);
  }
  if (!isThenable(answer)) return settled(check, subject, answer);
  return answer
    .catch((error) => {
      // An unreadable or unwritable store stops the command.
      if (isInputError(error)) throw error;
      return verdictOfError(error, "the assertion", scope);
    })
    .then((verdict) => settled(check, subject, verdict));
}
