// Turns the evaluations of a case's trials into one result for each assertion.
import { type AssertionOn, hashAssertion, leafChecks, type NamedAssertion, scoreRulesOf } from "./assertion.js";
import { shortHash } from "./basics/hash.js";
import { excuseFinder } from "./gate/excuses.js";
import type { Plan, PlannedCase } from "./plan.js";
import type { Ports } from "./ports.js";
import { redactVerdict } from "./redaction/redact-verdict.js";
import { pickKeyAndKind, type Result } from "./result.js";
import type { Evaluation } from "./run-trial.js";
import { foldTrials, isStatistical } from "./trials.js";
import { fail, isUnevaluable, unevaluable, type Verdict } from "./verdict.js";

function settleMalformed(verdict: Verdict, countsAgainstModel: boolean): Verdict {
  if (!isUnevaluable(verdict) || !verdict.isModelsFault) return verdict;
  if (!countsAgainstModel) return unevaluable(verdict.cause, verdict.message);
  const message = `malformed output: ${verdict.message}`;
  return { ...fail(message), findings: [{ id: "malformed", message, inMessage: true }] };
}

/**
 * Gives a verdict as results and metrics count it, redacted. Where a case samples a model, by trials, variants or a
 * statistical gate, malformed output is the model's failure. Elsewhere it stays unevaluable.
 */
export function countedVerdict(
  verdict: Verdict,
  plan: Plan,
  { trials = 1 }: PlannedCase,
  variant: string | undefined,
): Verdict {
  const isSampled = trials > 1 || variant !== undefined || plan.gate !== undefined;
  return redactVerdict(settleMalformed(verdict, isSampled), plan.redactor);
}

/** The fields of a result that come from its assertion alone. */
type Labels = Pick<Result, "hash" | "tolerance" | "toleratesFlip" | "revision" | "external">;

/** Gives a function that makes the result of one assertion on one case and variant from its trials' evaluations. */
export function resultMaker(
  plan: Plan,
  ports: Ports,
): (
  planned: PlannedCase,
  variant: string | undefined,
  named: NamedAssertion<object>,
  evaluations: Evaluation[],
) => Result {
  const excuseOf = excuseFinder(plan);
  // Cases share their assertions, so each assertion is hashed once.
  const labels = new Map<AssertionOn<object>, Labels>();

  function labelsOf(named: NamedAssertion<object>): Labels {
    const { assertion } = named;
    const known = labels.get(assertion);
    if (known) return known;
    const revision = Math.max(...leafChecks(named).map((check) => check.assertion.revision ?? 1));
    const made: Labels = {
      hash: hashAssertion(ports, assertion),
      ...scoreRulesOf(assertion),
      ...(revision > 1 && { revision }),
      ...(leafChecks(named).some((check) => check.assertion.external) && { external: true }),
    };
    labels.set(assertion, made);
    return made;
  }

  return (planned, variant, named, evaluations) => {
    const { path, assertion } = named;
    const { verdict, recorded } = evaluations[0] as Evaluation;
    const result = pickKeyAndKind({
      suite: plan.name,
      case: planned.id,
      variant,
      assertion: path,
      kind: assertion.kind,
    }) as Result;
    if (evaluations.length === 1) {
      Object.assign(result, countedVerdict(verdict, plan, planned, variant), labelsOf(named));
      if (recorded !== undefined) result.recorded = recorded;
    } else {
      const { passRate = 1 } = planned;
      const verdicts = evaluations.map((evaluation) => countedVerdict(evaluation.verdict, plan, planned, variant));
      const hashes = evaluations.map((evaluation) => evaluation.recorded);
      Object.assign(result, foldTrials(verdicts, passRate), labelsOf(named));
      if (passRate < 1) result.hash = shortHash(ports, `${result.hash} ${passRate}`);
      if (!hashes.includes(undefined)) result.recorded = hashes.join(" ");
    }
    if (isStatistical(plan.gate, evaluations.length)) result.gate = "statistical";
    return Object.assign(result, excuseOf(planned.id, path, assertion.kind));
  };
}
