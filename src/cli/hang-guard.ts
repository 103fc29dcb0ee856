// Ends the command with a clear error where a suite's code hangs.

import { closeSync, writeSync } from "node:fs";
import { once } from "../core/basics/memo.js";
import { startWatchdog } from "../host/processes/watchdog.js";
import { textForLog } from "../reports/log-safety.js";
import type { Console } from "./command.js";

/** For code that is not known to be a user's, and may be a large report of ours. */
const USUAL_SECONDS = 120;
/** A `timeout` that is meant for a quick endpoint must not trip on a slow machine. */
const LEAST_SECONDS = 5;

/** `exit` must end the process at once. */
export function withHangGuard(console: Console, exit: () => never): Console {
  let usual = USUAL_SECONDS;
  let culprit: { what: string; case?: string | undefined } | undefined;

  function onHung(seconds: number): never {
    const who = culprit ? `${culprit.what}${culprit.case ? ` of case "${culprit.case}"` : ""}` : "a suite's code";
    const message = `replaygate: ${who} kept the processor busy for ${seconds} s. Look for an endless loop, or a regular expression that backtracks, such as (a+)+. The suite's "timeout" sets the limit.\n`;
    writeSync(2, textForLog(console.redact(message)));
    // Node would add that it waits for a debugger, which is only the watchdog.
    process.once("exit", () => closeSync(2));
    return exit();
  }

  // A command that runs no suite needs no second thread.
  const watchdog = once(() => startWatchdog(usual, onHung));
  const host: Console["host"] = {
    deadline(milliseconds, action) {
      watchdog().reset();
      return console.host.deadline(milliseconds, action);
    },
    onLoad(project) {
      for (const { plan } of project.suites) usual = Math.max(usual, plan.timeout);
      watchdog().allow(usual);
      console.host.onLoad(project);
    },
    guardAgainstHang(what, scope, action) {
      const { reset, allow } = watchdog();
      culprit = { what, case: scope.case };
      reset();
      allow(Math.max(scope.timeout, LEAST_SECONDS));
      try {
        return action();
      } finally {
        culprit = undefined;
        reset();
        allow(usual);
      }
    },
  };
  return { ...console, host };
}
