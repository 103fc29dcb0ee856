import assert from "node:assert/strict";
import { test } from "node:test";
import { tableLines } from "./columns.js";

const paint = (colour, text) => `<${colour}>${text}</>`;

for (const [name, rows, layout, lines] of [
  ["no rows give no lines", [], {}, []],
  [
    "no line ends in spaces",
    [
      ["a", "bbb"],
      ["cc", ""],
    ],
    {},
    ["a   bbb", "cc"],
  ],
  [
    "figures line up on the right",
    [
      ["a", "1"],
      ["b", "100"],
    ],
    { isRight: (at) => at > 0 },
    ["a    1", "b  100"],
  ],
  [
    "a wide character takes two cells",
    [
      ["質問", "x"],
      ["abc", "y"],
    ],
    {},
    ["質問  x", "abc   y"],
  ],
  ["a column keeps its least width", [["a", "b"]], { least: [3] }, ["a    b"]],
  [
    "colour takes no room",
    [
      [{ text: "a", colour: "red" }, "x"],
      ["bb", "y"],
    ],
    { paint },
    ["<red>a</>   x", "bb  y"],
  ],
]) {
  test(name, () => assert.deepEqual(tableLines(rows, layout), lines));
}
