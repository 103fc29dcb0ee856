import { shellWord } from "../core/text.js";
import type { Command } from "./command.js";

export const init: Command = {
  summary: "Write a first suite: the project's sources paired with their tests, or an example",
  flags: {
    include: { value: "GLOB", repeats: true, help: "only these sources" },
    exclude: { value: "GLOB", repeats: true, help: "not these sources and tests" },
  },
  examples: [
    ["init", "set up this folder"],
    ["init --include 'src/billing/**'", "start with part of a large project"],
    ["init packages/api", "give one package a gate of its own"],
  ],

  async execute(path, given, console) {
    const { scaffold } = await import("../suites/scaffold.js");
    const where = path === "." ? "" : ` ${shellWord(path)}`;
    const next = `Next: replaygate record${where}, then replaygate run${where} --update-baseline, then commit the suite and .m2aitestkit`;
    const subset = { include: given.get("include"), exclude: given.get("exclude") };
    console.print(console.redact([...scaffold(path, subset), next, ""].join("\n")));
    return 0;
  },
};
