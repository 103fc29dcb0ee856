// One contract for every kind of call.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { memoryPorts } from "../e2e/support/memory-ports.js";
import { CallError } from "./basics/errors.js";
import { CALL_KINDS } from "./call.js";
import { createPlayer, describeError, recordHint } from "./play.js";
import { createRedactor } from "./redaction/redact.js";
import { createSession } from "./session.js";
import { unevaluable } from "./verdict.js";

const PATH = "recordings/s/c.json";
const crash = () => Promise.reject(new Error("down"));
const never = () => assert.fail("no call may be made");

const REDACTOR = createRedactor(() => []);
const PRICES = { m: { input: 1e6, output: 0 }, free: { input: 0, output: 0 } };

function bench(kind) {
  const ports = memoryPorts();
  const files = ports.stored;
  const player = (session, id = "c") => createPlayer(session, { suite: "s", case: id }, REDACTOR, "Record it.", PRICES);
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
  /** With what an observer heard of it, less the call's place. */
  async function observe(mode, more = {}, options = {}) {
    const heard = [];
    const onCall = ({ suite: _suite, case: _case, kind: _kind, slot: _slot, ...event }) => heard.push(event);
    const outcome = await player(createSession(ports, { mode, onCall, ...options })).play(call(more));
    return { outcome, heard };
  }
  return { files, ports, player, call, play, observe };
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

const started = (message) => ({ step: "started", message });
const DONE = { step: "done" };
const LIMIT = "--max-calls 0 is reached";
const changed = { inputs: { a: "2" } };
const CHANGED = "recording is stale (a changed)";

for (const [title, more, options, result, heard] of [
  ["a fresh recording is kept", {}, {}, "first", [{ step: "kept" }]],
  ["a kind that is not wanted is replayed in silence", changed, { only: ["output"] }, CHANGED, []],
  ["a stale recording is redone", changed, { only: ["judge"] }, "second", [started(CHANGED), DONE]],
  ["a forced call says so", {}, { redo: "all" }, "second", [started("forced"), DONE]],
  ["an unpinned call says so", { unpinned: true }, {}, "second", [started("the suite has no dependsOn"), DONE]],
  [
    "a call may find its recording outdated",
    { outdated: async (...given) => given.join() },
    {},
    "second",
    [started("first,v1"), DONE],
  ],
  ["a dry run only plans", changed, { dryRun: true }, CHANGED, [{ step: "planned", message: CHANGED }]],
  ["a limit leaves a stale recording stale", changed, { maxCalls: 0 }, CHANGED, [{ step: "skipped", message: LIMIT }]],
  [
    "a limit leaves a fresh recording fresh",
    {},
    { maxCalls: 0, redo: "all" },
    "first",
    [{ step: "skipped", message: LIMIT, fresh: true }],
  ],
  [
    "an outage leaves a fresh recording usable",
    { perform: crash },
    { redo: "all" },
    "first",
    [started("forced"), { step: "failed", message: "down" }],
  ],
  [
    "an outage is why a stale recording is not replaced",
    { ...changed, perform: crash },
    {},
    "the judge call failed: down",
    [started(CHANGED), { step: "failed", message: "down" }],
  ],
]) {
  test(title, async () => {
    const { play, observe } = bench("judge");
    await play("record", { perform: async () => ({ result: "first", provenance: "v1" }) });
    const seen = await observe("record", { ...second, ...more }, options);
    assert.deepEqual([seen.outcome.message ?? seen.outcome.result, seen.heard], [result, heard]);
  });
}

test("a failure of the app outweighs its fresh recording, and keeps its cause", async () => {
  const { play, observe } = bench("output");
  await play("record");
  const perform = () => Promise.reject(new CallError("Too late.", "timeout"));
  assert.deepEqual(
    (await observe("record", { perform }, { redo: "all" })).outcome,
    unevaluable("timeout", "the output call failed: Too late."),
  );
  assert.deepEqual(
    (await observe("replay")).outcome,
    unevaluable("timeout", "the output call failed: Too late. Record it."),
  );
});

test("replay says what is stale and how to record it", async () => {
  const { play, observe } = bench("output");
  await play("record", { inputs: { "file:a.ts": "1" } });
  assert.deepEqual(await observe("replay", { inputs: {} }), {
    outcome: unevaluable("stale", "recording is stale (a.ts changed). Record it."),
    heard: [],
  });
});

test("a live call that a limit does not allow is missing", async () =>
  assert.deepEqual(await bench("judge").observe("live", { perform: never }, { maxCalls: 0 }), {
    outcome: unevaluable("missing", `the judge call was not made: ${LIMIT}`),
    heard: [{ step: "skipped", message: LIMIT }],
  }));

test("an event names its call's place and variant", async () => {
  const heard = [];
  await bench("judge").play("live", { slot: "x", take: { variant: "v" } }, { onCall: (event) => heard.push(event) });
  const place = { suite: "s", case: "c", kind: "judge", slot: "x", variant: "v" };
  assert.deepEqual(heard, [
    { ...place, step: "started" },
    { ...place, step: "done" },
  ]);
});

test("any other error leaves its kind to be tried again", async () => {
  const { ports, player, call } = bench("judge");
  const session = createSession(ports, { mode: "live" });
  for (const error of [new CallError("down"), Object.assign(new Error("down"), { stopsKind: true })]) {
    await player(session).play(call({ perform: () => Promise.reject(error) }));
    assert.equal((await player(session).play(call())).result, "first");
  }
});

const spending = (then) => (_replaces, spend) => {
  spend({ model: "m", inputTokens: 2 });
  return then();
};

for (const [title, more, bill, hasFailed] of [
  [
    "what its result says",
    { usage: (result) => [{ cost: result.length }], perform: spending(second.perform) },
    { cost: 6 },
    false,
  ],
  [
    "what it spent, where its result does not say",
    { perform: spending(second.perform) },
    { inputTokens: 2, cost: 2 },
    false,
  ],
  ["its model's price, where nothing else is known", {}, { cost: 0 }, false],
  ["what it spent before it failed", { usage: never, perform: spending(crash) }, { inputTokens: 2, cost: 2 }, true],
  ["nothing, where it failed before it spent", { perform: crash }, {}, true],
]) {
  test(`a call is billed ${title}`, async () => {
    const { ports, player, call } = bench("judge");
    const seen = [];
    const session = createSession(ports, { mode: "live", onCall: ({ usage = {} }) => seen.push(usage) });
    session.admit =
      async (limited) =>
      (...settled) =>
        seen.push([limited, ...settled]);
    await player(session).play(call({ model: "free", take: { variant: "v" }, ...more }));
    assert.deepEqual(seen, [{}, [{ suite: "s", variant: "v", kind: "judge", model: "free" }, bill, hasFailed], bill]);
  });
}

test("an interruption is heard before a call is made, which then counts as failed", async () => {
  const { ports, player, call } = bench("judge");
  const settled = [];
  const session = createSession(ports, { mode: "record", pause: crash });
  session.admit =
    async () =>
    (...given) =>
      settled.push(given);
  await assert.rejects(player(session).play(call({ perform: never })), { message: "down" });
  assert.deepEqual(settled, [[{}, true]]);
});

test("an interruption is heard before a failure is stored", async () => {
  const { play, files } = bench("judge");
  const sizes = [];
  await play("record", { perform: crash }, { pause: async () => sizes.push(files.size) });
  assert.deepEqual([...sizes, files.size], [0, 0, 1]);
});

test("a call may queue in its own way", async () => {
  const queue = (lane) => async (task) => `${(await lane(task)).outcome.result} in turn`;
  assert.equal(
    (await bench("judge").observe("live", { queue })).outcome.message,
    "the judge call was not made: first in turn",
  );
});

test("a call hears what was traced for the recording that it replaces, but not when live", async () => {
  const { play } = bench("mutation");
  const perform = async (replaces) => ({ result: replaces ?? "nothing" });
  const tracer = { trace: () => ({ t: "1" }), rehash: () => "1" };
  assert.equal(await play("record", { perform }), "nothing");
  assert.deepEqual(await play("record", { perform, tracer }, { redo: "all" }), []);
  assert.deepEqual(await play("record", { perform, tracer }, { redo: "all" }), ["t"]);
  assert.equal(await play("live", { perform, tracer }), "nothing");
});

test("a call hears the result that it replaces, unless it is forced", async () => {
  const { play } = bench("mutation");
  const perform = async (_replaces, _spend, earlier) => ({ result: `after ${earlier}` });
  const outdated = async () => "old";
  assert.equal(await play("record", { perform }), "after undefined");
  assert.equal(await play("record", { perform, outdated }), "after after undefined");
  assert.equal(await play("record", { perform }, { redo: "all" }), "after undefined");
});

test("a result outlives a move, unless it names files", async () => {
  const likeness = { names: () => [], rehash: () => undefined, portable: () => "p" };
  for (const [hasPaths, expected] of [
    [() => false, "first"],
    [() => true, "stale"],
  ]) {
    const { play } = bench("mutation");
    await play("record", { likeness, hasPaths });
    assert.equal(await play("replay", { likeness, ...changed }), expected);
  }
});

test("a dry run surveys each call, with what its recording used and what changed since", async () => {
  const { play } = bench("judge");
  const surveyed = [];
  const onSurvey = (each) => surveyed.push(each);
  const dry = (more) => play("record", { model: "m", ...more }, { dryRun: true, onSurvey });
  await dry({ take: { variant: "v", trial: 1 } });
  await play("record", {}, { onSurvey });
  await dry({});
  await dry({ inputs: { a: "1", b: "2" }, usage: (result) => [result] });
  await dry({ isResult: () => false, usage: never });
  const place = { suite: "s", case: "c", trial: 0, kind: "judge", model: "m", isNew: true };
  assert.deepEqual(surveyed, [
    { ...place, variant: "v", trial: 1 },
    { ...place, isNew: false, earlier: undefined, changed: [] },
    { ...place, earlier: ["first"], changed: ["b"] },
    place,
  ]);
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
    { slot: "varied", model: "n", take: { variant: "v" } },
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

const head = `${"a".repeat(249)}…`;
for (const [title, message, expected] of [
  ["is one line, with no secret or folder", " a@b.test\n at /home/x.ts ", "[redacted:email] at x.ts"],
  ["of 600 characters is whole", "a".repeat(600), "a".repeat(600)],
  ["that is longer keeps both ends", "a".repeat(601), `${head} ${"a".repeat(350)}`],
  ["that is cut goes on at a whole word", `${"a".repeat(600)} the end`, `${head} the end`],
]) {
  test(`a stored error ${title}`, () => {
    const ports = { relativize: (text) => text.replace("/home/", "") };
    assert.equal(describeError(new Error(message), ports, REDACTOR), expected);
  });
}

test("the hint to record can be typed into a shell", () =>
  assert.deepEqual(["src/a.ts", "a b", "-a"].map(recordHint), [
    "Run: replaygate record --case src/a.ts",
    "Run: replaygate record --case 'a b'",
    "Run: replaygate record --case=-a",
  ]));

for (const [title, editAt, mode, expected, calls] of [
  ["before a call spares the call", 0, "record", "call-failed", 0],
  ["during a call drops its result", 1, "record", "call-failed", 1],
  ["does not matter to a live call", 0, "live", "made", 1],
]) {
  test(`an edit to an input ${title}, and nothing is stored`, async () => {
    const { ports, files, observe } = bench("output");
    let made = 0;
    ports.files = { wasEdited: () => made >= editAt };
    const perform = async () => ({ result: ++made && "made" });
    const { outcome } = await observe(mode, { inputs: { "file:a.txt": "1" }, perform });
    assert.deepEqual([outcome.cause ?? outcome.result, made, files.size], [expected, calls, 0]);
    if (outcome.cause) assert.match(outcome.message, /: a\.txt changed while it was being recorded\. Record again/);
  });
}

for (const [name, mode, options, expected] of [
  ["record waits for the file before the call and before it stores", "record", {}, ["wait", "call", "wait"]],
  ["a dry run waits for no file", "record", { dryRun: true }, []],
  ["a live call waits for no file", "live", {}, ["call"]],
]) {
  test(name, async () => {
    const { ports, play } = bench("output");
    const steps = [];
    ports.storage.whenFree = async () => void steps.push("wait");
    await play(mode, { perform: async () => ({ result: steps.push("call") }) }, options);
    assert.deepEqual(steps, expected);
  });
}

test("record redoes a judge's recording that is older than the judge's code", async () => {
  const { play, observe } = bench("judge");
  await play("record");
  const tracer = { trace: () => ({}), wasEditedSince: () => true };
  const { heard } = await observe("record", { tracer });
  assert.deepEqual(heard[0], started("its code has changed since the recording was committed"));
});

test("record cleans a stored result with no call, and tells what it was", async () => {
  const { play, player, ports, call, files } = bench("judge");
  const leaking = { redact: (result) => result, perform: async () => ({ result: "a@x.test" }) };
  await play("record", leaking);
  const before = files.get(PATH);
  const again = (options, more = { perform: never }) =>
    player(createSession(ports, { mode: "record", ...options })).play(call(more));
  const planned = await again({ dryRun: true });
  assert.deepEqual([planned.result, planned.uncleaned, files.get(PATH)], ["[redacted:email]", undefined, before]);
  const { result, uncleaned } = await again({});
  assert.deepEqual([result, uncleaned.result], ["[redacted:email]", "a@x.test"]);
  uncleaned.remember({ now: "earlier" });
  const kept = await again({});
  assert.deepEqual([kept.result, kept.sameAs, kept.uncleaned], ["[redacted:email]", { now: "earlier" }, undefined]);
  await play("record", leaking, { redo: "all" });
  assert.equal((await again({ redo: "all" }, second)).uncleaned, undefined);
});

test("record cleans a stored failure, unless it is a dry run", async () => {
  const { play, files } = bench("judge");
  await play("record", { perform: crash });
  files.set(PATH, files.get(PATH).replace("down", "a@x.test"));
  await play("record", { perform: never }, { dryRun: true });
  assert.match(files.get(PATH), /a@x/);
  await play("record", { perform: never }, { only: ["output"] });
  assert.match(files.get(PATH), /\[redacted:email\]/);
});
