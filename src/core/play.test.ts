// One contract for every kind of call.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CALL_KINDS } from "./call.js";
import { CallError } from "./errors.js";
import { memoryStorage } from "./memory-storage.js";
import { createPlayer } from "./play.js";
import { createRedactor } from "./redact.js";
import { createSession } from "./session.js";
import { sha256 } from "./sha256.js";

const PATH = "recordings/s/c.json";
const crash = () => Promise.reject(new Error("down"));
const never = () => assert.fail("no call may be made");

function bench(kind) {
  const files = new Map();
  const ports = { sha256, storage: memoryStorage(files), relativize: (text) => text };
  const player = (session, id = "c") =>
    createPlayer(
      session,
      { suite: "s", case: id },
      createRedactor(() => []),
      "Record it.",
    );
  const call = (more) => ({
    kind,
    slot: kind,
    inputs: { a: "1" },
    isResult: () => true,
    redact: (result, redactor) => redactor.json(result),
    perform: async () => ({ result: "first" }),
    ...more,
  });
  async function play(mode, more = {}, options = {}) {
    const outcome = await player(createSession(ports, { mode, ...options })).play(call(more));
    return outcome.cause ?? outcome.result;
  }
  return { files, ports, player, call, play };
}

const second = { perform: async () => ({ result: "second" }) };

for (const kind of CALL_KINDS) {
  describe(`a ${kind} call`, () => {
    test("is missing until recorded, then replays without being made", async () => {
      const { play } = bench(kind);
      assert.equal(await play("replay", { perform: never }), "missing");
      assert.equal(await play("record"), "first");
      assert.equal(await play("replay", { perform: never }), "first");
    });

    test("is redone only when stale, forced or unpinned", async () => {
      for (const [more, options, expected] of [
        [{}, {}, "first"],
        [{ inputs: { a: "2" } }, {}, "second"],
        [{}, { redo: "all" }, "second"],
        [{}, { redo: "all", dryRun: true }, "first"],
        [{}, { redo: "all", only: CALL_KINDS.filter((other) => other !== kind) }, "first"],
        [{ unpinned: true }, {}, "second"],
        [{ unpinned: true }, { redo: "stale" }, "first"],
      ]) {
        const { play } = bench(kind);
        await play("record");
        assert.equal(await play("record", { ...second, ...more }, options), expected, JSON.stringify([more, options]));
      }
    });

    test("goes stale with its input, and is corrupt once edited or cut off", async () => {
      const { play, files } = bench(kind);
      await play("record");
      assert.equal(await play("replay", { inputs: { a: "2" } }), "stale");
      assert.equal(await play("replay", { isResult: () => false }), "corrupt");
      const sound = files.get(PATH);
      for (const damaged of [sound.replace("first", "fir5t"), sound.slice(0, 80)]) {
        files.set(PATH, damaged);
        assert.equal(await play("replay"), "corrupt");
        await play("record");
        assert.equal(files.get(PATH), sound);
      }
    });

    test("keeps the good recording when it fails, and the same bytes once it succeeds", async () => {
      const { play, files } = bench(kind);
      await play("record");
      const sound = files.get(PATH);
      await play("record", { perform: crash }, { redo: "all" });
      assert.match(files.get(PATH), /"down".*"first"/s);
      const isApp = kind === "output" || kind === "agent";
      assert.equal(await play("replay"), isApp ? "call-failed" : "first");
      assert.equal(await play("replay", { inputs: { a: "2" } }), isApp ? "call-failed" : "stale");
      await play("record", { perform: crash, inputs: { a: "2" } });
      assert.equal(await play("replay", { inputs: { a: "2" } }), "call-failed");
      await play("record", {}, { redo: "all" });
      assert.equal(files.get(PATH), sound);
    });

    test("stores nothing when live", async () => {
      const { play, files } = bench(kind);
      assert.equal(await play("live"), "first");
      assert.equal(await play("live", { perform: crash }), "call-failed");
      assert.equal(files.size, 0);
    });

    test("is redacted, and so is its error", async () => {
      const { play, files } = bench(kind);
      assert.equal(await play("record", { perform: async () => ({ result: "a@b.test" }) }), "[redacted:email]");
      await play("record", { perform: () => Promise.reject(new Error("a@b.test")) }, { redo: "all" });
      assert.doesNotMatch(files.get(PATH), /a@b/);
    });
  });
}

test("two writers of one case keep each other's slots", async () => {
  const { ports, player, call, play } = bench("judge");
  const [one, two] = [1, 2].map(() => player(createSession(ports, { mode: "record" })));
  await Promise.all([one.play(call({ slot: "x" })), two.play(call({ slot: "y" }))]);
  assert.deepEqual([await play("replay", { slot: "x" }), await play("replay", { slot: "y" })], ["first", "first"]);
});

test("an error that stops its kind is not tried again", async () => {
  const { ports, player, call } = bench("judge");
  const session = createSession(ports, { mode: "record" });
  await player(session).play(call({ perform: () => Promise.reject(new CallError("no credit", "call-failed", true)) }));
  assert.match((await player(session, "d").play(call())).message, /no credit/);
});

test("a merge conflict stops replay, and record keeps the side that matches", async () => {
  for (const [input, expected] of [
    ["1", "first"],
    ["2", "second"],
  ]) {
    const { play, files } = bench("judge");
    await play("record");
    const ours = files.get(PATH);
    await play("record", { ...second, inputs: { a: "2" } });
    files.set(PATH, `${"<".repeat(7)} a\n${ours}${"=".repeat(7)}\n${files.get(PATH)}${">".repeat(7)} b\n`);
    await assert.rejects(play("replay"), /merge conflict\. Run: replaygate record/);
    await play("record", { perform: never, inputs: { a: input } });
    assert.equal(await play("replay", { inputs: { a: input } }), expected);
  }
});
