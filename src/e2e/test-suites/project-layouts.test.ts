// Layouts that public projects have, and what is traced in them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";

test("a module that is named to a loader, without its ending or with another, is an input", async (t) => {
  const p = project(t, {
    "package.json": {},
    "src/a.js": "exports.a = 1;",
    "src/rewired.js": 'require("./deep.js");',
    "src/deep.js": "",
    "test/boot.ts": "",
    "test/a.test.js": `require("node:test").test("a", () => require("../src/a.js"));
      const later = () => [rewire("../src/rewired"), { setupFiles: "./boot.js" }];`,
    "unit.suite.json": { name: "unit", pairs: "auto", mutation: false, advisory: ["structural"] },
  });
  await p.expect(0, "record");
  p.write({ "src/deep.js": "1;", "test/boot.ts": "1;" });
  const [{ message }] = (await p.report(3, "--case src/a.js")).results;
  assert.match(message, /src\/deep\.js/);
  assert.match(message, /test\/boot\.ts/);
});
