// Finds the files of a copy that were read, and the folders that were listed, by their access times. That shows what a
// compiled library or another program reads, of which Python tells nothing.

import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { statOf, walk } from "../../host/disk.js";
import type { Sandbox } from "./project-copy.js";

export interface Accessed {
  /** The paths are the project's. A file that the run has moved is among them. */
  paths: string[];
  /** The file system keeps no access times, so `paths` are all the files of the copy. */
  isGuess: boolean;
}

/** Marks all of the copy as unread. The function that it gives is for after the run. */
export function watchAccess({ top, folder, original }: Pick<Sandbox, "top" | "folder" | "original">): () => Accessed {
  const folders: string[] = [];
  const files = walk(top, (path) => folders.push(join(top, path)) > 0).map((path) => join(top, path));
  // Every run reads this script, so it shows whether the times are kept.
  const script = join(folder, "replaygate_tests.py");
  // Most systems update an access time only if it is older than the last change.
  for (const path of [script, ...files, ...folders]) utimesSync(path, 0, statSync(path).mtime);
  const wasRead = (path: string): boolean => statOf(path)?.atimeMs !== 0;
  return () => {
    const isGuess = !wasRead(script);
    return { paths: (isGuess ? files : [...files, ...folders].filter(wasRead)).map(original), isGuess };
  };
}
