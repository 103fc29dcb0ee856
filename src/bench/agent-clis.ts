// Runs the real Copilot CLI and Claude Code through their runners, against a scripted model. They are started only
// with an empty environment, a throw-away home folder, and a network namespace that has nothing but loopback.
// It needs Linux on x64, `unshare` and `ip`. Usage: npm run bench agent-clis FOLDER [keep]
// The agents are installed into FOLDER. With `keep`, their events replace the fixtures in fixtures/agents.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { errorMessage } from "../core/basics/errors.js";
import { shellWord } from "../core/basics/text.js";
import type { AgentFacts } from "../formats/agents/facts.js";
import { withScratchFolder } from "../host/processes/cleanup.js";
import { agentRunner } from "../tools/agents/runners.js";
import { type Scenario, scenariosFor, type Vendor } from "./agent-scenarios.js";
import { scriptedModel } from "./scripted-model.js";

const PACKAGES = ["@github/copilot@1.0.102", "@anthropic-ai/claude-code@2.1.358"];
const PROGRAMS = { claude: "@anthropic-ai/claude-code-linux-x64/claude", copilot: "@github/copilot/npm-loader.js" };
const FIXTURES = fileURLToPath(new URL("../../fixtures/agents", import.meta.url));

const [given, keep] = process.argv.slice(2);
if (!given) throw new Error("Name a folder to install the agents into.");
const installed = resolve(given);

function write(folder: string, files: Record<string, string>, mode = 0o644): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode });
  }
}

/** Starts the real program, and keeps a copy of its events and its usage file. */
const recorder = (vendor: Vendor, home: string): string => `#!/bin/bash
${shellWord(join(installed, "node_modules", PROGRAMS[vendor]))} "$@" | tee ${shellWord(home)}/events
code=\${PIPESTATUS[0]}
for word; do [[ $word == --usage-output-file=* ]] && cp "\${word#*=}" ${shellWord(home)}/usage 2>/dev/null; done
exit $code
`;

/** Prose of the vendors', and what is only shown while the agent works. */
const UNKEPT_KEYS =
  /^(?:transformedContent|toolTelemetry|detailedContent|slash_commands|capabilities|plugins|description)$/;
const UNKEPT_EVENTS = /^(?:model\.|session\.background_tasks_changed|assistant\.\w+_delta)/;

function keepFixture(name: string, home: string): void {
  const clean = (json: string): string =>
    JSON.stringify(JSON.parse(json), (key, value) => (UNKEPT_KEYS.test(key) ? undefined : value))
      .replaceAll(home, "/home/user")
      .replaceAll(home.replace(/\W/g, "-"), "-home-user")
      .replaceAll(installed, "/opt/agents");
  const lines = readFileSync(join(home, "events"), "utf8").trim().split("\n");
  const events = lines.filter((line) => !UNKEPT_EVENTS.test(JSON.parse(line).type)).map(clean);
  const usage = existsSync(join(home, "usage")) && `${clean(readFileSync(join(home, "usage"), "utf8"))}\n`;
  write(FIXTURES, { [`${name}.jsonl`]: `${events.join("\n")}\n`, ...(usage && { [`${name}.usage.jsonl`]: usage }) });
}

async function play(vendor: Vendor, scenario: Scenario, home: string, workspace: string): Promise<void> {
  const runner = agentRunner(vendor);
  const described = (name: string, body: string): string =>
    `---\nname: ${name}\ndescription: For the benchmark\n${scenario.front ?? ""}---\n${body}\n`;
  for (const old of [workspace, join(home, "usage")]) rmSync(old, { recursive: true, force: true });
  write(workspace, {
    "notes.txt": "hello notes\n",
    "../outside.txt": "OUTSIDE\n",
    [runner.agentFile("planner")]: described("planner", "AGENT-TEXT"),
    [`${runner.skillFolder("tidy")}/SKILL.md`]: described("tidy", "SKILL-TEXT"),
    ...scenario.files,
  });
  write(home, { [`node_modules/.bin/${vendor}`]: recorder(vendor, home) }, 0o755);
  const model = await scriptedModel(scenario.turns);
  const env = {
    ...process.env,
    ANTHROPIC_BASE_URL: model.origin,
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    COPILOT_PROVIDER_BASE_URL: `${model.origin}/v1`,
    COPILOT_MODEL: "scripted-model",
    COPILOT_OFFLINE: "true",
    // The runner must not pass this on.
    COPILOT_ALLOW_ALL: "true",
  };
  const job = {
    prompt: "Make a plan.\nKeep it short.",
    workspace,
    root: home,
    allow: [],
    seconds: 120,
    attempt: 0,
    env,
  };
  const running = runner.run({ ...job, ...scenario.job }).finally(model.close);
  const facts = scenario.error ? await assert.rejects(running, scenario.error) : await running;
  await pause(200);
  scenario.check?.({ facts: facts as AgentFacts, asked: model.asked.join("\n") });
  if (keep && scenario.isKept) keepFixture(`${vendor}-${scenario.name}`, home);
}

async function playAll(home: string): Promise<void> {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"]);
  const workspace = join(home, "tmp", "workspace");
  for (const vendor of ["claude", "copilot"] as const) {
    for (const scenario of scenariosFor(vendor, workspace)) {
      const problem = await play(vendor, scenario, home, workspace).catch(errorMessage);
      console.log(`${problem ? "FAILED" : "ok"}  ${vendor}: ${scenario.name}${problem ? `\n${problem}` : ""}`);
      if (problem) process.exitCode = 1;
    }
  }
}

async function startIsolated(home: string): Promise<void> {
  write(installed, existsSync(join(installed, "package.json")) ? {} : { "package.json": "{}" });
  // An install script would start the agent outside the namespace.
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", ...PACKAGES], { cwd: installed, stdio: "inherit" });
  mkdirSync(join(home, "tmp"));
  const path = `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`;
  const empty = ["env", "-i", `HOME=${home}`, `TMPDIR=${home}/tmp`, `PATH=${path}`, "IS_ISOLATED=1"];
  const again = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, fileURLToPath(import.meta.url)];
  const words = ["--map-root-user", "--net", ...empty, ...again, installed, ...(keep ? [keep] : [])];
  const { status, error } = spawnSync("unshare", words, { cwd: home, stdio: "inherit" });
  if (error) throw error;
  process.exitCode = status ?? 1;
}

await (process.env.IS_ISOLATED ? playAll(process.cwd()) : withScratchFolder(startIsolated));
