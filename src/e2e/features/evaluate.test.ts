import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { CART, CART_TEST, cartReport, smallLibrary } from "../support/small-library.js";
import { scoreOf, standIn } from "../support/stand-in.js";
import { sheetsOf } from "../support/unzip.js";

const JUDGE = "--provider openai --model m";
const PAIR = "--pair src/cart.js=test/cart.test.js";
const CRITERIA = {
  description: "ours",
  criteria: [
    { name: "Strong & exact", analysis_target: "test file", description: [{ details: "FIRST" }], weight: 3 },
    { name: "Alone", analysis_target: "source file", description: [{ details: "SECOND" }], weight: 1 },
  ],
};
const promptOf = ({ body }) => body.messages[1].content;
const envelopeIn = (p) => JSON.parse(p.read("output/evaluation-results.json"));

async function judged(t, files = {}, reply = (request) => scoreOf(promptOf(request).includes("FIRST") ? 4 : 2)) {
  const server = await standIn(t, reply);
  const p = smallLibrary(t, {}, { "criteria.json": CRITERIA, ...files });
  p.env = server.env;
  return { p, server };
}

test("all three parts, weighted, and nothing stored", async (t) => {
  const { p, server } = await judged(t, {
    "maps/pairs.json": { "../src/cart.js": "..\\test\\cart.test.js" },
    "reports/mutation/mutation.json": cartReport(["Killed", "Survived"]),
  });
  const answer = server.reply;
  server.reply = (request) => ({
    body: { ...answer(request).body, usage: { prompt_tokens: 900, completion_tokens: 9 } },
  });
  const parts = "--coverage-dir . --mutation --use-existing-mutation-report";
  const weights = "--llm-weight 1 --mutation-weight 1 --coverage-weight 0";
  await p.expect(
    0,
    `evaluate -m maps/pairs.json -p package.json --criteria criteria.json ${JUDGE} ${parts} ${weights}`,
  );
  const { results, metadata } = envelopeIn(p);
  const [cart] = results.evaluations;
  assert.deepEqual([cart.sourceFile, cart.testFile, metadata.pairCount], ["src/cart.js", "test/cart.test.js", 1]);
  assert.deepEqual(cart.scores, [
    { criterion: "Strong & exact", analysis_target: "test file", score: 4, reasoning: "as asked" },
    { criterion: "Alone", analysis_target: "source file", score: 2, reasoning: "as asked" },
  ]);
  assert.deepEqual([cart.averageScore, cart.combinedScore, results.combinedOverallScore], [3.5, 60, 60]);
  assert.deepEqual(
    [cart.coverage.lines, cart.coverage.statements],
    [{ total: 7, covered: 5, percentage: 71.43 }, null],
  );
  assert.deepEqual(results.mutationAverages, {
    mutationScore: 50,
    killed: 1,
    survived: 1,
    noCoverage: 0,
    totalMutants: 2,
  });
  assert.equal(cart.mutation.findings[0].line, 6);
  assert.equal(cart.checks.find(({ assertion }) => assertion === "tests-pass").status, "pass");
  assert.deepEqual(results.metadata.scoringWeights, { llmScore: 0.5, mutationScore: 0.5, coverageScore: 0 });
  assert.deepEqual(results.metadata.tokenUsage, { prompt: 1800, completion: 18, total: 1818 });
  assert.deepEqual([results.metadata.mutationError, results.metadata.telemetry], [null, undefined]);
  assert.deepEqual([results.metadata.criteria, server.requests[0].body.temperature], [CRITERIA, 0]);
  assert.equal(existsSync(p.path(".m2aitestkit")), false);
});

test("the judge alone runs no test, and rates Python and C#", async (t) => {
  const { p, server } = await judged(t, {
    "test/cart.test.js": `import { writeFileSync } from "node:fs";\nwriteFileSync("ran", "");\n${CART_TEST}`,
    "a.py": "def f(): return 1\n",
    "test_a.py": "import pytest\ndef test_f(): assert f() == 1\n",
    "A.cs": "class A {}\n",
    "ATests.cs": "using Xunit;\nclass ATests {}\n",
  });
  const pairs = `--pair a.py=test_a.py --pair A.cs=ATests.cs ${PAIR}`;
  await p.expect(0, `evaluate ${pairs} ${JUDGE} --judge-panel a,b --judge-runs 2 --criteria criteria.json`);
  const { results } = envelopeIn(p);
  assert.deepEqual(
    results.evaluations.map((each) => [each.sourceFile, each.averageScore, "coverage" in each]),
    ["a.py", "A.cs", "src/cart.js"].map((source) => [source, 3.5, false]),
  );
  assert.deepEqual([results.metadata.model, results.metadata.tokenUsage, server.requests.length], ["a,b", null, 24]);
  assert.match(server.requests.map(promptOf).join(), /framework is xUnit/);
  assert.equal(existsSync(p.path("ran")), false);
});

test("a failed part is null, and takes its averages with it", async (t) => {
  const { p } = await judged(
    t,
    {
      "src/red.js": CART,
      "test/red.test.js": CART_TEST.replace("cart.js", "red.js").replace("[4, 0]", "[9, 9]"),
      "reports/mutation/mutation.json": cartReport(["Killed", "Killed"]),
    },
    (request) => scoreOf(/red\.js.*SECOND/s.test(promptOf(request)) ? null : 5),
  );
  const parts = "--coverage-dir . --use-existing-mutation-report --criteria criteria.json";
  await p.expect(3, `evaluate ${PAIR} --pair src/red.js=test/red.test.js ${JUDGE} ${parts}`);
  const { evaluations, metadata, ...totals } = envelopeIn(p).results;
  const [good, bad] = evaluations;
  assert.deepEqual([good.averageScore, good.mutation.mutationScore, good.error], [5, 100, undefined]);
  assert.deepEqual([bad.scores[1].score, bad.coverage, bad.mutation], [null, null, null]);
  assert.deepEqual([bad.averageScore, bad.combinedScore], [undefined, undefined]);
  assert.deepEqual(totals, { criteriaAverages: { "Strong & exact": 5 }, totalEvaluations: 2 });
  assert.match(metadata.mutationError, /^src\/red\.js: .*members pay less/);
});

test("a judge alone gives no combined score, since nothing ran the tests", async (t) => {
  const { p } = await judged(t, { "test/cart.test.js": CART_TEST.replace("[4, 0]", "[9, 9]") }, () => scoreOf(5));
  const { stdout } = await p.expect(0, `evaluate ${PAIR} ${JUDGE}`);
  const { evaluations, overallAverage, combinedOverallScore } = envelopeIn(p).results;
  assert.deepEqual([overallAverage, evaluations[0].combinedScore, combinedOverallScore], [5, undefined, undefined]);
  assert.doesNotMatch(stdout, /combined \d/);
});

test("a report's statements, a pair left out by --mutate, and CSV", async (t) => {
  const statementMap = { 0: { start: { line: 1, column: 0 } }, 1: { start: { line: 1, column: 2 } } };
  const file = { statementMap, s: { 0: 1, 1: 0 }, b: { 0: [1, 1] }, f: {} };
  const { p } = await judged(
    t,
    {
      "cov/coverage-final.json": { "src/cart.js": file, "src/money.js": file },
      "reports/mutation/mutation.json": cartReport(["Killed", "NoCoverage"]),
    },
    () => scoreOf(5, '=1+1, "so"'),
  );
  const pairs = `${PAIR} --pair src/money.js=test/cart.test.js`;
  const parts = "--coverage-dir cov --use-existing-mutation-report --mutate src/*.js !src/money.js";
  await p.expect(0, `evaluate ${pairs} ${parts} -o out.CSV ${JUDGE} --criteria criteria.json`);
  const scores = `5,"'=1+1, ""so""",`.repeat(2);
  assert.deepEqual(p.read("out.CSV").split("\r\n").slice(1), [
    `src/cart.js,test/cart.test.js,${scores}5,100,,100,50,50,1,0,1,2,80,`,
    `src/money.js,test/cart.test.js,${scores}5,100,,100,50,,,,,,,`,
    "CRITERIA AVERAGES,,5,,5,,,,,,,,,,,,,",
    "COVERAGE AVERAGES,,,,,,,100,,100,50,,,,,,,",
    "MUTATION AVERAGES,,,,,,,,,,,50,1,0,1,2,,",
    "OVERALL AVERAGE,,,,,,5,,,,,,,,,,,",
    "",
  ]);
});

test("Azure's credentials by flag and by variable are sent, and never shown", async (t) => {
  const [key, token] = ["plain-looking-one", "plain-looking-two"];
  const { p, server } = await judged(t, { "src/cart.js": `${CART}// ${key} ${token}\n` }, ({ headers }) => ({
    status: 401,
    body: { error: { message: `refused ${headers["api-key"]} ${headers.authorization}` } },
  }));
  const git = (...args) => execFileSync("git", args, { cwd: p.root, stdio: "ignore" });
  git("init");
  git("remote", "add", "origin", `https://me:${"hunter"}2@git.example.test/shop.git`);
  const start = `evaluate ${PAIR} --model d --telemetry --concurrency 1`;
  for (const [flags, env, secrets, sent] of [
    [`-e ${server.url} -k ${key}`, {}, [key], [key, undefined]],
    [`-e ${server.url} -k${key} --access-token=${token}`, {}, [key, token], [undefined, `Bearer ${token}`]],
    ["-t 9", { AZURE_OPENAI_ENDPOINT: server.url, OPENAI_API_KEY: key }, [key], [key, undefined]],
  ]) {
    const { stdout, stderr } = await p.expect(3, `${start} ${flags}`, env);
    const { headers, body } = server.requests.at(-1);
    assert.deepEqual([headers["api-key"], headers.authorization], sent);
    const shown = stdout + stderr + JSON.stringify([body, envelopeIn(p)]);
    for (const secret of [...secrets, "hunter2"]) assert.ok(!shown.includes(secret), secret);
  }
  assert.equal(envelopeIn(p).results.metadata.telemetry.git.remoteOrigin, "https://git.example.test/shop.git");
});

test("-f excel writes a workbook, with an ending that fits", async (t) => {
  const { p } = await judged(t);
  await p.expect(0, `evaluate ${PAIR} ${JUDGE} --criteria criteria.json -f excel`);
  const sheets = sheetsOf(readFileSync(p.path("output/evaluation-results.xlsx")));
  assert.deepEqual(sheets["Test Evaluations"][1], [
    "src/cart.js",
    "test/cart.test.js",
    4,
    "as asked",
    2,
    "as asked",
    3.5,
  ]);
  assert.deepEqual(sheets.Summary.at(-1).filter(Boolean), ["src/cart.js", 1, 3.5]);
});

test("bad input is exit 2 before any call, and validate calls nothing", async (t) => {
  const { p, server } = await judged(t, { "a.py": "", "test_a.py": "", "m/p.json": { "src/cart.js": "x" } });
  p.write({ ".m2aitestkit/baselines/unit.json": "{}" });
  p.link("kept", p.path(".m2aitestkit/baselines"));
  for (const [flags, message] of [
    [`${PAIR} --provider github`, /retired/],
    [`${PAIR} --provider openai`, /--model is missing/],
    [`${PAIR} ${JUDGE} -o a.xls`, /End it in \.xlsx/],
    [`${PAIR} ${JUDGE} -o src/cart.js`, /one of the inputs/],
    [`${PAIR} ${JUDGE} -o node_modules/kept/unit.json`, /part of the gate itself/],
    [`${PAIR} ${JUDGE} -o -`, /must name a file/],
    [`${PAIR} ${JUDGE} -e ${server.url}`, /--azure-endpoint is not for openai/],
    [`${PAIR} ${JUDGE} --llm-weight 0`, /weights are 0/],
    [`${PAIR} ${JUDGE} --mutation --mutate lib/**`, /matches the source of no pair/],
    [`--pair src/cart.js=test_a.py ${JUDGE} --mutation`, /no mutation testing for src\/cart\.js/],
    [`-m m/p.json ${JUDGE}`, /m\/p\.json: "src\/cart\.js" is not a file\. Paths start at the mapping file's folder/],
  ])
    assert.match((await p.expect(2, `evaluate ${flags}`)).stderr, message);
  assert.match((await p.expect(0, `validate ${PAIR} --mutation`)).stdout, /1 pair and 7 criteria: no errors/);
  assert.deepEqual([server.requests.length, existsSync(p.path("output"))], [0, false]);
});

test("init-stryker takes the plugin or the test script, and writes over nothing", async (t) => {
  const p = smallLibrary(t, {}, { "package.json": { scripts: { test: "mocha -r ./setup.js" } } });
  await p.expect(0, "init-stryker");
  assert.deepEqual(JSON.parse(p.read("stryker.conf.json")).commandRunner, { command: "npm test" });
  assert.match((await p.expect(2, "init-stryker --test-runner jest")).stderr, /is there already/);
  p.remove("stryker.conf.json");
  await p.expect(0, "init-stryker --test-runner jest --mutate src/**/*.js !src/money.js");
  const { testRunner, mutate } = JSON.parse(p.read("stryker.conf.json"));
  assert.deepEqual([testRunner, mutate], ["jest", ["src/**/*.js", "!src/money.js"]]);
});
