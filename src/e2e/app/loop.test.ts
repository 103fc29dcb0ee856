// What the commands make of an app's whole loop, of causes that cases share, and of renamed cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { appProject } from "./app-project.js";

const APP = `export const answer = async (input) => { await ask("Be brief.", input); return ask("Be brief.", "sum up " + input); };`;

test("tool calls and tokens are those of the whole loop, also for audit and metrics", async (t) => {
  const keys = `parse: (text) => text.trim(), prices: { m: { input: 1000, output: 1000 } },
    metrics: { spent: { value: "cost", aggregate: "sum" } },`;
  const p = await appProject(t, APP, { keys });
  p.edit("bot.suite.js", 'r.contains("said")', 'r.toolCalls({ forbid: ["issue_refund"] }), r.maxTokens(20)');
  const usual = p.model.reply;
  p.model.reply = (request) => {
    const { body } = usual(request);
    const call = { id: "c", type: "function", function: { name: "issue_refund", arguments: "{}" } };
    if (request.body.messages.at(-1).content === "one") body.choices[0].message.tool_calls = [call];
    return { body };
  };
  assert.match((await p.record()).printed, /4 requests to models\.\nSpent 0\.048 for 40 tokens in and 8 out/);
  const { results } = await p.report(1);
  const of = (prefix) => results.filter(({ assertion }) => assertion.startsWith(prefix));
  assert.deepEqual(
    of("tool-calls").map(({ message }) => message),
    ["call 1 (issue_refund) is forbidden", "0 tool calls"],
  );
  assert.match(of("max-tokens")[0].message, /\b24\b/);
  assert.equal(results.find(({ metric }) => metric).metric.value, 0.048);
  assert.match((await p.expect(0, "record --dry-run --force", p.live)).stdout, /Estimated cost: 0\.048/);
  // No damage to the text changes the loop's calls, so the ban must not seem to notice any.
  assert.match((await p.expect(0, "audit")).stdout, /\b0 of \d+/);
});

test("cases that share a cause get one line, with trials and variants too", async (t) => {
  const p = await appProject(t, APP, { keys: 'trials: 2, variants: [{ name: "a" }, { name: "b" }],' });
  await p.record();
  p.edit("app.js", "brief", "kind");
  for (const format of ["pretty", "markdown", "github"]) {
    const { stdout } = await p.expect(3, `run --format ${format}`);
    assert.equal(stdout.match(/system message/g).length, 1, stdout);
    assert.match(stdout, /2 cases: the system message of request 1 changed/);
  }
  assert.match((await p.record()).printed, /bot, 2 cases: .*the system message of request 1 changed/);
  p.edit("app.js", "return ask(", "return null.ask(");
  const { stdout } = await p.expect(3, "run");
  assert.match(stdout, /2 cases: the app threw: /);
  assert.doesNotMatch(stdout, /replaygate record/);
});

test("a renamed case keeps its recording and baseline, unless what it is given has changed", async (t) => {
  const p = await appProject(t, APP, { keys: 'metadata: { tier: "free" },' });
  await p.record();
  await p.expect(0, "run --update-baseline");
  p.edit("bot.suite.js", '"id":"one"', '"id":"first"');
  const moves = async () => (await p.report(0)).diff.map(({ change, movedFrom }) => [change, movedFrom]);
  assert.deepEqual(await moves(), [["moved", "one"]]);
  assert.equal((await p.record()).paid, 0);
  assert.deepEqual(await moves(), [["moved", "one"]]);
  p.edit("bot.suite.js", '"id":"two"', '"id":"second","metadata":{"tier":"free"}');
  assert.equal((await moves()).length, 2);
  p.edit("bot.suite.js", '"metadata":{', '"metadata":{"more":1,');
  assert.match((await p.expect(3, "run --case second")).stdout, /no output recording/);
});
