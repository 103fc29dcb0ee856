// Rows as located alerts, for the formats that point into a repository.

import { count, groupBy, shorten } from "../core/basics/text.js";
import type { Policy } from "../core/gate/gate.js";
import type { RunReport } from "../core/report.js";
import type { Finding } from "../core/verdict.js";
import { changedCodeOf, findingsOutsideChange, type Spot } from "./changed-code.js";
import { excerptLines } from "./outputs/excerpts.js";
import { caseTitle, findingText, lacksVerdict, messagesOf, type Row, stateOf } from "./rows.js";
import { printable } from "./terminal.js";

export interface AlertOptions {
  /** The project's root, from the top of its repository. */
  rootPath?: string;
}

export type Level = "error" | "warning" | "note";

export interface Place {
  /** From the top of the repository. */
  file: string;
  line?: number | undefined;
  endLine?: number | undefined;
}

/** A weakening or a waiver. A size limit cuts these last. */
export const isGuarded = ({ weakening, result }: Row): boolean =>
  weakening !== undefined || result?.waived !== undefined;

/** Assertions of a case with the same trouble, such as one stale recording, stand together. */
export function withSameTrouble(rows: readonly Row[]): Row[][] {
  const troubleOf = (row: Row): unknown =>
    row.result?.cause && !row.weakening ? [row.blocks, stateOf(row), messagesOf(row)] : row.assertion;
  return [...groupBy(rows, (row) => JSON.stringify([row.suite, row.case, row.variant, troubleOf(row)])).values()];
}

/** An error fails the job. A warning is bad news that does not. A note is known or excused already. */
function levelOf(row: Row, policy: Policy): Level | undefined {
  const { result, change, weakening, blocks } = row;
  if (blocks || lacksVerdict(row, policy)) return "error";
  if (weakening) return "warning";
  if (result?.waived !== undefined) return "note";
  const isWorse =
    change?.change === "regressed" ||
    change?.change === "flipped" ||
    (change?.change === "added" && change.to === "fail");
  const isLooser =
    change?.change === "changed" || (change?.change === "removed" && change.from === "pass" && !change.obsolete);
  if (isWorse || isLooser) return "warning";
  if (result?.status === "unevaluable") return result.advisory ? "note" : "warning";
  return result?.status === "fail" ? "note" : undefined;
}

/** Undefined for a path that leaves the repository. */
function fromTop(rootPath: string, file: string): string | undefined {
  if (/^(?:\/|[a-z]:[\\/])/i.test(file)) return undefined;
  const parts: string[] = [];
  for (const part of `${rootPath}/${file}`.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/").replace(/\p{Cs}/gu, "\ufffd") || undefined;
}

/** A finding's own place, or else the file of its suite. */
export function placesIn(report: RunReport, rootPath: string): (row: Row, finding?: Spot) => Place | undefined {
  const suites = new Map(
    report.suites?.map(({ name, file }) => [name, file === undefined ? file : fromTop(rootPath, file)]),
  );
  return (row, finding) => {
    const own = finding?.file ? fromTop(rootPath, finding.file) : undefined;
    if (own !== undefined) return { file: own, line: finding?.line || undefined, endLine: finding?.endLine };
    const file = suites.get(row.suite);
    return file === undefined ? undefined : { file };
  };
}

const MOST_IN_LINE = 500;

export const alertLine = (text: string): string => shorten(printable(text), MOST_IN_LINE).replace(/\p{Cs}/gu, "\ufffd");

/** The first line says most, since a list of alerts shows no more. */
export function alertLines(row: Row, finding: Finding | undefined): string[] {
  const reason = row.result?.reason;
  const lines = [
    finding && findingText(finding),
    ...(finding?.diff ?? []),
    `${caseTitle(row)} › ${row.assertion}: ${stateOf(row)}`,
    ...messagesOf(row),
    reason && `judge: ${reason}`,
    ...excerptLines([row]),
  ];
  return lines.flatMap((line) => (line ? [alertLine(line)] : []));
}

export interface RowAlerts {
  level: Level;
  /** There is one alert for each finding, or one for the whole row. */
  subjects: (Spot | undefined)[];
}

/** Gives the alerts of each row that has any, those on changed code first. Of that code, only a few findings get one. */
export function alertsByRow(rows: readonly Row[], policy: Policy): Map<Row, RowAlerts> {
  const alerts = new Map<Row, RowAlerts>();
  for (const { row, spot } of changedCodeOf(rows)?.spots ?? [])
    alerts.set(row, { level: "warning", subjects: [...(alerts.get(row)?.subjects ?? []), spot] });
  for (const row of rows) {
    const level = levelOf(row, policy);
    const inChange = alerts.get(row)?.subjects ?? [];
    // Changed code is news even in a source whose failure is known, but the source's older findings are not.
    if (level === undefined || (level === "note" && inChange.length > 0 && !isGuarded(row))) continue;
    const subjects = [...inChange, ...findingsOutsideChange(row)];
    alerts.set(row, { level, subjects: subjects.length > 0 ? subjects : [undefined] });
  }
  return alerts;
}

/** The sentence about the alerts that a limit left out. `turn` counts the alerts of a row from 0. */
export function leftOut(left: readonly { row: Row; turn: number }[], level: string): string {
  const guarded = left.filter(({ row, turn }) => turn === 0 && isGuarded(row)).length;
  const among = guarded > 0 ? `, with ${count(guarded, "weakening or waiver", "weakenings or waivers")}` : "";
  return `${count(left.length, `more ${level}`)} not shown${among}. replaygate run --verbose lists everything.`;
}

/** The first alert of every row before the second of any, and weakenings and waivers before the rest. */
export function byUrgency(a: { row: Row; turn: number }, b: { row: Row; turn: number }): number {
  return a.turn - b.turn || Number(isGuarded(b.row)) - Number(isGuarded(a.row));
}
