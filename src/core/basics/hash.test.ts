import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { ABSENT, hashValue, shortHash, shortValueHash } from "./hash.js";

test("a value's hash names its scheme, and is taken of canonical JSON", () => {
  const ports = { sha256: (text) => `<${text}>` };
  assert.equal(hashValue(ports, { b: /x/, a: [1] }), 'json-sha256:<{"a":[1],"b":{"$RegExp":"/x/"}}>');
});

test("a value's short hash is taken of the same text", () =>
  assert.equal(shortValueHash({ sha256: (text) => text }, { b: 2n, a: 1 }), '{"a":1,"b":{'));

test("a short hash is the first twelve digits", () => assert.equal(shortHash(memoryPorts(), "abc"), "ba7816bf8f01"));

test("a missing file has the hash that stored recordings use", () => assert.equal(ABSENT, "absent"));
