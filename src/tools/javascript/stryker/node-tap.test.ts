import assert from "node:assert/strict";
import { test } from "node:test";
import { execute, project } from "../../../e2e/support/project.js";
import { idOf, nameOf, patternOf, tapReader, testAround } from "./node-tap.js";

const TESTS = String.raw`const { describe, it } = require("node:test");
  describe("suite", () => {
    it("a #1 (\\d)\nand more", () => {});
    it("parent", async (t) => { await t.test("child", () => { throw new Error("x\nnot ok 9 - quoted"); }); });
    it.skip("skipped", () => {});
  });
  it("a", () => {});`;

async function testsOf(p, ...flags) {
  const { stdout } = await execute(process.execPath, ["--test-reporter=tap", ...flags, p.path("a.js")]);
  const points = [];
  const read = tapReader((point) => points.push(point));
  for (const piece of stdout.match(/.{1,7}/gs)) read(piece);
  const suites = new Set(points.filter(({ isSuite }) => isSuite).map(({ path }) => idOf(path)));
  return new Map(points.map(({ path, passed }) => [testAround(path, suites), passed]).filter(([id]) => id));
}

test("this Node's TAP gives the tests that can run alone, and each one's pattern picks just it", async (t) => {
  const p = project(t, { "a.js": TESTS }, { linked: false });
  const tests = await testsOf(p);
  const [odd, ...others] = [...tests].map(([id, passed]) => `${nameOf(id)}: ${passed}`);
  assert.match(odd, /^suite a #1 \(\\d\).+and more: true$/);
  assert.deepEqual(others, ["suite parent: false", "a: true"]);
  for (const [id, passed] of tests)
    assert.deepEqual([...(await testsOf(p, `--test-name-pattern=${patternOf(id)}`))], [[id, passed]]);
});
