// Writes the prompt for the agent. The results in it are redacted already.
import { DIRECTIVE } from "../../analysis/ignore-comments.js";
import type { Pair } from "../../assertions/pair/pair.js";
import { canRise } from "../../core/gate/improvement.js";
import type { Result } from "../../core/result.js";
import { findingLines } from "../../reports/rows.js";

const MOST_FINDINGS = { aim: 60, other: 15 };

function describe({ assertion, message, reason, findings = [] }: Result, most: number): string {
  return [
    `### ${assertion}: ${message}`,
    ...(reason ? [`The judge says: ${reason}`] : []),
    ...findings.slice(0, most).map((finding) => `* ${findingLines(finding).join("\n")}`),
    ...(findings.length > most ? [`* and ${findings.length - most} more`] : []),
  ].join("\n");
}

/** `results` are those of the pair's own case. */
export function promptFor({ source, tests }: Pick<Pair, "source" | "tests">, aim: Result, results: Result[]): string {
  const others = results.filter((each) => each !== aim && each.assertion !== "combined-score" && canRise(each));
  const hasMutants = [aim, ...others].some(({ assertion }) => assertion === "mutation-score");
  const paragraphs = [
    `Improve the tests of ${source}, which are in ${tests.join(" and ")}. Read the source and the tests first.`,
    "## The criterion to raise",
    describe(aim, MOST_FINDINGS.aim),
    ...(others.length > 0 ? ["## Other weaknesses", ...others.map((each) => describe(each, MOST_FINDINGS.other))] : []),
    hasMutants &&
      "A mutant is a small fault that was put into the source, shown as the line before (-) and after (+). " +
        "It is detected once a test passes on the real source and fails on the mutant.",
    "## Rules",
    [
      `* Edit only ${tests.join(" and ")}. A change to the source or to any other file is refused, and new files are dropped.`,
      "* Every test must pass. Expect what the source does today, and name in your answer anything that looks like a bug.",
      `* Do not delete or skip a test, add a snapshot, or add a ${DIRECTIVE} comment.`,
      "* Every criterion is measured again, and none may get worse. Assert exact values, in the style of the other tests.",
    ].join("\n"),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
