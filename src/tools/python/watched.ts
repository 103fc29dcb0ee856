// Reads what scripts/watch.py noted about a run of tests.

import { resolve } from "node:path";
import { parseJson } from "../../core/basics/json.js";
import { readIfThere } from "../../host/disk.js";

export type NoteKind =
  /** A Python started, and could be watched. */
  | "watching"
  /** The file's code ran in the runner's own process, or in a Python that the tests started. */
  | "loaded"
  | "loaded by a child"
  /** The file, which need not exist, was opened as data. */
  | "read"
  | "written"
  /** The word may be the path of a file that a program or a compiled library reads. */
  | "named"
  | "listed"
  /** The code asked whether the path exists, or about its size or its kind. */
  | "looked for"
  /** The runner or the import system read the file or listed the folder, for purposes of its own. */
  | "incidental"
  /** The tests started a program, below which any Python is watched too, or may not be. */
  | "started"
  | "unwatched"
  | "forked";

type Note = [kind: NoteKind, workingFolder: string, path: string];

/** Gives the paths of each kind of note, after `original` has mapped them. A kind with no note is absent. */
export type Watched = Partial<Record<NoteKind, string[]>>;

export function readNotes(log: string, original: (path: string) => string): Watched {
  const watched: Watched = {};
  for (const line of (readIfThere(log) ?? "").split("\n")) {
    // A process that was killed may have left half a line.
    const [kind, folder = "", path = ""] = (parseJson(line)?.value as Note | undefined) ?? [];
    if (!kind) continue;
    watched[kind] ??= [];
    watched[kind].push(original(resolve(folder, path)));
  }
  return watched;
}
