import { readClaudeEvents } from "../../formats/agent-claude.js";
import { type AgentRunner, commandOf, type Permission } from "./agent.js";
import { runAgentCli } from "./agent-cli.js";

const ALWAYS = ["Read", "Glob", "Grep", "Skill", "Task", "TodoWrite"];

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
  return [
    ...["--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"],
    // The user's own settings would add their permissions, hooks, agents and servers.
    ...["--setting-sources=project", "--strict-mcp-config", "--permission-mode=dontAsk"],
    `--tools=${[...tools].join(",")}`,
    ...grants.flatMap((each) => each.rules).map((rule) => `--allowedTools=${rule}`),
  ];
}

export const claude: AgentRunner = {
  name: "claude",
  agentFile: (name) => `.claude/agents/${name}.md`,
  skillFolder: (name) => `.claude/skills/${name}`,
  async run(job) {
    const cli = { title: "Claude Code", program: "claude", package: "@anthropic-ai/claude-code" };
    const facts = await runAgentCli({ ...cli, args: argsFor(job.allow), read: readClaudeEvents }, job);
    // It attaches a file that the prompt mentions, and no event tells of that.
    if (/(?:^|\s)@["\w./~]/.test(job.prompt)) facts.read?.unseen.push("an @ in the prompt");
    return facts;
  },
};
