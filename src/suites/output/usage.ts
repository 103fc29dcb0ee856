// What an output's call used of each model. This file imports nothing from Node.
import { type Origin, responseOf, usageOf } from "../../assertions/output/output.js";
import { isRecord, own } from "../../core/basics/json.js";
import { compareText, groupBy } from "../../core/basics/text.js";
import type { Prices } from "../../core/cost/prices.js";
import { type ModelUsage, USAGE_FIGURES, type Usage } from "../../core/cost/usage.js";
import { modelIn, usageIn } from "../../formats/responses/usage.js";

/** What a recording keeps of the reports of `run`. */
export interface Reported {
  usage?: Usage;
  /** Only where some report named a model. */
  byModel?: ModelUsage[];
}

export function added(reports: readonly Usage[]): Usage {
  const usage: Usage = {};
  for (const report of reports) {
    for (const name of USAGE_FIGURES) if (report[name] !== undefined) usage[name] = (usage[name] ?? 0) + report[name];
  }
  return usage;
}

export function reportedIn(reports: readonly ModelUsage[]): Reported {
  const usage = added(reports);
  const byModel = [...groupBy(reports, ({ model = "" }) => model)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([model, some]) => ({ ...added(some), ...(model && { model }) }));
  return { ...(Object.keys(usage).length > 0 && { usage }), ...(byModel.some(({ model }) => model) && { byModel }) };
}

/** The `model` of the variant, or else of the case's metadata. */
export function askedModel({ variant, metadata }: { variant?: unknown; metadata?: unknown }): string | undefined {
  const names = [variant, metadata].map((each) => isRecord(each) && each.model);
  return names.find((name): name is string => typeof name === "string" && name !== "");
}

const DATED = /^(.+)-(?:\d{4}-\d\d-\d\d|\d{8}|\d{4})$/;

/** A provider answers a request for an alias under the dated name that it stands for. */
function answeringModel(answered: string | undefined, asked: string | undefined, prices: Prices | undefined) {
  if (answered === undefined || asked === undefined) return answered ?? asked;
  return DATED.exec(answered)?.[1] === asked && !own(prices, answered) && own(prices, asked) ? asked : answered;
}

const isSpent = ({ inputTokens, outputTokens, cost }: Usage): boolean =>
  (inputTokens ?? outputTokens ?? cost) !== undefined;

export function usedBy(
  raw: unknown,
  source: Origin & Pick<Reported, "byModel"> & { variant?: unknown },
  prices: Prices | undefined,
): ModelUsage[] {
  const { byModel = [] } = source;
  const response = responseOf(raw);
  const answered = modelIn(response);
  const usual = answeringModel(answered, askedModel(source), prices);
  const parts = byModel.filter(isSpent);
  const counted = usageIn(response);
  const isReported = ({ model, inputTokens, outputTokens }: ModelUsage): boolean =>
    [undefined, answered, answered?.replace(DATED, "$1")].includes(model) ||
    (inputTokens === counted.inputTokens && outputTokens === counted.outputTokens);
  // A report of a search or an embedding must not hide what the answer itself cost.
  if (parts.length > 0 && isSpent(counted) && !parts.some(isReported)) parts.push(counted);
  if (parts.length > 1) return parts.map((part) => ({ ...part, model: part.model ?? usual }));
  const named = parts[0]?.model ?? byModel.find(({ model }) => model)?.model;
  const whole: ModelUsage = usageOf(response, source.usage);
  whole.model = named ?? whole.model ?? usual;
  return [whole];
}
