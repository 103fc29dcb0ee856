// The last lines of the pretty report: the verdict, and the command to type.

import { hasSnapshot } from "../assertions/snapshot.js";
import { count, groupBy, shellWord } from "../core/basics/text.js";
import { blocks, isUndecided, isUndecidedFlip, weakeningBlocks } from "../core/gate/gate.js";
import { isMetric } from "../core/gate/metric.js";
import type { RunReport } from "../core/report.js";
import type { Status } from "../core/verdict.js";
import type { Row } from "./rows.js";

const BLOCKERS: Record<string, string> = {
  regressed: "regression",
  added: "new failure",
  known: "known failure",
  flipped: "flip",
  changed: "changed assertion",
  removed: "removed assertion",
};

const UNEXPLAINED = "unexplained weakening";

const openFlips = ({ diff, policy }: RunReport): number =>
  diff.filter((entry) => isUndecidedFlip(entry, policy)).length;

/** The status by which the whole report is marked and coloured. */
export const reportTone = ({ exitCode }: RunReport): Status =>
  exitCode === 0 ? "pass" : exitCode === 3 ? "unevaluable" : "fail";

export const totalsText = ({ summary, exitCode }: RunReport): string =>
  `${summary.pass} pass, ${summary.fail} fail, ${summary.unevaluable} unevaluable; exit ${exitCode}`;

export function verdictLine(report: RunReport, rows: readonly Row[]): string {
  const undecided = report.results.filter((result) => isUndecided(result, report.policy)).length;
  function nounOf({ change }: Row): string {
    if (!change || !blocks(change, report.policy)) return UNEXPLAINED;
    if (change.to === "pass" && hasSnapshot(change)) return change.from ? "changed snapshot" : "new snapshot";
    return BLOCKERS[change.change] ?? "change";
  }
  const blockers = groupBy(
    rows.filter((row) => row.blocks),
    nounOf,
  );
  if (report.exitCode === 1)
    return `BLOCKED: ${[...blockers].map(([noun, some]) => count(some.length, noun)).join(", ")}`;
  if (report.exitCode === 3) {
    const open = openFlips(report);
    const reasons = [
      (undecided > 0 || open === 0) && `${count(undecided, "assertion")} could not be evaluated`,
      open > 0 && `${count(open, "flip")} could not be told from noise`,
    ];
    return `NO VERDICT: ${reasons.filter(Boolean).join(", and ")}`;
  }
  if (report.diff.some((entry) => entry.accepted && entry.change !== "known")) return "BASELINE UPDATED";
  const worse = report.diff.filter((entry) => entry.change === "regressed" && entry.to !== "unevaluable").length;
  const inherited = report.results.filter((result) => result.inherited).length;
  const unevaluable = report.summary.unevaluable - inherited;
  const weakened = report.base?.weakenings.length ?? 0;
  const flips = report.diff.filter(({ change }) => change === "flipped").length;
  if (report.shard && flips > 0) return `PASSED SO FAR: merge the shards for the verdict on ${count(flips, "flip")}`;
  const spared = [
    flips > 0 && count(flips, "flip"),
    weakened > 0 && `${count(weakened, "weakening")} since the base`,
    inherited > 0 && `${count(inherited, "assertion")} that the base left stale`,
    worse > 0 && count(worse, "advisory or waived regression"),
    unevaluable > 0 && count(unevaluable, "unevaluable assertion"),
  ].filter(Boolean);
  return spared.length > 0 ? `PASSED, with ${spared.join(" and ")} let through` : "PASSED: nothing got worse";
}

/** `selection` is the path and filters of this run, so that the next command acts on what was shown. */
export function commandsFor(selection: string): (name: string, flag?: string) => string {
  return (name, flag) => ["replaygate", name, selection, flag].filter(Boolean).join(" ");
}

/** The command to type next, and what to do before it. */
export interface NextStep {
  advice?: string;
  command: string;
}

export const stepText = ({ advice, command }: NextStep): string => (advice ? `${advice} ${command}` : command);

/** `listed` says on which side of the step a format lists the results. */
export function nextStep(
  report: RunReport,
  selection: string,
  listed: "above" | "below" = "above",
): NextStep | undefined {
  const { results, diff, base, policy, statistics } = report;
  const command = commandsFor(selection);
  const undecided = results.filter((result) => isUndecided(result, policy));
  if (undecided.some((result) => result.status === "unevaluable" && result.needsRecording))
    return { command: command("record", "--stale") };
  const blockers = diff.filter((entry) => blocks(entry, policy));
  const isUnexplained = base?.weakenings.some((weakening) => weakeningBlocks(weakening, policy));
  const why = base && policy.forbidWeakening ? ` --base ${shellWord(base.ref)} --reason "WHY"` : "";
  const accepting = command("run", `--update-baseline${why}`);
  if (isUnexplained || blockers.some(({ change }) => change !== "known"))
    return { advice: `fix what is listed ${listed} or, if it is intended, accept it:`, command: accepting };
  if (blockers.length > 0 || undecided.length > 0)
    return { advice: `fix what is listed ${listed}, then:`, command: command("run") };
  if (openFlips(report) > 0) {
    const trials = Math.max(0, ...(statistics ?? []).map(({ trialsNeeded = 0 }) => trialsNeeded));
    return trials > 0
      ? { advice: `set trials: ${trials} to settle it, then:`, command: command("record", "--stale") }
      : { advice: `fix the flips listed ${listed} or, if they are harmless, accept them:`, command: accepting };
  }
  const pending = diff.filter((entry) => entry.change !== "known" && entry.to !== "unevaluable");
  if (pending.length === 0) return undefined;
  if (pending.every((entry) => entry.accepted)) return { command: "git add .m2aitestkit" };
  const isAllBetter = !statistics && pending.every(({ change }) => change === "fixed" || change === "improved");
  // Tightening does not take every metric that got better, and would then be advised again and again.
  const flag = isAllBetter && !pending.every(isMetric) ? "--update-baseline=tighten" : "--update-baseline";
  return { command: command("run", flag) };
}
