import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { canonical, toJson } from "../../core/basics/json.js";
import { sha256 } from "../../core/basics/sha256.js";
import { randomJson, seeded } from "../support/random.js";
import { dataPath, needsData } from "../support/shared-data.js";

test("canonical JSON gives the RFC 8785 vectors", needsData("rfc8785-jcs"), () => {
  const read = (...parts) => readFileSync(dataPath("rfc8785-jcs", ...parts), "utf8");
  const documents = readdirSync(dataPath("rfc8785-jcs", "input"));
  assert.equal(documents.length, 6);
  for (const name of documents) assert.equal(canonical(JSON.parse(read("input", name))), read("output", name), name);
  const numbers = [...read("numbers.csv").matchAll(/^([0-9a-f]+),(\S+)/gm)];
  assert.equal(numbers.length, 7);
  for (const [, bits, text] of numbers)
    assert.equal(canonical(Buffer.from(bits.padStart(16, "0"), "hex").readDoubleBE()), text);
});

test("canonical JSON reads back as the same value, whatever the order of its keys", () => {
  const random = seeded(1);
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  for (let round = 0; round < 2000; round++) {
    const value = randomJson(random);
    assert.deepEqual(JSON.parse(canonical(value)), value);
    assert.deepEqual(toJson(value), value);
    assert.equal(canonical(JSON.parse(JSON.stringify(value), reversed)), canonical(value));
  }
});

test("toJson refuses what JSON would lose, and takes objects of another realm", () => {
  const circular = {};
  circular.self = circular;
  for (const value of [
    { n: 1n },
    [Number.NaN],
    new Map([[1, 2]]),
    circular,
    Buffer.from("a"),
    new (class {
      #hidden = 1;
      peek() {
        return this.#hidden;
      }
    })(),
    () => 1,
    Promise.resolve(1),
  ]) {
    assert.throws(() => toJson(value), { code: "REPLAYGATE_INPUT" });
  }
  assert.deepEqual(toJson(runInNewContext("({ a: [1], at: new Date(0), gone: undefined })")), {
    a: [1],
    at: "1970-01-01T00:00:00.000Z",
  });
});

test("the portable SHA-256 equals Node's at every padding length", () => {
  for (let length = 0; length < 200; length++) {
    const text = `é😀\ud800${"x".repeat(length)}`.slice(length % 5);
    assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
  }
});
