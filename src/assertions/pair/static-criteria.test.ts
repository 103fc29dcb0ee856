import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { posix } from "node:path";
import { test } from "node:test";
import { compareFindings } from "../../core/match-findings.js";
import { testSuite } from "../../suites/pair/spec.js";
import { appliesTo, staticCriteria } from "./static-criteria.js";

const SCOPE = {
  ports: { sha256: (text) => createHash("sha256").update(text).digest("hex") },
  redactor: { text: (text) => text.replace(/hunter\d+/g, "[redacted]") },
};

function pairOf(code, others = {}, path = "test/a.test.ts") {
  const files = { "src/a.ts": "", ...others, [path]: code };
  const resolve = (specifier, from) => [`${posix.join(from, "..", specifier)}.ts`].filter((file) => file in files);
  return { source: "src/a.ts", tests: [path], read: (file) => files[file], resolve };
}

const criterion = (id) => staticCriteria().find((each) => each.id === id);
const verdictOf = (id, ...given) => criterion(id).check(pairOf(...given), SCOPE);
const inTest = (body) => `it("works", async () => { ${body} });`;

/** A row is the code of a test file, or that and other files. */
function table(id, { fails, passes }, wrap = (code) => code) {
  for (const [status, rows] of Object.entries({ fail: fails, pass: passes })) {
    test(`${id}: what gives a ${status}`, () => {
      for (const [code, others] of rows.map((row) => [row].flat()))
        assert.equal(verdictOf(id, wrap(code), others).status, status, code);
    });
  }
}

table(
  "every-test-asserts",
  {
    fails: [
      "",
      "run();",
      "expect(run());",
      "expect(run()).toBe;",
      "expect(run()).to.be.equal;",
      "console.assert(run());",
      "expect.assertions(0);",
      '// expect(a).toBe(1)\nrun("expect(a).toBe(1)", `assert(a)`, /assert(a)/);',
      "const check = () => expect(run()).toBe(1);",
      'run(() => { throw new Error("boom"); });',
      'run((n) => { if (n > 1) throw new Error("boom"); });',
      "run({ hooks: [(retry) => retry()] });",
      "const assertDone = () => {}; assertDone();",
      'screen.queryByText("a");',
      'run(() => { throw new Error("failed"); });',
      'run(() => load().then(() => { if (a) throw new Error("boom"); }));',
      "const a = () => b(), b = () => a(); a();",
    ],
    passes: [
      "expect(run()).toBe(1);",
      "expect.soft(run()).toBe(1);",
      "expect(run()).to.be.true;",
      "run().should.equal(1);",
      "result.should.be.ok;",
      "assert(run());",
      "sinon.assert.calledOnce(spy);",
      'await request(app).get("/").expect(200);',
      'screen.getByText("a");',
      "expectTypeOf(run()).toBeString();",
      "type A = Expect<Equal<B, C>>;",
      "// @ts-expect-error\nrun(1);",
      'if (run() !== 1) throw new Error("no");',
      "await assertOutput(run(), []);",
      'await run().then((a) => { if (a) throw new Error("boom"); });',
      'run().on("retry", () => { throw new Error("fail"); });',
      "const check = (n) => assert.ok(n); [1].forEach(check);",
      "const page = { check() { expect(a).toBe(1); } }; page.check();",
      "class Page { check() { expect(a).toBe(1); } } new Page().check();",
      "const make = () => ({ check: () => expect(a).toBe(1) }); const { check } = make(); check();",
    ],
  },
  inTest,
);

const USES_SAME = 'import { same } from "./same"; it("a", () => same(1, run()));';

table("every-test-asserts", {
  fails: [
    "",
    "run();",
    'import { test as check } from "node:test"; check("a", () => {});',
    'import t from "ava"; t.serial("a", (t) => { t.log(1); });',
    'const tape = require("tape"); tape("a", (t) => { t.end(); });',
    'import tap from "tap"; tap.test("a", async (t) => {});',
    'QUnit.test("a", (assert) => { assert.expect(0); });',
    'suite("a", () => { test("b", () => {}); });',
    'it.each([expect(a).toBe(1)])("a", (text) => text.match(/a/));',
    'it.each`a`("a", () => {});',
    'import { test } from "vitest"; const mine = test.extend({}); mine("a", () => {});',
    'test("a", async (t) => { t.assert.ok(a); await t.test("b", () => {}); });',
    'it("a", (done) => { run(() => done()); });',
    'const mine = (title, fn) => it(title, () => fn()); mine("a", () => {});',
    'spec("a", () => expect(a).toBe(1)); spec("b", () => {});',
    'function body() { run(); } it("a", body);',
    'const app = make(); function make() { assert(a); return b; } it("a", () => app.run());',
    [USES_SAME, { "test/same.ts": "export const same = () => {};" }],
    [
      'import { run } from "../src/helpers"; it("a", () => run());',
      { "src/helpers.ts": "export const run = () => assert(a);" },
    ],
    'import { equal } from "../src/a"; it("a", () => { equal(1, 2); });',
    'it("a", () => { const stub = make(); stub.throws(new Error("a")); });',
    [
      'import { run } from "../src/a"; it("a", () => run());',
      { "src/a.ts": 'import assert from "assert"; export function run(a) { assert(a); if (a) throw a; }' },
    ],
  ],
  passes: [
    'import { ok } from "node:assert"; ok(run());',
    'const { strictEqual: eq } = require("assert"); it("a", () => eq(run(), 1));',
    'import { expect as want } from "vitest"; it("a", () => want(a).toBe(1));',
    'test("a", ({ expect }) => expect(a).toBe(1));',
    'test("a", (c) => c.assert.ok(a));',
    'const check = (is, a) => is(a, 1); test("a", ({ same }) => check(same, run()));',
    'import { exec } from "cli"; it("a", () => exec("a", { expectedOutput: "b" }));',
    'let db; it("a", () => db.select().testSql((tester) => tester("b")));',
    'import { wrap } from "planner"; test("a", (c) => { const p = wrap(c); p.strictEqual(a, 1); });',
    'import { wrap } from "planner"; test("a", (c) => { run(wrap(c, { plan: 1 })); });',
    'test("a", (c) => c.deepEqual(a, b));',
    'test("a", (t) => { t.plan(1); run(t); });',
    'test("a", (t) => t.test("b", (s) => s.equal(a, 1)));',
    'it("a", (done) => { run((error) => done(error)); });',
    'it("a", (done) => { run(done); });',
    'it("a", (done) => { emitter.on("end", () => done()); });',
    'it.skip("a", () => {}); it.todo("b"); describe.skip("c", () => it("d", () => {}));',
    'function body() { assert(a); } it("a", body);',
    'const mine = (title, fn) => it(title, () => fn()); mine("a", () => assert(a));',
    'const test = (a, b) => assert.equal(a, b); it("a", () => { test("b", () => {}); });',
    'it("has no type errors", () => { const a: A = run(); });',
    [USES_SAME, { "test/same.ts": 'export { strictEqual as same } from "node:assert";' }],
    [USES_SAME, { "test/same.ts": "exports.same = (a, b) => expect(a).toBe(b);" }],
    [USES_SAME, { "test/same.ts": 'export * from "./b";', "test/b.ts": "export function same(a) { assert(a); }" }],
  ],
});

const thrice = (body) => ["a", "b", "c"].map((title) => `it("${title}", async (t) => { ${body} });`).join("");
const OWN = 'import { run } from "../src/a";';
const SAME = `${OWN} import { same } from "matching";`;
const summaryOf = (...given) =>
  verdictOf("every-test-asserts", ...given).message.replace(/ given the benefit.*/, " in doubt");

test("a test gets the benefit of the doubt only for a reason, and is then counted", () => {
  for (const [message, code, others] of [
    ["no findings; 3 tests in doubt", `${SAME} ${thrice("same(run());")}`],
    ["no findings; 3 tests in doubt", thrice('rendersAs("*a*", "<i>a</i>");')],
    ["no findings; 3 tests in doubt", `let db; ${thrice('await db.select("a").yields((row) => row("b"));')}`],
    ["no findings; 3 tests in doubt", `${SAME} const is = (a) => same(run(a), a); ${thrice("is(1, 2);")}`],
    ["no findings; 1 test in doubt", `${SAME} ${inTest("const a = run(); same(a, 1);")}`],
    ["no findings; 1 test in doubt", 'import { wrap } from "planner"; it("a", (t) => { run(wrap(t)); });'],
    ["no findings; 1 test in doubt", 'let db; it("a", () => db.select().testSql((tester) => tester("b")));'],
    ["no findings; 1 test in doubt", inTest('await new Promise((resolve) => run().on("end", resolve));')],
    ["no findings; 1 test in doubt", inTest('await once(run(), "end");')],
    ["no findings; 1 test in doubt", 'it("keeps the type", () => { const a: A = run(); });'],
    ["no findings; 1 test in doubt", inTest("type A = B; function use(a: A) { run(a); }")],
    ["no findings; 1 test in doubt", 'let a; afterEach(() => assert(run(a))); it("a", () => { a = 1; });'],
    ["no findings; 1 test or file in doubt", 'import { tester } from "rules"; tester.run("a", { valid: [] });'],
    ["no findings; 1 test or file in doubt", 'describe("a", casesIn("b"));'],
    ["no findings; 1 test in doubt", `import claim from "claim"; ${inTest("claim(a).is.above(1);")}`],
    ["no findings; 1 test in doubt", inTest('const ended = once(a, "end"); run(); await ended;')],
    ["no findings; 1 test or file in doubt", 'describe("a", () => { require("./b"); });'],
    ["no findings; 1 test in doubt", USES_SAME, { "test/same.ts": "export const same = (" }],
    [
      "no findings; 1 test in doubt",
      'import { same } from "./same"; it("a", () => rows.forEach(same));',
      { "test/same.ts": "(" },
    ],
    ["1 finding", 'import { same } from "./same"; it("a", () => run());', { "test/same.ts": "(" }],
    ["no findings; 1 test in doubt", inTest("run().onmessage = assert.fail;")],
    ["no findings; 1 test in doubt", inTest("run().fail((message) => { throw new Error(message); });")],
    ["no findings; 1 test in doubt", 'it("a", (done) => { const end = () => done(); run().on("end", end); });'],
    ["no findings; 1 test in doubt", inTest("const a = run(); type A = B<typeof a>;")],
    [
      "no findings; 1 test in doubt",
      'describe("g", () => { let a; afterEach(() => assert(a.ok)); it("a", () => a.run()); });',
    ],
    [
      "no findings; 1 test in doubt",
      'const strict = () => afterEach(() => assert(!warnings)); strict(); it("gives no warning", () => run());',
    ],
    [
      "no findings; 1 test in doubt",
      'QUnit.module("g", { afterEach(assert) { assert.ok(this.a); } }); QUnit.test("a", function () { this.a = run(); });',
    ],
    ["1 finding", `${OWN} ${inTest("run(a).includes(1);")}`],
    ["1 finding", 'const macro = (t, a) => run(a); test("a", macro, { b: 1 });'],
    ["no findings", 'const is = ({ t, a }) => t.is(a, 1); test("a", (t) => is({ t, a }));'],
    ["1 finding; 3 tests in doubt", `${SAME} ${thrice("same(run(), 1);")} ${inTest("run(1, 2);")}`],
    ["3 findings", `${OWN} ${thrice("run(1, 2);")}`],
    ["3 findings", `${OWN} ${thrice("expect(run());")}`],
    ["3 findings", `${OWN} const go = (a) => run(a, 1); ${thrice("go(1, 2);")}`],
    [
      "3 findings",
      `import { total } from "shop"; ${thrice("total(1, 2);")}`,
      { "src/a.ts": "export function total() {}" },
    ],
    ["no findings; 3 tests in doubt", `import { roundTrips } from "kit"; ${thrice("roundTrips(1);")}`],
    ["3 findings", `import { total } from "shop"; ${thrice("total(1);")} ${thrice("assert(a);")}`],
    ["no findings; 1 test in doubt", inTest("verifyOutput(run());")],
    ["no findings; 1 test in doubt", inTest('await page.waitForSelector("a");')],
    ["no findings; 1 test in doubt", 'it("calls back", (done) => { run(() => done()); });'],
    ["1 finding", 'it("calls back", (done) => { run(); setTimeout(() => done(), 5); });'],
    ["no findings", inTest('expect(run(), "to equal", 1);')],
    ["no findings", inTest("refute.isNull(run());")],
    [
      "no findings; 1 test in doubt",
      `function make() { if (!a) throw new Error("no a"); } ${inTest("const b = make();")}`,
    ],
    ["no findings; 1 test in doubt", inTest("ok(a.b);")],
    ["no findings; 1 test in doubt", inTest("const mock = this.make(); run(); mock.verify();")],
    ["no findings; 1 test in doubt", inTest("function use<T>(a: T) { run(a); }")],
    ["no findings; 1 test in doubt", inTest('await once(a, "end"); await a.close();')],
    ["no findings; 1 test in doubt", 'test("a", (t) => { run().on("end", () => t.end()); });'],
    ["3 findings", `${OWN} import { render } from "ui"; ${thrice("render(run(), root);")}`],
    [
      "3 findings",
      `${OWN} import fs from "node:fs"; ${thrice('fs.writeFileSync("a", run()); console.info(run(), t);')}`,
    ],
    ["3 findings", `let db; ${thrice('await db.from("a").select("b", "c");')}`],
    ["1 finding", `${SAME} ${thrice("same(run(), 1); assert(a);")} ${inTest("same(run(), 1);")}`],
    ["1 finding", `afterEach(() => assert(isClean())); ${thrice("assert(a);")} ${inTest("run();")}`],
    ["1 finding", inTest("await new Promise((resolve) => setTimeout(resolve, 1));")],
    ["1 finding", inTest("const a: A = run();")],
    ["1 finding", `${OWN} run("a", { b: 1 });`],
  ])
    assert.equal(summaryOf(code, others), message, code);
  const { message } = verdictOf("every-test-asserts", `${SAME}\n${inTest("same(run(), 1);")}`);
  assert.equal(message, "no findings; 1 test given the benefit of the doubt (test/a.test.ts:2)");
});

test("a fix names assertionFunctions where a habit is likely", () => {
  for (const [isNamed, code] of [
    [true, `${OWN} ${thrice("run(1, 2);")}`],
    [true, `${SAME} ${inTest("same(1);")}`],
    [false, `${OWN} ${inTest("run(1, 2);")}`],
  ])
    assert.equal(
      verdictOf("every-test-asserts", code).findings[0].message.includes("assertionFunctions"),
      isNamed,
      code,
    );
});

test("assertionFunctions makes assertions of the calls that it names", () => {
  for (const [message, name, code] of [
    ["no findings", "run", `${OWN} ${inTest("run();")}`],
    ["no findings", "run", `import { run as go } from "../src/a"; ${inTest("go();")}`],
    ["no findings", "run", `${OWN} const go = () => run(); ${inTest("go();")}`],
    ["no findings", "t.plan*", 'it("a", (t) => { t.planned(1); });'],
    ["no findings", "testSql", 'let db; it("a", () => db.select().testSql(() => {}));'],
    ["no findings", "this.*", 'it("a", function () { this.shows(); });'],
    ["1 finding", "run", inTest("rerun(); runs(); run.a(); a(run);")],
    ["1 finding", "t.plan*", 'it("a", (t) => { st.planned(1); t.plans.add(1); });'],
    ["1 finding", "make", `import { make } from "../src/a"; const a = make(); ${inTest("a.run();")}`],
    ["1 finding", "expect", inTest("expect(run());")],
    ["1 finding", "test*", 'const mine = (title, fn) => test(title, () => fn()); mine("a", () => {});'],
  ])
    assert.equal(staticCriteria([name])[0].check(pairOf(code), SCOPE).message, message, code);
});

test("assertionFunctions is a parameter only when given, and only where assertions matter", () => {
  const paramsOf = (id, names) => staticCriteria(names).find((each) => each.id === id).params;
  assert.deepEqual(paramsOf("every-test-asserts", ["b", "a", "b"]), { assertionFunctions: ["a", "b"] });
  assert.deepEqual(paramsOf("every-test-asserts", []), {});
  assert.deepEqual(paramsOf("no-focused-tests", ["a"]), {});
  for (const name of ["*", "*.*", "a()", "a..b"])
    assert.throws(
      () => testSuite({ name: "a", pairs: "auto", assertionFunctions: [name] }, "suite"),
      /name of a function/,
    );
});

table("no-focused-tests", {
  fails: [
    'it.only("a", f);',
    'fit("a", f);',
    'fdescribe("a", f);',
    'describe.only.each([])("a", f);',
    'test.concurrent.only("a", f);',
    'it["only"]("a", f);',
    'test("a", { only: true }, f);',
    'QUnit.only("a", f);',
    'QUnit.module.only("a");',
    'const { only } = require("node:test"); only("a", f);',
    'import { it as one } from "vitest"; one.only("a", f);',
  ],
  passes: [
    'test("a", { only: false }, f);',
    'import { fit } from "../src/a"; fit("a", 1);',
    '"it.only(a)"; a.only("b");',
  ],
});

test("helpers that call each other assert, whichever of them a test reaches first", () => {
  const helpers = "function a() { b(); c(); } function b() { a(); } function c() { expect(x).toBe(1); }";
  for (const order of ["ab", "ba"]) {
    const tests = [...order].map((name) => `it("${name}", () => { ${name}(); });`).join("");
    assert.equal(verdictOf("every-test-asserts", helpers + tests).message, "no findings", order);
  }
});

test("a test file of several pairs gives each the same findings, in any order of asking", () => {
  const criteria = staticCriteria();
  const pairs = [1, 2, 3].map(() => pairOf('it.only("a", () => {});'));
  for (const id of ["every-test-asserts", "no-focused-tests"]) {
    const { check } = criteria.find((each) => each.id === id);
    for (const pair of pairs) assert.deepEqual(check(pair, SCOPE), verdictOf(id, 'it.only("a", () => {});'));
  }
});

table("no-skipped-tests", {
  fails: [
    'it.skip("a", f);',
    'xdescribe("a", f);',
    'it("a");',
    'test("a", { skip: "later" }, f);',
    'test("a", { todo: true }, () => run());',
    'it.skipIf(true)("a", f);',
    'it("a", function () { this.skip(); });',
    'test("a", (t) => { t.skip(); });',
    'it("a", () => { pending(); });',
    'it("a", function () { return this.skip(); });',
    'test("a", ({ skip }) => { skip(); });',
    'describe("g", () => { beforeEach(function () { this.skip(); }); it("a", f); });',
    'describe("g", () => { return; it("a", f); });',
    'if (isWindows) { it("a", f); it.skip("b", f); }',
    'it.each([])("a", f);',
    'const rows = []; describe.for(rows)("a", f);',
    'it.each`a | b`("a", f);',
  ],
  passes: [
    'it.todo("a"); it.todo("b", () => {});',
    'test("a", { skip: isWindows }, f);',
    'test("a", ({ browser }) => { test.skip(browser === "b", "later"); }); test.fixme(isWindows);',
    'const rows = []; rows.push(1); it.each(rows)("a", f); it.each([[]])("b", f);',
    'it.skipIf(isWindows)("a", f);',
    '(isWindows ? it.skip : it)("a", f);',
    'if (isWindows) it.skip("a", f);',
    'it("a", function () { if (isWindows) this.skip(); });',
    'test("a", (t) => { t.skip(isWindows); });',
    'test("a", ({ skip }) => { skip(isWindows); });',
    'it("a", function () { if (isLinux) return run(); this.skip(); });',
    'describe("g", () => { before(function () { if (isLinux) return; this.skip(); }); it("a", f); });',
    'describe("g", () => { if (isWindows) before(function () { this.skip(); }); it("a", f); });',
    'describe("g", () => { if (isWindows) return; it("a", f); });',
    'describe("g", () => { before(function () { for (const _ of missing()) this.skip(); }); it("a", f); });',
  ],
});

table("no-duplicate-titles", {
  fails: [
    'it("a", f); test(`a`, f);',
    'it.skipIf(b)("a", f); it.skipIf(b)("a", f);',
    'describe("g", () => { it("a", f); it("a", f); });',
  ],
  passes: [
    'describe("g", () => it("a", f)); describe("h", () => it("a", f));',
    'if (b) it("a", f); else it("a", f);',
    'const itIf = (b) => (b ? it : it.skip); itIf(isOld)("a", () => {}); itIf(isNew)("a", () => {});',
    'it.each([1])("%s", f); it.each([2])("%s", f);',
    'QUnit.module("g"); QUnit.test("a", f); QUnit.module("h"); QUnit.test("a", f);',
  ],
});

table(
  "no-unawaited-assertions",
  {
    fails: [
      "expect(run()).rejects.toThrow();",
      "expect(run()).to.eventually.equal(1);",
      "expectAsync(run()).toBeResolved();",
      "assert.rejects(run());",
      "assertOutput(run(), []);",
      'request(app).get("/").expect(200);',
      'screen.findByText("a");',
      "waitFor(() => expect(a).toBe(1));",
      "run().then((a) => expect(a).toBe(1));",
      "rows.forEach(async (row) => expect(await run(row)).toBe(1));",
      "async function check() { assert(await run()); } check();",
    ],
    passes: [
      "await expect(run()).rejects.toThrow();",
      "return assert.rejects(run());",
      "async function check() { assert(a); await close(); } check();",
      '}); require("tap").test("b", (t) => { run().then(() => { t.ok(a); finish(t); });',
      'require("bun:test").expect(run()).rejects.toThrow();',
      "await Promise.all([assert.rejects(run())]);",
      "expect(run()).to.be.rejected.notify(done);",
      'request(app).get("/").expect(200, done);',
      '}); it("b", (done) => { request(app).get("/").expect(200, closing(done));',
      'const sent = request(app).get("/"); sent.expect(200); await sent;',
      "run().then((a) => expect(a).toBe(1)); await rest();",
    ],
  },
  inTest,
);

table(
  "every-assertion-can-fail",
  {
    fails: [
      "expect(true).toBe(true);",
      "expect(1).not.toBe(2);",
      'assert.ok("it works");',
      "assert.ok(() => run());",
      "assert.equal(a, a);",
      "expect(run());",
      "expect(run()).toBeDefined;",
      "expect(a.length).toBeGreaterThanOrEqual(0);",
      "try { expect(run()).toBe(1); } catch {}",
      "try { run(); assert.fail('should throw'); } catch (e) { assert.ok(e); }",
      "try { run(); expect(true).toBe(true); } catch (e) { expect(e).toBeDefined(); }",
      "try { expect(run()).toBe(9); } catch (e) { expect(e).toBeInstanceOf(Error); }",
      "try { run(); assert.ok(true); } catch (e) { assert.ok(true); }",
      "await run().then((r) => assert.equal(r, 9)).catch(() => {});",
      "assert.ok(run() === 9 || true);",
      "const ok = true; assert.equal(ok, true);",
      "const r = run(); const expected = r; assert.equal(r, expected);",
      "return; expect(run()).toBe(1);",
      "if (false) expect(run()).toBe(1);",
      "if (a && false) { run(() => assert(a)); }",
      "if (true) run(); else assert(a);",
      "0 && assert(a);",
      "for (const a of []) assert(a);",
      "[].forEach((a) => assert(a));",
    ],
    passes: [
      "try { run(); assert.fail('should throw'); } catch (e) { expect(e).toBeInstanceOf(RangeError); }",
      "let calls = 0; run(() => calls++); assert.equal(calls, 0);",
      "let r = run(); const before = r; r = run(); assert.equal(r, before);",
      "expect(true).toBe(false);",
      "expect(run()).toBe(run());",
      "expect(a.cached).toBe(a.cached);",
      "chai.should();",
      "try { run(); fail(); } catch (e) { expect(e).toBeDefined(); }",
      "if (true) assert(a); if (a || false) assert(a); if (a) return; assert(a);",
      "if (false) expectTypeOf(a).toBeString();",
      "check(); return; function check() { assert(a); }",
      "const a = run(); const b = a; run((a) => assert.equal(a, b));",
      '}); it("b", (t) => { t.plan(1); try { run(); t.assert.fail(); } catch { t.assert.ok(true); }',
      "const env = make(); env.expect(1).toBe(1);",
      "expect(() => expect(1).toBe(1)).not.toThrow();",
      "assert<IsExact<A, B>>(true);",
      "try { expect(run()).toBe(1); done(); } catch {}",
      "expect.assertions(1); run(() => expect(true).toBe(true));",
      "try { expect(run()).toBe(1); } catch (error) { close(); throw error; }",
      "for (;;) try { expect(run()).toBe(1); break; } catch {}",
    ],
  },
  inTest,
);

table(
  "assertion-strength",
  {
    fails: [
      "expect(total()).toBeDefined();",
      "const a = await total(); assert.ok(a);",
      "expect(total()).not.toBeNull();",
      "expect(total()).toEqual(expect.anything());",
      "const a = total(); expect(a).toStrictEqual(expect.any(Number));",
      '}); it("returns undefined for an object", () => { expect(total()).toBeDefined();',
      'expect(typeof total()).toBe("number");',
      "const a = total(); expect(a.sum).to.exist;",
    ],
    passes: [
      "expect(total()).toBeDefined(); expect(total()).toBe(1);",
      "assert.ok(isEmpty(a));",
      "const id = save(); expect(id).toBeDefined();",
      "expect(total()).toEqual({ sum: 1, id: expect.anything() });",
      "const a = save(); expect(a.createdAt).toBeDefined();",
      'assert.ok(total(), "does not throw");',
      '}); it("returns a number", () => { expect(total()).toEqual(expect.any(Number));',
      "assert.ok(await total().then(() => null, (error) => error));",
      "assert(total(), _ as Total);",
      "assert.ok(total() === 1);",
      "expect(total()).toBeUndefined();",
      '}); it("b", () => assert.ok(!overlaps(a))); it("c", () => { assert.ok(overlaps(b));',
      '}); it("exports a total", () => { expect(total()).toBeDefined();',
    ],
  },
  inTest,
);

table(
  "no-conditional-assertions",
  {
    fails: [
      "try { run(); } catch (e) { expect(e.code).toBe(1); }",
      "await run().catch((e) => expect(e.code).toBe(1));",
      "const a = run(); if (a) expect(a.b).toBe(1);",
    ],
    passes: [
      "expect.assertions(1); try { run(); } catch (e) { expect(e.code).toBe(1); }",
      "try { run(); assert.fail(); } catch (e) { expect(e.code).toBe(1); }",
      "const a = run(); expect(a.ok).toBe(true); if (a.ok) expect(a.b).toBe(1);",
      "const a = run(); if (a) expect(a.b).toBe(1); else expect(b).toBe(1);",
      "if (isWindows) expect(run()).toBe(1);",
      "try { run(); /* either is fine */ } catch (e) { expect(e.code).toBe(1); }",
      "const failed = Promise.reject(a); await failed.catch(() => expect(a).toBe(1));",
      "let n = 0; run((a) => { if (++n === 1) expect(a).toBe(1); });",
      "const a = run(); if (a) expectTypeOf(a).toBeString();",
    ],
  },
  inTest,
);

table(
  "no-sleeps",
  {
    fails: [
      "await sleep(500);",
      "run(); await sleep(500);",
      "run(); await sleep(500); const a = read();",
      "await sleep(500); expect(run()).toBeNull();",
      '}); it("parses a DateTime", async () => { run(); await sleep(500);',
      "await new Promise((r) => setTimeout(r, 100));",
    ],
    passes: [
      "await sleep(0);",
      "run(); await sleep(500); expect(spy).not.toHaveBeenCalled();",
      "run(); expect(calls).toBe(1); run(); await sleep(500); expect(calls).toBe(1);",
      "run(); await sleep(500); // no second call\nexpect(calls).toBe(1);",
      "run(); await sleep(500); await commit();",
      '}); it("does not retry", async () => { run(); await sleep(500);',
      '}); beforeEach(run); it("expires", async () => { await sleep(500);',
      "while (!a) await sleep(500);",
      "run(async () => { await sleep(500); });",
      "run({ ttl: 1 }); await sleep(500);",
    ],
  },
  (code) => inTest(`${code} assert(a);`),
);

table("test-diversity", {
  fails: [
    'it("a", () => assert(run(1))); it("b", () => assert(run(1)));',
    'it("a after b", () => assert(run(1))); it("c after b", () => assert(run(1)));',
  ],
  passes: [
    'it("a", () => assert(run(" "))); it("b", () => assert(run("")));',
    'for (const n of [1]) it("a" + n, () => assert(run(n))); for (const n of [2]) it("b" + n, () => assert(run(n)));',
    'it("a", () => assert(run(1))); it("a again", () => assert(run(1)));',
    'it("a", () => expect(run()).toMatchSnapshot()); it("b", () => expect(run()).toMatchSnapshot());',
    'const is = (t, f) => t.true(f()); test("a", is, () => run(), 1); test("b", is, () => run(), 1);',
  ],
});

table("no-mocked-subject", {
  fails: [
    'vi.mock("../src/a");',
    'mock.module("../src/a", {});',
    inTest('jest.spyOn(a, "run").mockReturnValue(1); expect(a.run()).toBe(1);'),
  ],
  passes: [
    'jest.mock("../src/b");',
    inTest('child.stub(a, "run").returns(1); parent.restore(); expect(a.run()).toBe(1);'),
    'jest.mock("../src/a", () => ({ ...jest.requireActual("../src/a") }));',
    inTest('jest.spyOn(a, "run").mockReturnValue(1); expect(a.other()).toBe(1);'),
  ],
});

const SOURCE = `const MOST = 10;
export function fee(n, a, b) {
  if (n > MOST) throw new RangeError("too many");
  return a ? 1 : b ? 2 : n === 3 ? 3 : 4;
}
export const other = () => { throw new Error("always"); };`;
const withSource = (rows) =>
  rows.map((body) => [`import { fee, other } from "../src/a"; ${body}`, { "src/a.ts": SOURCE }]);
const ONCE = inTest("assert.equal(fee(1), 4);");

table("error-paths", {
  fails: withSource([ONCE, `${ONCE} it("b", () => assert.throws(() => other()));`]),
  passes: withSource([
    inTest("expect(() => fee(11)).toThrow();"),
    inTest("assert.exception(() => fee(11));"),
    inTest("try { fee(11); } catch (e) { assert(e); }"),
  ]),
});

table("edge-values", {
  fails: withSource([ONCE, inTest("fee(9); fee(11);")]),
  passes: withSource([inTest("fee(10);"), inTest("fee(1); fee(n);"), inTest("fee(1); [10].map(fee);")]),
});

table("basis-paths", {
  fails: withSource([ONCE]),
  passes: withSource([
    inTest("fee(1); fee(2, a);"),
    inTest("for (const n of rows) fee(n);"),
    'it.each(rows)("a", (n) => fee(n));',
  ]),
});

test("a finding has a place, the test's title and a fix, and quotes no other code", () => {
  const { findings, message } = verdictOf("every-test-asserts", `${OWN}\nit("uses hunter2", () => run("private"));`);
  assert.equal(message, "1 finding");
  assert.deepEqual(findings, [
    {
      id: findings[0].id,
      file: "test/a.test.ts",
      line: 2,
      message: 'test "uses [redacted]" asserts nothing. Assert on the result or the effect.',
      advisory: true,
      uncertain: true,
    },
  ]);
});

test("an identity outlasts all but a new fault", () => {
  const code = 'describe("g", () => { it("a", () => {}); it("b" + n, () => {}); });';
  const items = (...given) => ({
    open: verdictOf("every-test-asserts", ...given).findings.map(({ id }) => id),
    cleared: [],
  });
  for (const [fresh, ...edited] of [
    [0, `\n\n${code.replaceAll('"', "'").replaceAll(" + ", "+\n")}`],
    [0, code, {}, "spec/moved.js"],
    [0, code.replace('"g"', '"h"')],
    [1, code.replace('"a"', '"c"')],
    [1, `${code} it("a", () => {});`],
  ])
    assert.equal(compareFindings(items(code), items(...edited)).fresh.length, fresh, edited[0]);
});

test("a comment silences one finding, if it names the criterion and a reason", () => {
  const comment = "// replaygate-ignore every-test-asserts: it must only not throw";
  const empty = 'it("a", () => {});';
  for (const [code, message] of [
    [`${comment}\n// more\n\n${empty}`, "no findings; 1 silenced by a comment"],
    [`${empty} ${comment}\n${empty}`, "1 finding; 1 silenced by a comment"],
    [`it("a", () => {\n${comment}\nrun();\n});`, "no findings; 1 silenced by a comment"],
    [`/* replaygate-ignore no-sleeps, every-test-asserts: why */ ${empty}`, "no findings; 1 silenced by a comment"],
    [`${comment}\ndescribe("g", () => {\n${empty}\n});`, "1 finding"],
    [`// replaygate-ignore no-sleeps: why\n${empty}`, "1 finding"],
    [`"${comment}";\n${empty}`, "1 finding"],
  ])
    assert.equal(verdictOf("every-test-asserts", code).message, message, code);
  const { findings } = verdictOf("every-test-asserts", `/* replaygate-ignore every-test-asserts: */\n${empty}`);
  assert.match(findings[0].message, /gives no reason, so it silences nothing/);
});

test("a file that cannot be parsed is unevaluable for each criterion that reads it", () => {
  for (const { check } of staticCriteria()) {
    const { cause, message } = check(pairOf("\nit("), SCOPE);
    assert.equal(cause, "malformed");
    assert.match(message, /^test\/a\.test\.ts:2 /);
  }
  const broken = [inTest("assert(a);"), { "src/a.ts": "export {" }];
  assert.equal(verdictOf("error-paths", ...broken).cause, "malformed");
  assert.equal(verdictOf("every-test-asserts", ...broken).status, "pass");
});

test("other languages never pass", () => {
  assert.equal(verdictOf("every-test-asserts", "", {}, "a_test.rb").cause, "no-evidence");
  const ids = ["tests-pass", "every-test-asserts", "error-paths"];
  assert.deepEqual(
    ids.filter((id) => appliesTo(id, { source: "a.rb", tests: ["a_test.rb"] })),
    ids.slice(0, 1),
  );
  assert.deepEqual(
    ids.filter((id) => appliesTo(id, { source: "a.vue", tests: ["a.test.js"] })),
    ids.slice(0, 2),
  );
});

test("each file is read once for all criteria and pairs", () => {
  const pair = pairOf(USES_SAME, { "test/same.ts": "" });
  const reads = [];
  const read = (path) => reads.push(path) && pair.read(path);
  for (const { check } of staticCriteria()) for (const _ of [1, 2]) check({ ...pair, read }, SCOPE);
  assert.deepEqual(reads.sort(), ["src/a.ts", "test/a.test.ts", "test/same.ts"]);
});
