import { diffResults } from "../core/diff.js";
import type { Policy } from "../core/gate.js";
import type { Ports } from "../core/ports.js";
import { buildReport, notesOf, type RunReport, resultsOf } from "../core/report.js";
import { runPlans } from "../core/run.js";
import { createSession } from "../core/session.js";
import { updateBaselines } from "../core/update-baseline.js";
import { openProject, type ProjectOptions } from "./open-project.js";

export interface RunOptions extends ProjectOptions, Policy {
  /** Performs every call in place of replaying it, and stores no recording. */
  live?: boolean | undefined;
  /** Accepts the present results, or with `"tighten"` only the improvements. */
  updateBaseline?: boolean | "tighten" | undefined;
}

export async function gateProject(path: string, options: RunOptions, ports?: Partial<Ports>): Promise<RunReport> {
  const { live, updateBaseline, strict, allowUnevaluable, concurrency, onCall } = options;
  const project = await openProject(path, options, { mayMerge: Boolean(updateBaseline), ports });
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
  return buildReport({ results, diff, notes: notesOf(plans), policy });
}
