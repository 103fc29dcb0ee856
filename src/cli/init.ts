import { shellWord } from "../core/text.js";
import type { Command } from "./command.js";

export const init: Command = {
  summary: "Write a first suite: the project's sources paired with their tests, or an example",
  flags: {},
  examples: [
    ["init", "set up this folder"],
    ["init packages/api", "give one package a gate of its own"],
  ],

  async execute(path, _given, console) {
    const { scaffold } = await import("../suites/scaffold.js");
    const where = path === "." ? "" : ` ${shellWord(path)}`;
    const next = `Next: replaygate record${where}, then replaygate run${where} --update-baseline, then commit the suite and .m2aitestkit`;
    console.print(console.redact([...scaffold(path), next, ""].join("\n")));
    return 0;
  },
};
