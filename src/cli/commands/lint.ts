import { count } from "../../core/basics/text.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import { warningsOf } from "../../features/lint/lint.js";
import { printable } from "../../reports/terminal.js";
import type { Command } from "../command.js";
import { FILTER_FLAGS, openSelection } from "../flags/shared-flags.js";

export const lint: Command = {
  summary: "Check the suites and baselines, without calling anything",
  topic: "Suites",
  flags: { strict: { help: "exit 1 on a warning" }, ...FILTER_FLAGS },
  examples: [
    ["lint", "exit 2 names the first problem of every file"],
    ["lint --strict", "also refuse what is allowed but seldom meant"],
  ],

  async execute(path, given, console) {
    const { suites, skipped, ports } = await openSelection(path, given, console);
    const warnings: string[] = [];
    for (const { file, plan } of suites) {
      for (const warning of await warningsOf(plan, ports)) warnings.push(printable(`${file}: warning: ${warning}`));
    }
    const remarks: string[] = [];
    for (const { file, plan } of skipped) {
      // A stub is unfinished work, while the tag skip is a decision.
      if (plan.skipped === "stub") warnings.push(printable(`${file}: warning: ${plan.notes.join()}`));
      else remarks.push(printable(`${file}: ${plan.notes.join()}`));
    }
    const cases = suites.reduce((sum, { plan }) => sum + plan.cases.length, 0);
    const summary = `${count(suites.length, "suite")} with ${count(cases, "case")}: no errors, ${count(warnings.length, "warning")}.`;
    console.print([...remarks, ...warnings, summary, ""].join("\n"));
    return exitCodeOf({ isBlocked: given.has("strict") && warnings.length > 0 });
  },
};
