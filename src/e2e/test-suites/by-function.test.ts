// Gating by what the tests execute, with node:test's own coverage and no mutation.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { APP, acceptedFacade, blocking, testOf } from "./facade.js";

const facade = acceptedFacade({ mutation: false });
const DISCOUNT = APP.slice(APP.indexOf("export function discount"));
const LINES = "lib/app.js coverage(lines)";

function moveDiscount(app) {
  app.write({
    "lib/app.js": APP.replace(DISCOUNT, "").replace("const LIMIT = 100;\n", ""),
    "lib/price.js": `const LIMIT = 100;\n\n${DISCOUNT}`,
  });
  app.edit("index.js", /$/, 'export * from "./lib/price.js";\n');
}

const BLOCKS = [
  ["one of two feature tests behind a barrel is deleted", (app) => app.remove("test/pricing.test.js"), LINES],
  [
    "a function moves to a new file and its test is deleted",
    (app) => {
      moveDiscount(app);
      app.remove("test/pricing.test.js");
    },
    "lib/price.js coverage(lines)",
  ],
  [
    "a new source has no test",
    (app) => app.write({ "lib/tax.js": "export const tax = (net) => net / 5;\n" }),
    "lib/tax.js coverage(lines)",
  ],
  [
    "an untested export is added",
    (app) => app.edit("lib/app.js", /$/, "export const tax = (net) => net / 5;\n"),
    LINES,
  ],
  [
    "a test file that is named for no source has .only",
    (app) => app.edit("test/pricing.test.js", "test(", "test.only("),
    "test/pricing.test.js no-focused-tests",
  ],
  ["such a test file fails", (app) => app.edit("test/pricing.test.js", "91", "90"), "test/pricing.test.js tests-pass"],
  [
    "such a test file crashes",
    (app) => app.edit("test/pricing.test.js", /^/, 'import "./gone.js";\n'),
    "test/pricing.test.js tests-pass",
  ],
  [
    "a constant that a test reaches through a function is edited",
    (app) => app.edit("lib/app.js", "100", "99"),
    "test/pricing.test.js tests-pass",
  ],
];

const PASSES = [
  ["a tested function moves to a new file", moveDiscount],
  [
    "a tested function is extracted",
    (app) =>
      app.edit(
        "lib/app.js",
        /total - 10;([\s\S]*)/,
        "reduced(total);$1\nfunction reduced(total) {\n  return total - 10;\n}\n",
      ),
  ],
  [
    "a function is deleted with its test",
    (app) => {
      app.write({ "lib/app.js": APP.replace(DISCOUNT, "") });
      app.remove("test/pricing.test.js");
    },
  ],
  ["a test imports one more name", (app) => app.edit("test/pricing.test.js", "{ discount }", "{ discount, greet }")],
];

describe("a gate by function", { concurrency: 2 }, () => {
  for (const [title, change, expected] of BLOCKS) {
    test(`blocks when ${title}`, async (t) => {
      const app = await facade(t);
      change(app);
      assert.notEqual((await app.cli("run")).code, 0);
      await app.expect(0, "record");
      const found = blocking(await app.report(1));
      assert.ok(found.includes(expected), found.join("\n"));
    });
  }

  for (const [title, change] of PASSES) {
    test(`passes when ${title}`, async (t) => {
      const app = await facade(t);
      change(app);
      await app.expect(0, "record");
      await app.expect(0, "run --base main --forbid-weakening");
    });
  }

  const price = `const LIMIT = 100;\n\n${DISCOUNT}`;
  const listed = { "lib/app.js": "test/welcome.test.js" };
  const apart = {
    "lib/app.js": APP.replace(DISCOUNT, ""),
    "lib/price.js": price,
    "test/pricing.test.js": testOf("discount", "takes ten off", "discount(101)", "91", "../lib/price.js"),
  };
  const excluding = { exclude: ["legacy/**"] };
  for (const [title, suite, files, source] of [
    ["a function moves to an excluded file", excluding, {}, "lib/app.js"],
    ["a source moves to an excluded folder", excluding, apart, "lib/price.js"],
    ["a listed source moves", { pairs: { ...listed, "lib/price.js": "test/pricing.test.js" } }, apart, "lib/price.js"],
  ]) {
    test(`leaving the gate blocks: ${title}, and its test is deleted`, async (t) => {
      const settings = { mutation: false, thresholds: { lines: 50 }, ...suite };
      const app = await acceptedFacade(settings, { "legacy/old.js": "export const old = () => 1;\n", ...files })(t);
      app.write({ "lib/app.js": apart["lib/app.js"], "legacy/price.js": price });
      app.remove("test/pricing.test.js");
      if (source === "lib/price.js") app.remove(source);
      if (suite.pairs) app.write({ "unit.suite.json": { ...JSON.parse(app.read("unit.suite.json")), pairs: listed } });
      await app.expect(0, "record");
      const { diff } = await app.report(1);
      const { message } = diff.find((entry) => entry.case === source && entry.assertion === "coverage(lines)");
      assert.match(message, /does not gate it: discount to legacy\/price\.js$/);
      await app.expect(0, "run --update-baseline");
      await app.expect(1, "run --base main --forbid-weakening");
    });
  }

  test("a listed pair with no mutation loses a branch against a baseline that has only scores", async (t) => {
    const files = {
      "lib/sign.js": 'export const sign = (n) => (n < 0 ? "-" : "+");\n',
      "test/sign.test.js": testOf("sign", "signs", "[sign(1), sign(-1)]", '["+", "-"]', "../lib/sign.js"),
    };
    const app = await acceptedFacade({ mutation: false, pairs: { "lib/sign.js": "test/sign.test.js" } }, files)(t);
    app.edit(".m2aitestkit/baselines/unit.json", /"functions": \{[^}]*\}/g, '"score": 1');
    await app.expect(0, "run");
    app.write({ "test/sign.test.js": testOf("sign", "signs", "sign(1)", '"+"', "../lib/sign.js") });
    await app.expect(0, "record");
    assert.ok(blocking(await app.report(1)).includes("lib/sign.js coverage(branches)"));
  });

  test("several test files cover what they would as one, also behind a source map", async (t) => {
    const sign = `export const sign = (n: number): string => {
  if (n <= 0) {
    if (n === 0) {
      return "";
    }
    return "-";
  }
  return "+";
};
`;
    const signs = (actual, expected) => testOf("sign", "signs", actual, expected, "../lib/sign.ts");
    const files = {
      "lib/sign.ts": `export const one = (): number => {\n  return 1;\n};\n${sign}`,
      "test/plus.test.js": signs("sign(1)", '"+"'),
      "test/both.test.js": signs("[sign(1), sign(-1)]", '["+", "-"]'),
      "test/one.test.js": testOf("one", "is one", "one()", "1", "../lib/sign.ts"),
    };
    const app = await acceptedFacade({ mutation: false, include: ["lib/sign.ts"] }, files)(t);
    const { results } = await app.report(0);
    // Node 20 maps the start of a block a line too late.
    assert.match(results.find(({ assertion }) => assertion === "coverage(lines)").message, /not run: (?:7-)?8$/);
  });

  test("lines that are extracted to another file must stay covered", async (t) => {
    const steps = "  n += 1;\n  n *= 2;\n  n -= 3;\n  n *= 4;\n  n += 5;\n  n *= 6;\n  if (n < 0) {\n    n = 0;\n  }\n";
    const files = {
      "lib/scale.js": `export function scale(n) {\n${steps}  return n / 2;\n}\n`,
      "test/scale.test.js": testOf("scale", "scales", "scale(1)", "27", "../lib/scale.js"),
      "test/floor.test.js": testOf("scale", "stops at 0", "scale(-9)", "0", "../lib/scale.js"),
    };
    const app = await acceptedFacade({ mutation: false, include: ["lib/s*.js"] }, files)(t);
    app.write({
      "lib/scale.js": 'import { step } from "./step.js";\nexport function scale(n) {\n  return step(n) / 2;\n}\n',
      "lib/step.js": `export function step(n) {\n${steps}  return n;\n}\n`,
    });
    app.remove("test/floor.test.js");
    await app.expect(0, "record");
    assert.ok(blocking(await app.report(1)).includes("lib/step.js coverage(lines)"));
  });

  test("runs again only the test that executes an edited function", async (t) => {
    const app = await facade(t);
    app.edit("lib/app.js", "total - 10", "-10 + total");
    assert.match((await app.expect(3, "run")).stdout, /stale \(lib\/app\.js changed\)/);
    assert.deepEqual(await app.recordCalls(), ["lib/app.js coverage", "test/pricing.test.js reach"]);
    await app.expect(0, "run");
  });

  test("runs no test again for a new declaration, unless old code mentions its name", async (t) => {
    const app = await facade(t);
    app.edit("lib/app.js", /$/, "export function unused() {\n  return 1;\n}\n");
    assert.deepEqual(await app.recordCalls(), ["lib/app.js coverage"]);
    app.edit("lib/app.js", "return total;", "return Number(total);");
    await app.expect(0, "record");
    app.edit("lib/app.js", /$/, "function Number() {}\n");
    assert.ok((await app.recordCalls()).includes("test/pricing.test.js reach"));
    assert.ok(blocking(await app.report(1)).includes("test/pricing.test.js tests-pass"));
  });

  test("sees a new declaration that only a test mentions, also after a comment was added to that test", async (t) => {
    const app = await facade(t);
    app.edit("test/pricing.test.js", /^/, "// Prices.\n");
    await app.expect(0, "run");
    app.edit("lib/app.js", /$/, "function deepStrictEqual() {}\n");
    const expected = ["lib/app.js coverage", "test/pricing.test.js reach", "test/welcome.test.js reach"];
    assert.deepEqual(await app.recordCalls(), expected);
  });

  test("stores no word of a test file that holds a secret", async (t) => {
    const app = await facade(t);
    const secret = ["Zq8vLm3x", "T9rWk2Pd"].join("");
    app.edit("test/pricing.test.js", /$/, `const account = { apiKey: "${secret}" };\naccount["${secret}"];\n`);
    const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
    app.edit("test/pricing.test.js", /$/, `(await import("node:fs")).existsSync("cache/${token}");\n`);
    await app.expect(0, "record");
    assert.doesNotMatch(Object.values(app.store()).join(), new RegExp(`${secret}|${token}`));
    await app.expect(0, "run");
  });

  test("stores no secret that is the name of a function, and still sees an edit to it", async (t) => {
    const app = await facade(t);
    const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
    app.write({
      "lib/accounts.js": `export const accounts = {\n  ${token}() {\n    return 3;\n  },\n};\n`,
      "test/accounts.test.js": testOf("accounts", "has one", "Object.values(accounts)[0]()", "3", "../lib/accounts.js"),
    });
    await app.expect(0, "record");
    await app.expect(0, "run --update-baseline");
    assert.ok(!Object.values(app.store()).join().includes(token));
    app.edit("lib/accounts.js", "return 3", "return 4");
    await app.expect(0, "record");
    assert.ok(blocking(await app.report(1)).includes("lib/accounts.js tests-pass"));
  });

  test("runs every test that loads a file again when its top-level effects change", async (t) => {
    const app = await facade(t);
    app.edit("lib/app.js", /^/, 'throw new Error("broken");\n');
    await app.expect(3, "run");
    await app.expect(0, "record");
    const failing = blocking(await app.report(1)).filter((entry) => entry.endsWith("tests-pass"));
    assert.deepEqual(failing, ["test/pricing.test.js tests-pass", "test/welcome.test.js tests-pass"]);
  });

  test("needs no recording for an edit to types, comments or layout", async (t) => {
    const app = await acceptedFacade(
      { mutation: false },
      {
        "lib/half.ts":
          "interface Amount {\n  net: number;\n}\nexport function half(amount: Amount): number {\n  return amount.net / 2;\n}\n",
        "test/half.test.ts": testOf("half", "halves", "half({ net: 4 })", "2", "../lib/half.ts"),
        "package.json": { type: "module", scripts: { test: "node --test test/*.test.js test/*.test.ts" } },
      },
    );
    const typed = await app(t);
    typed.edit(
      "lib/half.ts",
      /net: number;([\s\S]*)Amount\): number/,
      "readonly net: number;\n  tax?: number;$1Readonly<Amount>)",
    );
    typed.edit(
      "lib/app.js",
      "export function discount(total) {",
      "// Ten off.\nexport function discount(\n  total,\n) {",
    );
    await typed.expect(0, "run");
    assert.deepEqual(await typed.recordCalls(), []);
  });

  test("does not take the code that the project's own module hook reads for data", async (t) => {
    const hook = `import { readFileSync } from "node:fs";
export const load = (url, context, next) =>
  url.includes("/lib/") ? { format: "module", source: readFileSync(new URL(url)), shortCircuit: true } : next(url, context);`;
    const nodeArgs = ["--experimental-loader", "./scripts/hook.mjs"];
    const app = await acceptedFacade({ mutation: false, nodeArgs }, { "scripts/hook.mjs": hook })(t);
    app.edit("lib/app.js", /^/, "// Greetings and prices.\n");
    await app.expect(0, "run");
  });

  test("does not block when a new test makes V8 count more branches", async (t) => {
    const grade =
      "export function grade(n) {\n  return n > 3 ? (n > 4 ? 'a' : n > 5 ? 'b' : 'c') : n < 0 ? (n < -5 ? 'x' : 'y') : 'f';\n}\n";
    const app = await acceptedFacade({ mutation: false }, { "lib/app.js": APP + grade })(t);
    app.write({ "test/grades.test.js": testOf("grade", "grades", "grade(1)", '"f"') });
    await app.expect(0, "record");
    await app.expect(0, "run");
  });

  test("lets a test file hang without stopping the others", async (t) => {
    const app = await facade(t);
    app.edit("unit.suite.json", '"mutation"', '"coverage":{"timeout":8},"mutation"');
    app.write({ "test/stuck.test.js": `${testOf("greet", "spins", "(() => { for (;;); })()", "1")}` });
    await app.expect(0, "record");
    assert.deepEqual(blocking(await app.report(1)), ["test/stuck.test.js tests-pass"]);
  });

  test("is never green after an upgrade of a package breaks a test", async (t) => {
    const pad = (version, text) => ({
      "node_modules/pad/package.json": { name: "pad", version, type: "module", exports: "./index.js" },
      "node_modules/pad/index.js": `export const pad = (word) => word + "${text}";\n`,
    });
    const app = await acceptedFacade(
      { mutation: false },
      {
        ...pad("1.0.0", "!"),
        "lib/shout.js": 'import { pad } from "pad";\nexport const shout = (word) => pad(word);\n',
        "test/shout.test.js": testOf("shout", "shouts", 'shout("a")', '"a!"', "../lib/shout.js"),
      },
    )(t);
    app.write(pad("2.0.0", "?"));
    assert.match((await app.expect(3, "run")).stdout, /pad/);
    await app.expect(0, "record");
    assert.ok(blocking(await app.report(1)).includes("lib/shout.js tests-pass"));
  });

  test("is never green when a workspace package's source is broken and its build is old", async (t) => {
    const double = "export const double = (n) => n * 2;\n";
    const app = await facade(t);
    app.write({
      ".gitignore": "node_modules\ndist\n",
      "packages/core/package.json": { name: "core", type: "module", exports: "./dist/index.js" },
      "packages/core/src/index.js": double,
    });
    app.write({
      "packages/core/dist/index.js": double,
      "test/core.test.js": testOf("double", "doubles", "double(2)", "4", "core"),
    });
    app.link("core", app.path("packages/core"));
    await app.expect(0, "record");
    await app.expect(0, "run --update-baseline");
    app.edit("packages/core/src/index.js", "* 2", "* 3");
    await app.expect(3, "run --case test/core.test.js");
    assert.match(Object.values(await app.expect(3, "record")).join(), /Build it first/);
    assert.notEqual((await app.cli("run")).code, 0);
  });
});
