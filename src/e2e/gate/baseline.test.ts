import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { changesOf, execute, project, suiteSource } from "../support/project.js";

const needsGit = { skip: spawnSync("git", ["--version"]).status !== 0 && "git is absent" };

const capped = (max = 100) => [{ type: "field-constraint", path: "n", max }];
const suite = (name, cases, more = {}) => ({
  name,
  cases: Object.entries(cases).map(([id, n]) => ({ id, output: { n }, tags: [`tag-${id}`] })),
  assertions: capped(),
  ...more,
});

async function accepted(t) {
  const p = project(t, {
    "package.json": {},
    "one/a.suite.json": suite("a", { x: 1, y: 1 }),
    "two/b.suite.json": suite("b", { x: 1, z: 500 }),
  });
  await p.expect(1, "run");
  await p.expect(0, "run --update-baseline");
  return p;
}

test("a loosened limit is changed, and a deleted case or suite is removed", async (t) => {
  const p = await accepted(t);
  p.write({ "one/a.suite.json": suite("a", { x: 1 }, { assertions: capped(9999) }) });
  p.remove("two/b.suite.json");
  const changes = ["x changed", "y removed", "x removed", "z removed"].map((each) =>
    each.replace(" ", " field-constraint(n) "),
  );
  assert.deepEqual(changesOf(await p.report(1)), changes);
  await p.expect(0, "run --update-baseline");
  assert.deepEqual(Object.keys(p.store()), ["baselines/a.json"]);
  p.remove("one/a.suite.json");
  await p.expect(1, "run");
});

test("only what lies inside the selection is removed or updated", async (t) => {
  const p = await accepted(t);
  p.write({ "one/a.suite.json": suite("a", { x: 1 }) });
  const before = p.store();
  for (const selection of ["two", "two/b.suite.json", "--suite b", "--case x", "--tag tag-x"]) {
    await p.expect(0, `run ${selection}`);
    await p.expect(0, `run ${selection} --update-baseline`);
  }
  assert.deepEqual(p.store(), before);
  for (const selection of ["one", "--suite a*", "--case y", "--tag tag-y"]) await p.expect(1, `run ${selection}`);
  assert.match((await p.cli("run one --case y")).stdout, /: replaygate run one --case=y --update-baseline\n$/);
});

test("a case that loses its tag does not slip out of the gate", async (t) => {
  const p = await accepted(t);
  p.edit("one/a.suite.json", '{"n":1},"tags":["tag-y"]', '{"n":500}');
  assert.deepEqual(changesOf(await p.report(1, "--tag tag-y")), ["y field-constraint(n) regressed"]);
});

test("tighten takes the improvement and leaves the regression blocking", async (t) => {
  const p = await accepted(t);
  p.write({ "two/b.suite.json": suite("b", { x: 500, z: 1, new: 1 }) });
  await p.expect(1, "run --update-baseline=tighten");
  assert.deepEqual(changesOf(await p.report(1)), ["x field-constraint(n) regressed"]);
});

test("an unevaluable result is never stored, and its old entry stays", async (t) => {
  const p = await accepted(t);
  const before = p.store();
  p.edit("one/a.suite.json", '{"n":1}', '"sorry"');
  await p.expect(3, "run --update-baseline");
  assert.deepEqual(p.store(), before);
});

test("a changed assertion with no verdict waits, and an update is exit 3", async (t) => {
  const p = await accepted(t);
  p.write({ "one/a.suite.json": { name: "a", assertions: capped(9999), cases: [{ id: "x", output: "sorry" }] } });
  await p.expect(3, "run --update-baseline");
  await p.expect(1, "run");
});

test("an excuse of the past excuses no removal", async (t) => {
  const p = await accepted(t);
  p.write({ "one/a.suite.json": suite("a", { x: 1, y: 1 }, { advisory: ["structural"] }) });
  await p.expect(0, "run --update-baseline=tighten");
  p.write({ "one/a.suite.json": suite("a", { x: 1 }) });
  await p.expect(1, "run");
});

test("with only failures gone there is nothing to check", async (t) => {
  const p = project(t, { "a.suite.json": suite("a", { x: 500 }) });
  await p.expect(0, "run --update-baseline");
  p.remove("a.suite.json");
  await p.expect(2, "run");
  await p.expect(0, "run --update-baseline");
});

test("advisory and waived results report without blocking, and an excuse must name something", async (t) => {
  const p = await accepted(t);
  for (const [more, code] of [
    [{ advisory: ["structural"] }, 0],
    [{ advisory: ["semantic"] }, 1],
    [{ advisory: ["structual"] }, 2],
    [{ waive: [{ case: "x", assertion: "field-*", reason: "known" }] }, 0],
    [{ waive: [{ case: "y", assertion: "field-*", reason: "known" }] }, 1],
    [{ waive: [{ case: "x", assertion: "is-json", reason: "known" }] }, 2],
  ]) {
    p.write({ "one/a.suite.json": suite("a", { x: 500, y: 1 }, more) });
    assert.equal((await p.cli("run")).code, code, JSON.stringify(more));
  }
});

test("a baseline that cannot be read is exit 2, never no baseline", async (t) => {
  const p = await accepted(t);
  const sound = p.store()["baselines/a.json"];
  for (const text of [
    "",
    sound.slice(0, 60),
    sound.replace('"formatVersion": 1', '"formatVersion": 2'),
    sound.replace('"pass"', '"ok"'),
  ]) {
    p.write({ ".m2aitestkit/baselines/a.json": text });
    for (const command of ["run", "run --update-baseline"])
      assert.match((await p.expect(2, command)).stderr, /baselines\/a\.json/);
    assert.equal(p.store()["baselines/a.json"], text);
  }
});

test("git merges changes to neighbouring cases, and --update-baseline mends a conflict", needsGit, async (t) => {
  const p = await accepted(t);
  const base = p.store()["baselines/a.json"];
  async function merged(...sides) {
    for (const [index, cases] of sides.entries()) {
      p.write({ "one/a.suite.json": suite("a", cases), ".m2aitestkit/baselines/a.json": base });
      await p.expect(0, "run --update-baseline");
      p.write({ [`side${index}`]: p.store()["baselines/a.json"], base });
    }
    const { code, stdout } = await execute("git", ["merge-file", "-p", "side0", "base", "side1"], { cwd: p.root });
    p.write({ ".m2aitestkit/baselines/a.json": stdout });
    return code;
  }
  assert.equal(await merged({ x: 500, y: 1 }, { x: 1, y: 500 }), 0);
  assert.ok((await merged({ x: 1, y: 1, y1: 1 }, { x: 1, y: 1, y2: 1 })) > 0);
  p.write({ "one/a.suite.json": suite("a", { x: 1, y: 1, y1: 1, y2: 1 }) });
  assert.match((await p.expect(2, "run")).stderr, /merge conflict/);
  await p.expect(0, "run --update-baseline --case x");
  assert.deepEqual(changesOf(await p.report(0, "one")), []);
});

test("prune deletes only what nothing uses inside the selection, and nothing after a syntax error", async (t) => {
  const recorded = (name, ids) =>
    suiteSource(
      `{ name: "${name}", run: () => "x", assertions: [r.equals("x")], cases: ${JSON.stringify(ids.map((id) => ({ id })))} }`,
    );
  const p = project(t, {
    "package.json": {},
    "one/a.suite.mjs": recorded("a", ["x", "y"]),
    "two/b.suite.mjs": recorded("b", ["x"]),
  });
  await p.expect(0, "record");
  await p.expect(0, "run --update-baseline");
  const before = p.store();
  p.write({ "one/a.suite.mjs": "export default {" });
  for (const command of ["record --prune", "run --update-baseline"]) await p.expect(2, command);
  p.write({ "one/a.suite.mjs": recorded("a", ["x"]) });
  for (const command of ["record", "record --prune --dry-run", "record --prune two", "record --prune --case x"])
    await p.expect(0, command);
  assert.deepEqual(p.store(), before);
  await p.expect(0, "record --prune one");
  assert.deepEqual(Object.keys(p.store()).slice(2), ["recordings/a/x.json", "recordings/b/x.json"]);
});

test("a suite cannot take over the baseline of one outside the path", async (t) => {
  const p = await accepted(t);
  p.write({ "three/c.suite.json": suite("a", { q: 1 }) });
  assert.match((await p.expect(2, "run three --update-baseline")).stderr, /"a" is also used in one\/a\.suite\.json/);
});
