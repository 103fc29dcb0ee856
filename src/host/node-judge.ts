// The judge on Node: the providers over fetch, and programs.

import type { JudgeUsage, Ports } from "../core/ports.js";
import type { Role } from "../judges/prompt.js";
import type { CommandRun } from "../judges/provider.js";
import { type Completer, createCompleter } from "../judges/providers.js";
import { environmentOf, runUserCommand } from "./processes/user-command.js";
import { judgeOverFetch, webOutside } from "./web-platform.js";

const LONGEST_REPLY = 4 * 1024 * 1024;

async function runCommand(root: string, variables: Ports["variables"], role: Role, run: CommandRun): Promise<string> {
  const reply = await runUserCommand({
    name: `the ${role}'s command`,
    command: run.command,
    cwd: root,
    env: { ...environmentOf(variables()), ...run.variables },
    input: run.input,
    seconds: run.seconds,
    longest: LONGEST_REPLY,
  });
  return reply.toString();
}

export function nodeJudge(
  root: string,
  variables: Ports["variables"],
  onUsage?: (usage: JudgeUsage) => void,
): Ports["judge"] {
  return judgeOverFetch(variables, { runCommand: (run) => runCommand(root, variables, "judge", run), onUsage });
}

export const nodeCompleter = (root: string, variables: Ports["variables"]): Completer =>
  createCompleter(webOutside(variables, { runCommand: (run) => runCommand(root, variables, "model", run) }));
