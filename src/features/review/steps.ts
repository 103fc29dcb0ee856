// Splits the changes of a run into steps that `review` accepts one by one. A step writes no more than it shows.
import { hasSnapshot } from "../../assertions/snapshot.js";
import { groupBy } from "../../core/basics/text.js";
import { scoreMove } from "../../core/gate/compare-result.js";
import type { DiffEntry } from "../../core/gate/diff.js";
import { compareFindingIds } from "../../core/gate/finding-changes.js";
import type { ReportedChange } from "../../core/gate/gate.js";
import { METRICS_CASE } from "../../core/gate/metric.js";
import { gatedTrialChanges, type PairedTest } from "../../core/gate/noise-tests.js";
import type { RunReport } from "../../core/report.js";
import {
  type Accepted,
  groupKeyText,
  keyText,
  pickKeyAndKind,
  type Result,
  type ResultKey,
} from "../../core/result.js";
import { tagsOfMetrics } from "../../core/selection.js";
import { baselineRenamer } from "../../core/store/former-names.js";
import { type SuiteLocation, updateBaselines } from "../../core/store/update-baseline.js";
import type { Project } from "../../project/open.js";
import { type Row, rowsOf } from "../../reports/rows.js";

export type ChangedRow = Row & { change: DiffEntry };

export interface Step {
  /** A move renames a case in the baseline, and takes none of its results. */
  sort: "change" | "move" | "passes" | "recording";
  rows: [ChangedRow, ...ChangedRow[]];
  /** This key is equal for the steps of one case. The step that gathers the new passes of all cases has none. */
  caseKey?: string;
  /** A `recording` step has its paired test, and in `steady` its results that have no change to show. */
  test?: PairedTest | undefined;
  steady?: Result[];
}

type Reviewed = Pick<Project, "ports" | "suites" | "measured" | "accepted" | "baselines" | "loaded">;

const caseKeyOf = (key: ResultKey): string => `${key.suite}\0${key.case}`;
const isNewPass = ({ change }: ChangedRow): boolean => change.change === "added" && change.to === "pass";
/** Its source or test file was deleted, so a case's entries of this sort are one step. */
const isObsolete = ({ change }: ChangedRow): boolean => change.obsolete === true;
const isOffered = (row: Row): row is ChangedRow =>
  row.change !== undefined && row.change.to !== "unevaluable" && !["known", "moved"].includes(row.change.change);

/**
 * Adds to a change what the diff lets pass in silence: a drop within the tolerance, or new findings. Accepting the
 * change stores those too.
 */
function disclosed(change: DiffEntry, before: Accepted | undefined, now: Result | undefined): DiffEntry {
  if (!before || !now || hasSnapshot(change)) return change;
  if (now.functions)
    return { ...change, findings: [...new Set([...change.findings, ...(change.changedCode?.findings ?? [])])] };
  const [from, to] = [before.score, now.score];
  const scores = from !== undefined && to !== undefined && from !== to ? scoreMove(from, to) : "";
  const message = [change.message, !change.message?.includes(scores) && scores].filter(Boolean).join("; ");
  const { fresh, reopened } = compareFindingIds(before, now);
  const ids = new Set([...fresh, ...reopened]);
  return { ...change, ...(message && { message }), findings: (now.findings ?? []).filter(({ id }) => ids.has(id)) };
}

/**
 * Gives one step for each suite and variant that the statistical gate tests. Accepting only its gains would make noise
 * read as a regression, and accepting only some of its losses would make a regression read as noise. A snapshot is never
 * noise, so it keeps a step of its own, which shows its difference.
 */
function recordingSteps(report: RunReport, accepted: readonly Accepted[], rows: readonly Row[]): Step[] {
  const tested = gatedTrialChanges(accepted, report.results).filter(
    ({ isRedone, broken, before, now }) =>
      isRedone && broken === 0 && !now.includes("?") && now.length >= before.length,
  );
  const keys = new Set(tested.map(keyText));
  const own = rows.filter((row) => keys.has(keyText(row)) && !hasSnapshot(row.change));
  return [...groupBy(own, groupKeyText)].flatMap(([group, some]): Step[] => {
    const [first, ...rest] = some.filter(isOffered);
    const steady = some.flatMap((row) => (isOffered(row) ? [] : (row.result ?? [])));
    const test = report.statistics?.find((each) => groupKeyText(each) === group);
    return first ? [{ sort: "recording", rows: [first, ...rest], caseKey: `\0${group}`, test, steady }] : [];
  });
}

export function stepsOf(report: RunReport, { accepted }: Reviewed): Step[] {
  const before = new Map(accepted.map((entry) => [keyText(entry), entry]));
  const everyRow = rowsOf(report);
  const steps = recordingSteps(report, accepted, everyRow);
  const together = new Set<Row>(steps.flatMap(({ rows }) => rows));
  const changed = everyRow.filter((row): row is ChangedRow => row.change !== undefined && !together.has(row));
  const passes: ChangedRow[] = [];
  const add = (sort: Step["sort"], [first, ...rest]: readonly ChangedRow[], caseKey?: string): void => {
    if (first) steps.push({ sort, rows: [first, ...rest], ...(caseKey && { caseKey }) });
  };
  for (const [caseKey, all] of groupBy(changed, caseKeyOf)) {
    const moved = all.find(({ change }) => change.movedFrom);
    // A new assertion must carry the move too. Stored alone under the new id, it would make the rest read as removed.
    const move = moved && { movedFrom: moved.change.movedFrom as string };
    const rows = all.filter(isOffered).map((row) => ({
      ...row,
      change: { ...disclosed(row.change, before.get(keyText(row)), row.result), ...move },
    }));
    if (moved) add("move", [moved], caseKey);
    for (const row of rows) if (!isNewPass(row) && !isObsolete(row)) add("change", [row], caseKey);
    add("change", rows.filter(isObsolete), caseKey);
    if (moved) add("passes", rows.filter(isNewPass), caseKey);
    else passes.push(...rows.filter(isNewPass));
  }
  add("passes", passes);
  return steps;
}

/** A case keeps the tags that the baseline has for it, since no step shows a change of tags. */
function suiteLocations(rows: readonly Row[], { suites, measured, baselines }: Reviewed): Map<string, SuiteLocation> {
  const touched = new Set(rows.map(caseKeyOf));
  return new Map(
    [...suites, ...measured].map(({ file, plan }) => {
      const { name, cases } = plan;
      const tags = [...cases, { id: METRICS_CASE, tags: tagsOfMetrics(plan) }]
        .filter(({ id }) => touched.has(caseKeyOf({ suite: name, case: id, assertion: "" })))
        .map(({ id, tags }) => [id, baselines.get(name)?.tags.get(id) ?? tags] as const);
      return [name, { file, tags: new Map(tags) }];
    }),
  );
}

/** Writes one step to the baseline, and returns its changes. */
export function acceptStep({ sort, rows, steady = [] }: Step, project: Reviewed): ReportedChange[] {
  const write = (results: Result[], diff: DiffEntry[]): ReportedChange[] =>
    updateBaselines(project.ports, "all", {
      results,
      diff,
      suites: suiteLocations(rows, project),
      renamed: baselineRenamer(project),
    });
  const changes = rows.map(({ change }) => change);
  if (sort !== "move") return write([...rows.flatMap(({ result }) => result ?? []), ...steady], changes);
  // With no verdict to store, the case is renamed and its entries stay as they are.
  const { movedFrom } = rows[0].change;
  return write([], [{ ...pickKeyAndKind(rows[0]), change: "moved", movedFrom, findings: [] }]);
}
