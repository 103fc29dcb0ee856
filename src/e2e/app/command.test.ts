// Apps that are commands: replayed through the loopback server under `replay: "app"`, and otherwise traced.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { completion, standIn } from "../support/stand-in.js";

const KEY = "live-0123456789-abcdefghij";

const APP = `import { readFileSync } from "node:fs";
import { PROMPT } from "./prompt.mjs";
async function ask(base, key = process.env.OPENAI_API_KEY) {
  const messages = [{ role: "system", content: PROMPT }, { role: "user", content: readFileSync(0, "utf8") }];
  const headers = { authorization: "Bearer " + key };
  const reply = await fetch(base + "/chat/completions", { method: "POST", headers, body: JSON.stringify({ model: "m", messages }) });
  return (await reply.json()).choices?.[0].message.content ?? "fine";
}
console.log(await ask(process.env.OPENAI_BASE_URL));
`;

async function commandProject(t, suite = {}) {
  const model = await standIn(t, () => completion("fine"));
  const cases = [{ id: "one", input: "How is it?", expected: "fine" }];
  const p = project(t, {
    "app.mjs": APP,
    "prompt.mjs": 'export const PROMPT = "Be brief.";\n',
    ".env": `OPENAI_API_KEY=${KEY}\nOPENAI_BASE_URL=${model.url}\n`,
    "app.suite.json": { name: "app", run: { command: [process.execPath, "app.mjs"] }, cases, ...suite },
  });
  p.env = { OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined };
  const says = async (code, args, pattern) => {
    const { stdout, stderr } = await p.expect(code, args);
    assert.match((stdout + stderr).replace(/\s+/g, " "), pattern);
  };
  return { p, model, says };
}

test("today's command runs against its recorded requests, with no key", async (t) => {
  const { p, model, says } = await commandProject(t, { replay: "app" });
  await p.expect(0, "record");
  assert.deepEqual(
    [model.requests[0].url, model.requests[0].headers.authorization],
    ["/v1/chat/completions", `Bearer ${KEY}`],
  );
  assert.doesNotMatch(JSON.stringify(p.store()), new RegExp(`${KEY}|Be brief|127\\.0\\.0\\.1`));
  p.remove(".env");
  p.edit("app.mjs", "console.log(", "// A comment changes nothing.\nconsole.log(");
  await p.expect(0, "record");
  p.edit("app.mjs", "console.log(", 'console.log("not", ');
  await p.expect(1, "run");
  p.edit("prompt.mjs", "brief", "kind");
  await says(3, "run", /the system message of request 1 changed/);
  assert.equal(model.requests.length, 1);
});

test("a command that goes past the server gets no real key on replay, and is never green", async (t) => {
  const { p, model, says } = await commandProject(t, { replay: "app" });
  await p.expect(0, "record");
  p.edit("app.mjs", "ask(process.env.OPENAI_BASE_URL)", `ask("${model.url}")`);
  await says(3, "run", /stale/);
  assert.match(model.requests[1].headers.authorization, /placeholder/);
  await says(3, "record", /no request to a model came through replaygate/);
});

test("a command that reads its key from .env whatever the environment says is not replayable", async (t) => {
  const { p, says } = await commandProject(t, { replay: "app" });
  p.edit("app.mjs", "process.env.OPENAI_API_KEY", '/KEY=(.*)/.exec(readFileSync(".env", "utf8"))[1]');
  await says(3, "record", /found the real OPENAI_API_KEY by itself/);
});

test("a setting that only .env has is named, and the suite's env mends it", async (t) => {
  const { p, says } = await commandProject(t, { replay: "app" });
  p.write({ ".env": `${p.read(".env")}MODEL=large\n` });
  p.edit("app.mjs", '"m"', "process.env.MODEL");
  await says(3, "record", /CI will not have MODEL from \.env/);
  p.edit("app.suite.json", '"replay"', '"env":{"MODEL":"large"},"replay"');
  await p.expect(0, "record");
  p.edit("app.suite.json", ',"replay":"app"', "");
  await says(3, "run", /replay/);
});

test("without that key, a recording goes stale with the command's script and its imports", async (t) => {
  const { p, model, says } = await commandProject(t, { env: { GREETING: "Be brief." } });
  p.edit("prompt.mjs", '"Be brief."', "process.env.GREETING");
  await p.expect(0, "record");
  p.edit("prompt.mjs", "export", "// A comment changes nothing.\nexport");
  await p.expect(0, "run");
  p.edit("prompt.mjs", "GREETING", "FAREWELL");
  await says(3, "run", /app\.mjs/);
  assert.deepEqual(
    model.requests.map(({ body }) => body.messages[0].content),
    ["Be brief."],
  );
});
