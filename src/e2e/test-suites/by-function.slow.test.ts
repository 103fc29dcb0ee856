// Gating by what the tests execute, with real Stryker.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { REPO } from "../support/shared-data.js";
import { APP, acceptedFacade, blocking, testOf } from "./facade.js";

const facade = acceptedFacade({});
const MUTANTS = "lib/app.js mutation-score";
const mutationOf = (report, source = "lib/app.js") =>
  report.results.find((result) => result.case === source && result.assertion === "mutation-score");

describe("mutants by function", () => {
  test("a weakened test blocks, and the survivors name it", async (t) => {
    const app = await facade(t);
    app.write({
      "test/pricing.test.js": testOf("discount", "gives numbers", "[discount(100), discount(101)].length", "2"),
    });
    assert.deepEqual(await app.recordCalls(), ["lib/app.js mutation", "test/pricing.test.js reach"]);
    const report = await app.report(1);
    assert.deepEqual(blocking(report), [MUTANTS]);
    assert.ok(mutationOf(report).findings.every((finding) => finding.test === "test/pricing.test.js"));
  });

  test("two branches that edit functions of one source merge with no conflict, and equal a forced record", async (t) => {
    const app = await facade(t);
    for (const [branch, from, to] of [
      ["price", "total - 10", "total - 5 - 5"],
      ["words", 'name === ""', "name.length === 0"],
    ]) {
      app.git(`switch --quiet --create ${branch} main`);
      app.edit("lib/app.js", from, to);
      await app.expect(0, "record");
      await app.expect(0, "run --update-baseline");
      app.commit();
    }
    app.git("merge --quiet --no-edit price");
    await app.expect(0, "run");
    assert.deepEqual(await app.recordCalls("--force"), []);
  });

  test("a new entry point of the package runs the tests again, and no mutant", async (t) => {
    const app = await facade(t);
    app.write({ "package.json": { ...JSON.parse(app.read("package.json")), exports: "./index.js" } });
    assert.deepEqual(await app.recordCalls(), ["test/pricing.test.js reach", "test/welcome.test.js reach"]);
  });

  test("a mutant is tried again when a function that only it reaches is edited", async (t) => {
    const source = `${APP}export function check(n) {\n  return n < 0 ? refuse(n) : n;\n}\nfunction refuse(n) {\n  throw new RangeError(n);\n}\n`;
    const app = await acceptedFacade(
      {},
      { "lib/app.js": source, "test/checks.test.js": testOf("check", "checks", "check(1)", "1") },
    )(t);
    app.edit("lib/app.js", "throw new RangeError(n)", "return n");
    assert.ok(!(await app.recordCalls()).includes("test/checks.test.js reach"));
    const { findings } = mutationOf(await app.report(1));
    assert.ok(findings.some(({ message }) => message.includes("`n < 0` → `true`")));
  });

  test("only the mutants that reached a registered handler, or a file loaded on demand, wait for its edit", async (t) => {
    const files = {
      "lib/bus.cjs": `const bus = new (require("node:events"))();
bus.on("low", function () {\n  throw new RangeError("low");\n});
exports.stock = function (n) {\n  if (n < 0) bus.emit("low");\n  return n + 1;\n};
exports.price = function (n) {\n  return n > 9 ? require("./cap.cjs") : n;\n};\n`,
      "lib/cap.cjs": "module.exports = 9;\n",
      "test/bus.test.js": testOf("stock, price", "counts", "stock(1) + price(5)", "7", "../lib/bus.cjs"),
    };
    const app = await acceptedFacade({ include: ["lib/bus.cjs"] }, files)(t);
    const survivors = async () => mutationOf(await app.report(1), "lib/bus.cjs").findings.map(({ message }) => message);
    app.edit("lib/bus.cjs", 'throw new RangeError("low");', "");
    // Two mutants of each condition take a detour, and the detours of one test file go stale together.
    assert.match((await app.expect(0, "record")).stdout, /\b4 of \d+ mutants tried/);
    assert.match((await survivors()).join(), /`n < 0` → `true`/);
    app.write({ "lib/cap.cjs": "module.exports = 5;\n" });
    await app.expect(0, "record");
    assert.match((await survivors()).join(), /`n > 9` → `true`/);
  });

  test("mutants are tried again after a source swaps a package, and after twin functions swap places", async (t) => {
    const [a, b] = ["A", "B"].map((name) => `export class ${name} {\n  size(n) {\n    return n + 1;\n  }\n}\n`);
    const files = {
      "lib/twins.js": a + b,
      "lib/zero.js": 'import assert from "node:assert/strict";\nexport const zero = (n) => assert.equal(n || 0, 0);\n',
      "test/twins.test.js": testOf("A, B", "sizes", "[new A().size(1), new B().size(1)][0]", "2", "../lib/twins.js"),
      "test/zero.test.js": testOf("zero", "takes 0", "zero(0)", "undefined", "../lib/zero.js"),
    };
    const app = await acceptedFacade({ include: ["lib/twins.js", "lib/zero.js"] }, files)(t);
    app.write({ "lib/twins.js": b + a });
    app.edit("lib/zero.js", "assert/strict", "assert");
    await app.expect(0, "record");
    assert.deepEqual(blocking(await app.report(1)), ["lib/zero.js mutation-score"]);
  });

  test("a source counts a sibling package's tests, and its mutants outlive a new version and a type edit", async (t) => {
    const manifest = { type: "module", version: "1.0.0", scripts: { test: "node --test" } };
    const app = gitProject(t, {
      "unit.suite.json": { name: "unit", pairs: "auto", advisory: ["heuristic"] },
      "package.json": { workspaces: ["core", "web"] },
      "core/package.json": { ...manifest, name: "core", exports: "./src/double.js" },
      "core/src/double.js": "export const double = (n) => n * 2;\n",
      "web/package.json": { ...manifest, scripts: { test: "tsc && node --test" } },
      "web/tsconfig.json": { compilerOptions: { lib: ["es5"], types: [], skipLibCheck: true } },
      "web/globals.d.ts": "type Amount = number;\n",
      "web/test/web.test.js": `${testOf("double", "doubles", "double(3)", "6", "core")}
        (await import("node:fs")).readFileSync("package.json");`,
    });
    app.link("core", app.path("core"));
    app.link(".bin/tsc", join(REPO, "node_modules/typescript/bin/tsc"));
    await app.expect(0, "record");
    assert.match(mutationOf(await app.report(0), "core/src/double.js").message, /^2 of 2 mutants/);
    app.edit("web/package.json", "1.0.0", "1.0.1");
    app.edit("web/globals.d.ts", "number", "string");
    assert.match((await app.expect(3, "run")).stdout, /web\/globals\.d\.ts.*web\/package\.json changed/);
    assert.match((await app.expect(0, "record")).stdout, /Recorded 1 call/);
  });

  test("a flaky test is named, and detects no mutant", async (t) => {
    const app = await facade(t);
    // It fails on every other run once Stryker has started, whatever the code does.
    const flaky = `import { appendFileSync, statSync } from "node:fs";
test("flips a coin", () => {
  discount(101);
  if (!process.env.STRYKER_MUTATOR_WORKER) return;
  appendFileSync(process.env.COIN, "x");
  assert.equal(statSync(process.env.COIN).size % 2, 1);
});\n`;
    app.write({
      "test/pricing.test.js": testOf("discount", "gives a number", "typeof discount", '"function"') + flaky,
    });
    await app.expect(0, "record", { COIN: app.path("../coin") });
    const { message, findings } = mutationOf(await app.report(1));
    assert.match(message, /flips a coin/);
    assert.ok(findings.some((finding) => finding.message.includes("`total - 10` → `total + 10`")));
  });

  test("record --since measures the changed code first, and a later record fills in the rest", async (t) => {
    const app = await facade(t);
    app.remove(".m2aitestkit");
    app.edit("lib/app.js", "total - 10", "total - 5 - 5");
    await app.expect(0, "record --since main");
    assert.match(mutationOf(await app.report(0, "--update-baseline")).message, /not measured yet/);
    assert.deepEqual(await app.recordCalls("--stale"), []);
    assert.deepEqual(await app.recordCalls(), ["index.js mutation", "lib/app.js mutation"]);
    assert.doesNotMatch(mutationOf(await app.report(0)).message, /not measured yet/);
  });

  test("record --since measures what an earlier change brought without its recordings", async (t) => {
    const app = await facade(t);
    app.edit("lib/app.js", /$/, "export const twice = (n) => n + n;\n");
    app.write({ "test/doubling.test.js": testOf("twice", "doubles", "twice(2)", "4") });
    app.commit();
    await app.expect(0, "record --stale --since main");
    assert.doesNotMatch(mutationOf(await app.report(0)).message, /not measured yet/);
  });

  test("a suite from the first format that pairs by name needs one record, and keeps its baseline and judge", async (t) => {
    const app = gitProject(t, {}, { fixture: "frozen/shop" });
    app.edit("unit.suite.json", /"pairs": \{[^}]*\}/, '"pairs": "auto"');
    app.commit();
    await app.expect(3, "run");
    await app.expect(0, "record");
    assert.equal(app.git("status --porcelain -- .m2aitestkit/baselines"), "");
    const { results } = await app.report(0);
    assert.ok(results.some(({ kind, score }) => kind === "semantic" && score !== undefined));
    app.remove("test/shipping.test.js");
    await app.expect(0, "record");
    await app.expect(1, "run");
  });
});
