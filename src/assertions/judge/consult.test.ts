import assert from "node:assert/strict";
import { test } from "node:test";
import { judged } from "../../e2e/support/judged.js";
import { judge } from "./judge.js";
import { judgeSettings, modelsOf } from "./settings.js";

const suite = (settings, output = "Hi\nthere\n") => ({
  name: "s",
  judge: { provider: "openai", ...settings },
  cases: [{ id: "c", output, assertions: [judge("Polite")] }],
});

const scoring =
  (scores) =>
  ({ model }) =>
    scores[model] ?? assert.fail("down");

test("a panel gives the median of all samples, with the spread and a reason", async (t) => {
  const j = judged(t, ({ model, seed }) => ({ a: [1, 5], b: [4, 5] })[model][seed]);
  const [result] = await j.play("record", suite({ panel: ["b", "a"], runs: 2, seed: 0 }));
  assert.deepEqual(
    [result.status, result.score, result.reason, result.basis, result.message],
    ["pass", 0.9, "b: from b", "a + b", "the panel gave 4.5 of 5, minimum 3.5; median of 4 samples (a: 1, 5; b: 4, 5)"],
  );
});

test("only new samples are paid for, and the panel's order changes nothing", async (t) => {
  const j = judged(t, () => 4);
  const other = { provider: "anthropic", model: "a" };
  const steps = [
    [{ model: "a" }, 1],
    [{ model: "a", panel: ["b"] }, 1],
    [{ model: "a", panel: ["b", "a"], timeout: 5, quorum: 1 }, 0],
    [{ model: "a", panel: ["b", other] }, 1],
    [{ model: "a", panel: ["b", other], runs: 2 }, 3],
    [{ model: "a", panel: [other, { model: "b", temperature: 1 }], runs: 2 }, 2],
  ];
  for (const [settings, paid] of steps) {
    await j.play("record", suite(settings));
    assert.equal(j.asked.splice(0).length, paid, JSON.stringify(settings));
  }
  const [last] = steps.at(-1);
  const results = await j.play("replay", suite(last));
  assert.equal(results[0].basis, "anthropic/a + openai/a + b");
  assert.deepEqual(await j.play("replay", suite({ ...last, panel: last.panel.toReversed() })), results);
});

test("a failed call leaves no verdict, unless a stated quorum is met", async (t) => {
  const j = judged(t, scoring({ a: 4, b: 5 }));
  const panel = ["a", "b", "c"];
  await j.play("record", suite({ panel }));
  const [all] = await j.play("replay", suite({ panel }));
  assert.match(`${all.cause} ${all.message}`, /^call-failed 2 of 3 samples: c: the judge call failed: down/);
  const [two] = await j.play("replay", suite({ panel, quorum: 2 }));
  assert.deepEqual([two.score, two.basis], [0.9, "a + b + c"]);
  assert.match(two.message, /median of 2 of 3 samples, by quorum \(a: 4; b: 5; c: none\)/);
  j.answer = scoring({ a: 5 });
  const [one] = await j.play("record", suite({ panel, quorum: 2 }, "other"));
  assert.match(`${one.cause} ${one.message}`, /^call-failed 1 of 3 samples, and the quorum is 2/);
});

test("a quorum forgives no sample that is stale, missing or edited", async (t) => {
  const j = judged(t, scoring({ a: 5, b: 1, c: 1 }));
  const causeWith = async (panel) => (await j.play("replay", suite({ panel, quorum: 1 })))[0].cause;
  await j.play("record", suite({ panel: ["a", "b", "down"] }));
  assert.equal(await causeWith(["a", "b", "down"]), undefined);
  assert.equal(await causeWith(["a", { model: "b", seed: 1 }, "down"]), "stale");
  assert.equal(await causeWith(["a", "down", "new"]), "missing");
  for (const [path, text] of j.store) j.store.set(path, text.replace('"score": 1', '"score": 5'));
  assert.equal(await causeWith(["a", "b"]), "corrupt");
});

test("cited lines that exist are shown, and are no findings", async (t) => {
  const j = judged(t, () => ({ score: 1, lines: [2, 3, 99, 2, 1] }));
  await j.play("record", suite({ model: "a" }));
  const [result] = await j.play("replay", suite({ model: "a" }));
  assert.deepEqual(
    [result.message, result.findings],
    ["a gave 1 of 5, minimum 3.5; cites output:1, output:2", undefined],
  );
});

test("a line whose number redaction has moved is not cited", async (t) => {
  const j = judged(t, () => ({ score: 1, lines: [1, 3] }));
  const hiding = { ...suite({ model: "a" }, "one\nBEGIN\nEND\nfour\n"), redact: { patterns: { block: /BEGIN\nEND/ } } };
  assert.match((await j.play("record", hiding))[0].message, /cites output:1$/);
});

test("a member takes the shared settings that its provider knows", () => {
  const panel = ["a", { provider: "anthropic", model: "b" }, { model: "c", temperature: 1 }];
  assert.deepEqual(modelsOf(judgeSettings({ provider: "openai", temperature: 0, panel }, "judge")), [
    { provider: "openai", model: "a", temperature: 0 },
    { provider: "anthropic", model: "b" },
    { provider: "openai", model: "c", temperature: 1 },
  ]);
});

const BAD = [
  [{}, /judge\.model is missing/],
  [{ provider: undefined, model: "a" }, /judge\.provider is missing/],
  [{ provider: undefined, panel: ["a"] }, /panel\[0\]\.provider is missing/],
  [{ provider: "github", model: "a" }, /GitHub Models was retired/],
  [{ panel: [{ provider: "github", model: "a" }] }, /GitHub Models was retired/],
  [{ panel: [] }, /panel is empty/],
  [{ panel: ["a", { model: "a", seed: 1 }] }, /repeats "a".*runs/],
  [{ panel: [{ model: "a", runs: 2 }] }, /unknown key "runs"/],
  [{ panel: ["a", "b"], runs: 2, quorum: 5 }, /number of samples, which is 4/],
  [{ model: "a", quorum: 0 }, /quorum must be a whole number/],
  [{ provider: "anthropic", model: "a", temperature: 0 }, /temperature is not taken by anthropic/],
  [{ panel: [{ model: "a", contextTokens: 9 }] }, /panel\[0\]\.contextTokens is not taken by openai/],
  [{ provider: "command", model: "a" }, /judge\.command is missing/],
  [{ model: "a", criteria: "c.json" }, /judge\.criteria is for test suites/],
];
for (const [settings, pattern] of BAD) {
  test(`bad settings: ${JSON.stringify(settings)}`, (t) =>
    assert.rejects(judged(t).play("replay", suite(settings)), { code: "REPLAYGATE_INPUT", message: pattern }));
}
