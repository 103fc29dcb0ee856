import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { canonical } from "../basics/json.js";
import { readReasons, writeReason } from "./reasons.js";

const KEY = { suite: "s", case: "c", assertion: "a" };
const REASON = {
  reason: "moved",
  accepted: [KEY, { ...KEY, variant: "v", entry: { kind: "exact", status: "fail", hash: "h" }, excuses: ["waived"] }],
};
const digestOf = (reason) => memoryPorts().sha256(canonical(reason)).slice(0, 12);

test("a reason reads back as it was written, unless the base has it", () => {
  const ports = memoryPorts();
  const earlier = writeReason(ports, { reason: "earlier", accepted: [] });
  writeReason(ports, REASON);
  assert.deepEqual(readReasons(ports, new Set([earlier])), [{ formatVersion: 1, ...REASON }]);
});

for (const [words, name] of [
  ["moved", "moved"],
  ["Refunds moved!", "refunds-moved"],
  ["refunds moved to the billing service last week", "refunds-moved-to-the-billing-service-las"],
  ["???", "x"],
]) {
  test(`the file for "${words}" is named by its first words and its content`, () => {
    const [ports, reason] = [memoryPorts(), { ...REASON, reason: words }];
    const path = `reasons/${name}-${digestOf(reason)}.json`;
    assert.deepEqual([writeReason(ports, reason), [...ports.stored.keys()]], [path, [path]]);
  });
}

test("the same reason gets a new file each time", () => {
  const [ports, stem] = [memoryPorts(), `reasons/moved-${digestOf(REASON)}`];
  const paths = [1, 2, 3].map(() => writeReason(ports, REASON));
  assert.deepEqual(paths, [`${stem}.json`, `${stem}-2.json`, `${stem}-3.json`]);
});

for (const [content, problem] of [
  ["{", "it is not JSON with a formatVersion."],
  ['{"formatVersion":1,"reason":"","accepted":[]}', "reason must be text that is not empty."],
  ['{"formatVersion":1,"reason":"a","accepted":[{}]}', "accepted[0].suite is missing. Give text that is not empty."],
]) {
  test(`${content} is refused with its path`, () => {
    const ports = memoryPorts();
    ports.stored.set("reasons/a.json", content);
    assert.throws(() => readReasons(ports, new Set()), {
      code: "REPLAYGATE_INPUT",
      message: `.m2aitestkit/reasons/a.json is not a readable reason. Restore or delete it: ${problem}`,
    });
  });
}

test("a reason keeps an entry's functions", () => {
  const ports = memoryPorts();
  const entry = { kind: "exact", status: "fail", hash: "h", functions: { f: "1 +a -b" }, score: 0.5 };
  writeReason(ports, { reason: "meant", accepted: [{ ...KEY, entry }] });
  assert.deepEqual(readReasons(ports, new Set())[0].accepted, [{ ...KEY, entry }]);
});
