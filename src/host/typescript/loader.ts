import Module, { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../core/basics/errors.js";
import { unobserved } from "../app/intercept.js";
import { findUp } from "../disk.js";
import { builtInCompiler, type Compiler, projectCompiler } from "./compiler.js";
import { createHooks, type Hooks, hookRequire } from "./module-hooks.js";
import { installedPackage } from "./resolve.js";

export type Importer = (file: string) => Promise<unknown>;

export const importFile: Importer = (file) => import(pathToFileURL(file).href);

const ownFileUrl = (name: string): string => pathToFileURL(join(import.meta.dirname, name)).href;

async function withTsx(folder: string): Promise<Importer> {
  const tsconfig = findUp(folder, "tsconfig.json");
  if (tsconfig) process.env.TSX_TSCONFIG_PATH ??= tsconfig;
  await importFile(createRequire(join(folder, "package.json")).resolve("tsx"));
  return importFile;
}

function withJiti(folder: string): Importer {
  const from = join(folder, "package.json");
  const jiti = createRequire(from)("jiti").createJiti(from, {
    tsconfigPaths: true,
    sourceMaps: true,
    interopDefault: true,
  });
  return (file) => jiti.import(file);
}

function withHooks(compiler: Compiler, folder: string): Importer {
  process.setSourceMapsEnabled(true);
  hookRequire(compiler);
  const { registerHooks } = Module as { registerHooks?: (hooks: Hooks) => void };
  if (registerHooks) registerHooks(createHooks(compiler));
  else Module.register(ownFileUrl("hooks.js"), { data: folder });
  return async (file) =>
    unobserved(() => compiler.formatOf(file)) === "commonjs" ? createRequire(file)(file) : importFile(file);
}

async function choose(folders: readonly string[]): Promise<Importer> {
  for (const folder of folders) {
    if (installedPackage("tsx", folder)) return withTsx(folder);
    const compiler = projectCompiler(folder);
    if (compiler) return withHooks(compiler, folder);
    if (Number.parseInt(installedPackage("jiti", folder)?.version ?? "0", 10) >= 2) return withJiti(folder);
  }
  const builtIn = builtInCompiler();
  if (builtIn) return withHooks(builtIn, folders[0] as string);
  throw new InputError(
    "TypeScript needs tsx, esbuild, typescript or jiti in the project, or Node 22.13. Run: npm i -D tsx",
  );
}

const CHOSEN = Symbol.for("replaygate.typescript");

/** Hooks belong to the process and cannot be taken back, so the first choice stands for the whole process. */
export function typeScriptImporter(folder: string): Promise<Importer> {
  const shared = globalThis as { [CHOSEN]?: Promise<Importer> };
  // A user's CommonJS bundle of this package has an empty `import.meta`.
  shared[CHOSEN] ??= unobserved(() => choose([folder, import.meta.dirname ?? folder]));
  return shared[CHOSEN];
}

/** What `node --import` takes to run TypeScript in the same way. */
export const registerUrl = (): string => ownFileUrl("register.js");
