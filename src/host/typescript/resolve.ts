// Finds the project's own files behind a module specifier, the way TypeScript and bundlers do.
import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { isRecord } from "../../core/basics/json.js";
import { findUp, isFile, readConfig } from "../disk.js";
import type { Tsconfig } from "./tsconfig.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"];

/** The files that a path may mean, the likeliest first: `a.js` may be `a.ts`, and `a` may be `a/index.ts`. */
export function filesAt(path: string): string[] {
  const asTypeScript = /\.[cm]?jsx?$/.test(path) ? [path.replace(/js(x?)$/, "ts$1"), path.replace(/js$/, "tsx")] : [];
  const extended = [path, join(path, "index")].flatMap((base) => EXTENSIONS.map((extension) => base + extension));
  return [...new Set([path, ...asTypeScript, ...extended])].filter(isFile);
}

function stringLeaves(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringLeaves) : [];
}

/** The targets in a map such as `paths` or `exports`, whose keys may hold one `*`. The closest key comes first. */
function mapped(map: unknown, specifier: string): string[] {
  const prefixLength = (key: string): number => (key.includes("*") ? key.indexOf("*") : Number.MAX_SAFE_INTEGER);
  const entries = Object.entries(isRecord(map) ? map : {}).sort(([a], [b]) => prefixLength(b) - prefixLength(a));
  return entries.flatMap(([key, targets]) => {
    const [prefix = "", suffix] = key.split("*");
    if (suffix === undefined) return key === specifier ? stringLeaves(targets) : [];
    if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return stringLeaves(targets).map((target) => target.replaceAll("*", () => middle));
  });
}

/** Part of the project, and not of an installed package. */
export const isOwn = (file: string): boolean => !file.split(sep).includes("node_modules");

const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);

/** By a relative path, or by `paths` and `baseUrl`. */
export function resolveLocal(specifier: string, folder: string, tsconfig: Tsconfig): string[] {
  if (isRelative(specifier)) return filesAt(resolve(folder, specifier));
  if (isBuiltin(specifier)) return [];
  const base = tsconfig.baseUrl ?? tsconfig.pathsFolder;
  if (base === undefined) return [];
  const targets = [...mapped(tsconfig.compilerOptions.paths, specifier), ...(tsconfig.baseUrl ? [specifier] : [])];
  return targets.flatMap((target) => filesAt(resolve(base, target)));
}

/** Every file that a package may serve for a subpath, under any condition. */
function entriesOf(folder: string, subpath: string): string[] {
  const manifest = readConfig(join(folder, "package.json"));
  const { exports } = manifest;
  const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const exported = mapped(hasSubpaths ? exports : { ".": exports }, subpath);
  const targets =
    exported.length > 0 ? exported : [subpath, ...stringLeaves(subpath === "." && [manifest.main, manifest.module])];
  return targets.flatMap((target) => filesAt(resolve(folder, target))).filter((file) => !/\.d\.[cm]?ts$/.test(file));
}

/**
 * Also through a folder's `main`, `#imports`, the package's own name, and linked workspace packages.
 * An installed package gives no files, and a specifier that leads nowhere gives `undefined`.
 */
export function resolveAnywhere(specifier: string, folder: string, tsconfig: Tsconfig): string[] | undefined {
  if (isBuiltin(specifier) || specifier.startsWith("node:")) return [];
  const some = (files: string[]): string[] | undefined => (files.length > 0 ? files : undefined);
  const local = resolveLocal(specifier, folder, tsconfig);
  if (isRelative(specifier)) return some([...local, ...entriesOf(resolve(folder, specifier), ".")]);
  if (local.length > 0) return local;
  const manifestFile = findUp(folder, "package.json");
  const manifest = readConfig(manifestFile);
  const home = dirname(manifestFile ?? folder);
  if (specifier.startsWith("#"))
    return some(mapped(manifest.imports, specifier).flatMap((target) => filesAt(resolve(home, target))));
  const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
  const subpath = `.${specifier.slice(name.length)}`;
  if (name === manifest.name) return entriesOf(home, subpath);
  const installed = findUp(folder, join("node_modules", name));
  if (installed === undefined) return undefined;
  const real = realpathSync(installed);
  return isOwn(real) ? entriesOf(real, subpath) : [];
}

export interface InstalledPackage {
  folder: string;
  version: string;
}

export function installedPackage(name: string, from: string): InstalledPackage | undefined {
  const manifest = findUp(from, join("node_modules", name, "package.json"));
  return manifest === undefined
    ? undefined
    : { folder: dirname(realpathSync(manifest)), version: String(readConfig(manifest).version) };
}
