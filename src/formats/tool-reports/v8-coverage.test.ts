import assert from "node:assert/strict";
import { test } from "node:test";
import { mergeV8Coverage } from "./v8-coverage.js";

/** A process is the ranges of one function, each written as `START-END:COUNT`. */
function processOf(text, url = "file:///a.js", lineLengths = undefined) {
  const ranges = text.split(" ").map((word) => {
    const [startOffset, endOffset, count] = word.split(/[-:]/).map(Number);
    return { startOffset, endOffset, count };
  });
  const functions = [{ functionName: "f", isBlockCoverage: ranges[0].count > 0, ranges }];
  return { result: [{ url, functions }], ...(lineLengths && { "source-map-cache": { [url]: { lineLengths } } }) };
}

const missedIn = ({ result }) =>
  result[0].functions
    .flatMap(({ ranges }) => ranges.filter(({ count }) => count === 0))
    .map(({ startOffset, endOffset }) => `${startOffset}-${endOffset}`)
    .join(" ");

for (const [name, processes, missed] of [
  ["a block inside one that another process missed", ["0-99:1 10-50:0", "0-99:2 10-50:1 20-30:0"], "20-30"],
  ["blocks that overlap", ["0-99:1 10-50:0", "0-99:1 30-70:0"], "30-50"],
  ["blocks that one process ran", ["0-99:1 10-50:0", "0-99:1 50-70:0"], ""],
  ["blocks that touch", ["0-99:1 10-50:0", "0-99:1 10-30:0 30-50:0"], "10-50"],
  ["a function that one process called", ["0-99:0", "0-99:1 10-50:0"], "10-50"],
  ["a function that none called", ["0-99:0", "0-99:0"], "0-99"],
]) {
  test(`${name}: misses ${missed || "nothing"}, in any order`, () => {
    for (const order of [processes, processes.toReversed()])
      assert.deepEqual(mergeV8Coverage(order.map((text) => processOf(text))).map(missedIn), [missed]);
  });
}

test("a file that was compiled in two ways is kept apart, and packages are left out", () => {
  const merged = mergeV8Coverage([
    processOf("0-99:1 10-50:0", "file:///a.ts", [99]),
    processOf("0-99:1 50-70:0", "file:///a.ts", [9, 90]),
    processOf("0-99:0", "file:///node_modules/b.js"),
    processOf("0-99:0", "node:fs"),
  ]);
  assert.deepEqual(merged.map(missedIn), ["10-50", "50-70"]);
  assert.deepEqual(merged[0]["source-map-cache"], { "file:///a.ts": { lineLengths: [99] } });
});
