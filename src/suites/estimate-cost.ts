// What the calls of a dry run should cost. It rests only on recordings that are there.
import { recordedUsage } from "../assertions/consult.js";
import { modelsOf } from "../assertions/judge-settings.js";
import { checksOf, place } from "../core/assertion.js";
import type { CallKind } from "../core/call.js";
import { casePath, parseCaseFile } from "../core/case-file.js";
import { isRecord } from "../core/json.js";
import { isPaid, sortOf } from "../core/limits.js";
import type { Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { billOf, priceOf, whyNoCost } from "../core/prices.js";
import type { Surveyed } from "../core/session.js";
import { mean, sum } from "../core/statistics.js";
import { groupBy } from "../core/text.js";
import { type ModelUsage, totalBill } from "../core/usage.js";

/** The calls of one suite and kind whose estimate rests on the same thing. */
export interface EstimatePart {
  suite: string;
  kind: CallKind;
  calls: number;
  /** Absent where there is nothing to go on. */
  cost?: number;
  /** What the cost rests on, or why there is none. */
  basis: string;
}

export interface Estimate {
  /** Of all the calls. Absent unless every part has one. */
  cost?: number;
  /** Calls to judges that will read the new outputs. A dry run cannot list them, and the parts include them. */
  judgeCalls: number;
  parts: EstimatePart[];
}

type Guess = Pick<EstimatePart, "cost" | "basis">;
type Wanted = Pick<Surveyed, "suite" | "variant" | "kind" | "model" | "earlier">;

/** An output that is not there yet has no judge calls to survey. One that is redone may come out the same. */
function judgeCallsAfter(plan: Plan, surveyed: readonly Surveyed[]): Wanted[] {
  const { judge } = plan;
  if (!judge) return [];
  const seats = modelsOf(judge).flatMap(({ model }) => Array<string>(judge.runs ?? 1).fill(model));
  const byCase = groupBy(surveyed, (each) => each.case);
  return plan.cases.flatMap(({ id, assertions }) => {
    const checks = place(assertions, plan.redactor).flatMap(checksOf);
    const models = checks.flatMap(({ assertion }) => (assertion.needsJudge ? seats : []));
    const takes = groupBy(byCase.get(id) ?? [], ({ variant, trial }) => `${trial} ${variant}`);
    return [...takes.values()].flatMap((calls): Wanted[] => {
      if (!calls.some(({ kind, isNew }) => kind !== "judge" && isNew)) return [];
      const judged = calls.filter(({ kind }) => kind === "judge");
      if (judged.length > 0) return judged.filter(({ isNew }) => !isNew);
      return models.map((model) => ({ suite: plan.name, kind: "judge", model }));
    });
  });
}

/** From the files, since no judge call is played behind a stale output. */
function judgeRecordings(ports: Ports, plan: Plan): ModelUsage[][] {
  return plan.cases.flatMap(({ id }) => {
    const path = casePath(ports, { suite: plan.name, case: id });
    return Object.values(parseCaseFile(ports.storage.read(path), path).slots).flatMap(({ recording }) => {
      const usage = isRecord(recording) && recordedUsage(recording.result);
      return usage ? [usage] : [];
    });
  });
}

function guesser(ports: Ports, plan: Plan, surveyed: readonly Surveyed[]): (call: Wanted) => Guess {
  const { prices, redactor } = plan;
  const bill = (used: readonly ModelUsage[]) => billOf(used, prices, redactor);
  const earlierOf = (calls: readonly Wanted[]): ModelUsage[][] =>
    calls.flatMap(({ earlier }) => (earlier ? [earlier] : []));
  /** The model may be what has changed since. */
  const today = (used: ModelUsage[], model: string | undefined): ModelUsage[] =>
    used.length === 1 && model !== undefined && priceOf(prices, model) ? [{ ...used[0], model }] : used;
  const asModel = (used: ModelUsage[], model: string | undefined): ModelUsage[] =>
    used.length === 1 ? [{ ...used[0], model, cost: undefined }] : [];

  function fromOthers(call: Wanted): Guess {
    const { kind, model } = call;
    if (model !== undefined && bill([{ model }]).cost === 0) return { cost: 0, basis: "a price of 0" };
    const ofKind = surveyed.filter((each) => each.kind === kind);
    const all = kind === "judge" ? judgeRecordings(ports, plan) : earlierOf(ofKind);
    const alike =
      kind === "judge"
        ? all.filter(([used]) => used?.model === model)
        : earlierOf(ofKind.filter((each) => sortOf(each) === sortOf(call))).map((used) => today(used, model));
    const costs = (some: ModelUsage[][]): number[] => some.flatMap((used) => bill(used).cost ?? []);
    const own = costs(alike);
    if (own.length > 0) return { cost: mean(own), basis: "the mean of recordings like them" };
    const others = model === undefined ? [] : costs(all.map((used) => asModel(used, model)));
    if (others.length > 0)
      return { cost: mean(others), basis: "the mean tokens of other recordings, at their own price" };
    const lacking = totalBill((alike.length > 0 ? alike : model === undefined ? [] : [[{ model }]]).map(bill));
    if (lacking.unpriced || alike.length > 0) return { basis: whyNoCost(lacking, kind) };
    return { basis: "nothing like them is recorded with its usage. Make a few first: record --stale --max-calls 5" };
  }

  const bySort = new Map<string, Guess>();
  return (call) => {
    const { cost } = bill(today(call.earlier ?? [], call.model));
    if (cost !== undefined) return { cost, basis: "their earlier recordings" };
    const guess = bySort.get(sortOf(call)) ?? fromOthers(call);
    bySort.set(sortOf(call), guess);
    return guess;
  };
}

const exact = (costs: readonly (number | undefined)[]): { cost?: number } =>
  costs.includes(undefined) ? {} : { cost: Number(sum(costs as number[]).toPrecision(12)) };

export function estimateCost(
  ports: Ports,
  plans: readonly Plan[],
  all: readonly Surveyed[],
  withJudges: boolean,
): Estimate {
  const bySuite = groupBy(all, ({ suite }) => suite);
  let judgeCalls = 0;
  const parts = plans.flatMap((plan) => {
    const surveyed = bySuite.get(plan.name) ?? [];
    const following = withJudges ? judgeCallsAfter(plan, surveyed) : [];
    judgeCalls += following.length;
    const guess = guesser(ports, plan, surveyed);
    const guesses = [...surveyed.filter(({ isNew, kind }) => isNew && isPaid(kind)), ...following].map((call) => ({
      kind: call.kind,
      ...guess(call),
    }));
    return [...groupBy(guesses, ({ kind, basis }) => `${kind} ${basis}`).values()].map((some): EstimatePart => {
      const { kind, basis } = some[0] as (typeof some)[number];
      return { suite: plan.name, kind, calls: some.length, ...exact(some.map(({ cost }) => cost)), basis };
    });
  });
  return { ...exact(parts.map(({ cost }) => cost)), judgeCalls, parts };
}
