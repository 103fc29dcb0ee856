import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCopilotEvents } from "../../formats/agents/copilot.js";
import { isFile, readIfThere } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { type AgentJob, type AgentRunner, commandOf, GITHUB_LAYOUT, hasLimitedShell } from "./agent.js";
import { runAgentCli } from "./agent-cli.js";
import { NETWORK_VARIABLES } from "./environment.js";

/** What is not allowed is denied, since Copilot approves commands such as `cat` by itself. */
function permissionArgs({ allow }: AgentJob): string[] {
  const commands = allow.flatMap((permission) => commandOf(permission) ?? []);
  const rule = (kind: string, isAllowed: boolean): string => `--${isAllowed ? "allow" : "deny"}-tool=${kind}`;
  const isLimited = hasLimitedShell(allow);
  return [
    rule("write", allow.includes("write")),
    allow.includes("network") ? "--allow-all-urls" : rule("url", false),
    ...(isLimited ? commands.map((each) => rule(`shell(${each}:*)`, true)) : [rule("shell", allow.includes("shell"))]),
  ];
}

/** A top-level `model` in the front matter, with the indented lines of its value. */
const MODEL_LINES = /^(---\r?\n(?:(?!---).*\r?\n)*?)model\s*:.*\r?\n(?:[ \t-](?!--).*\r?\n)*/;

/**
 * Copilot prefers the model in an agent's file to `--model`, so a job that names one hides that line while the agent
 * runs. The line is put back, or the file would count among those that the agent changed.
 */
async function withJobsModel<T>({ agent, model, workspace }: AgentJob, run: () => Promise<T>): Promise<T> {
  const file = join(workspace, GITHUB_LAYOUT.agentFile(agent ?? ""));
  if (model === undefined || !isFile(file)) return run();
  const staged = readFileSync(file, "utf8");
  const shown = staged.replace(MODEL_LINES, "$1");
  if (shown === staged) return run();
  writeFileSync(file, shown);
  const result = await run();
  if (readIfThere(file) === shown) writeFileSync(file, staged);
  return result;
}

export const copilot: AgentRunner = {
  name: "copilot",
  ownVariables: () => ["COPILOT_*", "GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", ...NETWORK_VARIABLES],
  ...GITHUB_LAYOUT,
  run: (job) =>
    withScratchFolder((scratch) => {
      const usage = join(scratch, "usage.json");
      const args = [
        ...["--output-format=json", `--usage-output-file=${usage}`, "--no-ask-user", "--no-auto-update"],
        ...["--disable-builtin-mcps", "--disallow-temp-dir", ...permissionArgs(job)],
      ];
      const read = (stream: string) => readCopilotEvents(stream, readIfThere(usage) ?? "");
      const cli = { title: "GitHub Copilot CLI", program: "copilot", package: "@github/copilot", args, read };
      // Inherited, these would approve what the job does not.
      const { COPILOT_ALLOW_ALL: _all, COPILOT_ASSISTED_APPROVAL: _assisted, ...env } = job.env;
      return withJobsModel(job, () => runAgentCli(cli, { ...job, env }));
    }),
};
