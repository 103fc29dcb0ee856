// Where types are checked, an edit to any function sends every test file that imports it through the checker again. If
// their recordings held the hashes of that code, any two branches would conflict in them. So the recording of a passing
// test only names the checked files, and a receipt beside it says with which code it passed. A receipt is named after
// its content. A merge therefore brings two of them together, and neither fits the merged code until `record` has run.
//
// FROZEN: receipts are stored in users' repositories.
import { shortHash } from "../../../core/basics/hash.js";
import { canonical } from "../../../core/basics/json.js";
import type { Hashes } from "../../../core/call.js";
import type { Ports } from "../../../core/ports.js";
import { formatStored, parseStored } from "../../../core/store/stored-json.js";

/** It stands in a recording for the hash of a checked file. */
export const IN_RECEIPT = "/receipt";

export const isChecked = (input: string): boolean => input.startsWith("typed:");

export interface CheckedRun {
  /** It tells one test file's run from the others. */
  test: string;
  /** The id of the stored list that names the checked files. A receipt's name ends with it, so both are pruned together. */
  list: string;
  /** The settings, the loaded files and the test's own text that it passed with. */
  inputs: object;
  /** Today's hashes of the checked files. */
  checked: Hashes;
}

const DIGEST_LENGTH = 4;

export function receiptsIn(ports: Pick<Ports, "storage" | "sha256">, folder: string) {
  const { storage } = ports;
  const stateOf = (run: CheckedRun): string => ports.sha256(canonical(run));
  const startOf = ({ test }: CheckedRun): string => `${folder}/checked-${shortHash(ports, test)}-`;
  const pathOf = (run: CheckedRun): string => `${startOf(run)}${stateOf(run).slice(0, 16)}-${run.list}.json`;
  const storedFor = (run: CheckedRun): string[] => storage.list(folder).filter((path) => path.startsWith(startOf(run)));
  const namesOf = ({ checked }: CheckedRun): string[] => Object.keys(checked).sort();

  /** The state is mixed in so that no two receipts are alike. git would take one for the other under a new name. */
  const digestsOf = (run: CheckedRun, state: unknown): string[] =>
    namesOf(run).map((name) => shortHash(ports, `${state} ${run.checked[name]}`).slice(0, DIGEST_LENGTH));

  /** Replaces the test's receipts. */
  function write(run: CheckedRun): void {
    const [own, state] = [pathOf(run), stateOf(run)];
    storage.update(own, () => formatStored({ passed: `${state} ${digestsOf(run, state).join("")}` }));
    for (const path of storedFor(run)) if (path !== own) storage.update(path, () => undefined);
  }

  function differing(run: CheckedRun, path: string): string[] {
    const [state, digests = ""] = String(parseStored(storage.read(path) ?? "", path)?.passed).split(" ");
    const today = digestsOf(run, state);
    return namesOf(run).filter((_, index) => !digests.startsWith(today[index] as string, index * DIGEST_LENGTH));
  }

  /** Gives today's hashes of what has changed since the test passed. The digests serve only to name the files. */
  function changes(run: CheckedRun): Hashes {
    if (storage.read(pathOf(run)) !== undefined) return {};
    const names = storedFor(run).flatMap((path) => differing(run, path));
    if (names.length === 0) return { "list:the stored receipt of its type check": stateOf(run) };
    return Object.fromEntries(names.map((name) => [name, run.checked[name] as string]));
  }

  return { write, changes };
}
