import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gitIn, gitProject } from "../support/git-project.js";
import { execute, suiteSource } from "../support/project.js";

const suite = (more = {}, outputs = { a: "yes", b: "yes" }) => ({
  name: "bot",
  assertions: [{ type: "contains", text: "yes" }],
  cases: Object.entries(outputs).map(([id, output]) => ({ id, output })),
  ...more,
});

async function branched(t, files = { "bot.suite.json": suite() }) {
  const app = gitProject(t, files);
  await app.expect(0, "record");
  await app.expect(0, "run --update-baseline");
  app.commit();
  app.git("switch --quiet --create work");
  return app;
}

const FORBID = "--base main --forbid-weakening";
const listed = ({ base }) =>
  base.weakenings.map((each) => [each.case, each.change, each.reason].filter(Boolean).join(" "));

test("a branch that accepts a regression is listed, and blocked until it gives a reason", async (t) => {
  const app = await branched(t);
  app.write({ "bot.suite.json": suite({}, { a: "no", b: "yes" }) });
  await app.expect(0, "run --update-baseline");
  app.commit();
  assert.deepEqual(listed(await app.report(0, "--base main")), ["a regressed"]);
  const { stdout } = await app.expect(1, `run ${FORBID}`);
  assert.match(stdout, /regressed since the base: pass → fail/);
  assert.match(stdout, /BLOCKED: 1 unexplained weakening/);
  assert.match(stdout, /replaygate run --update-baseline --base main --reason "WHY"/);

  await app.expect(0, ["run", "--update-baseline", "--reason", "asked for by desk@example.test"]);
  app.commit();
  assert.deepEqual(listed(await app.report(0, FORBID)), ["a regressed asked for by [redacted:email]"]);

  app.write({ "bot.suite.json": suite({}, { a: "no", b: "no" }) });
  await app.expect(0, "run --update-baseline");
  assert.deepEqual(listed(await app.report(1, FORBID)), ["a regressed asked for by [redacted:email]", "b regressed"]);
});

test("a reason that the base already has explains nothing", async (t) => {
  const app = await branched(t);
  const set = (a, ...flags) => {
    app.write({ "bot.suite.json": suite({}, { a, b: "yes" }) });
    return app.expect(0, ["run", "--update-baseline", ...flags]);
  };
  await set("no", "--reason=intended");
  await set("yes");
  app.commit();
  app.git("branch --force main");
  await set("no");
  assert.deepEqual(listed(await app.report(1, FORBID)), ["a regressed"]);
  await set("no", "--reason=intended", "--base=main");
  assert.deepEqual(listed(await app.report(0, FORBID)), ["a regressed intended"]);
});

test("a deleted suite, a deleted baseline, a lost tag and a new waiver are all seen", async (t) => {
  const other = { ...suite(), name: "other", tags: ["smoke"] };
  const app = await branched(t, { "bot.suite.json": suite({ tags: ["smoke"] }), "other.suite.json": other });
  const undo = () => app.git("reset --quiet --hard");

  app.remove("other.suite.json");
  await app.expect(0, "run --update-baseline");
  assert.deepEqual(listed(await app.report(1, FORBID)), ["a removed", "b removed"]);
  assert.deepEqual(listed(await app.report(0, `${FORBID} --suite bot`)), []);
  undo();

  app.remove(".m2aitestkit/baselines/bot.json");
  assert.deepEqual(listed(await app.report(1, FORBID)), ["a removed", "b removed"]);
  undo();

  app.write({ "bot.suite.json": suite() });
  await app.expect(0, "run --update-baseline");
  assert.deepEqual(listed(await app.report(1, `${FORBID} --tag smoke`)), ["a removed", "b removed"]);
  undo();

  const waive = [{ case: "a", assertion: "*", reason: "flaky" }];
  app.write({ "bot.suite.json": suite({ tags: ["smoke"], waive }, { a: "no", b: "yes" }) });
  assert.deepEqual(listed(await app.report(1, FORBID)), ["a excused"]);
  await app.expect(0, "run --update-baseline --base main --reason=agreed");
  assert.deepEqual(listed(await app.report(0, FORBID)), ["a regressed agreed"]);
  app.commit();
  app.git("branch --force main");
  app.edit("bot.suite.json", '"no"', '"never"');
  assert.deepEqual(listed(await app.report(0, FORBID)), []);
});

test("what the base gained after the branch left it is not this change's doing", async (t) => {
  const app = await branched(t);
  app.git("switch --quiet main");
  app.write({ "bot.suite.json": suite({}, { a: "yes", b: "yes", c: "yes" }) });
  await app.expect(0, "run --update-baseline");
  app.commit();
  app.git("switch --quiet work");
  assert.deepEqual(listed(await app.report(0, FORBID)), []);
});

const recorded = (ids = ["a", "b"]) => ({
  "prompt.txt": "one",
  "inputs.json": Object.fromEntries(ids.map((id) => [id, `yes ${id}`])),
  "bot.suite.mjs": `import { readFileSync } from "node:fs";\n${suiteSource(`{
    name: "bot", run: (input) => input, dependsOn: ["prompt.txt"], assertions: [r.contains("yes")],
    cases: Object.entries(JSON.parse(readFileSync("inputs.json", "utf8"))).map(([id, input]) => ({ id, input })),
  }`)}`,
});

test("staleness that the base had only warns, until this change touches the same case", async (t) => {
  const app = await branched(t, recorded());
  app.write({ "prompt.txt": "two" });
  await app.report(3, "--base main");
  app.commit();
  app.git("branch --force main");
  await app.report(3);
  const { stdout } = await app.expect(0, "run --base main");
  assert.match(stdout, /Stale at the base too/);
  assert.match(stdout, /PASSED, with 2 assertions that the base left stale let through/);

  app.edit("inputs.json", "yes a", "yes again");
  const { results } = await app.report(3, "--base main");
  assert.deepEqual(
    results.map((result) => result.inherited),
    [undefined, true],
  );
  app.git("reset --quiet --hard");
  app.write({ "prompt.txt": "three" });
  assert.equal(
    (await app.report(3, "--base main")).results.some((result) => result.inherited),
    false,
  );
  assert.equal(app.git("status --porcelain"), "M prompt.txt");
});

test("a file that leaves dependsOn needs a reason", async (t) => {
  const app = await branched(t, recorded(["a"]));
  app.edit("bot.suite.mjs", 'dependsOn: ["prompt.txt"],', "");
  await app.expect(0, "record");
  assert.equal((await app.report(1, FORBID)).base.weakenings[0].message, "dependsOn no longer has prompt.txt");
  await app.expect(0, "run --update-baseline --reason=unused");
  await app.report(0, FORBID);
});

test("so does one that leaves a list which the suite reads from elsewhere", async (t) => {
  const files = recorded(["a", "b"]);
  const app = await branched(t, {
    ...files,
    "model.txt": "small",
    "pinned.json": ["model.txt", "prompt.txt"],
    "bot.suite.mjs": files["bot.suite.mjs"].replace(
      '["prompt.txt"]',
      'JSON.parse(readFileSync("pinned.json", "utf8"))',
    ),
  });
  app.write({ "pinned.json": ["model.txt"] });
  const messages = async () => (await app.report(1, FORBID)).base.weakenings.map(({ message }) => message);
  for (const command of ["list", "record --case b", "record"]) {
    await app.expect(0, command);
    assert.deepEqual(await messages(), Array(2).fill("dependsOn no longer has prompt.txt"), command);
  }
});

test("a project whose folder has moved is compared with its old self", async (t) => {
  const app = gitProject(t, { "old [1]/package.json": {}, "old [1]/bot.suite.json": suite({}, { a: "no", b: "yes" }) });
  await app.expect(0, ["run", "old [1]", "--update-baseline"]);
  app.commit();
  app.git(["mv", "old [1]", "new"]);
  assert.deepEqual(listed(await app.report(0, `new ${FORBID}`)), []);
  app.write({ "new/bot.suite.json": suite({}, { a: "no" }) });
  await app.expect(0, "run new --update-baseline");
  assert.deepEqual(listed(await app.report(1, `new ${FORBID}`)), ["b removed"]);
});

test("today's copy of a workspace package does not stand in for the base's", async (t) => {
  const files = {
    "packages/words/package.json": { name: "words", type: "module", main: "index.js" },
    "packages/words/index.js": 'export default "yes";',
    "bot.suite.mjs": `import input from "words";\n${suiteSource('{ name: "bot", run: (x) => x, cases: [{ id: "a", input, assertions: [r.contains("yes")] }] }')}`,
  };
  const app = gitProject(t, files);
  app.link("words", app.path("packages/words"));
  await app.expect(0, "record");
  app.commit();
  app.edit("packages/words/index.js", "yes", "no");
  await app.report(3, "--base main");
  app.commit();
  await app.report(0, "--base main");
});

test("a shallow clone gets a command that makes --base work", async (t) => {
  const app = await branched(t);
  app.commit();
  app.git("switch --quiet main");
  app.write({ "notes.txt": "main has moved on" });
  app.commit();
  const clone = join(app.root, "../clone");
  app.git(["clone", "--quiet", "--depth=1", "--branch=work", pathToFileURL(app.root).href, clone]);
  const run = () => execute(process.execPath, [app.bin, "run", "--base", "origin/main"], { cwd: clone });
  assert.match((await run()).stderr, /"origin\/main" is not in this shallow clone.*git fetch --unshallow origin/);
  gitIn(clone)("fetch --quiet --depth=1 origin main:refs/remotes/origin/main");
  const { code, stderr } = await run();
  assert.equal(code, 2);
  assert.equal(spawnSync(/Run: (git fetch .*)/.exec(stderr)[1], { cwd: clone, shell: true }).status, 0);
  assert.equal((await run()).code, 0);
});

test("bad flags and refs are exit 2, and write nothing", async (t) => {
  const app = await branched(t);
  app.write({ "bot.suite.json": suite({}, { a: "no" }) });
  const before = app.store();
  for (const [args, message] of [
    ["run --forbid-weakening", /needs something to compare with/],
    ["run --reason=why", /--reason goes with an update/],
    ["run --update-baseline --base nowhere", /"nowhere" names no commit here/],
    ["run --update-baseline --base=--all", /"--all" names no commit/],
  ]) {
    assert.match((await app.expect(2, args)).stderr, message);
  }
  app.remove(".git");
  assert.match((await app.expect(2, "run --base main")).stderr, /not a git repository/);
  assert.deepEqual(app.store(), before);
});

async function change(app, branch, from, to) {
  app.git(`switch --quiet --force-create ${branch} main`);
  app.edit("inputs.json", from, to);
  await app.expect(0, "record");
  await app.expect(0, "run --update-baseline");
  app.commit();
}

const spaced = (files) => ({
  ...files,
  "inputs.json": JSON.stringify(files["inputs.json"], null, 1).replaceAll(",", ",\n\n"),
});

test("two branches that change neighbouring cases merge cleanly", async (t) => {
  const app = await branched(t, spaced(recorded()));
  await change(app, "one", "yes a", "no a");
  await change(app, "two", "yes b", "no b");
  app.git("merge --quiet --no-edit one");
  assert.deepEqual(
    (await app.report(0)).diff.map((entry) => entry.change),
    ["known", "known"],
  );
});

test("a real conflict in a recording and in a baseline is mended by one command each", async (t) => {
  const app = await branched(t, spaced(recorded()));
  await change(app, "one", '"yes a"', '"no a", "aa": "no"');
  await change(app, "two", '"yes a"', '"yes, a", "aa": "yes"');
  app.git("merge --quiet --no-edit one", 1);
  assert.match(app.git("diff --name-only --diff-filter=U"), /baselines\/bot\.json\n.*recordings\/bot\/a\.json/);
  app.git("checkout --ours inputs.json");
  assert.match((await app.expect(2, "run")).stderr, /merge conflict/);
  assert.match((await app.expect(0, "record --stale")).stdout, /Recorded 0 calls/);
  await app.expect(0, "run --update-baseline");
  assert.doesNotMatch(Object.values(app.store()).join(), /<<<<<<</);
  assert.deepEqual((await app.report(0, FORBID)).summary, { pass: 3, fail: 0, unevaluable: 0 });
});

test("outputs are attached only when asked for, old beside new, and redacted", async (t) => {
  const app = await branched(t, recorded());
  app.edit("inputs.json", "yes a", "no, write to desk@example.test");
  await app.expect(0, "record");
  assert.equal((await app.report(1)).attachments, undefined);
  const after = "no, write to [redacted:email]";
  const since = (since) => ({ outputs: [{ suite: "bot", case: "a", input: after, since, before: "yes a", after }] });
  app.commit();
  assert.deepEqual((await app.report(1, "--attach outputs --base main")).attachments, since("main"));
  assert.deepEqual((await app.report(1, "--attach outputs")).attachments, since("the baseline's last commit"));
});
