import type { AssertionSpec } from "../../assertions/from-spec.js";
import { count, groupBy, listSome } from "../../core/basics/text.js";
import type { ExitCode } from "../../core/gate/exit-code.js";
import type { CaseKey } from "../../core/store/case-file.js";
import type { Cause } from "../../core/verdict.js";
import { commandsFor } from "../next-step.js";
import { type Paint, painter, printable } from "../terminal.js";
import { type Block, indented, noticedLine, titled } from "../text-blocks.js";

/** One way of damaging the outputs of one suite. */
export interface DamageTally {
  suite: string;
  damage: string;
  /** The path of the field, where the damage is to one. */
  field?: string;
  tried: number;
  /** The cases in which no assertion noticed. */
  missed: string[];
  /** An assertion that would notice. */
  remedy: string;
}

export interface AuditReport {
  formatVersion: 1;
  exitCode: ExitCode;
  /** From 0 to 1. Absent where nothing could be tried. */
  score?: number;
  min?: number;
  summary: { tried: number; noticed: number };
  damages: DamageTally[];
  /** Cases that have no output to damage. */
  unevaluable: (CaseKey & { cause: Cause; message: string })[];
  notes: string[];
  suggestions?: { suite: string; assertions: AssertionSpec[] }[];
}

function damageLines(damage: string, tallies: readonly DamageTally[], paint: Paint): string[] {
  const tried = tallies.reduce((sum, tally) => sum + tally.tried, 0);
  const gaps = tallies.filter(({ missed }) => missed.length > 0);
  const noticed = gaps.reduce((left, { missed }) => left - missed.length, tried);
  const mark = gaps.length === 0 ? paint("green", "✓") : paint("red", "✗");
  const lines = gaps.slice(0, 8).map(({ field, missed, remedy }) => {
    const where = `${field === undefined ? "" : `${field} `}in ${listSome(missed, 3)}`;
    return `      ${printable(`missed ${where}. Add: ${remedy}`)}`;
  });
  const more = gaps.length - lines.length;
  const rest = more > 0 ? [`      and ${count(more, "more field")} (--format json lists them)`] : [];
  return [`  ${mark} ${damage}: ${noticed} of ${tried} noticed`, ...lines, ...rest];
}

function verdictText({ score, min, summary, exitCode }: AuditReport): string {
  if (score === undefined) return `NO VERDICT: there was no output to damage (exit ${exitCode})`;
  const sentence = `the assertions noticed ${summary.noticed} of ${count(summary.tried, "damaged output")}`;
  return noticedLine(sentence, { score, min, exitCode }, exitCode === 3);
}

export const auditVerdict = (report: AuditReport, colour: boolean): string =>
  painter(colour)(report.exitCode === 0 ? "bold" : "red", verdictText(report));

/** What to do next, if anything. `selection` is the path and filters to repeat in its command. */
export function stepAfterAudit({ damages, suggestions, exitCode }: AuditReport, selection: string): string | undefined {
  const command = commandsFor(selection);
  if (exitCode === 3) return command("record", "--stale");
  const hasGaps = damages.some(({ missed }) => missed.length > 0);
  return hasGaps && !suggestions
    ? `add the assertions named above, or see: ${command("audit", "--suggest")}`
    : undefined;
}

function starterBlock({ suite, assertions }: { suite: string; assertions: AssertionSpec[] }): Block {
  const specs = assertions.map((spec) => `    ${printable(JSON.stringify(spec))}`).join(",\n");
  return [`Starter assertions for ${suite}, which hold on all its outputs today`, ['  "assertions": [', specs, "  ]"]];
}

export function formatAudit(report: AuditReport, colour: boolean, selection = ""): string {
  const paint = painter(colour);
  const { damages, unevaluable, notes, suggestions = [] } = report;
  const linesOf = (tallies: DamageTally[]): string[] =>
    [...groupBy(tallies, ({ damage }) => damage)].flatMap(([damage, some]) => damageLines(damage, some, paint));
  const blocks = titled(paint, [
    ...[...groupBy(damages, ({ suite }) => suite)].map(([suite, tallies]): Block => [suite, linesOf(tallies)]),
    ["Could not be audited", indented(unevaluable.map((each) => `${each.suite} › ${each.case}: ${each.message}`))],
    ["Notes", indented(notes)],
    ...suggestions.map(starterBlock),
  ]);
  const next = stepAfterAudit(report, selection);
  return `${[...blocks, auditVerdict(report, colour)].join("\n\n")}\n${next ? `Next: ${next}\n` : ""}`;
}
