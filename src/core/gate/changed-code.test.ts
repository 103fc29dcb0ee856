import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeChangedCode } from "./changed-code.js";
import { parseFunction } from "./function-items.js";
import { matchItems } from "./match-items.js";

function judge(before, now, unit, threshold = 0.6) {
  const read = (functions) =>
    Object.entries(functions).map(([name, text]) => parseFunction(name, text, ["first", "second"]));
  return judgeChangedCode(
    matchItems(read(before), read(now), { unit, isSameTool: true, donorsOf: () => [] }),
    unit,
    threshold,
  );
}

const SOUND = "1 +a.1";

for (const [name, unit, before, now, blocks] of [
  ["one survivor", "mutant", SOUND, "2 +a.1 -b.2", false],
  ["two survivors", "mutant", SOUND, "2 +a.1 -b.2 -c.2", true],
  ["one mutant that no test reaches", "mutant", SOUND, "2 +a.1 !b.2", true],
  ["mutants that a comment switches off", "mutant", SOUND, "2 +a.1 ~b.2 ~c.2 +d.2", false],
  ["exactly the threshold", "line", SOUND, "2 +a.1 +b +c +d !e !f", false],
  ["one uncovered line", "line", SOUND, "2 +a.1 +b !c", true],
  ["two branches", "branch", SOUND, "2 +a.1 -b -c", false],
  ["three branches", "branch", SOUND, "2 +a.1 -b -c -d", true],
  ["one line more in a function that was never tested", "mutant", "1 !a.1", "2 !a.1 !b.2 !c.2", false],
  ["two lines more", "mutant", "1 !a.1", "2 !a.1 !b.2 !c.3", true],
  ["one line more in a function that was partly tested", "line", "1 +a !b", "2 +a !b !c", true],
  ["a first line in a function that had none", "line", "1", "2 !a", true],
  ["half of an untested function replaced", "line", "1 !a !b !c !d !x", "2 !a !b !e !f", false],
  ["more than half", "line", "1 !a !b !c !d", "2 !a !e !f", true],
  ["a small edit that adds a miss", "line", "1 +a +b +c !d +x", "2 +a +b +c !e !f", true],
  ["one weak line replaced", "mutant", "1 +a.1 -b.1 -c.1", "2 -d.2 -e.2", false],
  ["a renaming throughout", "line", "1 +a !b !c", "2 +d !e !f", false],
  ["a rewrite", "line", "1 +a !b !c", "2 !d +e !f", true],
  ["the first test of a file that no test loaded", "line", "1 !uncounted", "2 +a !b !c", false],
  ["that file only loaded", "line", "1 !uncounted", "2 !a !b !c", true],
]) {
  test(`${name} ${blocks ? "blocks" : "passes"}`, () => {
    assert.equal(judge({ f: before }, { f: now }, unit).problem !== undefined, blocks);
  });
}

test("the figures are those of the changed code, with nothing forgiven", () => {
  assert.deepEqual(judge({ f: SOUND }, { f: "2 +a.1 +b.2 -c.2 -d.2 -e.2" }, "mutant"), {
    changedCode: { unit: "mutant", sound: 1, total: 4, findings: ["first", "second"] },
    problem: "the changed code has 1 of 4 mutants detected (25%), minimum 60%",
  });
  assert.match(judge({}, { f: "2 -a -b -c" }, "branch").problem, /0 of 3 branches covered/);
  assert.deepEqual(judge({ f: SOUND }, { f: "2 +a.1" }, "mutant"), {});
});

test("a new function that no test executes blocks beside any amount of tested code", () => {
  const now = { f: "1 +a +b +c +d +e +f !g", g: "2 !x", h: "3" };
  assert.equal(judge({}, now, "line").problem, "no test executes the new code in g");
  assert.equal(judge({}, now, "line", 0).problem, undefined);
});

test("a function that is extracted from untested code is not such a function", () => {
  assert.equal(judge({ f: "1 !a !b" }, { g: "2 !x !y !a !b", h: "3 +c +d +e +f" }, "line").problem, undefined);
});
