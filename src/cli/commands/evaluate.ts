import { evaluatePairs } from "../../features/evaluate/evaluate-pairs.js";
import { envelopeSummary } from "../../reports/features/envelope-summary.js";
import type { Command } from "../command.js";
import { EVALUATE_FLAGS } from "../flags/evaluate-flags.js";
import { requestOf } from "../flags/evaluate-request.js";
import { spendingOf } from "../flags/limit-flags.js";
import { removeEarlierReport } from "../output/earlier-reports.js";
import { defaultOutput, outputOf } from "../output/evaluate-output.js";

export const evaluate: Command = {
  summary: "Score tests once by judge, coverage and mutation, with no suite and no store",
  topic: "Tests",
  takesNoPath: true,
  flags: EVALUATE_FLAGS,
  examples: [
    ["evaluate --pair src/cart.ts=test/cart.test.ts --provider openai --model MODEL", "ask only the judge"],
    ["evaluate -m pairs.json --provider azure --model NAME --mutation --coverage-dir . -o out.csv", "measure it all"],
  ],

  async execute(_path, given, console) {
    if (!given.has("output")) removeEarlierReport(defaultOutput(given));
    const request = requestOf(given, console, { needsJudge: true });
    const output = outputOf(given, request);
    const spending = spendingOf(given, console);
    const { envelope, exitCode } = await evaluatePairs({ ...request, ...spending.options });
    spending.tell();
    console.tell(envelopeSummary(envelope).join("\n"));
    output.write(envelope);
    console.tell(`Wrote ${output.path}`);
    return exitCode;
  },
};
