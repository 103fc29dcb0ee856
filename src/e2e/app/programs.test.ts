// `replayed` and `runSuite`, which record and replay an app in the process of a test.
import assert from "node:assert/strict";
import { test } from "node:test";
import { execute } from "../support/project.js";
import { appProject, KEY } from "./app-project.js";

const APP = `export const answer = async (input) =>
  new Map([["text", await ask("Be brief. It is " + new Date().toISOString(), input)]]);`;

/** `main` is the body of a program. Each `say` prints a line with what an action gives, or with its error. */
async function program(t, main, app = APP) {
  const head = `import * as r from "replaygate"; import { answer } from "./app.js";
    const say = async (action) => console.log(await action().catch((error) => error.name + ": " + error.message));`;
  const p = await appProject(t, app, { files: { "main.js": `${head}\n${main}` } });
  async function run(env = {}) {
    const { stdout, stderr } = await execute(process.execPath, ["main.js"], { cwd: p.root, env });
    return (stdout + stderr).trim();
  }
  return { p, run, record: () => run({ ...p.live, REPLAYGATE_RECORD: "1" }) };
}

test("replayed gives today's own value, and says why where it cannot", async (t) => {
  const { p, run, record } = await program(t, 'await say(() => r.replayed("hi", () => answer("Hello")));');
  assert.match(await run(), /no output recording\. Run the tests with REPLAYGATE_RECORD=1/);
  assert.equal(await record(), "Map(1) { 'text' => 'said Hello' }");
  const stored = p.store();
  assert.doesNotMatch(JSON.stringify(stored), new RegExp(`${KEY}|Be brief`));
  assert.match(await run({ REPLAYGATE_RECORD: "1" }), /no key/);
  assert.deepEqual(p.store(), stored);
  p.edit("app.js", '"text"', '"reply"');
  assert.equal(await run(), "Map(1) { 'reply' => 'said Hello' }");
  p.edit("app.js", "new Map(", "new Promise(");
  assert.match(await run(), /^TypeError: Promise resolver/);
  p.edit("app.js", "brief", "kind");
  assert.match(await run(), /stale \(the system message of request 1 changed\)\. Run the tests with/);
  assert.equal(p.model.requests.length, 1);
});

test("replayed reads a stream that asks the model, and gives a copy of a Response", async (t) => {
  const app = 'export async function* answer(input) { yield "He "; yield await ask("Be brief.", input); }';
  const main = `const assertions = [r.equals("He said Hi")];
    await say(() => r.replayed("stream", () => answer("Hi"), { assertions }));
    const respond = () => new Response(ReadableStream.from(answer("Hi")).pipeThrough(new TextEncoderStream()));
    await say(async () => (await r.replayed("response", respond, { assertions })).text());`;
  const { run, record } = await program(t, main, app);
  assert.deepEqual([await record(), await run()], ["He said Hi\nHe said Hi", "He said Hi\nHe said Hi"]);
});

test("a failed rehearsal stops later live runs, and a conversation is recorded without one", async (t) => {
  const chat = "const said = []; export const answer = (input) => (said.push(input), ask(...said));";
  const main = 'for (const turn of ["a", "b"]) await say(() => r.replayed(turn, () => answer(turn), {}));';
  const { p, run, record } = await program(t, main, chat);
  assert.match(await record(), /cannot be replayed: in a rehearsal.*rehearse: false.*\n.*may hold replayed data/);
  assert.equal(p.model.requests.length, 1);
  p.edit("main.js", "{}", "{ rehearse: false }");
  assert.deepEqual([await record(), await run()], ["said a\nsaid b", "said a\nsaid b"]);
});

test("replayed refuses a name that is taken, a failed assertion and a value that is redacted", async (t) => {
  const { record } = await program(
    t,
    `await say(() => r.replayed("a", () => answer("x"), { assertions: [r.toolCalls({ require: ["find"] })] }));
    await say(() => r.replayed("a", () => answer("y")));
    await say(() => r.replayed("b", () => answer("y"), { servces: {} }));
    await say(() => r.replayed("c", () => answer("who?")));`,
  ).then(({ p, ...rest }) => {
    const usual = p.model.reply;
    p.model.reply = (request) => usual(request.body.messages[1].content === "who?" ? naming("ann@corp.io") : request);
    return rest;
  });
  assert.match(await record(), /no call of find.*also that of another call.*servces.*is redacted in a response/s);
});

const naming = (content) => ({ body: { messages: [{ content }] } });

test("runSuite replays today's app, and never runs it live after that", async (t) => {
  const { p, run } = await program(
    t,
    `const suite = { name: "s", run: answer, cases: [{ id: "a", input: "Hi", assertions: [r.contains("said")] }] };
    for (const mode of process.env.MODES.split(" "))
      await say(() => r.runSuite(suite, { mode }).then(({ report }) => report.results[0].message ?? "pass"));`,
    'export const answer = async (input) => (await ask("Be brief.", input)).trim();',
  );
  assert.equal(await run({ ...p.live, MODES: "record replay" }), "pass\npass");
  assert.match(await run({ ...p.live, MODES: "replay record" }), /^pass\n.*may hold replayed data/);
  p.edit("app.js", ".trim()", ".slice(4)");
  assert.match(await run({ MODES: "replay" }), /said/);
  assert.equal(p.model.requests.length, 1);
});

test("importing the assertions hooks nothing", async (t) => {
  const main = `const before = [fetch, Date, process.env]; await (await import("replaygate")).assertOutput("a", [{ type: "no-pii" }]);
    console.log([fetch, Date, process.env].every((each, at) => each === before[at]));`;
  const { p, run } = await program(t, "");
  p.write({ "main.js": main });
  assert.equal(await run(), "true");
});

test("a program's second project gets its own .env, and the program keeps neither", async (t) => {
  const suite = '{ name: "a", run: () => see(), cases: [{ id: "a", assertions: [{ type: "no-pii" }] }] }';
  const main = `const { runProject } = await import("replaygate/node");
    const seen = [];
    globalThis.see = () => String(seen.push(process.env.TONE));
    for (const root of ["kind", "rude"]) await runProject(root, { live: true });
    for (const root of ["kind", "rude"]) await r.runSuite((await import("./kind/a.suite.mjs")).default, { root, mode: "live" });
    console.log(seen.join(), process.env.TONE);`;
  const { p, run } = await program(t, main);
  for (const tone of ["kind", "rude"])
    p.write({
      [`${tone}/package.json`]: {},
      [`${tone}/.env`]: `TONE=${tone}`,
      [`${tone}/a.suite.mjs`]: `export default ${suite}`,
    });
  assert.equal(await run(), "kind,rude,kind,rude undefined");
});
