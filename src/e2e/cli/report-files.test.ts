// What `--output` may replace, what it leaves behind, and a report that cannot be written.
import assert from "node:assert/strict";
import { existsSync, lstatSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { eventually } from "../server/served.js";
import { execute, project } from "../support/project.js";

const JUDGE = `console.log(JSON.stringify({ reason: "fine", lines: [1], score: 4 }))`;
const EVALUATE = "evaluate --pair a.js=a.test.js --provider command --model m".split(" ");
EVALUATE.push("--judge-command", `"${process.execPath}" judge.js`);

async function recorded(t) {
  const p = project(t, {
    "package.json": { name: "mine" },
    "a.suite.json": {
      ...{ name: "a", run: { command: [process.execPath, "-p", "'{}'"] }, variants: { model: ["x", "y"] } },
      ...{ assertions: [{ type: "is-json" }], cases: [{ id: "a", input: "q" }] },
    },
    "a.js": "export const a = 1;",
    "a.test.js": 'test("a", () => {});',
    "judge.js": JUDGE,
  });
  await p.expect(0, "record");
  await p.expect(0, "run --output saved.json");
  return p;
}

const outputs = (files) => files.flatMap((file) => ["--output", file]);

for (const [name, words, endings] of [
  ["run", ["run"], ["txt", "json", "xml", "md", "sarif", "csv", "html", "xlsx"]],
  ["a shard", ["run", "--shard=1/1"], ["txt", "json", "md"]],
  ["show", ["show", "saved.json"], ["json", "html"]],
  ["compare", ["compare"], ["txt", "json", "md", "html"]],
  ["evaluate as JSON", EVALUATE, ["json"]],
  ["evaluate as CSV", EVALUATE, ["csv"]],
  ["evaluate as a workbook", EVALUATE, ["xlsx"]],
]) {
  test(`${name}: an earlier report is replaced, and none is left after a slip in a flag`, async (t) => {
    const p = await recorded(t);
    const files = endings.map((ending) => `out/report.${ending}`);
    await p.expect(0, [...words, ...outputs(files)]);
    await p.expect(0, [...words, ...outputs(files)]);
    await p.expect(2, [...words, "--no-such-flag", ...outputs(files)]);
    assert.deepEqual(
      files.filter((file) => existsSync(p.path(file))),
      [],
    );
  });
}

test("annotations are known as a report too", async (t) => {
  const p = await recorded(t);
  p.remove(".m2aitestkit/recordings");
  for (const _ of [1, 2]) await p.expect(3, "run --format github --output notes");
});

const OTHERS = {
  "package.json": '{\n  "name": "mine"\n}\n',
  "README.md": "# Mine\n\nreplaygate: 2 pass, 0 fail, 0 unevaluable; exit 0\n",
  "notes.txt": "PASSED: nothing got worse (2 pass, 0 fail, 0 unevaluable; exit 0)\nThat is what it printed.\n",
  "jest.xml": '<?xml version="1.0"?>\n<testsuites name="jest tests"></testsuites>\n',
  "index.html": "<!doctype html>\n<title>About replaygate</title>\n",
  "cases.csv": "id,input\na,b\n",
};

for (const [words, files] of [
  [["run"], Object.keys(OTHERS)],
  [["run", "--no-such-flag"], ["package.json"]],
  [["show", "saved.json"], ["package.json"]],
  [["compare"], ["README.md"]],
  [["metrics"], ["package.json"]],
  [EVALUATE, ["a.suite.json", "package.json", "cases.csv"]],
]) {
  test(`${words.slice(0, 2).join(" ")} leaves a file that is not a report as it is`, async (t) => {
    const p = await recorded(t);
    p.write(OTHERS);
    for (const file of files) {
      const before = p.read(file);
      assert.match((await p.expect(2, [...words, "--output", file])).stderr, /is not a report of replaygate|no flag/);
      assert.equal(p.read(file), before);
    }
  });
}

test("a report that is an input stays, and so does one that validate only checks", async (t) => {
  const p = await recorded(t);
  await p.expect(2, "show saved.json --output ./saved.json");
  await p.expect(0, ["validate", ...EVALUATE.slice(1), "-o", "saved.json"]);
  assert.equal(JSON.parse(p.read("saved.json")).exitCode, 0);
});

test("an empty file is written, and a link leads the new report to the old place", async (t) => {
  const p = await recorded(t);
  p.write({ "empty.json": "" });
  symlinkSync("saved.json", p.path("link.json"));
  await p.expect(0, "run --output empty.json --output link.json");
  assert.equal(p.read("saved.json"), p.read("empty.json"));
  assert.ok(lstatSync(p.path("link.json")).isSymbolicLink());
});

test("evaluate's default output is not left from an earlier run", async (t) => {
  const p = await recorded(t);
  await p.expect(0, EVALUATE);
  p.remove("a.js");
  await p.expect(2, EVALUATE);
  assert.equal(existsSync(p.path("output/evaluation-results.json")), false);
});

for (const [name, source, signal] of [
  ["a suite that cannot be loaded", "export default {"],
  ["a suite that ends the process", "process.exit(0)"],
  ["Ctrl-C", "setInterval(() => {}, 1000); await new Promise(() => {})", "SIGINT"],
  ["a kill during a hang", "for (;;);", "SIGKILL"],
]) {
  test(`no green report is left after ${name}`, async (t) => {
    const p = await recorded(t);
    p.write({ "b.suite.mjs": `(await import("node:fs")).writeFileSync("loading", ""); ${source}` });
    const running = p.cli("run --output=saved.json");
    if (signal) {
      await eventually(() => existsSync(p.path("loading")));
      running.child.kill(signal);
    }
    assert.notEqual((await running).code, 0);
    assert.equal(existsSync(p.path("saved.json")), false);
  });
}

const inShell = (p, line) =>
  execute("bash", ["-c", line.replace("REPLAYGATE", `"${process.execPath}" "${p.bin}"`)], { cwd: p.root });

test("a report that standard output does not take is exit 2", { skip: !existsSync("/dev/full") }, async (t) => {
  const p = await recorded(t);
  for (const words of ["run --format json", "run", "list", "show saved.json", "compare", "record", "--version"]) {
    const { code, stderr } = await inShell(p, `REPLAYGATE ${words} > /dev/full`);
    assert.deepEqual([words, code], [words, 2]);
    assert.match(stderr, /cannot write to standard output: the disk is full/);
  }
  assert.equal((await inShell(p, "ulimit -f 1; REPLAYGATE run --format html > cut.html")).code, 2);
  assert.equal((await inShell(p, "set -o pipefail; REPLAYGATE run --format html | true")).code, 0);
  assert.equal((await inShell(p, "echo first > log; REPLAYGATE run --output /dev/stdout >> log")).code, 0);
});
