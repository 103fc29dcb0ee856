import { type AssertionOn, checksOf, hashAssertion, type Placed, place, type Scope } from "./assertion.js";
import type { Shown } from "./attachment.js";
import type { Play } from "./call.js";
import type { CaseKey } from "./case-file.js";
import { caseUsage } from "./case-usage.js";
import { mapPooled } from "./concurrency.js";
import { evaluate, type Subject } from "./evaluate.js";
import { nameGlob } from "./glob.js";
import { shortHash } from "./hash.js";
import { canonical } from "./json.js";
import type { Excuses, Plan, PlannedCase, Sample } from "./plan.js";
import { createPlayer, type Player, recordHint } from "./play.js";
import type { Ports } from "./ports.js";
import type { Redactor } from "./redact.js";
import { type Excuse, type PlayedKey, type Result, subjectOf } from "./result.js";
import type { Session } from "./session.js";
import { foldTrials, slotIn, type Take } from "./trials.js";
import type { CaseUsage } from "./usage.js";
import { type Finding, fail, isUnevaluable, type Kind, unevaluable, type Verdict } from "./verdict.js";

export interface CaseRun extends CaseKey {
  results: Result[];
  usage: CaseUsage[];
  /** For each of the suite's metrics, in each variant. */
  samples?: { metric: string; variant: string | undefined; trials: Sample[] }[];
  /** The slots that the case uses. Unknown after an unevaluable result, since one call can wait for another. */
  slots: string[] | undefined;
  /** Where a replay found it stale: the same only for the same recordings and inputs. */
  staleAs?: string | undefined;
  /** For each variant, its first trial that did not pass, or else its first. */
  shown: (Shown & { at: PlayedKey })[];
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

export interface OpenCase {
  scope: Scope;
  placed: Placed<object>[];
  subject: Subject<object>;
}

function playerOf(plan: Plan, { id, identity, recordedAs }: PlannedCase, session: Session): Player {
  const key = { suite: plan.name, case: id, identity, recordedAs };
  return createPlayer(session, key, plan.redactor, plan.howToRecord ?? recordHint(id), plan.prices);
}

function scopeOf(plan: Plan, planned: PlannedCase, ports: Ports, player: Player, take: Take): Scope {
  const { redactor, judge, prices, timeout, howToRecord = recordHint(planned.id) } = plan;
  const play: Play = (call) => player.play({ ...call, take, slot: slotIn(take, call.slot) });
  return { play, case: planned.id, take, ports, redactor, judge, prices, timeout, howToRecord };
}

/** Gathers the evidence of a case's first trial, in its first variant. */
export async function openCase(plan: Plan, planned: PlannedCase, session: Session): Promise<OpenCase> {
  const take = { variant: planned.variants?.[0], trial: 0 };
  const scope = scopeOf(plan, planned, session.ports, playerOf(plan, planned, session), take);
  const placed = place(planned.assertions, plan.redactor);
  return { scope, placed, subject: await planned.gather(scope, placed) };
}

interface Trial {
  scope: Scope;
  subject: Subject<object>;
  /** For each assertion: its verdict, and a hash of what that rests on. */
  outcomes: { verdict: Verdict; recorded: string | undefined }[];
}

async function runTrial(planned: PlannedCase, placed: Placed<object>[], scope: Scope): Promise<Trial> {
  const subject = await planned.gather(scope, placed);
  const { digest } = subject;
  async function outcomeOf(each: Placed<object>): Promise<Trial["outcomes"][number]> {
    const isBudget =
      digest && checksOf(each).some(({ assertion }) => assertion.reads === "stored" && assertion.kind === "rule");
    const answers = isBudget ? [canonical(subject.usage?.() ?? {})] : [];
    const play: Play = async (call) => {
      const played = await scope.play(call);
      if (digest && !isUnevaluable(played)) answers.push(canonical([call.slot, played.result]));
      return played;
    };
    const verdict = await evaluate(each, subject, digest ? { ...scope, play } : scope);
    return {
      verdict,
      recorded: answers.length > 0 ? shortHash(scope.ports, [digest, ...answers.sort()].join()) : digest,
    };
  }
  return { scope, subject, outcomes: await Promise.all(placed.map(outcomeOf)) };
}

function withoutFault(verdict: Verdict, countsAgainstModel: boolean): Verdict {
  if (!isUnevaluable(verdict) || !verdict.isModelsFault) return verdict;
  return countsAgainstModel
    ? fail(`malformed output: ${verdict.message}`)
    : unevaluable(verdict.cause, verdict.message);
}

function caseRunner(plan: Plan, session: Session): (planned: PlannedCase) => Promise<CaseRun> {
  const { ports } = session;
  const excuseOf = excuser(plan);
  const labels = new Map<AssertionOn<object>, Pick<Result, "hash" | "tolerance" | "external">>();

  function labelsOf(placed: Placed<object>): Pick<Result, "hash" | "tolerance" | "external"> {
    const { assertion } = placed;
    const found = labels.get(assertion) ?? {
      hash: hashAssertion(ports, assertion),
      ...(assertion.tolerance !== undefined && { tolerance: assertion.tolerance }),
      ...(checksOf(placed).some((check) => check.assertion.external) && { external: true }),
    };
    labels.set(assertion, found);
    return found;
  }

  function counted(verdict: Verdict, { trials = 1 }: PlannedCase, variant: string | undefined): Verdict {
    const isSampled = trials > 1 || variant !== undefined || plan.gate !== undefined;
    return redactVerdict(withoutFault(verdict, isSampled), plan.redactor);
  }

  function samplesOf(planned: PlannedCase, variant: string | undefined, placed: Placed<object>[], trials: Trial[]) {
    return (plan.metrics ?? []).map(async ({ rule, sample }) => {
      const samples = trials.map(({ scope, subject, outcomes }) => {
        const checks = placed.map(({ path, assertion }, index) => ({
          assertion: path,
          verdict: counted(outcomes[index]?.verdict as Verdict, planned, variant),
          isExcused: excuseOf(planned.id, path, assertion.kind) !== undefined,
        }));
        const [usage = {}] = caseUsage(plan, { suite: plan.name, case: planned.id }, [subject], []);
        return sample({ case: planned.id, evidence: subject.evidence, usage, checks }, scope);
      });
      return { metric: rule.name, variant, trials: await Promise.all(samples) };
    });
  }

  function resultOf(
    planned: PlannedCase,
    variant: string | undefined,
    each: Placed<object>,
    outcomes: Trial["outcomes"],
  ): Result {
    const { passRate = 1 } = planned;
    const verdicts = outcomes.map(({ verdict }) => counted(verdict, planned, variant));
    const own = labelsOf(each);
    const isRecorded = outcomes.every(({ recorded }) => recorded !== undefined);
    const { path, assertion } = each;
    const result: Result = Object.assign(
      subjectOf({ suite: plan.name, case: planned.id, variant, assertion: path, kind: assertion.kind }),
      verdicts.length > 1 ? foldTrials(verdicts, passRate) : (verdicts[0] as Verdict),
      own,
    );
    if (verdicts.length > 1 && passRate < 1) result.hash = shortHash(ports, `${own.hash} ${passRate}`);
    if (isRecorded) result.recorded = outcomes.map(({ recorded }) => recorded).join(" ");
    if (plan.gate) result.gate = plan.gate;
    return Object.assign(result, excuseOf(planned.id, path, assertion.kind));
  }

  return async (planned) => {
    const key = { suite: plan.name, case: planned.id };
    const player = playerOf(plan, planned, session);
    const placed = place(planned.assertions, plan.redactor);
    const played = await Promise.all(
      (planned.variants ?? [undefined]).map(async (variant) => {
        const scopes = Array.from({ length: planned.trials ?? 1 }, (_, trial) =>
          scopeOf(plan, planned, ports, player, { variant, trial }),
        );
        const at = { ...key, ...(variant !== undefined && { variant }) };
        const trials = await Promise.all(scopes.map((scope) => runTrial(planned, placed, scope)));
        const subjects = trials.map(({ subject }) => subject);
        return { at, trials, usage: caseUsage(plan, at, subjects, plan.prices ? await player.judged(variant) : []) };
      }),
    );
    const results = played.flatMap(({ at: { variant }, trials }) =>
      placed.map((each, index) =>
        resultOf(
          planned,
          variant,
          each,
          trials.map(({ outcomes }) => outcomes[index] as Trial["outcomes"][number]),
        ),
      ),
    );
    const has = (trial: Trial, test: (verdict: Verdict) => boolean): boolean =>
      trial.outcomes.some(({ verdict }) => test(verdict));
    const { attach } = session;
    const shown = (attach ? played : []).map(async ({ at, trials }) => {
      const telling = trials.find((trial) => has(trial, ({ status }) => status !== "pass")) ?? trials[0];
      return { at, ...(await telling?.subject.show?.(attach ?? [])) };
    });
    const isSettled = !played.some(({ trials }) => trials.some((trial) => has(trial, isUnevaluable)));
    return {
      ...key,
      results,
      usage: played.flatMap(({ usage }) => usage),
      ...(plan.metrics && {
        samples: await Promise.all(played.flatMap(({ at, trials }) => samplesOf(planned, at.variant, placed, trials))),
      }),
      slots: isSettled ? [...player.played.keys()] : undefined,
      staleAs: session.mode === "replay" && results.some(isStale) ? player.state() : undefined,
      shown: await Promise.all(shown),
    };
  };
}

/** Plays every case of the plans, and evaluates its assertions. */
export function runPlans(plans: readonly Plan[], session: Session): Promise<CaseRun[]> {
  const tasks = plans.flatMap((plan) => {
    const run = caseRunner(plan, session);
    return plan.cases.map((planned) => () => run(planned));
  });
  // More cases are open than calls may run, so that cases waiting for the judge do not leave the app idle.
  return mapPooled(tasks, session.concurrency * 4, async (task) => {
    const run = await task();
    session.onCase?.(run);
    return run;
  });
}
