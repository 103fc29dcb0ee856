import assert from "node:assert/strict";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { changesOf, project, suiteSource } from "../support/project.js";

const IDS = Array.from({ length: 24 }, (_, index) => `c${index}`);

/** `answers.json` says which cases fail, and gives each recording a stamp. */
const bot = (more = "") =>
  `import { readFileSync } from "node:fs";\n${suiteSource(`{
  name: "bot", trials: 2, replay: "outputs", dependsOn: ["answers.json"], assertions: [r.contains("yes")],
  run(id, { trial }) {
    const { failing, stamp } = JSON.parse(readFileSync("answers.json", "utf8"));
    return [trial === 1 && failing.includes(id) ? "no" : "yes", id, stamp].join(" ");
  },
  cases: ${JSON.stringify(IDS.map((id) => ({ id, input: id })))},
  ${more}
}`)}`;

async function recorded(app, failing, stamp) {
  app.write({ "answers.json": { failing, stamp } });
  await app.expect(0, "record");
}

async function accepted(t, more) {
  const app = gitProject(t, { "bot.suite.mjs": bot(more) });
  await recorded(app, [], 1);
  await app.expect(0, "run --update-baseline");
  app.commit();
  return app;
}

test("noise passes, says what it could have seen, and is not ratcheted or taken for a weakening", async (t) => {
  const app = await accepted(t);
  await recorded(app, ["c0", "c1"], 2);
  const { stdout } = await app.expect(0, "run");
  assert.match(stdout, /flipped: pass → fail/);
  assert.match(
    stdout,
    /bot: no regression\. Of 24 cases, 2 got worse and 0 better: down 4\.2 points \(p = 0\.25, blocks at 0\.045\)\. A drop of 8\.3 points would have blocked/,
  );
  assert.match(
    (await app.expect(3, "run --case c0 --case c1")).stdout,
    /NO VERDICT: 2 flips could not be told from noise/,
  );
  await app.expect(1, "run --strict");
  await app.expect(0, "run --update-baseline");
  assert.deepEqual(
    (await app.report(0, "--base main --forbid-weakening")).base.weakenings.map(({ change }) => change),
    ["flipped", "flipped"],
  );
  await recorded(app, [], 3);
  await app.expect(0, "run --update-baseline=tighten");
  assert.deepEqual(changesOf(await app.report(0)), ["c0 contains(yes) fixed", "c1 contains(yes) fixed"]);
});

test("a significant drop blocks, and accepting it is a weakening", async (t) => {
  const app = await accepted(t);
  await recorded(app, IDS.slice(0, 8), 2);
  assert.match((await app.expect(1, "run")).stdout, /BLOCKED: 8 regressions/);
  await app.expect(0, "run --update-baseline");
  await app.expect(1, "run --base main --forbid-weakening");
  await app.expect(0, "run --update-baseline --reason cheaper");
  await app.expect(0, "run --base main --forbid-weakening");
});

test("--base sees a broken parser behind a baseline that lags, and a gate that was switched", async (t) => {
  const app = await accepted(t, 'gate: "any-flip"');
  app.write({ "bot.suite.mjs": bot() });
  assert.equal(
    (await app.report(1, "--base main --forbid-weakening")).base.weakenings[0].message,
    "its gate was not statistical at the base",
  );
  await recorded(app, [], 2);
  app.commit();
  app.write({ "bot.suite.mjs": bot('parse: (raw) => raw.replace("yes c0 ", "")') });
  assert.match((await app.expect(3, "run")).stdout, /recordings that the baseline has not seen/);
  assert.deepEqual(changesOf(await app.report(1, "--base main")), ["c0 contains(yes) regressed"]);
  await app.expect(0, "run --update-baseline");
  assert.match((await app.expect(1, "run --base main --forbid-weakening")).stdout, /2 flips with no new recording/);
});

test("more trials and variants record only what is new, and a command gets both", async (t) => {
  const suite = (more) => ({ name: "bot", run: "node app.js", dependsOn: ["app.js"], cases: "cases.csv", ...more });
  const app = project(t, {
    "app.js": "console.log(JSON.parse(process.env.REPLAYGATE_VARIANT).name, process.env.REPLAYGATE_TRIAL)",
    "cases.csv": 'id,input,trials,assertions\na,x,,"{""type"":""matches"",""pattern"":""big [01]""}"\n',
    "bot.suite.json": suite({ variants: ["big"] }),
  });
  await app.expect(0, "record");
  app.write({ "bot.suite.json": suite({ variants: ["big", "small"], trials: 2 }) });
  assert.match((await app.expect(0, "record --variant big --prune")).stdout, /Recorded 1 call .*1 still fresh\.\n/);
  assert.match((await app.expect(0, "record")).stdout, /Recorded 2 calls/);
  await app.expect(0, "run --update-baseline");
  assert.deepEqual((await app.report(0, "--variant big")).diff, []);
  app.edit("cases.csv", "x,,", "x,3,");
  app.write({ "bot.suite.json": suite({ variants: ["big"], trials: 2 }) });
  assert.match((await app.expect(0, "record --prune")).stdout, /Recorded 1 call .*2 pruned/);
  const { diff } = await app.report(3);
  assert.deepEqual(
    diff.map(({ variant, change }) => `${variant} ${change}`),
    ["big flipped", "small removed"],
  );
  assert.match((await app.expect(2, "run --variant bgi")).stderr, /Did you mean "big"/);
});

test("a column named trials is a field of the input, where the input has no column of its own", async (t) => {
  const app = project(t, {
    "cases.csv": "id,trials\na,many\n",
    "bot.suite.mjs": suiteSource(
      '{ name: "bot", run: (input) => input.trials, cases: "cases.csv", assertions: [r.equals("many")] }',
    ),
  });
  await app.expect(0, "run --live");
});
