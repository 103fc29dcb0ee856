import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { project } from "../../e2e/support/project.js";
import { REPO } from "../../e2e/support/shared-data.js";
import { permission } from "./agent.js";
import { agentFromFlag } from "./agent-flag.js";
import { agentChoice, agentRunner } from "./runners.js";

const POSIX = { skip: process.platform === "win32" };

/** No real agent can be found: there is no PATH but the one that a test gives. */
function setUp(t, files = {}) {
  const p = project(t, { "workspace/notes.txt": "hello", ...files }, { linked: false });
  const job = { prompt: "Plan.\n$(false)", workspace: p.path("workspace"), root: p.root, allow: [], seconds: 60 };
  const run = (choice, more = {}) =>
    agentRunner(agentChoice(choice, "runner")).run({ ...job, attempt: 0, env: {}, ...more });
  return { p, run };
}

/** Prints a real agent's events, and notes how it was started. */
function withFake(t, vendor, name, code = 0) {
  const bin = `node_modules/.bin/${vendor}`;
  const events = join(REPO, "fixtures/agents", `${vendor}-${name}.jsonl`);
  const { p, run } = setUp(t, {
    [bin]: `#!/bin/sh\nprintf '%s\\n' "$@" "all=$COPILOT_ALLOW_ALL" > args\n/bin/cat > prompt\n/bin/cat '${events}'\nexit ${code}\n`,
  });
  chmodSync(p.path(bin), 0o755);
  const words = (pattern) =>
    p
      .read("workspace/args")
      .split("\n")
      .filter((word) => pattern.test(word))
      .join(" ");
  return { p, words, run: (more) => run(vendor, more) };
}

for (const [allow, claude, copilot] of [
  [
    [],
    "--tools=Read,Glob,Grep,Skill,Task,TodoWrite --allowedTools=Skill",
    "--deny-tool=write --deny-tool=url --deny-tool=shell",
  ],
  [
    ["write", "shell(npm test)"],
    "--tools=Read,Glob,Grep,Skill,Task,TodoWrite,Edit,Write,NotebookEdit,Bash --allowedTools=Edit(./**) --allowedTools=Bash(npm test:*)",
    "--allow-tool=write --deny-tool=url --allow-tool=shell(npm test:*)",
  ],
  [
    ["shell", "network"],
    "--tools=Read,Glob,Grep,Skill,Task,TodoWrite,Bash,WebFetch,WebSearch --allowedTools=Skill --allowedTools=Bash --allowedTools=WebFetch --allowedTools=WebSearch",
    "--deny-tool=write --allow-all-urls --allow-tool=shell",
  ],
]) {
  test(`an agent that may [${allow}] is granted no more`, POSIX, async (t) => {
    for (const [vendor, expected] of Object.entries({ claude, copilot })) {
      const { run, words } = withFake(t, vendor, "works");
      await run({ allow });
      assert.equal(words(/^--(?:allow|deny|tools|yolo|danger)/), expected);
    }
  });
}

test("the prompt goes to standard input, and an inherited approval does not reach Copilot", POSIX, async (t) => {
  const { p, run, words } = withFake(t, "copilot", "works");
  const facts = await run({ agent: "planner", skill: "tidy", model: "m", env: { COPILOT_ALLOW_ALL: "true" } });
  assert.equal(p.read("workspace/prompt"), 'Use the skill "tidy" for this task.\n\nPlan.\n$(false)');
  assert.equal(words(/^(?:--agent|--model|all)=/), "--agent=planner --model=m all=");
  assert.equal("usage" in facts, false);
});

for (const vendor of ["claude", "copilot"]) {
  test(`${vendor}: an error, an absent skill and an absent program each fail the call`, POSIX, async (t) => {
    await assert.rejects(withFake(t, vendor, "error", 0).run(), /failed: .*the scripted model refuses/);
    await assert.rejects(withFake(t, vendor, "error", 1).run(), /exited with 1: .*the scripted model refuses/);
    await assert.rejects(withFake(t, vendor, "works").run({ skill: "tidier" }), /did not load the skill "tidier"/);
    await assert.rejects(setUp(t).run(vendor), /is not installed\. Run: npm install --global @/);
  });
}

test("a file that a prompt for Claude Code mentions is read unseen", POSIX, async (t) => {
  const { run } = withFake(t, "claude", "works");
  assert.deepEqual((await run({ prompt: "See @notes.txt" })).read.unseen, ["an @ in the prompt"]);
  assert.deepEqual((await run({ prompt: "Write to a@example.test" })).read.unseen, []);
});

test("a command has only the facts that it states, with no trace of the workspace's name", POSIX, async (t) => {
  const agent = `const fs = require("node:fs"), { env } = process, here = process.cwd();
    console.log(fs.readFileSync(0, "utf8"), env.REPLAYGATE_SKILL, env.REPLAYGATE_ALLOW, "in", here);
    const stated = { toolCalls: [{ name: "open", args: { path: here + "/a" } }], read: [here + "/b", "./a", "a"] };
    if (process.argv[2]) fs.writeFileSync(env.REPLAYGATE_FACTS, JSON.stringify({ ...stated, [process.argv[2]]: ["m"] }));`;
  const { run } = setUp(t, { "agent.cjs": agent });
  const job = { skill: "tidy", allow: ["write", "shell"], env: { PATH: dirname(process.execPath) } };
  const answer = "Plan.\n$(false) tidy write,shell in .";
  assert.deepEqual(await run({ command: "node ./agent.cjs" }, job), { answer });
  assert.deepEqual(await run({ command: ["node", "./agent.cjs", "models"] }, job), {
    answer,
    toolCalls: [{ name: "open", args: { path: "a" } }],
    read: { paths: ["a", "b"], tried: [], unseen: [] },
    models: ["m"],
  });
  await assert.rejects(run({ command: "node ./agent.cjs modles" }, job), {
    verdictCause: "malformed",
    message: /Did you mean "models"/,
  });
  await assert.rejects(run({ command: "echo why >&2; exit 4" }), /the agent's command exited with 4: why/);
});

const STARTS_SESSION = `const { spawn } = require("node:child_process");
  const child = spawn("/bin/sleep", ["60"], { detached: true, stdio: "inherit" });
  require("node:fs").writeFileSync("pid", String(child.pid));`;
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);

test("ending an agent ends what it started in another session", POSIX, async (t) => {
  const { p, run } = setUp(t);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const running = run({ command: [process.execPath, "-e", STARTS_SESSION] });
  while (!existsSync(p.path("workspace/pid")) || p.read("workspace/pid") === "") await new Promise(setImmediate);
  const pid = p.read("workspace/pid");
  assert.ok(isAlive(pid));
  t.mock.timers.tick(60_000);
  t.mock.timers.reset();
  await assert.rejects(running, { verdictCause: "timeout" });
  for (let tries = 0; tries < 100 && isAlive(pid); tries++) await pause(50);
  assert.equal(isAlive(pid), false);
});

test("a daemon that holds the output open does not hold up the answer", POSIX, async (t) => {
  const { p, run } = setUp(t);
  const facts = await run(
    { command: [process.execPath, "-e", `${STARTS_SESSION} child.unref(); console.log("done")`] },
    { seconds: 30 },
  );
  process.kill(Number(p.read("workspace/pid")));
  assert.equal(facts.answer, "done");
});

test("scripts take turns, and state no more than they were given", async (t) => {
  const { p, run } = setUp(t);
  const script = [{ answer: "a", write: { "d/plan.md": "x" }, delete: ["notes.txt"] }, { error: "no credit" }];
  const written = { paths: ["d/plan.md", "notes.txt"], tried: [], unseen: [] };
  await assert.rejects(run({ script }), /without the permission "write"/);
  assert.deepEqual(await run({ script }, { attempt: 2, allow: ["write"] }), { answer: "a", written });
  assert.deepEqual([p.read("workspace/d/plan.md"), existsSync(p.path("workspace/notes.txt"))], ["x", false]);
  await assert.rejects(run({ script }, { attempt: 1 }), /no credit/);
  assert.equal((await run("scripted")).answer, "(scripted)");
});

test("a script writes nothing outside the workspace", POSIX, async (t) => {
  const { p, run } = setUp(t, { "own.txt": "mine" });
  symlinkSync(p.root, p.path("workspace/up"));
  symlinkSync(p.path("own.txt"), p.path("workspace/link"));
  const write = (path) => run({ script: { write: { [path]: "x" } } }, { allow: ["write"] });
  for (const path of ["../own.txt", "up/own.txt", p.path("own.txt")])
    await assert.rejects(write(path), /leaves the workspace/);
  await write("link");
  assert.equal(p.read("own.txt"), "mine");
});

test("a bad choice of runner or permission is named", (t) => {
  const { p } = setUp(t, { "s.yaml": "- anser: a" });
  for (const [check, message] of [
    [() => agentChoice("copilt", "runner"), /runner cannot be "copilt". Did you mean "copilot"/],
    [() => agentChoice({}, "runner"), /needs either "command" or "script"/],
    [() => agentChoice({ command: "a", script: {} }, "runner"), /needs either/],
    [() => agentChoice({ script: [] }, "runner"), /is empty/],
    [
      () => agentFromFlag("my-agent --go", "--agent", p.root),
      /Give copilot, claude, scripted, command:LINE or script:FILE/,
    ],
    [() => agentFromFlag("script:s.yaml", "--agent", p.root), /s\.yaml: .*unknown key "anser"/],
    [() => permission("shel", "allow"), /Did you mean "shell"/],
    [() => permission("shell(a),Bash(*)", "allow"), /no wildcard/],
  ])
    assert.throws(check, { code: "REPLAYGATE_INPUT", message });
});

for (const [model, lines, isHidden] of [
  ["mine", "model: theirs\n", true],
  ["mine", "model:\n  - theirs\n- another\n", true],
  [undefined, "model: theirs\n", false],
]) {
  test(`Copilot gets the job's model ${model} beside ${JSON.stringify(lines)}`, POSIX, async (t) => {
    const [file, bin] = [".github/agents/planner.agent.md", "node_modules/.bin/copilot"];
    const text = (middle) => `---\nname: planner\n${middle}description: Plans\n---\nmodel: prose\n`;
    const events = '{"type":"assistant.message","data":{"content":"Done"}}\n{"type":"result","exitCode":0}';
    const { p, run } = setUp(t, {
      [`workspace/${file}`]: text(lines),
      [bin]: `#!/bin/sh\n/bin/cat ${file} > seen\necho '${events}'\n`,
    });
    chmodSync(p.path(bin), 0o755);
    await run("copilot", { agent: "planner", model });
    assert.deepEqual(
      [p.read("workspace/seen"), p.read(`workspace/${file}`)],
      [text(isHidden ? "" : lines), text(lines)],
    );
  });
}
