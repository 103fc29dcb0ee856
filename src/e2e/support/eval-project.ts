// Projects with one eval, played in this process.
import { recordCalls } from "../../project/record.js";
import { gateProject } from "../../project/run.js";
import { project } from "./project.js";

const fenced = (title, language, text) => `## ${title}\n\`\`\`${language}\n${text}\n\`\`\`\n`;
const yaml = (data) => (typeof data === "string" ? data : JSON.stringify(data));

/** The text of an eval named `demo`. Without a setup, its first assertion stands on line 11. */
export function evalText(assert, { front = {}, setup = undefined, prompt = "Do it." } = {}) {
  return [
    `---\n${JSON.stringify({ name: "demo", ...front })}\n---\n`,
    setup && fenced("Setup", "yaml", yaml(setup)),
    prompt && fenced("Act", "prompt", prompt),
    `\n${fenced("Assert", "yaml", yaml(assert))}`,
  ]
    .filter(Boolean)
    .join("");
}

/** `script` is what the scripted agent does. */
export function evalProject(t, script, files = {}, settings = {}) {
  const config = { runner: { script }, ...settings };
  const p = project(t, { "package.json": { type: "module" }, "evals.config.json": config, ...files });
  const self = {
    ...p,
    set: (assert, options) => p.write({ "evals/demo.eval.md": evalText(assert, options) }),
    record: (options = {}) => recordCalls(p.root, options),
    run: async (options = {}) => (await gateProject(p.root, options)).report,
    /** For each assertion, `pass`, `fail` or the cause. */
    async verdicts() {
      const { results } = await self.run();
      return Object.fromEntries(results.map(({ assertion, status, cause }) => [assertion, cause ?? status]));
    },
    /** How many calls a recording makes. */
    calls: async () => (await self.record()).calls.filter(({ step }) => step !== "kept").length,
  };
  return self;
}

/** A runner that is this JavaScript, run in the workspace. */
export const nodeAgent = (source) => ({ command: [process.execPath, "-e", `const fs = require("fs"); ${source}`] });
