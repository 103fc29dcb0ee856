// `--update-baseline` writes today's results into the baselines. With `tighten`, it writes only those that make the
// gate more demanding.

import { groupBy } from "../basics/text.js";
import type { DiffEntry } from "../gate/diff.js";
import { functionChanges } from "../gate/function-changes.js";
import type { ReportedChange } from "../gate/gate.js";
import { isLooser, isWorse } from "../gate/metric.js";
import type { Ports } from "../ports.js";
import { type Accepted, type DecidedResult, keyText, type Result } from "../result.js";
import { countPasses } from "../trials.js";
import { type Baseline, baselinePath, formatBaseline, parseBaseline } from "./baseline.js";
import { baselineEntry } from "./baseline-entry.js";
import { appendHistory, onceAccepted } from "./metric-history.js";
import { renameCases } from "./moves.js";

type UpdateMode = "all" | "tighten";

/** A suite's file, and the tags of its selected cases, as they are today. */
export interface SuiteLocation extends Pick<Baseline, "file" | "tags"> {
  /** The suite is under the statistical gate. */
  isNoisy?: boolean;
}

/** Says whether a result with items has lost none of them, not even within a tolerance, and its new code passes. */
function losesNothing(entry: DiffEntry | undefined, before: Accepted, now: DecidedResult): boolean {
  const isComparable = (before.basis ?? now.basis) === (now.basis ?? before.basis) || before.fitted?.isPlaceholder;
  if (!isComparable || entry?.change === "changed" || entry?.change === "regressed") return false;
  const { problems, tolerated } = functionChanges(before, now);
  return (
    problems.length === 0 && !tolerated && (before.functions !== undefined || (now.score ?? 1) >= (before.score ?? 0))
  );
}

/** A placeholder is stored only for the functions that it holds, which the baseline would otherwise forget. */
const isWorthStoring = ({ fitted, functions = {}, hash }: Accepted): boolean =>
  !fitted?.isPlaceholder || (hash !== "" && Object.keys(functions).length > 0);

/** Says whether accepting a result can only make the gate more demanding. */
function tightens(
  entry: DiffEntry | undefined,
  before: Accepted | undefined,
  now: Accepted | undefined,
  isNoisy: boolean,
): boolean {
  if (!now) return before?.status === "fail" || entry?.obsolete === true;
  if (!before || before.fitted?.isPlaceholder) return now.status === "pass" || entry?.change === "known";
  // Keeping the luckier of two recordings would make the next one look like a regression.
  const figures = ({ status, score, trials = "" }: Accepted): string => `${status} ${score} ${countPasses(trials)}`;
  if (isNoisy && before.recorded !== now.recorded && figures(before) !== figures(now)) return false;
  if (entry && !["fixed", "improved", "known", "moved"].includes(entry.change)) return false;
  if (before.metric && now.metric) {
    const { value, direction } = before.metric;
    if (isNoisy || isLooser(now.metric.limit, before.metric) || isWorse(now.metric.value, value, direction))
      return false;
  }
  // A drop within the tolerance is no regression, but taking it each time would let a score slide away.
  return before.basis === now.basis && (now.score ?? 0) >= (before.score ?? 0);
}

/** Writes the results into the baselines, and marks the changes that it accepted. It accepts no unevaluable result. */
export function updateBaselines(
  ports: Ports,
  mode: UpdateMode,
  run: {
    results: readonly Result[];
    diff: readonly DiffEntry[];
    suites: ReadonlyMap<string, SuiteLocation>;
    /** Gives a stored baseline with its ids and tags as they are redacted today, and fitted to today's code. */
    renamed?(baseline: Baseline): Baseline;
  },
): ReportedChange[] {
  const changes = new Map(run.diff.map((entry) => [keyText(entry), entry]));
  const { renamed = (baseline) => baseline } = run;
  const taken = new Set<string>();
  const removed = run.diff.filter(({ change }) => change === "removed");
  const bySuite = groupBy([...run.results, ...removed], (item) => item.suite);
  // A move can be accepted with no result, which only renames the case.
  for (const { suite, movedFrom } of run.diff) if (movedFrom && !bySuite.has(suite)) bySuite.set(suite, []);

  for (const [suite, items] of bySuite) {
    const path = baselinePath(ports, suite);
    const today = run.suites.get(suite);
    const moves = new Map(
      run.diff.flatMap((entry) => (entry.suite === suite && entry.movedFrom ? [[entry.movedFrom, entry.case]] : [])),
    );
    ports.storage.update(path, (text) => {
      const old = text === undefined ? undefined : renameCases(renamed(parseBaseline(text, path, true)), moves);
      const entries = new Map(old?.entries.map((entry) => [keyText(entry), entry]));
      for (const item of items) {
        if ("status" in item && item.status === "unevaluable") continue;
        const key = keyText(item);
        const now = "status" in item ? baselineEntry(onceAccepted(item)) : undefined;
        const isNoisy = "gate" in item || ("metric" in item && today?.isNoisy === true);
        const [change, before] = [changes.get(key), entries.get(key)];
        const isTighter = (): boolean =>
          before && now?.functions
            ? losesNothing(change, before, item as DecidedResult)
            : tightens(change, before, now, isNoisy);
        if (mode === "tighten" && !isTighter()) continue;
        if (now) entries.set(key, now);
        else entries.delete(key);
        taken.add(key);
      }
      const file = today?.file ?? old?.file;
      const kept = [...entries.values()].filter(isWorthStoring);
      if (file === undefined || kept.length === 0) return undefined;
      const tags = new Map(old?.tags);
      for (const [id, now] of today?.tags ?? []) {
        // A case that loses a tag drops out of runs with --tag, which is no tightening.
        tags.set(id, mode === "tighten" ? [...new Set([...(tags.get(id) ?? []), ...now])] : now);
      }
      return formatBaseline({ suite, file, tags, entries: kept });
    });
    // The history is written after the baseline, so that an interruption leaves the gate no less strict than it was.
    const metrics = items.filter((item): item is Result => "metric" in item);
    if (metrics.length > 0)
      appendHistory(
        ports,
        suite,
        metrics.filter((item) => taken.has(keyText(item))),
      );
  }
  return run.diff.flatMap((entry): ReportedChange[] => {
    // New parameters cannot be accepted without a verdict, so the entry is reported only as unevaluable.
    if (entry.change === "changed" && entry.to === "unevaluable")
      return entry.from === "pass" ? [{ ...entry, change: "regressed" }] : [];
    const isAccepted =
      (taken.has(keyText(entry)) || entry.change === "moved") && !(mode === "tighten" && entry.change === "known");
    return [isAccepted ? { ...entry, accepted: true } : entry];
  });
}
