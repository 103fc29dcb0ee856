// Follows a case that has a new id and is otherwise the same, as when a source file is renamed. The case keeps its
// recordings and its baseline entries. It is recognised by its `identity`, which does not depend on paths.

import { ABSENT } from "../basics/hash.js";
import { groupBy } from "../basics/text.js";
import type { Plan, PlannedCase } from "../plan.js";
import type { Ports } from "../ports.js";
import type { Baseline } from "./baseline.js";
import { type CaseFile, casePath, parseCaseFile, suiteFolder, updateSlots } from "./case-file.js";
import { withRenamedRecordings } from "./renames.js";

const read = (ports: Ports, path: string): CaseFile => parseCaseFile(ports.storage.read(path), path);

interface Candidate {
  id: string;
  identity: string;
  isOld: boolean;
}

/** Matches cases by their whole identity first, and then by ever fewer of its parts. It maps new ids to old ones. */
function matchIdentities(unmatched: Set<Candidate>, recordedAs: Map<string, string>): void {
  for (const parts of [4, 3, 2, 1]) {
    for (const alike of groupBy(unmatched, ({ identity }) => identity.split("/", parts).join()).values()) {
      const [before, after] = [alike.filter(({ isOld }) => isOld), alike.filter(({ isOld }) => !isOld)];
      // The main part must match exactly one pair, because a guess could give a case a weaker baseline.
      if (parts === 1 && alike.length > 2) continue;
      for (const [index, old] of before.entries()) {
        const now = after[index];
        if (now && unmatched.delete(old) && unmatched.delete(now)) recordedAs.set(now.id, old.id);
      }
    }
  }
}

/** Points each case that has no recordings to those of a case that is gone and had the same identity. */
export function withMovedRecordings(ports: Ports, plan: Plan): Plan {
  if (!plan.cases.some(({ identity }) => identity)) return withRenamedRecordings(ports, plan);
  const strayPaths = new Set(ports.storage.list(suiteFolder(ports, plan.name)));
  const newcomers = new Set(
    plan.cases.filter(({ id }) => !strayPaths.delete(casePath(ports, { suite: plan.name, case: id }))),
  );
  if (newcomers.size === 0) return plan;
  const strays = [...strayPaths]
    .map((path) => read(ports, path))
    // If the old source file still exists, the new one is a copy, and the old case was removed and not moved.
    .flatMap(({ state, key }) =>
      state === "sound" && key?.identity && ports.files.hash(key.case) === ABSENT ? [key] : [],
    );
  const recordedAs = new Map<string, string>();
  for (const scheme of strays.length > 0 ? (["identity", "formerIdentity"] as const) : []) {
    const taken = new Set(recordedAs.values());
    const before = strays.map((key) => ({ id: key.case, identity: key.identity as string, isOld: true }));
    const after = [...newcomers].map((each) => ({ id: each.id, identity: each[scheme]?.() ?? "", isOld: false }));
    const unmatched = [...before.filter(({ id }) => !taken.has(id)), ...after.filter(({ id }) => !recordedAs.has(id))];
    matchIdentities(new Set(unmatched), recordedAs);
  }
  const cases = plan.cases.map((planned): PlannedCase => ({ ...planned, recordedAs: recordedAs.get(planned.id) }));
  return { ...plan, cases };
}

/** Moves recordings to the files of their new ids. The new file is written first, so an interruption loses nothing. */
export function moveRecordings(ports: Ports, plan: Plan): void {
  for (const { id, recordedAs, content, wasRenamed } of plan.cases) {
    if (recordedAs === undefined) continue;
    const from = { suite: plan.name, case: recordedAs };
    const { key, slots } = read(ports, casePath(ports, from));
    if (!key) continue;
    // Only a move or a new name is noted, since any other former id may hold text that is now redacted.
    const isNoted = content ? wasRenamed : key.identity !== undefined;
    const formerly = isNoted ? [recordedAs, ...(key.formerly ?? [])].filter((each) => each !== id) : undefined;
    updateSlots(ports, { ...key, suite: plan.name, case: id, formerly }, (file) => ({ ...slots, ...file.slots }));
    updateSlots(ports, from, () => ({}));
  }
}

/** `moves` maps old ids to new ones. */
export function renameCases(baseline: Baseline, moves: ReadonlyMap<string, string>): Baseline {
  return {
    ...baseline,
    tags: new Map([...baseline.tags].map(([id, tags]) => [moves.get(id) ?? id, tags])),
    entries: baseline.entries.map((entry) => {
      const id = moves.get(entry.case);
      return id === undefined ? entry : { ...entry, case: id, movedFrom: entry.case };
    }),
  };
}

/** Gives the baseline with the entries of moved cases under today's ids. */
export function withMovedEntries(ports: Ports, plan: Plan, baseline: Baseline): Baseline {
  const gone = new Set(baseline.tags.keys());
  const newcomers = plan.cases.filter(({ id, identity, content }) => !gone.delete(id) && (identity ?? content));
  if (gone.size === 0) return baseline;
  const moves = new Map<string, string>();
  for (const { id, recordedAs } of newcomers) {
    const { key } = read(ports, casePath(ports, { suite: plan.name, case: recordedAs ?? id }));
    const old = [recordedAs, ...(key?.formerly ?? [])].find((each) => each !== undefined && gone.delete(each));
    if (old !== undefined) moves.set(old, id);
  }
  return renameCases(baseline, moves);
}
