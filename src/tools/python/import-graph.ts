// The links between a project's Python files, by absolute path. Each file is read once.

import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isPython, type PythonImport, pythonImports } from "../../analysis/python/imports.js";
import { stringValue, type Token, tokenize } from "../../analysis/python/syntax/tokens.js";
import { isTestPath } from "../../analysis/python/test-code.js";
import { memoize, once } from "../../core/basics/memo.js";
import { reachable } from "../../core/basics/reachable.js";
import { isFile, isFolder, isInside, pathFrom, walk } from "../../host/disk.js";
import { ignoredFolders } from "../../host/project-root.js";
import { foldersAbove, homeOf, pythonModules } from "../../host/python-modules.js";

export interface PythonLinks {
  imports: PythonImport[];
  /** The project's own files that it imports, and the packages around it. */
  imported: string[];
  /** Files that its strings name, as a path or as a module. */
  mentioned: string[];
  /** Folders of data and globs that its strings name, from which any file may be read. */
  folders: string[];
}

/** Gives the files that a file imports or names. */
export const allLinks = ({ imported, mentioned }: PythonLinks): string[] => [...imported, ...mentioned];

export type PythonGraph = ReturnType<typeof pythonGraph>;

/** Versions and lockfiles are never inputs, and keys differ from machine to machine. */
export const NEVER_READ =
  /^(?:pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|package\.json|\.env(?:\..*)?|\.coverage|.*\.lock)$/;
const PATH = /^(?![/\\])[^\n\0*?<>|:]{0,300}[\p{L}\p{N}_]\/?$/u;
const DOTTED = /^[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+$/;
const DATA_GLOB = /^(?!\/|.*\.\.)[\w./-]*\*[\w./*-]*\.(?!pyc?$)\w+$/;
const DATA_FOLDER = /^_*(?:fixtures?|(?:test[-_]?)?data|samples|cases|golden|resources)_*$/;

/** Each string, and each run of them, as in `join(here, "data", "a.json")` and `here / "data" / "a.json"`. */
function stringsIn(tokens: readonly Token[]): { value: string; run: string; before: string }[] {
  let run: string[] = [];
  return tokens.flatMap((token, at) => {
    if (token.kind !== "string") {
      if (token.text !== "," && token.text !== "/") run = [];
      return [];
    }
    // Of an f-string, the folders in front of its first field.
    const value = stringValue(token) ?? /^\w+["']+(?:\{\w+\}\/)?([^{}"']*)(?:\/[^/]*\{|["']+$)/.exec(token.text)?.[1];
    const before = run.at(-1) ?? "";
    run = [...run.slice(-5), value ?? ""];
    const isContinued = tokens[at + 1]?.text === "/" && tokens[at + 2]?.kind === "string" && !tokens[at + 2]?.fields;
    return value && !isContinued ? [{ value, run: run.join("/"), before }] : [];
  });
}

export function pythonGraph(root: string) {
  const modules = pythonModules(root);
  const ignored = once(() => ignoredFolders(root));
  const filesOf = (imported: PythonImport, from: string): string[] =>
    modules.resolve(imported, from).flatMap(({ files }) => files);
  /** Gives the files behind a word such as `shop.settings` or `shop.cli:main`. */
  const named = (word: string, from: string): string[] =>
    filesOf({ module: word.replace(":", "."), level: 0, names: [] }, from);

  function read(file: string): PythonLinks {
    if (!isPython(file) || !isFile(file)) return { imports: [], imported: [], mentioned: [], folders: [] };
    const text = readFileSync(file, "utf8");
    const imports = pythonImports(text);
    const strings = stringsIn(tokenize(text).tokens);
    const isTest = isTestPath(pathFrom(root, file));
    const home = homeOf(root, file);
    const bases = isTest ? foldersAbove(home, file) : [dirname(file), home];
    const paths = [...new Set(strings.flatMap(({ value, run }) => [value, run]))]
      .filter((path) => PATH.test(path))
      .flatMap((path) => bases.map((base) => resolve(base, path)))
      .filter((path) => isInside(root, path) && !NEVER_READ.test(basename(path)));
    const isOwnData = (folder: string): boolean =>
      isInside(dirname(file), folder) && !ignored()(pathFrom(root, folder)) && !walk(folder, () => true).some(isPython);
    const isData = (folder: string): boolean =>
      !isInside(folder, file) &&
      (isTest ? DATA_FOLDER.test(basename(folder)) || isTestPath(pathFrom(root, folder)) : isOwnData(folder));
    // At the top of a package, `*.json` would take in its settings.
    const globs = strings
      .filter(({ value }) => DATA_GLOB.test(value) && (dirname(file) !== home || !value.startsWith("*")))
      .map(({ value }) => resolve(dirname(file), value));
    const loaded = strings.flatMap(({ value, before }) =>
      before === "-m" ? named(`${value}.__main__`, file) : DOTTED.test(value) ? named(value, file) : [],
    );
    return {
      imports,
      imported: [...new Set([...imports.flatMap((each) => filesOf(each, file)), ...modules.packagesOf(file)])],
      mentioned: [...new Set([...paths.filter((path) => isFile(path) && (isTest || /\.\w+$/.test(path))), ...loaded])],
      folders: [...paths.filter((path) => isFolder(path) && isData(path)), ...globs],
    };
  }

  const linksOf = memoize(read);
  /** Gives the files themselves, and all that they lead to. */
  const reach = (files: readonly string[], follow: (links: PythonLinks) => string[]): Set<string> =>
    reachable(files, (file) => follow(linksOf(file)));
  return { modules, linksOf, named, reach };
}
