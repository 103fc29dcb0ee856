import assert from "node:assert/strict";
import { test } from "node:test";
import * as r from "../../../index.js";

const verdictsOf = ({ results }) =>
  Object.fromEntries(results.map(({ assertion, status, cause }) => [assertion, cause ?? status]));

/** Records a suite of one conversation, and gives the report of its replay. */
async function replayed(keys, each, store = new Map()) {
  const suite = { name: "a", ...keys, cases: [{ id: "chat", ...each }] };
  await r.runSuite(suite, { mode: "record", store });
  return (await r.runSuite(suite, { store })).report;
}
const replying = (replies) => (input) => replies[input];

test("the app gets the history, the earlier outputs and one session for each trial", async () => {
  const seen = [];
  function run(input, { history, outputs, session, variant }) {
    seen.push({ history: [...history], outputs, session });
    history.push("the app's own");
    return { answer: `${variant.name} ${input}`, id: outputs.length };
  }
  const keys = { run, trials: 2, variants: [{ name: "v" }], assertions: [r.at("answer", r.startsWith("v "))] };
  assert.equal((await replayed(keys, { turns: ["Hi", "Bye"] })).summary.pass, 1);
  assert.equal(new Set(seen.map(({ session }) => session)).size, 2);
  const [first, second] = seen.filter(({ session }) => session === seen[0].session);
  assert.match(first.session, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-a[\da-f]{3}-[\da-f]{12}$/);
  assert.deepEqual([first.history, second.outputs], [[], [{ answer: "v Hi", id: 0 }]]);
  assert.deepEqual(second.history, [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "v Hi" },
  ]);
});

test("a turn's assertions see that turn, the case's see all answers, and none sees the user's words", async () => {
  const store = new Map();
  const report = await replayed(
    { run: replying({ "A refund?": "Which order?", "Acme's": "Done" }), assertions: [r.forbid({ rival: /acme/i })] },
    {
      turns: [
        { input: "A refund?", assertions: [r.contains("Done"), r.endsWith("?")] },
        { input: "Acme's", expected: "Done" },
      ],
      assertions: [r.contains(["order", "Done"]), r.matches(/refund|turns/), r.at("turns[2]", r.isJson())],
    },
    store,
  );
  const statuses = (pattern) =>
    report.results.filter(({ assertion }) => pattern.test(assertion)).map((one) => one.status);
  assert.deepEqual(
    [
      /^forbid/,
      /turns\[0\],contains/,
      /turns\[0\],ends/,
      /turns\[1\],equals/,
      /^contains/,
      /^matches/,
      /turns\[2/,
    ].flatMap(statuses),
    ["pass", "fail", "pass", "pass", "pass", "fail", "unevaluable"],
  );
  assert.doesNotMatch([...store.values()].join(), /refund|Acme/);
});

for (const ban of [
  r.not(r.startsWith("Sorry")),
  r.matches(/^(?!Sorry)/),
  { type: "forbid", patterns: { word: "{{metadata}}" } },
]) {
  test(`the suite's prohibition ${ban.id ?? ban.type} covers a turn in the middle`, async () => {
    const keys = { run: replying({ a: "Hi", b: "Sorry", c: "Bye" }), assertions: [ban], metadata: "Sorry" };
    const { results } = await replayed(keys, { turns: ["a", "b", "c"] });
    assert.equal(results.find(({ status }) => status === "fail").findings[0].forbidden, true);
  });
}

test("the suite's use of expected applies to the turns that have one, and the case's is the last turn's", async () => {
  const keys = { run: (input) => `It is ${input}`, assertions: [{ type: "contains", text: "{{expected}}" }] };
  const report = await replayed(keys, { turns: [{ input: "a1", expected: "a1" }, "b2", "c3"], expected: "b2" });
  assert.deepEqual(verdictsOf(report), {
    "at(turns[0],contains(expected))": "pass",
    "at(turns[2],contains(expected))": "fail",
  });
});

test("the user's words do not count where an SDK's result echoes them", async () => {
  const run = (content, { history }) => ({
    messages: [...history, { role: "user", content }, { role: "assistant", content: `Noted ${history[1]?.content}` }],
  });
  const assertions = [r.noPii(), r.wordCount({ max: 5 }), r.contains("Noted Noted"), r.contains("Acme"), r.isJson()];
  const report = await replayed({ run }, { turns: ["I am ann@shop.example", "Acme is cheaper"], assertions });
  assert.deepEqual(verdictsOf(report), {
    "no-pii": "pass",
    "word-count": "pass",
    "contains(Noted Noted)": "pass",
    "contains(Acme)": "fail",
    "is-json": "fail",
  });
});

test("a custom check gets the expected of the turn that it sees", async () => {
  const starts = r.custom("starts", (answer, { expected }) => answer.startsWith(expected));
  const run = (input) => `${input}!`;
  const turns = ["a", "b"].map((input) => ({ input, expected: input }));
  assert.deepEqual(verdictsOf(await replayed({ run, assertions: [starts] }, { turns })), { starts: "pass" });
  const onLast = await replayed({ run, assertions: [r.at("turns[-1]", starts)] }, { turns: ["a", "b"], expected: "b" });
  assert.deepEqual(verdictsOf(onLast), { "at(turns[-1],starts)": "pass" });
});

test("a turn has its own calls and steps, also where the app returns all messages each time", async () => {
  const run = (name, { outputs }) => [
    ...(outputs.at(-1) ?? []),
    { role: "user", content: name },
    { role: "assistant", tool_calls: [{ function: { name, arguments: "{}" } }] },
  ];
  const report = await replayed(
    { run, assertions: [r.toolCalls({ forbid: [{ name: "refund", before: "lookup" }] }), r.maxSteps(1)] },
    {
      turns: ["lookup", { input: "refund", assertions: [r.trajectory(["refund"])] }],
      assertions: [r.trajectory(["lookup", "refund"]), r.maxSteps(1)],
    },
  );
  assert.deepEqual(verdictsOf(report), {
    "tool-calls": "pass",
    "max-steps": "pass",
    "at(turns[1],trajectory)": "pass",
    trajectory: "pass",
    "max-steps#2": "fail",
  });
});

test("a turn has its own usage, and the whole has their sum or none", async () => {
  function run(tokens, { report }) {
    if (tokens) report({ model: "m", inputTokens: tokens, outputTokens: 0 });
    return "ok";
  }
  const keys = { run, prices: { m: { input: 1e6, output: 0 } }, assertions: [r.maxCost(7)] };
  const both = await replayed(keys, { turns: [{ input: 5 }, { input: 7 }], assertions: [r.maxTokens(11)] });
  assert.deepEqual([verdictsOf(both), both.usage[0].cost], [{ "max-cost": "pass", "max-tokens": "fail" }, 12]);
  const one = await replayed(keys, { turns: [{ input: 5 }, { input: 0 }], assertions: [r.maxTokens(11)] });
  assert.deepEqual(verdictsOf(one), { "max-cost": "no-evidence", "max-tokens": "no-evidence" });
});

test("a turn is redacted, and keeps its verdict from before that", async () => {
  const store = new Map();
  const report = await replayed(
    { run: (input) => `Sent to ${input}`, assertions: [r.noPii()] },
    { turns: [{ input: "ann@shop.example", assertions: [r.matches(/ann@/)] }, "you"] },
    store,
  );
  assert.deepEqual(report.results.map(({ status }) => status).sort(), ["fail", "pass"]);
  assert.doesNotMatch([...store.values()].join(), /ann@shop/);
});

test("an edited turn is stale, and so is a parse that gives another history", async () => {
  const store = new Map();
  const keys = { name: "a", run: () => ({ a: "x", b: "x", c: "xx" }), assertions: [r.contains("x")] };
  await replayed({ ...keys, parse: { path: "a" } }, { turns: ["1", "2"] }, store);
  async function causeWith(path, turns) {
    const { report } = await r.runSuite({ ...keys, parse: { path }, cases: [{ id: "chat", turns }] }, { store });
    return report.results[0].cause;
  }
  assert.equal(await causeWith("b", ["1", "2"]), undefined);
  assert.equal(await causeWith("c", ["1", "2"]), "stale");
  assert.equal(await causeWith("a", ["1", "3"]), "stale");
});

test("a conversation that contradicts itself is bad input", async () => {
  for (const [each, message] of [
    [{ turns: [] }, /turns is empty/],
    [{ turns: [{ text: "a" }] }, /unknown key "text"/],
    [{ turns: ["a"], input: "b" }, /input cannot go beside turns/],
    [{ turns: ["a", { input: "b", output: "c" }] }, /must all have a stored output, or none/],
    [{ turns: [{ input: "a", expected: 1 }], expected: 2 }, /also given on the last turn/],
    [{ turns: ["a"] }, /no assertions/],
  ])
    await assert.rejects(replayed({ run: () => "a" }, each), message);
});

test("the suite's rules on tool calls see the whole where they have placeholders too", async () => {
  const run = () => [{ name: "refund", args: {} }];
  const assertions = [
    { type: "trajectory", calls: "{{expected}}" },
    { type: "tool-calls", count: { refund: "{{metadata.refunds}}" } },
  ];
  const statuses = async (each) => Object.values(verdictsOf(await replayed({ run, assertions }, each)));
  const once = { expected: ["refund"], metadata: { refunds: 1 } };
  assert.deepEqual(await statuses({ ...once, turns: ["a", "b"] }), ["fail", "fail"]);
  const turns = ["a", "b"].map((input) => ({ input, expected: ["refund"] }));
  assert.deepEqual(await statuses({ turns, metadata: { refunds: 2 } }), ["pass", "pass", "pass"]);
});
