import { listChoices } from "../../core/basics/text.js";
import { writeStrykerConfig } from "../../features/init/stryker-config.js";
import { JAVASCRIPT_RUNNERS } from "../../tools/javascript/runners/names.js";
import type { Command } from "../command.js";

export const initStryker: Command = {
  summary: "Write a stryker.conf.json to edit by hand",
  topic: "Tests",
  takesNoPath: true,
  flags: {
    "test-runner": { value: "NAME", help: `${listChoices(JAVASCRIPT_RUNNERS)} (default: detected)` },
    mutate: { value: "GLOB", repeats: true, takesWords: true, help: "what Stryker mutates when it runs by itself" },
  },
  examples: [["init-stryker --test-runner jest --mutate 'src/**/*.ts'", "for Stryker itself, and --stryker-config"]],

  async execute(_path, given, console) {
    console.printLines(writeStrykerConfig(process.cwd(), given.get("test-runner")?.[0], given.get("mutate")));
    return 0;
  },
};
