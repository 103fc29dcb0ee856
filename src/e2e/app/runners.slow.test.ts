// `replayed` inside each test runner, from the packed tarball, with a real SDK whose client is made on import.
import assert from "node:assert/strict";
import { test } from "node:test";
import { execute } from "../support/project.js";
import { completion, standIn } from "../support/stand-in.js";
import { installed } from "../support/tarball.js";
import { KEY } from "./app-project.js";

const APP = `const client = new (require("openai"))();
exports.answer = async (question) => {
  const system = { role: "system", content: "Be brief. " + new Date().toISOString() + crypto.randomUUID() };
  const reply = await client.chat.completions.create({ model: "m", messages: [system, { role: "user", content: question }] });
  return reply.choices[0].message.content;
};`;

const body = (name) => `it("answers", async () => {
  const answer = await r.replayed("${name}", () => app.answer("How is it?"));
  await r.assertOutput(answer, [r.equals("fine")], { record: "${name}" });
});`;
const IMPORTS = 'import * as r from "replaygate"; import app from "./app.cjs";';

const RUNNERS = {
  "node.test.mjs": [`import { it } from "node:test"; ${IMPORTS}`, ["--import", "replaygate/setup", "--test"]],
  "vitest.test.mjs": [`import { it } from "vitest"; ${IMPORTS}`, ["node_modules/vitest/vitest.mjs", "run"]],
  "jest.test.js": ['const r = require("replaygate"), app = require("./app.cjs");', ["node_modules/jest/bin/jest.js"]],
};

test("replayed", async (t) => {
  const files = {
    "jest.config.cjs": 'module.exports = { transform: {}, setupFiles: ["replaygate/setup"] };',
    "vitest.config.mjs": 'export default { test: { setupFiles: ["replaygate/setup"] } };',
  };
  const p = await installed(t, files, { fixture: "runners", packages: ["openai@6.49.0"] });
  for (const [file, [imports, command]] of Object.entries(RUNNERS)) {
    await t.test(`in ${file}`, async (t) => {
      const model = await standIn(t, () => ({
        ...completion("fine"),
        headers: { "content-type": "application/json" },
      }));
      p.write({ "app.cjs": APP, [file]: `${imports}\n${body(file)}` });
      async function run(expected, env = {}) {
        const { code, stdout, stderr } = await execute(process.execPath, [...command, file], { cwd: p.root, env });
        assert.equal(code, expected, stdout + stderr);
        return stdout + stderr;
      }
      await run(0, { ...model.env, OPENAI_API_KEY: KEY, REPLAYGATE_RECORD: "1" });
      await run(0);
      p.edit("app.cjs", "brief", "kind");
      assert.match(await run(1), /the system message of request 1 changed/);
      assert.equal(model.requests.length, 1);
    });
  }
});
