import { InputError } from "../../core/basics/errors.js";
import { count } from "../../core/basics/text.js";
import type { ReportedChange } from "../../core/gate/gate.js";
import { acceptStep, stepsOf } from "../../features/review/steps.js";
import { withKeys } from "../../host/keyboard.js";
import { rerun } from "../../host/processes/rerun.js";
import { storeReason } from "../../project/base/store-reason.js";
import { gateProject } from "../../project/run.js";
import { commandsFor } from "../../reports/next-step.js";
import type { Command, Console, Flag, Given } from "../command.js";
import { runWords } from "../flags/arguments.js";
import { enterProject, FILTER_FLAGS, policyOf, projectOptions } from "../flags/shared-flags.js";
import { stepThrough } from "../terminal/review-dialogue.js";
import { run } from "./run.js";

/** Returns the changes that were accepted, all of which are in the baseline by then. */
async function reviewChanges(path: string, given: Given, console: Console): Promise<ReportedChange[]> {
  const options = { ...projectOptions(given, console), ...policyOf(given) };
  const { report, project, runs } = await gateProject(path, options, { ...console.host, isForTerminal: true });
  const steps = stepsOf(report, project);
  if (steps.length === 0) return [];
  const accepted: ReportedChange[][] = [];
  const looks = { print: console.print, colour: console.hasColour("stdout"), verbose: given.has("verbose") };
  await withKeys("q", (key) =>
    stepThrough(steps, { ...looks, key }, (step) => accepted.push(acceptStep(step, project))),
  );
  console.print("\n");
  const [reason] = given.get("reason") ?? [];
  if (reason?.trim() && accepted.length > 0) {
    console.tell(await storeReason(project, runs, reason));
  }
  return accepted.flat();
}

export const review: Command = {
  summary: "Step through the changes on a terminal, and accept them one at a time",
  topic: "Results",
  flags: {
    ...FILTER_FLAGS,
    ...Object.fromEntries(
      ["reason", "allow-unevaluable", "strict", "verbose"].map((name) => [name, run.flags[name] as Flag]),
    ),
  },
  examples: [
    ["review", "decide on each change"],
    ["review --suite support", "only on those of one suite"],
  ],

  async execute(path, given, console) {
    const { selection } = enterProject(path, given, console);
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      const instead = commandsFor(selection)("run", "--update-baseline");
      throw new InputError(`review needs a terminal. To accept every change: ${instead}`);
    }
    const accepted = await reviewChanges(path, given, console);
    console.print(
      accepted.length === 0
        ? "Nothing was accepted.\n\n"
        : `Wrote ${count(accepted.length, "change")} to the baseline. Commit .m2aitestkit.\n\n`,
    );
    // Files may have been edited while the review waited.
    return rerun(runWords(path, given, ["reason"]));
  },
};
