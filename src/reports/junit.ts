import type { RunReport } from "../core/report.js";
import { isExcused } from "../core/result.js";
import { groupBy } from "../core/text.js";
import { caseTitle, findingLines, findingsOf, messagesOf, type Row, rowsOf, SECTIONS, stateOf } from "./rows.js";
import { XML_DECLARATION, xmlAttribute, xmlText } from "./xml.js";

type Outcome = "failure" | "error" | "skipped" | undefined;

/** A regression under a passing assertion is a failure too, or a dashboard would be green while the gate blocks. */
function outcomeOf({ result, blocks }: Row): Outcome {
  if (!blocks && result && result.status !== "pass" && (isExcused(result) || result.inherited)) return "skipped";
  if (result?.status === "unevaluable") return "error";
  return result?.status === "fail" || blocks ? "failure" : undefined;
}

function testCase(row: Row): string {
  const { result, change, weakening } = row;
  const name = `${xmlAttribute(caseTitle(row))} › ${xmlAttribute(row.assertion)}`;
  const opening = `    <testcase classname="${xmlAttribute(row.suite)}" name="${name}" time="0"`;
  const outcome = outcomeOf(row);
  if (outcome === undefined && !weakening) return `${opening}/>`;
  const summary = [
    result?.advisory && result.waived === undefined && "advisory",
    result?.inherited && SECTIONS.inherited.toLowerCase(),
    weakening && stateOf(row),
    ...messagesOf(row),
    change && !result && "removed since the baseline",
  ]
    .filter(Boolean)
    .join("; ");
  const type = result?.cause ?? (weakening ? "weakened" : (change?.change ?? "fail"));
  const body = [`${row.kind}, ${type}: ${summary}`, result?.reason, ...findingsOf(row).flatMap(findingLines)].filter(
    Boolean,
  );
  const element = outcome ?? "system-out";
  const attributes = outcome ? ` message="${xmlAttribute(summary || type)}" type="${type}"` : "";
  return `${opening}>\n      <${element}${attributes}>${xmlText(body.join("\n"))}</${element}>\n    </testcase>`;
}

/** Times are all 0: a replay takes none worth showing, and two replays give the same bytes. */
export function formatJunit(report: RunReport): string {
  const rows = rowsOf(report);
  const total = (some: Outcome[], wanted: Outcome): number => some.filter((outcome) => outcome === wanted).length;
  const totals = (some: Outcome[]): string =>
    `tests="${some.length}" failures="${total(some, "failure")}" errors="${total(some, "error")}"`;
  const suites = [...groupBy(rows, (row) => row.suite)].map(([suite, some]) => {
    const outcomes = some.map(outcomeOf);
    const opening = `  <testsuite name="${xmlAttribute(suite)}" ${totals(outcomes)} skipped="${total(outcomes, "skipped")}" time="0">`;
    return `${opening}\n${some.map(testCase).join("\n")}\n  </testsuite>\n`;
  });
  return `${XML_DECLARATION}<testsuites name="replaygate" ${totals(rows.map(outcomeOf))} time="0">\n${suites.join("")}</testsuites>\n`;
}
