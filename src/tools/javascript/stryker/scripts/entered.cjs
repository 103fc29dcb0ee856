// Loaded into each Node process and thread of a run. It defines the function that the probes of ../probes.ts call,
// and writes down each probe's first call at once, since the process may be killed.
const { openSync, writeSync } = require("node:fs");
const { getEnvironmentData, setEnvironmentData } = require("node:worker_threads");

const { REPLAYGATE_ENTERED: file, REPLAYGATE_PROBES: count } = process.env;
// A runner's threads share the marks, so a process that serves several runs can clear them all.
const marks = getEnvironmentData(__filename) ?? new Uint8Array(new SharedArrayBuffer(Number(count) || 0));
setEnvironmentData(__filename, marks);
let descriptor;

function enter(index) {
  if (marks[index]) return;
  try {
    descriptor ??= openSync(file, "a");
    writeSync(descriptor, `${index}\n`);
    marks[index] = 1;
  } catch {
    // A test has replaced the file system. An error here would count as detecting the mutant.
  }
}
enter.clear = () => marks.fill(0);

// jest gives a test new globals and a copy of `process`, and a test may replace `process`.
for (const holder of [globalThis, process])
  Object.defineProperty(holder, "__replaygate__", { value: enter, writable: true, configurable: true });
