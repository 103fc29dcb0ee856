import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { memoryPorts } from "../e2e/support/memory-ports.js";
import { testCall } from "../e2e/support/test-call.js";
import { hashAssertion } from "./assertion.js";
import { excuser, isStale, openCase, runPlans } from "./run.js";
import { createSession } from "./session.js";
import { fail, pass, unevaluable } from "./verdict.js";

const hasher = memoryPorts();
const short = (text) => hasher.sha256(text).slice(0, 12);
const redactor = { text: (text) => text.replace("secret", "[x]"), name: String, formerName: String, refresh() {} };
const KEY = { suite: "s", case: "c" };
const HASH = hashAssertion(hasher, { id: "a" });
const RESULT = { ...KEY, assertion: "a", kind: "exact", hash: HASH };

const checkOf = (check, more) => ({ id: "a", kind: "exact", check, ...more });
const giving = (...verdicts) => checkOf((_evidence, { take }) => verdicts[take.trial]);
const allOf = (...parts) => ({ id: "all", kind: "exact", parts, combine: pass });
const gathering =
  (more) =>
  async ({ take }) => ({ evidence: take, ...more });
const caseOf = (more) => ({ id: "c", assertions: [checkOf(pass)], gather: gathering(), ...more });
const planOf = (cases, more) => ({ name: "s", cases, redactor, advisory: [], waive: [], ...more });
const sessionOf = (options) => createSession(memoryPorts(), { mode: "live", ...options });
const callOf = (slot, more) =>
  testCall({
    kind: "judge",
    slot,
    inputs: {},
    perform: async () => ({ result: 1 }),
    ...more,
  });
const asking = (...calls) =>
  checkOf(async (_evidence, { play }) => {
    for (const call of calls) await play(call);
    return pass();
  });

const runOf = async (planned, plan, options) =>
  (await runPlans([planOf([caseOf(planned)], plan)], sessionOf(options)))[0];
const resultOf = async (assertion, planned, plan) =>
  (await runOf({ assertions: [assertion], ...planned }, plan)).results[0];

test("two causes are staleness", () =>
  assert.deepEqual(
    ["stale", "stale-import", "missing", undefined].map((cause) => isStale({ cause })),
    [true, true, false, false],
  ));

for (const [id, assertion, kind, expected] of [
  ["src/a", "judge(x)", "semantic", { waived: "a [x]" }],
  ["other", "judge(x)", "semantic", { advisory: true }],
  ["src/a", "max-cost", "rule", { advisory: true }],
  ["src/a", "equals", "exact", undefined],
]) {
  test(`${assertion} of ${id} has the excuse ${JSON.stringify(expected)}`, () => {
    const waive = [{ case: "src*", assertion: "judge*", reason: "a secret" }];
    assert.deepEqual(excuser({ advisory: ["semantic", "max-*"], waive, redactor })(id, assertion, kind), expected);
  });
}

test("a case gives a result for each assertion", async () =>
  assert.deepEqual(await runOf({ assertions: [checkOf(pass), giving(fail("no"))] }), {
    ...KEY,
    results: [
      { ...RESULT, status: "pass" },
      { ...RESULT, assertion: "a#2", status: "fail", message: "no" },
    ],
    usage: [],
    slots: [],

    shown: [],
  }));

test("a result carries its tolerance, its suite's gate and its excuse", async () =>
  assert.deepEqual(await resultOf(checkOf(pass, { tolerance: 0 }), {}, { gate: "statistical", advisory: ["exact"] }), {
    ...RESULT,
    status: "pass",
    hash: hashAssertion(hasher, { id: "a", tolerance: 0 }),
    tolerance: 0,
    gate: "statistical",
    advisory: true,
  }));

test("one part that uses an outside service marks its combination", async () =>
  assert.equal((await resultOf(allOf(checkOf(pass), checkOf(pass, { external: true })))).external, true));

test("one advisory beside one waiver still excuses", () => {
  const waive = [{ case: "c", assertion: "b", reason: "why" }];
  assert.deepEqual(excuser({ advisory: ["a"], waive, redactor })("c", "a", "exact"), { advisory: true });
});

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

test("every text of a verdict is redacted", async () => {
  const verdictsWith = (text) => [
    unevaluable("threw", text),
    fail(text),
    { ...pass(), reason: text },
    { ...pass(), findings: [{ id: "1", message: text }] },
    {
      ...fail(text),
      reason: text,
      findings: [
        { id: "1", message: text },
        { id: "2", message: text, diff: [text] },
      ],
    },
  ];
  const results = await Promise.all(verdictsWith("a secret").map((verdict) => resultOf(giving(verdict))));
  assert.deepEqual(
    results,
    verdictsWith("a [x]").map((verdict) => ({ ...RESULT, ...verdict })),
  );
});

const malformed = unevaluable("malformed", "not JSON");
const BLAME = {
  ...fail("malformed output: not JSON"),
  findings: [{ id: "malformed", message: "malformed output: not JSON", inMessage: true }],
};
const BLAMED = { ...RESULT, ...BLAME };

test("by default only a case with several trials is under the statistical gate", async () => {
  const gateOf = async (trials) => (await resultOf(checkOf(pass), { trials }, { gate: "with-trials" })).gate;
  assert.deepEqual([await gateOf(1), await gateOf(2)], [undefined, "statistical"]);
});

for (const [name, assertion, labels] of [
  ["a judge has a tolerance of one point", checkOf(pass, { kind: "semantic" }), { tolerance: 0.2 }],
  ["a result says that it tolerates a flip", checkOf(pass, { toleratesFlip: true }), { toleratesFlip: true }],
  [
    "a combination has its parts' highest revision",
    allOf(checkOf(pass), checkOf(pass, { revision: 2 })),
    { revision: 2 },
  ],
]) {
  test(name, async () => {
    const { tolerance, toleratesFlip, revision } = await resultOf(assertion);
    const none = { tolerance: undefined, toleratesFlip: undefined, revision: undefined };
    assert.deepEqual({ tolerance, toleratesFlip, revision }, { ...none, ...labels });
  });
}

test("malformed output counts against the model only where it is sampled", async () => {
  const check = giving(malformed, pass());
  assert.deepEqual(await resultOf(check), { ...RESULT, ...malformed });
  assert.deepEqual(await resultOf(check, { variants: ["v"] }), { ...BLAMED, variant: "v" });
  assert.deepEqual(await resultOf(check, {}, { gate: "statistical" }), { ...BLAMED, gate: "statistical" });
  assert.equal((await resultOf(check, { trials: 2 })).trials.outcomes, "FP");
  assert.equal((await resultOf(giving(unevaluable("threw", "bug"), pass()), { trials: 2 })).trials.outcomes, "?P");
});

for (const [trials, passRate, status, hash] of [
  [2, undefined, "fail", HASH],
  [2, 0.5, "pass", short(`${HASH} 0.5`)],
  [1, 0.5, "pass", HASH],
]) {
  test(`${trials} trials at a pass rate of ${passRate} ${status}, and the hash covers a rate that counts`, async () => {
    const result = await resultOf(giving(pass(), fail("no")), { trials, passRate });
    assert.deepEqual([result.status, result.hash], [status, hash]);
  });
}

const usage = () => ({ cost: 2 });
const budget = checkOf(pass, { reads: "stored", kind: "rule" });
const down = callOf("z", { perform: () => Promise.reject(new Error("down")) });

for (const [title, assertion, subject, expected] of [
  ["nothing where the output has no digest", allOf(budget, asking(callOf("x"))), { usage }, undefined],
  ["the output", checkOf(pass, { kind: "rule" }), { digest: "d", usage }, "d"],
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
    const { status, recorded } = await resultOf(assertion, { gather: gathering(subject) });
    assert.deepEqual([status, recorded], ["pass", expected]);
  });
}

test("what a result rests on is listed only where it is known for every trial", async () => {
  const gather = async ({ take }) => ({ evidence: {}, digest: ["d", "e"][take.trial] });
  assert.equal((await resultOf(checkOf(pass), { gather, trials: 2 })).recorded, "d e");
  assert.equal((await resultOf(checkOf(pass), { gather, trials: 3 })).recorded, undefined);
});

test("each variant and trial has its own slots, and each variant its own usage", async () => {
  const assertions = [asking(callOf("x", { usage: () => [{ cost: 1 }] }))];
  const run = await runOf(
    { assertions, variants: ["v", "w"], trials: 2, gather: gathering({ usage }) },
    { prices: {} },
  );
  assert.deepEqual(run.slots, ["[v]/x", "[v]/trial-2/x", "[w]/x", "[w]/trial-2/x"]);
  assert.deepEqual(
    run.usage,
    ["v", "w"].map((variant) => ({ ...KEY, variant, calls: 2, cost: 4, judge: { calls: 2, cost: 2 } })),
  );
});

test("one unevaluable trial leaves the slots unknown", async () => {
  const check = checkOf((_evidence, { take }) =>
    take.variant === "w" && take.trial === 1 ? unevaluable("threw", "bug") : pass(),
  );
  assert.equal((await runOf({ assertions: [checkOf(pass), check], variants: ["v", "w"], trials: 2 })).slots, undefined);
});

for (const [mode, cause, expected] of [
  ["replay", "stale", `json-sha256:${hasher.sha256("{}")}`],
  ["replay", "missing", undefined],
  ["record", "stale", undefined],
]) {
  test(`a ${cause} result in ${mode} ${expected ? "has" : "has no"} state`, async () => {
    const assertions = [checkOf(pass), giving(unevaluable(cause, "why"))];
    assert.equal((await runOf({ assertions }, {}, { mode })).staleAs, expected);
  });
}

test("a report shows each variant's first trial that did not pass, or else its first", async () => {
  const check = checkOf((_evidence, { take }) => (take.variant === "w" && take.trial > 0 ? fail("no") : pass()));
  const gather = async ({ take }) => ({
    evidence: {},
    show: async (wanted) => ({ output: `${wanted} of ${take.trial}` }),
  });
  const attach = ["outputs"];
  const { shown } = await runOf(
    { assertions: [checkOf(pass), check], gather, variants: ["v", "w"], trials: 3 },
    {},
    { attach },
  );
  assert.deepEqual(shown, [
    { at: { ...KEY, variant: "v" }, output: "outputs of 0" },
    { at: { ...KEY, variant: "w" }, output: "outputs of 1" },
  ]);
  assert.deepEqual((await runOf({}, {}, { attach })).shown, [{ at: KEY }]);
});

test("a metric samples each trial's evidence, usage and verdicts", async () => {
  const metrics = [{ rule: { name: "m" }, sample: async (trial, scope) => ({ ...trial, take: scope.take }) }];
  const assertions = [giving(malformed, pass()), checkOf(pass, { id: "b" })];
  const gather = async ({ take }) => ({ evidence: { n: take.trial }, ...(take.trial === 0 && { usage }) });
  const { samples } = await runOf({ assertions, gather, variants: ["v"], trials: 2 }, { metrics, advisory: ["b"] });
  const sampled = (trial, used, verdict) => ({
    case: "c",
    evidence: { n: trial },
    usage: used,
    checks: [
      { assertion: "a", verdict, isExcused: false },
      { assertion: "b", verdict: pass(), isExcused: true },
    ],
    take: { variant: "v", trial },
  });
  const trials = [sampled(0, { ...KEY, calls: 1, cost: 2 }, BLAME), sampled(1, {}, pass())];
  assert.deepEqual(samples, [{ metric: "m", variant: "v", trials }]);
});

test("opening a case gathers its first trial in its first variant", async () => {
  const session = sessionOf();
  const settings = { judge: { model: "m" }, prices: {}, timeout: 5 };
  const planned = caseOf({ variants: ["v", "w"], gather: async (scope, placed) => ({ evidence: [scope, placed] }) });
  const { scope, placed, subject } = await openCase(planOf([], settings), planned, session);
  assert.deepEqual(scope, {
    ...settings,
    play: scope.play,
    case: "c",
    take: { variant: "v", trial: 0 },
    ports: session.ports,
    redactor,
    howToRecord: "Run: replaygate record --case c",
  });
  assert.deepEqual(placed, [{ path: "a", assertion: planned.assertions[0] }]);
  assert.deepEqual(subject, { evidence: [scope, placed] });
});

for (const [howToRecord, hint] of [
  [undefined, "Run: replaygate record --case c"],
  ["Ask us.", "Ask us."],
]) {
  test(`a missing recording says: ${hint}`, async () => {
    const { scope } = await openCase(planOf([], { howToRecord }), caseOf(), sessionOf({ mode: "replay" }));
    assert.deepEqual(
      [scope.howToRecord, (await scope.play(callOf("x"))).message],
      [hint, `no judge recording. ${hint}`],
    );
  });
}

test("cases come back in the order of their plans, and an observer hears of each", async () => {
  const heard = [];
  const plans = [planOf([caseOf(), caseOf({ id: "d" })]), planOf([caseOf()], { name: "t" })];
  const runs = await runPlans(plans, sessionOf({ onCase: (run) => heard.push(run) }));
  assert.deepEqual(
    runs.map((run) => `${run.suite}/${run.case}`),
    ["s/c", "s/d", "t/c"],
  );
  assert.deepEqual(heard, runs);
});

test("four cases are open for each call that may run", async () => {
  const opened = [];
  const cases = [..."abcdefghij"].map((id) => caseOf({ id, gather: () => new Promise(() => opened.push(id)) }));
  void runPlans([planOf(cases)], sessionOf({ concurrency: 2 }));
  await setImmediate();
  assert.equal(opened.join(""), "abcdefgh");
});

test("an error while gathering evidence stops the command", async () => {
  const error = new Error("no store");
  await assert.rejects(runPlans([planOf([caseOf({ gather: () => Promise.reject(error) })])], sessionOf()), error);
});

test("a case's scope reads the code of that case", async () => {
  const { scope } = await openCase(planOf([], { codeOf: async ({ id }) => id }), caseOf(), sessionOf());
  assert.equal(await scope.code(), "c");
});
