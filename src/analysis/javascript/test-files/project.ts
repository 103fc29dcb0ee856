// The files that tests can reach: what their imports lead to, and which of that is test support.
import { memoize } from "../../../core/basics/memo.js";
import type { Files } from "../../language.js";
import type { Unreadable } from "../../positions.js";
import { isCode } from "../imports.js";
import { isSureSupport } from "../test-code.js";
import type { Loader } from "./follow.js";
import { type Module, readModule } from "./module.js";

export interface Project {
  textAt(path: string): string;
  /** As `Files.resolve`. */
  resolve(specifier: string, from: Module): string[];
  /** Test support is parsed once and kept. Any other file is parsed for the caller alone. */
  moduleAt(path: string): Module | Unreadable;
  load: Loader;
}

export function projectOf(files: Files): Project {
  const textAt = memoize(files.read);
  const support = new Map<string, Module | Unreadable>();
  const moduleAt = (path: string): Module | Unreadable => support.get(path) ?? readModule(textAt(path), path);

  // Production code throws and asserts too, and that is no check of a test's.
  const targetAt = memoize((path: string): ReturnType<Loader> => {
    if (!isSureSupport(path, textAt)) return "own";
    const module = moduleAt(path);
    support.set(path, module);
    return module.status === "parsed" ? module : "unread";
  });

  const resolverFor = memoize((from: string) => memoize((specifier: string) => files.resolve(specifier, from)));
  const loaderFor = memoize((from: string) =>
    memoize((specifier: string): ReturnType<Loader> => {
      const path = resolverFor(from)(specifier).find(isCode);
      return path !== undefined ? targetAt(path) : specifier.startsWith(".") ? "own" : undefined;
    }),
  );
  return {
    textAt,
    moduleAt,
    resolve: (specifier, { path }) => resolverFor(path)(specifier),
    load: (specifier, { path }) => loaderFor(path)(specifier),
  };
}
