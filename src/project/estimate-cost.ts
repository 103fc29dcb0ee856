// Estimates what the calls of a dry run would cost, from the usage of the recordings that exist.
import { recordedUsage } from "../assertions/judge/consult.js";
import { modelsOf } from "../assertions/judge/settings.js";
import { embeddingUsage } from "../assertions/retrieval/embedding-similarity.js";
import { leafChecks, nameAssertions } from "../core/assertion.js";
import { isRecord } from "../core/basics/json.js";
import { groupBy } from "../core/basics/text.js";
import type { CallKind } from "../core/call-kinds.js";
import { isPaid } from "../core/call-kinds.js";
import { costGroup } from "../core/cost/limits.js";
import { billOf, whyNoCost } from "../core/cost/prices.js";
import { type Bill, type ModelUsage, totalBill } from "../core/cost/usage.js";
import { mean, sum } from "../core/gate/statistics.js";
import type { Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import type { SurveyedCall } from "../core/session.js";
import { casePath, parseCaseFile } from "../core/store/case-file.js";
import { playPlans } from "./engine.js";

/** The calls of one suite and kind whose estimate rests on the same thing. */
export interface EstimatePart {
  suite: string;
  kind: CallKind;
  calls: number;
  /** The cost is absent where there is nothing to estimate it from. */
  cost?: number;
  /** What the cost rests on, or why there is none. */
  basis: string;
}

export interface Estimate {
  /** The cost of all the calls. It is absent unless every part has one. */
  cost?: number;
  /** Calls to judges that will read the new outputs. A dry run cannot list them, and the parts include them. */
  judgeCalls: number;
  parts: EstimatePart[];
}

type Guess = Pick<EstimatePart, "cost" | "basis">;
type NewCall = Pick<SurveyedCall, "suite" | "variant" | "kind" | "model" | "earlier" | "changed">;

/**
 * Gives the judge calls that new outputs will bring. The dry run cannot list them: a missing output has no judge calls
 * yet, and the judge calls of an output that is made again look fresh.
 */
function judgeCallsAfter(plan: Plan, surveyed: readonly SurveyedCall[]): NewCall[] {
  const { judge } = plan;
  const seats = judge ? modelsOf(judge).flatMap(({ model }) => Array<string>(judge.runs ?? 1).fill(model)) : [];
  const byCase = groupBy(surveyed, (each) => each.case);
  return plan.cases.flatMap(({ id, assertions }) => {
    const checks = nameAssertions(assertions, plan.redactor).flatMap(leafChecks);
    const models = checks.flatMap(({ assertion }) => (assertion.needsJudge ? seats : (assertion.model ?? [])));
    const takes = groupBy(byCase.get(id) ?? [], ({ variant, trial }) => `${trial} ${variant}`);
    return [...takes.values()].flatMap((calls): NewCall[] => {
      if (!calls.some(({ kind, isNew }) => kind !== "judge" && isNew)) return [];
      const judged = calls.filter(({ kind }) => kind === "judge");
      if (judged.length > 0) return judged.filter(({ isNew }) => !isNew);
      return models.map((model) => ({ suite: plan.name, kind: "judge", model }));
    });
  });
}

/** Reads the usage of a plan's judge recordings from the files, since no judge call is played behind a stale output. */
function judgeRecordings(ports: Ports, plan: Plan): ModelUsage[][] {
  return plan.cases.flatMap(({ id }) => {
    const path = casePath(ports, { suite: plan.name, case: id });
    return Object.values(parseCaseFile(ports.storage.read(path), path).slots).flatMap(({ recording }) => {
      const usage = isRecord(recording) && (recordedUsage(recording.result) ?? embeddingUsage(recording.result));
      return usage ? [usage] : [];
    });
  });
}

/**
 * Lists the recorded calls of every case and variant, since those outside the selection are samples too. It runs no
 * assertion.
 */
async function surveyAll(ports: Ports, plan: Plan): Promise<SurveyedCall[]> {
  const surveyed: SurveyedCall[] = [];
  const onSurvey = (call: SurveyedCall): void => void surveyed.push(call);
  const cases = plan.cases.map((planned) => ({ ...planned, assertions: [] }));
  await playPlans([{ ...plan, cases }], ports, { mode: "record", dryRun: true, only: [], onSurvey });
  return surveyed;
}

/** Gives a call's usage as if this model had made it. A cost that the other model reported does not carry over. */
const asModel = (used: ModelUsage[], model: string): ModelUsage[] =>
  used.length !== 1 ? [] : used[0]?.model === model ? used : [{ ...used[0], model, cost: undefined }];

/** These inputs can name the model, so after a change to one the call may go to another model than it did. */
const MODEL_INPUTS = ["model", "variant", "metadata"];

function earlierOf({ earlier = [], changed = [], model }: NewCall): ModelUsage[] {
  const mayDiffer = model !== undefined && earlier.length === 1 && changed.some((name) => MODEL_INPUTS.includes(name));
  return mayDiffer ? asModel(earlier, model) : earlier;
}

/**
 * Gives a function that estimates one call: from its own earlier recording, or else from the plan's others. `plan` must
 * have all its cases.
 */
function callEstimator(ports: Ports, plan: Plan): (call: NewCall) => Promise<Guess> {
  const bill = (used: readonly ModelUsage[]): Bill => billOf(used, plan.prices, plan.redactor);
  const costs = (some: readonly ModelUsage[][]): number[] => some.flatMap((used) => bill(used).cost ?? []);
  let judged: ModelUsage[][] | undefined;
  let surveyed: SurveyedCall[] | undefined;

  async function samplesFor(call: NewCall): Promise<{ all: ModelUsage[][]; alike: ModelUsage[][] }> {
    if (call.kind === "judge") {
      judged ??= judgeRecordings(ports, plan);
      return { all: judged, alike: judged.filter(([used]) => used?.model === call.model) };
    }
    surveyed ??= await surveyAll(ports, plan);
    const all = surveyed.filter(({ kind, earlier }) => kind === call.kind && earlier);
    const alike = all.filter(({ variant, model }) => variant === call.variant && model === call.model);
    return { all: all.map(({ earlier = [] }) => earlier), alike: alike.map(earlierOf) };
  }

  async function fromOthers(call: NewCall): Promise<Guess> {
    const { kind, model } = call;
    if (bill([{ model }]).cost === 0) return { cost: 0, basis: "a price of 0" };
    const { all, alike } = await samplesFor(call);
    const own = costs(alike);
    if (own.length > 0) return { cost: mean(own), basis: "the mean of recordings like them" };
    const others = model === undefined ? [] : costs(all.map((used) => asModel(used, model)));
    if (others.length > 0) return { cost: mean(others), basis: "the mean of other recordings, at this model's price" };
    const lacking = totalBill((alike.length > 0 ? alike : [[{ model }]]).map(bill));
    if (lacking.unpriced || alike.length > 0) return { basis: whyNoCost(lacking, kind) };
    return { basis: "nothing like them is recorded with its usage. Make a few first: record --stale --max-calls 5" };
  }

  const bySort = new Map<string, Guess>();
  return async (call) => {
    const { cost } = bill(earlierOf(call));
    if (cost !== undefined) return { cost, basis: "their earlier recordings" };
    const guess = bySort.get(costGroup(call)) ?? (await fromOthers(call));
    bySort.set(costGroup(call), guess);
    return guess;
  };
}

/** Adds costs without the noise of floating point. There is no total if one of them is unknown. */
const totalCost = (costs: readonly (number | undefined)[]): { cost?: number } =>
  costs.includes(undefined) ? {} : { cost: Number(sum(costs as number[]).toPrecision(12)) };

/** Estimates the cost of `surveyed`, which are the calls of the selection. `plans` must have all their cases. */
export async function estimateCost(
  ports: Ports,
  plans: readonly Plan[],
  surveyed: readonly SurveyedCall[],
  withJudges: boolean,
): Promise<Estimate> {
  const bySuite = groupBy(surveyed, ({ suite }) => suite);
  const parts: EstimatePart[] = [];
  let judgeCalls = 0;
  for (const plan of plans) {
    const own = bySuite.get(plan.name) ?? [];
    const following = withJudges ? judgeCallsAfter(plan, own) : [];
    judgeCalls += following.length;
    const guess = callEstimator(ports, plan);
    const guesses: (Guess & Pick<NewCall, "kind">)[] = [];
    for (const call of [...own.filter(({ isNew, kind }) => isNew && isPaid(kind)), ...following])
      guesses.push({ kind: call.kind, ...(await guess(call)) });
    for (const some of groupBy(guesses, ({ kind, basis }) => `${kind} ${basis}`).values()) {
      const { kind, basis } = some[0] as (typeof some)[number];
      parts.push({ suite: plan.name, kind, calls: some.length, ...totalCost(some.map(({ cost }) => cost)), basis });
    }
  }
  return { ...totalCost(parts.map(({ cost }) => cost)), judgeCalls, parts };
}
