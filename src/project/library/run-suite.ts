// Runs suites that a program gives, with no suite file and no baseline. This file imports nothing from Node.
import { isRecord } from "../../core/basics/json.js";
import { anything, oneOf, optional, shape, text } from "../../core/basics/validate.js";
import type { Limits } from "../../core/cost/limits.js";
import { type DiffEntry, diffResults } from "../../core/gate/diff.js";
import { measureSuite } from "../../core/gate/measure.js";
import { applyPairedTests, gatedTrialChanges, pairedTests } from "../../core/gate/noise-tests.js";
import type { Plan } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { buildReport, notesOf, type RunReport, resultsOf, usageOf } from "../../core/report.js";
import type { Mode } from "../../core/session.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import type { AppPlayerFor } from "../../suites/app/app-player.js";
import { planOutputSuite } from "../../suites/output/plan.js";
import { LIMIT_RULES } from "../budget.js";
import { type PlayOptions, playPlans } from "../engine.js";
import { withoutBaseline } from "../snapshots.js";

/** Gives the ports for the project that a folder lies in. */
export type Platform = (folder: string | undefined) => Ports;

/** Gives what records and replays the app of a suite in this folder's project. `owner` is the suite's `run`. */
export type ProgramPlayers = (
  folder: string | undefined,
  app: { ports: Ports; isLive: boolean; owner: object },
) => Promise<AppPlayerFor>;

export interface RunSuiteOptions extends Limits {
  /** Default `replay`. */
  mode?: Mode;
  /** On Node, a folder of the project. Default: the working folder. */
  root?: string;
  /** Holds the recordings in place of `.m2aitestkit/`. In a browser, pass the same map to record and to replay. */
  store?: Map<string, string>;
}

const runSuiteOptions = shape({
  mode: optional(oneOf(["record", "replay", "live"])),
  root: optional(text),
  store: anything,
  ...LIMIT_RULES,
});

/** Plays plans that come from a program, and reports on them as if the baseline were empty. */
export async function reportOn(plans: readonly Plan[], ports: Ports, options: PlayOptions): Promise<RunReport> {
  const played = await playPlans(plans, ports, { ...options, fromCode: true });
  const runs = played.map((run) => ({ ...run, results: run.results.map(withoutBaseline) }));
  const runsOf = ({ name }: Plan) => runs.filter(({ suite }) => suite === name);
  const results = resultsOf([...runs, ...plans.flatMap((plan) => measureSuite(ports, plan, runsOf(plan)))]);
  const suites = plans.flatMap(({ name, k }) => (k ? [{ name, k }] : []));
  return buildReport({
    results,
    diff: diffResults([], results),
    notes: notesOf(plans, runs),
    policy: {},
    suites: suites.length > 0 ? suites : undefined,
    usage: usageOf(runs),
  });
}

export async function runSuiteOn(
  platform: Platform,
  suite: unknown,
  options: RunSuiteOptions,
  players?: ProgramPlayers,
): Promise<{ report: RunReport }> {
  const { mode = "replay", root, maxCost, maxCalls } = runSuiteOptions(options, "runSuite: options");
  const ports = { ...platform(root), ...(options.store && { storage: memoryStorage(options.store) }) };
  const run = isRecord(suite) && suite.run;
  const player =
    typeof run === "function" ? await players?.(root, { ports, isLive: mode !== "replay", owner: run }) : undefined;
  return {
    report: await reportOn([planOutputSuite(suite, ports, undefined, player)], ports, { mode, maxCost, maxCalls }),
  };
}

/**
 * What changed from one report to another, by the rules that `replaygate run` applies to the baseline.
 *
 * @example diffReports(before, after).filter(({ change }) => change === "regressed")
 */
export function diffReports(before: RunReport, after: RunReport): DiffEntry[] {
  const accepted = before.results.flatMap((result) => baselineEntry(result) ?? []);
  return applyPairedTests(
    diffResults(accepted, after.results),
    pairedTests(gatedTrialChanges(accepted, after.results)),
  );
}
