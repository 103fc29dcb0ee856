import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { oneLine } from "../../core/basics/text.js";
import { TEST_DAMAGES } from "../../features/calibrate/fitting-damages.js";
import { damageTests } from "../../features/calibrate/test-damage.js";
import { REPO } from "../support/shared-data.js";

const inTest = (body) => `it("a", async (t) => { ${body} });`;

/** An assertion, then what is left of it when it is stripped, and when it is weakened. */
const ASSERTIONS = [
  ["expect(f(1)).toEqual({ a: 1 });", "f(1);", "expect(f(1)).toBeDefined();"],
  ["await expect(f()).resolves.toBe(1);", "f();", "await expect(f()).resolves.toBeDefined();"],
  ["expect(() => f()).toThrow(RangeError);", "", "expect(() => f()).toThrow();"],
  ["expect(a).not.toBe(1);", "", "expect(a).not.toBe(1);"],
  ["expect(f()).to.deep.equal([1]);", "f();", "expect(f()).to.exist;"],
  ["expect(a).to.be.true;", "", "expect(a).to.be.true;"],
  ["expect(f).to.throw(TypeError);", "", "expect(f).to.throw();"],
  ["f().should.equal(1);", "", "f().should.exist;"],
  ["assert.deepStrictEqual(a ?? b, 1);", "", "assert.ok((a ?? b) !== undefined);"],
  ["await assert.rejects(f(), /no/);", "", "await assert.rejects(f());"],
  ["assert(f());", "f();", "assert(f());"],
  ["t.assert.equal(f(), 1);", "f();", "t.assert.ok(f() !== undefined);"],
  ["t.is(f(), 1);", "f();", "t.is(f() !== undefined, true);"],
  ["if (a) assert.equal(a, 1); else b();", "if (a) {} else b();", "if (a) assert.ok(a !== undefined); else b();"],
  ["a.map((b) => (expect(b).toBe(1)));", "a.map((b) => {});", "a.map((b) => (expect(b).toBeDefined()));"],
  ['f("expect(a).toBe(1)", /assert(a)/);', ...Array(2).fill('f("expect(a).toBe(1)", /assert(a)/);')],
];
for (const [given, stripped, weakened] of ASSERTIONS) {
  test(`stripped and weakened: ${given}`, () => {
    const after = (damage) => oneLine(damageTests(damage, inTest(given), "a.test.ts"));
    assert.deepEqual(
      [after("strip-assertions"), after("weaken-matchers")],
      [stripped, weakened].map(inTest).map(oneLine),
    );
  });
}

const FILES = [
  ["strip-assertions", 'const { equal: eq } = require("node:assert");\neq(a, 1);\nb();', /assert"\); b\(\);$/],
  ["weaken-matchers", 'import { equal } from "assert"; equal(a, 1);', /equal\(a !== undefined, true\);$/],
  ["drop-error-tests", `${inTest("assert.throws(f);")}\n${inTest("g();")}`, /^it\("a", async \(t\) => \{ g/],
  ["drop-error-tests", inTest("try { f(); } catch (e) { expect(e.code).toBe(1); }"), /^$/],
  ["drop-error-tests", inTest("expect(f).not.toThrow();"), /not\.toThrow/],
  ["drop-tests", `describe("g", () => { ${inTest("longer();")} ${inTest("f();")} });`, /^(?!.*longer).* f\(\)/],
  [
    "drop-tests",
    'test("a", async (t) => { await t.test("b", () => f()); await t.test("c", () => gg()); });',
    /^(?!.*gg).*"b"/,
  ],
  ["middle-values", inTest('f(0, -1, "", [], a[0], "b");'), /f\(37, 37, "sample", \[37, 37, 37\], a\[0\], "b"\)/],
  [
    "blank-titles",
    'describe("g", () => { it.each([1])(`b`, () => f("c")); });',
    /"test 1".*\("test 2", \(\) => f\("c"\)/,
  ],
  [
    "add-flakiness",
    'it("a", () => ({}));',
    /async \(\) => \{ await new Promise.*Math\.random.*return \(\{\}\); \}\);$/,
  ],
  ["add-flakiness", 'it.skip("a", () => f());', /^it\.skip\("a", \(\) => f\(\)\);$/],
  ["chain-tests", `f();\n${inTest("")}\n${inTest("")}`, /^f\(\); let testsRun = 0; it.*!== 0.*!== 1/],
  [
    "gut-tests",
    'it("a", function () { f(); }); it("b", () => f());',
    /^it\("test 1", function \(\) \{\}\); it\("test 2", \(\) => \{\}\);$/,
  ],
];
for (const [damage, text, pattern] of FILES) {
  test(`${damage}: ${oneLine(text)}`, () => assert.match(oneLine(damageTests(damage, text, "a.test.js")), pattern));
}

test("a file that cannot be read is unevaluable", () => {
  assert.equal(damageTests("gut-tests", "it(", "a.test.js").cause, "malformed");
  assert.equal(damageTests("gut-tests", "pass", "test_a.py").cause, "no-evidence");
});

test("every damage leaves this project's own tests readable", () => {
  const files = readdirSync(join(REPO, "src"), { recursive: true }).filter((file) => file.endsWith(".test.ts"));
  for (const file of files) {
    const text = readFileSync(join(REPO, "src", file), "utf8");
    for (const damage of TEST_DAMAGES) assert.equal(damageTests(damage, text, file).message, undefined);
  }
});
