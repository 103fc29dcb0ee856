import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, changed, crash, LIMIT, never, PATH, second, started } from "../e2e/support/call-bench.js";
import { CallError } from "./basics/errors.js";
import { createSession } from "./session.js";
import { unevaluable } from "./verdict.js";

const DONE = { step: "done" };
const CHANGED = "recording is stale (a changed)";

for (const [title, more, options, result, heard] of [
  ["a fresh recording is kept", {}, {}, "first", [{ step: "kept" }]],
  ["a kind that is not wanted is replayed in silence", changed, { only: ["output"] }, CHANGED, []],
  ["a stale recording is redone", changed, { only: ["judge"] }, "second", [started(CHANGED), DONE]],
  ["a forced call says so", {}, { redo: "all" }, "second", [started("forced"), DONE]],
  ["an unpinned call says so", { unpinned: true }, {}, "second", [started("the suite has no dependsOn"), DONE]],
  [
    "a call may find its recording outdated",
    { outdated: async (...given) => given.join(), unpinned: true },
    {},
    "second",
    [started("first,v1,false"), DONE],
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
  assert.deepEqual((await observe("replay")).outcome, {
    ...unevaluable("timeout", "the output call failed: Too late. Record it."),
    needsRecording: true,
  });
});

test("a dry run surveys each call, with what its recording used and what changed since", async () => {
  const { play } = bench("judge");
  const surveyed = [];
  const onSurvey = (each) => surveyed.push(each);
  const dry = (more) => play("record", { model: "m", ...more }, { dryRun: true, onSurvey });
  await dry({ trialKey: { variant: "v", trial: 1 } });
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

test("an unpinned call is spared by --stale, and a fresh one is written again only if the file differs", async () => {
  const { play, files } = bench("judge");
  await play("record");
  assert.equal(await play("record", { perform: never, unpinned: true }, { redo: "stale" }), "first");
  const sound = files.get(PATH);
  const conflicted = `${"<".repeat(7)} a\n${sound}${"=".repeat(7)}\n${sound}${">".repeat(7)} b\n`;
  files.set(PATH, conflicted);
  await play("record", { perform: never }, { dryRun: true });
  assert.equal(files.get(PATH), conflicted);
  await play("record", { perform: never });
  assert.equal(files.get(PATH), sound);
});

const missed = async () => unevaluable("stale", "request 1 changed");

for (const [title, more, options, expected, steps] of [
  ["keeps a recording that today's code fits", { recheck: async (result) => ({ result }) }, {}, "first", ["kept"]],
  [
    "stores today's result with no call",
    { recheck: async (...given) => ({ result: given.join() }) },
    {},
    "first,true",
    ["kept"],
  ],
  ["makes the call after a miss", { recheck: missed }, {}, "second", ["started", "done"]],
  ["leaves the file alone if that call fails", { recheck: missed, perform: crash }, {}, "first", ["started", "failed"]],
  ["does not recheck what it is forced to redo", { recheck: never }, { redo: "all" }, "second", ["started", "done"]],
  [
    "rechecks a kind that is not wanted",
    { recheck: async () => ({ result: 1 }) },
    { redo: "all", only: ["judge"] },
    1,
    [],
  ],
  [
    "takes `request` for a call that has them",
    { hasRequests: true },
    { redo: "all", only: ["judge", "request"] },
    "second",
    ["started", "done"],
  ],
  ["takes `request` for no other call", {}, { redo: "all", only: ["request"] }, "first", []],
  ["takes no other kind for `request`", { hasRequests: true }, { redo: "all", only: ["judge"] }, "first", []],
]) {
  test(`record ${title}`, async () => {
    const { play, observe } = bench("output");
    await play("record");
    const { heard } = await observe("record", { ...second, ...more }, options);
    assert.deepEqual([await play("replay"), heard.map(({ step }) => step)], [expected, steps]);
  });
}

test("a first call that fails is stored as a failure, and is not rechecked", async () => {
  const { play } = bench("output");
  await play("record", { perform: crash, recheck: never });
  assert.equal(await play("replay"), "call-failed");
});
