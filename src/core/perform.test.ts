import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, changed, crash, LIMIT, never, PATH, second, started } from "../e2e/support/call-bench.js";
import { CallError } from "./basics/errors.js";
import { createSession } from "./session.js";
import { unevaluable } from "./verdict.js";

test("an error that stops its kind is not tried again", async () => {
  const { ports, player, call } = bench("judge");
  const session = createSession(ports, { mode: "record" });
  await player(session).play(call({ perform: () => Promise.reject(new CallError("no credit", "call-failed", true)) }));
  assert.match((await player(session, "d").play(call())).message, /no credit/);
});

test("a live call that a limit does not allow is missing", async () =>
  assert.deepEqual(await bench("judge").observe("live", { perform: never }, { maxCalls: 0 }), {
    outcome: unevaluable("missing", `the judge call was not made: ${LIMIT}`),
    heard: [{ step: "skipped", message: LIMIT }],
  }));

test("an event names its call's place and variant", async () => {
  const heard = [];
  await bench("judge").play(
    "live",
    { slot: "x", trialKey: { variant: "v" } },
    { onCall: (event) => heard.push(event) },
  );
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

const spending =
  (then) =>
  ({ spend }) => {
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
    session.admit = async (limited) => ({ settle: (...settled) => seen.push([limited, ...settled]) });
    await player(session).play(call({ model: "free", trialKey: { variant: "v" }, ...more }));
    assert.deepEqual(seen, [{}, [{ suite: "s", variant: "v", kind: "judge", model: "free" }, bill, hasFailed], bill]);
  });
}

test("an interruption is heard before a call is made, which then counts as failed", async () => {
  const { ports, player, call } = bench("judge");
  const settled = [];
  const session = createSession(ports, { mode: "record", pause: crash });
  session.admit = async () => ({ settle: (...given) => settled.push(given) });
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
  const queue = (lane) => async (task) => ({
    status: "refused",
    reason: `${(await lane(task)).recording.result} in turn`,
  });
  assert.equal(
    (await bench("judge").observe("live", { queue })).outcome.message,
    "the judge call was not made: first in turn",
  );
});

test("a call hears what was traced for the recording that it replaces, but not when live", async () => {
  const { play } = bench("mutation");
  const perform = async ({ replaces }) => ({ result: replaces ?? "nothing" });
  const tracer = { trace: () => ({ t: "1" }), rehash: () => "1" };
  assert.equal(await play("record", { perform }), "nothing");
  assert.deepEqual(await play("record", { perform, tracer }, { redo: "all" }), []);
  assert.deepEqual(await play("record", { perform, tracer }, { redo: "all" }), ["t"]);
  assert.equal(await play("live", { perform, tracer }), "nothing");
});

test("a call hears the result that it replaces, unless it is forced", async () => {
  const { play } = bench("mutation");
  const perform = async ({ earlier }) => ({ result: `after ${earlier}` });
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

const late = () => Promise.reject(new CallError("Too late.", "timeout"));

for (const [title, more, options, outcome, heard, stored] of [
  ["a result", second, {}, "second", [started("forced"), { step: "done" }], /"second"/],
  [
    "a failure",
    { perform: late },
    {},
    "timeout",
    [started("forced"), { step: "failed", message: "Too late." }],
    /"Too late\.".*"first"/s,
  ],
  ["a refusal", {}, { maxCalls: 0 }, "first", [{ step: "skipped", message: LIMIT, fresh: true }], /"first"/],
  ["a refusal of a stale call", changed, { maxCalls: 0 }, "stale", [{ step: "skipped", message: LIMIT }], /"first"/],
]) {
  test(`${title} is reported, and the store has what is known`, async () => {
    const { play, observe, files } = bench("output");
    await play("record");
    const seen = await observe("record", more, { redo: "all", ...options });
    assert.deepEqual([seen.outcome.cause ?? seen.outcome.result, seen.heard], [outcome, heard]);
    assert.match(files.get(PATH), stored);
  });
}

test("a result is stored only once its file is free", async () => {
  const { ports, play, files } = bench("output");
  const sizes = [];
  ports.storage.whenFree = async () => void sizes.push(files.size);
  await play("record");
  assert.deepEqual([...sizes, files.size], [0, 0, 1]);
});

async function threeRequests({ admitRequest, isStored, spend }) {
  for (const _ of [1, 2, 3]) {
    const admission = await admitRequest("m");
    if (admission.refused) break;
    admission.settle([{ model: "m", inputTokens: 1 }], false);
    spend({ model: "m", inputTokens: 1 });
  }
  return { result: isStored };
}

for (const [mode, limits, result, step, requests] of [
  ["record", {}, true, "done", 3],
  ["live", { maxCalls: 3 }, false, "done", 3],
  ["record", { maxCalls: 2 }, "missing", "failed", 2],
  ["record", { maxCost: 2 }, "missing", "failed", 2],
]) {
  test(`a call's requests count against ${JSON.stringify(limits)} in the mode ${mode}`, async () => {
    const { observe, files } = bench("output");
    const { outcome, heard } = await observe(mode, { perform: threeRequests, hasRequests: true }, limits);
    const last = heard.at(-1);
    assert.deepEqual([outcome.cause ?? outcome.result, last.step, last.requests], [result, step, requests]);
    assert.deepEqual([last.usage.cost, files.size], [requests, Number(result === true)]);
  });
}

test("under a limit, a call that makes requests ends before the next starts", async () => {
  const { ports, player, call } = bench("output");
  const session = createSession(ports, { mode: "live", maxCalls: 4 });
  const both = ["a", "b"].map((id) => player(session, id).play(call({ perform: threeRequests, hasRequests: true })));
  assert.deepEqual(
    (await Promise.all(both)).map(({ cause }) => cause),
    [undefined, "missing"],
  );
});
