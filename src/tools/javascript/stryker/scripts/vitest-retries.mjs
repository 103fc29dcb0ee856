// A set-up file for vitest, in which a run takes far longer to start than most tests take. A test that fails on a mutant
// is retried within the run, once with the mutant and once without, and then fails whatever came of that.
import { afterEach, beforeEach, inject } from "vitest";

const stryker = globalThis.__stryker__;
let mutant;

if (inject("replaygateRetries")) {
  beforeEach(({ task }) => {
    mutant ??= stryker.activeMutant;
    stryker.activeMutant = task.meta.passes?.length === 1 ? undefined : mutant;
  });
  afterEach(({ task }) => {
    stryker.activeMutant = mutant;
    // A test with retries of its own is left to them.
    if (task.retry !== 2 || !task.result.retryCount) return;
    task.meta.passes = [...(task.meta.passes ?? []), task.result.state === "pass"];
    throw new Error("It failed at first");
  });
}
