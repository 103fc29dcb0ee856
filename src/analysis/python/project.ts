// The files that a Python test can reach: what its imports lead to, and its `conftest.py` files.
import { memoize } from "../../core/basics/memo.js";
import type { Files } from "../language.js";
import type { Unreadable } from "../positions.js";
import { pythonImports } from "./imports.js";
import { type Module, readModule } from "./module.js";
import { foldersAbove, locateName } from "./resolve.js";
import { isSureSupport } from "./test-code.js";

export interface Project {
  textAt(path: string): string | undefined;
  /** Throws where there is no such file. */
  moduleAt(path: string): Module | Unreadable;
  /** The project's own file that the longest start of a dotted name leads to, and the rest of the name. */
  locate(dotted: string, from: string): { path: string; rest: string[] } | undefined;
  /** Production code raises and asserts too, and that is no check of a test's. */
  isSupport(path: string): boolean;
  /** Where its fixtures may come from, the nearest first. */
  pluginsOf(path: string): string[];
}

export function projectOf({ read }: Files): Project {
  const mustRead = memoize(read);
  const textAt = memoize((path: string): string | undefined => {
    try {
      return mustRead(path);
    } catch {
      // Most of the places where a module could be hold none.
      return undefined;
    }
  });
  const exists = (path: string): boolean => textAt(path) !== undefined;

  const isSupport = memoize((path: string) => isSureSupport(path, textAt(path) ?? ""));
  const withPlugins = memoize((path: string): string[] => {
    const text = textAt(path) ?? "";
    const named = text.includes("pytest_plugins") ? pythonImports(text) : [];
    const paths = named.flatMap(({ module, level }) => (level === 0 && locateName(exists, module, path)?.path) || []);
    return [path, ...paths.filter(isSupport)];
  });
  const locator = memoize((from: string) => memoize((dotted: string) => locateName(exists, dotted, from)));
  return {
    textAt,
    moduleAt: memoize((path) => readModule(mustRead(path), path)),
    locate: (dotted, from) => locator(from)(dotted),
    isSupport,
    pluginsOf: memoize((path) =>
      [path, ...foldersAbove(path).map((folder) => `${folder}conftest.py`)].filter(exists).flatMap(withPlugins),
    ),
  };
}
