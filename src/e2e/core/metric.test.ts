import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { mergeShards } from "../../core/store/shards.js";
import { acceptStep, stepsOf } from "../../features/review/steps.js";
import { readReport } from "../../formats/saved-report.js";
import { gateProject } from "../../project/run.js";
import { gitProject } from "../support/git-project.js";
import { costSuite, HISTORY, meteredProject, metricsOf, outcomeOf } from "../support/metric-suites.js";

for (const [spec, accepted, now, expected, message] of [
  [{}, [2], 2, "0", "2, last 2, maximum 2"],
  [{}, [2], 2.0000001, "1 regressed", "2.0000001, last 2, maximum 2"],
  [{}, [2], 1, "0 improved", "1, last 2, maximum 2"],
  [{ tolerance: 0.1 }, [0.7], 0.8, "0", "0.8, last 0.7, maximum 0.8"],
  [{ tolerance: "10%", unit: "EUR" }, [20], 22.5, "1 regressed", "22.5 EUR, last 20, maximum 22"],
  [{ tolerance: [3, "10%"] }, [20], 22.5, "0", "22.5, last 20, maximum 23"],
  [{ direction: "higher" }, [2], 1, "1 regressed", "1, last 2, minimum 2"],
  [{ direction: "neutral" }, [2], 900, "0", "900, last 2"],
  [{ against: "best", tolerance: 1 }, [3, 1, 2], 2.5, "1 regressed", "2.5, best 1, maximum 2"],
  [{ against: "best" }, [1, 5], 5, "0 known", "5, best 1, maximum 1"],
  [{ against: "best" }, [1, 5], 6, "1 regressed", "6, best 1, maximum 1"],
  [{ against: "best" }, [1, 5], 1, "0 fixed", "1, best 1, maximum 1"],
  [{ against: "rolling-mean", window: 2 }, [100, 6, 2], 4, "0", "4, rolling mean 4, maximum 4"],
  [{ against: "rolling-mean", window: 2 }, [100, 6, 2], 5, "1 regressed", "5, rolling mean 4, maximum 4"],
  [{ against: "rolling-mean" }, [2, 6], 6, "0", "6, rolling mean 4, maximum 6"],
  [{ against: 3 }, [], 4, "1 added", "4, pinned 3, maximum 3"],
  [{}, [], 4, "0 added", "4, no history yet"],
]) {
  test(`${JSON.stringify(spec)} after [${accepted}] gives ${expected} for ${now}`, async (t) => {
    const app = meteredProject(t, spec);
    await app.accept(...accepted);
    app.set(now);
    const report = await app.run();
    assert.deepEqual([outcomeOf(report), metricsOf(report)[0].message], [expected, message]);
  });
}

test("only an update appends, and only a value that is new", async (t) => {
  const app = meteredProject(t);
  app.set(1);
  await app.run();
  assert.equal(existsSync(app.path(HISTORY)), false);
  await app.accept(1, 1);
  assert.match(app.read(HISTORY), /^\{"formatVersion":1,"measure":"\w+","metric":"spend","value":1\}\n$/);
  app.set(2);
  for (const _ of [1, 2]) assert.equal(outcomeOf(await app.run()), "1 regressed");
  assert.equal(outcomeOf(await app.run({ updateBaseline: "tighten" })), "1 regressed");
  assert.equal(outcomeOf(await app.run({ updateBaseline: true })), "0 regressed");
  assert.deepEqual([outcomeOf(await app.run()), app.history()], ["0", [1, 2]]);
});

test("tighten takes a better value, and no drop within the tolerance", async (t) => {
  const app = meteredProject(t, { tolerance: 1 });
  await app.accept(5);
  for (const cost of [5.5, 4]) {
    app.set(cost);
    await app.run({ updateBaseline: "tighten" });
  }
  assert.deepEqual(app.history(), [5, 4]);
});

test("a missing figure leaves no value, and is never stored", async (t) => {
  const app = meteredProject(t);
  await app.accept(5);
  app.set(1, undefined);
  const report = await app.run({ updateBaseline: true });
  const [{ cause, message, metric }] = metricsOf(report);
  assert.deepEqual([report.exitCode, cause, metric.value, app.history()], [3, "no-evidence", undefined, [5]]);
  assert.match(message, /^1 of 2 cases measured; case c1: no tokens or cost were reported/);
});

test("a filter leaves a metric out, and says so", async (t) => {
  const app = meteredProject(t);
  await app.accept(5);
  app.set(1, 9);
  const report = await app.run({ case: ["c0"], updateBaseline: true });
  assert.deepEqual([metricsOf(report), app.history()], [[], [5]]);
  assert.match(report.notes[0].message, /metrics were not measured/);
  const alone = await app.run({ case: ["(metrics)"] });
  assert.deepEqual([alone.exitCode, alone.results.map(({ metric }) => metric.value)], [1, [10]]);
});

test("a tag that every case has selects the metrics, also once a case lacks it", async (t) => {
  const app = meteredProject(t);
  const suite = costSuite([1, 2], { spend: app.spec });
  for (const each of suite.cases) each.tags = ["smoke"];
  app.write({ "shop.suite.json": suite });
  await app.run({ tag: ["smoke"], updateBaseline: true });
  suite.cases.push({ id: "new", output: "ok", usage: { cost: 1 } });
  app.write({ "shop.suite.json": suite });
  assert.equal(outcomeOf(await app.run({ tag: ["smoke"] })), "1 regressed");
});

test("shards merge into the report of one run", async (t) => {
  const app = meteredProject(t);
  await app.accept(5);
  app.set(1, 1, 1, 1, 1, 1);
  const parts = [];
  for (const name of ["1/3", "2/3", "3/3"])
    parts.push({ name, report: readReport(JSON.stringify(await app.run({ shard: name })), name) });
  const whole = await app.run();
  assert.deepEqual([outcomeOf(whole), mergeShards(parts)], ["1 regressed", whole]);
  const live = [];
  for (const shard of ["1/2", "2/2"]) live.push(...metricsOf(await app.run({ shard, live: true })));
  assert.deepEqual(
    live.map(({ status }) => status),
    ["unevaluable"],
  );
});

const WEAKENINGS = {
  "a wider tolerance": [(app) => Object.assign(app.spec, { tolerance: 9 }), "changed"],
  "another direction": [(app) => Object.assign(app.spec, { direction: "neutral" }), "changed"],
  "a new version": [(app) => Object.assign(app.spec, { version: 2 }), "changed"],
  "a removed metric": [
    (app) => Object.assign(app, { set: () => app.write({ "shop.suite.json": costSuite([2]) }) }),
    "removed",
  ],
  "a deleted history": [(app) => app.remove(HISTORY), "changed"],
  "an edited line": [(app) => app.edit(HISTORY, '"value":1', '"value":3'), "changed"],
};

for (const [name, [weaken, change]] of Object.entries(WEAKENINGS)) {
  test(`${name} blocks, and once accepted shows against the base`, async (t) => {
    const app = meteredProject(t, { against: "best", tolerance: 1 }, gitProject);
    await app.accept(1, 2);
    app.commit();
    weaken(app);
    app.set(2);
    assert.equal(outcomeOf(await app.run()), `1 ${change}`);
    await app.run({ updateBaseline: true });
    const { exitCode, base } = await app.run({ base: "main", forbidWeakening: true });
    assert.deepEqual([exitCode, base.weakenings.map((each) => each.change)], [1, [change]]);
  });
}

test("a forged line does not make a regression pass", async (t) => {
  const app = meteredProject(t);
  await app.accept(1);
  app.write({ [HISTORY]: app.read(HISTORY) + app.read(HISTORY).replace('"value":1', '"value":9') });
  app.set(9);
  assert.equal(outcomeOf(await app.run()), "1 regressed");
});

test("steps within the tolerance add up against the base, and a reason covers no further one", async (t) => {
  const app = meteredProject(t, { tolerance: 1 }, gitProject);
  await app.accept(5);
  app.commit();
  const since = async (more = {}) => {
    const { exitCode, base } = await app.run({ base: "main", forbidWeakening: true, ...more });
    return `${exitCode} ${base.weakenings.map(({ change, message }) => `${change}: ${message}`)}`;
  };
  await app.accept(6);
  assert.equal(await since(), "0 lowered: 5 → 6, within the tolerance");
  await app.accept(7);
  assert.equal(await since(), "1 regressed: 5 → 7");
  assert.equal(await since({ updateBaseline: true, reason: "a larger model" }), "0 regressed: 5 → 7");
  await app.accept(9);
  assert.equal(await since(), "1 regressed: 5 → 9");
});

test("a bad value that is accepted and undone leaves a rolling mean looser, which needs a reason", async (t) => {
  const app = meteredProject(t, { against: "rolling-mean" }, gitProject);
  await app.accept(5);
  app.commit();
  await app.accept(50, 5);
  const options = { base: "main", forbidWeakening: true };
  const { exitCode, base } = await app.run(options);
  assert.deepEqual([exitCode, base.weakenings[0].change], [1, "changed"]);
  await app.run({ ...options, updateBaseline: true, reason: "tried a larger model" });
  assert.equal((await app.run(options)).exitCode, 0);
});

test("under the statistical gate, tighten keeps no lucky value", async (t) => {
  const app = meteredProject(t);
  for (const cost of [5, 4]) {
    app.write({ "shop.suite.json": costSuite([cost], { spend: app.spec }, { gate: "statistical" }) });
    await app.run({ updateBaseline: "tighten" });
  }
  assert.deepEqual(app.history(), [5]);
});

test("review accepts a metric into the baseline and the history", async (t) => {
  const app = meteredProject(t);
  app.set(5);
  const { report, project: opened } = await gateProject(app.root, { case: ["(metrics)"] });
  for (const step of stepsOf(report, opened)) acceptStep(step, opened);
  assert.deepEqual([outcomeOf(await app.run()), app.history()], ["0", [5]]);
});

test("an update mends the histories of two branches", async (t) => {
  const app = meteredProject(t, {}, gitProject);
  await app.accept(5);
  app.commit();
  for (const [branch, total] of Object.entries({ theirs: 3, ours: 4 })) {
    app.git(`checkout --quiet -b ${branch} main`);
    await app.accept(total);
    app.commit();
  }
  app.git("-c merge.conflictStyle=diff3 merge theirs", 1);
  app.set(2);
  app.git("checkout --ours .m2aitestkit/baselines");
  await assert.rejects(app.run(), /history\/shop.jsonl:2 has a merge conflict. Run: replaygate run --update-baseline/);
  app.git("checkout --merge .m2aitestkit/baselines");
  await app.run({ updateBaseline: true });
  assert.deepEqual(app.history(), [5, 4, 3, 2]);
  const { exitCode, diff, base } = await app.run({ base: "theirs", forbidWeakening: true });
  assert.deepEqual([exitCode, diff, base.weakenings], [0, [], []]);
});

for (const [line, problem] of [
  ['{"formatVersion":1,"measure":"a","met', /shop.jsonl:2 is damaged: it is not JSON/],
  [
    '{"formatVersion":1,"measure":"a","metric":"spend","value":null}',
    /shop.jsonl:2 is damaged: value must be a number/,
  ],
  ['{"formatVersion":2}', /shop.jsonl:2 has format version 2/],
]) {
  test(`the history line ${line} is named, and nothing is written`, async (t) => {
    const app = meteredProject(t);
    await app.accept(1);
    app.write({ [HISTORY]: `${app.read(HISTORY).replace("\n", "\r\n")}${line}\n` });
    const before = [app.store(), app.read(HISTORY)];
    app.set(2);
    await assert.rejects(app.run({ updateBaseline: true }), { code: "REPLAYGATE_INPUT", message: problem });
    assert.deepEqual([app.store(), app.read(HISTORY)], before);
  });
}
