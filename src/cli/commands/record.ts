import { shellWord } from "../../core/basics/text.js";
import { CALL_KINDS } from "../../core/call-kinds.js";
import { recordCalls } from "../../project/record.js";
import { commandsFor } from "../../reports/next-step.js";
import { printable } from "../../reports/terminal.js";
import type { Command, Console, Given } from "../command.js";
import { wordsOf } from "../flags/arguments.js";
import { LIMIT_FLAGS, limitsOf } from "../flags/limit-flags.js";
import { CALL_FLAGS, enterProject, FILTER_FLAGS, projectOptions, SHARD_FLAG } from "../flags/shared-flags.js";
import { formatRecorded } from "../terminal/record-summary.js";
import { terminalHooks } from "../terminal/record-terminal.js";

/** Without these, the next command would spend or install more, or score what this one refused to. */
function flagsToGoOn(given: Given, console: Console): string {
  const kept = ["only", "shard", "advisor-command", "max-cost", "max-calls"].flatMap((flag) =>
    (given.get(flag) ?? []).map((value) => `--${flag}=${shellWord(console.redact(value))}`),
  );
  const switches = ["pick", "no-install"].flatMap((flag) => (given.has(flag) ? [`--${flag}`] : []));
  return printable(["--stale", ...switches, ...kept].join(" "));
}

export const record: Command = {
  summary: "Call the app, the judge, Stryker and coverage, and store the redacted results",
  flags: {
    only: { value: "KINDS", repeats: true, help: `only these kinds of call: ${CALL_KINDS.join(", ")}` },
    force: { help: "redo fresh recordings too" },
    stale: { help: "redo only missing and stale recordings, also in a suite with no dependsOn" },
    "dry-run": { help: "say what would be called, why and at what cost, and write nothing" },
    ...LIMIT_FLAGS,
    pick: { help: "choose variants and cases from a list, on a terminal" },
    prune: { help: "delete the recordings that nothing uses any more" },
    ...FILTER_FLAGS,
    ...SHARD_FLAG,
    ...CALL_FLAGS,
  },
  examples: [
    ["record", "record what is missing or stale"],
    ["record --only mutation,coverage", "refresh what needs no key"],
    ["record --case src/cart.ts --force", "redo one case"],
    ["record --stale --max-cost 5", "spend at most 5, and go on from there next time"],
    ["record --dry-run --prune", "see what would be called and deleted"],
  ],

  async execute(path, given, console) {
    const options = {
      ...projectOptions(given, console),
      only: wordsOf(given, "only", CALL_KINDS),
      force: given.has("force"),
      stale: given.has("stale"),
      dryRun: given.has("dry-run"),
      prune: given.has("prune"),
      ...limitsOf(given, !given.has("dry-run")),
    };
    const { selection, remind } = enterProject(path, given, console);
    const again = flagsToGoOn(given, console);
    const attendant = terminalHooks(given, console, commandsFor(selection)("record", again));
    const summary = await recordCalls(path, options, { ...console.host, ...attendant });
    console.print(formatRecorded(summary, options.dryRun, selection, again));
    if (!options.dryRun) remind();
    return summary.exitCode;
  },
};
