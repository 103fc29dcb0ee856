// An agent that does what its script says, for trying things with no model.

import { existsSync, realpathSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import { anyText, type Checked, listOf, mapOf, optional, shape, text } from "../../core/basics/validate.js";
import { isInside, upwards, writeWithFolders } from "../../host/disk.js";
import { type AgentJob, type AgentRunner, GITHUB_LAYOUT } from "./agent.js";
import { factsFrom, STATED } from "./stated-facts.js";

export const script = shape({
  answer: optional(anyText),
  write: optional(mapOf(anyText)),
  delete: optional(listOf(text)),
  error: optional(text),
  ...STATED,
});
export type Script = Partial<Checked<typeof script>>;

/** Never the prompt, whose words would satisfy assertions that were meant for an answer. */
const NO_ANSWER = "(scripted)";

function placeOf({ workspace }: AgentJob, path: string): string {
  const whole = resolve(workspace, path);
  const real = realpathSync(upwards(dirname(whole)).find(existsSync) ?? whole);
  if (!isInside(workspace, real)) throw new CallError(`the script's path ${path} leaves the workspace`);
  return whole;
}

function act(job: AgentJob, { write = {}, delete: gone = [] }: Script): string[] {
  const paths = [...gone, ...Object.keys(write)];
  if (paths.length > 0 && !job.allow.includes("write"))
    throw new CallError(`the script changes ${paths[0]} without the permission "write"`);
  // Removing first replaces a link, where writing would follow it.
  for (const path of paths) rmSync(placeOf(job, path), { force: true });
  for (const [path, content] of Object.entries(write)) writeWithFolders(placeOf(job, path), content);
  return paths;
}

/** Attempts take the scripts in turn. */
export function scriptedRunner(scripts: readonly Script[]): AgentRunner {
  return {
    name: "scripted",
    ...GITHUB_LAYOUT,
    async run(job) {
      const step = scripts[job.attempt % scripts.length] as Script;
      if (step.error !== undefined) throw new CallError(step.error);
      return factsFrom({ ...step, written: act(job, step) }, step.answer ?? NO_ANSWER);
    },
  };
}
