// Test suites with real node:test runs and real coverage. Stryker has its own, slow tests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { changesOf, project } from "../support/project.js";
import { scoreOf, standIn } from "../support/stand-in.js";
import { outcomeOf } from "../support/verdicts.js";

const TEST = `import { test } from "node:test";
import { readFileSync } from "node:fs";
import { same } from "./same.js";
import { double } from "../src/[id].js";
test("doubles", () => same(double(2), Number(readFileSync("test/four.txt", "utf8"))));
`;

const exactOf = ({ results }) => results.filter(({ kind }) => kind === "exact");

function library(t, more = {}) {
  const files = {
    "package.json": {
      type: "module",
      version: "1.0.0",
      imports: { "#two": "./src/two.js" },
      scripts: { test: "node --import ./boot.js --test" },
    },
    "boot.js": "",
    "src/[id].js": 'import { times } from "./times.js";\nexport const double = (n) => times(n);\n',
    "src/times.js": 'import { two } from "#two";\nexport const times = (n) => n * two;\n',
    "src/two.js": "export const two = 2;\n",
    "src/other.js": "",
    "test/same.js": 'export { strictEqual as same } from "node:assert";\n',
    "test/four.txt": "4",
    "test/[id].test.js": TEST,
    "unit.suite.json": { name: "unit", pairs: { "src/[id].js": "test/[id].test.js" }, mutation: false, ...more },
  };
  return project(t, files, { name: "c# 100%" });
}

/** A command writes its coverage, so the pair is measured as a whole, and its inputs are traced through imports. */
function wholeLibrary(t) {
  const p = library(t, { coverage: { command: "node cover.cjs", report: "lcov.info" } });
  const lcov = JSON.stringify("SF:src/[id].js\nDA:2,1\nend_of_record\n");
  p.write({ "cover.cjs": `require("fs").writeFileSync("lcov.info", ${lcov});` });
  return p;
}

for (const [sort, create, ofImports] of [
  ["pair", library, "stale"],
  ["whole pair", wholeLibrary, "stale-import"],
]) {
  test(`a ${sort} goes stale when an input changes and not otherwise`, async (t) => {
    const p = create(t);
    await p.expect(0, "record");
    const append = (file) => [file, `${p.read(file)}\n0;`];
    const edited = (file, from, to) => [file, p.read(file).replace(from, to)];
    const table = [
      [append("src/other.js"), "pass"],
      [edited("package.json", "1.0.0", "2.0.0"), "pass"],
      [edited("src/[id].js", /\n/g, "\r\n"), "pass"],
      [edited("unit.suite.json", "false", 'false,"thresholds":{"lines":1}'), "pass"],
      [append("src/times.js"), ofImports],
      [append("src/two.js"), ofImports],
      ...["src/[id].js", "test/[id].test.js", "test/same.js", "test/four.txt", "boot.js"].map((file) => [
        append(file),
        "stale",
      ]),
      [edited("package.json", "--import ./boot.js", ""), "stale"],
      [edited("package.json", "two.js", "other.js"), "stale"],
    ];
    for (const [[file, text], expected] of table) {
      const before = p.read(file);
      p.write({ [file]: text });
      const [result] = (await p.report(expected === "pass" ? 0 : 3)).results;
      assert.equal(outcomeOf(result), expected, file);
      if (expected !== "pass") assert.ok(result.message.includes(`(${file}`), result.message);
      p.write({ [file]: before });
    }
    p.write({ "test/[id].test.js.snapshot": "" });
    await p.expect(3, "run --allow-unevaluable=stale-import");
  });
}

test("a snapshot is an input also where its test's name has a comma", async (t) => {
  const p = library(t, { pairs: { "src/[id].js": "test/a,b.test.js" }, coverage: false });
  p.write({ "test/a,b.test.js": TEST, "test/a,b.test.js.snapshot": "" });
  await p.expect(0, "record");
  p.write({ "test/a,b.test.js.snapshot": "edited" });
  assert.match((await p.report(3)).results[0].message, /a,b\.test\.js\.snapshot/);
});

test("data files that a test names in pieces, or reads from a folder, are inputs", async (t) => {
  const p = library(t);
  const reads = 'const at = (name) => [join(here, "expected", "a.json"), `./fixtures/$' + "{name}.txt`];";
  p.write({ "test/[id].test.js": TEST + reads, "test/expected/a.json": "1", "test/fixtures/deep/b.txt": "1" });
  await p.expect(0, "record");
  p.write({ "test/expected/a.json": "2", "test/fixtures/deep/b.txt": "2" });
  assert.match(
    (await p.report(3)).results[0].message,
    /\(test\/expected\/a\.json, test\/fixtures\/deep\/b\.txt changed/,
  );
});

test("the test script's variables reach the tests, and they and a module's mock are inputs of a whole pair", async (t) => {
  const p = wholeLibrary(t);
  p.edit("package.json", '"node ', '"eslint && cross-env SHOP_MODE=a=b node ');
  p.write({
    "boot.js": 'if (process.env.SHOP_MODE !== "a=b") throw new Error("unset");',
    "lib/__mocks__/x.js": "",
    "lib/x.js": "",
    "src/two.js": 'import "../lib/x.js"; export const two = 2;',
  });
  await p.expect(0, "record");
  await p.expect(0, "run");
  p.write({ "lib/__mocks__/x.js": "// edited" });
  p.edit("package.json", "a=b", "c");
  assert.match((await p.report(3)).results[0].message, /\(lib\/__mocks__\/x\.js, package\.json changed/);
});

test("the test script's variables reach a test file that runs by itself, and are its inputs", async (t) => {
  const p = library(t, { coverage: false });
  p.edit("package.json", '"node ', '"eslint && cross-env SHOP_MODE=a=b node ');
  p.write({ "boot.js": 'if (process.env.SHOP_MODE !== "a=b") throw new Error("unset");' });
  for (const command of ["record", "run"]) await p.expect(0, command);
  p.edit("package.json", "a=b", "c");
  assert.match((await p.report(3)).results[0].message, /\(package\.json changed/);
});

test("failing tests are a recorded result, and Stryker is not started", async (t) => {
  const p = library(t, { mutation: true });
  for (const [text, message] of [
    [TEST.replace("double(2)", "double(3)"), /1 test failed: "doubles"/],
    [TEST.replace("./same.js", "./gone.js"), /the file itself \(Error.*Cannot find module 'test\/gone\.js'/],
    [TEST.replace('test("', 'test.skip("'), /no test ran/],
    ['import "node:test";', /the file has no test/],
  ]) {
    p.write({ "test/[id].test.js": text });
    assert.match((await p.expect(0, "record")).stdout, /Recorded 1 call \(1 coverage\)/);
    const results = exactOf(await p.report(1));
    assert.deepEqual(results.map(outcomeOf), ["fail", ...Array(4).fill("no-evidence")]);
    assert.match(results[1].message, message);
  }
});

test("tests get no provider key, and a source that they never load is unevaluable", async (t) => {
  const p = library(t);
  p.write({
    "test/[id].test.js":
      'import { test } from "node:test";\ntest("no key", () => { if (process.env.OPENAI_API_KEY) throw 1; });',
  });
  await p.expect(0, "record", { OPENAI_API_KEY: "made-up-for-this-test" });
  assert.deepEqual(exactOf(await p.report(3)).map(outcomeOf), ["pass", "no-evidence", "no-evidence", "no-evidence"]);
});

test("a test file that hangs fails, and its source is not measured", async (t) => {
  const p = library(t, { mutation: true, coverage: { timeout: 0.5 } });
  p.write({ "boot.js": "for (;;);" });
  await p.expect(0, "record");
  const results = exactOf(await p.report(1));
  assert.deepEqual(results.map(outcomeOf), ["fail", ...Array(4).fill("no-evidence")]);
  assert.match(results[0].message, /did not finish in time/);
});

test("a tool that may not be installed fails the call", async (t) => {
  const p = library(t, { mutation: true, coverage: false });
  await p.expect(3, "record --no-install", { REPLAYGATE_CACHE_DIR: p.path("empty") });
  const [tests, mutation] = (await p.report(3)).results;
  assert.equal(tests.status, "pass");
  assert.match(mutation.message, /npm i -D @stryker-mutator\/core@/);
});

test("a new test that asserts nothing blocks with no recording, and a known one does not", async (t) => {
  const p = library(t);
  const file = "test/[id].test.js";
  const empty = (title) => `test("${title}", () => { double(1); });\n`;
  const run = "run --allow-unevaluable";
  await p.expect(0, run);
  p.write({ [file]: TEST + empty("old") });
  assert.match((await p.expect(1, run)).stdout, /test\.js:6 .*"old" asserts nothing/);
  await p.expect(3, "run --update-baseline");
  p.write({ [file]: `\n${TEST}${empty("old")}` });
  await p.expect(0, run);
  p.write({ [file]: TEST + empty("new") + empty("old") });
  await p.expect(1, run);
  p.write({ [file]: `${TEST}// replaygate-ignore every-test-asserts: must not throw\n${empty("new")}${empty("old")}` });
  await p.expect(0, run);
});

test("the judge is asked seven criteria, and a drop past the tolerance blocks above the threshold", async (t) => {
  const judge = await standIn(t, () => scoreOf(5));
  const p = library(t, { judge: { provider: "openai", model: "small" } });
  p.env = judge.env;
  await p.expect(0, "record");
  assert.equal(new Set(judge.requests.map(({ body }) => body.messages[1].content)).size, 7);
  assert.match(
    judge.requests[0].body.messages[1].content,
    /source src\/\[id\]\.js\n1\|import.*tests test\/\[id\]\.test\.js/s,
  );
  await p.expect(0, "run --update-baseline");
  judge.reply = ({ body }) => scoreOf(body.messages[1].content.includes("wrong value") ? 3 : 4);
  await p.expect(0, "record --force --only judge");
  assert.deepEqual(changesOf(await p.report(1)), ["src/[id].js judge(assertion-strength) regressed"]);
});
