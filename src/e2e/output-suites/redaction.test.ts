import assert from "node:assert/strict";
import { test } from "node:test";
import { SECRET_BODY } from "../support/fake-secrets.js";
import { changesOf, project, suiteSource } from "../support/project.js";
import { outcomeOf } from "../support/verdicts.js";

const LEAKED = /219-09-9999|415-555-01\d\d|GB82WEST|sunshine|ann@shop/;
const stored = (p, folder = "") =>
  Object.entries(p.store())
    .flatMap(([file, text]) => (file.startsWith(folder) ? file + text : []))
    .join();

test("an older store replays green and prints nothing that is now redacted", async (t) => {
  const p = project(t, {}, { fixture: "unredacted" });
  for (const args of ["run", "run --format json --attach outputs", "list", "list --format json"]) {
    const { stdout, stderr } = await p.expect(0, args);
    assert.doesNotMatch(stdout + stderr, LEAKED, args);
  }
  assert.deepEqual(new Set((await p.report(0)).diff.map(({ change }) => change)), new Set(["known"]));
});

test("record cleans an older store with no call, and no verdict or hash of a recording changes", async (t) => {
  const p = project(t, {}, { fixture: "unredacted" });
  p.env = { NO_CALLS: "1" };
  const fingerprint = async () =>
    (await p.report(0)).results.map(({ case: id, assertion, status, recorded, findings }) => [
      id,
      assertion,
      status,
      recorded,
      findings?.map((each) => each.id),
    ]);
  const [before, files] = [await fingerprint(), p.store()];
  await p.expect(0, "record --dry-run");
  assert.deepEqual(p.store(), files);
  await p.expect(0, "record --max-calls 1");
  assert.doesNotMatch(stored(p, "recordings"), LEAKED);
  assert.deepEqual(await fingerprint(), before);
  const cleaned = p.store();
  await p.expect(0, "record");
  assert.deepEqual(p.store(), cleaned);
  await p.expect(0, "run --update-baseline");
  assert.doesNotMatch(stored(p), LEAKED);
  assert.deepEqual(await fingerprint(), before);
});

test("a redacted tag or id selects its case, in an older baseline and in a new one", async (t) => {
  const p = project(t, {}, { fixture: "unredacted" });
  for (const args of ["--tag ann@shop.example", "--update-baseline --case 415-555-0132", "--tag ann@shop.example"]) {
    const ids = new Set((await p.report(0, args)).results.map((result) => result.case.split("~")[0]));
    assert.deepEqual([...ids], ["[redacted:phone]"]);
  }
});

/** The app answers with `reply.txt`, and the judge likes everything. */
const bot = (t, reply, assertions, more = "", files = {}) =>
  project(t, {
    "package.json": {},
    "judge.cjs": 'console.log(JSON.stringify({ reason: "Fine.", lines: [], score: 5 }))',
    "reply.txt": reply,
    "bot.suite.mjs": suiteSource(`{
      name: "bot",
      replay: "outputs",
      dependsOn: ["reply.txt"],
      judge: { provider: "command", model: "m", command: ["node", "judge.cjs"] },
      run: async () => (await import("node:fs")).readFileSync("reply.txt", "utf8"),
      ${more}
      cases: [{ id: "one", input: "", assertions: [${assertions}] }],
    }`),
    ...files,
  });
const outcomes = async (p, code) => (await p.report(code)).results.map(outcomeOf);

test("a known email address does not hide a new card number", async (t) => {
  const p = bot(t, "ann@shop.example", "r.noPii()");
  await p.expect(0, "record");
  await p.expect(0, "run --update-baseline");
  p.write({ "reply.txt": `ann@shop.example ${"4242".repeat(4)}` });
  await p.expect(0, "record");
  const report = await p.report(1);
  assert.deepEqual(
    [changesOf(report), report.diff[0].findings.map(({ id }) => id)],
    [["one no-pii regressed"], ["card"]],
  );
});

test("an allowed address passes noPii, and an allowed key does not pass noSecrets", async (t) => {
  const reply = `help@shop.example sk-${SECRET_BODY}`;
  const p = bot(t, reply, "r.noPii(), r.noSecrets()", `redact: { allow: ${JSON.stringify(reply.split(" "))} },`);
  await p.expect(0, "record");
  assert.deepEqual(await outcomes(p, 1), ["pass", "fail"]);
});

test("a judge's pass stands where the values behind a marker are the same, and only there", async (t) => {
  const judges = 'r.judge("Gives help@shop.example"), r.matchesReference("Write to help@shop.example")';
  const p = bot(t, "Mail Help@shop.example", judges);
  await p.expect(0, "record");
  assert.deepEqual(await outcomes(p, 0), ["pass", "pass"]);
  p.edit("bot.suite.mjs", "Write to help@", "Write to boss@");
  assert.deepEqual(await outcomes(p, 3), ["pass", "stale"]);
  await p.cli("record");
  assert.deepEqual(await outcomes(p, 3), ["pass", "no-evidence"]);
  p.write({ "reply.txt": "Mail boss@shop.example" });
  await p.cli("record");
  assert.deepEqual(await outcomes(p, 3), ["no-evidence", "pass"]);
  assert.doesNotMatch(stored(p), /shop\.example/);
});

test("the values of .env files are hidden as Node reads them, and a default password is left", async (t) => {
  const files = {
    ".env": "OPENAI_API_KEY_2=`Value-one1x`\r\nSECRET_KEY_BASE=Value-two2x#note\nPOSTGRES_PASSWORD=password\n",
    ".env.local": "MYSQL_PWD=value-three\nDATABASE_URL=postgres://app:value-four@db/x\n",
    ".env.example": "API_KEY=value-five\n",
  };
  const p = bot(
    t,
    "Value-one1x Value-two2x value-three value-four value-five, reset your password",
    "r.noSecrets()",
    "",
    files,
  );
  await p.expect(0, "record");
  assert.ok(stored(p).includes(`"${"[redacted:credential] ".repeat(4)}value-five, reset your password"`));
  assert.deepEqual(await outcomes(p, 1), ["fail"]);
});

for (const [what, more, check, from, to] of [
  ["a custom check", "", "r.custom('own', (text) => !text.includes('@evil'))", "@evil", "@shop"],
  ["parse", "parse: (text) => text.replace('@evil', 'leak'),", "r.forbid({ leak: /leak/ })", "@evil", "@shop"],
]) {
  test(`an edit to ${what} that only the raw output would show is stale, and a new layout is not`, async (t) => {
    const p = bot(t, "ann@shop.example", check, more);
    await p.expect(0, "record");
    p.edit("bot.suite.mjs", "(text) =>", "(text) =>\n/* why */");
    p.edit("bot.suite.mjs", "cases: [", "cases: [{ id: 'two', output: 'a', assertions: [r.noPii()] }, ");
    await p.expect(0, "run");
    p.edit("bot.suite.mjs", from, to);
    assert.deepEqual(await outcomes(p, 3), ["stale", "pass"]);
    await p.expect(0, "record --stale");
    await p.expect(1, "run");
  });
}

test("an agent's run is cleaned with no call, and its judge is held to the values behind a marker", async (t) => {
  const checks = (address) =>
    `## Act\n\`\`\`prompt\nGo.\n\`\`\`\n\n## Assert\n\`\`\`yaml\ncontains: [{ text: ORD- }]\njudge: { criteria: Gives ${address} }\n\`\`\`\n`;
  const config = {
    runner: { command: "node ./agent.cjs" },
    judge: { provider: "command", model: "m", command: ["node", "judge.cjs"] },
  };
  const guarded = (answer) => `if (process.env.NO_CALLS) process.exit(1);\nconsole.log(${JSON.stringify(answer)});`;
  const p = project(t, {
    "package.json": {},
    "agent.cjs": guarded("ORD-7 is with help@shop.example"),
    "judge.cjs": guarded('{ "reason": "It names ORD-7.", "lines": [], "score": 5 }'),
    "evals.config.json": config,
    "a.eval.md": `# a\n\n${checks("help@shop.example")}`,
  });
  await p.expect(0, "record");
  const hashes = async () => (await p.report(0)).results.map(({ status, recorded }) => [status, recorded]);
  const before = await hashes();
  p.write({ "evals.config.json": { ...config, redact: { patterns: { order: "ORD-\\d" } } } });
  await p.expect(0, "record", { NO_CALLS: "1" });
  assert.doesNotMatch(stored(p), /ORD-7/);
  assert.deepEqual(await hashes(), before);
  p.edit("a.eval.md", "help@", "boss@");
  await p.cli("record");
  assert.deepEqual(await outcomes(p, 3), ["pass", "no-evidence"]);
});
