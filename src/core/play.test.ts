// One contract for every kind of call.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { bench, crash, never, PATH, second } from "../e2e/support/call-bench.js";
import { CALL_KINDS } from "./call-kinds.js";
import { recordHint } from "./play.js";
import { createSession } from "./session.js";
import { unevaluable } from "./verdict.js";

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
      const isApp = ["output", "agent", "request"].includes(kind);
      assert.equal(await play("replay"), isApp ? "call-failed" : "first");
      assert.equal(await play("replay", { inputs: { a: "2" } }), "stale");
      await play("record", { perform: crash, inputs: { a: "2" } });
      assert.equal(await play("replay", { inputs: { a: "2" } }), isApp ? "stale" : "call-failed");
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

test("replay says what is stale and how to record it", async () => {
  const { play, observe } = bench("output");
  await play("record", { inputs: { "file:a.ts": "1" } });
  assert.deepEqual(await observe("replay", { inputs: {} }), {
    outcome: { ...unevaluable("stale", "recording is stale (a.ts changed). Record it."), needsRecording: true },
    heard: [],
  });
});

test("a slot is played once, and what each judge used is kept by variant", async () => {
  const { ports, player, call } = bench("judge");
  const { play, played, judged } = player(createSession(ports, { mode: "live" }));
  for (const more of [
    { slot: "counted", usage: (result) => [{ model: result }] },
    { slot: "counted", perform: never },
    { slot: "bare", model: "m" },
    { slot: "failed", perform: crash },
    { slot: "app", kind: "output" },
    { slot: "varied", model: "n", trialKey: { variant: "v" } },
  ]) {
    await play(call(more));
  }
  assert.deepEqual([...played.keys()], ["counted", "bare", "failed", "app", "varied"]);
  assert.deepEqual(await judged(undefined), [[{ model: "first" }], [{ model: "m" }], []]);
  assert.deepEqual(await judged("v"), [[{ model: "n" }]]);
});

test("the state covers the calls that were played", async () => {
  const { ports, player, call } = bench("judge");
  const { play, state } = player(createSession(ports, { mode: "replay" }));
  await play(call());
  assert.equal(state(), `json-sha256:${ports.sha256('{"judge":{"digest":null,"today":{"a":"1"}}}')}`);
});

test("the hint to record can be typed into a shell", () =>
  assert.deepEqual(["src/a.ts", "a b", "-a"].map(recordHint), [
    "Run: replaygate record --case src/a.ts",
    "Run: replaygate record --case 'a b'",
    "Run: replaygate record --case=-a",
  ]));

for (const [title, today, expected, hasState] of [
  ["today's result", { result: "today" }, { result: "today" }, true],
  ["a miss, with how to record it", unevaluable("stale", "changed"), { message: "changed. Record it." }, false],
  ["an error of the app as it is", unevaluable("threw", "broke"), { message: "broke" }, false],
]) {
  test(`a replay that is rechecked gives ${title}`, async () => {
    const { ports, player, call, play } = bench("output");
    await play("record");
    const asked = [];
    const { play: replay, state } = player(createSession(ports, { mode: "replay" }));
    const { result, message } = await replay(call({ recheck: async (...given) => asked.push(given) && today }));
    assert.deepEqual({ result, message }, { result: undefined, message: undefined, ...expected });
    assert.deepEqual([asked, state() !== undefined], [[["first", false]], hasState]);
  });
}

const outdated = async () => "too old";
for (const [title, options, more, expected] of [
  ["replay gives a fresh recording", { mode: "replay" }, { outdated }, "first"],
  ["replay gives the reason why one is stale", { mode: "replay" }, { inputs: {} }, "stale"],
  ["record gives a recording that it would keep", { mode: "record" }, {}, "first"],
  ["record gives one that its tool has no quarrel with", { mode: "record" }, { changed() {} }, "first"],
  ["record gives nothing for a stale one", { mode: "record" }, { inputs: {} }, undefined],
  ["record gives nothing for an outdated one", { mode: "record" }, { outdated }, undefined],
  ["a forced record gives nothing", { mode: "record", redo: "all" }, {}, undefined],
  ["a record of other kinds replays", { mode: "record", redo: "all", only: ["judge"] }, {}, "first"],
  ["a live run gives nothing", { mode: "live" }, {}, undefined],
]) {
  test(`at a peek, ${title}`, async () => {
    const { play, player, call, ports } = bench("mutation");
    await play("record");
    const peeking = player(createSession(ports, options));
    const found = await peeking.peek(call({ perform: never, ...more }));
    assert.equal(found?.cause ?? found?.result, expected);
    assert.deepEqual([peeking.played.size, peeking.hasWhole("mutation"), peeking.hasWhole("other")], [0, true, false]);
  });
}

test("a call is made under --only for a kind that needs it", async () => {
  const { play } = bench("coverage");
  assert.equal(await play("record", { neededBy: "mutation" }, { only: ["judge"] }), "missing");
  assert.equal(await play("record", { neededBy: "mutation" }, { only: ["mutation"] }), "first");
});

test("a call learns of --stale, and its summary is told and not stored", async () => {
  const { observe, files } = bench("mutation");
  const more = {
    outdated: async (_result, _provenance, isOnlyStale) => `asked with ${isOnlyStale}`,
    perform: async ({ isOnlyStale }) => ({ result: 1, summary: `made with ${isOnlyStale}` }),
  };
  await observe("record", more);
  for (const redo of ["stale", undefined]) {
    const { heard } = await observe("record", more, { redo });
    assert.deepEqual(
      heard.map(({ message }) => message),
      ["asked", "made"].map((verb) => `${verb} with ${Boolean(redo)}`),
    );
  }
  assert.doesNotMatch(files.get(PATH), /made with/);
});
