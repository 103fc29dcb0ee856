import { type Check, type Placed, type Scope, watched } from "./assertion.js";
import type { Attachment, Shown } from "./attachment.js";
import { isCallError, isInputError } from "./errors.js";
import { describeError } from "./play.js";
import type { ModelUsage, Usage } from "./usage.js";
import { isUnevaluable, type Unevaluable, unevaluable, type Verdict } from "./verdict.js";

export interface Subject<E> {
  evidence: E | Unevaluable;
  /** A hash of what the app gave, where a new recording may differ by chance. */
  digest?: string | undefined;
  /** As it was recorded. A price must not reach it, or a new price would pass for a new recording. */
  usage?(): Usage;
  /** The same for each model, for pricing. */
  used?(): ModelUsage[];
  /** The evidence as a report may show it, if it is of a sort that is wanted. */
  show?(wanted: readonly Attachment[]): Promise<Shown>;
  /** Has the last word on each check's verdict. */
  settle?: ((check: Placed<E, Check<E>>, verdict: Verdict) => Verdict) | undefined;
}

/** Trouble while evaluating is a verdict, not an exception. */
export function verdictOfError(error: unknown, what: string, scope: Scope): Unevaluable {
  const message = describeError(error, scope.ports, scope.redactor);
  return isCallError(error)
    ? unevaluable(error.verdictCause, message)
    : unevaluable("threw", `${what} threw: ${message}`);
}

export async function evaluate<E extends object>(
  placed: Placed<E>,
  subject: Subject<E>,
  scope: Scope,
): Promise<Verdict> {
  const { path, assertion, parts = [] } = placed;
  if ("parts" in assertion) {
    // Every part runs, with no short cut, so that each part's calls are recorded.
    const verdicts = await Promise.all(parts.map((part) => evaluate(part, subject, scope)));
    return assertion.combine(verdicts);
  }
  let verdict: Verdict;
  try {
    const { evidence } = subject;
    verdict = isUnevaluable(evidence)
      ? evidence
      : await watched(path, scope, () => assertion.check(evidence, scope, path));
  } catch (error) {
    // An unreadable or unwritable store stops the command.
    if (isInputError(error)) throw error;
    verdict = verdictOfError(error, "the assertion", scope);
  }
  verdict = subject.settle?.({ path, assertion }, verdict) ?? verdict;
  // A judge's or a custom assertion's own answer can be malformed too, and that says nothing about the output.
  const readsOutput = verdict !== subject.evidence && assertion.kind !== "semantic" && assertion.kind !== "custom";
  return readsOutput && isUnevaluable(verdict) && verdict.cause === "malformed"
    ? { ...verdict, isModelsFault: true }
    : verdict;
}
