// Decides about the suspects of a test file at the end of a round, while nothing else runs.
//
// A suspect is repeated with no mutant. If it fails once, it is unsteady: what it detected is void, and is tried on the
// other tests. If it never fails, runs were in each other's way, as on one port, or a mutant left files behind or is
// random itself. What the file detected is then tried again, one run at a time, and that test is always confirmed.
import {
  blamed,
  control,
  openFile,
  steadyIn,
  type TestFile,
  type Tests,
  type TrialSettings,
  WHOLE_FILE,
} from "./test-file.js";
import type { Detection } from "./try-on-file.js";

const REPEATS = 12;

/** Repeats tests with no mutant, and marks those that fail. The suspect takes the blame if no single test does. */
async function repeat(settings: TrialSettings, file: TestFile, tests: Tests, suspect: string): Promise<void> {
  for (let turn = 0; turn < REPEATS && !file.unsteady.has(suspect) && !file.unsteady.has(WHOLE_FILE); turn++) {
    const left = file.unsteady.size === 0 ? tests : steadyIn(file).filter((test) => tests?.includes(test) ?? true);
    if (left?.length === 0) return;
    const { failure } = await settings.slots.use(file.path, 0, (slot) => control(settings, slot, file, left, true));
    if (failure) file.unsteady.add(blamed(file, failure) || suspect);
  }
}

/** Gives a file that is on hold a dry run by itself. A test that failed only the first time is a suspect. */
async function reopen(settings: TrialSettings, file: TestFile): Promise<void> {
  const failed = file.unsteady;
  Object.assign(file, await openFile(settings, file.path, true), { isOnHold: false });
  for (const test of failed)
    if (!file.unsteady.has(test)) file.suspects.set(test, { tests: undefined, hasFailed: true });
}

/** `wasWide` says that several runs went on at once in the round. The result says whether a detection is void. */
export async function settle(
  settings: TrialSettings,
  file: TestFile,
  wasWide: boolean,
): Promise<(detection: Detection) => boolean> {
  if (file.isOnHold) await reopen(settings, file);
  const voided = new Set<string>();
  let isAllVoid = false;
  for (const [test, { tests, hasFailed }] of file.suspects) {
    const size = file.unsteady.size;
    await repeat(settings, file, tests, test);
    if (file.unsteady.has(test)) continue;
    file.cleared.add(test);
    voided.add(test);
    // What disturbed this test may have disturbed the others, unless it was an unsteady neighbour.
    if (size < file.unsteady.size) continue;
    isAllVoid ||= hasFailed || wasWide;
    settings.slots.narrow();
  }
  file.suspects.clear();
  // A test that has detected few mutants has had few chances to show that it is flaky.
  const seldom = [...file.detections]
    .filter(([test, times]) => file.isChancy && times < REPEATS && !file.repeated.has(test))
    .map(([test]) => test);
  for (const test of seldom) file.repeated.add(test);
  if (seldom.length > 0) await repeat(settings, file, seldom.includes(WHOLE_FILE) ? undefined : seldom, WHOLE_FILE);
  return ({ test, tests = [...file.names.keys()] }) => {
    // A hang or a crash may be that of any test that ran.
    const possible = [WHOLE_FILE, ...(test === WHOLE_FILE ? tests : [test])];
    return isAllVoid || voided.has(test) || possible.some((each) => file.unsteady.has(each));
  };
}
