// Starts a vendor's agent, and reads its events.
import { delimiter, resolve } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import type { Reading } from "../../formats/agents/events.js";
import type { AgentFacts } from "../../formats/agents/facts.js";
import { isFile } from "../../host/disk.js";
import { npmBinFolders } from "../../host/processes/process.js";
import { quoted, runUserCommand } from "../../host/processes/user-command.js";
import type { AgentJob } from "./agent.js";

export interface AgentCli {
  title: string;
  program: string;
  package: string;
  args: readonly string[];
  read(stream: string): Reading | undefined;
}

const LONGEST_STREAM = 256 * 1024 * 1024;
const IS_WINDOWS = process.platform === "win32";

/** The project's own copy comes first, as in an npm script. */
function findProgram({ program, title, package: name }: AgentCli, { root, env }: AgentJob): string {
  const onPath = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const folders = [...npmBinFolders(root), ...onPath];
  const files = IS_WINDOWS ? [`${program}.exe`, `${program}.cmd`] : [program];
  const found = folders.flatMap((folder) => files.map((file) => resolve(folder, file))).find(isFile);
  if (found === undefined) throw new CallError(`${title} is not installed. Run: npm install --global ${name}`);
  return found;
}

export async function runAgentCli(cli: AgentCli, job: AgentJob): Promise<AgentFacts> {
  const { skill } = job;
  const chosen = [job.agent && `--agent=${job.agent}`, job.model && `--model=${job.model}`];
  const words = [findProgram(cli, job), ...chosen.flatMap((word) => word || []), ...cli.args];
  const printed = await runUserCommand({
    name: cli.title,
    // Only a shell starts npm's shims on Windows.
    command: IS_WINDOWS ? words.map(quoted).join(" ") : words,
    cwd: job.workspace,
    env: job.env,
    input: skill === undefined ? job.prompt : `Use the skill "${skill}" for this task.\n\n${job.prompt}`,
    seconds: job.seconds,
    longest: LONGEST_STREAM,
    explain(stdout, stderr) {
      const reading = cli.read(stdout);
      return reading && "error" in reading ? reading.error : stderr;
    },
  });
  const reading = cli.read(printed.toString());
  if (!reading) throw new CallError(`${cli.title} printed no result that can be read`, "malformed");
  if ("error" in reading) throw new CallError(`${cli.title} failed: ${reading.error}`);
  // Neither agent minds a skill that is not there, and the eval would measure the bare model.
  if (skill !== undefined && reading.skills?.includes(skill) === false)
    throw new CallError(`${cli.title} did not load the skill "${skill}". Check the front matter of its SKILL.md`);
  return reading.facts;
}
