import assert from "node:assert/strict";
import { test } from "node:test";
import { parseArguments } from "./arguments.js";

const flags = { out: { short: "o", value: "F" }, globs: { value: "G", takesWords: true }, on: {} };
const parsed = (line) => Object.fromEntries(parseArguments("c", { flags, takesNoPath: true }, line.split(" ")).given);

test("short flags, and a flag of several words", () => {
  for (const line of ["-o a=b", "-oa=b", "-o=a=b"]) assert.deepEqual(parsed(line), { out: ["a=b"] });
  assert.deepEqual(parsed("--globs a !b -o -1 --on"), { globs: ["a", "!b"], out: ["-1"], on: [] });
  assert.throws(() => parsed("--globs -o a"), /--globs needs a value/);
  assert.throws(() => parsed("-o a --out b"), /given twice/);
  assert.throws(() => parsed("-x"), /no flag -x/);
  assert.throws(() => parsed("-kplain-looking-key"), /no flag -k\. See/);
  assert.throws(() => parsed("-globs"), /no flag -globs\. Did you mean --globs/);
  assert.throws(() => parsed("--on secret"), /: word 2 after "c" belongs to no flag/);
});

test("an optional value needs =, and what follows -- is a path", () => {
  const command = { flags: { ...flags, some: { value: "S", isValueOptional: true } }, operands: "FILE..." };
  const read = (line) => {
    const { given, paths } = parseArguments("c", command, line.split(" "));
    return { ...Object.fromEntries(given), paths };
  };
  assert.deepEqual(read("--some a"), { some: [], paths: ["a"] });
  assert.deepEqual(read("--some=a --out=--b"), { some: ["a"], out: ["--b"], paths: [] });
  assert.deepEqual(read("--globs a b -- --on -"), { globs: ["a", "b"], paths: ["--on", "-"] });
  for (const line of ["--some=", "--out", "--out --on", "-o="]) assert.throws(() => read(line), /needs a value/);
  assert.throws(() => read("--on=1"), /--on takes no value/);
  assert.throws(() => read("-"), /no flag -\./);
  assert.throws(() => read("--constructor=key"), /no flag --constructor\./);
});
