// The files that a Python test can reach: what its imports lead to, and its `conftest.py` files.
import { memoize } from "../../core/basics/memo.js";
import type { Files } from "../language.js";
import type { Unreadable } from "../positions.js";
import { pythonImports } from "./imports.js";
import { type Module, readModule } from "./module.js";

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

const SUPPORT_PATH = /(?:^|[/._-])(?:conftest|test(?:s|ing)?|test_?(?:utils?|helpers?|case)s?)[/._-]/i;
const TEST_LIBRARY = /^(?:import|from) (?:pytest|unittest)\b/m;

/** Each with its closing slash, the nearest first. The last is the root, which is empty. */
const foldersAbove = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))
    .reverse()
    .concat("");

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

  // Python's search path is only known at run time. It has no package, and mostly these.
  const basesOf = memoize((from: string): string[] =>
    foldersAbove(from)
      .filter((folder) => !folder || !exists(`${folder}__init__.py`))
      .flatMap((folder) => [folder, `${folder}src/`]),
  );

  function locate(dotted: string, from: string): ReturnType<Project["locate"]> {
    const level = dotted.length - dotted.replace(/^\.+/, "").length;
    const parts = dotted.split(".").filter((part) => /^\p{XID_Continue}+$/u.test(part));
    const bases = level > 0 ? foldersAbove(from).slice(level - 1, level) : basesOf(from);
    for (let length = Math.min(parts.length, 12); length >= (level > 0 ? 0 : 1); length--) {
      const stem = parts.slice(0, length).join("/");
      const names = length > 0 ? [`${stem}/__init__.py`, `${stem}.py`] : ["__init__.py"];
      const path = bases.flatMap((base) => names.map((name) => base + name)).find(exists);
      if (path) return { path, rest: parts.slice(length) };
    }
    return undefined;
  }

  const isSupport = memoize((path: string) => SUPPORT_PATH.test(path) || TEST_LIBRARY.test(textAt(path) ?? ""));
  const withPlugins = memoize((path: string): string[] => {
    const text = textAt(path) ?? "";
    const named = text.includes("pytest_plugins") ? pythonImports(text) : [];
    const paths = named.flatMap(({ module, level }) => (level === 0 && locate(module, path)?.path) || []);
    return [path, ...paths.filter(isSupport)];
  });
  const locator = memoize((from: string) => memoize((dotted: string) => locate(dotted, from)));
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
