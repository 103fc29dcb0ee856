import assert from "node:assert/strict";
import { test } from "node:test";
import {
  allOf,
  asking,
  callOf,
  caseOf,
  checkOf,
  gathering,
  planOf,
  redactor,
  resultOf,
  runOf,
  sessionOf,
  short,
  usage,
} from "../e2e/support/small-plans.js";
import { nameAssertions } from "./assertion.js";
import { runTrial, startCase } from "./run-trial.js";
import { fail, pass } from "./verdict.js";

test("an assertion that answers later is waited for beside one that answers at once", async () => {
  const { results } = await runOf({ assertions: [checkOf(pass), checkOf(async () => fail("late"))] });
  assert.deepEqual(
    results.map(({ status }) => status),
    ["pass", "fail"],
  );
});

test("a combination with no budget rests on the output alone", async () => {
  const { recorded } = await resultOf(allOf(checkOf(pass)), { gather: gathering({ digest: "d" }) });
  assert.equal(recorded, "d");
});

const budget = checkOf(pass, { reads: "stored", kind: "rule" });
const down = callOf("z", { perform: () => Promise.reject(new Error("down")) });

for (const [title, assertion, gathered, expected] of [
  ["nothing where the output has no digest", allOf(budget, asking(callOf("x"))), { usage }, undefined],
  ["the output", checkOf(pass, { kind: "rule" }), { digest: "d", usage }, "d"],
  [
    "the responses alone where the app is replayed",
    allOf(budget, asking(callOf("x"))),
    { digest: "d", usage, isReplayed: true },
    "d",
  ],
  ["no usage for a judge", checkOf(pass, { reads: "stored", kind: "semantic" }), { digest: "d", usage }, "d"],
  [
    "the judges' answers in any order",
    asking(callOf("y"), callOf("x"), down),
    { digest: "d" },
    short('d,["x",1],["y",1]'),
  ],
  ["the usage for a budget", allOf(checkOf(pass), budget), { digest: "d", usage }, short('d,{"cost":2}')],
  ["an unknown usage for a budget", budget, { digest: "d" }, short("d,{}")],
]) {
  test(`a result is known to rest on ${title}`, async () => {
    const { status, recorded } = await resultOf(assertion, { gather: gathering(gathered) });
    assert.deepEqual([status, recorded], ["pass", expected]);
  });
}

test("a trial gathers its evidence in its own scope", async () => {
  const session = sessionOf();
  const settings = { judge: { model: "m" }, prices: {}, timeout: 5 };
  const planned = caseOf({ variants: ["v", "w"], gather: async (scope, named) => ({ evidence: [scope, named] }) });
  const named = nameAssertions(planned.assertions, redactor);
  const { player, scopeOf } = startCase(planOf([], settings), planned, session);
  const { scope, gathered } = await runTrial(planned, named, scopeOf({ variant: "v", trial: 0 }));
  assert.deepEqual(scope, {
    ...settings,
    play: scope.play,
    stored: player,
    shared: session.bySuite.get("s"),
    case: "c",
    trialKey: { variant: "v", trial: 0 },
    ports: session.ports,
    redactor,
    howToRecord: "Run: replaygate record --case c",
  });
  assert.deepEqual(named, [{ path: "a", assertion: planned.assertions[0] }]);
  assert.deepEqual(gathered, { evidence: [scope, named] });
});

for (const [howToRecord, hint] of [
  [undefined, "Run: replaygate record --case c"],
  ["Ask us.", "Ask us."],
]) {
  test(`a missing recording says: ${hint}`, async () => {
    const scope = startCase(planOf([], { howToRecord }), caseOf(), sessionOf({ mode: "replay" })).scopeOf({ trial: 0 });
    assert.deepEqual(
      [scope.howToRecord, (await scope.play(callOf("x"))).message],
      [hint, `no judge recording. ${hint}`],
    );
  });
}

test("a case's scope reads the code of that case", async () => {
  const scope = startCase(planOf([], { codeOf: async ({ id }) => id }), caseOf(), sessionOf()).scopeOf({ trial: 0 });
  assert.equal(await scope.code(), "c");
});

test("a case's trials share one player, and each has its own slots", async () => {
  const { player, scopeOf } = startCase(planOf([]), caseOf(), sessionOf());
  await scopeOf({ trial: 0 }).play(callOf("x"));
  await scopeOf({ variant: "v", trial: 1 }).play(callOf("x"));
  assert.deepEqual([...player.played.keys()], ["x", "[v]/trial-2/x"]);
});

test("a call is made in the name of its suite and case", async () => {
  const heard = [];
  const session = sessionOf({ onCall: (event) => heard.push([event.suite, event.case]) });
  await startCase(planOf([]), caseOf(), session).scopeOf({ trial: 0 }).play(callOf("x"));
  assert.deepEqual(heard[0], ["s", "c"]);
});
