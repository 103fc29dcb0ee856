// A time-out counts as a kill, and a busy machine makes survivors time out. So each gets a second, fairer trial.
import { availableParallelism, loadavg } from "node:os";
import { CallError } from "../../../core/basics/errors.js";
import { ownValue } from "../../../core/basics/json.js";
import type { ReportedFile, ReportedMutant } from "../../../formats/tool-reports/stryker-report.js";
import { RUNNERS } from "../runners/runners.js";
import type { Launcher } from "./process.js";

/** Stryker's own limit for a mutant is its tests' time × 1.5 + 5 s. */
const RETRY = { concurrency: 1, timeoutFactor: 3, timeoutMS: 15_000 };
const MOST_LOAD = 8;

/** Stryker's loop guard counts steps and not time, so load cannot trip it. */
export function isTimedOut({ status, statusReason = "" }: ReportedMutant): boolean {
  return status === "Timeout"
    ? !statusReason.startsWith("Hit limit")
    : status === "Killed" && Object.values(RUNNERS).some(({ timeoutMessage }) => timeoutMessage?.test(statusReason));
}

const keyOf = ({ location: { start, end }, mutatorName, replacement }: ReportedMutant): string =>
  [start.line, start.column, end.line, end.column, mutatorName, replacement].join(" ");

/** Tries the timed-out mutants of a file again, one at a time and with a longer limit. `path` is from the package. */
export async function retryTimeouts(file: ReportedFile, path: string, launcher: Launcher): Promise<ReportedFile> {
  const slow = file.mutants.filter(isTimedOut);
  const ranges = slow.map(
    ({ location: { start, end } }) => `${path}:${start.line}:${start.column - 1}-${end.line}:${end.column - 1}`,
  );
  const load = Math.min(MOST_LOAD, Math.max(1, (loadavg()[0] as number) / availableParallelism()));
  const atLeast = (key: "timeoutFactor" | "timeoutMS"): number =>
    Math.max(RETRY[key] * load, Number(launcher.config[key] ?? 0) * 2);
  const report = await launcher.run({
    ...RETRY,
    timeoutFactor: atLeast("timeoutFactor"),
    timeoutMS: Math.ceil(atLeast("timeoutMS")),
    // Stryker takes no range on a path that has to be escaped.
    mutate: /[[(*?{]/.test(path) ? undefined : [...new Set(ranges)],
  });
  const again = new Map(ownValue(report.files, path)?.mutants.map((mutant) => [keyOf(mutant), mutant]));
  const mutants = file.mutants.map((mutant) => (isTimedOut(mutant) ? again.get(keyOf(mutant)) : mutant));
  if (mutants.includes(undefined))
    throw new CallError("a mutant timed out, and Stryker did not try it again", "timeout");
  return { ...file, mutants: mutants as ReportedMutant[] };
}
