// `replaygate` in a browser, and wherever the `node` export condition is not set.
import { InputError } from "./core/basics/errors.js";
import { sha256 } from "./core/basics/sha256.js";
import type { Ports } from "./core/ports.js";
import { memoryStorage } from "./core/store/memory-storage.js";
import { embedOverFetch, judgeOverFetch, timer } from "./host/web-platform.js";
import { libraryOn } from "./project/library/library.js";

export * from "./api.js";

function noFiles(): never {
  throw new InputError("dependsOn needs a file system. Run this suite on Node.");
}

async function needsNode(): Promise<never> {
  throw new InputError(
    "replayed() needs Node, where it can watch the app's requests. Run this test in a Node environment, not in a browser or jsdom.",
  );
}

const platform = (): Ports => ({
  sha256,
  deadline: timer,
  now: () => performance.now(),
  variables: () => [],
  relativize: (message) => message,
  storage: memoryStorage(),
  files: { glob: (patterns) => (patterns.length === 0 ? [] : noFiles()), hash: noFiles, text: noFiles },
  judge: judgeOverFetch(() => []),
  embed: embedOverFetch(() => []),
});

const library = libraryOn(platform, { replayed: needsNode });

/**
 * Runs a test's call to the app on recorded responses, with no key, and gives what the app returns. It rejects where
 * the app's requests have changed. Under `REPLAYGATE_RECORD=1` it records. If the app makes its client while it is
 * imported, load `replaygate/setup` before it. It works only on Node.
 *
 * @example const answer = await replayed("refund", () => agent.answer("Can I get a refund?"))
 */
export const replayed = library.replayed;

/**
 * Rejects unless every verdict is a pass. The error has `results`. It only throws, so it works in any test runner.
 *
 * @example await assertOutput(await summarize(text), [isJson(), hasFields(["summary"])])
 */
export const assertOutput = library.assertOutput;

/**
 * Plays an output suite and evaluates it, with no baseline. On Node, a `run` that asks a model is replayed itself.
 *
 * @example const { report } = await runSuite(suite, { mode: "replay" })
 */
export const runSuite = library.runSuite;
