import { diffResults } from "../core/diff.js";
import { InputError } from "../core/errors.js";
import type { Policy } from "../core/gate.js";
import { buildReport, notesOf, type RunReport, resultsOf } from "../core/report.js";
import { runPlans } from "../core/run.js";
import { createSession } from "../core/session.js";
import { compareText } from "../core/text.js";
import { updateBaselines } from "../core/update-baseline.js";
import { type Host, openProject, type Project, type ProjectOptions } from "./open-project.js";

export interface RunOptions extends ProjectOptions, Policy {
  /** Performs every call in place of replaying it, and stores no recording. */
  live?: boolean | undefined;
  /** Accepts the present results, or with `"tighten"` only the improvements. */
  updateBaseline?: boolean | "tighten" | undefined;
}

/** Also those of suites that only the baseline still knows. */
function filesOf({ suites, accepted, baselines }: Project): RunReport["suites"] {
  const files = new Map(accepted.map(({ suite }) => [suite, baselines.get(suite)?.file as string]));
  for (const { file, plan } of suites) files.set(plan.name, file);
  return [...files].map(([name, file]) => ({ name, file })).sort((a, b) => compareText(a.name, b.name));
}

export async function gateProject(path: string, options: RunOptions, host: Host = {}): Promise<RunReport> {
  const { live, updateBaseline, strict, allowUnevaluable, concurrency, onCall } = options;
  const project = await openProject(path, options, { mayMerge: Boolean(updateBaseline), ...host });
  const plans = project.suites.map(({ plan }) => plan);
  const session = createSession(project.ports, { mode: live ? "live" : "replay", concurrency, onCall });
  const results = resultsOf(await runPlans(plans, session));
  let diff = diffResults(project.accepted, results);
  if (updateBaseline) {
    const suites = new Map(
      project.suites.map(({ file, plan }) => [
        plan.name,
        { file, tags: new Map(plan.cases.map(({ id, tags }) => [id, tags])) },
      ]),
    );
    diff = updateBaselines(project.ports, updateBaseline === "tighten" ? "tighten" : "all", { results, diff, suites });
  }
  const policy = { ...(strict && { strict }), ...(allowUnevaluable && { allowUnevaluable }) };
  const report = buildReport({ results, diff, notes: notesOf(plans), policy, suites: filesOf(project) });
  if (results.length > 0 || report.exitCode !== 0 || updateBaseline) return report;
  throw new InputError(
    "there is nothing to check: the selected suites are gone. If that is intended: replaygate run --update-baseline",
  );
}
