// Writes inline pairs into a folder, and evaluates them as the command does.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { evaluatePairs } from "../../features/evaluate/evaluate-pairs.js";
import { isFolder } from "../../host/disk.js";
import type { Envelope } from "../../reports/features/envelope.js";
import type { Submission } from "../submission.js";
import type { JobContext } from "./job.js";

/** Node 20 needs to be told of ES modules. Jest, which is assumed where nothing names a runner, compiles them itself. */
function manifestOf({ files, runner }: Submission): object {
  const has = (pattern: RegExp): boolean => files.some(([path, text]) => /\.[jt]sx?$/.test(path) && pattern.test(text));
  const isJest = runner === undefined ? !has(/["'](?:node:test|vitest)["']/) : runner === "jest";
  return { private: true, ...(!isJest && has(/^[ \t]*(?:import|export)[\s{*]/m) && { type: "module" }) };
}

export async function evaluateSubmission(submission: Submission, context: JobContext): Promise<Envelope> {
  const { settings, variables, calling, host } = context;
  const { pairs, mutation, coverage, runner } = submission;
  const root = join(context.folder, "project");
  const inRoot = (path: string): string => join(root, path);
  for (const [path, content] of submission.files) {
    mkdirSync(dirname(inRoot(path)), { recursive: true });
    writeFileSync(inRoot(path), content);
  }
  writeFileSync(inRoot("package.json"), JSON.stringify(manifestOf(submission)));
  // The tests get the runners and libraries that the operator has installed.
  const installed = join(settings.root, "node_modules");
  if ((mutation || coverage) && isFolder(installed)) symlinkSync(installed, inRoot("node_modules"), "junction");
  const { envelope } = await evaluatePairs({
    ...calling,
    root,
    folder: root,
    operatorRoot: settings.root,
    pairs: pairs.map(({ source, tests }) => ({ source: inRoot(source), tests: tests.map(inRoot) })),
    judge: settings.judge,
    prices: settings.prices,
    shared: host.limiter,
    criteria: settings.criteria,
    variables,
    runner,
    coverage: coverage ? {} : undefined,
    mutation: mutation ? {} : undefined,
  });
  return envelope;
}
