import assert from "node:assert/strict";
import { test } from "node:test";
import { buildReport } from "../report.js";
import { isInShard, mergeShards, shardValidator } from "./shards.js";

for (const [text, index, count] of [
  ["1/1", 1, 1],
  ["2/4", 2, 4],
  ["1000/9999", 1000, 9999],
]) {
  test(`${text} is a shard`, () => assert.deepEqual(shardValidator(text, "--shard"), { index, count }));
}

for (const value of ["0/4", "5/4", "2", "x2/4", "2/4x", "1/10000", "", ["2/4"]]) {
  test(`${JSON.stringify(value)} is no shard`, () =>
    assert.throws(() => shardValidator(value, "--shard"), {
      code: "REPLAYGATE_INPUT",
      message: "--shard must be I/N with I from 1 to N, as in 2/4.",
    }));
}

test("a case lies in the one shard that the first eight digits of its names' hash give", () => {
  const hashes = { '["s","a"]': "0000001a1", '["s","b"]': "0000001b1", '["t","a"]': "0000001c1" };
  const ports = { sha256: (text) => hashes[text] };
  const shardsOf = (suite, id) =>
    [1, 2, 3].filter((index) => isInShard(ports, { index, count: 3 }, { suite, case: id }));
  assert.deepEqual([shardsOf("s", "a"), shardsOf("s", "b"), shardsOf("t", "a")], [[3], [1], [2]]);
});

const PARTS = { results: [], diff: [], notes: [], policy: {} };
const part = (name, shard, more = {}) => ({
  name,
  report: { ...PARTS, shard: shard && { count: 2, run: "r", ...shard }, ...more },
});
const FIRST = part("a.json", { index: 1 });

for (const [parts, message] of [
  [[FIRST, part("b.json")], "b.json is not a shard's report. Make each with: replaygate run --shard I/N"],
  [[FIRST, part("b.json", { index: 2, count: 3 })], "b.json is one of 3 shards, and a.json one of 2."],
  [
    [FIRST, part("b.json", { index: 2, run: "other" })],
    "b.json and a.json are of different runs: their cases, baselines or flags differ.",
  ],
  [[FIRST, part("b.json", { index: 1 })], "a.json and b.json are both shard 1/2."],
  [[FIRST], "there is no report of shard 2/2, so there is no verdict. See why it failed."],
  [
    [part("b.json", { index: 2, count: 3 })],
    "there is no report of shard 1/3, 3/3, so there is no verdict. See why it failed.",
  ],
]) {
  test(`merging is refused: ${message}`, () =>
    assert.throws(() => mergeShards(parts), { code: "REPLAYGATE_INPUT", message }));
}

const merged = (first, second) =>
  mergeShards([part("a.json", { index: 1 }, first), part("b.json", { index: 2 }, second)]);
const key = (id) => ({ suite: "s", case: id, assertion: "a" });

test("empty shards give an empty report", () =>
  assert.deepEqual(merged({}, {}), buildReport({ ...PARTS, suites: [] })));

test("shards give the report of one run, in order and with nothing twice", () => {
  const partsOf = (...ids) => ({
    results: ids.map((id) => ({ ...key(id), status: "fail" })),
    diff: ids.map((id) => ({ ...key(id), change: "known" })),
    notes: ["shared", ...ids].map((message) => ({ suite: "s", message })),
    policy: { strict: true },
    suites: [...ids, "s"].map((name) => ({ name })),
    base: { ref: "main", weakenings: ids.map((id) => ({ ...key("c"), assertion: id, change: "removed" })) },
    usage: ids.map((id) => ({ ...key(id), calls: 1 })),
    attachments: {
      sources: ids.map((id) => ({ ...key(id), text: "source" })),
      outputs: ids.map((id) => ({ ...key(id), text: "output" })),
    },
  });
  assert.deepEqual(merged(partsOf("b"), partsOf("a")), buildReport(partsOf("a", "b")));
});

for (const sort of ["sources", "outputs"]) {
  test(`only ${sort} are attached where only those were asked for, though a shard has none`, () => {
    const attachments = { [sort]: [key("a")] };
    assert.deepEqual(merged({ attachments }, {}).attachments, attachments);
  });
}

test("flips that no shard could judge are tested together", () => {
  const FLIP = { ...key("a"), change: "flipped", message: "it flipped" };
  const drops = (ids) => [...ids].map((id) => ({ ...key(id), before: "P", now: "F", isRedone: true, shift: -1 }));
  const parts = { diff: [FLIP], base: { ref: "main", weakenings: [FLIP] } };
  const report = mergeShards([
    part("b.json", { index: 2, pairings: { run: drops("bde"), base: drops("bdef") } }, parts),
    part("a.json", { index: 1, pairings: { run: drops("ac"), base: drops("ac") } }),
  ]);
  assert.deepEqual(
    [report.exitCode, report.statistics.map(({ p }) => p), report.diff[0].change, report.base.weakenings[0].change],
    [1, [0.03125], "regressed", "regressed"],
  );
});
