import { count } from "../../core/basics/text.js";
import { namedCriteria } from "../../features/evaluate/criteria.js";
import { checkRequest } from "../../features/evaluate/evaluate-pairs.js";
import { pathFrom } from "../../host/disk.js";
import type { Command } from "../command.js";
import { EVALUATE_FLAGS } from "../flags/evaluate-flags.js";
import { namesJudge } from "../flags/evaluate-judge.js";
import { requestOf } from "../flags/evaluate-request.js";
import { outputOf } from "../output/evaluate-output.js";

export const validate: Command = {
  summary: "Check the flags and files for evaluate, without calling anything",
  topic: "Tests",
  takesNoPath: true,
  flags: EVALUATE_FLAGS,
  examples: [["validate --mapping pairs.json --criteria criteria.json", "exit 2 names the first problem"]],

  async execute(_path, given, console) {
    const request = requestOf(given, console, { needsJudge: namesJudge(given) });
    outputOf(given, request);
    checkRequest(request);
    const short = (file: string): string => pathFrom(request.folder, file);
    const criteria = namedCriteria(request.criteria);
    console.printLines([
      ...request.pairs.map(({ source, tests }) => `pair ${short(source)} = ${tests.map(short).join(", ")}`),
      ...criteria.map(({ name, weight }) => `criterion ${name}${weight === 1 ? "" : ` (weight ${weight})`}`),
      `${count(request.pairs.length, "pair")} and ${count(criteria.length, "criterion", "criteria")}: no errors.`,
      ...(request.judge ? [] : ["evaluate also needs --provider and --model."]),
    ]);
    return 0;
  },
};
