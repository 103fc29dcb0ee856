import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { withGit } from "../support/git-project.js";
import { project, suiteSource } from "../support/project.js";

const ids = (size) => Array.from({ length: size }, (_, index) => `c${index}`);
const stored = (size, failing) => ({
  name: "stored",
  assertions: [{ type: "contains", text: "yes" }, { type: "no-pii" }],
  cases: ids(size).map((id) => ({ id, output: failing.includes(id) ? "no" : "yes" })),
});
const sampled = (failing) =>
  suiteSource(`{
    name: "sampled", replay: "outputs", trials: 2, variants: ["a", "b"], assertions: [r.contains("yes")],
    run(id, { variant, report }) {
      report({ cost: 0.1 });
      return variant.name === "b" && ${JSON.stringify(failing)}.includes(id) ? "no" : "yes";
    },
    cases: ${JSON.stringify(ids(12).map((id) => ({ id, input: id })))},
  }`);

const FILES = ["r.txt", "r.json", "r.xml", "r.md", "r.sarif", "r.csv", "r.xlsx", "r.html"];
const outputs = (folder) => FILES.map((file) => `--output ${folder}/${file}`).join(" ");

test("merged shards give the bytes of one run in every format, with the statistical verdict", async (t) => {
  const app = withGit(project(t, { "a.suite.json": stored(9, []), "b.suite.mjs": sampled([]) }, { fixture: "shop" }));
  for (const shard of ["1/2", "2/2"]) await app.expect(0, `record --suite sampled --shard ${shard}`);
  await app.expect(0, "run --update-baseline");
  app.commit();
  app.write({ "a.suite.json": stored(8, ["c1", "c2"]), "b.suite.mjs": sampled(ids(8)) });
  await app.expect(0, "record --suite sampled");
  await app.expect(0, "run --suite stored --update-baseline");

  const flags = "--base main --attach outputs";
  await app.expect(1, `run ${flags} ${outputs("one")}`);
  for (const shard of [1, 2, 3]) await app.expect(0, `run ${flags} --shard ${shard}/3 --output ${shard}.json`);
  await app.expect(1, `merge 3.json 1.json 2.json ${outputs("merged")}`);
  for (const file of FILES)
    assert.deepEqual(readFileSync(app.path(`merged/${file}`)), readFileSync(app.path(`one/${file}`)), file);
  const { statistics, base, attachments } = JSON.parse(app.read("merged/r.json"));
  assert.deepEqual(
    statistics.map(({ variant, verdict }) => `${variant} ${verdict}`),
    ["b regression"],
  );
  assert.deepEqual([base.weakenings.length, Object.keys(attachments)], [4, ["outputs"]]);
  assert.match(app.read("merged/r.html"), /FREE_FROM/);
  const names = app.read("merged/r.xml").match(/<testcase [^>]*/g);
  assert.equal(new Set(names).size, names.length);
});

test("a missing, repeated or foreign shard is exit 2, and an empty one is fine", async (t) => {
  const app = project(t, { "a.suite.json": stored(1, []) });
  for (const shard of [1, 2]) await app.expect(0, `run --shard ${shard}/2 --output ${shard}.json`);
  await app.expect(0, "run --shard 2/2 --strict --output strict.json");
  await app.expect(0, "run --shard 2/3 --output third.json");
  await app.expect(0, "run --output whole.json");
  app.write({ "cut.json": app.read("2.json").slice(0, 50) });
  await app.expect(0, "merge 1.json 2.json");
  for (const [args, message] of [
    ["merge 1.json", /no report of shard 2\/2/],
    ["merge 1.json 1.json", /both shard 1\/2/],
    ["merge 1.json strict.json", /different runs/],
    ["merge 1.json third.json", /one of 3 shards/],
    ["merge 1.json whole.json", /not a shard's report/],
    ["merge 1.json cut.json", /cut.json: it is not valid JSON/],
    ["merge 1.json 2.json --output 2.json", /is the report itself/],
    ["merge", /needs the shards' reports/],
    ["run --shard 0/2", /--shard must be I\/N/],
    ["record --shard 3/2", /--shard must be I\/N/],
  ]) {
    assert.match((await app.expect(2, args)).stderr, message);
  }
});
