// Annotations, as the workflow commands of GitHub Actions.

import { groupBy, listSome, shorten } from "../core/basics/text.js";
import type { RunReport } from "../core/report.js";
import * as Alerts from "./alerts.js";
import { verdictLine } from "./next-step.js";
import { withVariant } from "./remarks.js";
import { type Row, rowsOf } from "./rows.js";
import { splitSharedCauses } from "./shared-causes.js";

/** GitHub shows ten of a level for each step, and drops the rest without a word. The tenth counts them. */
const MOST = 9;
/** Causes that many cases share leave room for what blocks. */
const MOST_CAUSES = 4;
const COMMANDS: Record<Alerts.Level, string> = { error: "error", warning: "warning", note: "notice" };

const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);

function command(name: string, title: string, lines: readonly string[], place?: Alerts.Place): string {
  const properties = Object.entries({ ...place, title: shorten(title, 200) }).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${escaped(Alerts.alertLine(String(value)), /[%:,]/g)}`],
  );
  return `::${name} ${properties.join(",")}::${escaped(lines.join("\n"), /[%\r\n]/g)}\n`;
}

export function formatGithub(report: RunReport, { rootPath = "" }: Alerts.AlertOptions = {}): string {
  const rows = rowsOf(report);
  const placeOf = Alerts.placesIn(report, rootPath);
  const byRow = Alerts.alertsByRow(rows, report.policy);
  const alertsOf = (row: Row): Alerts.RowAlerts => byRow.get(row) as Alerts.RowAlerts;
  const byLevel = groupBy(byRow.keys(), (row) => alertsOf(row).level);
  const commands = Object.entries(COMMANDS).flatMap(([level, name]) => {
    // A known failure would stand on every pull request.
    const worth = (byLevel.get(level) ?? []).filter((row) => level !== "note" || Alerts.isGuarded(row));
    const { shared, rest } = splitSharedCauses(worth);
    const causes = shared.slice(0, MOST_CAUSES).map(({ rows: [row], line, names }) => {
      const lines = [line, `${names} (${row.result?.cause})`].map(Alerts.alertLine);
      return command(name, `replaygate: ${row.suite}`, lines, placeOf(row));
    });
    const room = MOST - causes.length;
    const alerts = Alerts.withSameTrouble([...rest, ...shared.slice(MOST_CAUSES).flatMap((cause) => cause.rows)])
      .flatMap((alike) =>
        alertsOf(alike[0] as Row).subjects.map((finding, turn) => ({ row: alike[0] as Row, alike, finding, turn })),
      )
      .sort(Alerts.byUrgency);
    const shown = alerts.slice(0, room).map(({ row, alike, finding }) => {
      const names = alike.map(({ assertion }) => assertion);
      const lines = Alerts.alertLines({ ...row, assertion: listSome(names, 3) }, finding);
      const title = `replaygate: ${withVariant(row.case, row)} › ${listSome(names, 1)}`;
      return command(name, title, lines, placeOf(row, finding));
    });
    const leftOut =
      alerts.length > room ? [command(name, "replaygate", [Alerts.leftOut(alerts.slice(room), name)])] : [];
    return [...causes, ...shown, ...leftOut];
  });
  if (report.exitCode !== 0 && !byLevel.has("error"))
    commands.unshift(command("error", "replaygate", [Alerts.alertLine(verdictLine(report, rows))]));
  return commands.join("");
}
