// Watches folders and never files, since an editor that saves by renaming replaces the file.
// Node's own recursive watch cannot leave out node_modules.
import { type Dirent, type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, InputError } from "../core/basics/errors.js";
import { STORE_FOLDER } from "../core/store/stored-json.js";
import { isFolder, isInside, realPathOf, statOf } from "./disk.js";

const isEntered = (name: string): boolean =>
  name === STORE_FOLDER || !(name.startsWith(".") || name === "node_modules" || name === "__pycache__");

/** What editors and the store's writers put beside a file. Vim tries a folder with `4913`. */
const PASSING = /~$|^\.#|^\..*\.sw[a-px]$|\.tmp$|\.json\.lock$|^(?:4913|\.DS_Store|\.git|node_modules)$/;

/** A folder may go at any moment, and one that is closed to us is closed to a run too. */
const isOutOfReach = (error: unknown): boolean => /^(?:ENOENT|ENOTDIR|EACCES|EPERM)$/.test(String(errorCode(error)));

function watchFolder(folder: string, onEntry: (name: string, event: string) => void): FSWatcher | undefined {
  try {
    return watch(folder, (event, name) => onEntry(name ?? "", event)).on("error", () => onEntry("", "change"));
  } catch (error) {
    if (isOutOfReach(error)) return undefined;
    throw new InputError(
      `cannot watch ${folder} (${errorCode(error)}). Raise the system's limit on watches: on Linux, fs.inotify.max_user_watches.`,
    );
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return lstatSync(folder).isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch (error) {
    if (isOutOfReach(error)) return [];
    throw error;
  }
}

/** Reports each path that changes below `root`, but not in dependencies, nor in dot-folders other than the store. */
export function watchTree(root: string, onChange: (path: string) => void, onError: (error: unknown) => void) {
  const tree = new Map<string, FSWatcher | undefined>();
  let followers: (FSWatcher | undefined)[] = [];

  function leave(top: string): void {
    for (const [folder, watcher] of tree.has(top) ? tree : []) {
      if (!isInside(top, folder)) continue;
      watcher?.close();
      tree.delete(folder);
    }
  }

  function changed(folder: string, name: string, event: string): void {
    const path = join(folder, name);
    if (PASSING.test(name)) return;
    const wasFolder = tree.has(path);
    if (event === "rename" && name !== "") leave(path);
    if (!isFolder(path) || name === "" || realPathOf(path) !== path) onChange(path);
    else if (isEntered(name) && !tree.has(path)) {
      // A new folder counts by its files, so that the one made for a report starts no round.
      if (wasFolder) onChange(path);
      enter(path, onChange);
    }
  }

  function enter(folder: string, onFile?: (path: string) => void): void {
    const watcher = watchFolder(folder, (name, event) => {
      try {
        changed(folder, name, event);
      } catch (error) {
        onError(error);
      }
    });
    tree.set(folder, watcher);
    for (const entry of entriesOf(folder)) {
      if (entry.isDirectory() && isEntered(entry.name)) enter(join(folder, entry.name), onFile);
      else if (!entry.isDirectory() && !PASSING.test(entry.name)) onFile?.(join(folder, entry.name));
    }
  }

  /** Also watches these files and the entries of these folders, wherever they lie, in place of those given before. */
  function follow(paths: Iterable<string>): void {
    const [wanted, listed, folders] = [new Set<string>(), new Set<string>(), new Set<string>()];
    for (let path of paths) {
      if (tree.has(path) || (tree.has(dirname(path)) && isEntered(basename(path)))) continue;
      while (dirname(path) !== path && !statOf(dirname(path))) path = dirname(path);
      const stats = statOf(path);
      if (stats?.isDirectory()) listed.add(path);
      else if (stats && !stats.isFile()) continue;
      wanted.add(path);
      folders.add(stats?.isDirectory() ? path : dirname(path));
    }
    const earlier = followers;
    followers = [...folders].map((folder) =>
      watchFolder(folder, (name) => {
        const path = join(folder, name);
        // A folder that is moved or deleted reports its own name.
        if (wanted.has(path) || name === basename(folder) || (listed.has(folder) && !PASSING.test(name)))
          onChange(path);
      }),
    );
    for (const watcher of earlier) watcher?.close();
  }

  enter(root);
  return {
    follow,
    close() {
      leave(root);
      follow([]);
    },
  };
}
