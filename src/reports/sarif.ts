// SARIF 2.1.0, within what GitHub code scanning takes.

import { sha256 } from "../core/basics/sha256.js";
import { groupBy, shorten } from "../core/basics/text.js";
import type { RunReport } from "../core/report.js";
import { keyText } from "../core/result.js";
import { STORE_FOLDER } from "../core/store/stored-json.js";
import type { Finding } from "../core/verdict.js";
import * as Alerts from "./alerts.js";
import { formatJson } from "./json.js";
import { verdictLine } from "./next-step.js";
import { remarksOf, remarkText } from "./remarks.js";
import { type Row, rowsOf, sectionOf, untoldFindings } from "./rows.js";

/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;

interface Alert {
  row: Row;
  level: Alerts.Level;
  finding: Finding | undefined;
  turn: number;
  /** The same for the same finding, wherever its line has moved. */
  identity: string;
}

function alertsOf(row: Row, { level, subjects: pressing }: Alerts.RowAlerts): Alert[] {
  const ids = new Set(pressing.map((finding) => finding?.id));
  // Left out beside a new finding, the alerts of the known ones would be closed as fixed.
  const known = row.result?.status === "fail" ? untoldFindings(row).filter(({ id }) => !ids.has(id)) : [];
  const seen = new Map<string | undefined, number>();
  return [...pressing, ...known].map((finding, turn) => {
    const occurrence = (seen.get(finding?.id) ?? 0) + 1;
    seen.set(finding?.id, occurrence);
    const identity = JSON.stringify([keyText(row), finding?.id, occurrence]);
    return { row, level: turn < pressing.length ? level : "note", finding, turn, identity };
  });
}

/** In a message, square brackets make a link and braces a placeholder. */
const plain = (text: string): { text: string } => ({
  text: text.replace(/\\(?=\\*[[\]])|[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

const ruleIdOf = ({ assertion }: Row): string => shorten(Alerts.alertLine(assertion), 255);

function ruleOf(id: string, { kind }: Row): object {
  return {
    id,
    shortDescription: plain(id),
    fullDescription: plain(`The ${kind} assertion ${id}, compared with the committed baseline.`),
    help: plain("Fix what the message names. To accept an intended change: replaygate run --update-baseline"),
    properties: { tags: [kind] },
  };
}

function locationOf({ file, line = 1, endLine }: Alerts.Place): object {
  const uri = file.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line, endLine } } };
}

function fitting(alerts: readonly Alert[]): { kept: readonly Alert[]; left: Alert[] } {
  if (alerts.length <= MOST_RESULTS) return { kept: alerts, left: [] };
  const rankOf = ({ level }: Alert): number => ["error", "warning", "note"].indexOf(level);
  const sorted = [...alerts].sort((a, b) => Alerts.byUrgency(a, b) || rankOf(a) - rankOf(b));
  return { kept: sorted.slice(0, MOST_RESULTS), left: sorted.slice(MOST_RESULTS) };
}

export function formatSarif(report: RunReport, { rootPath = "" }: Alerts.AlertOptions = {}): string {
  const rows = rowsOf(report);
  const placeOf = Alerts.placesIn(report, rootPath);
  // Reports of earlier versions name no suite's file, and a result with no location is not shown.
  const store = { file: [rootPath, STORE_FOLDER].filter(Boolean).join("/") };
  const { kept, left } = fitting([...Alerts.alertsByRow(rows, report.policy)].flatMap((each) => alertsOf(...each)));
  const rules = [...groupBy(kept, ({ row }) => ruleIdOf(row))].map(([id, some]) => ruleOf(id, (some[0] as Alert).row));
  const results = kept.map(({ row, level, finding, identity }) => ({
    ruleId: ruleIdOf(row),
    level,
    message: plain(Alerts.alertLines(row, finding).join("\n")),
    locations: [locationOf(placeOf(row, finding) ?? store)],
    // The only name that GitHub reads.
    partialFingerprints: { primaryLocationLineHash: `${sha256(identity).slice(0, 16)}:1` },
    ...(level === "note" &&
      row.result?.waived !== undefined && {
        suppressions: [{ kind: "external", justification: Alerts.alertLine(row.result.waived) }],
      }),
    properties: { section: sectionOf(row) },
  }));
  const notifications = [
    ...(left.length > 0 ? [{ level: "warning", message: plain(Alerts.leftOut(left, "result")) }] : []),
    ...remarksOf(report).flatMap(({ lines }) =>
      lines.map((line) => ({ level: "note", message: plain(Alerts.alertLine(remarkText(line))) })),
    ),
  ];
  const invocation = {
    executionSuccessful: true,
    exitCode: report.exitCode,
    exitCodeDescription: Alerts.alertLine(verdictLine(report, rows)),
    toolExecutionNotifications: notifications,
  };
  return formatJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "replaygate", rules } }, invocations: [invocation], results }],
  });
}
