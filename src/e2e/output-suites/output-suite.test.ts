import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../support/fake-secrets.js";
import { changesOf, execute, project, suiteSource } from "../support/project.js";
import { scoreOf, standIn } from "../support/stand-in.js";
import { outcomeOf } from "../support/verdicts.js";

/** The app answers with the file `reply.txt`, and counts its calls on standard output. */
/** `reply.txt` stands in for a model, so the app is not run on replay. */
function bot(
  t,
  { reply = '{"total":5}', assertions = "r.isJson(), r.fieldConstraint('total', { max: 100 })", more = "" } = {},
) {
  const suite = `{
    name: "bot", replay: "outputs",
    async run() { console.log("called"); return (await import("node:fs")).readFileSync("reply.txt", "utf8"); },
    ${more}
    cases: [{ id: "one", input: "question", assertions: [${assertions}] }],
  }`;
  return project(t, {
    "package.json": {},
    "bot.suite.mjs": suiteSource(suite),
    "reply.txt": reply,
    "prompts/a.txt": "Be brief.\n",
  });
}

const PINNED = 'dependsOn: ["prompts/**"],';
const JUDGED = `${PINNED} judge: { provider: "openai", model: "small", temperature: 0 },`;
const outcomes = (report) => report.results.map(outcomeOf);
const called = ({ stderr }) => stderr.includes("called");

test("record, accept, regress, accept again", async (t) => {
  const p = bot(t);
  assert.deepEqual(outcomes(await p.report(3)), ["missing", "missing"]);
  assert.deepEqual(p.store(), {});
  const recorded = await p.expect(0, "record");
  assert.ok(called(recorded) && !recorded.stdout.includes("called"));
  await p.expect(0, "run --update-baseline");
  const green = await p.expect(0, "run");
  assert.match(green.stdout, /no dependsOn.*PASSED/s);
  assert.ok(!called(green) && !green.stdout.includes("\u001b"));

  p.write({ "reply.txt": '{"total":500}' });
  assert.deepEqual(outcomes(await p.report(3)), ["stale", "stale"]);
  const stored = p.store();
  assert.deepEqual(changesOf(await p.report(1, "--live")), ["one field-constraint(total) regressed"]);
  assert.deepEqual(p.store(), stored);
  await p.expect(0, "record");
  await p.expect(1, "run");
  assert.match((await p.expect(0, "run --update-baseline")).stdout, /regressed: pass → fail/);
  assert.deepEqual(changesOf(await p.report(0)), ["one field-constraint(total) known"]);
  await p.expect(1, "run --strict");
});

test("staleness names the changed input, and line ends are no change", async (t) => {
  const p = bot(t, { more: PINNED });
  await p.expect(0, "record");
  p.write({ "prompts/a.txt": "Be brief.\r\n" });
  p.edit("bot.suite.mjs", "max: 100", "max: 50");
  assert.equal(called(await p.expect(0, "record")), false);
  for (const [change, name] of [
    [() => p.write({ "prompts/a.txt": "Be long." }), "prompts/a.txt"],
    [() => p.write({ "prompts/b.txt": "" }), "prompts/b.txt"],
    [() => p.remove("prompts/b.txt"), "prompts/b.txt"],
    [() => p.edit("bot.suite.mjs", '"question"', '"other"'), "input"],
  ]) {
    change();
    assert.equal(
      (await p.report(3)).results[0].message,
      `recording is stale (${name} changed). Run: replaygate record --case one`,
    );
    await p.expect(0, "record");
  }
  assert.doesNotMatch(JSON.stringify(p.store()), /question|other|Be long/);
});

test("a dry run calls nothing and writes nothing", async (t) => {
  const p = bot(t);
  const dry = await p.expect(0, "record --dry-run");
  assert.match(dry.stdout, /bot › one: output\n +no output recording\n\nWould make 1 call/);
  assert.deepEqual([called(dry), p.store()], [false, {}]);
});

test("an edit to the parser is gated with no new call", async (t) => {
  const p = bot(t, { reply: 'Sure! {"total":5}', more: "parse: (raw) => JSON.parse(raw.slice(6))," });
  await p.expect(0, "record");
  await p.expect(0, "run --update-baseline");
  p.edit("bot.suite.mjs", "slice(6)", "slice(0)");
  assert.deepEqual(outcomes(await p.report(3)), ["threw", "threw"]);
  await p.expect(0, "run --allow-unevaluable=threw");
  await p.expect(3, "run --allow-unevaluable=stale,semantic");
});

for (const [body, cause] of [
  ["throw new Error('down');", "call-failed"],
  ["return;", "call-failed"],
  ["return new Map();", "call-failed"],
  ["await new Promise(() => {});", "timeout"],
]) {
  test(`run() { ${body} } is ${cause}, though an older output exists`, async (t) => {
    const p = bot(t, { assertions: "r.forbid({ x: /x/ })" });
    p.edit("bot.suite.mjs", 'console.log("called");', `if (process.env.BROKEN) { ${body} }`);
    await p.expect(0, "record");
    assert.match((await p.expect(3, "record", { BROKEN: "1" })).stdout, /Not refreshed.*bot › one: output/s);
    assert.deepEqual(outcomes(await p.report(3)), [cause]);
    assert.match(p.store()["recordings/bot/one.json"], /total/);
  });
}

test("an empty output is an output", async (t) => {
  const p = bot(t, { reply: "", assertions: "r.equals('')" });
  await p.expect(0, "record");
  assert.deepEqual(outcomes(await p.report(0)), ["pass"]);
});

for (const [body, code] of [
  ["new Promise(() => {})", 3],
  ["process.exit(0)", 2],
  ["{ process.exitCode = 0; return false; }", 1],
  ["!process.on('exit', () => { process.exitCode = 0; })", 1],
  ["!process.on('exit', () => process.exit(0))", 1],
]) {
  test(`a custom assertion of ${body} cannot make the exit code 0`, async (t) => {
    const p = project(t, {
      "a.suite.mjs": suiteSource(
        `{ name: "a", cases: [{ id: "a", output: "", assertions: [r.custom("x", () => ${body})] }] }`,
      ),
    });
    assert.equal((await p.cli("run")).code, code);
  });
}

test("redaction changes no verdict, and an assertion that never saw the raw text is stale", async (t) => {
  const assertions =
    "r.forbid({ own: /@example\\.test/ }), r.contains('desk@'), r.not(r.contains('redacted')), r.noPii(), r.noSecrets()";
  const p = bot(t, { reply: '{"to":"desk@example.test"}', assertions, more: PINNED });
  await p.expect(0, "record");
  assert.deepEqual(outcomes(await p.report(1)), ["fail", "pass", "pass", "fail", "pass"]);
  p.edit("bot.suite.mjs", "r.noSecrets()", "r.fieldType('to', 'string'), r.forbid({ desk: /desk/ })");
  assert.deepEqual(outcomes(await p.report(1)).slice(4), ["pass", "stale"]);
  assert.ok(called(await p.expect(0, "record")));
  assert.deepEqual(outcomes(await p.report(1)).slice(4), ["pass", "fail"]);

  p.edit("bot.suite.mjs", "cases:", "parse: () => 'desk@', cases:");
  assert.equal(outcomes(await p.report(3))[1], "stale");
});

test("a raw verdict stands only while the redacted one is what it was", async (t) => {
  const p = bot(t, { reply: "desk@example.test", assertions: "r.custom('own', (text) => text.includes('@'))" });
  await p.expect(0, "record");
  assert.deepEqual(outcomes(await p.report(0)), ["pass"]);
  p.edit("bot.suite.mjs", "'@'", "'['");
  assert.deepEqual(outcomes(await p.report(3)), ["stale"]);
});

test("a parser that lets another redacted part through makes a pass stale", async (t) => {
  const reply = '{"a":"ann@other.test","b":"desk@example.test"}';
  const p = bot(t, { reply, assertions: "r.forbid({ own: /@example/ })", more: "parse: (raw) => JSON.parse(raw).a," });
  await p.expect(0, "record");
  p.edit("bot.suite.mjs", ").a,", ").a /* the answer */,");
  await p.expect(0, "run");
  p.edit("bot.suite.mjs", ").a", ").b");
  assert.deepEqual(outcomes(await p.report(3)), ["stale"]);
  await p.expect(0, "record --stale");
  await p.expect(1, "run");
});

test("a new finding in redacted text regresses, and no input is stored with it", async (t) => {
  const finds =
    "(text) => ({ status: 'fail', findings: (text.match(/\\w+@corp/g) ?? []).map((id) => ({ id, message: id })) })";
  const p = bot(t, {
    reply: "ann@corp.test",
    assertions: `r.custom('own', ${finds}), { type: 'contains', text: ['ann@', '{{input}}'], any: true }`,
  });
  await p.expect(0, "record");
  await p.expect(0, "run --update-baseline");
  p.write({ "reply.txt": "ann@corp.test, bob@corp.test" });
  await p.expect(0, "record");
  assert.equal((await p.report(1)).diff[0].message, "1 new finding");
  assert.doesNotMatch(JSON.stringify(p.store()), /@corp|question/);
});

test("redaction leaves our own keys, hashes and figures alone", async (t) => {
  const more = `${PINNED} redact: { patterns: { digits: /\\d{2,}/ } },`;
  const p = bot(t, { reply: "desk@example.test 4711", assertions: "r.contains('desk@'), r.maxCost(99)", more });
  p.edit("bot.suite.mjs", "run() {", 'run(_, { report }) { report({ cost: 12 }); console.log("no 4711");');
  p.write({ ".env": "SOME_KEY=redacted\nOTHER_KEY=differing" });
  assert.match((await p.expect(0, "record")).stderr, /no \[redacted:digits\]/);
  assert.deepEqual(outcomes(await p.report(0)), ["pass", "pass"]);
});

test("a credential that the app loads late is redacted too", async (t) => {
  const p = bot(t, { reply: "opensesame", assertions: "r.noSecrets()" });
  p.edit("bot.suite.mjs", 'console.log("called");', 'console.log(process.env.LATE_TOKEN = "opensesame");');
  assert.doesNotMatch(JSON.stringify([await p.expect(0, "record"), p.store()]), /opensesame/);
  await p.expect(1, "run");
});

test("the variables of the replaying machine change no verdict and no id", async (t) => {
  const p = bot(t, { reply: "use postgres", assertions: "r.noSecrets(), r.contains('postgres')" });
  p.edit("bot.suite.mjs", '"one"', '"checkout-v2"');
  await p.expect(0, "record");
  assert.deepEqual(await p.report(0, "", { DB_PASSWORD: "postgres", FLAG_KEY: "checkout-v2" }), await p.report(0));
});

test("a judge inside a combination keeps its recording when another part is edited", async (t) => {
  const p = bot(t, { assertions: "r.allOf([r.contains('tot'), r.semantic('fine', () => true)])" });
  await p.expect(0, "record");
  p.edit("bot.suite.mjs", "'tot'", "'total'");
  await p.expect(0, "run");
});

test("prune leaves what a program recorded, and two outputs cannot share a name", async (t) => {
  const script = `import * as r from "replaygate";
    await r.runSuite({ name: "lib", run: () => "x", cases: [{ id: "a", assertions: [r.equals("x")] }] }, { mode: "record" });
    for (const output of ["a", "a", "b"]) await r.assertOutput(output, [r.noPii()], { record: "same" }).catch((error) => console.log(output, error.code));`;
  const p = bot(t);
  p.write({ "main.mjs": script });
  assert.equal(
    (await execute(process.execPath, ["main.mjs"], { cwd: p.root, env: { REPLAYGATE_RECORD: "1" } })).stdout,
    "b REPLAYGATE_INPUT\n",
  );
  await p.expect(0, "record --prune");
  assert.ok("recordings/lib/a.json" in p.store());
});

test("budgets read what run reported, and latency only where the suite asks for it", async (t) => {
  const p = bot(t, { assertions: "r.maxCost(0.3), r.maxTokens(5), r.maxLatency(60000)", more: PINNED });
  p.edit(
    "bot.suite.mjs",
    "run() {",
    "run(_, { report }) { report({ cost: 0.1 }); report({ cost: 0.2, inputTokens: 4, outputTokens: 2 });",
  );
  await p.expect(0, "record");
  assert.deepEqual(outcomes(await p.report(1)), ["pass", "fail", "no-evidence"]);
  assert.doesNotMatch(JSON.stringify(p.store()), /latency/);
  p.edit("bot.suite.mjs", "cases:", "recordLatency: true, cases:");
  await p.expect(0, "record");
  assert.deepEqual(outcomes(await p.report(1)), ["pass", "fail", "pass"]);
});

test("a user's evaluator is recorded like a judge, and flagged as outside", async (t) => {
  const p = bot(t, {
    assertions: "r.semantic('tone', () => (console.log('asked'), { score: 0.9, reason: 'kind' }), { version: 1 })",
    more: PINNED,
  });
  await p.expect(0, "record");
  const { stdout, stderr } = await p.expect(0, "run --verbose");
  assert.match(stdout, /semantic\(tone\) \[semantic, external\].*judge: kind/s);
  assert.doesNotMatch(stderr, /asked/);
  p.edit("bot.suite.mjs", "version: 1", "version: 2");
  assert.match((await p.report(3)).results[0].message, /stale \(evaluator changed/);
});

test("assertOutput replays a named judge call from the store, which prune leaves alone", async (t) => {
  const judge = await standIn(t);
  const script = `const { assertOutput, judge } = require("replaygate");
    assertOutput(process.argv[2], [judge("Polite")], { judge: { provider: "openai", model: "small" }, record: "greeting" })
      .then(() => console.log("pass"), (error) => console.log(error.results[0].cause));`;
  const p = bot(t);
  p.write({ "check.cjs": script });
  const check = async (output, env = {}) =>
    (
      await execute(process.execPath, ["check.cjs", output], { cwd: p.root, env: { ...judge.env, ...env } })
    ).stdout.trim();
  assert.equal(await check("Hi"), "missing");
  assert.equal(await check("Hi", { REPLAYGATE_RECORD: "1" }), "pass");
  await p.expect(0, "record --prune");
  assert.deepEqual([await check("Hi"), await check("Go"), judge.requests.length], ["pass", "stale", 1]);
});

test("a shape check is stale too where redaction changed a type", async (t) => {
  const p = bot(t, { reply: '{"card":4242424242424242}', assertions: "r.fieldType('card', 'number')" });
  await p.expect(0, "record");
  assert.deepEqual(outcomes(await p.report(0)), ["pass"]);
  p.edit("bot.suite.mjs", "'number'", "'string'");
  assert.deepEqual(outcomes(await p.report(3)), ["stale"]);
});

test("a planted secret is in no byte that is written, printed or sent to the judge", async (t) => {
  const key = FAKE_SECRETS.project;
  const plain = `v${SECRET_BODY.slice(0, 12)}`;
  const judge = await standIn(t, () => scoreOf(1, `saw ${key}`));
  const suite = `{
    name: "leaky",
    judge: { provider: "openai", model: "small" },
    run(input) {
      for (const piece of "${key} ${plain}\\n".match(/[^]{1,5}/g)) process.stdout.write(piece);
      if (input) throw new Error("bad key ${key} ${plain}");
      return { "${key}": 1, args: JSON.stringify({ a: "x\\n${key}", b: btoa("${plain}") }) };
    },
    assertions: [r.judge("Fine"), r.equals({}), r.not(r.contains("${key}")), r.custom("own", (o) => ({ status: "fail", message: Object.keys(o).join().slice(0, 20), findings: [{ id: "${key}", file: "${key}", message: "${key}" }] }))],
    cases: [{ id: "${key}" }, { id: "throws", input: 1 }],
  }`;
  const p = project(t, { ".env": `SERVICE_TOKEN=${plain}\n`, "a.suite.mjs": suiteSource(suite) });
  p.env = judge.env;
  const seen = [];
  for (const command of [
    "record",
    "record --force --prune",
    "run --update-baseline",
    "run --verbose",
    "run --format json",
    "run --format junit",
  ]) {
    seen.push(await p.cli(command), p.store());
  }
  assert.equal(judge.requests.length, 2);
  assert.match(JSON.stringify(seen), /saw \[redacted:key\]/);
  assert.doesNotMatch(
    JSON.stringify([seen, judge.requests]),
    new RegExp(`${SECRET_BODY.slice(0, 8)}|${btoa(plain).slice(0, 12)}`),
  );
});

test("a judge's recording goes stale with its model, rubric, settings and text, and with nothing else", async (t) => {
  const judge = await standIn(t);
  const p = bot(t, { assertions: "r.judge('Polite', { threshold: 0.7 })", more: JUDGED });
  p.write({ ".env": `OPENAI_BASE_URL=${judge.url}` });
  await p.expect(0, "record");
  assert.equal((await p.report(0)).results[0].score, 0.8);
  p.edit("bot.suite.mjs", "0.7", "0.9");
  await p.expect(0, "record", { OPENAI_API_KEY: "another-made-up-key" });
  assert.deepEqual([outcomes(await p.report(1)), judge.requests.length], [["fail"], 1]);
  for (const [from, to, name] of [
    ['"small"', '"large"', "model"],
    ["Polite", "Rude", "rubric"],
    ["temperature: 0", "temperature: 1", "temperature"],
  ]) {
    p.edit("bot.suite.mjs", from, to);
    assert.match((await p.report(3)).results[0].message, new RegExp(`stale \\(${name} changed`));
    await p.expect(0, "record");
  }
  p.write({ "reply.txt": "other" });
  await p.expect(0, "record --force --only output");
  assert.match((await p.report(3)).results[0].message, /stale \(output changed/);
});

test("an outage of the judge leaves a fresh recording usable", async (t) => {
  const judge = await standIn(t);
  const p = bot(t, { assertions: "r.judge('Polite')", more: JUDGED });
  p.env = judge.env;
  await p.expect(0, "record");
  judge.reply = () => ({ body: { error: "busy" } });
  assert.match((await p.expect(3, "record --force")).stdout, /judge\/judge\n +the judge answered HTTP 200: busy/);
  assert.deepEqual(outcomes(await p.report(0)), ["pass"]);
});

test("several samples give their median, each is paid for once, and none may be absent", async (t) => {
  const judge = await standIn(t, (_, nth) => scoreOf([5, 1, 4][nth - 1]));
  const p = bot(t, { assertions: "r.judge('Polite')", more: JUDGED });
  p.env = judge.env;
  await p.expect(0, "record");
  p.edit("bot.suite.mjs", "temperature: 0", "temperature: 0, runs: 3");
  await p.expect(0, "record");
  assert.deepEqual([(await p.report(0)).results[0].score, judge.requests.length], [0.8, 3]);
  p.edit("bot.suite.mjs", "runs: 3", "runs: 4");
  await p.expect(3, "record");
  assert.match((await p.report(3)).results[0].message, /^3 of 4 samples/);
});

test("the same facts give the same bytes in another folder, locale and order of calls", async (t) => {
  const suite = suiteSource(`{
    name: "order",
    run: async (n) => (await new Promise((done) => setTimeout(done, Math.random() * 30)), { zon: n, ärm: "a\\nb", 10: 1, 9: 1 }),
    assertions: [r.isJson(), r.custom("own", () => { throw new Error(process.cwd() + "/a.js"); })],
    cases: ["zon", "ärm", "Bil", "10", "9"].map((id) => ({ id, input: id })),
  }`);
  const seen = [];
  for (const [name, LC_ALL] of [
    ["plain", "C"],
    ["c# 100%", "sv_SE.UTF-8"],
  ]) {
    const p = project(t, { "a.suite.mjs": suite }, { name });
    p.env = { LC_ALL };
    await p.expect(0, "record");
    await p.expect(3, "run --update-baseline");
    const reports = [];
    for (const format of ["pretty", "json", "junit"])
      reports.push((await p.expect(3, `run --format ${format}`)).stdout);
    seen.push([p.store(), reports]);
  }
  assert.deepEqual(seen[0], seen[1]);
  assert.deepEqual(
    [...new Set(JSON.parse(seen[0][1][1]).results.map((result) => result.case))],
    ["10", "9", "Bil", "zon", "ärm"],
  );
});

test("a killed record keeps what it finished, and --stale goes on from there", async (t) => {
  const run =
    'run(n) { console.log("call", n); if (n === 2 && process.env.DIE) process.kill(process.pid, "SIGKILL"); return "x"; }';
  const p = project(t, {
    "a.suite.mjs": suiteSource(
      `{ name: "a", async ${run.replace("{", "{ await new Promise((go) => setTimeout(go));")}, assertions: [r.equals("x")], cases: [1, 2, 3].map((n) => ({ id: n, input: n })) }`,
    ),
  });
  assert.equal((await p.cli("record --concurrency 1", { DIE: "1" })).signal, "SIGKILL");
  assert.deepEqual((await p.expect(0, "record --stale")).stderr.match(/call \d/g), ["call 2", "call 3"]);
  await p.expect(0, "run");
});

const TRIPWIRE = `
  import child from "node:child_process"; import net from "node:net"; import dgram from "node:dgram"; import dns from "node:dns";
  import { syncBuiltinESMExports } from "node:module";
  const trip = () => process.kill(process.pid, "SIGKILL");
  net.Socket.prototype.connect = net.Server.prototype.listen = dgram.createSocket = dns.lookup = globalThis.fetch = trip;
  child.ChildProcess.prototype.spawn = child.spawnSync = child.execSync = child.execFileSync = trip;
  syncBuiltinESMExports();`;

test("run opens no socket and starts no process, also when its recordings are stale", async (t) => {
  const judge = await standIn(t);
  const p = project(t, { "../tripwire.mjs": TRIPWIRE }, { fixture: "shop" });
  const wired = (...args) =>
    execute(process.execPath, ["--import", "../tripwire.mjs", p.bin, ...args], { cwd: p.root, env: judge.env });
  assert.equal((await wired("run")).code, 0);
  p.edit("test/money.test.js", "1999", "1998");
  assert.equal((await wired("run")).code, 3);
  for (const kind of ["judge", "coverage"]) assert.equal((await wired("record", "--only", kind)).signal, "SIGKILL");
});
