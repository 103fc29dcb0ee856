import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import { readClaudeEvents } from "../../formats/agents/claude.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { type AgentRunner, commandOf, hasLimitedShell, type Permission } from "./agent.js";
import { runAgentCli } from "./agent-cli.js";
import { NETWORK_VARIABLES } from "./environment.js";

const ALWAYS = ["Read", "Glob", "Grep", "Skill", "Task", "TodoWrite"];

/** A staged hook would run commands with no permission, and a memory would outlast the workspace. */
const SETTINGS = { disableAllHooks: true, autoMemoryEnabled: false };

/** The tools that a permission adds, and the rules that approve them. */
function grant(permission: Permission): { tools: string[]; rules: string[] } {
  if (permission === "write") return { tools: ["Edit", "Write", "NotebookEdit"], rules: ["Edit(./**)"] };
  if (permission === "network") return { tools: ["WebFetch", "WebSearch"], rules: ["WebFetch", "WebSearch"] };
  const command = commandOf(permission);
  return { tools: ["Bash"], rules: [command === undefined ? "Bash" : `Bash(${command}:*)`] };
}

function argsFor(allow: readonly Permission[]): string[] {
  const grants = allow.map(grant);
  const tools = new Set([...ALWAYS, ...grants.flatMap((each) => each.tools)]);
  // A skill with `allowed-tools` loads only once it is approved, and can then lift the limit on a shell.
  const rules = [...(hasLimitedShell(allow) ? [] : ["Skill"]), ...grants.flatMap((each) => each.rules)];
  return [
    ...["--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"],
    // The user's own settings would add their permissions, hooks, agents and servers.
    ...["--setting-sources=project", "--strict-mcp-config", "--permission-mode=dontAsk"],
    `--tools=${[...tools].join(",")}`,
    ...rules.map((rule) => `--allowedTools=${rule}`),
  ];
}

export const claude: AgentRunner = {
  name: "claude",
  ownVariables: (env) => [
    ...["ANTHROPIC_*", "CLAUDE_*", ...NETWORK_VARIABLES],
    ...(env.CLAUDE_CODE_USE_BEDROCK ? ["AWS_*"] : []),
    ...(env.CLAUDE_CODE_USE_VERTEX ? ["CLOUD_ML_REGION", "GOOGLE_APPLICATION_CREDENTIALS", "VERTEX_REGION_*"] : []),
  ],
  agentFile: (name) => `.claude/agents/${name}.md`,
  skillFolder: (name) => `.claude/skills/${name}`,
  run: (job) =>
    withScratchFolder(async (scratch) => {
      const settings = join(scratch, "settings.json");
      writeFileSync(settings, JSON.stringify(SETTINGS));
      const args = [`--settings=${settings}`, ...argsFor(job.allow)];
      const cli = { title: "Claude Code", program: "claude", package: "@anthropic-ai/claude-code" };
      const facts = await runAgentCli({ ...cli, args, read: readClaudeEvents }, job);
      if (hasLimitedShell(job.allow) && facts.toolCalls?.some(({ name, failed }) => name === "Skill" && failed))
        throw new CallError(
          'a skill did not load. One with allowed-tools needs the permission "shell" with no limit, or no shell',
        );
      // It attaches a file that the prompt mentions, and no event tells of that.
      if (/(?:^|\s)@["\w./~]/.test(job.prompt)) facts.read?.unseen.push("an @ in the prompt");
      return facts;
    }),
};
