import { auditPlans } from "../../features/audit/audit.js";
import { formatAudit, stepAfterAudit } from "../../reports/features/audit.js";
import { formatJson } from "../../reports/json.js";
import type { Command } from "../command.js";
import { minimumOf } from "../flags/arguments.js";
import { enterProject, FILTER_FLAGS, LISTING_FLAGS, openSelection, wantsJson } from "../flags/shared-flags.js";

export const audit: Command = {
  summary: "Damage each recorded output offline, and report what no assertion notices",
  topic: "Suites",
  flags: {
    min: { value: "PERCENT", help: "exit 1 when less of the damage is noticed" },
    suggest: { help: "print starter assertions that the recordings suggest" },
    ...LISTING_FLAGS,
    ...FILTER_FLAGS,
  },
  examples: [
    ["audit", "see what the assertions would let through"],
    ["audit --min 90", "keep them strong in CI"],
    ["audit --suggest --suite invoices", "get a first set of assertions"],
  ],

  async execute(path, given, console) {
    const min = minimumOf(given);
    const asJson = wantsJson(given);
    const { selection, remind } = enterProject(path, given, console);
    const { suites, ports } = await openSelection(path, given, console);
    const plans = suites.map(({ plan }) => plan);
    const report = await auditPlans(plans, ports, { min, suggest: given.has("suggest") });
    console.print(asJson ? formatJson(report) : formatAudit(report, console.hasColour("stdout"), selection));
    if (!asJson && stepAfterAudit(report, selection)) remind();
    return report.exitCode;
  },
};
