// How far each variant and case of a `record` has come.

import { groupBy } from "../../core/basics/text.js";
import { isPaid, reachesApp } from "../../core/call-kinds.js";
import { type Plan, variantsOf } from "../../core/plan.js";
import { caseKeyText, groupKeyText, isExcused, type Result } from "../../core/result.js";
import type { CallEvent } from "../../core/session.js";
import type { CaseKey } from "../../core/store/case-file.js";
import type { Status } from "../../core/verdict.js";

/** A case in one of its variants. */
export interface Cell {
  trials: number;
  isStarted: boolean;
  /** The calls to the app that have ended, or were not needed. */
  answered: number;
  outcome?: { status: Status; passed: number };
}

/** A variant, or a suite that has none. */
export interface Column {
  suite: string;
  variant: string | undefined;
  cases: number;
  finished: number;
  passed: number;
  calls: number;
  failed: number;
  /** Of the calls that have one. */
  cost?: number;
  lacksCost?: boolean;
}

export interface Sheet {
  columns: Column[];
  /** A case lacks the cell of a variant that it is not played with. */
  rows: { id: string; isFinished: boolean; cells: (Cell | undefined)[] }[];
}

type Finished = CaseKey & { results: readonly Result[] };

export interface Board {
  sheets: Sheet[];
  running(): number;
  onCall(event: CallEvent): void;
  onCase(run: Finished): void;
}

function outcomeOf(all: readonly Result[], trials: number): NonNullable<Cell["outcome"]> {
  const results = all.filter((result) => !isExcused(result));
  const status = (["fail", "unevaluable"] as const).find((bad) => results.some((each) => each.status === bad));
  const passes = Array.from({ length: trials }, (_, trial) =>
    results.every((each) => (each.trials ? each.trials.outcomes[trial] === "P" : each.status === "pass")),
  );
  return { status: status ?? "pass", passed: passes.filter(Boolean).length };
}

export function createBoard(plans: readonly Plan[]): Board {
  const columns = new Map<string, Column>();
  const cells = new Map<string, Cell>();
  const rows = new Map<string, Sheet["rows"][number]>();
  const running = new Set<string>();

  const sheets = plans.map(({ name: suite, cases }): Sheet => {
    const names = [...new Set(cases.flatMap(variantsOf))];
    const own = names.map((variant) => ({ suite, variant, cases: 0, finished: 0, passed: 0, calls: 0, failed: 0 }));
    for (const column of own) columns.set(groupKeyText(column), column);
    const lines = cases.map((planned) => {
      const { id, trials = 1 } = planned;
      const played = own.map((column) => {
        if (!variantsOf(planned).includes(column.variant)) return undefined;
        const cell = { trials, isStarted: false, answered: 0 };
        cells.set(caseKeyText({ ...column, case: id }), cell);
        column.cases++;
        return cell;
      });
      const row = { id, isFinished: false, cells: played };
      rows.set(caseKeyText({ suite, case: id }), row);
      return row;
    });
    return { columns: own, rows: lines };
  });

  function onCall(event: CallEvent): void {
    const { kind, slot, step, usage } = event;
    const [column, cell] = [columns.get(groupKeyText(event)), cells.get(caseKeyText(event))];
    // The run of a test file belongs to its suite, but may belong to no case.
    if (!column) return;
    const call = `${caseKeyText(event)}\0${slot}`;
    if (step === "started") {
      if (cell) cell.isStarted = true;
      running.add(call);
      return;
    }
    running.delete(call);
    if (cell && reachesApp(kind) && step !== "skipped") cell.answered++;
    if (step !== "done" && step !== "failed") return;
    column.calls++;
    if (step === "failed") column.failed++;
    if (usage?.cost !== undefined) column.cost = (column.cost ?? 0) + usage.cost;
    else if (isPaid(kind)) column.lacksCost = true;
  }

  function onCase(run: Finished): void {
    for (const [key, results] of groupBy(run.results, caseKeyText)) {
      const [column, cell] = [columns.get(groupKeyText(results[0] as Result)), cells.get(key)];
      if (!column || !cell) continue;
      cell.outcome = outcomeOf(results, cell.trials);
      if (cell.outcome.status !== "unevaluable") column.finished++;
      if (cell.outcome.status === "pass") column.passed++;
    }
    const row = rows.get(caseKeyText(run));
    if (row) row.isFinished = true;
  }

  return { sheets, running: () => running.size, onCall, onCase };
}
