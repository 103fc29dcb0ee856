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

test("include and exclude narrow the pairs, and sources without a test are listed", async (t) => {
  const suite = { name: "unit", pairs: "auto", include: "src/pay", exclude: ["**/old.js", "test/pay/slow*"] };
  const files = {
    ...pair("a"),
    ...pair("pay/b"),
    ...pair("pay/old"),
    ...pair("pay/slow"),
    "src/pay/bare.js": "export class C {}",
  };
  const p = project(t, { ...files, "src/far.js": "export class D {}", "unit.suite.json": suite });
  assert.deepEqual(await casesOf(p), ["src/pay/b.js"]);
  const { notes } = JSON.parse((await p.cli("run --format json")).stdout);
  assert.equal(notes.at(-1).message, "no test of its own was found for src/pay/bare.js, src/pay/slow.js");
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

test("on a large project init offers a subset, and replaces only its own unedited suite", async (t) => {
  const lines = (count) => "n = n + 1;\n".repeat(count);
  const p = project(t, { ...pair("big/a", lines(30_000)), ...pair("small/b", lines(5)), ...pair("small/c", lines(5)) });
  const offer =
    /should take about \d+ \w+ .*start with 2 pairs \(under a minute\), run: replaygate init --include '(.*?)'/s;
  const [, glob] = offer.exec((await p.expect(0, "init")).stdout);
  await p.expect(0, ["init", "--include", glob]);
  assert.deepEqual(await casesOf(p), ["src/small/b.js", "src/small/c.js"]);
  assert.match((await p.expect(2, "init --exclude src/big")).stderr, /Write "include" and "exclude" into the suite/);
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
    ["boot.cjs", 'console.log("1..0"); process.exit(0);', 1, /no test ran/],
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
