import { InputError } from "../../core/basics/errors.js";
import { listChoices } from "../../core/basics/text.js";
import { scoreLive } from "../../features/score/score-live.js";
import { createScorer, scoreOptions, tasksWithPrompts } from "../../features/score/scorer.js";
import { locate } from "../../host/project-root.js";
import { PROVIDER_NAMES } from "../../judges/providers.js";
import { formatScores, scoreReport } from "../../reports/features/score.js";
import { formatJson } from "../../reports/json.js";
import { RUN_MEMBERS as rules } from "../../suites/generated-tests/spec.js";
import type { Command, Flag, Given } from "../command.js";
import { asNumber, minimumOf, numberOf, wholeOf } from "../flags/arguments.js";
import { PRICED_LIMIT_FLAGS, spendingOf } from "../flags/limit-flags.js";
import { pricesOf } from "../flags/prices-flag.js";
import { LISTING_FLAGS, wantsJson } from "../flags/shared-flags.js";
import { filterScores } from "../score-filter.js";

const FLAGS = {
  tests: { value: "FILE", help: "score the rows of this JSON Lines file" },
  model: { value: "MODEL", repeats: true, help: "score what this model writes; repeat it to compare" },
  filter: { help: "read rows from standard input, and print a JSON line for each" },
  "list-tasks": { help: "print each task with its prompt, as JSON Lines" },
  tasks: { value: "FILE", repeats: true, help: "your own tasks, or HumanEvalPack's (default: built-in)" },
  level: { value: "N", repeats: true, help: "only tasks of this level, from 0 to 4" },
  field: { value: "KEY", help: "the key of a row that holds its tests" },
  unfence: { help: "take the code of each row out of its Markdown fence" },
  provider: {
    value: "NAME",
    help: `the model's provider: ${listChoices(PROVIDER_NAMES.filter((name) => name !== "command"))}`,
  },
  trials: { value: "N", help: "ask the model this often for each task" },
  ...PRICED_LIMIT_FLAGS,
  timeout: { value: "SECONDS", help: "processor time for one run of the tests (default 5)" },
  python: { value: "PROGRAM", help: "the Python to use" },
  isolation: { value: "NAME", help: "bubblewrap, unshare or none (default: the first that works)" },
  concurrency: { value: "N", help: "samples that run at once (default: one a core)" },
  min: { value: "PERCENT", help: "exit 1 when a mean score is below this" },
  ...LISTING_FLAGS,
  verbose: { help: "list every sample" },
} satisfies Record<string, Flag>;

const RUNNING = ["timeout", "python", "isolation", "concurrency"];
const REPORTING = ["min", "format", "verbose"];

/** The flags that each way to use the command takes, beside those that choose the tasks. */
const MODES = {
  tests: ["field", "unfence", ...RUNNING, ...REPORTING],
  model: ["provider", "trials", ...Object.keys(PRICED_LIMIT_FLAGS), ...RUNNING, ...REPORTING],
  filter: ["field", "unfence", ...RUNNING],
  "list-tasks": [] as string[],
};

function modeOf(given: Given): keyof typeof MODES {
  const mode = (Object.keys(MODES) as (keyof typeof MODES)[]).find((flag) => given.has(flag));
  if (!mode)
    throw new InputError(
      "score needs --tests FILE, --model MODEL, --filter or --list-tasks. See: replaygate score --help",
    );
  const idle = [...given.keys()].find((flag) => ![mode, "tasks", "level", ...MODES[mode]].includes(flag));
  if (idle) throw new InputError(`--${idle} cannot go with --${mode}. Leave it out.`);
  if (mode === "model" && !given.has("provider"))
    throw new InputError("--model needs --provider, as in --provider openai.");
  return mode;
}

export const score: Command = {
  summary: "Score generated tests by running them on correct and buggy code",
  topic: "Tests",
  takesNoPath: true,
  flags: FLAGS,
  examples: [
    ["score --provider openai --model A --model B --trials 3", "compare two models on the 50 built-in tasks"],
    ["score --tests generated.jsonl --tasks humanevalpack.jsonl", "score a file"],
    ["score --filter --unfence", "give rewards to a training loop"],
  ],

  async execute(_path, given, console) {
    const mode = modeOf(given);
    const one = (flag: string): string | undefined => given.get(flag)?.[0];
    console.protect(locate(".").root);
    const options = scoreOptions(
      {
        tasks: given.get("tasks") ?? "built-in",
        levels: given
          .get("level")
          ?.flatMap((levels) => levels.split(","))
          .flatMap((level) => rules.levels(asNumber(level), "--level")),
        field: one("field"),
        unfence: given.has("unfence") || undefined,
        timeout: numberOf(given, "timeout", rules.timeout),
        python: one("python"),
        isolation: rules.isolation(one("isolation"), "--isolation"),
        concurrency: wholeOf(given, "concurrency", 1),
      },
      "",
    );
    if (mode === "list-tasks") {
      // Without the bugs, which a model in training must not see.
      for (const { id, language, level, prompt } of tasksWithPrompts(options))
        console.print(
          `${JSON.stringify({ task: console.redact(id), language, level, prompt: console.redact(prompt) })}\n`,
        );
      return 0;
    }
    if (mode === "filter") {
      const scorer = createScorer(options);
      return filterScores(process.stdin, scorer, console.print).finally(scorer.close);
    }
    const [isJson, min] = [wantsJson(given), minimumOf(given)];
    const { concurrency, ...shared } = options;
    const source =
      mode === "tests"
        ? { tests: one("tests") }
        : { model: { provider: one("provider") }, variants: given.get("model"), trials: wholeOf(given, "trials", 1) };
    const prices = pricesOf(given, given.get("model"));
    const spending = spendingOf(given, console, mode === "model");
    const { samples, notes } = await scoreLive({ ...shared, ...source, prices }, { concurrency, ...spending.options });
    spending.tell();
    const report = scoreReport(samples, notes, min);
    console.print(
      isJson ? formatJson(report) : formatScores(report, given.has("verbose"), console.hasColour("stdout")),
    );
    return report.exitCode;
  },
};
