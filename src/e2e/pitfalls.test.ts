// Faults that users of similar tools have reported, each with its own small input and the right result, from the
// suite's file to the exit code. Those that other files assert as exactly are not repeated:
//
//   output-suite.test.ts   an empty output; a promise that never settles; a `forbid` on a redacted address; a changed
//                          model, rubric, temperature, input or `dependsOn` file; a new key or threshold; the same
//                          bytes in two locales and folders
//   baseline.test.ts       a syntax error before a prune or an update; a deleted suite; a loosened limit
//   command-line.test.ts   `asserts`, `hasFields([])`, a case with no assertions
//   test-suite.test.ts     the folder `c# 100%` and the source `[id].js`
//   imported-reports.test.ts  a source that a coverage report lacks, or has under another root
//   data-suites.test.ts    a CSV from Excel, and a row with an extra column
//   stryker.slow.test.ts   a swapped survivor; a pnpm workspace; jest with `--experimental-vm-modules`
//   runners.slow.test.ts   a clone and a bigint under jest's workers
//   core/redaction/redact.test.ts    the newer shapes of keys, and harmless look-alikes
//   judges/*.test.ts       a fenced reply after a think block; the waits between retries
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { createRedactor } from "../core/redaction/redact.js";
import { recordProject, runProject } from "../node.js";
import { FAKE_SECRETS, SECRET_BODY } from "./support/fake-secrets.js";
import { changesOf, project, suiteSource } from "./support/project.js";
import { CART, CART_TEST, cartReport, resultNamed, smallLibrary } from "./support/small-library.js";
import { completion, scoreOf, standIn } from "./support/stand-in.js";
import { unzip } from "./support/unzip.js";
import { outcomeOf } from "./support/verdicts.js";

const FORMATS = {
  pretty: "txt",
  json: "json",
  junit: "xml",
  markdown: "md",
  sarif: "sarif",
  csv: "csv",
  xlsx: "xlsx",
  html: "html",
};
/** Every format at once, with the annotations on standard output. */
const EVERY_FORMAT = `--format github --output - ${Object.values(FORMATS)
  .map((ending) => `--output out/report.${ending}`)
  .join(" ")}`;

/** The text of each file below a folder, and of what a workbook holds. */
function textsIn(p, folder) {
  const files = readdirSync(p.path(folder), { recursive: true }).map((file) => `${folder}/${file}`);
  const textOf = (file) =>
    file.endsWith(".xlsx") ? JSON.stringify([...Object.values(unzip(readFileSync(p.path(file))))]) : p.read(file);
  return Object.fromEntries(
    files.filter((file) => statSync(p.path(file)).isFile()).map((file) => [file, textOf(file)]),
  );
}

async function judged(t, reply, { settings = {}, ids = ["a"], query = "" } = {}) {
  const judge = await standIn(t, reply);
  const p = project(t, {
    ".env": `OPENAI_BASE_URL=${judge.url}${query}`,
    "a.suite.json": {
      name: "a",
      judge: { provider: "openai", model: "m", ...settings },
      assertions: [{ type: "judge", rubric: "Polite" }],
      cases: ids.map((id) => ({ id, output: `Hi, ${id}` })),
    },
  });
  return { p, judge };
}

const written = (t, keys) => project(t, { "a.suite.mjs": suiteSource(`{ name: "a", ${keys} }`) });

/** The exit code, and each result's outcome and score. */
async function replayed(p) {
  const { exitCode, results } = await runProject(p.root);
  return [exitCode, ...results.map((result) => [outcomeOf(result), result.score])];
}

for (const [reply, message, choice] of [
  ["{}", /"score" from 0 to 5/],
  ['{"score":null}', /"score" from 0 to 5/],
  ['{"score":9}', /"score" from 0 to 5/],
  ['{"reason":"hard to say"}', /"score" from 0 to 5/],
  ['{"score":4,"reason":"cov', /cap of 9 tokens/, { finish_reason: "length" }],
]) {
  test(`a judge's ${reply} is unevaluable, with no score`, async (t) => {
    const { p } = await judged(t, () => completion(reply, choice), { settings: { maxTokens: 9 } });
    assert.equal((await recordProject(p.root)).exitCode, 3);
    assert.deepEqual(await replayed(p), [3, ["malformed", undefined]]);
    assert.match((await runProject(p.root)).results[0].message, message);
  });
}

test("with 2 of 3 panel calls failed there is no median, unless the suite states a quorum of 1", async (t) => {
  const reply = ({ body }) => (body.model === "m" ? scoreOf(5) : { status: 404, body: {} });
  const { p } = await judged(t, reply, { settings: { panel: ["b", "c"] } });
  await recordProject(p.root);
  assert.deepEqual(await replayed(p), [3, ["call-failed", undefined]]);
  p.edit("a.suite.json", '"panel"', '"quorum":1,"panel"');
  assert.deepEqual(await replayed(p), [0, ["pass", 1]]);
});

test("with one file at 90 and one that now times out, their average says 1 of 2 measured", async (t) => {
  const files = { "src/b.js": CART, "test/b.test.js": CART_TEST.replace("cart.js", "b.js") };
  const metrics = { average: { value: "score", assertion: "mutation-score" } };
  const p = smallLibrary(
    t,
    { exclude: "src/money.js", mutation: { report: "m.json" }, coverage: false, thresholds: { mutation: 0 }, metrics },
    files,
  );
  const [mutant] = cartReport([]).files["src/cart.js"].mutants;
  const fileWith = (statusOf) => ({
    source: CART,
    mutants: Array.from({ length: 10 }, (_, n) => ({
      ...mutant,
      id: `${n}`,
      replacement: `net < ${n + 1}`,
      status: statusOf(n),
    })),
  });
  async function averageWith(statusOf) {
    const cart = fileWith((n) => (n < 9 ? "Killed" : "Survived"));
    p.write({ "m.json": { schemaVersion: "2", files: { "src/cart.js": cart, "src/b.js": fileWith(statusOf) } } });
    await recordProject(p.root);
    return resultNamed(await runProject(p.root, { updateBaseline: true }), "metric(average)");
  }
  assert.equal((await averageWith((n) => (n < 3 ? "Killed" : "Survived"))).metric.value, 0.6);
  p.edit("test/b.test.js", "members", "they");
  const { status, metric, message } = await averageWith(() => "Timeout");
  assert.deepEqual([status, metric.value], ["unevaluable", undefined]);
  assert.match(message, /^1 of 2 cases measured/);
});

test("treshold is exit 2, and is named", async (t) => {
  const { p } = await judged(t, () => scoreOf(5));
  p.edit("a.suite.json", '"rubric"', '"treshold":0.8,"rubric"');
  assert.match((await p.expect(2, "run")).stderr, /unknown key "treshold"/);
});

for (const [assertion, output] of [
  ['{ type: "field-constraint", path: "n", max: 0 }', "{ n: 1 }"],
  ["r.textLength({ max: 0 })", '"a"'],
  ["r.wordCount({ max: 0 })", '"a"'],
  ["r.toolCalls({ count: { refund: { max: 0 } } })", '[{ type: "tool_use", name: "refund", input: {} }]'],
]) {
  test(`the 0 of ${assertion} is a limit`, async (t) => {
    const p = written(t, `cases: [{ id: "a", output: ${output}, assertions: [${assertion}] }]`);
    assert.deepEqual(await replayed(p), [1, ["fail", undefined]]);
  });
}

for (const value of ["NaN", "undefined"]) {
  test(`a custom assertion that returns ${value} is exit 3`, async (t) => {
    const p = written(t, `cases: [{ id: "a", output: "", assertions: [r.custom("own", () => ${value})] }]`);
    assert.deepEqual((await p.report(3)).results.map(outcomeOf), ["malformed"]);
  });
}

for (const body of ["throw new Error('down');", "return undefined;"]) {
  test(`after run() { ${body} } no output is stored for a forbid to pass on`, async (t) => {
    const p = written(t, `run() { ${body} }, cases: [{ id: "a", assertions: [r.forbid({ x: /x/ })] }]`);
    await recordProject(p.root);
    assert.deepEqual(await replayed(p), [3, ["call-failed", undefined]]);
    assert.deepEqual(Object.keys(JSON.parse(p.store()["recordings/a/a.json"]).slots.output), ["failure"]);
  });
}

for (const [failing, all, rate] of [
  [20, 1000, "98%"],
  [1, 10_000, "99.9%"],
]) {
  test(`${failing} of ${all} cases fail, and the summaries say ${rate}`, async (t) => {
    // Rates are given where a case has several trials.
    const each = `{ id: "c" + n, input: n < ${failing} ? "no" : "{}", trials: n < 1 ? 2 : 1 }`;
    const cases = `Array.from({ length: ${all} }, (_, n) => (${each}))`;
    const p = written(t, `run: (text) => text, assertions: [r.isJson()], cases: ${cases}`);
    await p.expect(1, "run --live --output out/a.txt --output out/a.md --output out/a.html");
    for (const [file, text] of Object.entries(textsIn(p, "out"))) {
      assert.equal(/([\d.]+%) pass over/.exec(text)?.[1], rate, file);
      assert.ok(!/pass over[^)]*100%/.test(text), file);
    }
  });
}

const KEY = FAKE_SECRETS.project;
const LEAKED = new RegExp(SECRET_BODY.slice(0, 8));

test("a key in an output, its keys and tool arguments, a reason, an error and a tool's log is in no byte of any format", async (t) => {
  const judge = await standIn(t, () => scoreOf(1, `saw ${KEY}`));
  const log = `console.log(process.env.PLANTED); console.error(process.env.PLANTED);`;
  const p = smallLibrary(
    t,
    { mutation: { command: `node -e "${log} process.exit(1)" {source} {report}` }, coverage: false },
    {
      "test/cart.test.js": `${CART_TEST}${log}`,
      "test/money.test.js": `import { test } from "node:test"; import "../src/money.js";
        test(process.env.PLANTED, () => { throw new Error(process.env.PLANTED); });`,
      "a.suite.mjs": suiteSource(`{
        name: "leaky", judge: { provider: "openai", model: "m" },
        run(input) {
          const key = process.env.PLANTED;
          if (input === "error") throw new Error("bad key " + key);
          if (input === "text") return "use " + key;
          const call = { type: "function", function: { name: "send", arguments: JSON.stringify({ [key]: key }) } };
          return input === "key" ? { [key]: 1 } : { role: "assistant", tool_calls: [call] };
        },
        assertions: [r.judge("Fine"), r.equals({}), r.jsonSchema({ additionalProperties: false }),
          r.toolCalls({ schemas: { send: { additionalProperties: false } } })],
        cases: ["text", "key", "call", "error"].map((id) => ({ id, input: id })),
      }`),
    },
  );
  p.env = { ...judge.env, PLANTED: KEY };
  const seen = {};
  for (const [code, command] of [
    [3, "record"],
    [3, "record --force --prune"],
    [1, `run --verbose --attach sources,outputs ${EVERY_FORMAT}`],
    [3, "run --update-baseline"],
  ]) {
    seen[command] = [await p.expect(code, command), textsIn(p, ".m2aitestkit")];
  }
  const reports = textsIn(p, "out");
  assert.equal(Object.keys(reports).length, Object.keys(FORMATS).length);
  for (const [file, text] of Object.entries(reports)) assert.match(text, /redacted:key/, file);
  assert.match(seen.record[0].stdout, /cart\.js: mutation\n.*money\.js: mutation\n.*\[redacted:key\]/);
  assert.doesNotMatch(JSON.stringify([seen, reports, judge.requests]), LEAKED);
});

test("a judge's ?key= that a 401 echoes is neither stored nor printed", async (t) => {
  const echo = ({ url }) => ({ status: 401, body: { error: { message: `no access to ${url}` } } });
  const { p, judge } = await judged(t, echo, { query: `?key=${SECRET_BODY}` });
  const seen = [await p.expect(3, "record"), await p.expect(3, `run ${EVERY_FORMAT}`), p.store(), textsIn(p, "out")];
  assert.match(judge.requests[0].url, LEAKED);
  assert.match(seen[0].stdout, /HTTP 401: no access to/);
  assert.doesNotMatch(JSON.stringify(seen), LEAKED);
});

test("redacting twice changes nothing", () => {
  const { text } = createRedactor(() => []);
  const harmless = '{"max_tokens":256,"sortKey":"date","note":"task-queue-for-nightly-exports"}';
  for (const secret of [...Object.values(FAKE_SECRETS), "desk@example.test", `https://a.test/?key=${SECRET_BODY}`]) {
    const once = text(`${harmless} ${secret}`);
    assert.ok(once.startsWith(`${harmless} `) && once.includes("[redacted:"), once);
    assert.equal(text(once), once);
  }
});

for (const [name, from, to] of [
  ["model", '"model":"m"', '"model":"n"'],
  ["rubric", "Polite", "Kind"],
  ["temperature", '"temperature":0', '"temperature":1'],
]) {
  test(`a judge's recording that is stale by its ${name} comes with the command to run`, async (t) => {
    const { p } = await judged(t, () => scoreOf(5), { settings: { temperature: 0 } });
    await recordProject(p.root);
    p.edit("a.suite.json", from, to);
    const [{ cause, message }] = (await runProject(p.root)).results;
    assert.equal(cause, "stale");
    assert.match(message, new RegExp(`\\(${name} changed\\)\\. Run: replaygate record .*--case a$`));
  });
}

const tooMany = (error, seconds = "0") => ({ status: 429, headers: { "retry-after": seconds }, body: { error } });
const BUSY = { code: "rate_limit_exceeded" };

for (const [name, reply, requests] of [
  ["a 200 with an error", { body: { error: "busy" } }, 1],
  ["429 for ever", tooMany(BUSY), 4],
]) {
  test(`after ${name} the good recording stays, and record lists what it did not refresh`, async (t) => {
    const { p, judge } = await judged(t, () => scoreOf(5));
    const kept = () =>
      Object.values(JSON.parse(p.store()["recordings/a/a.json"]).slots).map(({ recording }) => recording);
    await recordProject(p.root);
    const before = kept();
    judge.reply = () => reply;
    assert.match((await p.expect(3, "record --force")).stdout, /^Not refreshed.*\n +a › a: judge/);
    assert.deepEqual([kept(), judge.requests.length, await replayed(p)], [before, 1 + requests, [0, ["pass", 1]]]);
  });
}

test("429 twice with Retry-After: 1, and then 200, is recorded", async (t) => {
  const { p, judge } = await judged(t, (_, nth) => (nth <= 2 ? tooMany(BUSY, "1") : scoreOf(5)));
  assert.equal((await recordProject(p.root)).exitCode, 0);
  assert.deepEqual([judge.requests.length, await replayed(p)], [3, [0, ["pass", 1]]]);
});

test("a spending limit stops the calls of every case at once", async (t) => {
  const { p, judge } = await judged(t, () => tooMany({ type: "insufficient_quota" }), { ids: [..."abcdef"] });
  await p.expect(3, "record --concurrency 1");
  assert.equal(judge.requests.length, 1);
});

function imported(t, report) {
  const p = smallLibrary(t, {
    exclude: "src/money.js",
    mutation: { report: "m.json" },
    thresholds: { mutation: 0, lines: 0, branches: 0 },
  });
  p.write({ "m.json": report });
  return p;
}

test("five blank lines on top are no change, also when recorded again, and a swapped survivor is a regression", async (t) => {
  const p = imported(t, cartReport(["Killed", "Survived"]));
  await recordProject(p.root);
  await runProject(p.root, { updateBaseline: true });
  const source = "\n".repeat(5) + CART;
  async function changesWith(statuses) {
    const report = cartReport(statuses, { source });
    for (const { location } of report.files["src/cart.js"].mutants)
      for (const place of Object.values(location)) place.line += 5;
    p.write({ "src/cart.js": source, "m.json": report });
    await recordProject(p.root, { force: true, only: ["mutation"] });
    const after = await runProject(p.root);
    return [
      after.exitCode,
      resultNamed(after, "mutation-score").score,
      changesOf(after).filter((each) => /mutation/.test(each)),
    ];
  }
  assert.deepEqual(await changesWith(["Killed", "Survived"]), [0, 0.5, []]);
  assert.deepEqual(await changesWith(["Survived", "Killed"]), [1, 0.5, ["src/cart.js mutation-score regressed"]]);
});

for (const [name, statuses, more, status, message] of [
  ["only time-outs", ["Timeout", "Timeout"], {}, "unevaluable", /timed out/],
  ["only compile errors", ["CompileError", "CompileError"], {}, "unevaluable", /compile/],
  ["no mutants", [], {}, "unevaluable", /src\/cart\.js is not in m\.json/],
  [
    "a covered survivor that met no test",
    ["Killed", "Survived"],
    { testsCompleted: 0, coveredBy: ["1"] },
    "unevaluable",
    /without running a test.*(?:plugin|runner)/,
  ],
  [
    "no coverage of any mutant, though coverage ran",
    ["NoCoverage", "NoCoverage"],
    {},
    "unevaluable",
    /no test reached any mutant.*built copy/,
  ],
]) {
  test(`a mutation report with ${name} has no score`, async (t) => {
    const report = cartReport(statuses);
    const file = report.files["src/cart.js"];
    file.mutants = file.mutants.slice(0, statuses.length).map((mutant) => ({ ...mutant, ...more }));
    const p = imported(t, report);
    await recordProject(p.root);
    const result = resultNamed(await runProject(p.root), "mutation-score");
    assert.deepEqual([result.status, result.score], [status, undefined]);
    assert.match(result.message, message);
  });
}

test("the store has 10 before 9, which no JavaScript object does", async (t) => {
  const output = "{ zon: 1, ärm: 1, Bil: 1, 10: 1, 9: 1 }";
  const p = written(
    t,
    `run: () => (${output}), assertions: [r.isJson()], cases: Object.keys(${output}).map((id) => ({ id }))`,
  );
  await recordProject(p.root);
  await runProject(p.root, { updateBaseline: true });
  for (const file of ["baselines/a.json", "recordings/a/zon.json"])
    assert.deepEqual(
      p.store()[file].match(/(?<=")(?:zon|ärm|Bil|10|9)(?=":)/g),
      ["10", "9", "Bil", "zon", "ärm"],
      file,
    );
});

test("JUnit names are unique across suites and variants, and every total is a count of its elements", async (t) => {
  const suite = (name, more) => `{ name: "${name}", ${more} assertions: [r.isJson()],
    cases: [{ id: "good", output: "{}" }, { id: "bad", output: "no" }, { id: "unrecorded" }], run: () => "{}" }`;
  const p = project(t, {
    "a.suite.mjs": suiteSource(`[${suite("a", "")}, ${suite("b", 'variants: { model: ["x", "y"] },')}]`),
  });
  const { stdout } = await p.expect(1, "run --format junit");
  const names = stdout.match(/(?<=<testcase [^>]* name=")[^"]*/g);
  assert.deepEqual([new Set(names).size, stdout.includes("<skipped")], [names.length, false]);
  const groups = [stdout.slice(stdout.indexOf("<testsuites")), ...stdout.match(/<testsuite .*?<\/testsuite>/gs)];
  for (const group of groups) {
    const stated = ["tests", "failures", "errors"].map((key) => Number(new RegExp(` ${key}="(\\d+)"`).exec(group)[1]));
    assert.deepEqual(
      stated,
      ["<testcase ", "<failure", "<error"].map((tag) => group.split(tag).length - 1),
    );
  }
  assert.equal(stdout.split("<error").length - 1, 3);
});
