// Reads evals and their shared settings from files. It keeps the line of each field, so that an error can name it.

import { basename, join, posix } from "node:path";
import { InputError, isInputError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { dataOf, type Lines, readEvalMarkdown } from "../../formats/agents/eval-markdown.js";
import { isLineError } from "../../formats/decode.js";
import { isFile, readUserText } from "../../host/disk.js";
import type { Project } from "../data-files.js";
import { importModule, lineInStack } from "../import-suites.js";
import { withPriceFile } from "../price-file.js";
import { type EvalSpec, ORIGINS } from "./builder.js";
import { assertKeys, type CheckedEval, checkEval, evalSettings } from "./spec.js";

export interface ReadEval {
  spec: EvalSpec;
  lines: Lines;
}

/**
 * Runs `read`, and puts the file and line in front of an error about bad input. A missing field gets the line of the
 * field that should hold it.
 */
export function withFileAndLine<T>(file: string, lines: Lines, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!isInputError(error)) throw error;
    if (isLineError(error)) throw new InputError(`${file}:${error.line}: ${error.problem}`);
    let line: number | undefined;
    const steps = error.field?.split(/(?=[.[])/) ?? [];
    for (let kept = steps.length; kept >= 0; kept--) line ??= lines.get(steps.slice(0, kept).join(""))?.();
    throw new InputError(`${file}:${line ?? 1}: ${error.message}`);
  }
}

export const checkEvalInFile = (file: string, { spec, lines }: ReadEval, project: Project): CheckedEval =>
  withFileAndLine(file, lines, () => checkEval(withPriceFile({ ...spec }, project)));

/** Gives the line that wrote each field of an eval that was made with the builder. */
export function builderLines(spec: object, file: string): Lines {
  const origins = Object.entries((spec as { [ORIGINS]?: Record<string, Error> })[ORIGINS] ?? {});
  return new Map(origins.map(([field, error]) => [field, () => lineInStack(error, file)]));
}

/** Any export may be an eval, built or not, or a list of them. */
function exportedEvals(exported: unknown, depth = 0): EvalSpec[] {
  if (Array.isArray(exported)) return depth > 4 ? [] : exported.flatMap((item) => exportedEvals(item, depth + 1));
  if (!isRecord(exported)) return [];
  if (ORIGINS in exported) return [exported as unknown as EvalSpec];
  return depth > 2 ? [] : Object.values(exported).flatMap((item) => exportedEvals(item, depth + 1));
}

export async function readEvals(file: string, project: Project): Promise<ReadEval[]> {
  if (file.endsWith(".md")) {
    const lines: Lines = new Map();
    const data = withFileAndLine(file, lines, () =>
      readEvalMarkdown(readUserText(join(project.root, file)), lines, assertKeys.keys),
    );
    return [{ spec: { name: basename(file, ".eval.md"), ...data }, lines }];
  }
  const found = [...new Set(await importModule(file, project, exportedEvals))];
  if (found.length === 0)
    throw new InputError(
      `${file}:1: it exports no eval. Import Eval from "replaygate", and write: export default new Eval(...).build()`,
    );
  return found
    .map((each) => ("build" in each ? (each as unknown as { build(): EvalSpec }).build() : each))
    .map((spec) => ({ spec, lines: builderLines(spec, file) }));
}

/**
 * Merges the `evals.config` files of the eval's folder and of each folder above it. For each key the nearest one wins.
 */
export function sharedSettings(project: Project, file: string): Partial<ReturnType<typeof evalSettings>> {
  const { root } = project;
  const folder = posix.dirname(file);
  const [config, second] = ["yaml", "yml", "json"]
    .map((ending) => posix.join(folder, `evals.config.${ending}`))
    .filter((path) => isFile(join(root, path)));
  if (second) throw new InputError(`${config} and ${second} are both there. Keep one.`);
  const above = folder === "." ? {} : sharedSettings(project, folder);
  if (config === undefined) return above;
  const lines: Lines = new Map();
  const read = () =>
    evalSettings(withPriceFile(dataOf({ text: readUserText(join(root, config)), line: 0 }, "", lines), project), "");
  return { ...above, ...withFileAndLine(config, lines, read) };
}
