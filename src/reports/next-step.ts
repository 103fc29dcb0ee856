// The last lines of the pretty report: the verdict, and the command to type.

import { blocks, isForbidden, isUndecided } from "../core/gate.js";
import { isMetric } from "../core/metric.js";
import { RECORD_COMMAND } from "../core/play.js";
import type { RunReport } from "../core/report.js";
import { count, groupBy, shellWord } from "../core/text.js";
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

export function verdictLine(report: RunReport, rows: readonly Row[]): string {
  const undecided = report.results.filter((result) => isUndecided(result, report.policy)).length;
  const blockers = groupBy(
    rows.filter((row) => row.blocks),
    ({ change }) => (change && blocks(change, report.policy) ? (BLOCKERS[change.change] ?? "change") : UNEXPLAINED),
  );
  if (report.exitCode === 1)
    return `BLOCKED: ${[...blockers].map(([noun, some]) => count(some.length, noun)).join(", ")}`;
  if (report.exitCode === 3) return `NO VERDICT: ${count(undecided, "assertion")} could not be evaluated`;
  if (report.diff.some((entry) => entry.accepted && entry.change !== "known")) return "BASELINE UPDATED";
  const worse = report.diff.filter((entry) => entry.change === "regressed" && entry.to !== "unevaluable").length;
  const inherited = report.results.filter((result) => result.inherited).length;
  const unevaluable = report.summary.unevaluable - inherited;
  const weakened = report.base?.weakenings.length ?? 0;
  const flips = report.diff.filter(({ change }) => change === "flipped").length;
  const isBlind = report.statistics?.some(({ verdict }) => verdict === "too-few");
  if (report.shard && flips > 0) return `PASSED SO FAR: merge the shards for the verdict on ${count(flips, "flip")}`;
  const spared = [
    flips > 0 && `${count(flips, "flip")}${isBlind ? " (too few cases to tell)" : ""}`,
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

export function nextStep(report: RunReport, rows: readonly Row[], selection: string): string | undefined {
  const command = commandsFor(selection);
  const undecided = report.results.filter((result) => isUndecided(result, report.policy));
  if (undecided.some(({ message }) => message?.includes(RECORD_COMMAND))) return command("record", "--stale");
  const blockers = rows.filter((row) => row.blocks);
  const { base, policy } = report;
  const isUnexplained = base?.weakenings.some((weakening) => isForbidden(weakening, policy));
  if (isUnexplained || blockers.some(({ change }) => change?.change !== "known")) {
    const why = base && policy.forbidWeakening ? ` --base ${shellWord(base.ref)} --reason "WHY"` : "";
    return `fix what is listed above or, if it is intended, accept it: ${command("run", `--update-baseline${why}`)}`;
  }
  if (blockers.length > 0 || undecided.length > 0) return `fix what is listed above, then: ${command("run")}`;
  const pending = report.diff.filter((entry) => entry.change !== "known" && entry.to !== "unevaluable");
  if (pending.length === 0) return undefined;
  if (pending.every((entry) => entry.accepted)) return "git add .m2aitestkit";
  const isAllBetter = !report.statistics && pending.every(({ change }) => change === "fixed" || change === "improved");
  // Tightening does not take every metric that got better, and would then be advised again and again.
  return command("run", isAllBetter && !pending.every(isMetric) ? "--update-baseline=tighten" : "--update-baseline");
}
