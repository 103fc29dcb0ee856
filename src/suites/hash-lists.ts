// Stores lists of hashes that many recordings have in common, such as what an app or a test file has loaded. A list is
// named after its content and never changes, so two branches cannot conflict in one. A list may name another that it
// extends. This file imports nothing from Node.
import { canonical, isRecord } from "../core/basics/json.js";
import type { Hashes } from "../core/call.js";
import type { Ports } from "../core/ports.js";
import { RECORDINGS, suiteFolder } from "../core/store/case-file.js";
import { formatStored, parseStored, STORE_FOLDER } from "../core/store/stored-json.js";
import { type Unevaluable, unevaluable } from "../core/verdict.js";

type Store = Pick<Ports, "storage" | "sha256">;

export interface HashList {
  extends?: string | undefined;
  /** A hash or a version for each input. */
  inputs: Hashes;
}

/** The folder of the lists of what apps have read. */
export const APP_LISTS = "apps/traces";

/** Gives the folder of a test suite's lists. It lies among the recordings, so whatever commits those commits it too. */
export const testLists = (ports: Store, suite: string): string => `${suiteFolder(ports, suite)}/lists`;

/** The letter keeps an id from being taken for a number, and redacted. */
const idOf = (ports: Store, list: object): string => `t${ports.sha256(canonical(list)).slice(0, 15)}`;
const ID = /\bt[\da-f]{15}\b/g;

export function writeList(ports: Store, folder: string, { inputs, extends: earlier }: HashList): string {
  const list = { inputs, ...(earlier !== undefined && { extends: earlier }) };
  const id = idOf(ports, list);
  ports.storage.update(`${folder}/${id}.json`, () => formatStored(list));
  return id;
}

export function readList(ports: Store, folder: string, id: string): HashList | Unevaluable {
  const reader = folder === APP_LISTS ? "the app" : "the tests";
  if (id.match(ID)?.[0] !== id) return unevaluable("corrupt", `the recording names no list of what ${reader} read`);
  const path = `${folder}/${id}.json`;
  const text = ports.storage.read(path);
  const what = `${STORE_FOLDER}/${path}, which lists what ${reader} read,`;
  if (text === undefined) return unevaluable("missing", `${what} is missing`);
  const { formatVersion: _, ...list } = parseStored(text, path) ?? {};
  const isIntact = isRecord(list.inputs) && idOf(ports, list) === id;
  return isIntact ? (list as unknown as HashList) : unevaluable("corrupt", `${what} was edited or damaged`);
}

const isTestList = (path: string): boolean => path.split("/")[2] === "lists";

export const storedTestLists = ({ storage }: Pick<Ports, "storage">): string[] =>
  storage.list(RECORDINGS).filter(isTestList);

/**
 * Deletes those of the lists at these paths that no recording names. It searches the text, so a damaged or conflicted
 * file keeps its lists.
 */
export function pruneLists({ storage }: Pick<Ports, "storage">, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const namedIn = (path: string): string[] => storage.read(path)?.match(ID) ?? [];
  const used = new Set(storage.list(RECORDINGS).flatMap((path) => (isTestList(path) ? [] : namedIn(path))));
  for (const id of used) for (const earlier of namedIn(`${APP_LISTS}/${id}.json`)) used.add(earlier);
  for (const path of paths) if (!used.has(path.match(ID)?.at(-1) ?? "")) storage.update(path, () => undefined);
}
