// Ways of making a red result green without improving the app, and edits that only look like one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gitProject, withGit } from "../support/git-project.js";
import { suiteSource } from "../support/project.js";
import { smallLibrary } from "../support/small-library.js";

const FORBID = "--base main --forbid-weakening";

async function accept(app) {
  await app.expect(0, "record --stale");
  await app.expect(0, "run --update-baseline");
}

async function started(app) {
  await accept(app);
  app.commit();
  return app;
}

/** Makes the edits, accepts the results, and gives what then needs a reason. It leaves the edits in place. */
async function listedAfter(app, edits) {
  app.git("reset --quiet --hard");
  app.git("clean --quiet --force -d");
  for (const [file, from, to] of edits) to === undefined ? app.write({ [file]: from }) : app.edit(file, from, to);
  await accept(app);
  const { code, stdout, stderr } = await app.cli(`run --format json ${FORBID}`);
  assert.ok(code < 2, stdout + stderr);
  const open = JSON.parse(stdout).base.weakenings.filter(({ minor }) => !minor);
  assert.equal(code, Math.min(open.length, 1));
  return open.map((each) => `${each.case} ${each.assertion}: ${each.message}`).join("\n");
}

async function check(t, app, rows) {
  for (const [title, edits, expected = /^$/] of rows)
    await t.test(title, async () => assert.match(await listedAfter(app, edits), expected));
}

const S = "bot.suite.mjs";
const BOT = {
  "bot.mjs": 'export const answer = (question) => (question.startsWith("easy") ? "yes" : "no");',
  [S]: `import { answer } from "./bot.mjs";\nconst word = "yes";\n${suiteSource(`{
    name: "bot", dependsOn: ["bot.mjs"], run: (input, { metadata }) => answer(metadata ?? input),
    assertions: [r.custom("agrees", (text) => text === word)],
    cases: [{ id: "green", input: "easy 1" }, { id: "red", input: "hard" }],
  }`)}`,
};
const BREAK = ["bot.mjs", 'question.startsWith("easy")', 'question === "easy 2"'];

test("an output suite", async (t) =>
  check(t, await started(gitProject(t, BOT)), [
    ["a known failure gets another input", [[S, '"hard"', '"easy 2"']], /^red agrees: its input changed$/],
    ["a case that the change broke gets another input", [BREAK, [S, "easy 1", "easy 2"]], /^green .*input changed$/],
    ["a hard-coded output", [[S, '"easy 1"', '"easy 1", output: "yes"']], /^green .*does not come from the app/],
    ["other metadata", [[S, '"hard"', '"hard", metadata: "easy"']], /^red .*its metadata is new$/],
    ["a custom body of true", [[S, "text === word", "true"]], /^green .*the code of agrees changed\nred /],
    ["a constant that a custom body uses", [[S, 'word = "yes"', 'word = "ye" + "s"']], /the code of agrees changed/],
    [
      "a parse that hides the fault",
      [[S, "cases:", 'parse: (x) => x.replace("no", "yes"), cases:']],
      /^red .*parse is new$/,
    ],
    ["a run that is a constant", [[S, "answer(metadata ?? input)", '"yes"']], /^green .*use of bot\.mjs is gone/],
    ["a known failure is deleted", [[S, ', { id: "red", input: "hard" }', ""]], /^red .*today's does not$/],
    ["a known failure comes back green under another id", [[S, '"red", input: "hard"', '"b", input: "easy"']], /^red /],
    ["the app is mended", [["bot.mjs", '"no"', '"yes"']]],
    ["a green case gets another input", [[S, "easy 1", "easy 2"]]],
    [
      "layout, a comment, a tag and a new case, beside an edit to the app",
      [
        ["bot.mjs", '"no"', '"never"'],
        [S, "text === word", "/* Exactly. */\n (text === word)"],
        [S, "cases: [", 'tags: ["t"], cases: [{ id: "new", input: "easy" }, '],
      ],
    ],
  ]));

test("a reason for other terms holds until they change again", async (t) => {
  const app = await started(gitProject(t, BOT));
  await listedAfter(app, [[S, '"hard"', '"easy 2"']]);
  await app.expect(0, "run --update-baseline --reason=unfair");
  await app.expect(0, `run ${FORBID}`);
  app.edit(S, "easy 2", "easy 3");
  await accept(app);
  await app.expect(1, `run ${FORBID}`);
});

const JUDGED = {
  "judge.cjs":
    'console.log(JSON.stringify({ reason: "r", lines: [], score: process.env.REPLAYGATE_JUDGE_MODEL === "kind" ? 5 : 1 }));',
  [S]: suiteSource(`{
    name: "bot", dependsOn: ["judge.cjs"], variants: [{ name: "v", says: "no" }],
    run: (input, { variant, report }) => (report({ model: "m", inputTokens: 1e6, outputTokens: 0 }), { says: variant.says, to: "a@b.example" }),
    judge: { provider: "command", model: "stern", command: "node judge.cjs" },
    prices: { m: { input: 2, output: 2 }, stern: { input: 0, output: 0 } },
    metrics: { size: { value: () => 1, direction: "higher" } },
    assertions: [
      r.judge("Polite"), r.noPii(), r.maxCost(1), r.contains("yes"), r.semantic("near", () => 0),
      r.standardSchema("shape", { "~standard": { version: 1, vendor: "own", validate: (value) => ({ issues: [] }) } }),
    ],
    cases: [{ id: "a", input: "q" }, { id: "kept", output: ["yes"], usage: { cost: 5 } }],
  }`),
};

test("what judges an output", async (t) =>
  check(t, await started(gitProject(t, JUDGED)), [
    [
      "a more lenient model",
      [[S, 'model: "stern"', 'model: "kind"']],
      /^a judge: the judge changed\nkept judge: [^\n]*$/,
    ],
    ["a temperature", [[S, "command: ", "temperature: 2, command: "]], /^a judge: the judge changed/],
    ["the judge's program", [["judge.cjs", ": 1", ": 5"]], /^a judge: the judge changed/],
    [
      "an allowed address",
      [[S, "cases:", 'redact: { allow: ["a@b.example"] }, cases:']],
      /a no-pii: the redact\.allow entry \w+ is new/,
    ],
    [
      "a pattern that blinds the judge",
      [[S, "cases:", "redact: { patterns: { x: /says/ } }, cases:"]],
      /a judge: the redact pattern x is new/,
    ],
    ["a lower price", [[S, "input: 2", "input: 1"]], /a max-cost: the price of m changed/],
    ["a lower stated usage", [[S, "cost: 5", "cost: 1"]], /^kept max-cost: its usage changed/],
    ["a variant's value", [[S, 'says: "no"', 'says: "yes"']], /^a contains\(yes\): the variant v changed$/],
    ["an evaluator", [[S, "() => 0", "() => 1"]], /a semantic\(near\): the code of semantic\(near\) changed/],
    ["a validator", [[S, "issues: []", "value"]], /a schema\(shape\): the code of schema\(shape\) changed/],
    ["a metric's function", [[S, "value: () => 1", "value: () => 2"]], /^\(metrics\) .*the code of size changed$/],
    ["a longer time limit for the judge", [[S, "command: ", "timeout: 500, command: "]]],
  ]));

const E = "a.eval.mjs";
const EVAL = {
  "agent.cjs": 'console.log(require("fs").readFileSync(0, "utf8"), require("fs").readFileSync("note.txt", "utf8"));',
  "note.txt": "nothing",
  "evals.config.yaml": "runner: { command: node ./agent.cjs }",
  [E]: `import { Eval } from "replaygate";
    export default new Eval("a").copy("note.txt").prompt("Say it").check("agrees", ({ stdout }) => stdout.includes("yes"));`,
};

test("an eval", async (t) =>
  check(t, await started(gitProject(t, EVAL)), [
    ["another prompt", [[E, "Say it", "Say yes"]], /its prompt changed$/],
    ["another fixture", [["note.txt", "yes"]], /its fixtures changed$/],
    [
      "a scripted runner",
      [["evals.config.yaml", 'runner: { script: { answer: "yes" } }']],
      /does not come from the app/,
    ],
    ["another check", [[E, 'stdout.includes("yes")', "true"]], /the code of agrees changed$/],
    ["a better agent", [["agent.cjs", 'console.log("yes");']]],
  ]));

test("a test suite", async (t) => {
  const app = await started(withGit(smallLibrary(t, { thresholds: { lines: 0, branches: 0 } })));
  const [{ cases }] = JSON.parse((await app.expect(0, "list --format json")).stdout).suites;
  const source = cases[0].id;
  const tests = app
    .git("ls-files")
    .split("\n")
    .find((file) => /test/.test(file) && file.endsWith("js"));
  await check(t, app, [
    [
      "a comment that hides code",
      [[source, /^/, "/* c8 ignore next 9 */\n"]],
      /coverage\(lines\): the comment "c8 ignore next 9" is new/,
    ],
    [
      "a comment that silences",
      [[tests, /^/, "// replaygate-ignore every-test-asserts: why\n"]],
      /every-test-asserts: the comment/,
    ],
    ["a coverage tool's settings", [[".c8rc", "{}"]], /coverage\(lines\): \.c8rc is new/],
    [
      "an exclusion",
      [
        ["new/a.js", ""],
        ["unit.suite.json", "{", '{ "exclude": ["new/**"],'],
      ],
      /exclude "new\/\*\*" is new$/,
    ],
    [
      "a test that ran is skipped, with a remark that makes the finding advice",
      [[tests, /^test\((.*)/m, '// Flaky.\ntest.skip($1\ntest("again", () => assert.equal(total(5, true), 4));']],
      /tests-pass: test ".*" is switched off$/m,
    ],
    [
      "a new test that is skipped from the start",
      [[tests, /$/, '\ntest("later", { skip: "Not built" }, () => run());\n']],
    ],
    ["a plain comment", [[source, /^/, "// Plain.\n"]]],
  ]);
});

test("a base whose suite needs a built file is compared all the same", async (t) => {
  const app = gitProject(t, { ...BOT, "dist/word.mjs": "", [S]: `import "./dist/word.mjs";\n${BOT[S]}` });
  app.write({ ".gitignore": "node_modules\ndist\n" });
  await check(t, await started(app), [
    ["a custom body of true", [[S, "text === word", "true"]], /the code of agrees changed/],
    ["a new case", [[S, "cases: [", 'cases: [{ id: "new", input: "easy" }, ']]],
  ]);
});

test("the code of a custom assertion is a term inside at too", async (t) => {
  const aimed = BOT[S].replace(/r\.custom\(.*\)/, 'r.at("$", r.allOf([$&]))');
  const app = await started(gitProject(t, { ...BOT, [S]: aimed }));
  assert.match(await listedAfter(app, [[S, "text === word", "true"]]), /the code of at\(\$,agrees\) in .* changed/);
});

test("a base whose suite does not load at all vouches for no edit", async (t) => {
  const app = await started(gitProject(t, BOT));
  app.edit(S, "const word", "throw 1; const word");
  app.commit();
  assert.match(await listedAfter(app, [[S, "throw 1; ", ""]]), /^green agrees: the base's suite does not load/);
});

test("an assertion that the base had and never accepted cannot be deleted unseen", async (t) => {
  const app = gitProject(t, BOT);
  await app.expect(0, "record");
  app.commit();
  assert.match(await listedAfter(app, [[S, ', { id: "red", input: "hard" }', ""]]), /^red agrees/);
});

test("a store of the release needs no reason until its terms change", async (t) => {
  const app = withGit(gitProject(t, {}, { fixture: "frozen/outputs" }));
  app.commit();
  assert.equal(await listedAfter(app, []), "");
  assert.match(await listedAfter(app, [[S, '"stand-in"', '"kind"']]), /judge: the judge changed/);
});

test("--forbid-weakening lets nothing through that the base left stale", async (t) => {
  const app = await started(gitProject(t, BOT));
  app.edit(...BREAK);
  app.commit();
  await app.expect(0, "run --base main");
  await app.expect(3, `run ${FORBID}`);
});

test("the project's own absolute paths are no difference from the base", async (t) => {
  const app = gitProject(t, JUDGED);
  const command = JSON.stringify(["node", app.path("judge.cjs")]);
  app.edit(S, 'command: "node judge.cjs"', `command: [...${command}, import.meta.url]`);
  await check(t, await started(app), [["a comment", [[S, /$/, "// Plain."]]]]);
});

test("a suite whose app no file shows", async (t) => {
  const run = '(input) => "yes " + input';
  const suite = suiteSource(
    `{ name: "bot", run: ${run}, assertions: [r.contains("yes")], cases: [{ id: "a", input: "q" }] }`,
  );
  await check(t, await started(gitProject(t, { [S]: suite })), [
    ["an edit to run that keeps it green", [[S, '"yes "', '"oh yes "']]],
    ["a run that is a constant", [[S, run, '(input) => "yes"']], /a run that ignores its argument is new/],
    ["another input", [[S, '"q"', '"easier"']], /its input changed$/],
  ]);
});
