// What is known about one test file while mutants are tried on it, and which of its tests a mutant needs.
import type { GroupSettings } from "./group-runs.js";
import { type Failure, HIT_LIMIT_FACTOR, type Outcome, type RunRequest, type Slot, type Slots } from "./test-runs.js";
import { limitOf, type TimeLimit, trialLimit } from "./time-limit.js";

export interface TrialSettings extends GroupSettings {
  slots: Slots;
  takesGroups: boolean;
  /** Says whether a test file uses the clock or random numbers. */
  isChancy(file: string): boolean;
  /** Makes the copy of the project again, since a mutant or a run that was ended may have left it changed. */
  renewCopy(): Promise<void>;
  onProgress(done: number): void;
}

/** The ids of some tests of a file. Without them, the whole file is meant. */
export type Tests = readonly string[] | undefined;

export interface TestFile {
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

/** It stands for a test where a failure belongs to none, as when a file does not load or hangs. */
export const WHOLE_FILE = "";
/** How jest, vitest, node:test, mocha and jasmine say that a test passed their own time limit. They give no code. */
const RUNNER_TIMEOUT = /Exceeded timeout of \d|timed out (?:in|after) \d|Timeout of \d+ms|did not complete within \d/;

/** Says whether a busy machine, and not the mutant, may be the cause. */
export const mayBeLoad = ({ kind, message }: Failure): boolean =>
  kind === "waiting" || kind === "crash" || (kind === "failed" && RUNNER_TIMEOUT.test(message));

export const blamed = ({ names }: TestFile, { test = WHOLE_FILE }: Failure): string =>
  names.has(test) ? test : WHOLE_FILE;

export const steadyIn = ({ names, unsteady }: TestFile): string[] =>
  [...names.keys()].filter((id) => !unsteady.has(id));

export const limitFor = (settings: TrialSettings, { dry }: TestFile, isSecond: boolean): TimeLimit =>
  trialLimit(settings, dry.milliseconds, isSecond);

/** Gives a file its dry run. A test that fails there is unsteady. */
export async function openFile(settings: TrialSettings, path: string, isAlone: boolean): Promise<TestFile> {
  const request = { file: path, isDry: true, limit: limitOf(settings.dryRunMS) };
  const dry = await settings.slots.use(path, Number.MAX_SAFE_INTEGER, (slot) => slot.run(request));
  const { failure, tests = [] } = dry;
  const failed = tests.filter(({ passed }) => !passed).map(({ id }) => id);
  return {
    path,
    dry,
    names: new Map(tests.map(({ id, name }) => [id, name])),
    isChancy: settings.isChancy(path),
    isOnHold: failure !== undefined && (!isAlone || (failure.kind === "failed" && mayBeLoad(failure))),
    unsteady: new Set(failure && failure.test === undefined ? [...failed, WHOLE_FILE] : failed),
    suspects: new Map(),
    cleared: new Set(),
    detections: new Map(),
    repeated: new Set(),
  };
}

/** Gives the run that tries a mutant on a file, if a steady test of the file executes it. */
export function runFor(
  { coverageAnalysis, ignoreStatic }: TrialSettings,
  id: string,
  file: TestFile,
  excused?: ReadonlySet<string>,
): Omit<RunRequest, "limit"> | undefined {
  const { coverage, ran } = file.dry;
  const steady = steadyIn(file).filter((test) => !excused?.has(test));
  const isComplete = steady.length === file.names.size;
  if (ran === 0 || file.unsteady.has(WHOLE_FILE) || excused?.has(WHOLE_FILE)) return undefined;
  if (steady.length === 0 && !isComplete) return undefined;
  const whole = { file: file.path, tests: isComplete ? undefined : steady };
  if (!coverage || coverageAnalysis === "off") return { ...whole, mutant: { id, isStatic: true, hitLimit: undefined } };
  const covering = steady.filter((test) => coverage.perTest[test]?.[id] !== undefined);
  const isStatic = id in coverage.static && !ignoreStatic;
  if (!isStatic && covering.length === 0) return undefined;
  const hits = [coverage.static, ...Object.values(coverage.perTest)].reduce((sum, each) => sum + (each[id] ?? 0), 0);
  const mutant = { id, isStatic, hitLimit: hits * HIT_LIMIT_FACTOR || undefined };
  if (isStatic) return { ...whole, mutant };
  return { file: file.path, tests: coverageAnalysis === "all" ? steady : covering, mutant };
}

/** Runs tests with no mutant. */
export async function control(
  settings: TrialSettings,
  slot: Pick<Slot, "run">,
  file: TestFile,
  tests: Tests,
  isFresh: boolean,
): Promise<Outcome> {
  const run = () => slot.run({ file: file.path, tests, isFresh, limit: limitFor(settings, file, true) });
  const first = await run();
  return first.failure && mayBeLoad(first.failure) ? run() : first;
}
