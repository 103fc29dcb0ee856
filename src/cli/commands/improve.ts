import type { Command } from "../command.js";
import { runImprove } from "../flags/improve-request.js";
import { PRICED_LIMIT_FLAGS } from "../flags/limit-flags.js";
import { CALL_FLAGS, JUDGE_CONCURRENCY, LISTING_FLAGS } from "../flags/shared-flags.js";

export const improve: Command = {
  summary: "Let a coding agent strengthen a pair's tests, and keep the best attempt that harms nothing",
  topic: "Tests",
  takesNoPath: true,
  flags: {
    pair: { value: "SOURCE=TEST", repeats: true, help: "the source file, and a test file that the agent may edit" },
    agent: { value: "RUNNER", help: "copilot, claude, command:LINE or script:FILE" },
    criterion: { value: "ID", help: "the criterion to raise (default: the weakest)" },
    attempts: { value: "N", help: "how many attempts to make (default 3)" },
    apply: { help: "apply the best attempt to your files" },
    output: { value: "FILE", help: "where to keep the patch (default: in the .git folder)" },
    model: { value: "MODEL", help: "the agent's model" },
    allow: { value: "WHAT", repeats: true, help: "besides writing: shell, shell(COMMAND), network or env(NAME)" },
    timeout: { value: "SECONDS", help: "for the agent, in each attempt (default 600)" },
    copy: { value: "GLOB", repeats: true, help: "files that git ignores and the tests need" },
    "no-judge": { help: "leave out the judge's criteria" },
    ...PRICED_LIMIT_FLAGS,
    ...LISTING_FLAGS,
    concurrency: JUDGE_CONCURRENCY,
    "no-install": CALL_FLAGS["no-install"],
  },
  examples: [
    ["improve --pair src/cart.ts=test/cart.test.ts --agent claude", "show the best of three attempts"],
    ["improve --pair src/cart.ts=test/cart.test.ts --agent copilot --criterion mutation-score --apply", "and take it"],
  ],

  async execute(_path, given, console) {
    return runImprove(given, console);
  },
};
