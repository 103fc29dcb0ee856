// Which types a test file's run depends on, by what its tools do with them.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { toolsFor } from "./reach-contract.js";

const OPTIONS = { lib: ["es5"], types: [], skipLibCheck: true, module: "nodenext" };

function typedProject(t, files, options = {}) {
  const p = project(t, {
    "package.json": { type: "module" },
    "tsconfig.json": { compilerOptions: { ...OPTIONS, ...options }, include: ["src"] },
    "src/amount.ts": "export type Amount = number;\n",
    "src/half.ts": 'import type { Amount } from "./amount.js";\nexport const half = (n: Amount) => n / 2;\n',
    "a.test.js": 'import { it } from "node:test"; import { half } from "./src/half.ts"; it("a", () => { half(2); });',
    ...files,
  });
  p.link(".bin/tsc", join(REPO, "node_modules/typescript/bin/tsc"));
  p.link("esbuild", join(REPO, "node_modules/esbuild"));
  return p;
}

/** Runs the test file, and gives a function from an edit to the inputs that it changes. */
async function reached(p, runner = "node" as unknown) {
  const tools = toolsFor(p, runner);
  const reach = await tools.reach("a.test.js");
  return { ...reach, changed: (path, from, to) => tools.changedBy(reach, () => p.edit(path, from, to)) };
}

test("a tsc in front of the runner makes types inputs, and its errors fail the tests that they concern", async (t) => {
  const p = typedProject(t, {
    "package.json": { type: "module", scripts: { check: "tsc", test: "npm run check && node --test" } },
    "src/globals.d.ts": "declare const RATE: number;\n",
    "src/other.ts": "export const other: string = 1;\n",
  });
  const { failures, changed } = await reached(p);
  assert.deepEqual(failures, []);
  assert.deepEqual(changed("src/amount.ts", /^/, "// Money.\n"), []);
  assert.deepEqual(changed("src/globals.d.ts", "number", "string"), ["typed:src/globals.d.ts"]);
  assert.deepEqual(changed("src/amount.ts", "number", "string"), ["typed:src/amount.ts"]);
  assert.deepEqual((await reached(p)).failures, ["the type check (TS2362 in src/half.ts)"]);
  assert.deepEqual(changed("package.json", '"tsc"', '"tsc || true"'), ["flags:package.json"]);
});

test("what tsc compiles in from types and from files that never load counts for mutants too", async (t) => {
  const files = {
    ".gitignore": "dist\nnode_modules\n",
    "src/rate.ts": "export const enum Rate { Half = 2 }\n",
    "src/globals.d.ts": "declare const enum Step { One = 1 }\ninterface Other {}\n",
    "a.test.js": 'import "./dist/main.js";',
    "src/main.ts": `import type { Amount } from "./amount.js";
      import { Rate } from "./rate.js";
      const seen = (..._: unknown[]) => {};
      class Half { @seen of(n: Amount) { return Rate.Half * Step.One; } }`,
  };
  const options = { outDir: "dist", rootDir: "src", experimentalDecorators: true, emitDecoratorMetadata: true };
  const p = typedProject(t, files, { ...options, sourceMap: true });
  const { failures, inputs, changed } = await reached(p, { command: "tsc && node {tests}" });
  assert.deepEqual(failures, []);
  assert.deepEqual(
    inputs.own.filter((name) => /^(?:aliased|declared):|^code:.*rate/.test(name)),
    ["aliased:src/amount.ts#Amount", "code:src/rate.ts", "declared:src/globals.d.ts#Step"],
  );
  assert.deepEqual(changed("src/globals.d.ts", "Other", "Another"), ["typed:src/globals.d.ts"]);
  assert.ok(changed("src/globals.d.ts", "= 1", "= 2").includes("declared:src/globals.d.ts#Step"));
  assert.ok(changed("src/amount.ts", "number", "string").includes("aliased:src/amount.ts#Amount"));
  assert.deepEqual(changed("src/half.ts", "n: Amount", "n: null"), ["typed:src/half.ts"]);
});

const WITH_CLASS = {
  "src/amount.ts": "export class Amount {}\n",
  "src/half.ts": 'import { Amount } from "./amount.ts";\nexport const half = (n: Amount) => n;\n',
  "a.test.js": 'import { it } from "node:test"; import "./src/amount.ts"; import "./src/half.ts"; it("a", () => {});',
};

test("verbatimModuleSyntax counts under a compiler that follows it, and under no other", async (t) => {
  const p = typedProject(t, WITH_CLASS, { verbatimModuleSyntax: true });
  assert.deepEqual((await reached(p)).changed("src/half.ts", "{ Amount }", "{ Amount, type Tax }"), []);
  p.write({ "node_modules/tsx/index.js": "" });
  p.edit("a.test.js", /^/, 'import "tsx/index.js";');
  const { changed } = await reached(p);
  assert.deepEqual(changed("src/half.ts", "type Tax", "type Tax, type Net"), []);
  assert.deepEqual(changed("src/half.ts", "type Tax", "Tax"), ["verbatim:src/half.ts"]);
  assert.deepEqual(changed("src/amount.ts", "class", "interface"), ["exports:src/amount.ts#Amount"]);
});

test("what Node cannot strip counts where it strips", { skip: !process.features.typescript }, async (t) => {
  const p = typedProject(t, { ...WITH_CLASS, "package.json": { type: "module", scripts: { test: "node --test" } } });
  const { changed } = await reached(p);
  assert.deepEqual(changed("src/half.ts", "n: Amount", "n: Amount | null"), []);
  assert.deepEqual(changed("src/half.ts", /$/, "enum Unused {}"), ["stripped:src/half.ts"]);
  assert.deepEqual(changed("src/half.ts", "{ Amount }", "{ Amount, Tax }"), ["stripped:src/half.ts"]);
});

test("with checked types, branches that edit different functions merge, and the merged code is checked again", async (t) => {
  const testOf = (name) =>
    `import assert from "node:assert"; import { it } from "node:test"; import { ${name} } from "../lib.js";
    it("works", () => { assert.equal(${name}(), 1); });`;
  const app = gitProject(t, {
    "package.json": { type: "module", scripts: { test: "tsc && node --test" } },
    "tsconfig.json": { compilerOptions: OPTIONS },
    "unit.suite.json": { name: "unit", pairs: "auto", mutation: false, coverage: false },
    "lib.js": "export const f = () => 1;\n\nexport const g = () => 2 - 1;\n",
    "test/f.test.js": testOf("f"),
    "test/g.test.js": testOf("g"),
    // It stands in for the checker, which is slow.
    "check.sh": "#!/bin/sh\n",
  });
  chmodSync(app.path("check.sh"), 0o755);
  app.link(".bin/tsc", app.path("check.sh"));
  await app.expect(0, "record");
  app.commit();
  for (const [branch, from, to] of [
    ["f", "=> 1", "=> 0 + 1"],
    ["g", "2 - 1", "3 - 2"],
  ]) {
    app.git(`switch --quiet --create ${branch} main`);
    app.edit("lib.js", from, to);
    await app.expect(0, "record");
    app.commit();
  }
  app.git("merge --quiet --no-edit f");
  assert.match((await app.expect(3, "run")).stdout, /lib\.js changed/);
  await app.expect(0, "record");
  await app.expect(0, "run");
  assert.equal(Object.keys(app.store()).filter((path) => path.includes("/checked-")).length, 2);
});
