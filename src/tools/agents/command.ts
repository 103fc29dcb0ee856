// Any program as an agent. The prompt goes to standard input and never into the command, where a shell would run it.
import { join, resolve } from "node:path";
import { CallError, isInputError } from "../../core/basics/errors.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { readJsonc } from "../../formats/jsonc.js";
import { isFile, readUserText } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { type CommandLine, quoted, runUserCommand } from "../../host/processes/user-command.js";
import { type AgentRunner, GITHUB_LAYOUT } from "./agent.js";
import { factsFrom, statedFacts } from "./stated-facts.js";

const LONGEST_ANSWER = 16 * 1024 * 1024;

/** The command runs in the workspace, while `./agent.sh` and `node ./agent.js` mean a file of the project. */
function fromRoot(command: CommandLine, root: string): CommandLine {
  const isOwn = (word: string): boolean => word.startsWith("./") && isFile(resolve(root, word));
  if (typeof command !== "string")
    return command.map((word, index) => (index < 2 && isOwn(word) ? resolve(root, word) : word));
  return command.replace(/^(\s*(?:[\w.-]+\s+)?)(\.\/[\w./-]+)(?=\s|$)/, (whole, start: string, word: string) =>
    isOwn(word) ? start + quoted(resolve(root, word)) : whole,
  );
}

function readStated(file: string): Parameters<typeof factsFrom>[0] {
  try {
    return isFile(file) ? statedFacts(readJsonc(readUserText(file)), "") : {};
  } catch (error) {
    throw isInputError(error) ? new CallError(`the file REPLAYGATE_FACTS: ${error.message}`, "malformed") : error;
  }
}

export function commandRunner(command: CommandLine): AgentRunner {
  return {
    name: "command",
    ...GITHUB_LAYOUT,
    run: (job) =>
      withScratchFolder(async (scratch) => {
        const file = join(scratch, "facts.json");
        const printed = await runUserCommand({
          name: "the agent's command",
          command: fromRoot(command, job.root),
          cwd: job.workspace,
          env: {
            ...job.env,
            REPLAYGATE_AGENT: job.agent ?? "",
            REPLAYGATE_SKILL: job.skill ?? "",
            REPLAYGATE_MODEL: job.model ?? "",
            REPLAYGATE_ALLOW: job.allow.join(","),
            REPLAYGATE_TRIAL: String(job.attempt),
            REPLAYGATE_FACTS: file,
          },
          input: job.prompt,
          seconds: job.seconds,
          longest: LONGEST_ANSWER,
        });
        const answer = normalizeLineEnds(printed.toString()).replace(/\n$/, "");
        return factsFrom(readStated(file), answer);
      }),
  };
}
