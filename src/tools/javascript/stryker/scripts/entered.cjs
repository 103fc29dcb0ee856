// Loaded into each Node process and thread of a run. It defines the function that the probes of ../probes.ts call,
// and writes down each probe's first call at once, since the process may be killed.
const { openSync } = require("node:fs");
const { getEnvironmentData, setEnvironmentData } = require("node:worker_threads");

const { REPLAYGATE_ENTERED: file, REPLAYGATE_PROBES: count } = process.env;
// A runner's threads share the marks, so a process that serves several runs can clear them all.
const marks = getEnvironmentData(__filename) ?? new Uint8Array(new SharedArrayBuffer(Number(count) || 0));
setEnvironmentData(__filename, marks);

/** Opens the file before any test runs, and gives a function that adds a line to it. */
function openFile() {
  const descriptor = openSync(file, "a");
  // Under --pending-deprecation, a test could see Node's warning about the call below.
  const { noDeprecation } = process;
  process.noDeprecation = true;
  // mock-fs replaces the functions below node:fs, so the real one is kept here. It reports an error and throws none.
  const { writeString } = process.binding("fs");
  process.noDeprecation = noDeprecation;
  return (line) => writeString(descriptor, line, null, "utf8", undefined, {});
}

let write;
try {
  write = openFile();
} catch {
  // Node's permission model forbids it. A run with no probe's call counts as not watched.
}

function enter(index) {
  if (marks[index]) return;
  marks[index] = 1;
  write?.(`${index}\n`);
}
enter.clear = () => marks.fill(0);

// jest gives a test new globals and a copy of `process`, and a test may replace `process`.
for (const holder of [globalThis, process])
  Object.defineProperty(holder, "__replaygate__", { value: enter, writable: true, configurable: true });
