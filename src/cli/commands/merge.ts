import { InputError } from "../../core/basics/errors.js";
import { mergeShards } from "../../core/store/shards.js";
import type { Command } from "../command.js";
import { OUTPUT_FLAGS, reportOutput } from "../output/report-output.js";
import { targetsOf } from "../output/report-targets.js";
import { loadReport, projectOf } from "../output/saved-reports.js";

export const merge: Command = {
  summary: "Join the JSON reports of all shards, and give the verdict",
  topic: "Results",
  operands: "REPORT.json...",
  flags: OUTPUT_FLAGS,
  examples: [
    ["merge shard-*.json", "gate on the whole run"],
    ["merge shard-*.json --output report.html --output report.xml", "write the reports that one run would have"],
  ],

  async execute(path, given, console, paths) {
    if (paths.length === 0)
      throw new InputError("merge needs the shards' reports, as in: replaygate merge shard-*.json");
    const targets = targetsOf(given);
    const output = reportOutput(given, console, targets);
    const parts = [];
    for (const name of paths) parts.push({ name, report: await loadReport(name, targets) });
    const report = mergeShards(parts);
    const { selection = "", attach } = parts[0]?.report.shard?.typed ?? {};
    output.spare(projectOf(report, path));
    output.write(report, selection, attach);
    return report.exitCode;
  },
};
