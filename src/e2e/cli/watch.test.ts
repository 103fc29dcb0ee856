import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { project } from "../support/project.js";
import { running } from "../support/running.js";

const END = /(?:Exit \d|Stopped)[^\n]*Watching/;

const SUITE = `import { appendFileSync, readFileSync } from "node:fs";
import { output } from "../shared/output.mjs";
appendFileSync("loads.txt", "once more\\n");
const text = readFileSync("../data/wanted.txt", "utf8");
export default { name: "s", cases: [{ id: "a", output, assertions: [contains(text)] }] };
import { contains } from "replaygate";
`;
const outputOf = (text) => ({ "../shared/output.mjs": `export const output = "${text}";` });

test("--watch follows what a suite imports and reads, and not what a round writes", async (t) => {
  const p = project(t, { "package.json": {}, "s.suite.mjs": SUITE, ...outputOf("yes"), "../data/wanted.txt": "yes" });
  const { child, finished, until } = running(t, p, ["run", "--watch", "--output", "out/deep/report.xml"]);
  async function round(files, code) {
    p.write(files);
    const text = await until(END);
    assert.equal(/Changed: (.*)/.exec(text)?.[1], Object.keys(files).join(", ") || undefined);
    assert.match(text, new RegExp(`Exit ${code}`));
    return text;
  }
  await round({}, 0);
  await round(outputOf("no"), 1);
  await round({ "../data/wanted.txt": "no" }, 0);
  assert.match(await round({ "new/t.suite.json": "{" }, 2), /replaygate: new\/t\.suite\.json/);
  await round(
    { "new/t.suite.json": { name: "t", cases: [{ id: "b", output: "", assertions: [{ type: "is-json" }] }] } },
    1,
  );
  assert.equal(p.read("loads.txt"), "once more\n".repeat(5));
  child.kill("SIGINT");
  assert.equal((await finished).signal, "SIGINT");
});

test("--watch sees a new file in a folder of cases outside the root", async (t) => {
  const row = (id, output) => `${JSON.stringify({ id, output })}\n`;
  const p = project(t, {
    "package.json": {},
    "s.suite.json": { name: "s", assertions: [{ type: "is-json" }], cases: "../cases/*.jsonl" },
    "../cases/a.jsonl": row("a", "1"),
  });
  const { child, finished, until } = running(t, p, ["run", "--watch"]);
  assert.match(await until(END), /Exit 0/);
  p.write({ "../cases/b.jsonl": row("b", "{") });
  assert.match(await until(END), /Exit 1/);
  child.kill("SIGINT");
  await finished;
});

const waiting = (condition) => `import { existsSync } from "node:fs";
console.log("loading in " + process.pid);
while (${condition}) await new Promise((resume) => setTimeout(resume, 10));
export default { name: "s", cases: [{ id: "a", output: "1", assertions: [isJson()] }] };
import { isJson } from "replaygate";
`;

test("an edit during a round gives another, a stuck round gives way, and Ctrl-C leaves no child", async (t) => {
  const p = project(t, { "package.json": {}, "s.suite.mjs": waiting('!existsSync("../go")') });
  const { child, finished, until } = running(t, p, ["run", "--watch"]);
  await until(/loading/);
  p.write({ "s.suite.mjs": waiting("true"), "../go": "" });
  await until(/Changed: s\.suite\.mjs/);
  await until(/loading/);
  p.write({ "s.suite.mjs": waiting("1") });
  assert.match(await until(END), /Stopped/);
  await until(/loading/);
  child.kill("SIGINT");
  // The round shares the output streams, so they close only once it has gone too.
  assert.equal((await finished).signal, "SIGINT");
});

test("a log of the output inside the project does not keep --watch going", async (t) => {
  const p = project(t, { "package.json": {}, "s.suite.mjs": waiting("false") });
  const { child, finished, until } = running(t, p, ["run", "--watch"]);
  child.stdout.on("data", (text) => appendFileSync(p.path("log.txt"), text));
  await until(/log\.txt changes with every round/);
  p.write({ "s.suite.mjs": waiting("0") });
  assert.match(await until(END), /Changed: s\.suite\.mjs\n/);
  child.kill();
  await finished;
});

test("--watch refuses what no edit can mend", async (t) => {
  const p = project(t);
  for (const [flag, message] of [
    ["--update-baseline=tighten", /--watch does not go with --update-baseline/],
    ["--live", /--watch does not go with --live/],
    ["--format=nope", /--format/],
  ])
    assert.match((await p.expect(2, `run --watch ${flag}`)).stderr, message);
});
