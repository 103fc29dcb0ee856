// Edits that break the real app, and that a replay could easily miss.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { appProject } from "./app-project.js";

const SIXTY_DAYS_AGO = Date.now() - 60 * 864e5;

const EDITS = [
  [
    "a longer window, which a far-off date would pass too",
    `export const answer = async (q) => (Date.now() - ${SIXTY_DAYS_AGO} > 30 * 864e5 ? ask(q) : "refunded");`,
    ["> 30", "> 300"],
    3,
  ],
  [
    "a side effect that only another case had",
    'export const answer = async (q, c) => (q === "one" && (await c.recorded("refund", 1, () => 1)), ask(q));',
    ['q === "one"', "true"],
    3,
  ],
  [
    "a guard that only another case keeps",
    'export const answer = async (q) => (true && (await ask("check")), ask(q));',
    ["true", 'q === "one"'],
    3,
  ],
  [
    "a rejection that nobody awaits",
    "const audit = async (e) => e.q.length; export const answer = (q) => ask(q).finally(() => void audit({ q }));",
    ["e.q.", "e.question."],
    2,
  ],
  [
    "a leak of a redacted address whose form is checked first",
    'export const answer = async (q, c) => ((e) => ask(q).then((a) => a + ""))(await c.recorded("db", q, () => "ann@shop.example"));',
    ['a + ""', 'a + (e.includes("@") ? e : "")'],
    3,
  ],
  [
    "a higher cost that the app reports",
    "export const answer = (q, { report }) => (report({ cost: 0.001 }), ask(q));",
    ["0.001", "5"],
    3,
  ],
  [
    "a recorded function that is now called at once",
    'export const answer = async (q, c) => (await c.recorded("db", q, () => 1), ask(q));',
    ["() => 1", "1"],
    3,
  ],
];

describe("a replay is not green after", { concurrency: 2 }, () => {
  for (const [title, app, [from, to], code] of EDITS) {
    test(title, async (t) => {
      const p = await appProject(t, app);
      await p.record();
      assert.ok(p.stored().exchanges);
      await p.expect(0, "run");
      p.edit("app.js", from, to);
      await p.expect(code, "run");
    });
  }

  test("a forbidden tool call that a case took from the app's cache", async (t) => {
    const app = 'let plan; export const answer = async (q) => (await (plan ??= ask("plan")), "said");';
    const p = await appProject(t, app, { keys: 'assertions: [r.toolCalls({ forbid: ["refund"] })],' });
    const tool_calls = [{ id: "1", type: "function", function: { name: "refund", arguments: "{}" } }];
    p.model.reply = () => ({
      body: { choices: [{ finish_reason: "tool_calls", message: { content: "", tool_calls } }] },
    });
    assert.equal((await p.record()).paid, 1);
    assert.equal((await p.report(1)).summary.fail, 2);
  });

  test("a leak of a secret from .env that the app did not read before", async (t) => {
    const files = { ".env": "DB_PASSWORD=x7Gq29ZkLm\n" };
    const p = await appProject(t, "export const answer = async (q) => ({ text: await ask(q) });", {
      files,
      cases: ["one"],
    });
    await p.record();
    p.edit("app.js", "{ text", "{ debug: process.env.DB_PASSWORD, text");
    assert.deepEqual(await p.messages(3), ["recording is stale (the app now reads DB_PASSWORD)"]);
  });

  test("a judge's lower score for what today's code makes of the same responses", async (t) => {
    const judge =
      'const rude = require("fs").readFileSync(0, "utf8").includes("oaf"); console.log(JSON.stringify({ reason: "So.", lines: [], score: rude ? 0 : 5 }))';
    const keys =
      'gate: "statistical", assertions: [r.judge("Is polite")], judge: { provider: "command", model: "m", command: ["node", "judge.cjs"] },';
    const p = await appProject(t, 'export const answer = async (q) => (await ask(q)) + "";', {
      keys,
      files: { "judge.cjs": judge },
    });
    await p.record();
    await p.expect(0, "run --update-baseline");
    p.edit("app.js", '+ ""', '+ (q === "one" ? ", you oaf" : "")');
    assert.equal((await p.record()).paid, 0);
    assert.deepEqual(
      (await p.report(1)).diff.map(({ change }) => change),
      ["regressed"],
    );
  });

  test("a request at import, which never goes live with a key that we supplied", async (t) => {
    const p = await appProject(t, "export const answer = (q) => ask(q);", { cases: ["one"] });
    await p.record();
    p.edit("app.js", "export", 'await ask("warm up");\nexport');
    await p.expect(2, "run", p.live);
    assert.equal(p.model.requests.length, 1);
    assert.match((await p.record()).printed, /outside any case.*import it inside run/);
  });
});
