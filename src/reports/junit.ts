import { memoize } from "../core/basics/memo.js";
import { groupBy } from "../core/basics/text.js";
import type { RunReport } from "../core/report.js";
import { compareCases, isExcused } from "../core/result.js";
import { excerptLines } from "./outputs/excerpts.js";
import { caseTitle, findingLines, findingsOf, messagesOf, type Row, rowsOf, SECTIONS, stateOf } from "./rows.js";
import { XML_DECLARATION, xmlAttribute, xmlText } from "./xml.js";

type Outcome = "failure" | "error" | "skipped" | undefined;

/** A regression under a passing assertion is a failure too, or a dashboard would be green while the gate blocks. */
function outcomeOf({ result, change, blocks }: Row): Outcome {
  if (!blocks && result && result.status !== "pass" && (isExcused(result) || result.inherited)) return "skipped";
  if (result?.status === "unevaluable" || (!blocks && change?.undecided && !change.accepted)) return "error";
  return result?.status === "fail" || blocks ? "failure" : undefined;
}

/** What follows the attributes of a test case. */
function ending(row: Row): string {
  const { result, change, weakening } = row;
  const outcome = outcomeOf(row);
  if (outcome === undefined && !weakening) return "/>\n";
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
  const body = [
    `${row.kind}, ${type}: ${summary}`,
    result?.reason,
    ...findingsOf(row).flatMap(findingLines),
    ...excerptLines([row]),
  ].filter(Boolean);
  const element = outcome ?? "system-out";
  const attributes = outcome ? ` message="${xmlAttribute(summary || type)}" type="${type}"` : "";
  return `>\n      <${element}${attributes}>${xmlText(body.join("\n"))}</${element}>\n    </testcase>\n`;
}

function totals(rows: readonly Row[], hasSkipped: boolean): string {
  const counts = { failure: 0, error: 0, skipped: 0, passed: 0 };
  for (const row of rows) counts[outcomeOf(row) ?? "passed"]++;
  const skipped = hasSkipped ? ` skipped="${counts.skipped}"` : "";
  return `tests="${rows.length}" failures="${counts.failure}" errors="${counts.error}"${skipped} time="0"`;
}

const ROWS_A_PIECE = 200;

/** Times are all 0: a replay takes none worth showing, and two replays give the same bytes. */
export function* junitPieces(report: RunReport): Iterable<string> {
  const rows = rowsOf(report);
  const nameEnd = memoize((assertion) => ` › ${xmlAttribute(assertion)}" time="0"`);
  yield `${XML_DECLARATION}<testsuites name="replaygate" ${totals(rows, false)}>\n`;
  for (const [suite, some] of groupBy(rows, (row) => row.suite)) {
    yield `  <testsuite name="${xmlAttribute(suite)}" ${totals(some, true)}>\n`;
    const start = `    <testcase classname="${xmlAttribute(suite)}" name="`;
    for (let from = 0; from < some.length; from += ROWS_A_PIECE) {
      const parts: string[] = [];
      let title = "";
      some.slice(from, from + ROWS_A_PIECE).forEach((row, at, near) => {
        if (at === 0 || compareCases(near[at - 1] as Row, row) !== 0) title = xmlAttribute(caseTitle(row));
        parts.push(start, title, nameEnd(row.assertion), ending(row));
      });
      yield parts.join("");
    }
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}

export const formatJunit = (report: RunReport): string => [...junitPieces(report)].join("");
