// Sorts one pair's results and evidence into the parts that `evaluate` reports. Nothing is rounded here.
import type { Pair } from "../../assertions/pair/pair.js";
import type { Result } from "../../core/result.js";
import { type Finding, isUnevaluable } from "../../core/verdict.js";
import type { FileCoverage } from "../../formats/tool-reports/coverage.js";
import type { Mutant } from "../../formats/tool-reports/stryker-report.js";

export interface Failed {
  error: string;
}

export const isFailed = (part: object): part is Failed => "error" in part;

export interface Measures {
  /** The judge's answer for each criterion, with a score from 0 to 1. */
  judged: ({ score: number; reason: string } | Failed)[];
  /** Coverage and mutation are absent where they were not asked for. */
  coverage?: FileCoverage | Failed | undefined;
  mutation?: { mutants: readonly Mutant[]; findings: Finding[] } | Failed | undefined;
  /** The combined score, from 0 to 1. */
  combined?: number | undefined;
  others: Result[];
}

const failure = (result: Result): Failed => ({ error: result.message ?? `${result.assertion} has no result` });

/**
 * Takes coverage and mutants from the pair only where their assertion gave a verdict, since it refuses facts that
 * cannot be trusted. The pair's calls were played already, so none is made again.
 */
export async function measuresOf(results: readonly Result[], pair: Pair): Promise<Measures> {
  const named = (id: RegExp): Result[] => results.filter(({ assertion }) => id.test(assertion));
  const judged = named(/^judge\(/);
  const covered = named(/^coverage\(/);
  const [mutated] = named(/^mutation-score$/);
  const [combined] = named(/^combined-score$/);

  async function coverage(first: Result): Promise<FileCoverage | Failed> {
    const refused = covered.find(isUnevaluable);
    if (refused) return failure(refused);
    const run = await pair.coverage();
    return isUnevaluable(run) ? failure(first) : run.result.coverage;
  }

  async function mutation(verdict: Result): Promise<Measures["mutation"]> {
    if (verdict.status === "unevaluable") return failure(verdict);
    const run = await pair.mutation();
    return isUnevaluable(run) ? failure(verdict) : { mutants: run.result.mutants, findings: verdict.findings ?? [] };
  }

  const taken = new Set([...judged, ...covered, mutated, combined]);
  return {
    judged: judged.map((each) =>
      each.score === undefined ? failure(each) : { score: each.score, reason: each.reason ?? "" },
    ),
    coverage: covered[0] && (await coverage(covered[0])),
    mutation: mutated && (await mutation(mutated)),
    combined: combined?.score,
    others: results.filter((result) => !taken.has(result)),
  };
}
