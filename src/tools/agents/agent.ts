// What a runner is given, and what it gives back.

import { suggest } from "../../core/basics/text.js";
import { reject, text, type Validator } from "../../core/basics/validate.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import type { AgentFacts } from "../../formats/agents/facts.js";

const PERMISSIONS = ["write", "shell", "network", "env"] as const;

/**
 * What an agent may do beyond reading its workspace. `shell(npm test)` allows only commands that start so. `env` passes
 * on all the variables of `.env`, and `env(NAME)` those that match a name or a glob.
 */
export type Permission = (typeof PERMISSIONS)[number] | `shell(${string})` | `env(${string})`;

/** The glob of the variables that a permission passes on, if it is about variables. */
export const variablesIn = (given: string): string | undefined =>
  given === "env" ? "*" : /^env\(([\w*]+)\)$/.exec(given)?.[1];

/** The permissions that are about the agent's actions. Like keys, those about variables are no input of a recording. */
export const actionsIn = (allow: readonly Permission[]): Permission[] =>
  allow.filter((each) => variablesIn(each) === undefined);

/** The start of the commands that a permission allows, if it is limited to some. */
export const commandOf = (given: string): string | undefined => /^shell\(([\w./@][\w ./@=+-]*)\)$/.exec(given)?.[1];

/** The agent may run some commands, and not all. */
export const hasLimitedShell = (allow: readonly Permission[]): boolean =>
  !allow.includes("shell") && allow.some((each) => commandOf(each) !== undefined);

export const permission: Validator<Permission> = (value, where) => {
  const word = text(value, where);
  if (PERMISSIONS.some((each) => each === word) || (commandOf(word) ?? variablesIn(word))) return word as Permission;
  if (word.startsWith("env(")) reject(where, `cannot be "${word}". Give one name or glob, as in env(OPENAI_API_KEY).`);
  const hint = word.startsWith("shell(")
    ? "Give the first words of a command, with no wildcard, as in shell(npm test)."
    : suggest(word, PERMISSIONS);
  return reject(where, `cannot be "${word}". ${hint}`);
};

export interface AgentJob {
  prompt: string;
  /** The agent's working folder, as a real path. The caller makes it, stages it and removes it. */
  workspace: string;
  /** The project, where a user's own command is found. */
  root: string;
  /** The name of a staged agent that answers the prompt. */
  agent?: string | undefined;
  /** The name of a staged skill. The runner asks for it, so the prompt need not. */
  skill?: string | undefined;
  model?: string | undefined;
  allow: readonly Permission[];
  seconds: number;
  /** From 0: the trial of an eval, or the attempt of `improve`. */
  attempt: number;
  /** The environment with the root's `.env`. `agentRunner` takes out what the agent may not have of that file. */
  env: NodeJS.ProcessEnv;
}

export interface AgentRunner {
  /** For messages and provenance. */
  name: string;
  /** The variables of `.env` that the agent needs to reach its own model, and so gets unasked. */
  ownVariables?(env: NodeJS.ProcessEnv): string[];
  /** Where it looks for an agent's file, from the workspace. */
  agentFile(name: string): string;
  /** Where it looks for the folder that holds a skill's SKILL.md, from the workspace. */
  skillFolder(name: string): string;
  /** A time-out, a missing program and an agent's own error are each a `CallError`. */
  run(job: AgentJob): Promise<AgentFacts>;
}

/** The tokens of several models are not told apart, so together they have no one price. */
export const usedByAgent = (
  { usage, models = [] }: Pick<AgentFacts, "usage" | "models">,
  asked: string | undefined,
): ModelUsage[] => [{ ...usage, model: models.length > 1 ? undefined : (models[0] ?? asked) }];

/** GitHub's layout, which is also that of runners with none of their own. */
export const GITHUB_LAYOUT: Pick<AgentRunner, "agentFile" | "skillFolder"> = {
  agentFile: (name) => `.github/agents/${name}.agent.md`,
  skillFolder: (name) => `.github/skills/${name}`,
};
