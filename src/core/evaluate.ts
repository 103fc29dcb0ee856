// Evaluates one assertion on the evidence of one trial. Whatever an assertion throws becomes an unevaluable verdict.

import { type Check, guardAgainstHang, type NamedAssertion, type Scope } from "./assertion.js";
import type { Attachment, CaseOutput, ShownEvidence } from "./attachment.js";
import { isThenable } from "./basics/concurrency.js";
import { isInputError } from "./basics/errors.js";
import type { Hashes } from "./call.js";
import type { ModelUsage, Usage } from "./cost/usage.js";
import { verdictOfError } from "./error-verdict.js";
import { isUnevaluable, type Unevaluable, type Verdict } from "./verdict.js";

/** The evidence of one trial, with what the engine needs to know about it. */
export interface Gathered<E> {
  evidence: E | Unevaluable;
  /** A hash of the app's answer, for evidence that may differ by chance from one recording to the next. */
  digest?: string | undefined;
  /**
   * Today's code made the evidence from the responses that `digest` covers. A judge is then asked again only because
   * the code has changed the output, so its new answer does not count as a new recording that could be noise.
   */
  isReplayed?: boolean;
  /** Where a recording was redacted again, the input hashes that count as equal. See `redaction/cleaning.ts`. */
  sameAs?: Hashes | undefined;
  /** For evidence that rests on shared recordings, this hashes those and their inputs. See `Player.state`. */
  state?(): string;
  /** What a reader of the report should know about this evidence. A suite shows each note once. */
  note?: string | undefined;
  /** Gives the usage as it was recorded. A price must not reach it, or a new price would pass for a new recording. */
  usage?(): Usage;
  /** Gives the usage of each model, for pricing. */
  used?(): ModelUsage[];
  /** Gives the evidence for a report, if the report wants that sort of attachment. */
  show?(wanted: readonly Attachment[]): Promise<ShownEvidence>;
  /** The output that the evidence was made from, for a report's excerpts. */
  output?: CaseOutput;
  /** May replace a check's verdict, as when the recording holds the verdict on the evidence before redaction. */
  settle?(check: NamedAssertion<E, Check<E>>, verdict: Verdict): Verdict;
}

/** Lets the evidence replace the verdict, and marks a verdict that is unevaluable because the output is malformed. */
function finalVerdict<E extends object>(
  named: NamedAssertion<E, Check<E>>,
  gathered: Gathered<E>,
  given: Verdict,
): Verdict {
  const verdict = gathered.settle?.(named, given) ?? given;
  const { kind } = named.assertion;
  // A judge's or a custom assertion's own answer can be malformed too, which says nothing about the output.
  const readsOutput = verdict !== gathered.evidence && kind !== "semantic" && kind !== "custom";
  return readsOutput && isUnevaluable(verdict) && verdict.cause === "malformed"
    ? { ...verdict, isModelsFault: true }
    : verdict;
}

/** Gives a promise only where the assertion does, since most assertions take less time than a promise. */
export function evaluate<E extends object>(
  named: NamedAssertion<E>,
  gathered: Gathered<E>,
  scope: Scope,
): Verdict | Promise<Verdict> {
  // Slots are named after the former path, because older stores hold a judge's recordings there.
  const { path, formerPath: slots = path, assertion, parts } = named;
  if ("parts" in assertion) {
    // Every part runs, even once the outcome is certain, so that each part's calls are recorded.
    const verdicts = Promise.all((parts as NamedAssertion<E>[]).map((part) => evaluate(part, gathered, scope)));
    return verdicts.then((all) => assertion.combine(all));
  }
  const { evidence } = gathered;
  const check = named as NamedAssertion<E, Check<E>>;
  let answer: Verdict | Promise<Verdict>;
  try {
    answer = isUnevaluable(evidence)
      ? evidence
      : guardAgainstHang(path, scope, () => assertion.check(evidence, scope, slots));
  } catch (error) {
    answer = Promise.reject(error);
  }
  if (!isThenable(answer)) return finalVerdict(check, gathered, answer);
  return answer
    .catch((error) => {
      // An unreadable or unwritable store stops the command.
      if (isInputError(error)) throw error;
      return verdictOfError(error, "the assertion", scope);
    })
    .then((verdict) => finalVerdict(check, gathered, verdict));
}
