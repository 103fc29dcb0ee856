import {
  type AssertionOn,
  checksOf,
  hashAssertion,
  type Placed,
  place,
  type Scope,
  scoreRulesOf,
} from "./assertion.js";
import type { Shown } from "./attachment.js";
import { isThenable, mapPooled } from "./basics/concurrency.js";
import { nameGlob } from "./basics/glob.js";
import { shortHash } from "./basics/hash.js";
import { canonical } from "./basics/json.js";
import type { Play } from "./call.js";
import { caseUsage } from "./cost/case-usage.js";
import type { CaseUsage } from "./cost/usage.js";
import { evaluate, type Subject } from "./evaluate.js";
import { type Excuses, type Plan, type PlannedCase, type Sample, variantsOf } from "./plan.js";
import { createPlayer, type Player, recordHint } from "./play.js";
import type { Ports } from "./ports.js";
import { type Answer, recordedHash, withEarlierInputs } from "./redaction/cleaning.js";
import type { Redactor } from "./redaction/redact.js";
import { type Excuse, type PlayedKey, type Result, subjectOf } from "./result.js";
import type { Session } from "./session.js";
import type { CaseKey } from "./store/case-file.js";
import { foldTrials, isStatistical, slotIn, type Take } from "./trials.js";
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
  if ((message ?? reason ?? findings) === undefined) return verdict;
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
  if (advisory.length + waivers.length === 0) return () => undefined;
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
  const code = plan.codeOf?.bind(plan, planned);
  return { play, case: planned.id, take, ports, redactor, judge, prices, timeout, howToRecord, ...(code && { code }) };
}

/** Gathers the evidence of a case's first trial, in its first variant. */
export async function openCase(plan: Plan, planned: PlannedCase, session: Session): Promise<OpenCase> {
  const take = { variant: planned.variants?.[0], trial: 0 };
  const scope = scopeOf(plan, planned, session.ports, playerOf(plan, planned, session), take);
  const placed = place(planned.assertions, plan.redactor);
  return { scope, placed, subject: await planned.gather(scope, placed) };
}

/** An assertion's verdict, and a hash of what that rests on. */
interface Outcome {
  verdict: Verdict;
  recorded: string | undefined;
}

interface Trial {
  scope: Scope;
  subject: Subject<object>;
  outcomes: Outcome[];
}

const isBudget = (placed: Placed<object>): boolean =>
  checksOf(placed).some(({ assertion }) => assertion.reads === "stored" && assertion.kind === "rule");

function outcomeOf(placed: Placed<object>, subject: Subject<object>, scope: Scope): Outcome | Promise<Outcome> {
  const { digest } = subject;
  const facts = digest && isBudget(placed) ? [canonical(subject.usage?.() ?? {})] : [];
  const answers: Answer[] = [];
  const play: Play = async (call) => {
    const played = await scope.play(withEarlierInputs(call, subject.sameAs));
    if (!isUnevaluable(played)) answers.push({ ...played, slot: call.slot });
    return played;
  };
  const withHash = (verdict: Verdict): Outcome => ({
    verdict,
    recorded: digest && recordedHash(scope.ports, digest, answers, facts),
  });
  const verdict = evaluate(placed, subject, digest ? { ...scope, play } : scope);
  return isThenable(verdict) ? verdict.then(withHash) : withHash(verdict);
}

async function runTrial(planned: PlannedCase, placed: Placed<object>[], scope: Scope): Promise<Trial> {
  const subject = await planned.gather(scope, placed);
  const outcomes = placed.map((each) => outcomeOf(each, subject, scope));
  return {
    scope,
    subject,
    outcomes: outcomes.some(isThenable) ? await Promise.all(outcomes) : (outcomes as Outcome[]),
  };
}

const has = ({ outcomes }: Trial, test: (verdict: Verdict) => boolean): boolean =>
  outcomes.some(({ verdict }) => test(verdict));

function withoutFault(verdict: Verdict, countsAgainstModel: boolean): Verdict {
  if (!isUnevaluable(verdict) || !verdict.isModelsFault) return verdict;
  if (!countsAgainstModel) return unevaluable(verdict.cause, verdict.message);
  const message = `malformed output: ${verdict.message}`;
  return { ...fail(message), findings: [{ id: "malformed", message, inMessage: true }] };
}

type Labels = Pick<Result, "hash" | "tolerance" | "toleratesFlip" | "revision" | "external">;

function caseRunner(plan: Plan, session: Session): (planned: PlannedCase) => Promise<CaseRun> {
  const { ports } = session;
  const excuseOf = excuser(plan);
  const labels = new Map<AssertionOn<object>, Labels>();

  function labelsOf(placed: Placed<object>): Labels {
    const { assertion } = placed;
    const known = labels.get(assertion);
    if (known) return known;
    const revision = Math.max(...checksOf(placed).map((check) => check.assertion.revision ?? 1));
    const made: Labels = {
      hash: hashAssertion(ports, assertion),
      ...scoreRulesOf(assertion),
      ...(revision > 1 && { revision }),
      ...(checksOf(placed).some((check) => check.assertion.external) && { external: true }),
    };
    labels.set(assertion, made);
    return made;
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
    outcomes: Outcome[],
  ): Result {
    const { path, assertion } = each;
    const { verdict, recorded } = outcomes[0] as Outcome;
    const result = subjectOf({
      suite: plan.name,
      case: planned.id,
      variant,
      assertion: path,
      kind: assertion.kind,
    }) as Result;
    if (outcomes.length === 1) {
      Object.assign(result, counted(verdict, planned, variant), labelsOf(each));
      if (recorded !== undefined) result.recorded = recorded;
    } else {
      const { passRate = 1 } = planned;
      const verdicts = outcomes.map((outcome) => counted(outcome.verdict, planned, variant));
      const hashes = outcomes.map((outcome) => outcome.recorded);
      Object.assign(result, foldTrials(verdicts, passRate), labelsOf(each));
      if (passRate < 1) result.hash = shortHash(ports, `${result.hash} ${passRate}`);
      if (!hashes.includes(undefined)) result.recorded = hashes.join(" ");
    }
    if (isStatistical(plan.gate, outcomes.length)) result.gate = "statistical";
    return Object.assign(result, excuseOf(planned.id, path, assertion.kind));
  }

  return async (planned) => {
    const player = playerOf(plan, planned, session);
    const placed = place(planned.assertions, plan.redactor);
    const variants = variantsOf(planned);
    const { trials: times = 1 } = planned;
    const started: Promise<Trial>[] = [];
    for (const variant of variants) {
      for (let trial = 0; trial < times; trial++)
        started.push(runTrial(planned, placed, scopeOf(plan, planned, ports, player, { variant, trial })));
    }
    const all = await Promise.all(started);
    const run: CaseRun = { suite: plan.name, case: planned.id, results: [], usage: [], slots: undefined, shown: [] };
    for (const [index, variant] of variants.entries()) {
      const trials = all.slice(index * times, (index + 1) * times);
      const at: PlayedKey = { suite: plan.name, case: planned.id };
      if (variant !== undefined) at.variant = variant;
      placed.forEach((each, position) => {
        const outcomes = trials.map(({ outcomes }) => outcomes[position] as Outcome);
        run.results.push(resultOf(planned, variant, each, outcomes));
      });
      const subjects = trials.map(({ subject }) => subject);
      run.usage.push(...caseUsage(plan, at, subjects, plan.prices ? await player.judged(variant) : []));
      if (session.attach) {
        const telling = trials.find((trial) => has(trial, ({ status }) => status !== "pass")) ?? (trials[0] as Trial);
        run.shown.push({ at, ...(await telling.subject.show?.(session.attach)) });
      }
      if (plan.metrics)
        run.samples = [...(run.samples ?? []), ...(await Promise.all(samplesOf(planned, variant, placed, trials)))];
    }
    if (!all.some((trial) => has(trial, isUnevaluable))) run.slots = [...player.played.keys()];
    else if (session.mode === "replay" && run.results.some(isStale)) run.staleAs = player.state();
    return run;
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
