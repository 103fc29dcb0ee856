// The files from which a type checker takes types. The import graph lacks those that are imported only for their types.
import { dirname, join, resolve } from "node:path";
import { isCode, specifiersIn } from "../../../analysis/javascript/imports.js";
import { memoize } from "../../../core/basics/memo.js";
import { reachable } from "../../../core/basics/reachable.js";
import { isFile, readConfig } from "../../../host/disk.js";
import { filesAt, installedPackage, isOwn, resolveAnywhere } from "../../../host/typescript/resolve.js";
import { usualAlias } from "../import-graph.js";
import type { Places } from "./builds.js";
import { textOf } from "./missed.js";

const REFERENCE = /^\/\/\/\s*<reference\s+path=["']([^"']+)/gm;

/** Gives the name of the declaration file that stands for a module. */
const declarationOf = (path: string): string => path.replace(/(?:\.([cm]?)js)?$/, ".d.$1ts");

export function typeGraph({ graph, packageOf }: Places) {
  const specifiersOf = memoize((file) => (isCode(file) ? specifiersIn(textOf(file)) : []));

  /** A package of the workspace may name its types apart from its code. */
  function typesOfPackage(name: string, from: string): string[] {
    const folder = name.startsWith(".") ? undefined : installedPackage(name, from)?.folder;
    if (folder === undefined) return [];
    const { types, typings } = readConfig(join(folder, "package.json"));
    return filesAt(resolve(folder, String(types ?? typings ?? "index.d.ts")));
  }

  const linksOf = memoize((file): string[] => {
    const folder = dirname(file);
    const find = (name: string): string[] =>
      resolveAnywhere(name, folder, graph.tsconfigIn(folder)) ?? usualAlias(name, packageOf(file)) ?? [];
    const found = specifiersOf(file).flatMap((name) => [
      ...[name, declarationOf(name), `${name}/index.d.ts`].flatMap(find),
      ...typesOfPackage(name, folder),
    ]);
    const referenced = isCode(file) ? Array.from(textOf(file).matchAll(REFERENCE), ([, path = ""]) => path) : [];
    const all = [...found, ...found.map(declarationOf), ...referenced.map((path) => resolve(folder, path))];
    return all.filter((each) => isOwn(each) && isFile(each));
  });

  return {
    specifiersOf,
    /** Gives the files themselves, and all that they take types from. */
    reach: (files: readonly string[]): string[] => [...reachable(files, linksOf)],
  };
}
