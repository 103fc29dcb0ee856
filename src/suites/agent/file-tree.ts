// Lists the files below a folder without ever following a link.
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isInside, onDisk, pathFrom } from "../../host/disk.js";
import { GENERATED } from "../../host/files.js";

/** Each list is sorted, and its paths start at the listed folder. */
export interface Tree {
  files: string[];
  /** Links, pipes and the like. */
  others: string[];
  /** Folders that tools generate, such as `node_modules`. They are not entered. */
  generated: string[];
  /** Folders that could not be read. */
  closed: string[];
}

export function listTree(top: string, enters: (path: string, name: string) => boolean = () => true): Tree {
  const tree: Tree = { files: [], others: [], generated: [], closed: [] };
  function visit(folder: string): void {
    for (const entry of readEntries(folder)) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (GENERATED.has(entry.name)) tree.generated.push(path);
      else if (!entry.isDirectory()) (entry.isFile() ? tree.files : tree.others).push(path);
      else if (enters(path, entry.name)) visit(path);
    }
  }
  function readEntries(folder: string) {
    try {
      return readdirSync(join(top, folder), { withFileTypes: true });
    } catch {
      tree.closed.push(folder || ".");
      return [];
    }
  }
  visit("");
  for (const paths of Object.values(tree)) paths.sort();
  return tree;
}

/** Whether a path, with its links followed, lies in a folder. */
export const resolvesInside = (folder: string, path: string): boolean =>
  onDisk(`follow ${pathFrom(folder, path)}`, () => isInside(realpathSync(folder), realpathSync(path)));
