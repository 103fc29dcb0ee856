import assert from "node:assert/strict";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { project, suiteSource } from "../support/project.js";

const IDS = Array.from({ length: 10 }, (_, index) => `c${index}`);

const bot = ({ failing, ids = IDS, longest = 99 }) =>
  suiteSource(`{
  name: "bot", variants: ${JSON.stringify(Object.keys(failing))},
  run(at, { variant, report }) {
    report({ cost: 0.5 });
    return at < ${JSON.stringify(failing)}[variant.name] ? "no" : "yes";
  },
  assertions: [r.contains("yes")],
  cases: ${JSON.stringify(ids)}.map((id, input) => ({ id, input, assertions: input ? [] : [r.custom("short", (text) => text.length < ${longest}, { version: "${longest}" })] })),
}`);

const stored = (name) => ({ name, cases: [{ id: "a", output: "{}", assertions: [{ type: "is-json" }] }] });
const linesOf = ({ entries }) => entries.map(({ ref, variant, score, standing }) => [ref, variant, score, standing]);

test("refs are ranked with their own suites and recordings, on what they share", async (t) => {
  const app = gitProject(t, { "old.suite.mjs": bot({ failing: { big: 9 } }), "gone.suite.json": stored("gone") });
  await app.expect(0, "record");
  app.commit();
  app.git("tag v1");
  app.remove("old.suite.mjs");
  app.remove("gone.suite.json");
  app.write({ "evals/bot.suite.mjs": bot({ failing: { big: 0, small: 1 }, ids: [...IDS, "new"], longest: 50 }) });
  await app.expect(0, "record");
  const before = [app.store(), app.git("status --short")];

  const { stdout, stderr } = await app.expect(0, "compare --ref v1 --format json --output - --output out/c.html");
  const { refs, rankings, skipped } = JSON.parse(stdout);
  assert.deepEqual(refs, [{ ref: "v1", commit: app.git("rev-parse v1") }, { ref: "working tree" }]);
  assert.deepEqual(linesOf(rankings[0]), [
    ["working tree", "big", 1, "leader"],
    ["working tree", "small", 0.9, "unclear"],
    ["v1", "big", 0.1, "behind"],
  ]);
  assert.deepEqual(rankings[0].entries[2].perCall, { cost: 0.5 });
  assert.deepEqual(rankings[0].leftOut, [
    { case: "c0", assertion: "short", reason: "changed" },
    { case: "new", reason: "not-shared" },
  ]);
  assert.deepEqual(skipped, [{ suite: "gone", message: "it is not in working tree" }]);
  assert.match(stderr, /Left out 1 case \(not in every entry\): new/);
  assert.match(app.read("out/c.html"), /<h1>v1 against working tree.*<circle/s);
  app.remove("out");
  assert.deepEqual([app.store(), app.git("status --short")], before);

  app.commit();
  app.write({ "evals/bot.suite.mjs": "not JavaScript" });
  const { compareProject } = await import("replaygate/node");
  const two = await compareProject(app.root, { ref: ["v1", "main"], variant: ["big"], case: ["c*", "new"] });
  assert.deepEqual(linesOf(two.rankings[0]), [
    ["main", "big", 1, "leader"],
    ["v1", "big", 0.1, "behind"],
  ]);
  app.commit();
  for (const [options, message] of [
    [{ ref: ["HEAD"] }, /the suites do not load at HEAD: evals\/bot.suite.mjs/],
    [{ ref: ["v9"] }, /--ref: "v9" names no commit/],
    [{ ref: ["v1", "v1"] }, /given twice/],
    [{ ref: ["."] }, /Add a ref/],
    [{ refs: ["v1"] }, /Did you mean "ref"/],
  ])
    await assert.rejects(compareProject(app.root, options), { code: "REPLAYGATE_INPUT", message });
});

test("it never calls the app, and refuses what it cannot compare or write", async (t) => {
  const app = project(t, { "bot.suite.mjs": bot({ failing: { big: 0, small: 1 } }) });
  assert.match((await app.expect(3, "compare")).stdout, /small has no score, since 10 of 10 cases .* \(missing\)/);
  for (const [flags, message] of [
    ["--variant big", /nothing to compare: bot \(it has fewer than two variants\)/],
    ["--variant bgi", /Did you mean "big"/],
    ["--output c.csv", /asks for csv/],
    ["--output bot.suite.mjs", /part of the gate itself/],
  ])
    assert.match((await app.expect(2, `compare ${flags}`)).stderr, message);
  assert.deepEqual(app.store(), {});
});
