// The envelope of `evaluate`, cut down for an agent.
import type { Envelope, Evaluation, OtherCheck } from "../../reports/features/envelope.js";
import { ABOUT_ADVICE, briefFinding, briefResult, briefText, firstOf } from "../brief.js";
import type { Settings } from "../settings.js";

/** Out of 5. Above it the judge's reason adds little. */
const LOW_SCORE = 3;

const unpassed = ({ checks }: Evaluation): OtherCheck[] => checks.filter(({ status }) => status !== "pass");
const problemsOf = (pair: Evaluation): OtherCheck[] => unpassed(pair).filter(({ advisory }) => !advisory);
const adviceOf = (pair: Evaluation): OtherCheck[] => unpassed(pair).filter(({ advisory }) => advisory);

const briefCheck = (check: OtherCheck): object => ({
  ...briefResult(check),
  ...firstOf("findings", check.findings ?? [], 5, briefFinding),
});

const isLow = ({ score }: Evaluation["scores"][number]): boolean => score !== null && score <= LOW_SCORE;

function briefPair(pair: Evaluation): object {
  const { sourceFile, testFile, scores, averageScore, coverage, mutation, combinedScore, error } = pair;
  return {
    sourceFile,
    testFile,
    error: briefText(error),
    ...firstOf("problems", [...problemsOf(pair), ...adviceOf(pair)], 20, briefCheck),
    passed: pair.checks.length - unpassed(pair).length,
    averageScore,
    ...firstOf("scores", scores, 20, (each) => ({
      criterion: each.criterion,
      score: each.score,
      reason: isLow(each) ? briefText(each.reasoning ?? undefined) : undefined,
    })),
    coverage: coverage && { lines: coverage.lines?.percentage, branches: coverage.branches?.percentage },
    mutationScore: mutation?.mutationScore,
    ...firstOf("survivors", mutation?.findings ?? [], 10, briefFinding),
    combinedScore,
  };
}

export function briefEnvelope({ results: { evaluations } }: Envelope, { judge, allowCode }: Settings): object {
  const some = (test: (pair: Evaluation) => unknown): boolean => evaluations.some(test);
  const how = (part: string): string => (allowCode ? `set options.${part}` : "the server runs no code that is sent");
  const notMeasured = [
    ...(judge ? [] : ["judge: the server has none"]),
    ...(["coverage", "mutation"] as const).flatMap((part) =>
      some((pair) => pair[part] === undefined) ? [`${part}: ${how(part)}`] : [],
    ),
  ];
  const steps = [
    some((pair) => pair.error || problemsOf(pair).some(({ cause }) => cause)) &&
      "Something could not be evaluated, which is no pass: see each error and unevaluable problem.",
    some((pair) => problemsOf(pair).some(({ status }) => status === "fail") || pair.scores.some(isLow)) &&
      "Mend the problems and low scores in the tests, then call this again.",
    some((pair) => pair.mutation?.findings.length) && "For each survivor, add a test that fails under its diff.",
    some((pair) => adviceOf(pair).length) && ABOUT_ADVICE,
  ];
  return {
    pairs: evaluations.map(briefPair),
    notMeasured,
    next: steps.filter(Boolean).join(" ") || "Nothing was found in what was measured.",
  };
}
