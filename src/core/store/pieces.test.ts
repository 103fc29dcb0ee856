import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, crash, never, PATH } from "../../e2e/support/call-bench.js";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { intactPieces, storedPieces } from "./pieces.js";

const ports = memoryPorts();
const [A, B] = ["a", "b"].map((name) => ({ name, facts: { of: name } }));
const STORED = storedPieces(ports, "slot", [A, B]);

test("each piece is stored under its name, with a digest of its slot, name and facts", () => {
  assert.deepEqual(STORED.a, { digest: ports.sha256('["slot","a",{"of":"a"}]').slice(0, 12), facts: A.facts });
  assert.deepEqual(intactPieces(ports, "slot", STORED), [A, B]);
  assert.deepEqual(intactPieces(ports, "other", STORED), []);
});

for (const [title, a] of [
  ["edited", { ...STORED.a, facts: { of: "z" } }],
  ["another's", STORED.b],
  ["no object", null],
  ["without facts", storedPieces(ports, "slot", [{ name: "a", facts: null }]).a],
]) {
  test(`a piece that is ${title} is left out`, () =>
    assert.deepEqual(intactPieces(ports, "slot", { ...STORED, a }), [B]));
}

test("what is no object holds no pieces", () => assert.deepEqual(intactPieces(ports, "slot", null), []));

/** A call that needs a piece for each of these names. */
function needing(...names) {
  const holding = (pieces) => names.map((name) => pieces.find(({ facts }) => facts.of === name));
  return {
    isInPieces: true,
    inputs: { names: names.join() },
    changed: (pieces) => (holding(pieces).includes(undefined) ? "a piece is lacking" : undefined),
    clean: async (pieces) => ({ result: holding(pieces) }),
    perform: async ({ earlier = [] }) => ({
      result: holding(earlier).map(
        (kept, at) => kept ?? { name: names[at], facts: { of: names[at], had: earlier.length } },
      ),
    }),
  };
}
const made = (name, had) => ({ name, facts: { had, of: name } });
const namesIn = (files) => Object.keys(JSON.parse(files.get(PATH)).slots.coverage.pieces);

test("a call in pieces says by itself what is stale, and gets the earlier pieces unless it is forced", async () => {
  const { play, observe, files } = bench("coverage");
  assert.equal(await play("replay", needing("a")), "missing");
  await play("record", needing("a"));
  assert.deepEqual(Object.keys(JSON.parse(files.get(PATH)).slots.coverage), ["pieces"]);
  const { outcome } = await observe("replay", needing("a", "b"));
  assert.deepEqual([outcome.cause, outcome.message], ["stale", "recording is stale (a piece is lacking). Record it."]);
  assert.deepEqual(await play("record", needing("a", "b")), [made("a", 0), made("b", 1)]);
  assert.deepEqual(await play("record", needing("a", "b"), { redo: "all" }), [made("a", 0), made("b", 0)]);
});

test("record drops the pieces that nothing needs, and leaves a file that needs all of them alone", async () => {
  const { play, files } = bench("coverage");
  await play("record", needing("a", "b"));
  files.set(PATH, `${files.get(PATH)}\n`);
  await play("record", { ...needing("a", "b"), perform: never });
  assert.ok(files.get(PATH).endsWith("\n\n"));
  await play("record", { ...needing("b"), perform: never });
  assert.deepEqual(namesIn(files), ["b"]);
});

test("a failure keeps the pieces, and explains only their lack", async () => {
  const { play } = bench("coverage");
  await play("record", needing("a"));
  await play("record", { ...needing("b"), perform: crash });
  assert.equal(await play("replay", needing("b")), "call-failed");
  assert.deepEqual(await play("replay", needing("a")), [made("a", 0)]);
});

test("after a merge conflict, the pieces of both sides are used", async () => {
  const { play, files } = bench("coverage");
  const sides = [];
  for (const name of ["a", "b"]) {
    await play("record", needing(name));
    sides.push(files.get(PATH));
  }
  files.set(PATH, `<<<<<<< ours\n${sides[0]}=======\n${sides[1]}>>>>>>> theirs\n`);
  await play("record", { ...needing("a", "b"), perform: never });
  assert.deepEqual(namesIn(files), ["a", "b"]);
});

test("pieces take the place of a whole recording, which is not read as pieces", async () => {
  const { play, files } = bench("coverage");
  await play("record");
  assert.equal(await play("replay", needing("a")), "missing");
  assert.deepEqual(await play("record", needing("a")), [made("a", 0)]);
  assert.doesNotMatch(files.get(PATH), /first/);
});

test("the state of a stale call tells its pieces apart", async () => {
  const states = [];
  for (const name of ["a", "a", "b"]) {
    const { play, player, call, ports: own } = bench("coverage");
    await play("record", needing(name));
    const replaying = player({ mode: "replay", ports: own });
    await replaying.play(call(needing("c")));
    states.push(replaying.state());
  }
  assert.deepEqual([states[0] === states[1], states[0] === states[2]], [true, false]);
});
