import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { isRecord } from "../../core/basics/json.js";
import { memoize } from "../../core/basics/memo.js";
import { findUp, isFile, readConfig } from "../disk.js";

export interface Tsconfig {
  /** The nearest `tsconfig.json`, and every file that it extends. */
  files: string[];
  compilerOptions: Record<string, unknown>;
  /** Absolute. */
  baseUrl?: string;
  /** The folder of the file that gives `paths`. */
  pathsFolder?: string;
}

function extendedFile(name: string, from: string): string | undefined {
  if (name.startsWith(".")) return [name, `${name}.json`].map((each) => resolve(dirname(from), each)).find(isFile);
  for (const candidate of [`${name}/tsconfig.json`, name]) {
    try {
      const file = createRequire(from).resolve(candidate);
      if (file.endsWith(".json")) return file;
    } catch {
      // The other spelling may resolve. If neither does, the compiler will say so.
    }
  }
  return undefined;
}

function read(file: string, below: readonly string[]): Tsconfig {
  const config = readConfig(file);
  const own = isRecord(config.compilerOptions) ? config.compilerOptions : {};
  const parents = [config.extends ?? []]
    .flat()
    .flatMap((name) => extendedFile(String(name), file) ?? [])
    .filter((parent) => !below.includes(parent))
    .map((parent) => read(parent, [...below, file]));
  return {
    ...Object.assign({}, ...parents),
    files: [file, ...parents.flatMap((parent) => parent.files)],
    compilerOptions: Object.assign({}, ...parents.map((parent) => parent.compilerOptions), own),
    ...(typeof own.baseUrl === "string" && { baseUrl: resolve(dirname(file), own.baseUrl) }),
    ...(isRecord(own.paths) && { pathsFolder: dirname(file) }),
  };
}

/** Gives the configuration that applies in a folder, reading each file once. */
export function tsconfigReader(): (folder: string) => Tsconfig {
  return memoize((folder) => {
    const file = findUp(folder, "tsconfig.json");
    return file === undefined ? { files: [], compilerOptions: {} } : read(file, [file]);
  });
}
