import { type AssertionOn, checksOf, hashAssertion, type Placed, place, type Scope } from "./assertion.js";
import type { Shown } from "./attachment.js";
import type { CaseKey } from "./case-file.js";
import { mapPooled } from "./concurrency.js";
import { evaluate, type Subject } from "./evaluate.js";
import { nameGlob } from "./glob.js";
import type { Excuses, Plan, PlannedCase } from "./plan.js";
import { createPlayer, type Player, recordHint } from "./play.js";
import type { Redactor } from "./redact.js";
import type { Excuse, Result } from "./result.js";
import type { Session } from "./session.js";
import { type Finding, isUnevaluable, type Kind, type Verdict } from "./verdict.js";

export interface CaseRun extends CaseKey {
  results: Result[];
  /** The slots that the case uses. Unknown after an unevaluable result, since one call can wait for another. */
  slots: string[] | undefined;
  /** Where a replay found it stale: the same only for the same recordings and inputs. */
  staleAs?: string | undefined;
  shown?: Shown | undefined;
}

export const isStale = ({ cause }: Result): boolean => cause === "stale" || cause === "stale-import";

function redactVerdict(verdict: Verdict, { text }: Redactor): Verdict {
  if (isUnevaluable(verdict)) return { ...verdict, message: text(verdict.message) };
  const { message, reason, findings } = verdict;
  const redactFinding = (finding: Finding): Finding => ({
    ...finding,
    message: text(finding.message),
    ...(finding.diff && { diff: finding.diff.map((line) => text(line)) }),
  });
  return {
    ...verdict,
    ...(message !== undefined && { message: text(message) }),
    ...(reason !== undefined && { reason: text(reason) }),
    ...(findings && { findings: findings.map(redactFinding) }),
  };
}

export function excuser(
  plan: Excuses & Pick<Plan, "redactor">,
): (caseId: string, id: string, kind: Kind) => Excuse | undefined {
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

export interface OpenCase extends Omit<Player, "play"> {
  scope: Scope;
  placed: Placed<object>[];
  subject: Subject<object>;
}

/** Gathers a case's evidence. */
export async function openCase(plan: Plan, planned: PlannedCase, session: Session): Promise<OpenCase> {
  const { redactor, judge, timeout, howToRecord = recordHint(planned.id) } = plan;
  const { id, identity, recordedAs } = planned;
  const { play, played, state } = createPlayer(
    session,
    { suite: plan.name, case: id, identity, recordedAs },
    redactor,
    howToRecord,
  );
  const scope: Scope = { play, ports: session.ports, redactor, judge, timeout, howToRecord };
  const placed = place(planned.assertions, redactor);
  return { scope, placed, played, state, subject: await planned.gather(scope, placed) };
}

function caseRunner(plan: Plan, session: Session): (planned: PlannedCase) => Promise<CaseRun> {
  const excuseOf = excuser(plan);
  const labels = new Map<AssertionOn<object>, Pick<Result, "hash" | "tolerance" | "external">>();

  function labelsOf(placed: Placed<object>): Pick<Result, "hash" | "tolerance" | "external"> {
    const { assertion } = placed;
    const found = labels.get(assertion) ?? {
      hash: hashAssertion(session.ports, assertion),
      ...(assertion.tolerance !== undefined && { tolerance: assertion.tolerance }),
      ...(checksOf(placed).some((check) => check.assertion.external) && { external: true }),
    };
    labels.set(assertion, found);
    return found;
  }

  return async (planned) => {
    const { scope, placed, subject, played, state } = await openCase(plan, planned, session);
    const verdicts = await Promise.all(placed.map((each) => evaluate(each, subject, scope)));
    const results = placed.map(
      (each, index): Result => ({
        suite: plan.name,
        case: planned.id,
        assertion: each.path,
        kind: each.assertion.kind,
        ...redactVerdict(verdicts[index] as Verdict, plan.redactor),
        ...labelsOf(each),
        ...excuseOf(planned.id, each.path, each.assertion.kind),
      }),
    );
    const slots = verdicts.some(isUnevaluable) ? undefined : [...played.keys()];
    const staleAs = session.mode === "replay" && results.some(isStale) ? state() : undefined;
    const shown = session.attach && (await subject.show?.(session.attach));
    return { suite: plan.name, case: planned.id, results, slots, staleAs, shown };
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
