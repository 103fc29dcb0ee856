import { count, groupBy } from "../core/basics/text.js";
import { sum } from "../core/gate/statistics.js";
import type { RunReport } from "../core/report.js";
import { caseKeyText } from "../core/result.js";
import type { Finding } from "../core/verdict.js";
import { isGuarded, withSameTrouble } from "./alerts.js";
import { CHANGED_CODE, changedCodeOf, findingsOutsideChange } from "./changed-code.js";
import { code, diffBlock, prose } from "./markdown-text.js";
import { type NextStep, nextStep, reportTone, totalsText, verdictLine } from "./next-step.js";
import { changedOutputLines, excerptLines, otherChangedOutputs } from "./outputs/excerpts.js";
import type { PrettyOptions } from "./pretty.js";
import { remarksOf, TOPICS } from "./remarks.js";
import type { Row } from "./rows.js";
import * as Rows from "./rows.js";
import { type SharedCause, splitSharedCauses } from "./shared-causes.js";

export interface MarkdownOptions extends Omit<PrettyOptions, "colour"> {
  /** In UTF-8. */
  mostBytes?: number;
}

/** A comment holds 65,536 characters. This leaves some for a marker or a link that a workflow adds. */
const COMMENT_BYTES = 65_000;
/** For the titles, folds and counts of one section, and the line about a cut. */
const FRAME_BYTES = 200;
const MOST_ENTRIES = 50;
const MOST_FINDINGS = 10;
const MOST_DIFF_LINES = 12;
/** However much was waived, a blocked report shows why. */
const FIRST_BLOCKERS = 3;

const TITLES: Record<string, string> = { ...Rows.SECTIONS, ...TOPICS, changed: CHANGED_CODE };
const FOLDED = ["inherited", "known", "advisory", "caveats", "passed", "trials"];
/** A few notes stay open, since they say what share of the source is gated. */
const MOST_OPEN_NOTES = 8;

/** One item of a list. Its details are cut before it is. */
interface Entry {
  section: string;
  /** Its case. */
  heading: string;
  /** How many assertions or notes it stands for. */
  size: number;
  isGuarded: boolean;
  brief(): string;
  details(): string;
  /** Takes the place of details for which there is no room. */
  withoutDetails: string;
}

function markOf({ result, blocks, weakening }: Row): string {
  if (blocks) return "❌";
  if (weakening || result?.status === "unevaluable") return "⚠️";
  return result === undefined ? "➖" : result.status === "fail" ? "🔸" : "✅";
}

function findingItem(finding: Finding, mark = ""): string[] {
  const { file, line, diff = [] } = finding;
  const place = file === undefined ? "" : `${code(line === undefined ? file : `${file}:${line}`)} `;
  const rest = diff.length - MOST_DIFF_LINES;
  const lines = rest > 0 ? [...diff.slice(0, MOST_DIFF_LINES), `… and ${count(rest, "more line")}`] : diff;
  return [
    `- ${mark}${place}${prose(Rows.findingText(finding)) || "(no message)"}`,
    ...(lines.length > 0 ? diffBlock(lines).map((each) => `  ${each}`) : []),
  ];
}

/** `excerpts` holds those that the report has shown, since the assertions of a case often read the same output. */
function entryOf(rows: readonly Row[], section: string, verbose: boolean, excerpts: Set<string>): Entry {
  const row = rows[0] as Row;
  const own = excerptLines(rows, verbose);
  const identity = [section, caseKeyText(row), ...own].join("\n");
  const excerpt = excerpts.has(identity) ? [] : own;
  if (own.length > 0) excerpts.add(identity);
  const { result, change } = row;
  const findings = verbose && Rows.findingsOf(row).length === 0 ? Rows.untoldFindings(row) : findingsOutsideChange(row);
  const reason = (verbose || result?.status === "fail" || row.blocks) && result?.reason;
  const unshown = [
    reason && "the judge's reason",
    findings.length > 0 && count(findings.length, "finding"),
    excerpt.length > 0 && "the output",
  ];
  return {
    section,
    heading: `**${code(Rows.caseTitle(row))}**`,
    size: rows.length,
    isGuarded: isGuarded(row),
    brief() {
      const names = rows.map((each) => `${code(each.assertion)} (${Rows.kindText(each)})`);
      const lines = [
        `${markOf(row)} ${names.join(", ")} **${prose(Rows.stateOf(row))}**`,
        change?.movedFrom && `moved from ${code(change.movedFrom)}`,
        ...Rows.messagesOf(row).map(prose),
      ];
      return `- ${lines.filter((line) => line?.trim()).join("\\\n  ")}`;
    },
    details() {
      const shown = verbose ? findings : findings.slice(0, MOST_FINDINGS);
      const lines = [
        ...(reason ? [`- Judge: ${prose(reason)}`] : []),
        ...shown.flatMap((finding) => findingItem(finding)),
        ...(shown.length < findings.length ? [`- and ${count(findings.length - shown.length, "more finding")}`] : []),
        ...(excerpt.length > 0 ? diffBlock(excerpt) : []),
      ];
      return lines.map((line) => `\n  ${line}`).join("");
    },
    withoutDetails: unshown.some(Boolean) ? `\n  - not shown: ${unshown.filter(Boolean).join(" and ")}` : "",
  };
}

const lineEntry = (section: string, size: number, line: string): Entry => ({
  section,
  heading: "",
  size,
  isGuarded: false,
  brief: () => `- ${line}`,
  details: () => "",
  withoutDetails: "",
});

function suiteLine(suite: string, rows: readonly Row[]): string {
  const { size, kinds } = Rows.passedSummary(rows);
  return `✅ ${code(suite)}: ${size} (${kinds})`;
}

const causeLine = ({ rows: [row], line, names }: SharedCause): string =>
  `${markOf(row)} ${code(row.suite)}, ${prose(line)}\\\n  ${code(names)} (${row.result?.cause})`;

function changedCodeEntries(rows: readonly Row[], verbose: boolean): Entry[] {
  const summary = changedCodeOf(rows, verbose);
  if (!summary) return [];
  const items = summary.spots.map(({ row, spot }) => findingItem(spot, row.blocks ? "❌ " : "🔸 ").join("\n"));
  const entry = (size: number, text: string): Entry => ({ ...lineEntry("changed", size, ""), brief: () => text });
  return [
    entry(0, `${summary.totals}.${items.length > 0 ? "\n" : ""}`),
    ...items.map((item) => entry(1, item)),
    ...(summary.more ? [entry(0, `- ${summary.more}`)] : []),
  ];
}

const changedOutputEntries = (rows: readonly Row[], verbose: boolean): Entry[] =>
  otherChangedOutputs(rows, verbose).map((output) => ({
    ...lineEntry("outputs", 1, code(Rows.caseTitle(output))),
    details: () =>
      diffBlock(changedOutputLines(output, verbose))
        .map((line) => `\n  ${line}`)
        .join(""),
  }));

function entriesOf(report: RunReport, rows: readonly Row[], verbose: boolean): Entry[] {
  const excerpts = new Set<string>();
  const ofRows = Rows.inSections(verbose ? rows : Rows.foldDeletedFiles(rows)).flatMap(({ section, rows: some }) => {
    if (section !== "passed" || verbose) {
      const { shared, rest } = splitSharedCauses(some);
      const causes = shared.map((cause) => lineEntry(section, verbose ? 0 : cause.rows.length, causeLine(cause)));
      return [
        ...causes,
        ...withSameTrouble(verbose ? some : rest).map((each) => entryOf(each, section, verbose, excerpts)),
      ];
    }
    return [...groupBy(some, (row) => row.suite)].map(([suite, all]) =>
      lineEntry(section, all.length, suiteLine(suite, all)),
    );
  });
  const remarks = remarksOf(report, verbose).flatMap(({ topic, lines }) => [
    ...lines.map(({ subject, text }) => lineEntry(topic, 1, `${code(subject)}: ${prose(text)}`)),
    ...(topic === "outputs" ? changedOutputEntries(rows, verbose) : []),
  ]);
  // The paired tests say why the flips below them block or not.
  const isFirst = ({ section }: Entry): boolean => section === "statistics";
  return [
    ...changedCodeEntries(rows, verbose),
    ...remarks.filter(isFirst),
    ...ofRows,
    ...remarks.filter((entry) => !isFirst(entry)),
  ];
}

const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

/** The text of what fits. It stops at the first thing that does not, so nothing outlasts what matters more. */
function fit(entries: readonly Entry[], room: number, verbose: boolean): { texts: Map<Entry, string>; isCut: boolean } {
  const listed = [...groupBy(entries, (entry) => entry.section)].flatMap(([section, some]) =>
    some.filter((entry, index) => verbose || index < MOST_ENTRIES || entry.isGuarded || section === "accepted"),
  );
  const blockers = listed.filter(({ section }) => section === "blocking");
  const pressing = new Set([
    ...listed.filter(({ section }) => section === "statistics").slice(0, FIRST_BLOCKERS),
    ...blockers.slice(0, FIRST_BLOCKERS),
    ...listed.filter((entry) => entry.isGuarded),
    ...blockers,
  ]);
  const texts = new Map<Entry, string>();
  const headings = new Set<string>();
  let left = room;
  for (const group of [[...pressing], listed.filter((entry) => !pressing.has(entry))]) {
    for (const entry of group) {
      const [text, heading] = [entry.brief() + entry.withoutDetails, `${entry.section}\0${entry.heading}`];
      left -= bytesOf(text) + 1 + (headings.has(heading) ? 0 : bytesOf(entry.heading) + 4);
      if (left < 0) return { texts, isCut: true };
      headings.add(heading);
      texts.set(entry, text);
    }
    for (const entry of group) {
      const details = entry.details();
      left -= bytesOf(details) - bytesOf(entry.withoutDetails);
      if (left < 0) return { texts, isCut: true };
      texts.set(entry, entry.brief() + details);
    }
  }
  return { texts, isCut: false };
}

function sectionBlocks(section: string, entries: readonly Entry[], texts: ReadonlyMap<Entry, string>): string[] {
  const sizeOf = (some: readonly Entry[]): number => sum(some.map(({ size }) => size));
  const shown = entries.filter((entry) => texts.has(entry));
  const rest = sizeOf(entries) - sizeOf(shown);
  const blocks = [
    ...[...groupBy(shown, (entry) => entry.heading)].flatMap(([heading, some]) => [
      heading,
      some.map((entry) => texts.get(entry)).join("\n"),
    ]),
    rest > 0 ? `*${rest} ${shown.length > 0 ? "more " : ""}not shown.*` : "",
  ].filter(Boolean);
  const title =
    section === "changed" || section === "outputs" ? TITLES[section] : `${TITLES[section]} (${sizeOf(entries)})`;
  return FOLDED.includes(section) || (section === "notes" && entries.length > MOST_OPEN_NOTES)
    ? [`<details><summary>${title}</summary>`, ...blocks, "</details>"]
    : [`### ${title}`, ...blocks];
}

const nextLine = ({ advice, command }: NextStep): string =>
  `**Next:** ${advice ? `${prose(advice)} ` : ""}${code(command)}`;

/** For a job summary or a comment: the verdict and the changes first, and the rest folded. */
export function formatMarkdown(report: RunReport, options: MarkdownOptions = {}): string {
  const { verbose = false, selection = "", mostBytes = COMMENT_BYTES } = options;
  const { base, shard } = report;
  const rows = Rows.rowsOf(report);
  const head = [
    `## ${{ pass: "✅", unevaluable: "⚠️", fail: "❌" }[reportTone(report)]} ${prose(verdictLine(report, rows))}`,
    `replaygate${shard ? `, shard ${shard.index} of ${shard.count}` : ""}: ${totalsText(report)}${base ? `; compared with ${code(base.ref)}` : ""}`,
  ];
  const next = nextStep(report, selection);
  const foot = next === undefined ? [] : [nextLine(next)];
  const entries = entriesOf(report, rows, verbose);
  const sections = [...groupBy(entries, (entry) => entry.section)];
  const frame = bytesOf([...head, ...foot].join("\n\n")) + (sections.length + 1) * FRAME_BYTES;
  const { texts, isCut } = fit(entries, mostBytes - frame, verbose);
  const cut = isCut ? ["> This report was cut to fit. `replaygate run --verbose` lists everything."] : [];
  const body = sections.flatMap(([section, some]) => sectionBlocks(section, some, texts));
  return `${[...head, ...cut, ...body, ...foot].join("\n\n")}\n`;
}
