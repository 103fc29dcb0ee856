// Stores the lists of what an app has loaded and read. A list is named after its content and never changes, so two
// branches cannot conflict in one. A case that has read more than those before it adds a list of only that, which
// names the one that it extends. This file imports nothing from Node.
import { canonical, isRecord } from "../../core/basics/json.js";
import type { Hashes } from "../../core/call.js";
import type { Ports } from "../../core/ports.js";
import { RECORDINGS } from "../../core/store/case-file.js";
import { formatStored, parseStored, STORE_FOLDER } from "../../core/store/stored-json.js";
import { type Unevaluable, unevaluable } from "../../core/verdict.js";

type Store = Pick<Ports, "storage" | "sha256">;

export interface TraceList {
  extends?: string | undefined;
  /** A hash or a version for each input. trace-inputs.ts tells what their names mean. */
  inputs: Hashes;
}

const FOLDER = "apps/traces";
const pathOf = (id: string): string => `${FOLDER}/${id}.json`;

/** The letter keeps an id from being taken for a number, and redacted. */
const idOf = (ports: Store, list: object): string => `t${ports.sha256(canonical(list)).slice(0, 15)}`;
const ID = /\bt[\da-f]{15}\b/g;

export function writeList(ports: Store, { inputs, extends: earlier }: TraceList): string {
  const list = { inputs, ...(earlier !== undefined && { extends: earlier }) };
  const id = idOf(ports, list);
  ports.storage.update(pathOf(id), () => formatStored(list));
  return id;
}

export function readList(ports: Store, id: string): TraceList | Unevaluable {
  if (id.match(ID)?.[0] !== id) return unevaluable("corrupt", "the recording names no list of what the app read");
  const text = ports.storage.read(pathOf(id));
  const what = `${STORE_FOLDER}/${pathOf(id)}, which lists what the app read,`;
  if (text === undefined) return unevaluable("missing", `${what} is missing`);
  const { formatVersion: _, ...list } = parseStored(text, pathOf(id)) ?? {};
  const isIntact = isRecord(list.inputs) && idOf(ports, list) === id;
  return isIntact ? (list as unknown as TraceList) : unevaluable("corrupt", `${what} was edited or damaged`);
}

/** Deletes the lists that no recording names. It searches the text, so a damaged or conflicted file keeps its lists. */
export function pruneTraces({ storage }: Pick<Ports, "storage">): void {
  const stored = storage.list(FOLDER);
  if (stored.length === 0) return;
  const namedIn = (path: string): string[] => (storage.read(path)?.match(ID) ?? []).map(pathOf);
  const used = new Set(storage.list(RECORDINGS).flatMap(namedIn));
  for (const path of used) for (const earlier of namedIn(path)) used.add(earlier);
  for (const path of stored) if (!used.has(path)) storage.update(path, () => undefined);
}
