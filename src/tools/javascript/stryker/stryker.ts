// Mutation testing of pairs. Several share one start of Stryker where that cannot change a result.
import { resolve } from "node:path";
import { lane } from "../../../core/basics/concurrency.js";
import { CallError } from "../../../core/basics/errors.js";
import { canonical, ownValue, toJson } from "../../../core/basics/json.js";
import { count } from "../../../core/basics/text.js";
import type { ReportedFile, StrykerReport } from "../../../formats/tool-reports/stryker-report.js";
import { pathFrom } from "../../../host/disk.js";
import { withScratchFolder } from "../../../host/processes/cleanup.js";
import type { Job } from "../../job.js";
import type { Mutated } from "../../toolchain.js";
import type { Runner } from "../runners/runner.js";
import { type GroupQueue, groupQueue } from "./group-queue.js";
import { type Launcher, type MutationSettings, prepareStryker } from "./process.js";
import { isTimedOut, retryTimeouts } from "./timeouts.js";

export interface MutationJob {
  job: Job;
  runner: Runner;
  settings: MutationSettings;
  /** Every file that the pair's tests load. Absolute. */
  needed: readonly string[];
}

/** An interrupted `record` loses the run that it was in, so runs stay short. */
const MOST_SHARING = 8;

const hasSameTests = (a: MutationJob, b: MutationJob): boolean => a.job.tests.join("\0") === b.job.tests.join("\0");

const isApart = (a: MutationJob, b: MutationJob): boolean =>
  [a.job.source, ...a.job.tests].every((file) => !b.needed.includes(file));

const circumstancesOf = ({ job, runner, settings }: MutationJob): string =>
  canonical(toJson([job.home, job.nodeArgs ?? null, runner.package, runner.flagsIn(""), settings]));

/** Pairs share a run if they have the same tests, or if no test of one loads anything of the others'. */
function mayJoin(group: readonly MutationJob[], next: MutationJob): boolean {
  const [first, second] = group as [MutationJob, MutationJob?];
  if (group.length >= MOST_SHARING || circumstancesOf(first) !== circumstancesOf(next)) return false;
  if (hasSameTests(first, second ?? next)) return hasSameTests(first, next);
  return first.runner.isolatesFiles === true && group.every((each) => isApart(each, next) && isApart(next, each));
}

/** Whether the report shows that all of the pair's tests, and no others, met its mutants. */
function isOwnResult({ testFiles = {} }: StrykerReport, file: ReportedFile | undefined, job: Job): boolean {
  const ran = Object.entries(testFiles).filter(([path]) => job.tests.includes(resolve(job.home, path)));
  const ids = new Set(ran.flatMap(([, { tests = [] }]) => tests.map(({ id }) => id)));
  return (
    ran.length === job.tests.length &&
    (file?.mutants ?? []).every(({ status, coveredBy, killedBy = [], testsCompleted }) => {
      const isUnrun = status === "Survived" && testsCompleted === 0;
      const isTraced = coveredBy !== undefined || status === "Ignored" || status === "CompileError";
      const isOnlyOwn = [...(coveredBy ?? []), ...killedBy].every((id) => ids.has(id));
      return isTraced && !isUnrun && (testsCompleted ?? 0) <= ids.size && isOnlyOwn;
    })
  );
}

function withLauncher<T>(group: readonly MutationJob[], use: (launcher: Launcher) => Promise<T>): Promise<T> {
  const first = group[0] as MutationJob;
  const all = (files: (each: MutationJob) => readonly string[]): string[] => [...new Set(group.flatMap(files))];
  const target = {
    job: { ...first.job, tests: all(({ job }) => job.tests) },
    sources: all(({ job }) => [job.source]),
    needed: all(({ needed }) => needed),
    related: group.some((each) => !hasSameTests(first, each)),
  };
  return withScratchFolder(async (scratch) => use(await prepareStryker(target, first.runner, first.settings, scratch)));
}

const pathOf = ({ job }: MutationJob): string => pathFrom(job.home, job.source);

function mutateAlone(pair: MutationJob): Promise<Mutated> {
  return withLauncher([pair], async ({ run, provenance }) => {
    const { files } = await run();
    const file = ownValue(files, pathOf(pair));
    if (!file && Object.keys(files).length > 0)
      throw new CallError("Stryker's report is about another file", "malformed");
    return { file, provenance };
  });
}

/** A pair that is missing from the answer is run alone, and then fails or succeeds by itself. */
function mutateTogether(group: readonly MutationJob[]): Promise<Map<MutationJob, Mutated>> {
  const isAlike = group.every((each) => hasSameTests(each, group[0] as MutationJob));
  return withLauncher(group, async ({ run, provenance }) => {
    const report = await run();
    const fileOf = (pair: MutationJob): ReportedFile | undefined => ownValue(report.files, pathOf(pair));
    const sound = group.filter((pair) => isAlike || isOwnResult(report, fileOf(pair), pair.job));
    return new Map(sound.map((pair) => [pair, { file: fileOf(pair), provenance }]));
  }).catch(() => new Map());
}

async function withFairTimeouts(pair: MutationJob, { file, provenance }: Mutated): Promise<Mutated> {
  const slow = file?.mutants.filter(isTimedOut).length;
  if (!file || !slow) return { file, provenance };
  const { tools, root, source } = pair.job;
  tools.notify(`  ${pathFrom(root, source)}: trying ${count(slow, "timed-out mutant")} again, with a longer limit`);
  return { file: await withLauncher([pair], (launcher) => retryTimeouts(file, pathOf(pair), launcher)), provenance };
}

/** Gives the function that mutates one pair of the group. Only one Stryker runs at a time. */
export function mutator(group: readonly MutationJob[]): (pair: MutationJob) => Promise<Mutated> {
  let shared: Promise<Map<MutationJob, Mutated>> | undefined;
  const inTurn = lane(1);
  return async (pair) => {
    shared ??= group.length > 1 ? mutateTogether(group) : Promise.resolve(new Map());
    const found = (await shared).get(pair);
    if (found && !found.file?.mutants.some(isTimedOut)) return found;
    return inTurn(async () => withFairTimeouts(pair, found ?? (await mutateAlone(pair))));
  };
}

export type MutationQueue = GroupQueue<MutationJob, ReturnType<typeof mutator>>;

export const mutationQueue = (): MutationQueue => groupQueue(mayJoin, mutator);
