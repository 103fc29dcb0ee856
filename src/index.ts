// `replaygate` in a browser, and wherever the `node` export condition is not set.
import { InputError } from "./core/basics/errors.js";
import { sha256 } from "./core/basics/sha256.js";
import { memoryStorage } from "./core/store/memory-storage.js";
import { judgeOverFetch, timer } from "./host/web-platform.js";
import { libraryOn } from "./project/library/library.js";

export * from "./api.js";

function noFiles(): never {
  throw new InputError("dependsOn needs a file system. Run this suite on Node.");
}

const library = libraryOn(() => ({
  sha256,
  deadline: timer,
  now: () => performance.now(),
  variables: () => [],
  relativize: (message) => message,
  storage: memoryStorage(),
  files: { glob: (patterns) => (patterns.length === 0 ? [] : noFiles()), hash: noFiles },
  judge: judgeOverFetch(() => []),
}));

/**
 * Rejects unless every verdict is a pass. The error has `results`. It only throws, so it works in any test runner.
 *
 * @example await assertOutput(await summarize(text), [isJson(), hasFields(["summary"])])
 */
export const assertOutput = library.assertOutput;

/**
 * Plays an output suite and evaluates it, with no baseline.
 *
 * @example const { report } = await runSuite(suite, { mode: "replay" })
 */
export const runSuite = library.runSuite;
