// Notices code that never gives the thread back, such as an endless loop or a regular expression that backtracks.
// No timer fires then, so a second thread keeps watch, and has the inspector interrupt this one.
import { Worker } from "node:worker_threads";
import WATCHDOG_THREAD from "./watchdog-thread.cjs?raw";

const KEY = "replaygate.hung";
const INTERVAL = 250;

/** `onHung` runs on top of the code that hangs, and must end the process. */
export function startWatchdog(seconds: number, onHung: (seconds: number) => never) {
  const state = new Float64Array(new SharedArrayBuffer(16));
  const watchdog = {
    /** Says that the thread has not hung. A timer says so too, but does not fire during a long replay. */
    reset() {
      (state[0] as number)++;
    },
    /** Sets for how many seconds the processor may be busy between two resets. */
    allow(longer: number) {
      state[1] = longer * 1000;
    },
  };
  watchdog.allow(seconds);
  Object.assign(globalThis, { [Symbol.for(KEY)]: () => onHung((state[1] as number) / 1000) });
  setInterval(watchdog.reset, INTERVAL).unref();
  try {
    const workerData = { state, interval: INTERVAL, key: KEY };
    const options = { eval: true, workerData, execArgv: [], env: {}, stdout: true, stderr: true };
    new Worker(WATCHDOG_THREAD, options).on("error", () => {}).unref();
  } catch {
    // Node's permission model may refuse a thread. The verdicts do not depend on it.
  }
  return watchdog;
}
