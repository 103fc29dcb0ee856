// Takes each mutant through its test files, one file at a time, until one detects it.
//
// A file has a dry run when a mutant first needs it (test-file.ts). A failure counts only if the mutant caused it
// (try-on-file.ts). Mutants that this leaves in doubt wait for the end of the round, when the tests in question are
// found steady or not (settle.ts), and go on in the next round.
import { memoize } from "../../../core/basics/memo.js";
import type { TriedMutant } from "../../function-tools.js";
import { screenOn } from "./group-runs.js";
import { settle } from "./settle.js";
import { openFile, runFor, type TestFile, type TrialSettings } from "./test-file.js";
import { type Failure, isWatched } from "./test-runs.js";
import { type Attempts, type Detection, tryOnFile } from "./try-on-file.js";

export interface Candidate {
  id: string;
  /** The test files to try, in their order. */
  files: readonly string[];
}

export type Verdict = Omit<TriedMutant, "mutatorName" | "replacement" | "location">;

export interface TrialResults {
  verdicts: Map<string, Verdict>;
  unsteady: Map<string, string[]>;
  /** The files of which no test passed in the dry run, with what they printed. */
  broken: Map<string, string>;
}

interface Trial extends Candidate, Attempts {
  /** Files that a run of a group has cleared are taken out of `files`, and those that execute it are kept here. */
  grouped: { runs: number; executing: string[]; isStatic: boolean; entered?: number[] | undefined };
  /** The index of the file that is being tried, or that detected it. */
  at: number;
  detection?: Detection | undefined;
}

/** A mutant is tried on its further files in one run if they are so many, and at most so often. */
const GROUPS = { leastFiles: 4, mostRuns: 4 };

function statusOf({ kind }: Failure, isStatic: boolean): string {
  if (kind === "error" || kind === "crash") return isStatic ? "Killed" : "RuntimeError";
  return kind === "failed" ? "Killed" : "Timeout";
}

function verdictOf(settings: TrialSettings, trial: Trial, opened: ReadonlyMap<string, TestFile>): Verdict {
  const { id, files, at, detection, testsCompleted, grouped } = trial;
  const entered = Object.fromEntries([
    ...[...trial.entered].filter(([path]) => isWatched((opened.get(path) as TestFile).dry)),
    ...grouped.executing.flatMap((path) => (grouped.entered ? [[path, grouped.entered] as const] : [])),
  ]);
  if (detection)
    return { status: statusOf(detection.failure, detection.isStatic), detectedBy: files[at] as string, entered };
  const tried = files.map((path) => opened.get(path) as TestFile);
  const alone = tried.filter((file) => runFor(settings, id, file)).map(({ path }) => path);
  const executedBy = [...alone, ...grouped.executing];
  if (executedBy.length > 0)
    return { status: "Survived", executedBy, testsCompleted, entered, together: grouped.executing };
  if (settings.ignoreStatic && (grouped.isStatic || tried.some(({ dry }) => id in (dry.coverage?.static ?? {}))))
    return { status: "Ignored", statusReason: 'Static mutant (and "ignoreStatic" was enabled)' };
  return { status: "NoCoverage" };
}

const unsteadyNames = ({ unsteady, names }: TestFile): string[] =>
  [...new Set([...unsteady].map((id) => names.get(id) ?? "the file itself"))].sort();

const isBroken = ({ dry: { failure, tests = [] } }: TestFile): boolean =>
  failure !== undefined && (failure.test === undefined || !tests.some(({ passed }) => passed));

export async function tryMutants(candidates: readonly Candidate[], settings: TrialSettings): Promise<TrialResults> {
  const { slots } = settings;
  const trials = candidates.map(
    (each): Trial => ({
      ...each,
      grouped: { runs: 0, executing: [], isStatic: false },
      at: 0,
      testsCompleted: 0,
      excused: new Set(),
      entered: new Map(),
    }),
  );
  const allFiles = [...new Set(candidates.flatMap(({ files }) => files))].sort();
  const screen = screenOn(allFiles, slots, settings);
  const opened = new Map<string, TestFile>();
  const open = memoize(async (path) => {
    const file = await openFile(settings, path, allFiles.length === 1 || slots.isNarrow());
    opened.set(path, file);
    return file;
  });
  const finished = new Set<Trial>();

  /** Takes out the further files that pass together, and puts one that fails first. */
  async function tryTogether(trial: Trial): Promise<void> {
    const { id, files, at, grouped } = trial;
    const further = files.slice(at);
    if (!settings.takesGroups || further.length < GROUPS.leastFiles || grouped.runs >= GROUPS.mostRuns) return;
    // If a file passed alone after it had failed in the group, an earlier mutant may have spoiled the process.
    const { cleared, ran, failing, ...screened } = await screen(id, further, grouped.runs > 0);
    const left = further.filter((file) => file !== failing && !cleared.includes(file));
    trial.files = [...files.slice(0, at), ...(failing ? [failing] : []), ...left];
    trial.testsCompleted += ran;
    trial.grouped = { ...screened, runs: failing ? grouped.runs + 1 : GROUPS.mostRuns };
  }

  async function advance(trial: Trial): Promise<void> {
    while (trial.at < trial.files.length) {
      const file = await open(trial.files[trial.at] as string);
      if (file.isOnHold) return;
      const request = runFor(settings, trial.id, file, trial.excused);
      // Those with the most files ahead go first, so that mutants reach a file together. Static ones spoil a process.
      const rank = 2 * (trial.files.length - trial.at) - Number(request?.mutant?.isStatic);
      const result = request
        ? await slots.use(file.path, rank, (slot) => tryOnFile(settings, slot, trial, file))
        : "passed";
      if (result === "open") return;
      if (result !== "passed") {
        trial.detection = result;
        break;
      }
      trial.excused.clear();
      trial.at++;
      await tryTogether(trial);
    }
    finished.add(trial);
    settings.onProgress(finished.size);
  }

  const isOpen = ({ detection, at, files }: Trial): boolean => !detection && at < files.length;
  while (trials.some(isOpen)) {
    await Promise.all(trials.filter(isOpen).map(advance));
    const [files, wasWide] = [[...opened.values()], !slots.isNarrow()];
    if (files.some(({ suspects, isOnHold }) => suspects.size > 0 || isOnHold)) await settings.renewCopy();
    for (const file of files) {
      const isVoid = await settle(settings, file, wasWide);
      for (const trial of trials)
        if (trial.files[trial.at] === file.path && trial.detection && isVoid(trial.detection))
          trial.detection = undefined;
    }
  }

  const files = [...opened.values()];
  const withUnsteady = files.filter(({ unsteady }) => unsteady.size > 0);
  return {
    verdicts: new Map(trials.map((trial) => [trial.id, verdictOf(settings, trial, opened)])),
    unsteady: new Map(withUnsteady.map((file) => [file.path, unsteadyNames(file)])),
    broken: new Map(files.filter(isBroken).map(({ path, dry }) => [path, dry.failure?.message ?? ""])),
  };
}
