// Tries mutants on their test files, one file at a time, and keeps unsteady tests from detecting any.
//
// A file has a dry run when a mutant first needs it. A test that fails there is unsteady. A test's first, fourth,
// sixteenth (and so on) detection is confirmed: it must pass with no mutant, the first time by itself, and fail again
// with the mutant. If it does not, it is a suspect, and its mutants wait for the end of the round. Then, while nothing
// else runs, it is repeated with no mutant. If it fails once, it is unsteady: what it detected is void, and is tried on
// the other tests. If it never fails, runs were in each other's way, as on one port, or a mutant left files behind or
// is random itself. What the file detected is then tried again, one run at a time, and that test is always confirmed.
import type { TriedMutant } from "../../function-tools.js";
import { type GroupSettings, screenOn } from "./group-runs.js";
import { type Failure, HIT_LIMIT_FACTOR, type Outcome, type RunRequest, type Slot, type Slots } from "./test-runs.js";
import { limitOf, trialLimit } from "./time-limit.js";

export interface Candidate {
  id: string;
  /** The test files to try, in their order. */
  files: readonly string[];
}

export type Verdict = Omit<TriedMutant, "mutatorName" | "replacement" | "location">;

export interface TrialSettings extends GroupSettings {
  takesGroups: boolean;
  /** Says whether a test file uses the clock or random numbers. */
  isChancy(file: string): boolean;
  /** Makes the copy of the project again, since a mutant or a run that was ended may have left it changed. */
  renewCopy(): Promise<void>;
  onProgress(done: number): void;
}

export interface TrialResults {
  verdicts: Map<string, Verdict>;
  unsteady: Map<string, string[]>;
  /** The files of which no test passed in the dry run, with what they printed. */
  broken: Map<string, string>;
}

type Tests = readonly string[] | undefined;

interface TestFile {
  path: string;
  dry: Outcome;
  /** The names of its tests by id, in their order. */
  names: Map<string, string>;
  isChancy: boolean;
  /** A dry run failed beside other runs, and is to be repeated alone. */
  isOnHold: boolean;
  unsteady: Set<string>;
  /** For each suspect, the tests with which to repeat it, and whether it failed with no mutant. */
  suspects: Map<string, { tests: Tests; hasFailed: boolean }>;
  cleared: Set<string>;
  detections: Map<string, number>;
  /** The tests of a chancy file that have had their repeats. */
  repeated: Set<string>;
}

interface Detection {
  /** The test that failed, and those that were run. */
  test: string;
  tests: Tests;
  failure: Failure;
  isStatic: boolean;
}

interface Trial extends Candidate {
  /** Files that a run of a group has cleared are taken out of `files`, and those that execute it are kept here. */
  grouped: { runs: number; executing: string[]; isStatic: boolean };
  /** The index of the file that is being tried, or that detected it. */
  at: number;
  detection?: Detection | undefined;
  testsCompleted: number;
  /** The cleared tests of that file that fail on this mutant only at times. */
  excused: Set<string>;
}

/** It stands for a test where a failure belongs to none, as when a file does not load or hangs. */
const WHOLE_FILE = "";
/** A mutant is tried on its further files in one run if they are so many, and at most so often. */
const GROUPS = { leastFiles: 4, mostRuns: 4 };
const REPEATS = 12;
/** How jest, vitest, node:test, mocha and jasmine say that a test passed their own time limit. They give no code. */
const RUNNER_TIMEOUT = /Exceeded timeout of \d|timed out (?:in|after) \d|Timeout of \d+ms|did not complete within \d/;

/** Says whether a busy machine, and not the mutant, may be the cause. */
const mayBeLoad = ({ kind, message }: Failure): boolean =>
  kind === "waiting" || kind === "crash" || (kind === "failed" && RUNNER_TIMEOUT.test(message));

const isPowerOfFour = (n: number): boolean => n === 1 || (n % 4 === 0 && isPowerOfFour(n / 4));

const blamed = ({ names }: TestFile, { test = WHOLE_FILE }: Failure): string => (names.has(test) ? test : WHOLE_FILE);

function statusOf({ kind }: Failure, isStatic: boolean): string {
  if (kind === "error" || kind === "crash") return isStatic ? "Killed" : "RuntimeError";
  return kind === "failed" ? "Killed" : "Timeout";
}

export async function tryMutants(
  candidates: readonly Candidate[],
  slots: Slots,
  settings: TrialSettings,
): Promise<TrialResults> {
  const trials = candidates.map(
    (each): Trial => ({
      ...each,
      grouped: { runs: 0, executing: [], isStatic: false },
      at: 0,
      testsCompleted: 0,
      excused: new Set(),
    }),
  );
  const allFiles = [...new Set(candidates.flatMap(({ files }) => files))].sort();
  const isOneFile = allFiles.length === 1;
  const screen = screenOn(allFiles, slots, settings);
  const opening = new Map<string, Promise<TestFile>>();
  const opened = new Map<string, TestFile>();
  const finished = new Set<Trial>();

  async function open(path: string, isAlone: boolean): Promise<TestFile> {
    const request = { file: path, isDry: true, limit: limitOf(settings.dryRunMS) };
    const dry = await slots.use(path, Number.MAX_SAFE_INTEGER, (slot) => slot.run(request));
    const { failure, tests = [] } = dry;
    const isFirst = !opened.has(path);
    const file: TestFile = {
      path,
      dry,
      names: new Map(tests.map(({ id, name }) => [id, name])),
      isChancy: settings.isChancy(path),
      isOnHold: failure !== undefined && isFirst && (!isAlone || (failure.kind === "failed" && mayBeLoad(failure))),
      unsteady: new Set(tests.filter(({ passed }) => !passed).map(({ id }) => id)),
      suspects: new Map(),
      cleared: new Set(),
      detections: new Map(),
      repeated: new Set(),
    };
    if (failure && failure.test === undefined) file.unsteady.add(WHOLE_FILE);
    opened.set(path, file);
    return file;
  }

  const steadyIn = ({ names, unsteady }: TestFile): string[] => [...names.keys()].filter((id) => !unsteady.has(id));

  /** Gives the run that tries a mutant on a file, if a steady test of the file executes it. */
  function runFor(id: string, file: TestFile, excused?: Set<string>): Omit<RunRequest, "limit"> | undefined {
    const { coverage, ran } = file.dry;
    const steady = steadyIn(file).filter((test) => !excused?.has(test));
    const isComplete = steady.length === file.names.size;
    if (ran === 0 || file.unsteady.has(WHOLE_FILE) || excused?.has(WHOLE_FILE)) return undefined;
    if (steady.length === 0 && !isComplete) return undefined;
    const whole = { file: file.path, tests: isComplete ? undefined : steady };
    if (!coverage || settings.coverageAnalysis === "off")
      return { ...whole, mutant: { id, isStatic: true, hitLimit: undefined } };
    const covering = steady.filter((test) => coverage.perTest[test]?.[id] !== undefined);
    const isStatic = id in coverage.static && !settings.ignoreStatic;
    if (!isStatic && covering.length === 0) return undefined;
    const hits = [coverage.static, ...Object.values(coverage.perTest)].reduce((sum, each) => sum + (each[id] ?? 0), 0);
    const mutant = { id, isStatic, hitLimit: hits * HIT_LIMIT_FACTOR || undefined };
    if (isStatic) return { ...whole, mutant };
    return { file: file.path, tests: settings.coverageAnalysis === "all" ? steady : covering, mutant };
  }

  const limitFor = ({ dry }: TestFile, isSecond: boolean) => trialLimit(settings, dry.milliseconds, isSecond);

  /** Runs tests with no mutant. */
  async function control(slot: Pick<Slot, "run">, file: TestFile, tests: Tests, isFresh: boolean): Promise<Outcome> {
    const run = () => slot.run({ file: file.path, tests, isFresh, limit: limitFor(file, true) });
    const first = await run();
    return first.failure && mayBeLoad(first.failure) ? run() : first;
  }

  /** Tries a mutant on one file. The answer is `open` where it has to be tried on the file again in the next round. */
  async function tryOn(
    slot: Pick<Slot, "run">,
    trial: Trial,
    file: TestFile,
    isFresh = false,
  ): Promise<Detection | "passed" | "open"> {
    let request = runFor(trial.id, file, trial.excused);
    if (!request) return "passed";
    const run = (isSecond: boolean) =>
      slot.run({ file: file.path, ...request, isFresh, mayRetry: !isSecond, limit: limitFor(file, isSecond) });
    let first = await run(false);
    // A test whose name changes from run to run cannot be picked by name.
    if (!first.failure && first.ran < (request.tests?.length ?? 0) && file.unsteady.size + trial.excused.size === 0) {
      request = { ...request, tests: undefined };
      first = await run(false);
    }
    // A cache that an earlier run has filled can keep the mutant from being executed.
    if (!first.failure && first.isReused && first.hits === 0) return tryOn(slot, trial, file, true);
    const second = first.failure && mayBeLoad(first.failure) ? await run(true) : undefined;
    const { failure, ran } = second ?? first;
    if (!failure) {
      trial.testsCompleted += ran;
      return "passed";
    }
    const test = blamed(file, failure);
    if (file.suspects.has(test)) return "open";
    const detection = { test, tests: request.tests, failure, isStatic: request.mutant?.isStatic === true };
    // The hit limit counts steps, so neither load nor chance has a part in it.
    if (failure.kind === "loop" && !first.isReused) return detection;
    const nth = (file.detections.get(test) ?? 0) + 1;
    file.detections.set(test, nth);
    const { failsAgain, passesWithout } = first.retried ?? {};
    const isConfirmed = failsAgain && passesWithout && !file.cleared.has(test);
    const isDue = !isConfirmed && (isPowerOfFour(nth) || file.cleared.has(test) || failsAgain === false);
    // A test that ran first has shown that it needs no other.
    const mayNeedOthers = nth === 1 && request.tests?.[0] !== test;

    if (isDue || mayNeedOthers || second || first.isReused) {
      const tests = test !== WHOLE_FILE && (nth === 1 || !isDue) ? [test] : request.tests;
      let without = await control(slot, file, tests, isFresh);
      if (without.failure && file.cleared.has(test) && slots.isNarrow()) {
        await settings.renewCopy();
        without = await control(slot, file, tests, true);
      }
      if (without.failure) {
        file.detections.set(test, nth - 1);
        // An earlier mutant may have spoiled the modules' state.
        if (without.isReused) return tryOn(slot, trial, file, true);
        const failed = tests?.length === 1 ? test : blamed(file, without.failure);
        if (file.cleared.has(failed) && slots.isNarrow()) file.unsteady.add(failed);
        else file.suspects.set(failed, { tests, hasFailed: true });
        return "open";
      }
    }
    if (!second && (isDue || (file.isChancy && !isConfirmed))) {
      const again = (await run(true)).failure;
      const other = again && blamed(file, again);
      const doubted = other === test || other === WHOLE_FILE ? [] : [test, ...(other === undefined ? [] : [other])];
      const unknown = doubted.filter((each) => !file.cleared.has(each));
      for (const each of unknown)
        file.suspects.set(each, { tests: each === WHOLE_FILE ? request.tests : [each], hasFailed: false });
      if (unknown.length === 0 && !again) {
        trial.excused.add(test);
        trial.testsCompleted++;
      }
      if (unknown.length > 0 || !again) return "open";
    }
    return detection;
  }

  /** Takes out the further files that pass together, and puts one that fails first. */
  async function tryTogether(trial: Trial): Promise<void> {
    const { id, files, at, grouped } = trial;
    const further = files.slice(at);
    if (!settings.takesGroups || further.length < GROUPS.leastFiles || grouped.runs >= GROUPS.mostRuns) return;
    // If a file passed alone after it had failed in the group, an earlier mutant may have spoiled the process.
    const { cleared, executing, ran, isStatic, failing } = await screen(id, further, grouped.runs > 0);
    const left = further.filter((file) => file !== failing && !cleared.includes(file));
    trial.files = [...files.slice(0, at), ...(failing ? [failing] : []), ...left];
    trial.testsCompleted += ran;
    trial.grouped = { runs: failing ? grouped.runs + 1 : GROUPS.mostRuns, executing, isStatic };
  }

  async function advance(trial: Trial): Promise<void> {
    while (trial.at < trial.files.length) {
      const path = trial.files[trial.at] as string;
      if (!opening.has(path)) opening.set(path, open(path, isOneFile || slots.isNarrow()));
      const file = (await opening.get(path)) as TestFile;
      if (file.isOnHold) return;
      const request = runFor(trial.id, file, trial.excused);
      // Those with the most files ahead go first, so that mutants reach a file together. Static ones spoil a process.
      const rank = 2 * (trial.files.length - trial.at) - Number(request?.mutant?.isStatic);
      const result = request ? await slots.use(path, rank, (slot) => tryOn(slot, trial, file)) : "passed";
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

  /** Repeats tests with no mutant, and marks those that fail. The suspect takes the blame if no single test does. */
  async function repeat(file: TestFile, tests: Tests, suspect: string, times: number): Promise<void> {
    for (let turn = 0; turn < times && !file.unsteady.has(suspect) && !file.unsteady.has(WHOLE_FILE); turn++) {
      const left = file.unsteady.size === 0 ? tests : steadyIn(file).filter((test) => tests?.includes(test) ?? true);
      if (left?.length === 0) return;
      const { failure } = await slots.use(file.path, 0, (slot) => control(slot, file, left, true));
      if (failure) file.unsteady.add(blamed(file, failure) || suspect);
    }
  }

  /** Settles what a round left in doubt about a file, and voids the detections that no longer count. */
  async function settle(known: TestFile, wasWide: boolean): Promise<void> {
    let file = known;
    if (file.isOnHold) {
      file = await open(known.path, true);
      opening.set(file.path, Promise.resolve(file));
      for (const test of known.unsteady)
        if (!file.unsteady.has(test)) file.suspects.set(test, { tests: undefined, hasFailed: true });
    }
    const voided = new Set<string>();
    let isAllVoid = false;
    for (const [test, { tests, hasFailed }] of file.suspects) {
      const size = file.unsteady.size;
      await repeat(file, tests, test, REPEATS);
      if (file.unsteady.has(test)) continue;
      file.cleared.add(test);
      voided.add(test);
      // What disturbed this test may have disturbed the others, unless it was an unsteady neighbour.
      if (size < file.unsteady.size) continue;
      isAllVoid ||= hasFailed || wasWide;
      slots.narrow();
    }
    file.suspects.clear();
    // A test that has detected few mutants has had few chances to show that it is flaky.
    const seldom = [...file.detections]
      .filter(([test, times]) => file.isChancy && times < REPEATS && !file.repeated.has(test))
      .map(([test]) => test);
    for (const test of seldom) file.repeated.add(test);
    if (seldom.length > 0) await repeat(file, seldom.includes(WHOLE_FILE) ? undefined : seldom, WHOLE_FILE, REPEATS);
    for (const trial of trials) {
      if (trial.files[trial.at] !== file.path || !trial.detection) continue;
      const { test, tests = [...file.names.keys()] } = trial.detection;
      // A hang or a crash may be that of any test that ran.
      const possible = [WHOLE_FILE, ...(test === WHOLE_FILE ? tests : [test])];
      if (isAllVoid || voided.has(test) || possible.some((each) => file.unsteady.has(each)))
        trial.detection = undefined;
    }
  }

  const isOpen = ({ detection, at, files }: Trial): boolean => !detection && at < files.length;
  while (trials.some(isOpen)) {
    await Promise.all(trials.filter(isOpen).map(advance));
    const [files, wasWide] = [[...opened.values()], !slots.isNarrow()];
    if (files.some(({ suspects, isOnHold }) => suspects.size > 0 || isOnHold)) await settings.renewCopy();
    for (const file of files) await settle(file, wasWide);
  }

  function verdictOf({ id, files, at, detection, testsCompleted, grouped }: Trial): Verdict {
    if (detection) {
      const { failure, isStatic } = detection;
      return { status: statusOf(failure, isStatic), detectedBy: files[at] as string };
    }
    const tried = files.map((path) => opened.get(path) as TestFile);
    const executedBy = [...tried.filter((file) => runFor(id, file)).map(({ path }) => path), ...grouped.executing];
    if (executedBy.length > 0) return { status: "Survived", executedBy, testsCompleted };
    if (settings.ignoreStatic && (grouped.isStatic || tried.some(({ dry }) => id in (dry.coverage?.static ?? {}))))
      return { status: "Ignored", statusReason: 'Static mutant (and "ignoreStatic" was enabled)' };
    return { status: "NoCoverage" };
  }

  const files = [...opened.values()];
  const namesOf = ({ unsteady, names }: TestFile): string[] =>
    [...new Set([...unsteady].map((id) => names.get(id) ?? "the file itself"))].sort();
  const isBroken = ({ dry: { failure, tests = [] } }: TestFile): boolean =>
    failure !== undefined && (failure.test === undefined || !tests.some(({ passed }) => passed));
  return {
    verdicts: new Map(trials.map((trial) => [trial.id, verdictOf(trial)])),
    unsteady: new Map(files.filter(({ unsteady }) => unsteady.size > 0).map((file) => [file.path, namesOf(file)])),
    broken: new Map(files.filter(isBroken).map(({ path, dry }) => [path, dry.failure?.message ?? ""])),
  };
}
