import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { execute } from "../support/project.js";
import { standIn } from "../support/stand-in.js";
import { appProject, KEY } from "./app-project.js";

const PLAIN = 'export const answer = async (q) => (await ask("Be brief.", q)).trim();';

describe("replaying the app", { concurrency: 2 }, () => {
  test("today's code runs with no key, and record pays only for what does not replay", async (t) => {
    const p = await appProject(t, PLAIN);
    assert.equal((await p.record()).paid, 2);
    await p.expect(0, "run --update-baseline");
    const recorded = p.store();
    assert.doesNotMatch(JSON.stringify(recorded), new RegExp(`Be brief|${KEY}|127\\.0\\.0\\.1`));
    assert.deepEqual((await p.report(0)).notes, []);

    p.edit("app.js", /\bq\b/g, "question");
    assert.deepEqual([(await p.record()).paid, p.store()], [0, recorded]);
    p.edit("app.js", ".trim()", ".toUpperCase()");
    await p.expect(1, "run");
    p.edit("app.js", ".toUpperCase()", ".absent()");
    assert.match((await p.messages(3)).join(), /^the app threw: .*absent is not a function$/);
    await p.record(3);
    assert.deepEqual(p.store(), recorded);

    p.edit("app.js", ".absent()", ' + "!"');
    assert.equal((await p.record()).paid, 0);
    assert.match(p.store()["recordings/bot/one.json"], /said one!/);
    p.edit("app.js", '"Be brief."', 'question === "two" ? "Be kind." : "Be brief."');
    assert.deepEqual(await p.messages(3), ["recording is stale (the system message of request 1 changed)"]);
    assert.equal((await p.record()).paid, 1);
    await p.expect(0, "run");
  });

  for (const [title, edit, message] of [
    ["swallows a miss", 'ask("Other.", q).catch(() => "said")', /system message of request 1 changed/],
    ["skips its request", '"said"', /request 1 was recorded and never made/],
    [
      "leaks its key",
      'ask("Be brief.", q).then((text) => text + process.env.OPENAI_API_KEY)',
      /output now holds a key/,
    ],
    ["never ends", "new Promise(() => {})", /run\(\) .*1 s/],
    [
      "calls an unknown host",
      'fetch("http://127.0.0.1:9/x").then(() => ask("Be brief.", q))',
      /127\.0\.0\.1:9.*services/,
    ],
    [
      "starts a process",
      'import("node:child_process").then((c) => c.execSync("exit")).catch(() => {}).then(() => ask("Be brief.", q))',
      /started the process/,
    ],
  ]) {
    test(`an app that now ${title} never passes`, async (t) => {
      const p = await appProject(t, PLAIN, { cases: ["one"] });
      await p.record();
      p.edit("app.js", 'ask("Be brief.", q)', edit);
      p.edit("bot.suite.js", 'name: "bot",', `name: "bot", timeout: ${title === "never ends" ? 1 : 60},`);
      assert.match((await p.messages(3, "", p.live)).join(), message);
      assert.equal(p.model.requests.length, 1);
    });
  }

  test("a flip from today's code on the same responses is never noise", async (t) => {
    const cases = Array.from({ length: 12 }, (_, at) => `c${at}`);
    const p = await appProject(t, PLAIN, { keys: "trials: 2,", cases });
    await p.record();
    await p.expect(0, "run --update-baseline");
    p.edit("app.js", ".trim()", '.replace("said c3", "")');
    await p.expect(1, "run");
    assert.equal((await p.record()).paid, 0);
    await p.expect(1, "run");
  });

  test("only a case that depends on the clock or on random ids stores them", async (t) => {
    const app = `export async function answer(q) {
      const stamp = \`\${new Date().toISOString()} \${crypto.randomUUID()}\`;
      return ask(q === "one" ? stamp : "Be brief.", q);
    }`;
    const later = "const { now } = Date; Date.now = () => now() + 366 * 864e5;";
    const p = await appProject(t, app, { files: { "later.cjs": later } });
    await p.record();
    assert.deepEqual(
      ["one", "two"].map((id) => Object.keys(p.stored(id))),
      [["exchanges", "pins"], ["exchanges"]],
    );
    await p.expect(0, "run", { NODE_OPTIONS: "--require ./later.cjs", TZ: "Asia/Tokyo" });
  });

  test("a request that is made once for all cases is found by whichever case comes first", async (t) => {
    const app = 'let index; export const answer = async (q) => ask(await (index ??= ask("summary")), q);';
    const p = await appProject(t, app, { cases: ["one", "two", "three"], isLazy: true });
    assert.equal((await p.record()).paid, 4);
    for (const flags of ["", "--case three"]) assert.deepEqual((await p.report(0, flags)).notes, []);
    p.edit("app.js", '"summary"', '"outline"');
    await p.expect(3, "run");
    assert.equal((await p.record()).paid, 4);
    await p.expect(0, "run");
  });

  test("a client that is made at import gets .env when recording, and a placeholder where there is none", async (t) => {
    const app = `if (!process.env.OPENAI_API_KEY.startsWith("sk-")) throw 1;\nconst tone = process.env.TONE;
      export const answer = (q) => ask(tone ?? "Be brief.", q);`;
    const p = await appProject(t, app, { files: { ".env": `OPENAI_API_KEY=${KEY}\nTONE=Be kind.\n` } });
    const { stderr } = await p.expect(0, "record", p.model.env);
    assert.equal(stderr.match(/cannot be replayed.*TONE.*env/g).length, 1);
    p.edit("bot.suite.js", 'name: "bot",', 'name: "bot", env: { TONE: "Be kind." },');
    await p.expect(0, "record", p.model.env);
    assert.ok(p.stored().exchanges);
    p.remove(".env");
    await p.expect(0, "run");
    p.edit("bot.suite.js", "Be kind.", "Be rude.");
    await p.expect(3, "run");
    assert.match((await p.record(3)).printed, /TONE was read while the suite was imported/);
    await p.record();
    assert.equal(p.model.requests.at(-1).body.messages[0].content, "Be rude.");
    await p.expect(0, "run");
    p.edit("bot.suite.js", ' env: { TONE: "Be rude." },', "");
    await p.record(3);
    await p.record();
    assert.equal(p.model.requests.at(-1).body.messages[0].content, "Be brief.");
    const path = ".m2aitestkit/apps/variables/bot.json";
    p.write({ [path]: { ...JSON.parse(p.read(path)), env: { TONE: "Be brief." } } });
    await p.expect(3, "run");
  });

  test("a service and a function are recorded only where the suite says so", async (t) => {
    const shop = await standIn(t, () => ({ body: "shipped" }));
    const { host } = new URL(shop.url);
    const app = `import { appendFileSync } from "node:fs";
      export async function answer(q, { recorded }) {
        const row = await recorded("db", { q }, () => (appendFileSync("calls.log", "."), { id: 7 }));
        return ask(\`\${row.id} \${await (await fetch("${shop.url}")).text()}\`, q);
      }`;
    const p = await appProject(t, app);
    assert.match((await p.record()).printed, new RegExp(`services: \\{ "${host}": "record" \\}`));
    assert.match((await p.report(0)).notes[0].message, /^no dependsOn/);
    p.edit("bot.suite.js", 'name: "bot",', `name: "bot", services: { "${host}": "record" },`);
    assert.equal((await p.record(0, "--stale")).paid, 2);
    assert.deepEqual([(await p.report(0)).notes, shop.requests.length, p.read("calls.log")], [[], 4, "...."]);
  });

  test("a case that is not replayable goes stale with what the app loaded, and replay: app refuses it", async (t) => {
    const app = `import { writeFileSync } from "node:fs";
      export const answer = (q) => (writeFileSync("out.log", q), ask("Be brief.", q));`;
    const p = await appProject(t, app);
    assert.match((await p.record()).printed, /wrote to out\.log.*replay: "app"/);
    p.remove("out.log");
    assert.match((await p.report(0)).notes[0].message, /^some cases cannot be replayed/);
    assert.equal((await p.record()).paid, 0);
    assert.throws(() => p.read("out.log"));
    p.edit("client.js", '"m"', '"n"');
    assert.deepEqual(await p.messages(3), ["recording is stale (client.js changed)"]);
    p.edit("bot.suite.js", 'name: "bot",', 'name: "bot", replay: "app",');
    await p.record();
    assert.ok(p.stored().exchanges);
    p.edit("app.js", '"Be brief."', "String(process.pid)");
    assert.match((await p.record(3)).printed, /the case cannot be replayed: in a rehearsal/);
  });

  test("a stored output that rests on a file which git ignores is never taken for pinned", async (t) => {
    const app = 'import { tone } from "./dist/tone.js";\nexport const answer = (q) => ask(tone, q);';
    const files = { ".gitignore": "dist\nnode_modules\n", "dist/tone.js": 'export const tone = "Be brief.";' };
    const p = await appProject(t, app, { keys: 'replay: "outputs",', cases: ["one"], files });
    await execute("git", ["init", "-q"], { cwd: p.root });
    await p.record();
    assert.match((await p.report(0)).notes[0].message, /^no dependsOn/);
    assert.equal((await p.record()).paid, 1);
  });

  test("a stored output does not follow a rename where the app read the case's id", async (t) => {
    const app = "export const answer = (q, { id }) => ask(id, q);";
    const p = await appProject(t, app, { keys: 'replay: "outputs",', cases: ["one"] });
    await p.record();
    p.edit("bot.suite.js", '"id":"one"', '"id":"first"');
    assert.deepEqual(await p.messages(3), ["recording is stale (the app read the case's id, which changed)"]);
  });

  test("tokens and limits count each request of a loop", async (t) => {
    const app = "export const answer = async (q) => ask(await ask(await ask(q)));";
    const p = await appProject(t, app, { keys: "prices: { m: { input: 1e5, output: 0 } }," });
    assert.equal((await p.record(3, "--max-calls 4")).paid, 4);
    assert.deepEqual(
      Object.keys(p.store()).filter((path) => path.startsWith("recordings")),
      ["recordings/bot/one.json"],
    );
    assert.equal((await p.record(3, "--max-cost 2")).paid, 2);
    assert.equal((await p.record(0, "--max-cost 3")).paid, 3);
    const { inputTokens, outputTokens, cost } = (await p.report(0)).usage[0];
    assert.deepEqual([inputTokens, outputTokens, cost], [30, 6, 3]);
  });

  test("a credential that the app sets by itself stays out of the store and the report", async (t) => {
    const app = 'export const answer = async (q) => [await ask(q), (process.env.LATE_TOKEN = "opensesame")].join(" ");';
    const p = await appProject(t, app, { cases: ["one"] });
    p.edit("bot.suite.js", "assertions: [", "assertions: [r.noSecrets(), ");
    await p.record();
    p.edit("app.js", '" "', '", "');
    assert.equal((await p.record()).paid, 0);
    assert.doesNotMatch(JSON.stringify([await p.expect(1, "run"), p.store()]), /opensesame/);
  });

  test("a secret cannot be committed under env", async (t) => {
    const p = await appProject(t, PLAIN, { keys: `env: { OPENAI_API_KEY: "${KEY}" },` });
    const { printed } = await p.record(2);
    assert.deepEqual([/looks like a secret/.test(printed), printed.includes(KEY)], [true, false]);
  });
});
