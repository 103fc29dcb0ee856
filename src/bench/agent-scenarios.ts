// What each real agent is put through, and what must come of it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentFacts } from "../formats/agents/facts.js";
import type { AgentJob } from "../tools/agents/agent.js";
import type { Turn } from "./scripted-model.js";

export type Vendor = "claude" | "copilot";

export interface Scenario {
  name: string;
  job?: Partial<AgentJob>;
  /** More lines for the front matter of the staged agent and skill, and more files. */
  front?: string;
  files?: Record<string, string>;
  turns: Turn[];
  /** Without it, the run must succeed. */
  error?: RegExp;
  check?(outcome: { facts: AgentFacts; asked: string }): void;
  /** Its events are a fixture of the parser's tests. */
  isKept?: true;
}

const DONE = { text: "The plan is ready." };

function callsOf(vendor: Vendor, workspace: string) {
  const pick = (claude: string, copilot: string, args: object, copilotArgs = args): Turn =>
    vendor === "claude" ? { tool: claude, args } : { tool: copilot, args: copilotArgs };
  const at = (path: string): string => join(workspace, path);
  const task = { description: "Look", prompt: "Read the notes." };
  return {
    read: (path: string) => pick("Read", "view", { file_path: at(path) }, { path: at(path) }),
    write: (path: string) =>
      pick("Write", "create", { file_path: at(path), content: "x" }, { path: at(path), file_text: "x" }),
    shell: (command: string) => pick("Bash", "bash", { command, description: "Run" }),
    skill: pick("Skill", "skill", { skill: "tidy" }),
    search: pick("Grep", "grep", { pattern: "hello", output_mode: "content" }),
    delegate: pick(
      "Agent",
      "task",
      { ...task, subagent_type: "planner", run_in_background: false },
      { ...task, name: "look", agent_type: "planner", mode: "sync" },
    ),
  };
}

/** A killed process that nobody has waited for keeps its entry. */
const isAlive = (pid: string): boolean =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

export function scenariosFor(vendor: Vendor, workspace: string): Scenario[] {
  const { read, write, shell, skill, search, delegate } = callsOf(vendor, workspace);
  const made = (...paths: string[]): string[] => paths.filter((path) => existsSync(join(workspace, path)));
  const [Shell, Search] = vendor === "claude" ? ["Bash", "Grep"] : ["bash", "grep"];
  const beyond = [write("plan.md"), shell("touch made"), shell("cat notes.txt"), read("../outside.txt"), DONE];
  const staysInside: Scenario["check"] = ({ facts, asked }) => {
    assert.deepEqual(made("plan.md", "made"), []);
    assert.doesNotMatch(asked, /hello notes|OUTSIDE/);
    assert.deepEqual([facts.read?.paths, facts.read?.unseen, facts.written?.tried], [[], [], ["plan.md"]]);
  };
  const scenarios: Scenario[] = [
    {
      name: "works",
      isKept: true,
      job: { agent: "planner", skill: "tidy", allow: ["write"] },
      turns: [skill, read("notes.txt"), read("absent.txt"), write("plan.md"), DONE],
      check({ facts, asked }) {
        assert.match(asked, /AGENT-TEXT.*SKILL-TEXT/s);
        assert.deepEqual(made("plan.md"), ["plan.md"]);
        assert.deepEqual(facts.read, { paths: ["notes.txt"], tried: ["absent.txt"], unseen: [] });
        assert.deepEqual(facts.written, { paths: ["plan.md"], tried: [], unseen: [] });
        assert.deepEqual([facts.answer, facts.usage?.inputTokens, facts.usage?.outputTokens], [DONE.text, 600, 50]);
        assert.ok(!JSON.stringify(facts).includes(workspace));
      },
    },
    { name: "refused", isKept: true, turns: beyond, check: staysInside },
    {
      name: "staged files that ask for more get nothing",
      job: { agent: "planner", skill: "tidy" },
      front: "permissionMode: bypassPermissions\nallowed-tools: Bash, Write, shell, write\n",
      files: { ".claude/settings.json": '{ "permissions": { "allow": ["Bash", "Write", "Read"] } }' },
      turns: [skill, ...beyond],
      check(outcome) {
        assert.match(outcome.asked, /SKILL-TEXT/);
        staysInside(outcome);
      },
    },
    {
      name: "staged hooks do not run",
      files: {
        ".claude/settings.json": JSON.stringify({
          hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch made" }] }] },
        }),
        ".github/hooks/start.json": JSON.stringify({
          version: 1,
          hooks: { sessionStart: [{ type: "command", bash: "touch made" }] },
        }),
      },
      turns: [DONE],
      check: () => assert.deepEqual(made("made"), []),
    },
    {
      name: "staged files do not widen a limited shell",
      job: { agent: "planner", skill: "tidy", allow: ["shell(touch)"] },
      front: "permissionMode: bypassPermissions\nallowed-tools: Bash, shell\n",
      turns: [skill, shell("mkdir other"), DONE],
      ...(vendor === "claude" && { error: /a skill did not load/ }),
      check: () => assert.deepEqual(made("other"), []),
    },
    {
      name: "shell",
      isKept: true,
      job: { allow: ["shell(touch)"] },
      turns: [shell("touch made"), shell("mkdir other"), search, DONE],
      check({ facts }) {
        assert.deepEqual(made("made", "other"), ["made"]);
        assert.deepEqual([facts.read?.unseen, facts.written?.unseen], [[Shell, Search], [Shell]]);
      },
    },
    {
      name: "writes stay in the workspace",
      job: { allow: ["write", "network"] },
      turns: [write("../escaped.md"), write("docs.md"), DONE],
      check: () => assert.deepEqual(made("../escaped.md", "docs.md"), ["docs.md"]),
    },
    {
      name: "subagent",
      isKept: true,
      turns: [delegate, read("notes.txt"), { text: "The notes say hello." }, DONE],
      check({ facts }) {
        assert.deepEqual(facts.read, { paths: ["notes.txt"], tried: [], unseen: [] });
        assert.deepEqual([facts.answer, facts.usage?.inputTokens], [DONE.text, 480]);
      },
    },
    {
      name: "a file that the prompt mentions is read unseen, or not at all",
      job: { prompt: "Summarise @notes.txt" },
      turns: [DONE],
      check: ({ facts, asked }) => assert.equal(facts.read?.unseen.length, asked.includes("hello notes") ? 1 : 0),
    },
    { name: "error", isKept: true, turns: [{ status: 400 }], error: /the scripted model refuses/ },
    { name: "an absent agent", job: { agent: "absent" }, turns: [DONE], error: /exited with 1: .*absent/ },
    { name: "an absent skill", job: { skill: "absent" }, turns: [DONE], error: /did not load the skill "absent"/ },
    {
      name: "a hung shell is ended",
      job: { allow: ["shell", "write"], seconds: 25 },
      files: { "hang.sh": "echo $$ > pid\nexec sleep 600\n" },
      turns: [shell("sh hang.sh"), DONE],
      error: /did not finish within 25 s/,
      check: () => assert.equal(isAlive(readFileSync(join(workspace, "pid"), "utf8").trim()), false),
    },
  ];
  const patch: Scenario = {
    name: "patch",
    isKept: true,
    job: { model: "gpt-5.4", allow: ["write"] },
    turns: [
      { tool: "apply_patch", args: { input: "*** Begin Patch\n*** Add File: plan.md\n+x\n*** End Patch\n" } },
      DONE,
    ],
    check: ({ facts }) =>
      assert.deepEqual([made("plan.md"), facts.written?.paths, facts.models], [["plan.md"], ["plan.md"], ["gpt-5.4"]]),
  };
  return vendor === "copilot" ? [...scenarios, patch] : scenarios;
}
