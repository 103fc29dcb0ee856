import assert from "node:assert/strict";
import { test } from "node:test";
import { readReport } from "../../formats/saved-report.js";
import { compareProject, recordProject, runProject } from "../../node.js";
import { caveatsOf } from "../../reports/ranking/ranking.js";
import { project } from "../support/project.js";
import { scoreOf, standIn } from "../support/stand-in.js";

const PRICES = { small: { input: 1, output: 4 }, large: { input: 10, output: 40 }, critic: { input: 2, output: 0 } };
const JUDGED = { judge: { provider: "openai", model: "critic" }, assertions: [{ type: "judge", rubric: "Polite" }] };

/** An output of `small` costs 0.003, one of `large` 0.03, and a judge's answer 0.002. */
async function shop(t, more = {}) {
  const server = await standIn(t, ({ url, body }) => ({
    body: url.endsWith("/app")
      ? { model: body.model, text: "Hi", usage: { prompt_tokens: 1000, completion_tokens: 500 } }
      : { ...scoreOf(5).body, usage: { prompt_tokens: 1000, completion_tokens: 20 } },
  }));
  const p = project(t, { "package.json": {}, "prompt.txt": "1", "prices.json": PRICES });
  p.write({ ".env": `OPENAI_BASE_URL=${server.url}\n` });
  const write = (changes = {}) =>
    p.write({
      "shop.suite.json": {
        name: "shop",
        run: { url: `${server.url}/app`, body: { model: "{{variant.model}}" } },
        dependsOn: ["prompt.txt"],
        prices: "prices.json",
        variants: { model: ["small"] },
        assertions: [{ type: "is-json" }],
        cases: ["a", "b", "c", "d"].map((id) => ({ id, input: id })),
        ...more,
        ...changes,
      },
    });
  write();
  return { p, server, write, record: (options) => recordProject(p.root, options) };
}

const steps = ({ calls }) =>
  calls
    .map(({ step }) => step)
    .sort()
    .join();
const partsOf = ({ estimate }) =>
  estimate.parts.map(({ kind, calls, cost, basis }) => `${calls} ${kind} ${cost} ${basis}`);

test("the report, compare and record agree on the cost, with the judge's apart", async (t) => {
  const { p, record } = await shop(t, { ...JUDGED, variants: { model: ["small", "large"] } });
  const { spent } = await record();
  assert.deepEqual(spent, { calls: 16, inputTokens: 16_000, outputTokens: 4160, cost: 0.148 });
  const report = await runProject(p.root);
  assert.deepEqual(report.usage[0], {
    ...{ suite: "shop", case: "a", variant: "large", calls: 1, inputTokens: 1000, outputTokens: 500, cost: 0.03 },
    judge: { calls: 1, inputTokens: 1000, outputTokens: 20, cost: 0.002 },
  });
  assert.deepEqual(readReport(JSON.stringify(report), "report.json").usage, report.usage);
  p.write({ "prices.json": { ...PRICES, small: { input: 2, output: 8 } } });
  const { rankings } = await compareProject(p.root);
  assert.deepEqual(rankings[0].entries.map(({ perCall }) => perCall.cost).sort(), [0.006, 0.03]);
  assert.deepEqual((await record()).spent, { calls: 0, cost: 0 });
  p.write({ "prices.json": { small: PRICES.small } });
  const [ranking] = (await compareProject(p.root)).rankings;
  assert.deepEqual(caveatsOf(ranking), ['large has no cost: no price for "large". Add it to prices']);
});

test("a judge's tokens are stored only with prices, and recordings without them stay fresh", async (t) => {
  const { p, write, record } = await shop(t, JUDGED);
  write({ prices: undefined });
  assert.deepEqual((await record()).spent, {
    calls: 8,
    inputTokens: 8000,
    outputTokens: 2080,
    unpriced: ["critic", "small"],
  });
  assert.doesNotMatch(Object.values(p.store()).join(), /inputTokens/);
  write();
  assert.equal((await record()).spent.calls, 0);
  assert.deepEqual((await runProject(p.root)).usage[0].judge, { calls: 1 });
});

test("a dry run counts the embeddings that will follow new outputs, and prices them by earlier ones", async (t) => {
  const assertions = [
    { type: "embedding-similarity", reference: "Hi", provider: "openai", model: "critic", threshold: 1 },
  ];
  const { server, record } = await shop(t, { assertions });
  const { reply } = server;
  const embedded = { data: [{ embedding: [1] }, { embedding: [1] }], usage: { prompt_tokens: 1000 } };
  server.reply = (request) => (request.url.endsWith("/embeddings") ? { body: embedded } : reply(request));
  await record({ case: ["a"] });
  const dry = await record({ dryRun: true });
  assert.equal(partsOf(dry).at(-1), `3 judge ${(3 * PRICES.critic.input) / 1000} the mean of recordings like them`);
});

test("a dry run says what its estimate rests on, and a real run then costs that", async (t) => {
  const { p, server, write, record } = await shop(t, JUDGED);
  const blind = await record({ dryRun: true });
  assert.deepEqual([blind.estimate.cost, blind.estimate.judgeCalls, server.requests.length], [undefined, 4, 0]);
  assert.match(partsOf(blind).join("\n"), /^4 output undefined nothing like.*\n4 judge undefined nothing like/);

  await record({ case: ["a"] });
  p.write({ "prompt.txt": "2" });
  write({ variants: { model: ["small", "large", "huge"] } });
  assert.deepEqual(partsOf(await record({ dryRun: true })).sort(), [
    "1 output 0.003 their earlier recordings",
    "12 judge 0.024 the mean of recordings like them",
    "3 output 0.009 the mean of recordings like them",
    "4 output 0.12 the mean of other recordings, at this model's price",
    '4 output undefined no price for "huge". Add it to prices',
  ]);
  assert.equal((await record({ dryRun: true, variant: ["large"], case: ["b"] })).estimate.cost, 0.032);
  write({ variants: { model: ["small", "large"] } });
  const { estimate } = await record({ dryRun: true, force: true });
  assert.equal((await record({ force: true })).spent.cost, estimate.cost);
});

test("another model is not estimated at the price of the last one", async (t) => {
  const { write, record } = await shop(t, { ...JUDGED, variants: [{ name: "v", model: "small" }] });
  await record();
  for (const [changes, cost] of [
    [{ variants: [{ name: "v", model: "large" }] }, 0.128],
    [{ variants: [{ name: "v", model: "huge" }] }, undefined],
    [{ judge: { provider: "openai", model: "large" } }, 0.0432],
    [{ judge: { provider: "openai", model: "huge" } }, undefined],
  ]) {
    write(changes);
    assert.equal((await record({ dryRun: true })).estimate.cost, cost);
  }
});

test("a limit keeps what is finished, stores nothing for the rest, and --stale goes on", async (t) => {
  const { p, server, record } = await shop(t);
  const first = await record({ maxCost: 0.007 });
  assert.deepEqual([first.exitCode, steps(first), server.requests.length], [3, "done,done,skipped,skipped", 2]);
  assert.equal(Object.keys(p.store()).length, 2);
  assert.deepEqual(
    (await runProject(p.root)).results.map(({ cause }) => cause),
    [undefined, undefined, "missing", "missing"],
  );
  const second = await record({ stale: true, maxCalls: 2 });
  assert.deepEqual([second.exitCode, steps(second)], [0, "done,done,kept,kept"]);

  const stored = p.store();
  const forced = await record({ force: true, prune: true, maxCalls: 0 });
  assert.deepEqual([forced.exitCode, forced.calls[0].fresh, first.calls[3].fresh], [3, true, undefined]);
  p.write({ "prompt.txt": "2" });
  assert.equal((await record({ prune: true, maxCost: 0 })).exitCode, 3);
  assert.deepEqual([p.store(), server.requests.length], [stored, 4]);
});

test("--max-cost does not spend what it cannot count", async (t) => {
  const { server, write, record } = await shop(t);
  write({ ...JUDGED, prices: { small: PRICES.small } });
  await assert.rejects(record({ maxCost: 9 }), { message: /needs the price of "critic"/ });
  write({ variants: { model: ["huge"] } });
  const { calls, exitCode } = await record({ maxCost: 9 });
  assert.deepEqual([exitCode, server.requests.length], [3, 1]);
  assert.match(calls.at(-1).message, /no price for "huge"/);
});

test("a judge's reply with no verdict in it is paid for too", async (t) => {
  const { server, record } = await shop(t, JUDGED);
  await record({ only: ["output"] });
  server.reply = () => ({ body: { ...scoreOf(9).body, usage: { prompt_tokens: 1000, completion_tokens: 1 } } });
  const summary = await record({ only: ["judge"], maxCost: 0.005 });
  assert.deepEqual([steps(summary), summary.spent.cost], ["failed,failed,skipped,skipped", 0.004]);
});

test("the command says what it spent, why it stopped, and how to go on", async (t) => {
  const { p, write, record } = await shop(t);
  assert.equal(
    (await p.expect(3, "record --max-calls 3")).stdout,
    `Recorded 3 calls (3 output); 1 not made.
Spent 0.009 for 3,000 tokens in and 1,500 out.
Stopped: --max-calls 3 is reached.
1 assertion still without a fresh recording.
Next: replaygate record --stale --max-calls=3
`,
  );
  assert.match(
    (await p.expect(0, "record --dry-run")).stdout,
    /Estimated cost: 0\.003\n {2}shop, 1 output call: 0\.003, from/,
  );
  assert.match(
    (await p.expect(3, "record --only output --shard 1/1 --no-install --max-calls 0")).stdout,
    /^Next: replaygate record --stale --no-install --only=output --shard=1\/1 --max-calls=0$/m,
  );
  assert.match((await p.expect(2, "record --max-cost $5")).stderr, /no currency sign/);
  assert.match((await p.expect(2, "record --pick")).stderr, /--pick needs a terminal/);
  await assert.rejects(record({ maxCost: Number.NaN }), { message: /maxCost must be a number/ });
  write({ prices: "none.json" });
  await assert.rejects(record(), { message: /shop\.suite\.json: prices "none\.json" must name one/ });
});
