import assert from "node:assert/strict";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { evalProject, nodeAgent } from "../../e2e/support/eval-project.js";
import { FAKE_SECRETS, SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { playEvals } from "../../project/library/evals.js";
import { Eval } from "./builder.js";

const PACK = {
  "pack/agents/planner.agent.md": "plan",
  "pack/agents/helper.agent.md": "help",
  "pack/skills/undo/SKILL.md": "undo",
  "pack/skills/undo/more/notes.md": "notes",
  "x/_runs/1/agents/planner.agent.md": "a copy",
  "x/_templates/blank.eval.md": "---",
  "other/skills/far/SKILL.md": "far",
  "evals/data/a.txt": "a",
  "evals/data/deep/b.txt": "b",
};
const PLANNER = { target: "planner", kind: "agent" };
const LISTING = nodeAgent(
  'console.log(fs.readdirSync(".", { recursive: true }).filter((f) => fs.statSync(f).isFile()).sort().join(" "))',
);
const answerOf = (p) => JSON.parse(p.store()["recordings/demo/demo.json"]).slots.agent.recording.result.output;

test("what is staged", async (t) => {
  const agents = ".github/agents/helper.agent.md .github/agents/planner.agent.md";
  const undo = ".github/skills/undo/SKILL.md .github/skills/undo/more/notes.md";
  const p = evalProject(t, {}, PACK, { runner: LISTING });
  for (const [options, expected] of [
    [{ front: PLANNER }, `${agents} ${undo}`],
    [{ front: PLANNER, setup: { stage: { include_skills: false } } }, agents],
    [{ front: { target: "undo", kind: "skill" } }, undo],
    [
      { front: { target: "a-label", kind: "none" }, setup: { stage: { all: true } } },
      `${agents} .github/skills/far/SKILL.md ${undo}`,
    ],
    [{ setup: { files: ["data", { copy: "data/**/*.txt", dest: "in" }] } }, "a.txt deep/b.txt in/a.txt in/b.txt"],
    [{ setup: { files: [".", "../pack/agents/helper.agent.md"] } }, "data/a.txt data/deep/b.txt helper.agent.md"],
  ]) {
    p.set("contains: x", options);
    await p.record();
    assert.equal(answerOf(p), expected, JSON.stringify(options));
  }
});

test("a recording is stale when what the agent was given changes, and only then", async (t) => {
  const p = evalProject(t, { answer: "x" }, PACK);
  const options = { front: PLANNER, setup: { files: "data" } };
  p.set("contains: x", options);
  await p.record();
  for (const [change, named] of [
    [() => p.write({ "pack/agents/planner.agent.md": "new" }), /planner.agent.md changed/],
    [() => p.write({ "pack/skills/undo/added.md": "new" }), /added.md changed/],
    [() => p.write({ "evals/data/a.txt": "new" }), /a.txt changed/],
    [() => p.remove("evals/data/deep"), /b.txt/],
    [() => p.edit("evals/demo.eval.md", "Do it.", "Do that."), /prompt changed/],
    [() => p.edit("evals/demo.eval.md", '"data"', '{ copy: data, dest: "in" }'), /layout changed/],
    [() => p.edit("evals/demo.eval.md", '"kind"', 'allow: [], "kind"'), /allow changed/],
    [() => p.edit("evals/demo.eval.md", '"kind"', 'model: other, "kind"'), /model changed/],
  ]) {
    change();
    const { exitCode, results } = await p.run();
    assert.deepEqual([exitCode, results[0].cause], [3, "stale"]);
    assert.match(results[0].message, named);
    assert.equal(await p.calls(), 1);
  }
  p.write({ "other/skills/far/SKILL.md": "new" });
  p.edit("evals/demo.eval.md", '"kind"', 'timeout: 5, tags: [a], "kind"');
  p.edit("evals/demo.eval.md", /\n/g, "\r\n");
  assert.equal((await p.run()).exitCode, 0);
});

test("the workspace holds staged files too, but a wildcard passes over the agent's own", async (t) => {
  const p = evalProject(t, { delete: ["deep/b.txt"] }, PACK);
  const files = { exists: ["**/*.md", ".github/agents/*.md", "deep/b.txt"] };
  p.set({ files, contains: { path: "a.txt", text: "a" } }, { front: PLANNER, setup: { files: "data" } });
  await p.record();
  assert.deepEqual(await p.verdicts(), {
    "contains(a.txt:a)": "pass",
    "file-exists(**/*.md)": "fail",
    "file-exists(.github/agents/*.md)": "pass",
    "file-exists(deep/b.txt)": "fail",
  });
});

test("a failed run leaves every assertion unevaluable", async (t) => {
  for (const [settings, front, cause, message] of [
    [{ runner: nodeAgent("setInterval(() => {}, 1000)"), timeout: 0.2 }, {}, "timeout", /0.2/],
    [{ runner: { script: { error: "out of credit" } } }, {}, "call-failed", /out of credit/],
    [{}, { target: "planer", kind: "agent" }, "call-failed", /no agent named "planer". Did you mean "planner"/],
    [{ runner: { script: { write: { a: "" } } }, allow: [] }, {}, "call-failed", /permission/],
  ]) {
    const p = evalProject(t, {}, PACK, settings);
    p.set("files: { absent: x }", { front });
    assert.equal((await p.record()).exitCode, 3);
    const { exitCode, results } = await p.run();
    assert.deepEqual([exitCode, results[0].cause], [3, cause]);
    assert.match(results[0].message, message);
  }
});

test("an assertion on what was not kept is unevaluable, and no link is followed", async (t) => {
  const p = evalProject(t, {}, { "private/note.txt": "of the project" });
  const source = `fs.writeFileSync("big.txt", "x ".repeat(300000)); fs.writeFileSync("a.bin", Buffer.from([255]));
    fs.symlinkSync(${JSON.stringify(p.path("private/note.txt"))}, "link"); fs.symlinkSync(${JSON.stringify(p.path("private"))}, "dir");
    fs.mkdirSync("node_modules"); fs.writeFileSync("node_modules/a.js", ""); console.log("y ".repeat(300000))`;
  p.set(
    {
      files: { exists: "big.txt", absent: ["node_modules/**", "dir/note.txt", "**/*.js"] },
      not_contains: ["z", ...["big.txt", "a.bin", "link"].map((path) => ({ path, text: "z" }))],
    },
    { front: { runner: nodeAgent(source) } },
  );
  await p.record();
  const verdicts = Object.entries(await p.verdicts());
  assert.deepEqual(
    verdicts.filter(([, verdict]) => verdict !== "no-evidence"),
    [
      ["file-exists(big.txt)", "pass"],
      ["file-absent(**/*.js)", "pass"],
    ],
  );
  assert.equal(verdicts.length, 8);
  const stored = JSON.stringify(p.store());
  assert.doesNotMatch(stored, /of the project/);
  assert.ok(stored.length < 5000);
});

test("past the cap on files, only what was seen is decided", async (t) => {
  const source = 'for (let n = 0; n < 2001; n++) fs.writeFileSync(n + ".txt", "")';
  const p = evalProject(t, {}, {}, { runner: nodeAgent(source) });
  p.set({ files: { exists: "*.txt", absent: "999.txt" }, glob_count: { max: 2000 } });
  await p.record();
  assert.deepEqual(Object.values(await p.verdicts()), ["pass", "no-evidence", "no-evidence"]);
});

test("staging follows no link out of its folder", async (t) => {
  const p = evalProject(t, { answer: "x" }, { ...PACK, ".env": "A=1" });
  writeFileSync(join(p.root, "../outside.txt"), "");
  symlinkSync("a.txt", p.path("evals/data/inner"));
  p.set("files: { exists: inner }", { setup: { files: "data" } });
  await p.record();
  assert.equal((await p.run()).exitCode, 0);
  for (const [link, target, options, message] of [
    ["evals/data/env", "../../.env", { setup: { files: "data" } }, /takes in evals\/data\/env, a link/],
    ["evals/env", "../.env", { setup: { files: "env" } }, /takes in evals\/env, a link/],
    ["evals/up", "../..", { setup: { files: "up/*.txt" } }, /leads out of the project/],
    ["pack/skills/undo/env", "../../../.env", { front: PLANNER }, /target takes in pack\/skills\/undo\/env/],
  ]) {
    symlinkSync(target, p.path(link));
    p.set("contains: x", options);
    await assert.rejects(p.record(), message);
  }
  symlinkSync("../outside.txt", p.path("far.txt"));
  p.set({ not_contains: { path: "far.txt", text: "x" } }, { prompt: "" });
  assert.deepEqual(Object.values(await p.verdicts()), ["no-evidence"]);
});

test("redaction hides secrets everywhere, changes no verdict, and costs a new run only where it matters", async (t) => {
  const key = FAKE_SECRETS.openai;
  const p = evalProject(t, {
    answer: "Done.",
    write: { "mail.txt": `ann@example.test ${key}`, "plain.txt": "plain" },
    toolCalls: [{ name: "bash", args: { command: `use ${key}` } }],
    read: [`/keys/${key}`],
  });
  const first = {
    contains: [{ path: "mail.txt", text: "@example.test" }],
    not_contains: [{ path: "mail.txt", text: "ann@" }],
    asserts: { kind: "tool_not_called", name: "bash", args_contain: "sk-" },
    files_accessed: { not_read: "sk-*" },
  };
  p.set(first);
  await p.record();
  assert.deepEqual(Object.values(await p.verdicts()), ["pass", "fail", "fail", "fail"]);
  const report = await p.run({ updateBaseline: true, attach: ["outputs"] });
  assert.doesNotMatch(JSON.stringify([p.store(), report]), new RegExp(`${SECRET_BODY}|ann@example`));

  p.set({
    contains: ["Done", { path: "plain.txt", text: "plain" }],
    tools: { called: "bash" },
    file_exists: "mail.txt",
  });
  assert.deepEqual(new Set(Object.values(await p.verdicts())), new Set(["pass"]));
  assert.equal(await p.calls(), 0);

  p.set({ not_contains: { path: "*.txt", text: "example" } });
  assert.deepEqual(Object.values(await p.verdicts()), ["stale"]);
  assert.equal(await p.calls(), 1);
  assert.deepEqual(Object.values(await p.verdicts()), ["fail"]);
});

test("a hidden file name changes no verdict either", async (t) => {
  const p = evalProject(t, { write: { "to/ann@example.test": "" } });
  p.set("files: { absent: 'to/*@*' }");
  await p.record();
  assert.deepEqual(Object.values(await p.verdicts()), ["fail"]);
  assert.doesNotMatch(JSON.stringify([p.store(), await p.run()]), /ann@/);
  p.set("files: { absent: 'to/ann*' }");
  assert.deepEqual(Object.values(await p.verdicts()), ["stale"]);
});

test("trials each have a workspace, and fold into one result", async (t) => {
  const p = evalProject(t, [{ write: { a: "" } }, {}], {}, { trials: 4, passRate: 0.5 });
  p.set("files: { exists: a }");
  assert.equal(await p.calls(), 4);
  const [{ status, trials }] = (await p.run()).results;
  assert.deepEqual([status, trials.outcomes], ["pass", "PFPF"]);
});

test("a check sees the recorded workspace on disk, and cannot pass on what is not there", async (t) => {
  const p = evalProject(t, {});
  let folder = "";
  const built = (name, source) =>
    new Eval(name, { runner: nodeAgent(`fs.writeFileSync("a.txt", "A"); console.log("said"); ${source}`) }).prompt(
      "Go.",
    );
  const whole = built("whole", "")
    .check(
      "reads",
      ({ read, glob, stdout }) => read(glob("*.txt")[0]) === "A" && read("b") === null && stdout === "said",
    )
    .check("root", ({ root }) => {
      folder = root;
      return [!existsSync(join(root, "a.txt")), `found ${root}/a.txt`];
    })
    .check("throws", ({ read }) => read("b").length > 0)
    .check("says nothing", () => undefined)
    .check("tools", ({ toolCalls }) => toolCalls.length === 0)
    .metric("words", ({ stdout }) => stdout.length);
  const cut = built("cut", 'fs.writeFileSync("b.bin", Buffer.from([0]))')
    .check("reads", ({ read }) => !read("b.bin").includes("x"))
    .check("root", ({ root }) => !existsSync(join(root, "b.bin")));
  p.write({ "logo.png": Buffer.from([0]) });
  const repo = new Eval("repo").check("lists", ({ glob }) => glob("*.png")[0] === p.path("logo.png"));
  const { results } = await playEvals([whole.build(), cut.build(), repo.build()], { mode: "record", root: p.root });
  assert.deepEqual(
    results.map(
      (each) => `${each.suite} ${each.assertion}: ${each.cause ?? each.metric?.value ?? each.message ?? each.status}`,
    ),
    [
      "cut reads: no-evidence",
      "cut root: no-evidence",
      "repo lists: pass",
      "whole metric(words): 4",
      "whole reads: pass",
      "whole root: found a.txt",
      "whole throws: threw",
      "whole says nothing: malformed",
      "whole tools: no-evidence",
    ],
  );
  assert.equal(existsSync(folder), false);
});

test("a skipped eval leaves the gate in plain sight, and keeps its recording", async (t) => {
  const p = evalProject(t, { answer: "x" }, { "evals/later.eval.md": "# Later\n\n## Description\nSome day.\n" });
  await assert.rejects(p.run(), /nothing to check/);
  p.set("contains: x");
  await p.record();
  await p.run({ updateBaseline: true });
  p.set("contains: x", { front: { tags: "skip" } });
  assert.deepEqual((await p.record({ prune: true })).pruned, []);
  const { exitCode, diff, notes } = await p.run();
  assert.deepEqual([exitCode, diff[0].change], [1, "removed"]);
  assert.deepEqual(
    notes.map(({ suite }) => suite),
    ["demo", "later"],
  );
});

test("a ban sees a folder that its glob names, and does not pass on what no wildcard enters", async (t) => {
  const files = { "pkg/dist/a.js": "x", "src/__pycache__/a.pyc": "x", "src/.DS_Store": "x" };
  const expected = {
    ...{ "**/dist": "fail", "{pkg,build}": "fail", "p*": "fail", "**/build": "pass", "**/Thumbs.db": "pass" },
    ...{ "**/*.pyc": "no-evidence", "**/__pycache__": "no-evidence", "**/{.DS_Store,x}": "no-evidence" },
  };
  for (const [p, options] of [
    [evalProject(t, { write: files }), {}],
    [evalProject(t, {}, files), { prompt: "" }],
  ]) {
    p.set({ files: { absent: Object.keys(expected) } }, options);
    await p.record();
    assert.deepEqual(Object.values(await p.verdicts()), Object.values(expected));
  }
});
