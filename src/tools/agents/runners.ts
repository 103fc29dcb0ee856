import { isRecord } from "../../core/basics/json.js";
import { oneOf, oneOrSome, optional, reject, shape, type Validator } from "../../core/basics/validate.js";
import { commandLine } from "../../formats/command-line.js";
import type { CommandLine } from "../../host/processes/user-command.js";
import { type AgentRunner, actionsIn } from "./agent.js";
import { claude } from "./claude.js";
import { commandRunner } from "./command.js";
import { copilot } from "./copilot.js";
import { agentEnvironment } from "./environment.js";
import { type Script, script, scriptedRunner } from "./scripted.js";
import { fromWorkspace } from "./workspace-paths.js";

const RUNNERS = { copilot, claude, scripted: scriptedRunner([{}]) };
type RunnerName = keyof typeof RUNNERS;
export const AGENT_RUNNERS = Object.keys(RUNNERS) as RunnerName[];

/** JSON data, so that it can be among a call's inputs. */
export type AgentChoice = RunnerName | { command: CommandLine } | { script: Script | readonly Script[] };

const given = shape({ command: optional(commandLine), script: optional(oneOrSome(script)) });

export const agentChoice: Validator<AgentChoice> = (value, where) => {
  if (!isRecord(value)) return oneOf(AGENT_RUNNERS)(value, where);
  const { command, script } = given(value, where);
  if (command !== undefined && script === undefined) return { command };
  if (script !== undefined && command === undefined) return { script };
  return reject(where, 'needs either "command" or "script".');
};

export function agentRunner(choice: AgentChoice): AgentRunner {
  const runner =
    typeof choice === "string"
      ? RUNNERS[choice]
      : "command" in choice
        ? commandRunner(choice.command)
        : scriptedRunner([choice.script].flat());
  return {
    ...runner,
    async run(job) {
      const { workspace } = job;
      const env = { ...agentEnvironment(job, runner), PWD: workspace };
      return fromWorkspace(workspace, await runner.run({ ...job, env, allow: actionsIn(job.allow) }));
    },
  };
}
