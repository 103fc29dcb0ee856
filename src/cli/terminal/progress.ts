// Tells the user how far the calls have come: in one line that updates on a terminal, and now and then in a log.

import type { CallEvent } from "../../core/session.js";
import { printable } from "../../reports/terminal.js";
import type { Progress } from "../../tools/job.js";
import type { Console } from "../command.js";
import { createPace, durationText, MINUTE, type Pace } from "./pace.js";

export const callName = (event: Pick<CallEvent, "suite" | "case" | "slot">): string =>
  printable(`${event.suite} › ${event.case}: ${event.slot}`);

export interface ProgressDisplay {
  pace: Pace;
  onCall(event: CallEvent): void;
  onProgress(progress: Progress): void;
}

interface ProgressOptions {
  /** Gives the time in milliseconds. */
  now?: () => number;
  isTerminal?: boolean;
  /** Gives a command that does less. It is shown once, if the mutants turn out to need long. */
  quickerCommand?: (() => string) | undefined;
}

/** This many calls to slow tools get a line that says why they are made. */
const MOST_REASONS = 20;
const LONG_RECORD = 30 * MINUTE;

/** Lines in a log get rarer as time passes. CI services end a job that is silent for ten minutes. */
const pauseAfter = (elapsed: number): number => Math.min(Math.max(5000, elapsed / 4), 5 * MINUTE);

export function progressOn(console: Pick<Console, "tell" | "status">, options: ProgressOptions = {}): ProgressDisplay {
  const { now = Date.now, isTerminal = process.stderr.isTTY } = options;
  let { quickerCommand } = options;
  const pace = createPace(now);
  const startedAt = now();
  let loggedAt = startedAt;
  let done = 0;
  let failed = 0;
  let reasons = 0;
  let latest = "";

  function show(): void {
    const line = [...pace.lines(), `${done} done${failed > 0 ? `, ${failed} failed` : ""}`, latest]
      .filter(Boolean)
      .join("; ");
    console.status(line);
    if (isTerminal || now() - loggedAt < pauseAfter(loggedAt - startedAt)) return;
    loggedAt = now();
    console.tell(line);
  }

  function onCall(event: CallEvent): void {
    const { kind, step, message } = event;
    if (step === "kept" || step === "planned" || step === "skipped") return;
    if (step === "done") done++;
    if (step === "failed") failed++;
    if (step === "started") pace.onCallStarted(event.suite);
    if (step === "started" && (kind === "mutation" || event.slot === "coverage") && ++reasons <= MOST_REASONS)
      console.tell(`${callName(event)}${message ? ` - ${printable(message)}` : ""}`);
    latest = `${step === "started" ? "now" : "last"} ${callName(event)}`;
    show();
  }

  function onProgress(progress: Progress): void {
    pace.onProgress(progress);
    const left = pace.timeForMutants(progress.suite) ?? 0;
    if (quickerCommand && left > LONG_RECORD) {
      console.tell(`The mutants need about ${durationText(left)} more. You can stop, and finished calls are kept.`);
      console.tell(`To start with the changed code only, and measure the rest later, run: ${quickerCommand()}`);
      quickerCommand = undefined;
    }
    show();
  }

  return { pace, onCall, onProgress };
}
