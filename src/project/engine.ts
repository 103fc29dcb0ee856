// The one door to the engine. Every session is made here, and every command, server job and library function plays its
// plans through these functions. This file imports nothing from Node.
import { type NamedAssertion, nameAssertions, type Scope } from "../core/assertion.js";
import { memoize } from "../core/basics/memo.js";
import type { Play } from "../core/call.js";
import { isPaid } from "../core/call-kinds.js";
import { createLimiter, type Limiter, UNMETERED } from "../core/cost/limits.js";
import { evaluate, type Gathered } from "../core/evaluate.js";
import type { Plan, PlannedCase } from "../core/plan.js";
import { createPlayer } from "../core/play.js";
import type { Ports } from "../core/ports.js";
import { type CaseRun, runPlans } from "../core/run.js";
import { startCase, type Trial } from "../core/run-trial.js";
import { createSession, type Session, type SessionOptions } from "../core/session.js";
import type { TrialKey } from "../core/trials.js";
import type { Verdict } from "../core/verdict.js";
import { type Budget, requireJudgePrices } from "./budget.js";
import { withStrictSnapshots } from "./snapshots.js";

export interface PlayOptions extends SessionOptions, Budget {
  /** Gives a reason once no more calls may start. An app that is under way may still make its requests. */
  whyTooLate?: (() => string | undefined) | undefined;
  /** `playPlans` shows it the evidence of each case before that is freed. */
  onTrials?: ((ended: EndedCase) => void) | undefined;
}

export interface EndedCase {
  plan: Plan;
  planned: PlannedCase;
  run: CaseRun;
  trials: readonly Trial[];
}

/** Makes a session that keeps to the budget. It throws, before anything is spent, where `maxCost` is given and a judge of the plans has no price. */
function openSession(plans: readonly Plan[], ports: Ports, options: PlayOptions): Session {
  const { mode, only, maxCost, shared } = options;
  if (mode !== "replay" && maxCost !== undefined && (only?.includes("judge") ?? true)) requireJudgePrices(plans);
  const limiter = shared ?? createLimiter(options);
  // `record` can go on later from where it stopped. Elsewhere, stopping a free tool would waste what was paid for.
  const countsTools = mode === "record" && !shared;
  const withheld = new Map(plans.map((plan) => [plan.name, plan.withheld]));
  const admit: Limiter = async (call) => {
    const ban = withheld.get(call.suite);
    if (ban?.kinds.includes(call.kind)) return { refused: ban.reason };
    const tooLate = call.kind === "request" || call.isRemainder ? undefined : options.whyTooLate?.();
    if (tooLate !== undefined) return { refused: tooLate };
    return countsTools || isPaid(call.kind) ? limiter(call) : UNMETERED;
  };
  return { ...createSession(ports, options), admit };
}

/** Plays every case of the plans and gives its results. The evidence is freed as each case ends. */
export function playPlans(plans: readonly Plan[], ports: Ports, options: PlayOptions): Promise<CaseRun[]> {
  const byName = new Map(plans.map((plan) => [plan.name, plan]));
  const casesOf = memoize(({ cases }: Plan) => new Map(cases.map((planned) => [planned.id, planned])));
  return runPlans(plans, openSession(plans, ports, options), (given, trials) => {
    const plan = byName.get(given.suite) as Plan;
    const planned = casesOf(plan).get(given.case) as PlannedCase;
    const run = { ...given, results: withStrictSnapshots(given.results, planned) };
    options.onTrials?.({ plan, planned, run, trials });
    return run;
  });
}

export interface RunWithEvidence<S> extends CaseRun {
  /** The evidence that the results rest on, for each trial, variant by variant. */
  trials: (S & TrialKey)[];
}

/** Plays the plans as `playPlans` does, and keeps the evidence, in the type that their sort gives it. */
export function playWithEvidence<S extends Gathered<object>>(
  plans: readonly Plan<object, S>[],
  ports: Ports,
  options: PlayOptions,
): Promise<RunWithEvidence<S>[]> {
  return runPlans(plans, openSession(plans, ports, options), (run, trials) => ({
    ...run,
    trials: trials.map(({ gathered, scope }) => ({ ...gathered, trial: 0, ...scope.trialKey })),
  }));
}

/** A case whose evidence has been gathered, and whose assertions the caller evaluates as it needs them. */
export interface OpenCase<E extends object = object, S extends Gathered<object> = Gathered<E>> {
  planned: PlannedCase<E, S>;
  scope: Scope;
  named: NamedAssertion<E>[];
  gathered: S;
  /** Evaluates an assertion on any evidence. Its own calls are replayed, unless `play` is given to make them. */
  evaluate(named: NamedAssertion<object>, gathered: Gathered<object>, play?: Play): Verdict | Promise<Verdict>;
}

/** Replays the first trial of each case, in its first variant. It makes no call and evaluates no assertion. */
export async function openCases<E extends object, S extends Gathered<object>>(
  plan: Plan<E, S>,
  ports: Ports,
): Promise<OpenCase<E, S>[]> {
  const session = openSession([plan], ports, { mode: "replay" });
  const opened: OpenCase<E, S>[] = [];
  for (const planned of plan.cases) {
    const scope = startCase(plan, planned, session).scopeOf({ variant: planned.variants?.[0], trial: 0 });
    const named = nameAssertions(planned.assertions, plan.redactor);
    opened.push({
      planned,
      scope,
      named,
      gathered: await planned.gather(scope, named),
      evaluate: (each, gathered, play) => evaluate(each, gathered, play ? { ...scope, play } : scope),
    });
  }
  return opened;
}

/** Evaluates assertions on evidence that belongs to no case. An assertion that tries to make a call is unevaluable. */
export function evaluateOffline(
  plan: Plan,
  ports: Ports,
  named: readonly NamedAssertion<object>[],
  evidence: object,
): Promise<Verdict[]> {
  const play = (): never => {
    throw new Error("no call can be made here");
  };
  return Promise.all(named.map((each) => evaluate(each, { evidence }, { ...plan, ports, play, howToRecord: "" })));
}

/** Makes calls that are no part of a case's run. They are limited, priced and reported like any other, and never stored. */
export interface LiveCalls {
  /** How many calls of one kind run at once. */
  concurrency: number;
  /** Gives a new `Play` for a case. One `Play` makes the call of a slot only once. */
  playFor(plan: Pick<Plan, "name" | "redactor" | "prices">, caseId: string): Play;
}

/** `plans` are those whose judges the calls may ask. */
export function openLiveCalls(plans: readonly Plan[], ports: Ports, options: Omit<PlayOptions, "mode">): LiveCalls {
  const session = openSession(plans, ports, { ...options, mode: "live" });
  return {
    concurrency: session.concurrency,
    playFor: ({ name, redactor, prices }, id) =>
      createPlayer(session, { suite: name, case: id }, redactor, "", prices).play,
  };
}
