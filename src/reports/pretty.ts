import { count, groupBy, listSome, shorten } from "../core/basics/text.js";
import type { ReportedChange } from "../core/gate/gate.js";
import { buildReport, type RunReport } from "../core/report.js";
import { caseKeyText } from "../core/result.js";
import { KINDS } from "../core/verdict.js";
import { CHANGED_CODE, changedCodeOf, findingsOutsideChange } from "./changed-code.js";
import { nextStep, reportTone, stepText, totalsText, verdictLine } from "./next-step.js";
import { excerptLines, otherChangedOutputs } from "./outputs/excerpts.js";
import { changedOutputsText, paintedLines } from "./outputs/terminal-lines.js";
import { remarksOf, remarkText, TOPICS } from "./remarks.js";
import type { Row } from "./rows.js";
import * as Rows from "./rows.js";
import { type SharedCause, splitSharedCauses } from "./shared-causes.js";
import { COLOURS, type Paint, painter, printable } from "./terminal.js";

export interface PrettyOptions {
  colour?: boolean;
  /** Lists every result and finding. */
  verbose?: boolean;
  /** The path and filters to repeat in the next command. */
  selection?: string;
}

const MOST_CASES = 25;
const MOST_FINDINGS = 10;

const MARKS = { pass: "✓", fail: "✗", unevaluable: "?", gone: "-" };

/** A line with the mark and the colour of `row`. */
function markedLine(row: Row, paint: Paint, name: string, kinds: string, state: string): string {
  const tone = Rows.toneOf(row);
  return `    ${paint(COLOURS[tone], MARKS[tone])} ${printable(name)} ${paint("dim", `[${kinds}]`)}  ${paint(COLOURS[tone], state)}`;
}

function details(row: Row, verbose: boolean): string[] {
  const { result, change } = row;
  const findings = verbose && !change?.findings.length ? Rows.untoldFindings(row) : findingsOutsideChange(row);
  const shown = verbose ? findings : findings.slice(0, MOST_FINDINGS);
  const showsReason = verbose || result?.status === "fail" || row.blocks;
  const lines = [
    ...Rows.messagesOf(row),
    showsReason && result?.reason && `judge: ${verbose ? result.reason : shorten(result.reason, 300)}`,
    ...shown.flatMap(Rows.findingLines),
    shown.length < findings.length && `and ${findings.length - shown.length} more (--verbose lists them)`,
  ];
  return lines.flatMap((line) => (line ? [`        ${printable(line)}`] : []));
}

/** Assertions with the same trouble, such as one stale recording, share one message. */
function caseLines(rows: readonly Row[], paint: Paint, verbose: boolean): string[] {
  const from = rows.find(({ change }) => change?.movedFrom)?.change?.movedFrom;
  const shown = rows.filter(
    ({ change, weakening, result }) => verbose || weakening || change?.change !== "moved" || result?.status !== "pass",
  );
  const alike = groupBy(shown, (row) => (row.result?.cause ? details(row, verbose).join("\n") : `\0${row.assertion}`));
  return [
    ...(from === undefined ? [] : [`    moved from ${printable(from)}`]),
    ...[...alike.values()].flatMap((some) => [
      ...some.map((row) => markedLine(row, paint, row.assertion, Rows.kindText(row), Rows.stateOf(row))),
      ...details(some[0] as Row, verbose),
    ]),
  ];
}

/** What neither blocks nor is news gets a line, so that it does not bury what does. */
function advisoryLines(rows: readonly Row[], paint: Paint): string[] {
  const isNews = (row: Row): boolean => row.result?.status === "fail" && row.change?.change !== "known";
  const quiet = groupBy(
    rows.filter((row) => !isNews(row)),
    ({ result }) => (result?.cause ? `unevaluable (${result.cause})` : "known: fail"),
  );
  const summaries = [...quiet].map(([state, some]) => {
    const names = some.map((row) => row.assertion);
    const kinds = [...new Set(some.map((row) => row.kind))].join(", ");
    return markedLine(some[0] as Row, paint, listSome(names, 2), kinds, state);
  });
  return [...caseLines(rows.filter(isNews), paint, false), ...summaries];
}

function listed(rows: readonly Row[], paint: Paint, most: number, linesOf: (rows: Row[]) => string[]): string[] {
  const cases = [...groupBy(rows, caseKeyText).values()];
  const rest = cases.length - most;
  const title = (row: Row): string => `  ${paint("bold", printable(Rows.caseTitle(row)))}`;
  const lines = cases.slice(0, most).flatMap((some) => [title(some[0] as Row), ...linesOf(some)]);
  return rest > 0 ? [...lines, `  and ${count(rest, "more case")} (--verbose lists them)`] : lines;
}

/** One row under the name of its case, as the report shows it. A snapshot's differences are never cut short. */
export function formatRow(row: Row, { colour, verbose = false }: PrettyOptions): string[] {
  const paint = painter(colour);
  const changed = changedCodeLines([row], paint, verbose).map((line) => `      ${line}`);
  const excerpts = paintedLines(excerptLines([row], verbose, verbose || Rows.isSnapshotChange(row)), paint);
  return [...listed([row], paint, 1, (rows) => caseLines(rows, paint, verbose)), ...excerpts, ...changed];
}

function causeLines({ rows: [row], line, names }: SharedCause, paint: Paint): string[] {
  const mark = paint(COLOURS.unevaluable, MARKS.unevaluable);
  return [
    `  ${mark} ${paint("bold", printable(row.suite))}, ${printable(line)}`,
    `        ${printable(names)} ${paint("dim", `(${row.result?.cause})`)}`,
  ];
}

function folded(rows: readonly Row[], paint: Paint): string[] {
  return [...groupBy(rows, (row) => row.suite)].map(([suite, some]) => {
    const { size, kinds } = Rows.passedSummary(some, KINDS);
    return `  ${paint("green", "✓")} ${printable(suite)}: ${size} ${paint("dim", `[${kinds}]`)}`;
  });
}

function changedCodeLines(rows: readonly Row[], paint: Paint, verbose: boolean): string[] {
  const summary = changedCodeOf(rows, verbose);
  if (!summary) return [];
  const lines = summary.spots.flatMap(({ row, spot }) => {
    const [first, ...diff] = Rows.findingLines(spot).map(printable);
    const mark = row.blocks ? paint(COLOURS.fail, MARKS.fail) : paint("yellow", "!");
    return [`  ${mark} ${first}`, ...diff.map((line) => `      ${line}`)];
  });
  const more = summary.more ? [`  ${summary.more} (--verbose lists them)`] : [];
  return [`${paint("bold", CHANGED_CODE)}: ${summary.totals}`, ...lines, ...more];
}

/**
 * The report as text for people: what changed first, the passes folded, then the verdict and the next command.
 * A `diff` takes the place of the report's own.
 *
 * @example formatPretty(after, diffReports(before, after))
 */
export function formatPretty(given: RunReport, diff?: ReportedChange[], options: PrettyOptions = {}): string {
  const report = diff ? buildReport({ ...given, diff }) : given;
  const { verbose = false, selection = "" } = options;
  const paint = painter(options.colour);
  const rows = Rows.rowsOf(report);
  const blocks = Rows.inSections(verbose ? rows : Rows.foldDeletedFiles(rows)).map(({ section, title, rows: some }) => {
    // What was accepted, and what is waived, is never cut short.
    const isWhole = section === "accepted" || section === "waived" || some.some((row) => row.weakening);
    const most = verbose || isWhole ? some.length : MOST_CASES;
    const linesOf = (each: Row[]): string[] => [
      ...(section === "advisory" && !verbose ? advisoryLines(each, paint) : caseLines(each, paint, verbose)),
      ...paintedLines(excerptLines(each, verbose), paint),
    ];
    const { shared, rest } = splitSharedCauses(some);
    const causes = shared.flatMap((cause) => causeLines(cause, paint));
    const lines =
      section === "passed" && !verbose ? folded(some, paint) : listed(verbose ? some : rest, paint, most, linesOf);
    return [paint("bold", title), ...causes, ...lines].join("\n");
  });
  for (const { topic, lines } of remarksOf(report, verbose)) {
    const outputs = topic === "outputs" ? otherChangedOutputs(rows, verbose) : [];
    const differences = changedOutputsText(outputs, { paint, verbose, howToSeeAll: "--verbose" });
    const remarks = lines.map((line) => `  ${printable(remarkText(line))}`);
    blocks.push([paint("bold", TOPICS[topic]), ...remarks, ...differences].join("\n"));
  }
  const verdict = paint(COLOURS[reportTone(report)], verdictLine(report, rows));
  const next = nextStep(report, selection);
  blocks.push(`${verdict} (${totalsText(report)})${next ? `\nNext: ${stepText(next)}` : ""}`);
  const changed = changedCodeLines(rows, paint, verbose).join("\n");
  return `${[changed, ...blocks].filter(Boolean).join("\n\n")}\n`;
}
