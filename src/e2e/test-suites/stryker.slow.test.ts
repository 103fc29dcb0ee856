// Real Stryker, from the packed tarball.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changesOf, execute, project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { installed } from "../support/tarball.js";

const messageOf = (report, assertion) => report.results.find((result) => result.assertion === assertion).message;

test("the demo ends with the gate naming the mutant", async () => {
  const { code, stdout, stderr } = await execute(process.execPath, [join(REPO, "fixtures/demo.mjs")]);
  assert.equal(code, 0, stderr);
  assert.match(
    stdout,
    /PASSED.*recording is stale \(test\/shipping\.test\.js changed\).*src\/shipping\.js:7 .*`subtotal > FREE_FROM`.*BLOCKED/s,
  );
});

test("node:test: the same bytes twice, and a swapped survivor regresses at the same score", async (t) => {
  const p = await installed(t, {}, { fixture: "shop" });
  for (const file of [
    ".m2aitestkit",
    "unit.suite.json",
    "test/cart.test.js",
    "test/money.test.js",
    "src/cart.js",
    "src/money.js",
  ])
    p.remove(file);
  p.edit("test/shipping.test.js", "grams: 2000", "grams: 1500");
  const files = readdirSync(p.root, { recursive: true });
  for (const command of ["init", "record", "run --update-baseline", "run"]) await p.expect(0, command);
  assert.deepEqual(
    readdirSync(p.root, { recursive: true })
      .filter((file) => !/^\.m2aitestkit|^unit\.suite/.test(file))
      .sort(),
    files.sort(),
  );
  const first = p.store();
  await p.expect(0, "record --force");
  assert.deepEqual(p.store(), first);

  p.write({ "src/shipping.js": `\n\n\n\n\n${p.read("src/shipping.js")}`.replaceAll("\n", "\r\n") });
  p.edit("test/shipping.test.js", "grams: 1500", "grams: 2000");
  p.edit("test/shipping.test.js", "subtotal: 5000", "subtotal: 6000");
  await p.expect(0, "record");
  const report = await p.report(1);
  assert.deepEqual(changesOf(report), ["src/shipping.js mutation-score regressed"]);
  const [{ message, findings }] = report.diff;
  assert.equal(message, "1 mutant that the baseline detected went undetected");
  assert.deepEqual(
    findings.map(({ line, message }) => `${line} ${message}`),
    ["12 EqualityOperator survived: `subtotal >= FREE_FROM` → `subtotal > FREE_FROM`"],
  );
});

test("vitest with no coverage provider: only the pair's own tests count", async (t) => {
  const p = await installed(t, {}, { fixture: "vitest" });
  await p.expect(0, "record");
  const report = await p.report(1);
  assert.match(messageOf(report, "mutation-score"), /^14 of 17 mutants/);
  assert.match(messageOf(report, "coverage(lines)"), /^3 of 4 lines.*not run: 5$/);
  assert.match(messageOf(report, "coverage(branches)"), /^5 of 6 branches/);

  p.edit("test/stock.test.ts", '"low"', '"high"');
  await p.expect(0, "record");
  assert.match(messageOf(await p.report(1), "tests-pass"), /"levelOf under five is low"/);
});

const level = (syntax) =>
  `${syntax === "esm" ? "export const level =" : "exports.level ="} (units) => {\n  if (units < 0) {\n    throw new RangeError();\n  }\n  return units < LOW ? "low" : "fine";\n};\n`;

/** The pair's test leans on a set-up file, and leaves the throw to another test, which must not count. */
const stock = (manifest, more = {}, syntax = "cjs") => {
  const load =
    syntax === "esm"
      ? 'import assert from "node:assert"; import { level } from "../src/level.js";'
      : 'const assert = require("node:assert"); const { level } = require("../src/level.js");';
  return {
    "package.json": manifest,
    "src/level.js": level(syntax),
    "boot.cjs": "globalThis.LOW = 5;",
    "test/level.test.js": `${load}\ndescribe("level", () => { it("is low under five", () => assert.deepEqual([0, 4, 5].map(level).join(), "low,low,fine")); });`,
    "test/returns.test.js": `${load}\nit("refuses", () => assert.throws(() => level(-1)));`,
    "unit.suite.json": {
      name: "unit",
      pairs: { "src/level.js": "test/level.test.js" },
      thresholds: { lines: 50, branches: 50 },
    },
    ...more,
  };
};

const MOCHARC = { ".mocharc.yml": "spec: test/*.js\nrequire: ./boot.cjs\n" };
const SET_UPS = [
  [
    "jest 30, configured in package.json",
    "jest@30.5",
    stock({
      jest: {
        setupFiles: ["<rootDir>/boot.cjs"],
        testRegex: "test/.*js$",
        coverageThreshold: { global: { lines: 100 } },
      },
    }),
    "3 of 4",
    /jest/,
  ],
  [
    "jest 29 with ES modules",
    "jest@29.7",
    stock(
      { type: "module", scripts: { test: "NODE_OPTIONS=--experimental-vm-modules jest -c unit.cjs" } },
      { "unit.cjs": 'module.exports = { transform: {}, setupFiles: ["<rootDir>/boot.cjs"] };' },
      "esm",
    ),
    "3 of 4",
    /jest/,
  ],
  ["mocha 11", "mocha@11.8", stock({ scripts: { test: "mocha" } }, MOCHARC), "4 of 6", /mocha/],
  ["mocha 12", "mocha@12.0", stock({ scripts: { test: "mocha" } }, MOCHARC), "4 of 6", /command/],
];

for (const [name, runner, files, lines, plugin] of SET_UPS) {
  test(`${name}: only the pair's own tests count, and a set-up file is an input`, async (t) => {
    const p = await installed(t, files, { packages: [runner] });
    await p.expect(0, "record");
    const report = await p.report(0);
    assert.match(messageOf(report, "mutation-score"), /^10 of 12 mutants/);
    assert.match(report.results[1].basis, plugin);
    assert.match(messageOf(report, "coverage(lines)"), new RegExp(`^${lines} lines`));

    p.edit("boot.cjs", "5", "4");
    assert.match(messageOf(await p.report(3), "tests-pass"), /stale \(boot\.cjs changed/);
    await p.expect(0, "record");
    assert.match(messageOf(await p.report(1), "tests-pass"), /"level is low under five"/);
    p.edit("test/level.test.js", "level.js", "gone.js");
    await p.expect(0, "record");
    assert.match(messageOf(await p.report(1), "tests-pass"), /the file itself \(.*Cannot find module/);
  });
}

test("jest's rootDir leads to its set-up file", async (t) => {
  const jest = { rootDir: "src", setupFiles: ["<rootDir>/boot.js"] };
  const files = {
    "package.json": { jest },
    "src/boot.js": "globalThis.isReady = true;",
    "src/a.js": "exports.a = 1;",
    "src/a.test.js": 'test("a", () => expect(require("./a").a).toBe(1));',
  };
  const p = await installed(
    t,
    { ...files, "unit.suite.json": { name: "unit", pairs: "auto", mutation: false } },
    { packages: ["jest@30.5"] },
  );
  await p.expect(0, "record");
  await p.expect(0, "run");
  p.write({ "src/boot.js": "throw 1;" });
  await p.expect(3, "run");
});

test("mocha: root hooks are loaded and traced, and every test must have run", async (t) => {
  const files = stock({ scripts: { test: "mocha" } }, { "test/_hooks.js": "before(() => { globalThis.LOW = 5; });" });
  const p = await installed(t, files, { packages: ["mocha@11.8"] });
  await p.expect(0, "record");
  assert.match(messageOf(await p.report(0), "mutation-score"), /^10 of 12/);
  p.edit("test/_hooks.js", "5;", "5; process.exit(0);");
  await p.expect(3, "run");
  await p.expect(0, "record");
  assert.match(messageOf(await p.report(1), "tests-pass"), /ended before the last test/);
  p.write({ ".mocharc.json": { ignore: ["test/level*"] } });
  await p.expect(0, "record");
  assert.match(messageOf(await p.report(3), "tests-pass"), /configuration leaves out test\/level\.test\.js/);
});

test("a mutant cannot delete what lies around its package", async (t) => {
  const p = project(t, {
    "package.json": {},
    "out/keep.txt": "mine",
    "shared/name.js": 'exports.name = "tmp";',
    "packages/a/package.json": {},
    "packages/a/a.js":
      'exports.clean = (folder) => require("node:fs").rmSync(require("node:path").join(folder, "tmp"), { recursive: true, force: true });',
    "packages/a/a.test.js":
      'require("../../shared/name.js"); require("node:test").test("a", () => require("./a.js").clean(require("node:path").join(__dirname, "../../out")));',
    "unit.suite.json": { name: "unit", pairs: { "packages/a/a.js": "packages/a/a.test.js" } },
  });
  await p.expect(0, "record");
  assert.equal(p.read("out/keep.txt"), "mine");
});

for (const manager of ["npm", "pnpm"]) {
  test(`a workspace of ${manager}, in which one package imports another and shares a tsconfig`, async (t) => {
    const dependencies = { "@shop/rates": manager === "pnpm" ? "workspace:*" : "*", vitest: "4.1.12" };
    const p = project(
      t,
      {
        "package.json": { private: true, workspaces: ["packages/*"] },
        "pnpm-workspace.yaml": "packages: [packages/*]",
        "tsconfig.base.json": { compilerOptions: { strict: true } },
        "packages/rates/package.json": { name: "@shop/rates", version: "1.0.0", type: "module", exports: "./index.js" },
        "packages/rates/index.js": "export const RATE = 2;",
        "packages/tax/package.json": { name: "tax", type: "module", dependencies },
        "packages/tax/tsconfig.json": { extends: "../../tsconfig.base.json" },
        "packages/tax/tax.ts":
          'import { RATE } from "@shop/rates";\nexport const tax = (net: number): number => net * RATE;',
        "packages/tax/tax.test.ts":
          'import { expect, test } from "vitest";\nimport { tax } from "./tax";\ntest("tax", () => expect(tax(3)).toBe(6));',
      },
      { linked: false },
    );
    p.bin = join(REPO, "dist/bin.js");
    const install =
      manager === "npm" ? ["npm", "install"] : ["npx", "--yes", "pnpm@9.15.9", "install", "--no-frozen-lockfile"];
    assert.equal((await execute(install[0], [...install.slice(1), "--ignore-scripts"], { cwd: p.root })).code, 0);
    for (const command of ["init", "record", "run --update-baseline"]) await p.expect(0, command);
    const ofTax = ({ results }) => ({ results: results.filter((result) => result.case === "packages/tax/tax.ts") });
    assert.match(messageOf(ofTax(await p.report(0)), "mutation-score"), /^2 of 2 mutants/);
    p.edit("packages/rates/index.js", "2", "3");
    assert.match(ofTax(await p.report(3)).results[0].cause, /^stale/);
    assert.match(p.read("tsconfig.base.json"), /strict/);
  });
}

const tiny = (source, body) => ({
  "package.json": { type: "module" },
  "src/[id].ts": source,
  "test/[id].test.ts": `import assert from "node:assert";\nimport { test } from "node:test";\nimport { a } from "../src/[id].js";\ntest("a", () => ${body});`,
  "unit.suite.json": { name: "unit", pairs: "auto" },
});

test("TypeScript, brackets in a path and an odd folder name; and a file with nothing to mutate", async (t) => {
  const p = project(t, tiny("export const a = (n: number): number => n + 1;\n", "assert.equal(a(1), 2)"), {
    name: "c# 100%",
  });
  await p.expect(0, "record");
  assert.match(messageOf(await p.report(0), "mutation-score"), /^2 of 2 mutants/);
  p.write(tiny("export const a: number = 1;\n", "assert.equal(a, 1)"));
  await p.expect(0, "record");
  assert.match(messageOf(await p.report(0), "mutation-score"), /nothing to mutate/);
});

test("a mutant that does not parse is left out, and another failure of Stryker gives its cause", async (t) => {
  const p = project(
    t,
    tiny("export const a = (text: string): boolean => /\\v/u.test(text);\n", 'assert.equal(a("b"), false)'),
  );
  assert.match((await p.expect(0, "record")).stderr, /Going on without the mutants of that expression/);
  assert.match((await p.cli("run --verbose")).stdout, /Regex is left out of Stryker's run/);
  p.edit(
    "test/[id].test.ts",
    "test(",
    'if (process.cwd().includes("sandbox")) throw new RangeError("only in a copy");\ntest(',
  );
  assert.match((await p.expect(3, "record")).stdout, /Stryker failed: .*RangeError: only in a copy/);
});

test("Ctrl-C leaves no sandbox and no process", async (t) => {
  const announce =
    'process.cwd().includes("sandbox") && (process.getBuiltinModule("fs").writeFileSync(process.env.PID_FILE, String(process.pid)), setInterval(() => {}, 99))';
  const p = project(t, tiny("export const a = (n: number): number => n + 1;\n", `{ a(1); ${announce}; }`));
  const scratch = join(p.root, "..", "tmp");
  mkdirSync(scratch);
  const recording = p.cli("record", { TMPDIR: scratch, PID_FILE: p.path("pid") });
  while (!readdirSync(p.root).includes("pid") && recording.child.exitCode === null)
    await new Promise((go) => setTimeout(go, 100));
  recording.child.kill("SIGINT");
  assert.equal((await recording).signal, "SIGINT");
  assert.deepEqual(readdirSync(scratch), []);
  // A killed process shows as running until it next gets a core.
  const isAlive = async () => /[RS]/.test((await execute("ps", ["-o", "stat=", "-p", p.read("pid")])).stdout);
  for (let tries = 0; tries < 50 && (await isAlive()); tries++) await new Promise((go) => setTimeout(go, 100));
  assert.equal(await isAlive(), false);
});

test("a pin that this Node cannot run says so", { skip: !process.version.startsWith("v20.") }, async (t) => {
  const p = project(t, tiny("export const a = (n: number): number => n + 1;\n", "assert.equal(a(1), 2)"));
  await p.expect(0, "record");
  p.write({ "unit.suite.json": { name: "unit", pairs: "auto", mutation: { stryker: "10" } } });
  assert.match((await p.expect(3, "record --only mutation")).stdout, /Stryker 10\.0\.0 needs Node 22/);
  await p.expect(0, "run");
});
