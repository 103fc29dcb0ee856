// Finds the suite files below a path and turns them into plans. Every suite is checked before anything is called or
// written.

import { join } from "node:path";
import { isCode } from "../analysis/javascript/imports.js";
import { InputError, isInputError, within } from "../core/basics/errors.js";
import { isRecord } from "../core/basics/json.js";
import { once } from "../core/basics/memo.js";
import type { Plan } from "../core/plan.js";
import type { LoadedSuite } from "../core/selection.js";
import { isFile, readUserText } from "../host/disk.js";
import { type Location, projectFiles } from "../host/project-root.js";
import type { DefinitionCache } from "../suites/agent/load-evals.js";
import { readDataSuites } from "../suites/data-files.js";
import { withCaseFiles } from "../suites/output/case-files.js";
import { externalApp, isCommand } from "../suites/output/external-app.js";
import { planOutputSuite } from "../suites/output/plan.js";
import { withPriceFile } from "../suites/price-file.js";
import { importWatched, playerFor, type WatchContext } from "./watch-apps.js";

const SUITE_FILE = /\.suite\.(?:[cm]?[jt]s|json|ya?ml|JSON|YA?ML)$/;
export const EVAL_FILE = /\.eval\.(?:md|[cm]?[jt]s)$/;

/**
 * Tells our evals from other tools' `*.eval.ts` files, since importing one of those may start paid calls. It also
 * ignores `_templates` and `_runs`, where evalpilot keeps its blank evals and old workspaces.
 */
function isOurEval(root: string, file: string): boolean {
  if (!EVAL_FILE.test(file) || /(?:^|\/)_(?:runs|templates)\//.test(file)) return false;
  if (!isCode(file)) return true;
  const source = within(file, () => readUserText(join(root, file)));
  const isForeign = /["'](?:evalite|braintrust|autoevals|vitest|langsmith|axiom|promptfoo|@lmnr-ai|@jest|node:test)\b/;
  return /["'](?:replaygate|@?evalpilot)\b/.test(source) || !isForeign.test(source);
}

export interface LoadContext extends Location, WatchContext {}

const TEST_SUITE_KEY = /^(?:pairs?|runner|mutation|coverage|thresholds)$/i;

/** Tells a suite's sort from its keys, and gives the function that plans it. Only that sort's code is loaded. */
async function planner(suite: Record<string, unknown>, file: string, context: LoadContext): Promise<() => Plan> {
  if ("tasks" in suite && !("cases" in suite)) {
    const { planScoreSuite } = await import("../suites/generated-tests/plan.js");
    return () => planScoreSuite(suite, context);
  }
  const isTestSuite = !("cases" in suite) && Object.keys(suite).some((key) => TEST_SUITE_KEY.test(key));
  if (!isTestSuite) {
    const player = await playerFor(suite, file, context);
    const code = isCommand(suite.run) && !player ? await context.ports.userCode?.() : undefined;
    return () => {
      const app = externalApp(suite.run, context, code);
      const cases = withCaseFiles(suite, context);
      const plan = planOutputSuite({ ...suite, run: app?.run ?? suite.run, cases }, context.ports, app, player);
      // `--base` compares `run` and `parse` as the user wrote them, and validation has turned those that are data into
      // functions of ours.
      return { ...plan, written: { ...plan.written, run: suite.run, parse: suite.parse } };
    };
  }
  const { planTestSuite } = await import("../suites/pair/plan.js");
  return () => planTestSuite(suite, context);
}

/** Gives what a suite file holds, unchecked: a suite, or a list of suites. */
export const readSuiteFile = async (file: string, context: LoadContext): Promise<unknown> =>
  isCode(file) ? importWatched(file, context) : readDataSuites(context, file);

async function plansIn(file: string, context: LoadContext, found: DefinitionCache): Promise<LoadedSuite[]> {
  if (EVAL_FILE.test(file)) return (await import("../suites/agent/load-evals.js")).loadEvals(file, context, found);
  const content = await readSuiteFile(file, context);
  const suites: unknown[] = Array.isArray(content) ? content : [content];
  if (suites.length === 0) throw new InputError(`${file}: the list of suites is empty.`);
  const loaded: LoadedSuite[] = [];
  for (const [index, suite] of suites.entries()) {
    const place = Array.isArray(content) ? `${file}, suite ${index + 1}` : file;
    if (!isRecord(suite)) throw new InputError(`${place}: a suite must be an object with a name, and cases or pairs.`);
    const priced = within(place, () => withPriceFile(suite, context));
    loaded.push({ file, plan: within(place, await planner(priced, file, context)) });
  }
  return loaded;
}

/** Lets a plan hash its own functions. The suite's code is read only if a recording with redacted text asks for it. */
function withCodeHashes(suite: LoadedSuite, { root, ports }: LoadContext): LoadedSuite {
  const reader = once(async () => (await import("./terms/function-hashes.js")).functionHasher(suite, root, ports));
  return { ...suite, plan: { ...suite.plan, codeOf: async (planned) => (await reader())(planned) } };
}

export async function loadFile(
  file: string,
  context: LoadContext,
  found: DefinitionCache = {},
): Promise<LoadedSuite[]> {
  return (await plansIn(file, context, found)).map((suite) => withCodeHashes(suite, context));
}

/** Refuses two suites of one name, since they would share their recordings and their baseline. */
export function checkNames(loaded: readonly LoadedSuite[]): void {
  const fileOf = new Map<string, string>();
  for (const { file, plan } of loaded) {
    const other = fileOf.get(plan.name);
    if (other)
      throw new InputError(`${file}: the suite name "${plan.name}" is also used in ${other}. Give each suite its own.`);
    fileOf.set(plan.name, file);
  }
}

export function suiteFiles(location: Location): string[] {
  const { root, path } = location;
  if (isFile(join(root, path)) && !SUITE_FILE.test(path) && !EVAL_FILE.test(path)) {
    throw new InputError(`${path} is not a suite file. Name it like support.suite.ts or unit.suite.json.`);
  }
  return projectFiles(location).filter((file) => SUITE_FILE.test(file) || isOurEval(root, file));
}

/** Loads each file, and throws one error with the first problem of every file, so that one round of fixes is enough. */
export async function loadEach<T>(files: readonly string[], load: (file: string) => Promise<T[]>): Promise<T[]> {
  const loaded: T[] = [];
  const problems = new Set<string>();
  for (const file of files) {
    try {
      loaded.push(...(await load(file)));
    } catch (error) {
      if (!isInputError(error)) throw error;
      problems.add(error.message);
    }
  }
  if (problems.size > 0) throw new InputError([...problems].join("\n"));
  return loaded;
}

export async function loadSuites(context: LoadContext): Promise<LoadedSuite[]> {
  const found: DefinitionCache = {};
  const loaded = await loadEach(suiteFiles(context), (file) => loadFile(file, context, found));
  checkNames(loaded);
  return loaded;
}
