import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { InputError } from "../../core/basics/errors.js";
import { shellWord } from "../../core/basics/text.js";
import { oneOf, optional } from "../../core/basics/validate.js";
import { writeEval } from "../../features/init/new-eval.js";
import { pathFrom } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { findDefinitions } from "../../suites/agent/definitions.js";
import type { Command } from "../command.js";

export const newEval: Command = {
  summary: "Write an eval of an agent or a skill",
  topic: "Agent evals",
  operands: "NAME",
  flags: {
    target: { value: "NAME", help: "the agent or skill under test" },
    kind: { value: "KIND", help: "agent, skill, or none to check the repository (default: what the target is)" },
    format: { value: "FORMAT", help: "md, or ts or mjs for the builder (default: md)" },
    describe: { value: "TEXT", help: "write only this description, as a stub to fill in later" },
  },
  examples: [
    ["new plans-migration --target planner", "write evals/plans-migration.eval.md"],
    ["new checks/docs --format ts", "write checks/docs.eval.ts, which checks the repository"],
  ],

  async execute(_path, given, console, [named = ""]) {
    const wanted = named.replaceAll("\\", "/");
    const name = posix.basename(wanted);
    if (!/^\w[\w.-]*$/.test(name) || /\.eval\.\w+$/.test(name))
      throw new InputError(
        "new needs a name of letters, digits and hyphens, as in: replaygate new my-eval --target my-agent",
      );
    const format = oneOf(["md", "ts", "mjs"])(given.get("format")?.[0] ?? "md", "--format");
    const asked = optional(oneOf(["agent", "skill", "none"]))(given.get("kind")?.[0], "--kind");
    const [target] = given.get("target") ?? [];
    if (asked !== undefined && (asked === "none") !== (target === undefined))
      throw new InputError(
        `--kind ${asked} ${target === undefined ? "needs a" : "takes no"} --target. See: replaygate discover`,
      );
    const { root } = locate(".");
    const defined = findDefinitions(root).find((each) => each.name === target && each.kind === (asked ?? each.kind));
    const kind = target === undefined ? "none" : (asked ?? defined?.kind ?? "agent");
    const file = `${wanted === name ? pathFrom(realpathSync("."), join(root, "evals", name)) : wanted}.eval.${format}`;
    writeEval(file, { name, kind, target, description: given.get("describe")?.[0] });
    console.printLines([
      `Wrote ${file}.`,
      ...(target === undefined || defined ? [] : [`The project has no ${kind} named "${target}" yet.`]),
      `Next: edit it, then replaygate ${kind === "none" ? "run" : "record"} ${shellWord(file)}`,
    ]);
    return 0;
  },
};
