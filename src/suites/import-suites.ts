// Imports the suites and evals that are written in JavaScript or TypeScript.

import { basename, dirname, join } from "node:path";
import { isTypeScript } from "../analysis/javascript/imports.js";
import { withDeadline } from "../core/basics/concurrency.js";
import { errorMessage, InputError } from "../core/basics/errors.js";
import { isRecord } from "../core/basics/json.js";
import { escapeRegex, oneLine } from "../core/basics/text.js";
import type { Ports } from "../core/ports.js";
import { importFile, typeScriptImporter } from "../host/typescript/loader.js";
import type { Project } from "./data-files.js";

/**
 * Gives a module's default export. Node imports an ES module that was compiled to CommonJS as `default.default`, so we
 * follow the chain (https://typescriptlang.org/docs/handbook/modules/appendices/esm-cjs-interop.html).
 */
function defaultExport(loaded: unknown): unknown {
  let value = loaded;
  while (isRecord(value) && "default" in value && value.default !== value) value = value.default;
  return value;
}

/** Finds a named export that looks like a suite and is not in the default export, and so would silently never run. */
function forgottenSuite(loaded: unknown, suites: readonly unknown[]): string | undefined {
  const names = suites.map((suite) => (isRecord(suite) ? suite.name : undefined));
  const isStray = (value: unknown): boolean =>
    isRecord(value) &&
    typeof value.name === "string" &&
    ("cases" in value || "pairs" in value || "tasks" in value) &&
    !names.includes(value.name);
  return Object.entries(isRecord(loaded) ? loaded : {}).find(([, value]) => isStray(value))?.[0];
}

/** Gives the first line number that an error's stack shows for this file. */
export function lineInStack(error: unknown, file: string): number | undefined {
  const stack = String((error as Error | undefined)?.stack);
  return Number(new RegExp(`${escapeRegex(basename(file))}:(\\d+)`).exec(stack)?.[1]) || undefined;
}

function importError(error: unknown, file: string, ports: Ports): InputError {
  const message = oneLine(ports.relativize(errorMessage(error)).replace(/\nRequire stack:.*/s, ""));
  const line = lineInStack(error, file);
  const [, absent] = /Cannot find (?:package|module) '(replaygate|@?evalpilot)/.exec(message) ?? [];
  const fix = absent === "replaygate" ? "Install replaygate in this project." : 'Import Eval from "replaygate".';
  return new InputError(`${file}${line ? `:${line}` : ""}: ${message}${absent ? `. ${fix}` : ""}`);
}

/** Imports a user's file and passes its exports to `read`. Any error becomes bad input that names the file. */
export async function importModule<T>(
  file: string,
  { root, ports }: Project,
  read: (loaded: unknown) => T,
): Promise<T> {
  const path = join(root, file);
  try {
    const load = isTypeScript(file) ? await typeScriptImporter(dirname(path)) : importFile;
    return read(await withDeadline(load(path), { deadline: ports.deadline, seconds: 120, what: "the file" }));
  } catch (error) {
    throw importError(error, file, ports);
  }
}

export function importSuites(file: string, project: Project): Promise<unknown> {
  return importModule(file, project, (loaded) => {
    const exported = defaultExport(loaded);
    // A module with no default export is an object with no prototype, or in CommonJS an empty one.
    const isSuite = isRecord(exported) && Object.getPrototypeOf(exported) && Object.keys(exported).length > 0;
    if (!isSuite && !Array.isArray(exported))
      throw new InputError("it exports no suite. Write: export default defineSuite({ ... })");
    const stray = forgottenSuite(loaded, [exported].flat());
    if (stray === undefined) return exported;
    throw new InputError(
      `the suite exported as "${stray}" would not run. Put it in the default export, which can be a list.`,
    );
  });
}
