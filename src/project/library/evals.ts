// Lists and runs agent evals as data, for `discover` and for programs.
import { join, resolve } from "node:path";
import { InputError } from "../../core/basics/errors.js";
import { oneOf, optional, record, shape, someOf, text, wholeFrom } from "../../core/basics/validate.js";
import type { Limits } from "../../core/cost/limits.js";
import type { RunReport } from "../../core/report.js";
import { pathFrom } from "../../host/disk.js";
import { nodePorts } from "../../host/node-ports.js";
import { type Location, locate } from "../../host/project-root.js";
import type { EvalSpec } from "../../suites/agent/builder.js";
import { type DefinitionCache, loadEval } from "../../suites/agent/load-evals.js";
import { builderLines, checkEvalInFile, readEvals, sharedSettings } from "../../suites/agent/read-evals.js";
import type { CheckedEval } from "../../suites/agent/spec.js";
import { LIMIT_RULES } from "../budget.js";
import { checkNames, EVAL_FILE, loadEach, suiteFiles } from "../load.js";
import { reportOn } from "./run-suite.js";

/** An eval with the absolute path of its file, from which its fixtures and shared settings are found. */
export type CollectedEval = EvalSpec & { file: string };

/** Reads and checks the evals below a path. */
export async function evalsBelow(
  location: Location,
): Promise<{ file: string; spec: EvalSpec; checked: CheckedEval }[]> {
  const project = { root: location.root, ports: nodePorts(location.root) };
  const files = suiteFiles(location).filter((each) => EVAL_FILE.test(each));
  return loadEach(files, async (file) =>
    (await readEvals(file, project)).map((read) => ({
      file,
      spec: read.spec,
      checked: { ...sharedSettings(project, file), ...checkEvalInFile(file, read, project) },
    })),
  );
}

export async function collectEvalsBelow(path: string): Promise<CollectedEval[]> {
  const location = locate(path);
  const found = await evalsBelow(location);
  return found.map(({ file, spec, checked }) => ({ ...spec, tags: checked.tags, file: join(location.root, file) }));
}

export interface RunEvalsOptions extends Limits {
  /** Default `replay`. */
  mode?: "record" | "replay" | "live";
  /** A folder of the project. Default: that of the first eval's file, or else the working folder. */
  root?: string;
  /** How many agents, and how many calls to the judge, run at once. Default 4. */
  concurrency?: number;
}

const runOptions = shape({
  mode: optional(oneOf(["record", "replay", "live"])),
  root: optional(text),
  concurrency: optional(wholeFrom(1)),
  ...LIMIT_RULES,
});

export async function playEvals(evals: unknown, options: unknown): Promise<RunReport> {
  const given = someOf(record)(evals, "runEvals: evals") as unknown as (EvalSpec & { file?: string })[];
  const { mode = "replay", root: folder, ...calling } = runOptions(options, "runEvals: options");
  const { root } = locate(folder ?? given[0]?.file ?? ".");
  const project = { root, ports: nodePorts(root) };
  const found: DefinitionCache = {};
  const loaded = given.map(({ file: whole, ...spec }) => {
    const file = whole === undefined ? `eval "${spec.name}"`.replaceAll("/", " ") : pathFrom(root, resolve(whole));
    return loadEval(file, { spec, lines: builderLines(spec, file) }, project, found);
  });
  checkNames(loaded);
  const plans = loaded.flatMap(({ plan }) => (plan.skipped ? [] : [plan]));
  if (plans.length === 0) throw new InputError("there is nothing to check: every eval is a stub or has the tag skip.");
  return reportOn(plans, project.ports, { mode, ...calling });
}
