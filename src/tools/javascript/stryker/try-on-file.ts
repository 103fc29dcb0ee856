// Tries one mutant on one test file, and checks that the mutant was what made a test fail.
//
// At a test's first, fourth, sixteenth (and so on) detection, it must fail again with the mutant and pass without it, the
// first time by itself. It must also fail again wherever chance is a likely cause, or a second run is cheap. A test that
// does not is a suspect, and its mutants stay open until settle.ts has decided about it.
import {
  blamed,
  control,
  limitFor,
  mayBeLoad,
  runFor,
  type TestFile,
  type Tests,
  type TrialSettings,
  WHOLE_FILE,
} from "./test-file.js";
import type { Failure, Outcome, Slot } from "./test-runs.js";

export interface Detection {
  /** The test that failed, and those that were run. */
  test: string;
  tests: Tests;
  failure: Failure;
  isStatic: boolean;
}

/** What has been seen of one mutant so far. */
export interface Attempts {
  id: string;
  testsCompleted: number;
  /** The cleared tests of the present file that fail on this mutant only at times. */
  excused: Set<string>;
  /** For each file, the probes that its runs with the mutant called. */
  entered: Map<string, number[]>;
}

const isPowerOfFour = (n: number): boolean => n === 1 || (n % 4 === 0 && isPowerOfFour(n / 4));

/** Makes suspects of the tests that failed in only one of two runs, and says whether the detection stands. */
function agrees(attempts: Attempts, file: TestFile, { test, tests }: Detection, again: Failure | undefined): boolean {
  const other = again && blamed(file, again);
  const doubted = other === test || other === WHOLE_FILE ? [] : [test, ...(other === undefined ? [] : [other])];
  const unknown = doubted.filter((each) => !file.cleared.has(each));
  for (const each of unknown)
    file.suspects.set(each, { tests: each === WHOLE_FILE ? tests : [each], hasFailed: false });
  if (unknown.length === 0 && !again) {
    attempts.excused.add(test);
    attempts.testsCompleted++;
  }
  return unknown.length === 0 && again !== undefined;
}

/** The answer is `open` where the mutant has to be tried on the file again in the next round. */
export async function tryOnFile(
  settings: TrialSettings,
  slot: Pick<Slot, "run">,
  attempts: Attempts,
  file: TestFile,
  isFresh = false,
): Promise<Detection | "passed" | "open"> {
  const { slots } = settings;
  let request = runFor(settings, attempts.id, file, attempts.excused);
  if (!request) return "passed";
  async function run(isSecond: boolean): Promise<Outcome> {
    const limit = limitFor(settings, file, isSecond);
    const outcome = await slot.run({ file: file.path, ...request, isFresh, mayRetry: !isSecond, limit });
    attempts.entered.set(file.path, [...(attempts.entered.get(file.path) ?? []), ...(outcome.entered ?? [])]);
    return outcome;
  }
  let first = await run(false);
  // A test whose name changes from run to run cannot be picked by name.
  if (!first.failure && first.ran < (request.tests?.length ?? 0) && file.unsteady.size + attempts.excused.size === 0) {
    request = { ...request, tests: undefined };
    first = await run(false);
  }
  // A cache that an earlier run has filled can keep the mutant from being executed.
  if (!first.failure && first.isReused && first.hits === 0) return tryOnFile(settings, slot, attempts, file, true);
  const second = first.failure && mayBeLoad(first.failure) ? await run(true) : undefined;
  const { failure, ran } = second ?? first;
  if (!failure) {
    attempts.testsCompleted += ran;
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
    let without = await control(settings, slot, file, tests, isFresh);
    if (without.failure && file.cleared.has(test) && slots.isNarrow()) {
      await settings.renewCopy();
      without = await control(settings, slot, file, tests, true);
    }
    if (without.failure) {
      file.detections.set(test, nth - 1);
      // An earlier mutant may have spoiled the modules' state.
      if (without.isReused) return tryOnFile(settings, slot, attempts, file, true);
      const failed = tests?.length === 1 ? test : blamed(file, without.failure);
      if (file.cleared.has(failed) && slots.isNarrow()) file.unsteady.add(failed);
      else file.suspects.set(failed, { tests, hasFailed: true });
      return "open";
    }
  }
  // A mutant that closer tests let pass meets the most tests, and so has the most chances to meet a flaky one.
  const isDoubtful = file.isChancy || attempts.testsCompleted > 0;
  const needsSecond = !second && (isDue || (!isConfirmed && (isDoubtful || first.isReused)));
  return needsSecond && !agrees(attempts, file, detection, (await run(true)).failure) ? "open" : detection;
}
