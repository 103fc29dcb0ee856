// Does the work of `run`: it plays a project's suites, compares the results with the baseline and the base, and builds
// the report.
import type { Attachment, Attachments } from "../core/attachment.js";
import { InputError } from "../core/basics/errors.js";
import { hashValue } from "../core/basics/hash.js";
import { once } from "../core/basics/memo.js";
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
import { caseKeyText, compareCases, indexByKey, type Result } from "../core/result.js";
import type { CaseRun } from "../core/run.js";
import { suitesToPlay, tagsOfMetrics } from "../core/selection.js";
import { readBaselines } from "../core/store/baseline.js";
import { baselineRenamer } from "../core/store/former-names.js";
import { readReasons } from "../core/store/reasons.js";
import { type SuiteLocation, updateBaselines } from "../core/store/update-baseline.js";
import type { Base, ReplayedBase } from "./base/base.js";
import { type EndedCase, type PlayOptions, playPlans } from "./engine.js";
import { measureProject, unmeasuredNotes } from "./measure-metrics.js";
import { acceptedIn, type Host, openProject, type Project, type ProjectOptions } from "./open.js";
import type { RunOutputs } from "./outputs/of-run.js";
import { outputKeeper } from "./outputs/played.js";
import { withSnapshotChanges, withSnapshotWeakenings } from "./snapshots.js";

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
  const weakenings = weakenedSince(sides, readReasons(ports, base.reasons));
  return { ref: base.ref, weakenings: withSnapshotWeakenings(weakenings, base.results, base.lenienciesOf) };
}

/** Gives a quick test of whether a case's output may be worth showing. In a run where nothing changed, few are. */
function mayBeNews({ accepted }: Project): (ended: EndedCase) => boolean {
  const entries = once(() => indexByKey(accepted));
  const isNews = (result: Result): boolean =>
    result.status !== "pass" ||
    result.findings !== undefined ||
    (result.recorded !== undefined && result.recorded !== (entries().take(result)?.recorded ?? result.recorded));
  return ({ run, trials }) => run.results.some(isNews) || trials.some(({ gathered }) => gathered.output?.isAltered);
}

function withOutputChanges(results: Result[], { changes }: RunOutputs): Result[] {
  if (changes.size === 0) return results;
  return results.map((result) => {
    const outputChange = changes.get(caseKeyText(result));
    return outputChange ? { ...result, outputChange } : result;
  });
}

function attachmentsOf(runs: readonly CaseRun[], { shown }: RunOutputs, wanted: readonly Attachment[]): Attachments {
  const sources = runs.flatMap((run) => run.shown).flatMap(({ at, source }) => (source ? [{ ...at, ...source }] : []));
  return {
    ...(wanted.includes("sources") && { sources: sources.sort(compareCases) }),
    ...(wanted.includes("outputs") && { outputs: shown }),
  };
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

/** With `isForTerminal`, the report has the outputs that explain its news, whether or not they were asked for. */
export async function gateProject(
  path: string,
  options: RunOptions,
  { isForTerminal, ...host }: Host & { isForTerminal?: boolean } = {},
): Promise<GatedProject> {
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
  const showsAll = attach?.includes("outputs") === true;
  const kept = outputKeeper(showsAll || live || opened ? () => true : mayBeNews(project));
  const played = await playPlans(plans, project.ports, { ...playing, onTrials: kept.onTrials });
  const { metrics, others } = await measureProject(project, played, playing, Boolean(updateBaseline));
  const markOverdue = overdueMarker(project.accepted);
  const runs = played.map((run) => ({ ...run, results: run.results.map(markOverdue) })).concat(metrics);
  let results = resultsOf(runs);
  let diff: ReportedChange[] = withSnapshotChanges(diffResults(project.accepted, results), results);
  const base =
    opened && (await bases?.replayBase(project, opened, runs, { diff, others, mayInherit: !forbidWeakening }));
  if (base) ({ results, diff } = base);
  const facts = { diff, base, isLive: live === true, showsAll: showsAll || strict === true };
  const outputs: RunOutputs =
    kept.played.length > 0
      ? await (await import("./outputs/of-run.js")).outputsOfRun(project, kept.played, facts)
      : { shown: [], changes: new Map() };
  results = withOutputChanges(results, outputs);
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
  const attached = isForTerminal ? [...(attach ?? []), "outputs" as const] : attach;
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
      attachments: attached && attachmentsOf(runs, outputs, attached),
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
