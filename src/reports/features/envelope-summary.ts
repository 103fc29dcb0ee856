import { count, groupBy, listSome } from "../../core/basics/text.js";
import { printable } from "../terminal.js";
import type { Envelope, Evaluation } from "./envelope.js";

const NOT_EVALUATED = "not evaluated";

const share = (percentage: number | null): string => (percentage === null ? "0 of 0" : `${percentage}%`);

function lineOf({ sourceFile, averageScore, coverage, mutation, combinedScore, checks }: Evaluation): string {
  const failing = (label: string, advisory?: true): string => {
    const some = checks.filter((check) => check.status === "fail" && check.advisory === advisory);
    return some.length > 0 ? `; ${label} ${listSome(some.map(({ assertion }) => assertion))}` : "";
  };
  const parts = [
    `judge ${averageScore === undefined ? NOT_EVALUATED : `${averageScore} of 5`}`,
    coverage === null && `coverage ${NOT_EVALUATED}`,
    coverage?.lines && `lines ${share(coverage.lines.percentage)}`,
    coverage?.branches && `branches ${share(coverage.branches.percentage)}`,
    mutation !== undefined && `mutation ${mutation ? share(mutation.mutationScore) : NOT_EVALUATED}`,
    combinedScore !== undefined && `combined ${combinedScore}`,
  ];
  return `${sourceFile}: ${parts.filter(Boolean).join(", ")}${failing("fails")}${failing("advice from", true)}`;
}

/** For a terminal. Pairs with the same error stand together, as all do when a key is missing. */
export function envelopeSummary({ results }: Envelope): string[] {
  const { evaluations, overallAverage, combinedOverallScore } = results;
  const broken = evaluations.filter(({ error }) => error !== undefined);
  const errors = [...groupBy(broken, ({ error = "" }) => error)].map(
    ([error, some]) => `  ${listSome(some.map(({ sourceFile }) => sourceFile))}: ${error}`,
  );
  const totals = [
    count(evaluations.length, "pair"),
    broken.length > 0 && `${broken.length} not fully evaluated`,
    overallAverage !== undefined && `judge ${overallAverage} of 5`,
    combinedOverallScore !== undefined && `combined ${combinedOverallScore} of 100`,
  ];
  return [
    ...evaluations.map(lineOf),
    ...(errors.length > 0 ? ["", "Not evaluated", ...errors] : []),
    "",
    `${totals.filter(Boolean).join(", ")}.`,
  ].map(printable);
}
