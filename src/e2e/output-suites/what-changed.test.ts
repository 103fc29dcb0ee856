// Excerpts, differences and snapshots. Most of these call the project's functions, which is quicker than the command.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stepThrough } from "../../cli/terminal/review-dialogue.js";
import { acceptStep, stepsOf } from "../../features/review/steps.js";
import * as r from "../../index.node.js";
import { recordCalls } from "../../project/record.js";
import { gateProject } from "../../project/run.js";
import { formatHtml } from "../../reports/html/html.js";
import { formatMarkdown } from "../../reports/markdown.js";
import { formatPretty } from "../../reports/pretty.js";
import { gitProject } from "../support/git-project.js";
import { changesOf, execute, project } from "../support/project.js";

const SNAPSHOT = { type: "snapshot" };
const TOKEN = `ghp_${"aB3dE5fG7h".repeat(4).slice(0, 36)}`;

/** A suite whose app gives the answer for its variant and trial, or else `all`. New answers make it stale. */
function bot(t, keys, make = gitProject) {
  const p = make(t, {
    "answers.json": {},
    "bot.suite.mjs": `export default {
  name: "bot", replay: "outputs", dependsOn: ["answers.json"], cases: [{ id: "a", input: "How long? ann@example.test" }],
  run(_input, { variant, trial }) {
    const answers = JSON.parse(process.env.ANSWERS);
    return answers[\`\${variant?.name} \${trial}\`] ?? answers.all;
  },
  ...${JSON.stringify(keys)},
};`,
  });
  const gate = (options = {}) => gateProject(p.root, options, { isForTerminal: true });
  const self = Object.assign(p, {
    gate,
    set(answers) {
      process.env.ANSWERS = JSON.stringify(answers);
      p.write({ "answers.json": answers });
    },
    answer(all, more = {}) {
      self.set({ all, ...more });
      return recordCalls(p.root, {});
    },
    async run(code, options = {}) {
      const { report } = await gate(options);
      const text = formatPretty(report);
      assert.equal(report.exitCode, code, text);
      return { report, text };
    },
    async accept(all, more = {}) {
      await self.answer(all, more);
      await self.run(0, { updateBaseline: true });
      p.commit?.();
    },
  });
  return self;
}

test("a failure shows its input and output in the terminal, and in published reports only on request", async (t) => {
  const p = bot(t, { assertions: [{ type: "contains", text: "days" }] });
  await p.accept("In 3 days");
  await p.answer(`Unheard \u001b[2J<img src=x>\n::error::\`\`\` ${TOKEN}`);
  const files = ["r.json", "r.xml", "r.md", "r.sarif", "r.html", "r.txt"];
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: p.path("summary") };
  async function published(flags) {
    const { stderr } = await p.expect(1, `run ${files.map((file) => `--output ${file}`).join(" ")}${flags}`, env);
    assert.match(stderr, /^ {6}input: "How long\? \[redacted:email\]"$/m);
    assert.match(
      stderr,
      /^ {6}- "In 3 days"\n {6}\+ "Unheard \\u001b\[2J<img src=x>\\n::error::``` \[redacted:\w+\]"$/m,
    );
    assert.equal(stderr.match(/may be noise/g).length, 1);
    return [...[...files, "summary"].map(p.read), stderr.match(/^::error .*/m)[0]];
  }
  for (const text of await published(" --verbose")) assert.doesNotMatch(text, /Unheard|How long/);
  for (const text of await published(" --attach outputs")) {
    assert.match(text, /How long[\s\S]*Unheard|Unheard[\s\S]*How long/);
    for (const unsafe of [TOKEN, "ann@", "\u001b"]) assert.ok(!text.includes(unsafe), unsafe);
  }
  assert.doesNotMatch(p.read("r.html"), /<img src=x/);
  assert.match(p.read("r.md"), /^ {2}````diff$/m);
  assert.doesNotMatch(JSON.stringify(p.store()), /How long/);
});

test("an excerpt is the part that was checked, of the trial that failed", async (t) => {
  const assertions = [
    { type: "contains", text: "days", at: "answer" },
    { type: "equals", value: "x", at: "password" },
  ];
  const p = bot(t, { assertions, trials: 2, variants: [{ name: "v" }] });
  const good = { answer: "3 days", context: ["unseen"], password: "Xk29fLq8Zp" };
  await p.answer(good, { "v 1": { ...good, answer: "No idea." } });
  const { text } = await p.run(1);
  assert.match(text, /output at answer of trial 2: "No idea\."\n.*output at password of trial 1: "\[redacted:\w+\]"/);
  assert.doesNotMatch(text, /unseen|Xk29/);
  await p.run(0, { updateBaseline: true });
  assert.doesNotMatch((await p.run(0)).text, /No idea/, "a known failure has no excerpt");
});

test("an SDK's result is shown as its answer, so a new id is no change", async (t) => {
  const reply = (id, content) => ({
    id,
    object: "chat.completion",
    choices: [{ message: { role: "assistant", content } }],
  });
  const p = bot(t, { assertions: [SNAPSHOT] });
  await p.accept(reply("one", "In 3 days"));
  assert.deepEqual((await p.answer(reply("two", "In 3 days"))).changedOutputs, []);
  assert.doesNotMatch((await p.run(0)).text, /Changed outputs/);
  await p.answer(reply("three", "In 7 days"));
  assert.match((await p.run(1)).text, /- "In 3 days"\n +\+ "In 7 days"/);
});

test("a new recording whose assertions hold says what changed, also once it is committed", async (t) => {
  const p = bot(t, { assertions: [{ type: "has-fields", paths: ["total"] }] });
  await p.accept({ total: 20, note: "same" });
  assert.doesNotMatch((await p.run(0)).text, /Changed outputs/);
  p.set({ all: { total: 25, note: "same" } });
  assert.match((await p.run(0, { live: true })).text, /changed since the recording:\n +- total: 20\n +\+ total: 25\n/);
  const { stdout } = await p.expect(0, "record");
  assert.match(stdout, /since the last recording:\n +- total: 20\n +\+ total: 25\n[\s\S]*; 1 output changed\./);
  assert.doesNotMatch(stdout, /cost/, "nothing asked for the cost");
  p.commit();
  const { report, text } = await p.run(0);
  assert.match(text, /Changed outputs\n {2}bot: 1 output changed: a\n[\s\S]*- total: 20\n +\+ total: 25\n\nPASSED/);
  assert.match(formatMarkdown(report), /1 output changed[\s\S]*- total: 20\n {2}\+ total: 25/);
  assert.match(formatHtml(report), /id="outputs"[\s\S]*<mark>20<\/mark>.*<mark>25<\/mark>/);
});

test("without git, a run says that it has no earlier output", async (t) => {
  const p = bot(t, { assertions: [SNAPSHOT] }, project);
  await p.accept("one");
  await p.answer("two");
  const { text } = await p.run(1);
  assert.match(text, /output: "two"\n +git has no recording of the earlier output/);
  assert.match(text, /bot: 1 new output cannot be compared/);
});

test("a snapshot blocks until it is accepted, and accepting another needs a reason", async (t) => {
  const p = bot(t, { assertions: [SNAPSHOT] });
  await p.answer("one");
  assert.match((await p.run(1)).text, /no output was accepted before[\s\S]*output: "one"[\s\S]*1 new snapshot/);
  await p.accept("one");
  p.git("switch --quiet --create work");
  assert.deepEqual((await p.run(0)).report.diff, []);
  await p.answer("two");
  await p.run(1, { updateBaseline: "tighten" });
  assert.match((await p.run(1)).text, /changed output\n +another output was accepted before[\s\S]*1 changed snapshot/);
  await p.run(0, { updateBaseline: true });
  const { stdout } = await p.expect(1, "run --base main --forbid-weakening");
  assert.match(stdout, /changed output since the base[\s\S]*changed since main:\n +- "one"\n +\+ "two"/);
  await p.expect(0, "run --update-baseline --base main --forbid-weakening --reason shorter");
  await p.accept("three");
  await p.expect(1, "run --base main --forbid-weakening");
  assert.match((await p.expect(0, "audit")).stdout, /STRONG/);
});

test("a snapshot is never noise, and review asks about it with each new output's difference", async (t) => {
  const variants = [{ name: "small" }, { name: "large" }];
  const p = bot(t, { assertions: [SNAPSHOT], trials: 3, passRate: 0.3, variants });
  await p.accept("one", { "small 1": "uno" });
  await p.answer("one", { "small 2": "uno" });
  await p.run(0);
  await p.answer("one", { "small 1": "due", "small 2": "tre" });
  const { report, project: opened } = await p.gate();
  assert.deepEqual([report.exitCode, changesOf(report), report.diff[0].variant], [1, ["a snapshot changed"], "small"]);
  let screen = "";
  const dialogue = { print: (text) => (screen += text), key: async () => "a" };
  await stepThrough(stepsOf(report, opened), dialogue, (step) => acceptStep(step, opened));
  assert.match(screen, /trial 2, changed since .*\n +- "uno"\n +\+ "due"\n.*trial 3.*\n +- "one"\n +\+ "tre"/);
  await p.run(0);
});

test("one trial that lacks a snapshot's part is neither noise nor within the pass rate", async (t) => {
  const p = bot(t, { assertions: [{ ...SNAPSHOT, at: "a" }], trials: 5, passRate: 0.5 }, project);
  await p.accept({ a: 1 });
  await p.answer({ a: 1 }, { "undefined 3": { b: 1 } });
  assert.match((await p.run(1)).text, /output of trial 4: \{"b":1\}/);
});

for (const [name, at, before, after, code, shown] of [
  ["another part", "a", { a: 1, b: 1 }, { a: 1, b: 2 }, 0],
  ["a number as text", "a", { a: 1 }, { a: "1" }, 1, /- 1\n +\+ "1"/],
  ["an object as text", "a", { a: { n: 1 } }, { a: '{"n":1}' }, 1],
  ["a lost item", "a[*].n", { a: [{ n: 1 }, { n: 2 }] }, { a: [{ n: 1 }] }, 1],
  ["another order", "a[*]", { a: [1, 2] }, { a: [2, 1] }, 1],
  ["a part that is gone", "a", { a: 1 }, { b: 1 }, 3],
  ["the same address", "a", { a: "To ann@example.test", b: 1 }, { a: "To ann@example.test", b: 2 }, 0],
  ["another address", "a[*]", { a: ["To ann@example.test"] }, { a: ["To bob@example.test"] }, 1, /reads as before/],
  ["another secret", "password", { password: "Xk29fLq8Zp" }, { password: "Qm71tRw4Yc" }, 0],
]) {
  test(`a snapshot at ${at} gives exit ${code} for ${name}`, async (t) => {
    const p = bot(t, { assertions: [{ ...SNAPSHOT, at }] }, shown ? gitProject : project);
    await p.accept(before);
    await p.answer(after);
    const { text } = await p.run(code);
    if (shown) assert.match(text, shown);
    assert.doesNotMatch(text + JSON.stringify(p.store()), /@example|Xk29|Qm71/);
  });
}

test("a second recording in one process is fresh after an edit to a file that the app reads again", async (t) => {
  const p = project(t, {
    "a.suite.mjs": `import { execFileSync } from "node:child_process";
      import { readFileSync } from "node:fs";
      import { contains } from "replaygate";
      const run = () => execFileSync("git", ["--version"]) && readFileSync(new URL("a.txt", import.meta.url), "utf8");
      export default { name: "a", run, cases: [{ id: "a", assertions: [contains("o")] }] };`,
    "a.txt": "one",
    "twice.mjs": `import { writeFileSync } from "node:fs";
      import { recordProject, runProject } from "replaygate/node";
      await recordProject(".");
      writeFileSync("a.txt", "two");
      await recordProject(".");
      console.log(JSON.stringify((await runProject(".")).summary));`,
  });
  const { stdout, stderr } = await execute(process.execPath, ["twice.mjs"], { cwd: p.root });
  assert.equal(stdout, '{"pass":1,"fail":0,"unevaluable":0}\n', stderr);
});

test("a snapshot is refused inside a combination, and unevaluable with no baseline", async () => {
  for (const make of [r.not, (one) => r.anyOf([one]), (one) => r.allOf([r.at("a", one)])])
    assert.throws(() => make(r.snapshot()), /cannot be a snapshot inside a combination/);
  await assert.rejects(r.assertOutput("one", [r.snapshot()]), { message: /needs a baseline/, operator: "fail" });
  const { report } = await r.runSuite({ name: "s", assertions: [SNAPSHOT], cases: [{ id: "a", output: "one" }] });
  assert.equal(report.exitCode, 3);
});
