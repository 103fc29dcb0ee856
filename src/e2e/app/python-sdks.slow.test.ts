// The real Python packages of OpenAI and Anthropic, in an app that is a command.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { execute, project } from "../support/project.js";
import { standIn } from "../support/stand-in.js";

const PACKAGES = ["openai==3.76.1", "anthropic==2.25.0"];
const LIBRARIES = join(homedir(), `.cache/replaygate/test-${PACKAGES.join("-")}`);

const APP = `import sys, anthropic, openai
asked = [{"role": "user", "content": sys.stdin.read()}]
stream = openai.OpenAI().chat.completions.create(model="m", messages=asked, stream=True)
print("".join(chunk.choices[0].delta.content for chunk in stream), end=" ")
print(anthropic.Anthropic().messages.create(model="m", max_tokens=9, messages=asked).content[0].text)
`;

const events = ["good", "ness"].map((content) => JSON.stringify({ choices: [{ index: 0, delta: { content } }] }));
const STREAM = {
  headers: { "content-type": "text/event-stream" },
  body: [...events, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""),
};
const MESSAGE = {
  headers: { "content-type": "application/json" },
  body: { type: "message", role: "assistant", content: [{ type: "text", text: "me" }], stop_reason: "end_turn" },
};

test("both are recorded and then replayed with no key, and a client with an address of its own is stopped", async (t) => {
  if (!existsSync(join(LIBRARIES, "openai"))) {
    const installed = await execute("python3", ["-m", "pip", "install", "--quiet", "--target", LIBRARIES, ...PACKAGES]);
    assert.equal(installed.code, 0, installed.stderr);
  }
  const model = await standIn(t, ({ url }) => (url === "/v1/messages" ? MESSAGE : STREAM));
  const cases = [{ id: "one", input: "Well?", expected: "goodness me" }];
  const p = project(t, {
    "app.py": APP,
    "app.suite.json": { name: "app", run: "python3 app.py", replay: "app", cases },
  });
  const providers = Object.keys(process.env).filter((name) => /^(?:OPENAI|ANTHROPIC)_/.test(name));
  p.env = { ...Object.fromEntries(providers.map((name) => [name, undefined])), PYTHONPATH: LIBRARIES };
  const keys = { OPENAI_API_KEY: "first-0123456789", ANTHROPIC_API_KEY: "second-0123456789" };
  await p.expect(0, "record", { ...keys, ...model.env, ANTHROPIC_BASE_URL: new URL(model.url).origin });
  await p.expect(0, "run");
  p.edit("app.py", "OpenAI()", `OpenAI(base_url="${model.url}")`);
  assert.match((await p.expect(3, "run", keys)).stdout, /the command called 127\.0\.0\.1:\d+ directly/);
  assert.equal(model.requests.length, 2);
});
