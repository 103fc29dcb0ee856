// From the files below a path to plans. Every suite is checked before anything is called or written.
import { join } from "node:path";
import { isCode } from "../analysis/javascript/imports.js";
import { InputError, isInputError, within } from "../core/basics/errors.js";
import { isRecord } from "../core/basics/json.js";
import { once } from "../core/basics/memo.js";
import type { Plan } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import type { LoadedSuite } from "../core/selection.js";
import { isFile, readUserText } from "../host/disk.js";
import { type Location, projectFiles } from "../host/project.js";
import type { DefinitionCache } from "../suites/agent/load-evals.js";
import { readDataSuites } from "../suites/data-files.js";
import { importSuites } from "../suites/import-suites.js";
import { withCaseFiles } from "../suites/output/case-files.js";
import { externalApp } from "../suites/output/external-app.js";
import { planOutputSuite } from "../suites/output/suite.js";
import { withPriceFile } from "../suites/price-file.js";
import type { ToolOptions } from "../tools/runner.js";

const SUITE_FILE = /\.suite\.(?:[cm]?[jt]s|json|ya?ml|JSON|YA?ML)$/;
export const EVAL_FILE = /\.eval\.(?:md|[cm]?[jt]s)$/;

/**
 * Other tools name their files `*.eval.ts` too, and importing one may start paid calls. evalpilot keeps blanks and old
 * workspaces in the two folders.
 */
function isOurEval(root: string, file: string): boolean {
  if (!EVAL_FILE.test(file) || /(?:^|\/)_(?:runs|templates)\//.test(file)) return false;
  if (!isCode(file)) return true;
  const source = within(file, () => readUserText(join(root, file)));
  const isForeign = /["'](?:evalite|braintrust|autoevals|vitest|langsmith|axiom|promptfoo|@lmnr-ai|@jest|node:test)\b/;
  return /["'](?:replaygate|@?evalpilot)\b/.test(source) || !isForeign.test(source);
}

export interface LoadContext extends Location {
  ports: Ports;
  tools: ToolOptions;
}

const TEST_SUITE_KEY = /^(?:pairs?|runner|mutation|coverage|thresholds)$/i;

async function planner(suite: Record<string, unknown>, context: LoadContext): Promise<() => Plan> {
  if ("tasks" in suite && !("cases" in suite)) {
    const { planScoreSuite } = await import("../suites/generated-tests/plan.js");
    return () => planScoreSuite(suite, context);
  }
  const isTestSuite = !("cases" in suite) && Object.keys(suite).some((key) => TEST_SUITE_KEY.test(key));
  if (!isTestSuite) {
    return () => {
      const app = externalApp(suite.run, context);
      const cases = withCaseFiles(suite, context);
      const plan = planOutputSuite({ ...suite, run: app?.run ?? suite.run, cases }, context.ports, app);
      // Checking turns these two into functions of ours where they are written as data.
      return { ...plan, written: { ...plan.written, run: suite.run, parse: suite.parse } };
    };
  }
  const { planTestSuite } = await import("../suites/pair/suite.js");
  return () => planTestSuite(suite, context);
}

async function plansIn(file: string, context: LoadContext, found: DefinitionCache): Promise<LoadedSuite[]> {
  if (EVAL_FILE.test(file)) return (await import("../suites/agent/load-evals.js")).loadEvals(file, context, found);
  const content = isCode(file) ? await importSuites(file, context) : readDataSuites(context, file);
  const suites: unknown[] = Array.isArray(content) ? content : [content];
  if (suites.length === 0) throw new InputError(`${file}: the list of suites is empty.`);
  const loaded: LoadedSuite[] = [];
  for (const [index, suite] of suites.entries()) {
    const place = Array.isArray(content) ? `${file}, suite ${index + 1}` : file;
    if (!isRecord(suite)) throw new InputError(`${place}: a suite must be an object with a name, and cases or pairs.`);
    const priced = within(place, () => withPriceFile(suite, context));
    loaded.push({ file, plan: within(place, await planner(priced, context)) });
  }
  return loaded;
}

/** The suite's code is read only if a recording with redacted text asks for it. */
function withCode(suite: LoadedSuite, { root, ports }: LoadContext): LoadedSuite {
  const reader = once(async () => (await import("./terms/own-code.js")).ownCodeReader(suite, root, ports));
  return { ...suite, plan: { ...suite.plan, codeOf: async (planned) => (await reader())(planned) } };
}

export async function loadFile(
  file: string,
  context: LoadContext,
  found: DefinitionCache = {},
): Promise<LoadedSuite[]> {
  return (await plansIn(file, context, found)).map((suite) => withCode(suite, context));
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

export function suiteFiles(location: Location): string[] {
  const { root, path } = location;
  if (isFile(join(root, path)) && !SUITE_FILE.test(path) && !EVAL_FILE.test(path)) {
    throw new InputError(`${path} is not a suite file. Name it like support.suite.ts or unit.suite.json.`);
  }
  return projectFiles(location).filter((file) => SUITE_FILE.test(file) || isOurEval(root, file));
}

/** Names the first problem of every file, so that one round of fixes is enough. */
export async function loadSuites(context: LoadContext): Promise<LoadedSuite[]> {
  const loaded: LoadedSuite[] = [];
  const problems = new Set<string>();
  const found: DefinitionCache = {};
  for (const file of suiteFiles(context)) {
    try {
      loaded.push(...(await loadFile(file, context, found)));
    } catch (error) {
      if (!isInputError(error)) throw error;
      problems.add(error.message);
    }
  }
  if (problems.size > 0) throw new InputError([...problems].join("\n"));
  checkNames(loaded);
  return loaded;
}
