// What a baseline keeps of a result.

import { acceptedMetric } from "../gate/metric.js";
import { type Accepted, pickKeyAndKind, type Result } from "../result.js";
import { trialLetters } from "../trials.js";

/** Gives the entry that a baseline would keep for a result. An unevaluable result is never kept. */
export function baselineEntry(result: Result): Accepted | undefined {
  const { status, hash, revision, cleared, functions, testFiles, trials, recorded, metric } = result;
  if (status === "unevaluable") return undefined;
  // An edit to any function changes a combined score, so two branches would conflict over it. Only a tolerance needs it.
  const { score, basis }: Partial<Result> = result.combinesFunctions && result.tolerance === undefined ? {} : result;
  const findings = (!functions && result.findings) || [];
  const uncertain = findings.filter((finding) => finding.uncertain).map(({ id }) => id);
  return {
    ...pickKeyAndKind(result),
    status,
    hash,
    ...(score !== undefined && { score }),
    ...(basis !== undefined && { basis }),
    ...(revision !== undefined && { revision }),
    ...((findings.length > 0 || (!functions && trialLetters(result).includes("F"))) && {
      findings: findings.map(({ id }) => id).sort(),
    }),
    ...(uncertain.length > 0 && { uncertain: uncertain.sort() }),
    ...(!functions && cleared?.length && { cleared: [...cleared].sort() }),
    ...(functions && { functions }),
    ...(testFiles && { testFiles }),
    ...(trials && { trials: trials.outcomes }),
    ...(trials?.scores && { scores: trials.scores }),
    ...(trials?.found && { found: trials.found }),
    ...(recorded !== undefined && { recorded }),
    ...(metric && { metric: acceptedMetric(metric) }),
  };
}
