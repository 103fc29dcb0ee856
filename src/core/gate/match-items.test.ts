import assert from "node:assert/strict";
import { test } from "node:test";
import { parseFunction } from "./function-items.js";
import { matchItems } from "./match-items.js";

const read = (functions) => Object.entries(functions).map(([name, text]) => parseFunction(name, text));
const [LINE, BRANCH, OTHER_TOOL] = [{ unit: "line" }, { unit: "branch" }, { isSameTool: false }];

for (const [name, before, now, expected, rules] of [
  ["a lost and a mended item", { f: "1 +a -b" }, { f: "1 -a +b" }, "lost a, mended 1"],
  ["one that is switched off", { f: "1 +a -b" }, { f: "2 ~a ~b" }, "lost a"],
  ["twins that swap in unchanged code", { f: "1 +a -a" }, { f: "1 -a +a" }, "lost a, mended 1"],
  ["twins that swap in edited code", { f: "1 +a -a" }, { f: "2 -a +a" }, ""],
  ["a twin that another tool adds", { f: "1 +a" }, { f: "1 -a +a" }, "", OTHER_TOOL],
  ["a twin that an edit adds", { f: "1 +a" }, { f: "2 -a +a" }, "fresh a"],
  ["a renamed function", { f: "1 +a +b" }, { g: "1 +a -b" }, "lost b"],
  ["functions that swap their names", { f: "1 +a", g: "2 -a" }, { f: "2 -a", g: "1 +a" }, ""],
  ["functions with the same code", { f: "1 +a", g: "1 -a" }, { g: "1 -a" }, ""],
  ["a copy of a function", { f: "1 +a" }, { f: "1 +a", g: "1 -a" }, "fresh a"],
  ["a mutant on an edited line", { f: "1 +a.x" }, { f: "2 -a.y -b.y" }, "lost a.y, fresh b.y"],
  ["a line, which has no kin", { f: "1 +a.x" }, { f: "2 -a.y" }, "fresh a.y", LINE],
  ["new ids in unchanged code that was sound", { f: "1 +a" }, { f: "1 +a -b +c" }, "lost b"],
  ["the same for lines", { f: "1 +a" }, { f: "1 +a !b" }, "lost b", LINE],
  ["the same from another tool", { f: "1 +a" }, { f: "1 +a -b" }, "", OTHER_TOOL],
  ["a new layout, by what the mutants change", { f: "1 +a.x -b.x" }, { f: "1 -a.y +b.y" }, "lost a.y, mended 1"],
  ["wholly new ids, as many open as before", { f: "1 +a -b" }, { f: "1 -c +d" }, ""],
  ["wholly new ids, and one more open", { f: "1 +a -b" }, { f: "1 -c -d" }, "lost d"],
  ["lines that a new layout splits", { f: "1 +a.x +e !b" }, { f: "1 !a.y +e !c !d" }, "", LINE],
  ["a function that was deferred", { f: "1 deferred" }, { f: "1 -a" }, ""],
  ["one that was deferred and is edited", { f: "1 deferred" }, { f: "2 -a" }, "fresh a"],
  ["a function that no longer runs", { f: "1 +a !b" }, { f: "1 !uncounted" }, "lost uncounted", LINE],
  ["one that loses the line that it had", { f: "1 +a !b" }, { f: "1 !a !b" }, "lost a", LINE],
  ["one that never ran", { f: "1 !a" }, { f: "1 !uncounted" }, "", LINE],
  ["a lost branch", { f: "1 +a +a" }, { f: "1 +a -a" }, "lost a", BRANCH],
  ["a branch that V8 had merged", { f: "1 +a -c" }, { f: "1 +a -b -c" }, "lost b", BRANCH],
  ["branches whose order changes", { f: "1 +a -a" }, { f: "1 -a +a" }, "", BRANCH],
  ["branches of an inner function", { f: "1 +a" }, { f: "1 +a +b -b" }, "", BRANCH],
  ["branches in a block that now runs", { f: "1 +a +d -b" }, { f: "1 +a +b -c" }, "mended 1", BRANCH],
  ["the same where V8 merges the block", { f: "1 +a +d -b" }, { f: "1 +a -c" }, "", BRANCH],
  ["branches of a function that had none", { f: "1" }, { f: "1 -a" }, "", BRANCH],
  ["another tool's branches", { f: "1 +a" }, { f: "1 -a" }, "", { ...BRANCH, ...OTHER_TOOL }],
  ["another tool's lost mutant", { f: "1 +a" }, { f: "1 -a" }, "lost a", OTHER_TOOL],
  ["extracted lines", { f: "1 +a +b -c" }, { f: "2 +a", g: "3 -b -c +d" }, "lost b, fresh d"],
  ["inlined lines", { f: "1 +a", g: "2 +b -c" }, { f: "3 +a +b -c" }, ""],
  ["lines that are extracted twice", { f: "1 -b -c" }, { g: "2 -b -c", h: "3 -b -c" }, "fresh b, fresh c"],
  ["one line in common", { f: "1 +a +a +b" }, { g: "2 -a +c" }, "fresh a, fresh c"],
]) {
  test(`${name}: ${expected || "nothing"}`, () => {
    const matches = matchItems(read(before), read(now), {
      unit: "mutant",
      isSameTool: true,
      ...rules,
    });
    const words = matches.flatMap(({ lost, mended, fresh }) => [
      ...lost.map(({ id }) => `lost ${id}`),
      ...(mended === 0 ? [] : [`mended ${mended}`]),
      ...fresh.map(({ id }) => `fresh ${id}`),
    ]);
    assert.equal(words.join(", "), expected);
  });
}
