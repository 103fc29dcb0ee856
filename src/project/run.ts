// Does the work of `run`: it plays a project's suites, compares the results with the baseline and the base, and builds
// the report.
import type { Attachment } from "../core/attachment.js";
import { InputError } from "../core/basics/errors.js";
import { hashValue } from "../core/basics/hash.js";
import { compareText } from "../core/basics/text.js";
import type { Limits } from "../core/cost/limits.js";
import { diffResults } from "../core/gate/diff.js";
import { overdueMarker } from "../core/gate/function-changes.js";
import type { Policy, ReportedChange } from "../core/gate/gate.js";
import { METRICS_CASE } from "../core/gate/metric.js";
import { gatedTrialChanges } from "../core/gate/noise-tests.js";
import { weakenedSince } from "../core/gate/since-base.js";
import type { TrialChange } from "../core/gate/trial-changes.js";
import type { BaseComparison } from "../core/gate/weakening.js";
import { buildReport, type Note, notesOf, type RunReport, resultsOf, usageOf } from "../core/report.js";
import type { Result } from "../core/result.js";
import type { CaseRun } from "../core/run.js";
import { suitesToPlay, tagsOfMetrics } from "../core/selection.js";
import { readBaselines } from "../core/store/baseline.js";
import { baselineRenamer } from "../core/store/former-names.js";
import { readReasons } from "../core/store/reasons.js";
import { type SuiteLocation, updateBaselines } from "../core/store/update-baseline.js";
import type { Base, ReplayedBase } from "./base/base.js";
import { type PlayOptions, playPlans } from "./engine.js";
import { measureProject, unmeasuredNotes } from "./measure-metrics.js";
import { acceptedIn, type Host, openProject, type Project, type ProjectOptions } from "./open.js";

export interface RunOptions extends ProjectOptions, Policy, Limits {
  /** Performs every call in place of replaying it, and stores no recording. */
  live?: boolean | undefined;
  /** Accepts the present results, or with `"tighten"` only the improvements. */
  updateBaseline?: boolean | "tighten" | undefined;
  /** Why this update weakens the gate. A later run with `base` shows it. */
  reason?: string | undefined;
  /** A git ref. The report's `base` lists what was accepted, loosened or removed since this branch left it. */
  base?: string | undefined;
  /** Redacted text to put into the report's `attachments`. */
  attach?: readonly Attachment[] | undefined;
}

/** Lists each suite with its file, including suites that only a baseline still knows. */
function suiteFilesOf(project: Project, base: Base | undefined): RunReport["suites"] {
  const [suites, { accepted, baselines }] = [suitesToPlay(project), project];
  const files = new Map<string, string>();
  for (const side of base ? [base, { accepted, baselines }] : [{ accepted, baselines }]) {
    for (const { suite } of side.accepted) files.set(suite, side.baselines.get(suite)?.file as string);
  }
  for (const name of files.keys()) files.set(name, baselines.get(name)?.file ?? (files.get(name) as string));
  for (const { file, plan } of suites) files.set(plan.name, file);
  const kOf = new Map(suites.map(({ plan }) => [plan.name, plan.k]));
  return [...files]
    .map(([name, file]) => ({ name, file, ...(kOf.get(name) && { k: kOf.get(name) }) }))
    .sort((a, b) => compareText(a.name, b.name));
}

function updateProjectBaselines(
  project: Project,
  mode: true | "tighten",
  results: Result[],
  diff: ReportedChange[],
): ReportedChange[] {
  const suites = new Map<string, SuiteLocation>(
    project.suites.map(({ file, plan }) => [
      plan.name,
      { file, tags: new Map(plan.cases.map(({ id, tags }) => [id, tags])) },
    ]),
  );
  for (const { file, plan } of project.measured) {
    const tags = new Map(suites.get(plan.name)?.tags).set(METRICS_CASE, tagsOfMetrics(plan));
    suites.set(plan.name, { file, tags, isNoisy: plan.gate !== undefined });
  }
  const run = { results, diff, suites, renamed: baselineRenamer(project) };
  return updateBaselines(project.ports, mode === "tighten" ? "tighten" : "all", run);
}

function compareWithBase(project: Project, base: ReplayedBase, diff: readonly ReportedChange[]): BaseComparison {
  const { ports } = project;
  const after = acceptedIn(project, readBaselines(ports, true));
  const sides = { before: base.accepted, after, results: base.results, diff, lenienciesOf: base.lenienciesOf };
  return { ref: base.ref, weakenings: weakenedSince(sides, readReasons(ports, base.reasons)) };
}

/**
 * Warns of suites that were recorded again since their baseline was written. The statistical gate puts any flip in such
 * a suite down to the new recording, so it may excuse one that was really caused by an edit to the code.
 */
function unseenRecordingNotes(pairings: readonly TrialChange[]): Note[] {
  const suites = new Set(pairings.filter(({ isRedone }) => isRedone).map(({ suite }) => suite));
  const message =
    "it has recordings that the baseline has not seen. Update it, or later flips in them count as noise too";
  return [...suites].map((suite) => ({ suite, message }));
}

/**
 * Gives a hash that every shard of one run shares, for `merge` to check. It leaves the baselines out in an update,
 * which changes them between shards that share a folder.
 */
function runIdentity({ ports, whole }: Project, flags: RunOptions, commit: string | undefined): string {
  const cases = whole.suites.map(({ plan }) => [plan.name, plan.cases.map(({ id }) => id)]);
  const accepted = flags.updateBaseline ? [] : whole.accepted.map(({ fitted: _fitted, ...entry }) => entry);
  return hashValue(ports, { cases, accepted, flags, commit });
}

/** A run's report, with what it was made from, for the commands that go on to write the baseline or read the history. */
export interface GatedProject {
  report: RunReport;
  project: Project;
  runs: CaseRun[];
}

export async function gateProject(path: string, options: RunOptions, host: Host = {}): Promise<GatedProject> {
  const { live, updateBaseline, reason, strict, allowUnevaluable, forbidWeakening, attach, concurrency, onCall } =
    options;
  if (forbidWeakening && options.base === undefined)
    throw new InputError("--forbid-weakening needs something to compare with, as in --base origin/main.");
  if (reason !== undefined && (!updateBaseline || reason.trim() === ""))
    throw new InputError('--reason goes with an update, as in --update-baseline --reason "the feature is gone".');
  const project = await openProject(path, options, {
    mayMerge: Boolean(updateBaseline),
    isLive: options.live,
    ...host,
  });
  // The code that compares with a base is large, and most runs have no base.
  const bases = options.base === undefined ? undefined : await import("./base/base.js");
  const opened = options.base === undefined ? undefined : bases?.openBase(project, options.base);
  const plans = project.suites.map(({ plan }) => plan);
  const { maxCost, maxCalls } = options;
  const playing: PlayOptions = { mode: live ? "live" : "replay", concurrency, onCall, attach, maxCost, maxCalls };
  const played = await playPlans(plans, project.ports, playing);
  const { metrics, others } = await measureProject(project, played, playing, Boolean(updateBaseline));
  const markOverdue = overdueMarker(project.accepted);
  const runs = played.map((run) => ({ ...run, results: run.results.map(markOverdue) })).concat(metrics);
  let results = resultsOf(runs);
  let diff: ReportedChange[] = diffResults(project.accepted, results);
  const base =
    opened && (await bases?.replayBase(project, opened, runs, { diff, others, mayInherit: !forbidWeakening }));
  if (base) ({ results, diff } = base);
  const pairings = {
    run: gatedTrialChanges(project.accepted, results),
    base: gatedTrialChanges(base?.accepted ?? [], results),
  };
  if (updateBaseline) diff = updateProjectBaselines(project, updateBaseline, results, diff);
  if (reason !== undefined)
    project.notify(await (await import("./base/store-reason.js")).storeReason(project, runs, reason, base));
  const policy = {
    ...(strict && { strict }),
    ...(allowUnevaluable && { allowUnevaluable }),
    ...(forbidWeakening && { forbidWeakening }),
  };
  const earlier = live ? "store" : { commit: base?.commit, root: base?.root ?? project.root };
  const report = buildReport(
    {
      results,
      diff,
      notes: [
        ...notesOf([...plans, ...project.skipped.map(({ plan }) => plan)], runs),
        ...unmeasuredNotes(project),
        ...(base?.notes ?? []),
        ...(updateBaseline || live ? [] : unseenRecordingNotes(pairings.run)),
      ],
      policy,
      suites: suiteFilesOf(project, base),
      usage: usageOf(runs),
      base: base && compareWithBase(project, base, diff),
      attachments: attach && (await import("./attachments.js")).attachmentsOf(project, runs, { attach, diff, earlier }),
      shard: project.shard && {
        ...project.shard,
        run: runIdentity(
          project,
          { ...policy, live: live === true, updateBaseline: updateBaseline || false, attach },
          base?.commit,
        ),
      },
    },
    pairings,
  );
  if (project.whole.suites.length + project.whole.measured.length > 0 || report.exitCode !== 0 || updateBaseline)
    return { report, project, runs };
  throw new InputError(
    "there is nothing to check: the selected suites are gone. If that is intended: replaygate run --update-baseline",
  );
}
