import { createRedactor } from "../../core/redaction/redact.js";
import { variablesOf } from "../../host/node-ports.js";
import { locate } from "../../host/project-root.js";
import { evalsBelow } from "../../project/library/evals.js";
import { GAP, tableLines } from "../../reports/columns.js";
import { formatJson } from "../../reports/json.js";
import { findDefinitions } from "../../suites/agent/definitions.js";
import type { Command } from "../command.js";
import { LISTING_FLAGS, wantsJson } from "../flags/shared-flags.js";

function section(title: string, rows: readonly string[][], none: string): string[] {
  const lines = tableLines(rows.map(([name = "", ...rest]) => [name, rest.filter(Boolean).join(GAP)]));
  return [title, ...(lines.length > 0 ? lines : [none]).map((line) => `  ${line}`)];
}

export const discover: Command = {
  summary: "Show the project's agents, skills and evals, without calling anything",
  topic: "Agent evals",
  flags: LISTING_FLAGS,
  examples: [
    ["discover", "see what can be a target, and what has no eval yet"],
    ["discover evals/smoke --format json", "the evals of one folder, as data"],
  ],

  async execute(path, given, console) {
    const asJson = wantsJson(given);
    const location = locate(path);
    console.protect(location.root);
    const found = await evalsBelow(location);
    const evals = found.map(({ file, checked: { name, state, agent, skill, tags, summary, redact } }) => {
      const { text } = createRedactor(variablesOf(location.root), redact);
      return { name: text(name), file, state, agent, skill, tags: tags.map(text), summary: summary && text(summary) };
    });
    const definitions = findDefinitions(location.root).map(({ kind, name, path }) => ({
      ...{ kind, name, path },
      evals: evals.filter((each) => each[kind] === name || each[kind] === path).map((each) => each.name),
    }));
    const rowsOf = (wanted: string): string[][] =>
      definitions
        .filter(({ kind }) => kind === wanted)
        .map(({ name, path, evals }) => [name, path, evals.length > 0 ? "" : "(no eval)"]);
    const evalRows = evals.map(({ name, file, state, agent, skill, tags }) => [
      ...[name, file, state === "agent" ? "" : `[${state}]`],
      ...[agent && `agent: ${agent}`, skill && `skill: ${skill}`, tags.length > 0 && `tags: ${tags.join(", ")}`].map(
        (each) => each || "",
      ),
    ]);
    const lines = [
      ...section("Agents", rowsOf("agent"), "none. They are files such as .github/agents/NAME.agent.md"),
      ...section("Skills", rowsOf("skill"), "none. They are files such as .github/skills/NAME/SKILL.md"),
      ...section("Evals", evalRows, "none. Run: replaygate new NAME --target AGENT"),
    ];
    if (asJson) console.print(console.redact(formatJson({ formatVersion: 1, definitions, evals })));
    else console.printLines(lines);
    return 0;
  },
};
