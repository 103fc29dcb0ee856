// The other commands on a suite whose test files are cases of their own, with recordings that its sources share.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mcpServer } from "../server/served.js";
import { running } from "../support/running.js";
import { acceptedFacade } from "./facade.js";

const facade = acceptedFacade({ mutation: false });
const TERMINAL = "process.stdin.isTTY = process.stdout.isTTY = true; process.stdin.setRawMode = () => process.stdin;";
const PRICING = "test/pricing.test.js";
const weaken = (app) => app.edit(PRICING, "discount(101)], [100, 91]", "discount(9)], [100, 9]");

test("--prune keeps the recording of each test file, whatever is selected, until that file is deleted", async (t) => {
  const app = await facade(t);
  const before = app.store();
  for (const filter of ["", " --case lib/app.js", " --shard 1/2"]) await app.expect(0, `record --prune${filter}`);
  assert.deepEqual(app.store(), before);
  app.remove(PRICING);
  assert.match((await app.expect(0, "record --prune")).stdout, /^Pruned\n.*test\/pricing\.test\.js: reach\n\n/m);
  await app.expect(1, "run");
});

test("the command that a stale source names also records the test file that it lacks", async (t) => {
  const app = await facade(t);
  weaken(app);
  assert.match((await app.expect(3, "run --case lib/app.js")).stdout, /Run: replaygate record --case lib\/app\.js/);
  await app.expect(0, "record --case lib/app.js");
  await app.expect(1, "run");
});

test("a merge conflict in a test file's recording is refused by run, and settled by record", async (t) => {
  const app = await facade(t);
  const [path, ours] = Object.entries(app.store()).find(([name]) => name.includes("test-pricing"));
  app.edit(PRICING, "takes ten off", "gives ten back");
  await app.expect(0, "record");
  const [file, theirs] = [`.m2aitestkit/${path}`, app.store()[path]];
  app.write({ [file]: `${"<".repeat(7)} a\n${ours}${"=".repeat(7)}\n${theirs}${">".repeat(7)} b\n` });
  assert.match(
    (await app.expect(2, "run --case lib/app.js")).stderr,
    /merge conflict\. Run: replaygate record --stale/,
  );
  assert.match((await app.expect(0, "record --stale")).stdout, /Recorded 0 calls/);
  assert.equal(app.read(file), theirs);
});

test("compare ranks a commit above a working tree whose tests cover less", async (t) => {
  const app = await facade(t);
  weaken(app);
  await app.expect(0, "record");
  assert.match((await app.expect(0, "compare --ref main")).stdout, /^1 +main +100\.0%.*\n2 +working tree +\d\d\./m);
});

test("review asks about the lines that a deleted test file covered, and once about its own assertions", async (t) => {
  const app = await facade(t);
  app.write({ "../terminal.cjs": TERMINAL });
  app.remove(PRICING);
  await app.expect(0, "record");
  const review = running(t, app, ["review"], ["-r", "../terminal.cjs"]);
  for (const step of [/lines that the baseline covered.*\[1\/2\].*help: /s, /pricing\.test\.js.*\[2\/2\].*help: /s]) {
    await review.until(step);
    review.child.stdin.write("a");
  }
  assert.equal((await review.finished).code, 0);
  assert.doesNotMatch(app.store()["baselines/unit.json"], /pricing/);
});

test("list_findings knows a source with no test of its name, and a test file with no source", async (t) => {
  const app = await facade(t);
  app.write({ [PRICING]: `${app.read(PRICING)}test("does nothing", () => {});\n` });
  const server = mcpServer(t, app);
  assert.match((await server.call("list_findings", { file: "lib/app.js" })).next, /Call record_stale/);
  assert.equal((await server.call("record_stale")).recorded, 1);
  const { findings } = await server.call("list_findings", { file: PRICING });
  assert.deepEqual([findings[0].assertion, findings[0].line], ["every-test-asserts", 5]);
});

test("--watch runs again when a test file that is a case of its own is edited", async (t) => {
  const app = await facade(t);
  const watch = running(t, app, ["run", "--watch"]);
  await watch.until(/Exit 0\. Watching/);
  weaken(app);
  await watch.until(/Changed: test\/pricing\.test\.js.*Exit 3\. Watching/s);
});
