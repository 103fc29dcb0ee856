// The judge on Node: the providers over fetch, and programs.

import type { JudgeUsage, Ports } from "../core/ports.js";
import type { Role } from "../judges/prompt.js";
import type { CommandRun } from "../judges/provider.js";
import { type Completer, createCompleter } from "../judges/providers.js";
import { environmentOf, runUserCommand } from "./processes/user-command.js";
import { judgeOverFetch, webOutside } from "./web-platform.js";

const LONGEST_REPLY = 4 * 1024 * 1024;

/** Gives the function that runs the command of a judge or a model, and gives its reply. */
function commandRunner(root: string, variables: Ports["variables"], role: Role) {
  return async ({ command, input, seconds, variables: own }: CommandRun): Promise<string> => {
    const [name, env] = [`the ${role}'s command`, { ...environmentOf(variables()), ...own }];
    return String(await runUserCommand({ name, command, cwd: root, env, input, seconds, longest: LONGEST_REPLY }));
  };
}

export const nodeJudge = (root: string, variables: Ports["variables"], onUsage?: (usage: JudgeUsage) => void) =>
  judgeOverFetch(variables, { runCommand: commandRunner(root, variables, "judge"), onUsage });

export const nodeCompleter = (root: string, variables: Ports["variables"]): Completer =>
  createCompleter(webOutside(variables, { runCommand: commandRunner(root, variables, "model") }));
