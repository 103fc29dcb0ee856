// Which of a project's files a Python import leads to. Python's search path is only known at run time, so it is guessed.
//
// `resolveImport` gives every file that an import may run, since a missed file would leave a wrong recording valid.
// `locateName` gives only the likeliest file, for the static criteria, which can read files but cannot list folders.
//
// Paths start at the project's root. A folder's path ends in a slash, but for the root, whose path is empty.
import { once } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import type { PythonImport } from "./imports.js";

/** Says whether a folder has a file or a folder of a name. */
type Holds = (folder: string, name: string) => boolean;

export interface Resolved {
  /** The folder that has to be on `sys.path`. */
  base: string;
  /** The module, those of the imported names that are modules, and the `__init__.py` of each package on the way. */
  files: string[];
}

export interface Listing {
  namesIn(folder: string): ReadonlySet<string>;
  /** Gives every Python file of the project. */
  all(): string[];
  /** Gives the folder of the package that owns a folder. */
  homeOf(folder: string): string;
}

export const INIT = "__init__.py";
/** A dotted name may be a long chain of attributes, and only this many of its parts are tried as files. */
const DEEPEST = 12;

/** Gives the folders from that of a file up to the root. */
export const foldersAbove = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))
    .reverse()
    .concat("");

const lastName = (path: string): string => path.replace(/\/$/, "").split("/").at(-1) as string;
const moduleName = (path: string): string => lastName(path).replace(/\.py$/, "");

/**
 * Follows a dotted name down from a folder, as Python does: a package comes before a module, and that before a plain
 * folder. `rest` is the part of the name after the last of `files`. `folder` is where the name ends, if in a folder.
 */
function descend(holds: Holds, base: string, parts: readonly string[]) {
  const files: string[] = [];
  let [folder, rest] = [base, [...parts]];
  for (const [at, part] of parts.entries()) {
    const inner = `${folder}${part}/`;
    const isThere = holds(folder, part);
    if (isThere && holds(inner, INIT)) {
      files.push(inner + INIT);
      rest = parts.slice(at + 1);
    } else if (holds(folder, `${part}.py`))
      return { files: [...files, `${folder}${part}.py`], rest: parts.slice(at + 1) };
    else if (!isThere) return { files, rest };
    folder = inner;
  }
  return { files, rest, folder };
}

/** Finds the file that the longest start of a dotted name leads to, and gives the rest of the name with it. */
export function locateName(
  exists: (path: string) => boolean,
  dotted: string,
  from: string,
): { path: string; rest: string[] } | undefined {
  // Reading cannot show a folder, so any folder may be there.
  const holds: Holds = (folder, name) => !name.endsWith(".py") || exists(folder + name);
  const level = dotted.length - dotted.replace(/^\.+/, "").length;
  const parts = dotted.split(".").filter((part) => /^\p{XID_Continue}+$/u.test(part));
  const above = foldersAbove(from);
  const bases =
    level > 0
      ? above.slice(level - 1, level)
      : above.filter((folder) => !folder || !holds(folder, INIT)).flatMap((folder) => [folder, `${folder}src/`]);
  const found = bases.flatMap((base) => {
    const { files, rest } = descend(holds, base, parts.slice(0, DEEPEST));
    const path = files.at(-1) ?? (level > 0 && holds(base, INIT) ? base + INIT : undefined);
    return path === undefined ? [] : { path, rest: [...rest, ...parts.slice(DEEPEST)] };
  });
  return found.sort((a, b) => a.rest.length - b.rest.length)[0];
}

/** Makes `resolveImport`, which looks near the importing file first, and only then anywhere in the project. */
export function importResolver({
  namesIn,
  all,
  homeOf,
}: Listing): (imported: PythonImport, from: string) => Resolved[] {
  const holds: Holds = (folder, name) => namesIn(folder).has(name);

  /** For each name, the folders from which it could be imported, had someone put them on the path. */
  const elsewhere = once(() => {
    const entries = all().flatMap((path) => {
      const folders = foldersAbove(path);
      return folders.map((base, at) => ({ base, name: moduleName(folders[at - 1] ?? path) }));
    });
    return groupBy(
      entries.filter(({ base }) => !holds(base, INIT)),
      ({ name }) => name,
    );
  });

  function resolveIn(base: string, { module, level, names }: PythonImport): Resolved[] {
    const { files, folder } = descend(holds, base, module.split(".").filter(Boolean));
    if (level > 0 && holds(base, INIT)) files.unshift(base + INIT);
    if (folder !== undefined) {
      // A star brings in the modules that `__all__` lists.
      const wanted = names.includes("*") ? [...namesIn(folder)].sort().map(moduleName) : names;
      files.push(...wanted.flatMap((name) => descend(holds, folder, [name]).files));
    }
    return files.length > 0 ? [{ base, files }] : [];
  }

  return function resolveImport(imported, from) {
    const above = foldersAbove(from);
    const [folder = ""] = above;
    if (imported.level > 0) return resolveIn(folder + "../".repeat(imported.level - 1), imported);
    const search = (bases: string[]): Resolved[] => [...new Set(bases)].flatMap((base) => resolveIn(base, imported));
    const own = from.startsWith("../") ? [] : above.filter((each) => !holds(each, INIT));
    const near = search([...own, homeOf(folder), `${homeOf(folder)}src/`]);
    if (near.length > 0) return near;
    // `unittest discover -s tests` puts the tests' folder on the path even if it is a package.
    const start = /^tests?$/.test(lastName(folder)) ? [folder] : [];
    const far = elsewhere().get(imported.module.split(".")[0] as string) ?? [];
    return search([...start, ...far.map(({ base }) => base)]);
  };
}
