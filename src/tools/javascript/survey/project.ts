// The files of a project as a survey reads them: each at most once, and by its path from the root.
import { join, posix } from "node:path";
import { isCode, modulesIn } from "../../../analysis/javascript/imports.js";
import { isInputError } from "../../../core/basics/errors.js";
import { memoize } from "../../../core/basics/memo.js";
import { groupBy } from "../../../core/basics/text.js";
import type { Files } from "../../../core/ports.js";
import { pathFrom, readConfig } from "../../../host/disk.js";
import { projectFiles } from "../../../host/project-root.js";
import { resolveAnywhere } from "../../../host/typescript/resolve.js";
import { type ImportGraph, usualAlias } from "../import-graph.js";

export type SurveyedProject = ReturnType<typeof readProject>;

/** The root's own folder is "". */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** Gives a path from a folder that it lies below. */
export const below = (folder: string, path: string): string => (folder === "" ? path : path.slice(folder.length + 1));

const withoutExtension = (path: string): string => path.replace(/\.(?:[cm]?[jt]sx?|json)$/, "");

/** Gives nothing where a settings file is malformed, as those of fixtures and templates may be on purpose. */
function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

export function readProject(root: string, graph: Pick<ImportGraph, "tsconfigIn">, text: Files["text"]) {
  const files = projectFiles({ root, path: "" });
  const listed = new Set(files);
  const code = files.filter(isCode);
  const byStem = groupBy(code, withoutExtension);
  const textOf = (path: string): string => text(path) ?? "";
  const modulesOf = memoize((path) => (isCode(path) ? modulesIn(textOf(path)) : []));
  const isPackage = (folder: string): boolean => folder === "" || listed.has(`${folder}/package.json`);
  const packageAt = (folder: string): string => (isPackage(folder) ? folder : packageAt(folderOf(folder)));

  const manifestIn = memoize((folder) => unlessMalformed(() => readConfig(join(root, folder, "package.json"))));

  const resolverIn = memoize((folder) =>
    memoize((specifier): string[] => {
      // Most imports name a file that has no namesake, and then the disk need not be asked.
      const known = /^\..*[^./]$/.test(specifier) && byStem.get(withoutExtension(posix.join(folder, specifier)));
      if (known && known.length === 1 && !specifier.endsWith(".json")) return known;
      const from = join(root, folder);
      const found =
        unlessMalformed(() => resolveAnywhere(specifier, from, graph.tsconfigIn(from))) ??
        usualAlias(specifier, join(root, packageAt(folder)));
      return (found ?? []).map((file) => pathFrom(root, file)).filter((path) => !path.includes("node_modules/"));
    }),
  );

  return {
    root,
    files,
    code,
    textOf,
    modulesOf,
    isPackage,
    packages: files.filter((path) => /(?:^|\/)package\.json$/.test(path)).map(folderOf),
    has: (path: string) => listed.has(path),
    /** Gives the folder of the nearest `package.json`. */
    packageOf: (path: string) => packageAt(folderOf(path)),
    manifestOf: (folder: string) => manifestIn(folder) ?? {},
    isMalformed: (folder: string) => manifestIn(folder) === undefined,
    /** Gives the project's own files that a file imports. */
    importsOf: memoize((path) =>
      modulesOf(path).flatMap((specifier) => resolverIn(folderOf(path))(specifier.replace(/\?.*/, ""))),
    ),
  };
}
