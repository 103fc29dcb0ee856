import { count } from "../../core/basics/text.js";
import { calibratePlans } from "../../features/calibrate/calibrate.js";
import { OUTPUT_DAMAGES, TEST_DAMAGES } from "../../features/calibrate/fitting-damages.js";
import { formatCalibration } from "../../reports/features/calibrate.js";
import { formatJson } from "../../reports/json.js";
import type { Command } from "../command.js";
import { minimumOf, wholeOf, wordsOf } from "../flags/arguments.js";
import { LIMIT_FLAGS, spendingOf } from "../flags/limit-flags.js";
import * as shared from "../flags/shared-flags.js";

export const calibrate: Command = {
  summary: "Damage tests or outputs in memory, ask the judge, and report how often it notices",
  topic: "Suites",
  flags: {
    "dry-run": { help: "say how many calls it would make, and make none" },
    ...LIMIT_FLAGS,
    "max-cases": { value: "N", help: "at most this many cases of each suite (default 5)" },
    repeats: { value: "N", help: "how often the undamaged text is judged again (default 1)" },
    criterion: { value: "GLOB", repeats: true, help: "only criteria with a matching name or id" },
    damage: { value: "NAMES", repeats: true, help: "only these damages; your own criteria must notice them all" },
    min: { value: "PERCENT", help: "exit 1 when less of the damage is noticed" },
    ...shared.LISTING_FLAGS,
    ...shared.FILTER_FLAGS,
    concurrency: shared.JUDGE_CONCURRENCY,
    "advisor-command": shared.CALL_FLAGS["advisor-command"],
  },
  examples: [
    ["calibrate --dry-run", "see what it would cost"],
    ["calibrate --max-cases 10 --min 80", "check a judge before it may block"],
    ["calibrate --criterion precise --damage weaken-matchers", "try a criterion of your own"],
  ],

  async execute(path, given, console) {
    const spending = spendingOf(given, console, !given.has("dry-run"));
    const options = {
      dryRun: given.has("dry-run"),
      maxCases: wholeOf(given, "max-cases", 1) ?? 5,
      repeats: wholeOf(given, "repeats", 0) ?? 1,
      criteria: given.get("criterion"),
      damages: wordsOf(given, "damage", [...TEST_DAMAGES, ...OUTPUT_DAMAGES]),
      min: minimumOf(given),
      concurrency: wholeOf(given, "concurrency", 1),
      onPlanned: (calls: number) => console.tell(`Making ${count(calls, "judge call")}. Nothing is stored.`),
      ...spending.options,
    };
    const asJson = shared.wantsJson(given);
    const { suites, ports } = await shared.openSelection(path, given, console);
    const plans = suites.map(({ plan }) => plan);
    const report = await calibratePlans(plans, ports, options);
    spending.tell();
    console.print(asJson ? formatJson(report) : formatCalibration(report, console.hasColour("stdout")));
    return report.exitCode;
  },
};
