// Works out the tokens and the cost of an output, for each model, from the provider's response and from what `run`
// passed to `report()`. This file imports nothing from Node.
import { type Origin, responseOf, usageOf } from "../../assertions/output/output.js";
import { isRecord, ownValue } from "../../core/basics/json.js";
import { compareText, groupBy } from "../../core/basics/text.js";
import type { Prices } from "../../core/cost/prices.js";
import { type ModelUsage, USAGE_FIGURES, type Usage } from "../../core/cost/usage.js";
import { modelIn, usageIn } from "../../formats/responses/usage.js";

/** What a recording keeps of the calls of `report()`. */
export interface Reported {
  usage?: Usage | undefined;
  /** The usage of each model. It is present only where some report named a model. */
  byModel?: ModelUsage[];
}

export function sumUsage(reports: readonly Usage[]): Usage {
  const usage: Usage = {};
  for (const report of reports) {
    for (const name of USAGE_FIGURES) if (report[name] !== undefined) usage[name] = (usage[name] ?? 0) + report[name];
  }
  return usage;
}

/**
 * Joins the app's reports with what its requests used. An app may report the same tokens that its requests show, so a
 * report about one of their models, or about no model, keeps only its cost and latency.
 */
export function withRequests(reports: readonly ModelUsage[], requests: readonly ModelUsage[]): readonly ModelUsage[] {
  if (!requests.some(hasFigures)) return reports;
  const undated = (model = ""): string => model.replace(DATED, "$1");
  const repeats = ({ model }: ModelUsage): boolean =>
    model === undefined || requests.some((request) => undated(request.model) === undated(model));
  const { cost, latency } = sumUsage(reports.filter(repeats));
  // A reported cost stands for all of the requests, which must then not be priced again.
  const priced = requests.map((request, at) =>
    cost === undefined ? request : { ...request, cost: at === 0 ? cost : 0 },
  );
  return [...reports.filter((report) => !repeats(report)), ...priced, { latency }];
}

/** Adds up the tokens and the cost of the reports. A latency is left out, since it differs on every run. */
export function reportedFigures(reports: readonly ModelUsage[]): Usage | undefined {
  const { latency: _latency, ...figures } = sumUsage(reports);
  return hasFigures(figures) ? figures : undefined;
}

export function summarizeReports(reports: readonly ModelUsage[]): Reported {
  const usage = sumUsage(reports);
  const byModel = [...groupBy(reports, ({ model = "" }) => model)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([model, some]) => ({ ...sumUsage(some), ...(model && { model }) }));
  return { ...(Object.keys(usage).length > 0 && { usage }), ...(byModel.some(({ model }) => model) && { byModel }) };
}

/** Gives the model that the case asks for: the `model` of its variant, or else of its metadata. */
export function askedModel({ variant, metadata }: { variant?: unknown; metadata?: unknown }): string | undefined {
  const names = [variant, metadata].map((each) => isRecord(each) && each.model);
  return names.find((name): name is string => typeof name === "string" && name !== "");
}

const DATED = /^(.+)-(?:\d{4}-\d\d-\d\d|\d{8}|\d{4})$/;

/**
 * Chooses the name under which a response is priced. A provider answers a request for an alias under the dated name
 * that the alias stands for, so the alias is used where only it has a price.
 */
function pricedModel(answered: string | undefined, asked: string | undefined, prices: Prices | undefined) {
  if (answered === undefined || asked === undefined) return answered ?? asked;
  return DATED.exec(answered)?.[1] === asked && !ownValue(prices, answered) && ownValue(prices, asked)
    ? asked
    : answered;
}

/** Gives the usage of a request under the alias that it asked for, where only the alias has a price. */
export const underPricedName = (used: ModelUsage, prices: Prices | undefined): ModelUsage => ({
  ...used,
  model: pricedModel(used.model, used.model?.replace(DATED, "$1"), prices),
});

const hasFigures = ({ inputTokens, outputTokens, cost }: Usage): boolean =>
  (inputTokens ?? outputTokens ?? cost) !== undefined;

/** Gives the usage of each model. The response's own figures are added unless a report already covers them. */
export function usageByModel(
  raw: unknown,
  source: Origin & Pick<Reported, "byModel"> & { variant?: unknown },
  prices: Prices | undefined,
): ModelUsage[] {
  const reported = source.byModel ?? [];
  const byModel = source.activity ? reported.map((used) => underPricedName(used, prices)) : reported;
  const response = responseOf(raw);
  const answered = modelIn(response);
  const usual = pricedModel(answered, askedModel(source), prices);
  const parts = byModel.filter(hasFigures);
  // The requests include the one that gave this response.
  const counted = source.activity ? {} : usageIn(response);
  const isReported = ({ model, inputTokens, outputTokens }: ModelUsage): boolean =>
    [undefined, answered, answered?.replace(DATED, "$1")].includes(model) ||
    (inputTokens === counted.inputTokens && outputTokens === counted.outputTokens);
  // A report of a search or an embedding must not hide what the answer itself cost.
  if (parts.length > 0 && hasFigures(counted) && !parts.some(isReported)) parts.push(counted);
  if (parts.length > 1) return parts.map((part) => ({ ...part, model: part.model ?? usual }));
  const named = parts[0]?.model ?? byModel.find(({ model }) => model)?.model;
  const whole: ModelUsage = usageOf(response, source.usage);
  whole.model = named ?? whole.model ?? usual;
  return [whole];
}

/** How many reports and requests there were when a turn of a conversation started. */
export type TurnStart = [reports: number, requests: number];

/** Sums up what each turn used. Where the app's requests are seen, a turn that made none used nothing. */
export function summarizeTurns(
  starts: readonly TurnStart[],
  reports: readonly ModelUsage[],
  requests: readonly ModelUsage[],
): Reported[] {
  return starts.map(([firstReport, firstRequest], at) => {
    const [endReport, endRequest] = starts[at + 1] ?? [];
    const [own, asked] = [reports.slice(firstReport, endReport), requests.slice(firstRequest, endRequest)];
    const isFree = requests.length > 0 && asked.length === 0 && !own.some(hasFigures);
    return summarizeReports(isFree ? [...own, { inputTokens: 0, outputTokens: 0, cost: 0 }] : withRequests(own, asked));
  });
}
