import { shellWord } from "../../core/basics/text.js";
import { CALL_KINDS } from "../../core/call-kinds.js";
import type { Plan } from "../../core/plan.js";
import type { CallEvent } from "../../core/session.js";
import { usualBase } from "../../host/git/git.js";
import { recordCalls } from "../../project/record.js";
import { commandsFor } from "../../reports/next-step.js";
import { painter, printable } from "../../reports/terminal.js";
import type { Command, Console, Given } from "../command.js";
import { wholeOf, wordsOf } from "../flags/arguments.js";
import { LIMIT_FLAGS, limitsOf } from "../flags/limit-flags.js";
import { CALL_FLAGS, enterProject, FILTER_FLAGS, projectOptions, SHARD_FLAG } from "../flags/shared-flags.js";
import { progressOn } from "../terminal/progress.js";
import { formatRecorded } from "../terminal/record-summary.js";
import { terminalHooks } from "../terminal/record-terminal.js";
import { hasPricesIn } from "../terminal/spending.js";

/** Repeats the given flags without which the next command would spend or install more, or score what this one refused to. */
function flagsToKeep(given: Given, console: Console, except?: string): string[] {
  const kept = ["only", "since", "shard", "advisor-command", "max-cost", "max-calls", "max-minutes"]
    .filter((flag) => flag !== except)
    .flatMap((flag) => (given.get(flag) ?? []).map((value) => `--${flag}=${shellWord(console.redact(value))}`));
  const switches = ["pick", "no-install"].flatMap((flag) => (given.has(flag) ? [`--${flag}`] : []));
  return [...switches, ...kept].map(printable);
}

export const record: Command = {
  summary: "Call the app, the judge, Stryker and coverage, and store the redacted results",
  flags: {
    only: { value: "KINDS", repeats: true, help: `only these kinds of call: ${CALL_KINDS.join(", ")}` },
    force: { help: "redo fresh recordings too" },
    stale: { help: "redo only missing and stale recordings, also in a suite with no dependsOn" },
    since: { value: "REF", help: "mutate only what changed since this git ref, or was measured before" },
    "dry-run": { help: "say what would be called, why and at what cost, and write nothing" },
    ...LIMIT_FLAGS,
    "max-minutes": { value: "N", help: "start no call after this many minutes" },
    pick: { help: "choose variants and cases from a list, on a terminal" },
    prune: { help: "delete the recordings that nothing uses any more" },
    ...FILTER_FLAGS,
    ...SHARD_FLAG,
    ...CALL_FLAGS,
  },
  examples: [
    ["record", "record what is missing or stale"],
    ["record --only mutation,coverage", "refresh what needs no key"],
    ["record --since origin/main", "start with the changed code, and measure the rest later"],
    ["record --case src/cart.ts --force", "redo one case"],
    ["record --stale --max-cost 5", "spend at most 5, and go on from there next time"],
    ["record --dry-run --prune", "see what would be called and deleted"],
  ],

  async execute(path, given, console) {
    const { root, selection, remind } = enterProject(path, given, console);
    const command = commandsFor(selection);
    const recordWith = (flag: string, except?: string): string =>
      command("record", [flag, ...flagsToKeep(given, console, except)].join(" "));
    const isWhole = !["since", "shard", "max-calls", "max-minutes"].some((flag) => given.has(flag));
    const quickerCommand = (): string => recordWith(`--stale --since ${usualBase(root) ?? "HEAD"}`);
    const progress = progressOn(console, isWhole ? { quickerCommand } : {});
    const options = {
      ...projectOptions(given, console, progress),
      only: wordsOf(given, "only", CALL_KINDS),
      force: given.has("force"),
      stale: given.has("stale"),
      since: given.get("since")?.[0],
      dryRun: given.has("dry-run"),
      prune: given.has("prune"),
      maxMinutes: wholeOf(given, "max-minutes", 0),
      ...limitsOf(given, !given.has("dry-run")),
    };
    const resume = recordWith("--stale");
    const hooks = terminalHooks(given, console, progress.pace, resume);
    let plans: Plan[] = [];
    const onLoad: Console["host"]["onLoad"] = (project) => {
      plans = project.suites.map(({ plan }) => plan);
      console.host.onLoad(project);
    };
    const summary = await recordCalls(path, options, { ...console.host, onLoad, ...hooks });
    const wantsCost = (call: CallEvent): boolean => given.has("max-cost") || hasPricesIn(plans)(call);
    const next = {
      run: command("run"),
      resume,
      fillIn: options.force ? undefined : recordWith("--only=mutation", "only"),
    };
    const [mutantsTried, paint] = [progress.pace.mutantsTried(), painter(console.hasColour("stdout"))];
    console.print(formatRecorded(summary, { isDry: options.dryRun, mutantsTried, wantsCost, paint, next }));
    if (!options.dryRun) remind();
    return summary.exitCode;
  },
};
