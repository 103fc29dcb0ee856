import type { RunReport } from "../core/report.js";
import { isExcused } from "../core/result.js";
import { groupBy } from "../core/text.js";
import { findingLines, findingsOf, type Row, rowsOf } from "./rows.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** XML 1.0 has no way to write these, not even as references. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escapeText(text: string): string {
  return text
    .replace(/[&<>"]/g, (char) => ENTITIES[char] as string)
    .replace(NOT_XML, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const escapeAttribute = (text: string): string =>
  escapeText(text).replace(/[\t\n\r]/g, (char) => `&#${char.charCodeAt(0)};`);

type Outcome = "failure" | "error" | "skipped" | undefined;

/** A regression under a passing assertion is a failure too, or a dashboard would be green while the gate blocks. */
function outcomeOf({ result, blocks }: Row): Outcome {
  if (result && result.status !== "pass" && isExcused(result)) return "skipped";
  if (result?.status === "unevaluable") return "error";
  return result?.status === "fail" || blocks ? "failure" : undefined;
}

function testCase(row: Row): string {
  const { result, change } = row;
  const name = escapeAttribute(`${row.suite} › ${row.case} › ${row.assertion}`);
  const opening = `    <testcase classname="${escapeAttribute(row.suite)}" name="${name}" time="0"`;
  const outcome = outcomeOf(row);
  if (outcome === undefined) return `${opening}/>`;
  const excuse = result?.waived === undefined ? result?.advisory && "advisory" : `waived: ${result.waived}`;
  const summary = [excuse, change?.message, result ? result.message : "removed since the baseline"]
    .filter(Boolean)
    .join("; ");
  const type = result?.cause ?? change?.change ?? "fail";
  const body = [`${row.kind}, ${type}: ${summary}`, result?.reason, ...findingsOf(row).flatMap(findingLines)].filter(
    Boolean,
  );
  const attributes = `message="${escapeAttribute(summary || type)}" type="${type}"`;
  return `${opening}>\n      <${outcome} ${attributes}>${escapeText(body.join("\n"))}</${outcome}>\n    </testcase>`;
}

/** Times are all 0: a replay takes none worth showing, and two replays give the same bytes. */
export function formatJunit(report: RunReport): string {
  const rows = rowsOf(report);
  const total = (some: Row[], outcome: Outcome): number => some.filter((row) => outcomeOf(row) === outcome).length;
  const totals = (some: Row[]): string =>
    `tests="${some.length}" failures="${total(some, "failure")}" errors="${total(some, "error")}"`;
  const suites = [...groupBy(rows, (row) => row.suite)].map(([suite, some]) => {
    const opening = `  <testsuite name="${escapeAttribute(suite)}" ${totals(some)} skipped="${total(some, "skipped")}" time="0">`;
    return `${opening}\n${some.map(testCase).join("\n")}\n  </testsuite>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="replaygate" ${totals(rows)} time="0">\n${suites.join("")}</testsuites>\n`;
}
