import type { CallEvent } from "../../core/session.js";
import { printable } from "../../reports/terminal.js";
import type { Console } from "../command.js";

export const callName = (event: Pick<CallEvent, "suite" | "case" | "slot">): string =>
  printable(`${event.suite} › ${event.case}: ${event.slot}`);

const REPORT_EVERY = 5000;

/** A line for each slow tool and each failure. Quick calls are counted, so that a log stays short. */
export function progressOn(console: Console): (event: CallEvent) => void {
  let done = 0;
  let failed = 0;
  let lastLine = Date.now();
  return (event) => {
    const { kind, step, message } = event;
    if (step === "started" && (kind === "mutation" || event.slot === "coverage")) {
      console.tell(`${callName(event)}${message ? ` - ${printable(message)}` : ""}`);
    }
    if (step === "done") done++;
    if (step === "failed") failed++;
    if (step === "kept" || step === "planned" || step === "skipped") return;
    const line = `${done} done${failed > 0 ? `, ${failed} failed` : ""}; ${step === "started" ? "now" : "last"} ${callName(event)}`;
    console.status(line);
    if (process.stderr.isTTY || Date.now() - lastLine < REPORT_EVERY) return;
    lastLine = Date.now();
    console.tell(line);
  };
}
