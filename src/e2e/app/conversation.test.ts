import assert from "node:assert/strict";
import { test } from "node:test";
import { recordProject, runProject } from "../../node.js";
import { project, suiteSource } from "../support/project.js";
import { standIn } from "../support/stand-in.js";
import { KEY } from "./app-project.js";

/** The model calls each tool that the user names, all at once, and then says how many messages it has seen. */
function reply({ body: { messages } }) {
  const { role, content } = messages.at(-1);
  const calls = content.split("+").map((name) => ({ type: "function", function: { name, arguments: "{}" } }));
  const message = role === "user" ? { tool_calls: calls } : { content: `seen ${messages.length}` };
  const usage = { prompt_tokens: messages.length, completion_tokens: 0 };
  return { body: { model: "m", choices: [{ message: { role: "assistant", ...message } }], usage } };
}

const APP = `export async function answer(content, { history }) {
  if (content === "Hi") return "Hello";
  for (const messages = [...history, { role: "user", content }]; ; messages.push({ role: "tool", content: "ok" })) {
    const body = JSON.stringify({ model: "m", messages });
    const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body });
    const { message } = (await response.json()).choices[0];
    if (message.content) return message.content;
  }
}`;

const AS_COMMAND = `import { readFileSync } from "node:fs";
import { answer } from "./app.js";
const { REPLAYGATE_HISTORY: file } = process.env;
console.log(await answer(readFileSync(0, "utf8"), { history: file ? JSON.parse(readFileSync(file, "utf8")) : [] }));`;

const calls = (...names) => ({ type: "trajectory", calls: names });
const tokens = (max) => ({ type: "max-tokens", max });
const ASSERTIONS = [{ type: "tool-calls", forbid: [{ name: "refund", before: "lookup" }] }];
const TURNS = [
  { input: "Hi", assertions: [calls(), tokens(0)] },
  { input: "lookup", expected: "seen 4", assertions: [calls("lookup"), tokens(7), { type: "max-steps", max: 2 }] },
  { input: "refund", expected: "seen 6", assertions: [calls("refund"), tokens(10)] },
];
const failures = ({ results }) =>
  results.filter(({ status }) => status !== "pass").map((each) => `${each.case} ${each.assertion}: ${each.message}`);
const OVER_BUDGET = "chat at(turns[2],max-tokens): 11 tokens, maximum 10";

test("a conversation with a function is replayed, and each turn has its own requests", async (t) => {
  const model = await standIn(t, reply);
  const cases = [
    { id: "chat", turns: TURNS },
    { id: "hasty", turns: ["lookup+refund"] },
  ];
  const keys = JSON.stringify({ name: "bot", assertions: ASSERTIONS, cases });
  const p = project(t, {
    "package.json": { type: "module" },
    "app.js": APP,
    "bot.suite.js": `import { answer } from "./app.js";\n${suiteSource(`{ run: answer, ...${keys} }`)}`,
  });
  await p.expect(0, "record", model.env);
  p.edit("app.js", "return message.content", 'return message.content + ""');
  assert.deepEqual(failures(await p.report(1)), [
    OVER_BUDGET,
    "hasty tool-calls: call 2 (refund) is forbidden before the result of lookup",
  ]);
  assert.equal(model.requests.length, 6);
});

test("a conversation with a command is replayed", async (t) => {
  const model = await standIn(t, reply);
  const run = { command: [process.execPath, "main.js"] };
  const turns = [TURNS[0], { ...TURNS[1], assertions: [calls("lookup"), tokens(6)] }];
  const p = project(t, {
    "package.json": { type: "module" },
    "app.js": APP,
    "main.js": AS_COMMAND,
    "bot.suite.json": { name: "bot", run, replay: "app", cases: "cases.jsonl" },
    "cases.jsonl": { id: "chat", turns },
  });
  await p.expect(0, "record", { ...model.env, OPENAI_API_KEY: KEY });
  assert.deepEqual(failures(await p.report(1)), ["chat at(turns[1],max-tokens): 7 tokens, maximum 6"]);
  assert.equal(model.requests.length, 2);
});

test("an endpoint gets the messages, and one that would not is refused", async (t) => {
  const bot = await standIn(t, ({ body }) => ({ body: { reply: `got ${body.messages.length}` } }));
  const suite = (body) => ({
    name: "bot",
    run: { url: bot.url, body },
    parse: { path: "reply" },
    cases: [{ id: "chat", turns: ["Hi", "Bye"], expected: "got 3" }],
  });
  const p = project(t, { "bot.suite.json": suite({ messages: "{{messages}}" }) });
  await recordProject(p.root);
  assert.deepEqual((await runProject(p.root)).summary, { pass: 1, fail: 0, unevaluable: 0 });
  assert.deepEqual(
    bot.requests[1].body.messages.map(({ role, content }) => `${role}: ${content}`),
    ["user: Hi", "assistant: got 1", "user: Bye"],
  );
  p.write({ "bot.suite.json": suite({ message: "{{input}}" }) });
  await assert.rejects(runProject(p.root), /would not get its earlier turns/);
});
