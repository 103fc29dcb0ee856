// The call that runs one test file by itself, and records how its tests did and what they executed.
import { availableParallelism } from "node:os";
import type { TestFailure } from "../../../assertions/pair/pair.js";
import type { Scope } from "../../../core/assertion.js";
import { lane } from "../../../core/basics/concurrency.js";
import { shortValueHash } from "../../../core/basics/hash.js";
import { isRecord } from "../../../core/basics/json.js";
import { compareText } from "../../../core/basics/text.js";
import type { Hashes, Play } from "../../../core/call.js";
import { describeError } from "../../../core/redaction/describe-error.js";
import { isUnevaluable, type Unevaluable } from "../../../core/verdict.js";
import { pathFrom } from "../../../host/disk.js";
import { withScratchFolder } from "../../../host/processes/cleanup.js";
import type { Reach } from "../../../tools/function-tools.js";
import { batches } from "./batches.js";
import type { ReachRecord, ReachRecords, ReachView } from "./reach-record.js";
import { jobOf, type ReachSetup, type TestFile, testSeconds } from "./setup.js";

/** A test file with a fresh recording. */
export interface RanTest extends TestFile, ReachView {
  record: ReachRecord;
  /** It names the tool that watched the test, and the runner's settings. */
  meter: string;
}

/** A test file with no usable recording. `changes` are today's hashes of what made it stale. */
export interface UnrunTest extends TestFile {
  verdict: Unevaluable;
  changes: Hashes | undefined;
  /** The files that its stale recording names. Some may be loaded in a way that `mayLoad` cannot see. */
  loadedBefore?: readonly string[] | undefined;
  /** The `siblings` of its stale recording. */
  siblings?: readonly string[] | undefined;
}

export const hasPassed = ({ record: { failures, passed, uncounted } }: RanTest): boolean =>
  failures.length === 0 && (passed > 0 || uncounted === true);

/** Runs a batch of test files, several at a time. */
function runAll(setup: ReachSetup, tests: readonly TestFile[]): Promise<Reach>[] {
  const seconds = testSeconds(setup);
  const [together, alone] = [lane(availableParallelism()), lane(1)];
  let done = 0;
  const tell = (): void =>
    setup.tools.onProgress?.({ suite: setup.suite.name, of: "test files", done, total: tests.length });

  async function run({ path, launch }: TestFile): Promise<Reach & { hasHung: boolean }> {
    const start = performance.now();
    const job = jobOf(setup, launch, [path]);
    const reach = await withScratchFolder((scratch) => launch.byFunction.reach(job, { scratch, seconds }));
    return { ...reach, hasHung: performance.now() - start >= seconds * 1000 };
  }

  /** Files that run at once may want the same port or folder. So one that fails is believed only if it fails alone too. */
  async function runAlone(test: TestFile): Promise<Reach> {
    const second = await run(test);
    if (second.facts.failures.length > 0) return second;
    const third = await run(test);
    const failures = third.facts.failures.map(({ file, name }) => ({ file, name: `${name} (flaky)` }));
    return { ...third, facts: { ...third.facts, failures } };
  }

  tell();
  const firstRuns = tests.map((test) => together(() => run(test)));
  const allEnded = Promise.allSettled(firstRuns);
  return firstRuns.map(async (firstRun, index) => {
    try {
      const first = await firstRun;
      if (first.facts.failures.length === 0 || first.hasHung) return first;
      await allEnded;
      return await alone(() => runAlone(tests[index] as TestFile));
    } finally {
      done++;
      tell();
    }
  });
}

export function redactFailures(failures: readonly TestFailure[], { ports, redactor }: Scope): TestFailure[] {
  return failures
    .map(({ file, name }) => ({ file, name: describeError(name, ports, redactor) }))
    .sort((a, b) => compareText(a.file, b.file) || compareText(a.name, b.name));
}

/** Gives the function that records or replays a test file's run. */
export function reachPlayer(setup: ReachSetup, records: ReachRecords, scope: Scope, playFor: (id: string) => Play) {
  const { root, ports, suite, dependencies } = setup;
  const runs = batches<TestFile, Reach>(
    () => true,
    (tests) => runAll(setup, tests),
  );
  const hasNoSecret = (text: string): boolean => scope.redactor.text(text) === text;
  /** A path that a test only looked for may be made from a key or an address. */
  const withoutSecretPaths = (inputs: Hashes): Hashes =>
    Object.fromEntries(Object.entries(inputs).filter(([name]) => !name.startsWith("exists:") || hasNoSecret(name)));
  return async (test: TestFile): Promise<RanTest | UnrunTest> => {
    const { home, runner } = test.launch;
    const files = [...Object.keys(dependencies), ...(typeof runner === "object" ? test.listedFor : [])];
    const settings = { home: pathFrom(root, home), runner, nodeArgs: suite.nodeArgs, files };
    let last: ReachRecord | undefined;
    const outcome = await playFor(test.path)<ReachRecord>({
      kind: "coverage",
      neededBy: "mutation",
      slot: test.slot,
      inputs: { "the suite's runner or dependsOn": shortValueHash(ports, settings) },
      freshness: {
        changed(record) {
          last = record;
          return records.whatChanged(test, record);
        },
        files: () => [...test.mayLoad()],
        // Tests may write their data files again, and a command may build the code that they import.
        rewrites: (path) => typeof runner === "object" || !setup.read(path).outline,
        // What it lacked, such as a service or a build, is no input.
        outdated: async ({ failures }) => (failures.length > 0 ? "it failed the last time" : undefined),
      },
      stored: {
        isResult: (record) =>
          isRecord(record) && Array.isArray(record.failures) && isRecord(record.executed) && isRecord(record.inputs),
        redact: ({ asWritten, ...record }) => ({
          ...record,
          failures: redactFailures(record.failures, scope),
          inputs: { ...record.inputs, own: withoutSecretPaths(record.inputs.own as Hashes) },
          // The list has the words of strings without what shows them to be secret, so the file itself must have none.
          ...(asWritten && [asWritten, ports.files.text(test.path) ?? ""].every(hasNoSecret) && { asWritten }),
        }),
      },
      queue: runs.queue,
      async perform({ isStored }) {
        const reach = await runs.submit(test);
        return { result: records.make(test, reach, isStored), provenance: reach.provenance };
      },
    });
    if (isUnevaluable(outcome)) {
      const [changes, loadedBefore] = [last && records.changes(test, last), last && records.view(test, last).files()];
      return { ...test, verdict: outcome, changes, loadedBefore, siblings: last?.siblings };
    }
    const { result: record, provenance = "" } = outcome;
    const view = records.view(test, record);
    return { ...test, ...view, record, meter: `${provenance} ${view.settings()}` };
  };
}
