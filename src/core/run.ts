import { type AssertionOn, hashAssertion, place, type Scope } from "./assertion.js";
import type { CaseKey } from "./case-file.js";
import { mapPooled } from "./concurrency.js";
import { evaluate } from "./evaluate.js";
import { nameGlob } from "./glob.js";
import type { Plan, PlannedCase } from "./plan.js";
import { createPlayer, recordHint } from "./play.js";
import type { Redactor } from "./redact.js";
import type { Excuse, Result } from "./result.js";
import type { Session } from "./session.js";
import { isUnevaluable, type Kind, type Verdict } from "./verdict.js";

export interface CaseRun extends CaseKey {
  results: Result[];
  /** The slots that the case uses. Unknown after an unevaluable result, since one call can wait for another. */
  slots: string[] | undefined;
}

function redactVerdict(verdict: Verdict, { text }: Redactor): Verdict {
  if (isUnevaluable(verdict)) return { ...verdict, message: text(verdict.message) };
  const { message, reason, findings } = verdict;
  return {
    ...verdict,
    ...(message !== undefined && { message: text(message) }),
    ...(reason !== undefined && { reason: text(reason) }),
    ...(findings && { findings: findings.map((finding) => ({ ...finding, message: text(finding.message) })) }),
  };
}

function excuser(plan: Plan): (caseId: string, id: string, kind: Kind) => Excuse | undefined {
  const advisory = plan.advisory.map(nameGlob);
  const waivers = plan.waive.map((waiver) => ({
    hasCase: nameGlob(waiver.case),
    hasId: nameGlob(waiver.assertion),
    waived: plan.redactor.text(waiver.reason),
  }));
  return (caseId, id, kind) => {
    const waiver = waivers.find(({ hasCase, hasId }) => hasCase(caseId) && hasId(id));
    if (waiver) return { waived: waiver.waived };
    return advisory.some((matches) => matches(id) || matches(kind)) ? { advisory: true } : undefined;
  };
}

function caseRunner(plan: Plan, session: Session): (planned: PlannedCase) => Promise<CaseRun> {
  const { ports } = session;
  const { redactor, judge, timeout } = plan;
  const excuseOf = excuser(plan);
  const hashes = new Map<AssertionOn<object>, string>();

  return async (planned) => {
    const key = { suite: plan.name, case: planned.id };
    const howToRecord = plan.howToRecord ?? recordHint(planned.id);
    const { play, played } = createPlayer(session, key, redactor, howToRecord);
    const scope: Scope = { play, ports, redactor, judge, timeout, howToRecord };
    const placed = place(planned.assertions, redactor);
    const subject = await planned.gather(scope, placed);
    const verdicts = await Promise.all(placed.map((each) => evaluate(each, subject, scope)));
    const results = placed.map(({ path, assertion }, index): Result => {
      const { kind, tolerance } = assertion;
      const hash = hashes.get(assertion) ?? hashAssertion(ports, assertion);
      hashes.set(assertion, hash);
      return {
        suite: key.suite,
        case: key.case,
        assertion: path,
        kind,
        ...redactVerdict(verdicts[index] as Verdict, redactor),
        hash,
        ...(tolerance !== undefined && { tolerance }),
        ...excuseOf(planned.id, path, kind),
      };
    });
    return { ...key, results, slots: verdicts.some(isUnevaluable) ? undefined : [...played.keys()] };
  };
}

/** Plays every case of the plans, and evaluates its assertions. */
export function runPlans(plans: readonly Plan[], session: Session): Promise<CaseRun[]> {
  const tasks = plans.flatMap((plan) => {
    const run = caseRunner(plan, session);
    return plan.cases.map((planned) => () => run(planned));
  });
  // More cases are open than calls may run, so that cases waiting for the judge do not leave the app idle.
  return mapPooled(tasks, session.concurrency * 4, (task) => task());
}
