import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { CART_TEST, resultNamed, smallLibrary } from "../support/small-library.js";

const pair = (name, body = "") => ({
  [`src/${name}.js`]: `export function f(n) {\n${body}}`,
  [`test/${name}.test.js`]: `import "node:test"; import "${"../".repeat(name.split("/").length)}src/${name}.js";`,
});
const casesOf = async (p) =>
  JSON.parse((await p.expect(0, "list --format json")).stdout).suites[0].cases.map(({ id }) => id);

test("with include, a test that imports no source is run, since it may start one", async (t) => {
  const p = project(t, {
    ...pair("a"),
    ...pair("pay/b"),
    "test/command.test.js": 'import "node:test"; import "node:child_process";',
    "test/feature.test.js": 'import "node:test"; import "../src/a.js";',
    "unit.suite.json": { name: "unit", pairs: "auto", include: "src/pay" },
  });
  assert.deepEqual(await casesOf(p), ["src/pay/b.js", "test/command.test.js"]);
});

test("include and exclude narrow the sources, and the notes say what share is left", async (t) => {
  const suite = { name: "unit", pairs: "auto", include: "src/pay", exclude: ["**/old.js", "test/pay/slow*"] };
  const files = {
    ...pair("a"),
    ...pair("pay/b"),
    ...pair("pay/old"),
    ...pair("pay/slow"),
    "src/pay/bare.js": "export class C {}",
  };
  const p = project(t, { ...files, "src/far.js": "export class D {}", "unit.suite.json": suite });
  assert.deepEqual(await casesOf(p), ["src/pay/b.js", "src/pay/bare.js", "src/pay/slow.js"]);
  const { notes } = JSON.parse((await p.cli("run --format json")).stdout);
  assert.deepEqual(
    notes.map(({ message }) => message).filter((message) => /^(?:gated|not )/.test(message)),
    [
      "gated: 3 of 6 source files, 50% of the production lines",
      'not gated, because of the suite\'s "include" or "exclude": src/a.js, src/far.js, src/pay/old.js',
      'not run, because of the suite\'s "exclude": test/pay/slow.test.js',
    ],
  );
});

const BAD = [
  [{ include: "lib/**" }, /include "lib\/\*\*" matches no file/],
  [{ exclude: "!src/cart.js" }, /starts with "!"/],
  [{ exclude: "src" }, /has no source with a test/],
  [{ pairs: { "src/cart.js": "test/cart.test.js" }, include: "src" }, /go with "pairs": "auto"/],
  [{ runner: { command: "npm test" } }, /must hold \{tests\}/],
  [{ runner: "jasmin" }, /Did you mean "jasmine"/],
  [{ mutation: { stryker: "latest" } }, /must be a version of Stryker/],
  [{ mutation: { config: "none.json" } }, /mutation\.config "none\.json" is not a file/],
  [{ mutation: { report: "a.json", excludedMutations: [] } }, /has no effect on an imported/],
];
for (const [suite, message] of BAD) {
  test(`${JSON.stringify(suite)} is refused`, async (t) => {
    assert.match((await smallLibrary(t, suite).expect(2, "run")).stderr, message);
  });
}

test("on a large project init advises starting with the changed code, and replaces only its own unedited suite", async (t) => {
  const lines = (count) => "n = n + 1;\n".repeat(count);
  const p = project(t, { ...pair("big/a", lines(30_000)), ...pair("small/b", lines(5)), ...pair("small/c", lines(5)) });
  const { stdout } = await p.expect(0, "init");
  assert.match(stdout, /should take about \d+ hours .*record --since REF\n.*record --shard I\/N/s);
  assert.match((await p.expect(0, "init --include src/small")).stdout, /Gated: 2 of 3 source files, 0% of/);
  assert.deepEqual(await casesOf(p), ["src/small/b.js", "src/small/c.js"]);
  assert.match((await p.expect(2, "init --exclude src/big")).stderr, /Write "include" and "exclude" into the suite/);
});

test("init writes a suite where no test has the name of a source, and says what it leaves out", async (t) => {
  const p = project(t, {
    "package.json": { scripts: { test: "mocha" } },
    "index.js": 'module.exports = require("./lib/app.js");',
    "lib/app.js": "exports.start = () => 1;",
    "examples/hello.js": 'require("..").start();',
    "test/starting.js": 'it("starts", () => require("..").start());',
    "test/slow/stopping.js": 'it("stops", () => require("../..").start());',
  });
  assert.deepEqual(
    (await p.expect(0, "init")).stdout
      .split("\n")
      .slice(0, 5)
      .map((line) => line.replace(/ Wrong.*/, "")),
    [
      "Wrote unit.suite.json.",
      "Gated: 2 of 2 source files, 100% of the production lines.",
      "Not run, because the test script or the runner's settings pass over them: test/slow/stopping.js.",
      "Left out as not production code: 1 example (examples/hello.js).",
      "1 test file is run by mocha.",
    ],
  );
  assert.deepEqual(await casesOf(p), ["index.js", "lib/app.js", "test/starting.js"]);
});

test("any command runs a pair's tests, and the files that it names are inputs", async (t) => {
  const p = smallLibrary(
    t,
    { runner: { command: "node --test-reporter=tap -r ./boot.cjs {tests}" }, coverage: false },
    { "boot.cjs": "" },
  );
  for (const [file, text, code, message] of [
    ["boot.cjs", "", 0, /^1 test passed/],
    [
      "test/cart.test.js",
      'import "../src/cart.js"; import { test } from "node:test"; test("adds", () => { throw 1; });',
      1,
      /failed: "adds"/,
    ],
    ["boot.cjs", 'throw new TypeError("no boot");', 1, /exit code 1, TypeError: no boot/],
    ["boot.cjs", 'console.log("1..0"); process.exit(0);', 1, /has no test/],
    ["boot.cjs", "process.exit(127);", 3, /did not start/],
    ["boot.cjs", "process.exit(0);", 0, /the test command succeeded/],
  ]) {
    p.write({ [file]: text });
    await p.cli("record");
    assert.match(resultNamed(await p.report(code, "--case src/cart.js"), "tests-pass").message, message);
    if (file !== "boot.cjs") p.write({ [file]: CART_TEST });
  }
});

test("a silenced test shows in the report of a pair that passes", async (t) => {
  const silenced = `${CART_TEST}// replaygate-ignore every-test-asserts: later\ntest("b", () => { total(1); });`;
  const p = smallLibrary(t, { coverage: false }, { "test/cart.test.js": silenced });
  await p.expect(0, "record");
  assert.match((await p.expect(0, "run")).stdout, /left unchecked\n.*every-test-asserts.*1 silenced by a comment/s);
});
