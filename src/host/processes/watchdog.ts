// Notices code that never gives the thread back, such as an endless loop or a regular expression that backtracks.
// No timer fires then, so a second thread keeps watch, and has the inspector interrupt this one.
import { Worker } from "node:worker_threads";

export interface Watchdog {
  /** Says that the thread has not hung. A timer says so too, but does not fire during a long replay. */
  reset(): void;
  /** How long the processor may be busy between two of those. */
  allow(seconds: number): void;
}

const KEY = "replaygate.hung";
const INTERVAL = 250;

// Only busy time counts, so that neither a wait for a child process nor a stop in a debugger trips it.
const WATCH = `
const [state, busy] = [require("node:worker_threads").workerData, () => process.cpuUsage().user / 1000];
let [seen, since, before] = [0, 0, busy()];
const watch = setInterval(() => {
  const now = busy();
  since = state[0] === seen ? since + Math.min(now - before, ${INTERVAL}) : 0;
  [seen, before] = [state[0], now];
  if (since < Math.max(state[1], ${INTERVAL * 4})) return;
  clearInterval(watch);
  // For a Node that was built without the inspector, and for a loop in native code.
  setTimeout(() => {
    require("node:fs").writeSync(2, "replaygate: a suite's code hangs, and cannot be interrupted.\\n");
    process.kill(process.pid, "SIGKILL");
  }, 10000);
  try {
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: 'globalThis[Symbol.for("${KEY}")]()' });
  } catch {}
}, ${INTERVAL});`;

/** `onHung` runs on top of the code that hangs, and must end the process. */
export function startWatchdog(seconds: number, onHung: (seconds: number) => never): Watchdog {
  const state = new Float64Array(new SharedArrayBuffer(16));
  const watchdog: Watchdog = {
    reset() {
      (state[0] as number)++;
    },
    allow(longer) {
      state[1] = longer * 1000;
    },
  };
  watchdog.allow(seconds);
  Object.assign(globalThis, { [Symbol.for(KEY)]: () => onHung((state[1] as number) / 1000) });
  setInterval(watchdog.reset, INTERVAL).unref();
  try {
    const options = { eval: true, workerData: state, execArgv: [], env: {}, stdout: true, stderr: true };
    new Worker(WATCH, options).on("error", () => {}).unref();
  } catch {
    // Node's permission model may refuse a thread. The verdicts do not depend on it.
  }
  return watchdog;
}
