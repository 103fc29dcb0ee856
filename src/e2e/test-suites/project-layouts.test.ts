// Layouts that public projects have, and what is paired and traced in them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";

const testOf = (specifier) =>
  `import { test } from "vitest";\nimport * as all from "${specifier}";\ntest("a", () => all);`;

async function pairsIn(p) {
  const { stdout } = await p.expect(0, "init");
  return stdout.match(/(?<=^ {2})\S+: .*/gm);
}

test("a test is paired inside its own package, though another has a source of its name", async (t) => {
  const p = project(t, {
    "package.json": { workspaces: ["packages/*"] },
    "tsconfig.json": { compilerOptions: { paths: { core: ["./packages/core/src/index.ts"] } } },
    "packages/core/package.json": { name: "core" },
    "packages/core/src/index.ts": 'export * from "./text.js";',
    "packages/core/src/text.ts": "export const a = 1;",
    "packages/core/test/text.test.ts": testOf("../src/index.js"),
    "packages/ui/package.json": { name: "ui" },
    "packages/ui/src/index.ts": 'export * from "core";\nexport * from "./text.js";',
    "packages/ui/src/text.ts": "export const b = 1;",
    "packages/ui/test/text.test.ts": `import "core";\n${testOf("../src/index.js")}`,
  });
  assert.deepEqual(await pairsIn(p), [
    "packages/core/src/text.ts: packages/core/test/text.test.ts",
    "packages/ui/src/text.ts: packages/ui/test/text.test.ts",
  ]);
});

for (const [script, expected] of [
  ["jest", "src/theme.js: src/test-theme.js"],
  ["vitest", "src/theme.js: src/test-theme.js"],
  ["node --test", "src/theme.js: src/test-theme.js, src/test-utils.js"],
]) {
  test(`${script}: a test-utils file is a test only if the runner takes it for one`, async (t) => {
    const p = project(t, {
      "package.json": { scripts: { test: script } },
      "src/theme.js": "exports.theme = 1;",
      "src/test-theme.js": 'test("a", () => require("./theme.js"));',
      "src/test-utils.js": 'exports.render = () => require("./theme.js");',
    });
    assert.deepEqual(await pairsIn(p), [expected]);
  });
}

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
  const [{ message }] = (await p.report(3)).results;
  assert.match(message, /src\/deep\.js/);
  assert.match(message, /test\/boot\.ts/);
});
