// Exact measures of a retriever, which compare the ids that it returned with those that are known to be relevant.
// They are defined as in trec_eval. An id that comes again takes up a rank, and counts only the first time.
import { percent } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { scored, unevaluable } from "../../core/verdict.js";
import { idOf, verdictFrom } from "../findings.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion } from "../output/output.js";
import { scoreLimits } from "../output/similarity.js";
import { passageId, retrieved } from "./passages.js";

export interface RankingOptions {
  /** Only the first `k` passages count. */
  k: number;
  /** The least score that passes, above 0 and up to 1. Default 1. */
  threshold?: number;
  /** A larger drop from the baseline's score blocks, even above the threshold. */
  tolerance?: number;
}

type Ids = string | number | readonly (string | number)[];

const relevantIds = v.oneOrSome(v.either(Number.isSafeInteger, v.withSchema({ type: "integer" }, String), v.text));
const cutOptions = v.shape({
  k: v.wholeFrom(1),
  ...scoreLimits.members,
  threshold: v.optional(scoreLimits.members.threshold),
});
const rankOptions = v.shape({ ...cutOptions.members, k: v.optional(cutOptions.members.k) });

interface Measure {
  id: string;
  name: string;
  /** `ranks` has the rank of each relevant id that was retrieved, counted from 1. */
  score(ranks: readonly number[], relevant: number): number;
  describe(ranks: readonly number[], relevant: number): string;
  /** Each relevant id that is absent is a finding, so that a known failure cannot hide the loss of another. */
  listsAbsent?: true;
}

function ranking(measure: Measure, context: string, given: Ids, options: v.Checked<typeof rankOptions>): Assertion {
  const passages = retrieved(context, `${measure.name}: context`);
  const relevant = [...new Set(relevantIds(given, `${measure.name}: relevant`))].sort();
  const { k, threshold = 1, tolerance } = options;
  return {
    id: measure.id,
    kind: "exact",
    params: { context: passages.written, relevant, k, threshold },
    tolerance,
    check(output) {
      const ids = passages.read(output).slice(0, k).map(passageId);
      if (ids.includes(undefined)) {
        const advice = "Name the field that holds it, as in {{output.context[*].metadata.source}}";
        return unevaluable("malformed", `passage ${ids.indexOf(undefined) + 1} has no id. ${advice}`);
      }
      const ranks = relevant.map((id) => ids.indexOf(id) + 1).filter((rank) => rank > 0);
      const score = measure.score(ranks, relevant.length);
      const found = ids.length === 0 ? "nothing was retrieved" : measure.describe(ranks, relevant.length);
      const verdict = scored(score, threshold, `${found}: ${percent(score)}, minimum ${percent(threshold)}`);
      if (verdict.status === "pass" || !measure.listsAbsent) return verdict;
      const absent = relevant.filter((id) => !ids.includes(id));
      const findings = absent.map((id) => ({ id: idOf("absent", id), message: `"${id}" is not among them` }));
      return { ...verdictFrom(findings, verdict.message, 0), score };
    },
  };
}

/**
 * The share of the relevant ids that are among the first `k` passages.
 *
 * @example recallAtK("{{output.context}}", ["returns-1", "returns-2"], { k: 5 })
 */
export function recallAtK(context: string, relevant: Ids, options: RankingOptions): Assertion {
  const checked = cutOptions(options ?? {}, "recallAtK: options");
  const measure: Measure = {
    id: "recall-at-k",
    name: "recallAtK",
    score: (ranks, wanted) => ranks.length / wanted,
    describe: (ranks, wanted) => `the first ${checked.k} have ${ranks.length} of ${wanted} relevant`,
    listsAbsent: true,
  };
  return ranking(measure, context, relevant, checked);
}

/**
 * The share of the first `k` places that hold a relevant id. A place that is left empty holds none.
 *
 * @example precisionAtK("{{output.context}}", ["returns-1", "returns-2"], { k: 4, threshold: 0.5 })
 */
export function precisionAtK(context: string, relevant: Ids, options: RankingOptions): Assertion {
  const checked = cutOptions(options ?? {}, "precisionAtK: options");
  const measure: Measure = {
    id: "precision-at-k",
    name: "precisionAtK",
    score: (ranks) => ranks.length / checked.k,
    describe: (ranks) => `the first ${checked.k} have ${ranks.length} relevant`,
  };
  return ranking(measure, context, relevant, checked);
}

/**
 * One over the rank of the first relevant passage, or 0 where there is none.
 *
 * @example reciprocalRank("{{output.context}}", "returns-1", { threshold: 0.5 })
 */
export function reciprocalRank(context: string, relevant: Ids, options: Partial<RankingOptions> = {}): Assertion {
  const measure: Measure = {
    id: "reciprocal-rank",
    name: "reciprocalRank",
    score: (ranks) => (ranks.length === 0 ? 0 : 1 / Math.min(...ranks)),
    describe: (ranks) => (ranks.length === 0 ? "none is relevant" : `the first relevant is at ${Math.min(...ranks)}`),
  };
  return ranking(measure, context, relevant, rankOptions(options, "reciprocalRank: options"));
}

const ARGUMENTS = { args: { context: retrieved, relevant: relevantIds }, fromOutput: ["context"] };

addDataForm(recallAtK, {
  description: "The share of the relevant ids that are among the first k passages.",
  ...ARGUMENTS,
  options: cutOptions,
});

addDataForm(precisionAtK, {
  description: "The share of the first k places that hold a relevant id.",
  ...ARGUMENTS,
  options: cutOptions,
});

addDataForm(reciprocalRank, {
  description: "One over the rank of the first relevant passage.",
  ...ARGUMENTS,
  options: rankOptions,
});
