// From the files below a path to plans. Every suite is checked before anything is called or written.
import { basename, dirname, join } from "node:path";
import { isTypeScript } from "../analysis/imports.js";
import { withDeadline } from "../core/concurrency.js";
import { InputError, messageOf, within } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import type { Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import type { LoadedSuite } from "../core/selection.js";
import { escapeRegex, oneLine } from "../core/text.js";
import { readJsonc } from "../formats/jsonc.js";
import { isFile, readUserText } from "../host/disk.js";
import { type Location, projectFiles } from "../host/project.js";
import type { ToolOptions } from "../tools/runner.js";
import { planOutputSuite } from "./output-suite.js";

const SUITE_FILE = /\.suite\.(?:[cm]?[jt]s|json|ya?ml)$/;

export interface LoadContext extends Location {
  ports: Ports;
  tools: ToolOptions;
}

/** The default export, which a CommonJS module that was compiled from an ES one holds a level further down. */
function defaultOf(loaded: unknown): unknown {
  let value = loaded;
  while (isRecord(value) && "default" in value && value.default !== value) value = value.default;
  return value;
}

function importProblem(error: unknown, file: string, ports: Ports): InputError {
  const message = oneLine(ports.relativize(messageOf(error)).replace(/\nRequire stack:.*/s, ""));
  const line = new RegExp(`${escapeRegex(basename(file))}:(\\d+)`).exec(
    String((error as Error | undefined)?.stack),
  )?.[1];
  const isAbsent = /Cannot find (?:package|module) 'replaygate/.test(message);
  return new InputError(
    `${file}${line ? `:${line}` : ""}: ${message}${isAbsent ? ". Install replaygate in this project." : ""}`,
  );
}

async function importSuites(file: string, { root, ports }: LoadContext): Promise<unknown> {
  const path = join(root, file);
  const { importFile, typeScriptImporter } = await import("../host/typescript-loader.js");
  try {
    const load = isTypeScript(file) ? await typeScriptImporter(dirname(path)) : importFile;
    const exported = defaultOf(
      await withDeadline(load(path), { deadline: ports.deadline, seconds: 120, what: "the file" }),
    );
    if (
      Array.isArray(exported) ||
      (isRecord(exported) && Object.getPrototypeOf(exported) && Object.keys(exported).length > 0)
    )
      return exported;
    throw new InputError("it exports no suite. Write: export default defineSuite({ ... })");
  } catch (error) {
    throw importProblem(error, file, ports);
  }
}

async function readSuites(file: string, context: LoadContext): Promise<unknown> {
  if (/\.ya?ml$/.test(file)) throw new InputError(`${file}: YAML suites are not supported. Write it as JSON.`);
  if (!file.endsWith(".json")) return importSuites(file, context);
  return within(file, () => readJsonc(readUserText(join(context.root, file))));
}

const TEST_SUITE_KEY = /^(?:pairs?|runner|mutation|coverage|thresholds)$/i;

async function planner(suite: unknown, context: LoadContext): Promise<() => Plan> {
  const isTestSuite =
    isRecord(suite) && !("cases" in suite) && Object.keys(suite).some((key) => TEST_SUITE_KEY.test(key));
  if (!isTestSuite) return () => planOutputSuite(suite, context.ports);
  const { planTestSuite } = await import("./test-suite.js");
  return () => planTestSuite(suite, context);
}

export async function loadFile(file: string, context: LoadContext): Promise<LoadedSuite[]> {
  const content = await readSuites(file, context);
  const suites: unknown[] = Array.isArray(content) ? content : [content];
  if (suites.length === 0) throw new InputError(`${file}: the list of suites is empty.`);
  const loaded: LoadedSuite[] = [];
  for (const [index, suite] of suites.entries()) {
    const place = Array.isArray(content) ? `${file}, suite ${index + 1}` : file;
    if (!isRecord(suite)) throw new InputError(`${place}: a suite must be an object with a name, and cases or pairs.`);
    loaded.push({ file, plan: within(place, await planner(suite, context)) });
  }
  return loaded;
}

export function checkNames(loaded: readonly LoadedSuite[]): void {
  const fileOf = new Map<string, string>();
  for (const { file, plan } of loaded) {
    const other = fileOf.get(plan.name);
    if (other)
      throw new InputError(`${file}: the suite name "${plan.name}" is also used in ${other}. Give each suite its own.`);
    fileOf.set(plan.name, file);
  }
}

export const suiteFiles = (location: Location): string[] =>
  projectFiles(location).filter((file) => SUITE_FILE.test(file));

export async function loadSuites(context: LoadContext): Promise<LoadedSuite[]> {
  const { root, path } = context;
  if (isFile(join(root, path)) && !SUITE_FILE.test(path)) {
    throw new InputError(`${path} is not a suite file. Name it like support.suite.ts or unit.suite.json.`);
  }
  const loaded: LoadedSuite[] = [];
  for (const file of suiteFiles(context)) loaded.push(...(await loadFile(file, context)));
  checkNames(loaded);
  return loaded;
}
