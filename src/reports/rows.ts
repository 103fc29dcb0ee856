// What every writer shows of a report: a row for each assertion, with its section, its state and its messages.
import { hasSnapshot, isSnapshotFinding } from "../assertions/snapshot.js";
import type { ShownOutput } from "../core/attachment.js";
import { count, groupBy } from "../core/basics/text.js";
import type { DiffEntry } from "../core/gate/diff.js";
import * as gate from "../core/gate/gate.js";
import type { RunReport } from "../core/report.js";
import {
  type CaseVariantKey,
  caseKeyText,
  compareCases,
  indexByKey,
  type Result,
  type ResultKey,
} from "../core/result.js";
import type { Finding, Kind, Status } from "../core/verdict.js";
import { withVariant } from "./remarks.js";

/** A result with its changes. A removed assertion has no result. */
export interface Row extends ResultKey {
  kind: Kind;
  result: Result | undefined;
  /** From today's baseline to the result. */
  change: gate.ReportedChange | undefined;
  /** From the baseline at `--base` to today's. */
  weakening: gate.Weakening | undefined;
  /** It makes the exit code 1. */
  blocks: boolean;
  /** The output of its case, where the report has that. */
  output?: ShownOutput | undefined;
}

export function rowsOf({ results, diff, policy, base, attachments }: RunReport): Row[] {
  const outputs = new Map(attachments?.outputs?.map((output) => [caseKeyText(output), output]));
  const changes = indexByKey(diff);
  const weakenings = indexByKey(base?.weakenings ?? []);
  function row(subject: ResultKey & { kind: Kind }, result?: Result): Row {
    const { suite, case: id, variant, assertion, kind } = subject;
    const change = changes.take(subject);
    const weakening = weakenings.take(subject);
    const isBlocking = Boolean(
      (change && gate.blocks(change, policy)) || (weakening && gate.weakeningBlocks(weakening, policy)),
    );
    const made: Row = { suite, case: id, assertion, kind, result, change, weakening, blocks: isBlocking };
    if (variant !== undefined) made.variant = variant;
    if (outputs.size > 0) made.output = outputs.get(caseKeyText(subject));
    return made;
  }
  const present = results.map((result) => row(result, result));
  const removed = diff.filter(({ change }) => change === "removed").map((entry) => row(entry));
  const gone = removed.concat(weakenings.rest().map((entry) => row(entry)));
  return gone.length === 0 ? present : present.concat(gone).sort(compareCases);
}

/** Says whether a row makes the exit code 3. */
export const lacksVerdict = ({ result, change }: Row, policy: gate.Policy): boolean =>
  Boolean((result && gate.isUndecided(result, policy)) || (change && gate.isUndecidedFlip(change, policy)));

/** Says whether a row is a snapshot whose output is not the one in the baseline, or in that of the base. */
export const isSnapshotChange = ({ result, change, weakening }: Row): boolean =>
  result?.status === "pass" && (hasSnapshot(change) || hasSnapshot(weakening));

export const caseTitle = (key: CaseVariantKey): string => withVariant(`${key.suite} › ${key.case}`, key);

/** The titles, the most pressing first. */
export const SECTIONS = {
  blocking: "Changes that block",
  undecided: "Flips after a new recording that cannot be told from noise",
  weakened: "Accepted, loosened or removed since the base",
  accepted: "Written to the baseline",
  flipped: "Flips after a new recording, which do not block",
  changes: "Changes that do not block",
  unevaluable: "Could not be evaluated",
  inherited: "Stale at the base too",
  known: "Known failures",
  waived: "Waived",
  advisory: "Advisory",
  caveats: "Passed, with something left unchecked",
  passed: "Passed",
};
export type Section = keyof typeof SECTIONS;

export function sectionOf({ result, change, weakening, blocks }: Row): Section {
  if (blocks) return "blocking";
  if (change?.undecided && !change.accepted) return "undecided";
  if (weakening) return "weakened";
  const isNews = change !== undefined && change.change !== "known";
  if (isNews && change.accepted) return "accepted";
  if (result?.waived !== undefined) return "waived";
  if (result?.advisory && result.status !== "pass") return "advisory";
  if (change?.change === "flipped") return "flipped";
  if (result?.status === "unevaluable") return result.inherited ? "inherited" : "unevaluable";
  if (isNews && change.change !== "added" && change.change !== "edited") return "changes";
  if (result?.status === "fail") return "known";
  // What is not measured yet, and flaky tests, are summed up over the suite in remarks.ts.
  return result?.caveat && !result.deferred && !result.unsteady ? "caveats" : "passed";
}

/** The sections that have any of these rows, the most pressing first. */
export function inSections(rows: readonly Row[]): { section: Section; title: string; rows: Row[] }[] {
  const bySection = groupBy(rows, sectionOf);
  return (Object.keys(SECTIONS) as Section[]).flatMap((section) => {
    const some = bySection.get(section);
    return some ? [{ section, title: SECTIONS[section], rows: some }] : [];
  });
}

/** Puts one row in place of all those that went with a deleted file, for the reports that people read. */
export function foldDeletedFiles(rows: readonly Row[]): Row[] {
  const isDeleted = ({ change, weakening }: Row): boolean => change?.obsolete === true && !weakening;
  const byCase = groupBy(rows.filter(isDeleted), caseKeyText);
  return rows.flatMap((row) => {
    const all = (isDeleted(row) && byCase.get(caseKeyText(row))) || [row];
    if (all.length === 1) return [row];
    return all[0] === row ? [{ ...row, assertion: count(all.length, "assertion") }] : [];
  });
}

/** The status by which a row is marked and coloured. A row that blocks counts as failed, even if its result passed. */
export function toneOf({ result, blocks }: Row): Status | "gone" {
  if (result?.status === "unevaluable") return "unevaluable";
  return blocks ? "fail" : (result?.status ?? "gone");
}

export const kindText = ({ kind, result }: Row): string => (result?.external ? `${kind}, external` : kind);

/** Sums up the passed rows of one suite, which reports fold into a line. `kinds` gives their order. */
export function passedSummary(rows: readonly Row[], kinds?: readonly Kind[]): { size: string; kinds: string } {
  const byKind = groupBy(rows, (row) => row.kind);
  const tallies = (kinds ?? [...byKind.keys()]).flatMap((kind) =>
    byKind.has(kind) ? [`${byKind.get(kind)?.length} ${kind}`] : [],
  );
  if (rows.some(({ result }) => result?.external)) tallies.push("some by an outside service");
  const cases = count(new Set(rows.map((row) => row.case)).size, "case");
  const added = rows.filter(({ change }) => change?.change === "added").length;
  const news = added > 0 ? `, ${added} not in the baseline yet` : "";
  return { size: `${count(rows.length, "assertion")} in ${cases}${news}`, kinds: tallies.join(", ") };
}

/** Says what got worse where the status has stayed the same. The row's messages have the details. */
function whatGotWorse({ findings, changedCode }: Pick<DiffEntry, "findings" | "changedCode">, now: string): string {
  const inChange = new Set(changedCode?.findings.map(({ id }) => id));
  if (findings.some((finding) => finding.function !== undefined && !inChange.has(finding.id)))
    return "the tests miss what they used to catch";
  if (changedCode && findings.length > 0) return "the changed code needs more tests";
  return now === "pass" ? "passes, but worse than before" : "fails worse than before";
}

/** Such as `regressed: pass → fail`. It holds none of a user's text. */
export function stateOf(row: Row): string {
  const { result, change, weakening } = row;
  if (isSnapshotChange(row)) {
    if (!hasSnapshot(change)) return "changed output since the base";
    return change?.from ? "changed output" : "new output";
  }
  const now = result?.cause ? `unevaluable (${result.cause})` : (result?.status ?? "gone");
  const own = weakening && change?.change === "known" ? undefined : change;
  const from = own ? own.change !== "known" && own.from : weakening?.from;
  const label = [own?.change ?? (weakening && `${weakening.change} since the base`), result?.advisory && "advisory"]
    .filter(Boolean)
    .join(", ");
  const prefix = label && `${label}: `;
  if (own?.obsolete) return `${prefix}its source or test file is gone from this case`;
  if (from && from !== now) return `${prefix}${from} → ${now}`;
  const entry = own ?? weakening;
  return prefix + (entry?.change === "regressed" ? whatGotWorse(entry, now) : now);
}

/** What there is to say about a row, besides its findings and a judge's reason. */
export function messagesOf({ result, change, weakening }: Row): string[] {
  const messages = [
    result?.waived !== undefined && `waived: ${result.waived}`,
    change?.message,
    weakening?.message,
    weakening?.reason !== undefined && `reason: ${weakening.reason}`,
    result?.message,
  ];
  return messages.flatMap((message) => message || []);
}

/** A finding's message, with the test that should have caught it. Advice says so, as it can stand among blockers. */
export const findingText = ({ message, advisory, test }: Finding): string =>
  `${advisory ? "advice: " : ""}${message}${test === undefined ? "" : ` (missed by ${test})`}`;

export function findingLines(finding: Finding): string[] {
  const { file, line, diff = [] } = finding;
  const message = findingText(finding);
  const located = file === undefined ? message : `${file}${line === undefined ? "" : `:${line}`}  ${message}`;
  return [located, ...diff.map((each) => `  ${each}`)];
}

/** Those of a result's findings that its message does not already tell of. After several trials, it tells of one trial. */
export function untoldFindings({ result }: Row): Finding[] {
  const { findings = [], trials, message = "" } = result ?? {};
  const isTold = (finding: Finding): boolean | undefined =>
    isSnapshotFinding(finding) || (finding.inMessage && (!trials || message.includes(finding.message)));
  return findings.filter((finding) => !isTold(finding));
}

/** The findings to list under a row's messages: the new ones where there are some, or else those of a failure. */
export function findingsOf(row: Row): Finding[] {
  const { result, change, weakening } = row;
  const fresh = change?.findings.length ? change.findings : (weakening?.findings ?? []);
  // Beside known findings, only the list can say which ones are new.
  if (fresh.length > 0 && fresh.length !== result?.findings?.length)
    return fresh.filter((finding) => !isSnapshotFinding(finding));
  return fresh.length > 0 || result?.status === "fail" ? untoldFindings(row) : [];
}
