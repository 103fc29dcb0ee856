// Recordings of whole pairs, as the first format stored them, keep their own rules for staleness and moves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { outcomeOf } from "../support/verdicts.js";

const shop = (t) => project(t, {}, { fixture: "frozen/shop" });
const ofCart = (report, assertion) =>
  report.results.find((result) => result.case === "src/cart.js" && result.assertion === assertion);

/** The judge is left out, since its recordings here hold only for the exact text. */
const recordTools = (p) => p.expect(0, "record --only coverage,mutation --no-install", { PATH: "" });

function moveCart(p, testFile = "lib/deep/basket.test.js") {
  p.write({
    "lib/deep/basket.js": p.read("src/cart.js").replace("./money.js", "../../src/money.js"),
    [testFile]: p.read("test/cart.test.js").replace("../src/cart.js", "./basket.js"),
  });
  for (const file of ["src/cart.js", "test/cart.test.js"]) p.remove(file);
  p.edit("unit.suite.json", '"src/cart.js": "test/cart.test.js"', `"lib/deep/basket.js": "${testFile}"`);
}

const EDITS = [
  ["the source", "src/cart.js", "quantity < 1", "quantity < 2", "stale"],
  ["a test", "test/cart.test.js", "2160", "2161", "stale"],
  ["a function of an import that the tests never call", "src/money.js", "cents < 0", "cents < 1", "stale-import"],
  ["the form of an import", "src/cart.js", "money.js", "money", "stale"],
  ["a comment that Stryker reads", "src/cart.js", /^/, "// Stryker disable all\n", "stale"],
  ["the type of the package", "package.json", '"module"', '"commonjs"', "stale"],
  ["a file that the pair does not import", "src/shipping.js", "5000", "5001", "pass"],
  ["a comment", "src/money.js", "Amounts", "Sums", "pass"],
];
for (const [what, file, from, to, expected] of EDITS) {
  test(`an edit to ${what} gives ${expected}`, async (t) => {
    const p = shop(t);
    p.edit(file, from, to);
    const report = await p.report(expected === "pass" ? 0 : 3, "--case src/cart.js");
    for (const assertion of ["tests-pass", "mutation-score", "coverage(lines)"])
      assert.equal(outcomeOf(ofCart(report, assertion)), expected, assertion);
  });
}

test("after a change of layout no call is made, and survivors are on today's lines", async (t) => {
  const p = shop(t);
  const linesOf = async () =>
    ofCart(await p.report(0, "--case src/cart.js"), "mutation-score").findings.map(({ line }) => line);
  const before = await linesOf();
  p.write({ "src/cart.js": `\n\n${p.read("src/cart.js").replaceAll('"', "'")}` });
  assert.match((await recordTools(p)).stdout, /Recorded 0 calls/);
  assert.notDeepEqual(before, []);
  assert.deepEqual(
    await linesOf(),
    before.map((line) => line + 2),
  );
});

test("a moved pair is `moved` before and after record, and no call is made", async (t) => {
  const p = shop(t);
  moveCart(p);
  const report = await p.report(0, "--case lib/deep/basket.js");
  assert.deepEqual([...new Set(report.diff.map(({ movedFrom }) => movedFrom))], ["src/cart.js"]);
  assert.match((await recordTools(p)).stdout, /Recorded 0 calls; 6 still fresh/);
  assert.deepEqual(await p.report(0, "--case lib/deep/basket.js"), report);
  assert.ok(!Object.keys(p.store()).some((path) => path.includes("src-cart")));
});

test("a pair whose test gets another ending in a move is stale", async (t) => {
  const p = shop(t);
  moveCart(p, "lib/deep/basket.spec.js");
  assert.equal((await p.report(3, "--case lib/deep/basket.js")).results[0].cause, "stale");
});
