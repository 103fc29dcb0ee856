// assertOutput inside each test runner, from the packed tarball.
import assert from "node:assert/strict";
import { test } from "node:test";
import { execute } from "../support/project.js";
import { standIn } from "../support/stand-in.js";
import { installed } from "../support/tarball.js";

const BODY = `
  it("takes a clone", () => r.assertOutput(structuredClone({ n: 1, list: [{}] }), [r.equals({ n: 1, list: [{}] }), r.isJson(), r.jsonSchema({ required: ["n"] })]));
  it("replays a judge", () => r.assertOutput("Hi", [r.judge("Polite")], { judge: { provider: "openai", model: "m" }, record: NAME }));
  it("fails readably", () => r.assertOutput({ n: process.env.BREAK ? 1n : 1 }, [r.equals({ n: 1 })]));`;

const RUNNERS = {
  node: [
    'import { it } from "node:test"; import * as r from "replaygate";',
    "mjs",
    ["--test", "--test-reporter=tap"],
    /# pass 6/,
  ],
  vitest: [
    'import { it } from "vitest"; import * as r from "replaygate";',
    "ts",
    ["node_modules/vitest/vitest.mjs", "run"],
    /6 passed/,
  ],
  jest: [
    'const r = require("replaygate");',
    "js",
    ["node_modules/jest/bin/jest.js", "--maxWorkers=2", "--no-cache"],
    /6 passed/,
  ],
  mocha: ['const r = require("replaygate");', "cjs", ["node_modules/mocha/bin/mocha.js"], /6 passing/],
};

test("assertOutput", async (t) => {
  const p = await installed(t, {}, { fixture: "runners" });
  const judge = await standIn(t);
  for (const [name, [imports, extension, command, passed]] of Object.entries(RUNNERS)) {
    await t.test(`in ${name}`, async () => {
      const files = ["a", "b"].map((letter) => `${name}-${letter}.test.${extension}`);
      for (const file of files) p.write({ [file]: `${imports}\nconst NAME = "${file}";${BODY}` });
      async function run(env) {
        const { code, stdout, stderr } = await execute(process.execPath, [...command, ...files], {
          cwd: p.root,
          env: { NO_COLOR: "1", ...env },
        });
        return { code, log: stdout + stderr };
      }
      assert.match((await run({})).log, /unevaluable \(missing\).*REPLAYGATE_RECORD=1/s);
      const recording = await run({ ...judge.env, REPLAYGATE_RECORD: "1" });
      assert.equal(recording.code, 0, recording.log);
      assert.match((await run({})).log, passed);
      const broken = await run({ BREAK: "1" });
      assert.notEqual(broken.code, 0);
      assert.match(broken.log, /fail: equals \[exact\]\s+n has type bigint, expected number/);
      assert.doesNotMatch(broken.log, /serialize a BigInt|child process exceptions/);
    });
  }
});
