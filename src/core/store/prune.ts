// `record --prune` finds the recordings that nothing uses any more, and deletes them.

import type { Ports } from "../ports.js";
import type { CaseRun } from "../run.js";
import type { LoadedSuite, Selection } from "../selection.js";
import type { Baseline } from "./baseline.js";
import { casePath, parseCaseFile, RECORDINGS, type StoredKey, updateSlots } from "./case-file.js";

export type Pruned = Pick<StoredKey, "suite" | "case" | "fromCode"> & { slot: string };

interface PruneInput {
  /** Every suite below the path, with all its cases. */
  loaded: readonly LoadedSuite[];
  runs: readonly CaseRun[];
  baselines: ReadonlyMap<string, Baseline>;
  selection: Selection;
}

/** Lists the selected recordings that nothing uses. When in doubt, a recording stays. */
export function unusedRecordings(ports: Ports, { loaded, runs, baselines, selection }: PruneInput): Pruned[] {
  // A slot's name does not show reliably which variant it belongs to, so a filter on variants prunes nothing.
  if (!selection.hasVariant(undefined)) return [];
  const casesOf = new Map(
    loaded.map(({ plan }) => [plan.name, new Set(plan.cases.flatMap(({ id, recordedAs }) => [id, recordedAs]))]),
  );
  const sharedOf = new Map(loaded.map(({ plan }) => [plan.name, new Set(plan.sharedRecordings)]));
  const runOf = new Map(runs.map((run) => [casePath(ports, run), run]));

  /** Gives nothing where that is unknown or the case is not selected. All of its slots then stay. */
  function slotsInUse(key: StoredKey, path: string): readonly string[] | undefined {
    if (sharedOf.get(key.suite)?.has(key.case)) return undefined;
    const cases = casesOf.get(key.suite);
    if (cases?.has(key.case)) return runOf.get(path)?.slots;
    if (key.fromCode && !cases) return undefined;
    const baseline = baselines.get(key.suite);
    // With no baseline to say where a suite was, only a look at the whole project shows that it is gone.
    const isInPath =
      cases !== undefined || selection.hasFile("") || (baseline !== undefined && selection.hasFile(baseline.file));
    return isInPath && selection.hasCase(key.suite, key.case, baseline?.tags.get(key.case) ?? []) ? [] : undefined;
  }

  return ports.storage.list(RECORDINGS).flatMap((path) => {
    const { key, slots } = parseCaseFile(ports.storage.read(path), path);
    const used = key && path === casePath(ports, key) ? slotsInUse(key, path) : undefined;
    if (!key || !used) return [];
    const { identity: _identity, formerly: _formerly, ...named } = key;
    return Object.keys(slots).flatMap((slot) => (used.includes(slot) ? [] : [{ ...named, slot }]));
  });
}

export function prune(ports: Ports, unused: readonly Pruned[]): void {
  for (const { slot, ...key } of unused) {
    updateSlots(ports, key, ({ state, slots }) =>
      state === "damaged" ? undefined : Object.fromEntries(Object.entries(slots).filter(([name]) => name !== slot)),
    );
  }
}
