import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFinds, typeUnder } from "../../e2e/support/marked-samples.js";
import { labelled } from "./labels.js";

const PINS = [labelled("t", "pin", String.raw`\d{4}`, (found) => found !== "0000")];

test("a value follows its name in code, data and markup", () => {
  const joins = [
    "=",
    ": ",
    " == ",
    " := ",
    " => ",
    "：",
    '": "',
    "': '",
    '"]="',
    ":** ",
    "**: `",
    ">",
    " | ",
    ": str = '",
    ":string =",
    " ",
    " #",
    ", ",
    ": *",
    ": “",
    '", "value": "',
    "\n  value: ",
  ];
  assertFinds(
    PINS,
    "t",
    joins.map((join) => `PIN${join}«1234»`),
  );
});

test("a value follows its name in a sentence", () => {
  const joins = [
    " is ",
    " is: ",
    " is now ",
    " was ",
    " lautet ",
    " to ",
    " reset to ",
    " has been set to ",
    " was changed to ",
    ":\n\n",
    " for the door is ",
    " of Ann: ",
    " on file was ",
  ];
  assertFinds(
    PINS,
    "t",
    joins.map((join) => `pin${join}«1234»`),
  );
});

test("other text is left, and so is a value that is not accepted", () => {
  assertFinds(PINS, "t", ["pin1234", "pin and 1234", "pin for a\nb is 1234", "pin: 0000", "name: 1234"]);
  assertFinds([labelled("t", "pin", "0+")], "t", ["pin: «0000»"]);
});

test("in JSON, the key ends in the name and the value is matched whole", () => {
  const members = [
    ["doorPin", "1234"],
    ["pins", "1234"],
    ["pinned", "1234"],
    ["pin", "12345"],
    ["pin", "a1234"],
    ["pin", "0000"],
  ];
  assert.deepEqual(
    members.map((member) => typeUnder(PINS, ...member)),
    ["t", "t", undefined, undefined, undefined, undefined],
  );
  assert.equal(PINS[0].since, 2);
});
