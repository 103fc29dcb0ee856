import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { posix } from "node:path";
import { test } from "node:test";
import { compareFindings } from "../../core/match-findings.js";
import { adviceUnder, staticCriteria } from "./static-criteria.js";

const SCOPE = {
  ports: { sha256: (text) => createHash("sha256").update(text).digest("hex") },
  redactor: { text: (text) => text },
};

const SCRIPT = {
  source: "src/a.ts",
  test: "test/a.test.ts",
  head: 'import { add, save, assert as invariant, User } from "../src/a";\n',
  text: `export const add = (a, b) => a + b;
    export function save(n) { if (n > 10) throw new RangeError("too many"); return n ? 1 : n === 2 ? 2 : n === 3 ? 3 : 4; }
    export function assert(a) { if (!a) throw new Error("no"); }`,
};
const PYTHON = {
  source: "shop.py",
  test: "tests/test_shop.py",
  head: "import pytest\nfrom shop import add\n",
  text: "def add(a, b):\n  return a + b\n",
};
const CSHARP = { source: "A.cs", test: "tests/ATests.cs", head: "using Xunit;\n", text: "class A {}" };

function verdictsOf(code, language = SCRIPT, blockOn = []) {
  const files = { ...language.others, [language.source]: language.text, [language.test]: language.head + code };
  const pair = {
    source: language.source,
    tests: [language.test],
    read(path) {
      if (!(path in files)) throw new Error(`no ${path}`);
      return files[path];
    },
    resolve: (specifier, from) => [`${posix.join(from, "..", specifier)}.ts`].filter((file) => file in files),
    glob: () => Object.keys(files),
  };
  return new Map(staticCriteria([], blockOn).map(({ id, check }) => [id, check(pair, SCOPE)]));
}

const failing = (verdicts) => [...verdicts].filter(([, { status }]) => status === "fail");
const blocking = (...given) => failing(verdictsOf(...given)).flatMap(([id, { advisory }]) => (advisory ? [] : [id]));

/** `blocks` gives the criterion that must block each piece of code. No criterion may block those in `advises`. */
function table(name, language, { blocks, advises }) {
  test(`${name}: what is nearly always a fault blocks`, () => {
    for (const [id, rows] of Object.entries(blocks))
      for (const code of rows) assert.ok(blocking(code, language).includes(id), code);
  });
  test(`${name}: what may be meant is advice, and blocks under blockOn`, () => {
    for (const code of advises) {
      assert.deepEqual(blocking(code, language), [], code);
      assert.notDeepEqual(blocking(code, language, ["*"]), [], code);
    }
  });
}

table("JavaScript", SCRIPT, {
  blocks: {
    "every-test-asserts": [
      "",
      'describe("a", () => {});',
      'it("starts the timer", () => {});',
      'it("does not throw", () => {});',
      'it("adds", (done) => { console.log("a"); done(); });',
      'it("loads", () => { /* TODO */ });',
      'it("adds", () => { add(1, 2); });',
      'it("works", () => { const result = save(1); });',
      'it("works", () => { save(1);\n// expect(saved()).toBe(1);\n});',
      'it.effect("adds", () => Effect.gen(function* () { add(1, 2); }));',
      'it.effect("adds", () => Effect.void);',
    ],
    "every-assertion-can-fail": [
      'it("adds", () => { expect(true).toBe(true); });',
      'it("adds", () => { add(1, 2); expect(true).toBe(true); });',
      'it("adds", () => { expect(add(1, 2) === 3); });',
      'it("adds", () => { const a = add(1, 2); expect(a).toBeDefined; });',
      'it("adds", () => { const a = add(1, 2); expect(a).toBe(a); });',
      'it("adds", () => { expect(save(1).length).toBeGreaterThanOrEqual(0); });',
      'it("adds", () => { return; expect(add(1, 2)).toBe(3); });',
    ],
    "no-focused-tests": ['it.only("a", f);'],
    "no-skipped-tests": [
      'it.skip("requires a name", f);',
      'test("a", { skip: true }, f);',
      'it("a", function () { this.skip(); run(); });',
      'it.each([])("a", f);',
    ],
    "no-unawaited-assertions": [
      'it("a", () => { expect(save(11)).rejects.toThrow(); });',
      'async function checkSum() { assert(await add(1)); } it("a", () => { checkSum(); });',
    ],
  },
  advises: [
    'it("saves", () => { save(1); });',
    'it("accepts negative numbers", () => { add(-1, 2); });',
    'it("logs when the store throws", () => { save(1); });',
    'it("returns immediately", async () => { await save(1); });',
    'it("returns the reply", (done) => { save(() => done()); });',
    'it("starts", () => {});',
    'import { checkSum } from "../src/b"; it("returns the sum", () => { checkSum(add(1, 2)); });',
    'import { isThree } from "kit"; it("returns the sum", () => { isThree(add(1, 2)); });',
    'it("a", () => { setTimeout(() => expect(add(1, 2)).toBe(3), 10); });',
    'it("connects", () => { /* the hooks do it all */ });',
    'it("saves", () => { save(1); assert.ok(true); });',
    'it("adds", () => { add(1, 2); assert.ok(true, "did not throw"); });',
    'it("equals itself", () => { const a = save(1); expect(a).toEqual(a); });',
    'it("a", () => { expect(validateOrder(1)); expect(a).toBe(1); });',
    'it("a", () => { if (false) expect(a).toBe(1); });',
    'it.skip("a", () => {});',
    'it("a");',
    "function onWeb(title, fn) { if (isWeb) return describe(title, fn); return describe.skip(title, fn); } assert(a);",
    'async function setName() { await add(1); assert(a); } it("a", () => { setName(); expect(a).toBe(1); });',
    '// Run by hand, as it costs money\nit.skip("a", f);',
    '// TODO: move it\nit.skip("benchmark", f);',
    'it("skipping the tests that need a broker", (done) => { done(); });',
    'test("a", { skip: "needs credentials" }, f);',
    'test("a", { skip: "later" }, f);',
    'test("a", (t) => { t.skip("flaky"); run(); });',
    '// Needs a fix\nit.skip("a", f);',
    'it.skip("a", () => {\n// TODO: mend add first\nexpect(add(1, 2)).toBe(3); });',
    'it("adds", () => { try { expect(add(1, 2)).toBe(3); } catch {} });',
    'it("adds", () => { console.assert(add(1, 2) === 3); expect(a).toBe(1); });',
    'it.todo("adds", () => { expect(add(1, 2)).toBe(3); });',
    'it("a", () => { cy.document().then(() => { expect(add(1, 2)).to.equal(3); }); });',
    'it("a", () => { cy.get("p").should("exist").then(() => save(1)); expect(a).to.equal(1); });',
    'it("returns null for no order", () => { save(0); });',
    'it("throws above the limit", () => { save(1); });',
    'it.skip("[dropped in 2.0] adds", f);',
    'import { nearlyEqual } from "../src/b"; it("adds", () => { nearlyEqual(add(1, 2), 3);\n// assert.ok(a)\n});',
    'it("a", () => assert(add(1))); it("a", () => assert(add(2)));',
    'it("a", async () => { await sleep(500); expect(add(1, 2)).toBe(3); });',
  ],
});

table("Python", PYTHON, {
  blocks: {
    "every-test-asserts": ["def test_adds():\n  pass\n"],
    "every-assertion-can-fail": [
      "def test_adds():\n  assert True\n",
      'def test_adds():\n  assert (add(1, 2) == 3, "sum")\n',
      "def test_adds():\n  add(1, 2) == 3\n",
    ],
    "no-skipped-tests": ['@pytest.mark.parametrize("n", [])\ndef test_adds(n):\n  assert add(n, 0) == n\n'],
    "no-duplicate-titles": ["def test_a():\n  assert add(1, 2) == 3\ndef test_a():\n  assert add(2, 2) == 4\n"],
  },
  advises: [
    "def test_adds():\n  add(1, 2)\n",
    "def test_adds():\n  add(1, 2)\n  assert True\n",
    "def test_adds():\n  assert len(add([], [])) >= 0\n",
    '@pytest.mark.skip(reason="The order is free")\ndef test_adds():\n  assert add(1, 2) == 3\n',
    '@pytest.mark.skip(reason="flaky")\ndef test_adds():\n  assert add(1, 2) == 3\n',
    "@pytest.mark.skip\ndef test_adds():\n  assert add(1, 2) == 3\n",
    "def test_adds():\n  try:\n    assert add(1, 2) == 3\n  except Exception:\n    pass\n",
    "def test_adds(book):\n  with pytest.raises(TypeError):\n    book.add(1)\n    assert book\n",
    'def test_adds(log):\n  add(1, 2)\n  log.assert_(f"added {1}")\n',
    "def test_adds():\n  result = add(1, 2)\n",
    "def test_adds():\n  add(1, 2)\n  # assert add(1, 2) == 3\n",
    "def test_server(server):\n  pass\n",
    'WHY = "too slow"\n@pytest.mark.skip(reason=WHY)\ndef test_adds():\n  assert add(1, 2) == 3\n',
  ],
});

const inClass = (code) => `public class ATests { ${code} }`;

test("C#: every finding is advice, and blocks under blockOn", () => {
  for (const code of [
    "[Fact] public void Adds() { }",
    "[Fact] public void Adds() { Assert.True(true); }",
    '[Fact(Skip = "flaky")] public void Adds() { Assert.Equal(3, A.Add(1, 2)); }',
  ].map(inClass))
    assert.deepEqual([blocking(code, CSHARP).length, blocking(code, CSHARP, ["structural"]).length], [0, 1], code);
});

test("Python: an assertion under a `raises` that a table gives can fail", () => {
  const code = "def test_adds(raises):\n  with raises:\n    result = add(1, 2)\n    assert result == 3\n";
  assert.deepEqual(failing(verdictsOf(code, PYTHON)), []);
});

test("sound ways to check give no finding at all", () => {
  for (const code of [
    'const checkTotal = (a, n) => expect(add(...a)).toBe(n); it("a", () => { expect(checkTotal([1], 1)); });',
    'import { assert } from "../src/a"; it("a", () => { assert(true); expect(() => assert(0)).toThrow(); });',
    'import { assert } from "../src/a"; it("a", () => { assert.equal(1, 1); });',
    'it("does not throw", () => { add(1, 2); });',
    'it("returns the sum without crashing", () => { add(1, 2); });',
    'import { z } from "zod"; it("returns a number", () => { z.number().parse(add(1, 2)); });',
    'it("returns a user", () => { const result = User.parse(add(1, 2)); });',
    'import { order } from "../src/b"; it("returns an order", async () => { await order.parseAsync(add(1, 2)); });',
    'import fc from "fast-check"; it("a", () => { fc.assert(fc.property(fc.nat(), (n) => add(n, 0) === n)); });',
    'import { assert, property } from "fast-check"; it("a", () => { assert(property(a, (n) => add(n, 0) === n)); });',
    'it("a", (done) => { setTimeout(() => { expect(add(1, 2)).toBe(3); done(); }, 10); });',
    'it("a", () => { setTimeout(() => expect(add(1, 2)).toBe(3), 10); clock.tick(10); });',
    'it("a", () => { const sum = add(1, 2); should.equal(sum, 3); should.deepEqual("3", sum); });',
    'test.prop([fc.nat()])("returns the same", (n) => add(n, 0) === n);',
    'it.layer(live)("g", (it) => { it.effect("a", () => Effect.sync(() => expect(add(1, 2)).toBe(3))); });',
    'test("a", async () => { await test.step("b", () => run()); expect(a).toBe(1); }); test.beforeEach("c", () => {});',
    'it("a", () => { test.on("end", () => {}); context.route("a", () => {}); expect(a).toBe(1); });',
  ])
    assert.deepEqual(failing(verdictsOf(code)), [], code);
});

test("a helper that cannot be parsed gives its tests the benefit of the doubt", () => {
  const script = {
    ...SCRIPT,
    others: { "test/kit.ts": "export const agrees = (", "test/all.ts": 'export * from "./kit";' },
  };
  const python = { ...PYTHON, others: { "tests/kit.py": "def agrees(:", "tests/conftest.py": "def agreed(:" } };
  const csharp = { ...CSHARP, others: { "tests/Kit.cs": "static class Kit { static void Agrees( {" } };
  for (const [language, code] of [
    [script, 'import * as kit from "./kit"; it("returns 3", () => { kit.agrees(1); });'],
    [script, 'import kit from "./kit"; it("returns 3", () => { kit(1); });'],
    [script, 'const { agrees } = require("./kit"); it("returns 3", () => { agrees(1); });'],
    [script, 'import { agrees } from "./all"; it("returns 3", () => { agrees(1); });'],
    [script, 'import { Page } from "./kit"; it("returns 3", () => { new Page().agrees(1); });'],
    [script, 'import { make } from "./kit"; const page = make(); it("returns 3", () => { page.agrees(1); });'],
    [script, 'import { agrees } from "./kit"; const go = () => agrees(1); it("returns 3", () => { go(); });'],
    [script, 'import { spec } from "./kit"; it("z", () => assert(a)); spec("returns 3", () => {});'],
    [python, "from tests.kit import agrees\ndef test_returns_3():\n  agrees(1)\n"],
    [python, "from .kit import *\ndef test_returns_3():\n  agrees(1)\n"],
    [python, "def test_returns_3(agreed):\n  agreed(1)\n"],
    [csharp, inClass("[Fact] public void Adds() { Kit.Agrees(1); }")],
  ])
    assert.equal(verdictsOf(code, language).get("every-test-asserts").status, "pass", code);
});

const EXTENDED = [
  ["", "it.effect"],
  ["", "it.scoped"],
  ["", "it.live", ".each([1])"],
  ["", "it.prop([a])"],
  ["", "test.concurrent.effect"],
  ['import { it as spec } from "@effect/vitest";', "spec.scopedLive"],
  ['import * as V from "@effect/vitest";', "V.it.effect"],
  ['import { effect } from "@effect/vitest";', "effect"],
  ['import { test as check } from "company-kit";', "check"],
  ['import { it } from "../src/kit";', "it.effect"],
  ["const mine = test.extend({});", "mine.effect"],
];

test("tests that are declared through an extension of a runner are read, as findings of revision 2", () => {
  for (const [head, callee, rest = ""] of EXTENDED) {
    for (const [id, mark, body] of [
      ["no-focused-tests", ".only", "expect(a).toBe(1);"],
      ["no-skipped-tests", ".skip", "expect(a).toBe(1);"],
      ["no-skipped-tests", ".skipIf(true)", "expect(a).toBe(1);"],
      ["every-test-asserts", "", ""],
    ]) {
      const code = `${head} it("z", () => assert(a)); ${callee}${mark}${rest}("a", () => { ${body} }, 5000);`;
      const found = failing(verdictsOf(code)).map(([name, { findings, advisory }]) => [
        name,
        findings[0].since,
        advisory,
      ]);
      assert.deepEqual(found, [[id, 2, undefined]], code);
    }
  }
  assert.deepEqual(blocking('scenario.only("a", () => assert(a));'), ["no-focused-tests"]);
  assert.deepEqual(blocking('it.effect.only("a", Effect.fn(function* () { assert(a); }));'), ["no-focused-tests"]);
  assert.equal(verdictsOf('it.only("a", f);').get("no-focused-tests").findings[0].since, undefined);
  assert.ok(staticCriteria().every(({ revision }) => revision === 2));
});

test("the criteria on the source name the function", () => {
  const verdicts = verdictsOf('it("a", () => expect(save(1)).toBe(1));');
  for (const id of ["error-paths", "edge-values", "basis-paths"])
    assert.match(verdicts.get(id).findings[0].message, /^function "save" /);
});

test("a verdict is advisory only if all of its findings are", () => {
  const code = 'it("a", () => {}); it("saves", () => { save(1); });';
  const { advisory, findings } = verdictsOf(code).get("every-test-asserts");
  assert.deepEqual([advisory, findings.map((each) => each.advisory)], [undefined, [undefined, true]]);
  const asked = verdictsOf(code, SCRIPT, ["every-test-*"]).get("every-test-asserts").findings;
  assert.deepEqual(asked, [findings[0], (({ advisory: _, ...rest }) => rest)(findings[1])]);
});

test("a file that cannot be parsed leaves the gate undecided only for criteria that can block", () => {
  const [usual, asked] = [[], ["heuristic"]].map((blockOn) => verdictsOf("it(", SCRIPT, blockOn));
  assert.deepEqual(
    [usual.get("every-test-asserts"), usual.get("no-sleeps"), asked.get("no-sleeps")].map(({ advisory }) => advisory),
    [undefined, true, undefined],
  );
});

test("blockOn takes kinds and globs of ids", () => {
  assert.deepEqual(adviceUnder(["heuristic", "no-*", "*-can-fail"]), { "every-test-asserts": "some" });
  assert.deepEqual(adviceUnder(["structural", "no-*", "*-paths", "*-values", "test-*"]), {
    "assertion-strength": "all",
  });
});

test("a mended finding does not stand in for a new one of the same title in another group", () => {
  const itemsOf = (...groups) => {
    const code = groups.map(([name, body]) => `describe("${name}", () => { it("a", () => { ${body} }); });`).join("");
    const { findings, cleared = [] } = verdictsOf(code).get("every-test-asserts");
    return { open: findings.map(({ id }) => id), cleared };
  };
  const before = itemsOf(["g", ""], ["h", "assert(a);"]);
  for (const [earlier, now, news] of [
    [before, itemsOf(["g", "assert(a);"], ["h", ""]), 1],
    [{ ...before, cleared: [] }, itemsOf(["g", "assert(a);"], ["h", ""]), 1],
    [itemsOf(["g", ""]), itemsOf(["g", "assert(a);"], ["k", ""]), 1],
    [{ ...before, cleared: [] }, before, 0],
    [before, itemsOf(["k", ""], ["l", "assert(a);"]), 0],
  ]) {
    const { fresh, reopened } = compareFindings(earlier, now);
    assert.equal(fresh.length + reopened.length, news);
  }
});
