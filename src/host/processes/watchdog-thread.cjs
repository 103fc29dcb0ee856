// The thread that watchdog.ts starts. `state` holds a count of resets, and the limit in milliseconds.
const { state, interval, key } = require("node:worker_threads").workerData;

// Only busy time counts, so that neither a wait for a child process nor a stop in a debugger trips the watchdog.
const busy = () => process.cpuUsage().user / 1000;

let [seen, since, before] = [0, 0, busy()];
const watch = setInterval(() => {
  const now = busy();
  since = state[0] === seen ? since + Math.min(now - before, interval) : 0;
  [seen, before] = [state[0], now];
  if (since < Math.max(state[1], interval * 4)) return;
  clearInterval(watch);
  // For a Node that was built without the inspector, and for a loop in native code.
  setTimeout(() => {
    require("node:fs").writeSync(2, "replaygate: a suite's code hangs, and cannot be interrupted.\n");
    process.kill(process.pid, "SIGKILL");
  }, 10000);
  try {
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: `globalThis[Symbol.for("${key}")]()` });
  } catch {}
}, interval);
