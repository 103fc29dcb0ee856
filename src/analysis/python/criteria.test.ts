import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { appliesTo, staticCriteria } from "../../assertions/pair/static-criteria.js";

const SCOPE = {
  ports: { sha256: (text) => createHash("sha256").update(text).digest("hex") },
  redactor: { text: (text) => text },
};

const HEAD =
  "import time, unittest, pytest\nfrom unittest.mock import Mock, patch\nfrom shop import cart\nfrom shop.cart import total\n";

function verdictOf(id, code, others = {}, listed = []) {
  const files = {
    "shop/__init__.py": "",
    "shop/cart.py": "def total(a): assert a",
    ...others,
    "tests/test_cart.py": HEAD + code,
  };
  const read = (path) => files[path] ?? assert.fail(`no ${path}`);
  const pair = { source: "shop/cart.py", tests: ["tests/test_cart.py"], read, resolve: () => [] };
  return staticCriteria(listed)
    .find((each) => each.id === id)
    .check(pair, SCOPE);
}

const indented = (code) => code.replace(/^/gm, "  ");
/** Code with no test of its own is the body of one. */
const whole = (code) => (/def test|^class /m.test(code) ? code : `def test_works():\n${indented(code)}`);
const inCase = (body, more = "") =>
  `class CartTest(unittest.TestCase):\n${indented(`def test_works(self):\n${indented(body)}\n${more}`)}`;

/** A row is code, or that and other files. */
function table(id, outcomes) {
  for (const [outcome, rows] of Object.entries(outcomes)) {
    test(`${id} in Python: ${outcome}`, () => {
      for (const [code, others] of rows.map((row) => [row].flat())) {
        const { status, caveat, message } = verdictOf(id, whole(code), others);
        assert.equal(caveat ? "doubt" : status, outcome, `${code}\n${message}`);
      }
    });
  }
}

const SAME = "def same(a, b): assert a == b\n";

table("every-test-asserts", {
  fail: [
    "pass",
    "total(1)",
    "total(1) == 2",
    "# assert total(1)\nx = 'assert total(1)'",
    "m = Mock()\ntotal(m)\nm.called_once_with(1)",
    "pytest.raises(ValueError)",
    "def assert_total(a): total(a)\ndef test_a(): assert_total(1)",
    "def make():\n a = total(1)\n assert a is not None\n return a\ndef test_a(): make()",
    "def stub(): raise ValueError()\ntotal(stub)",
    "def make(): return make() or total(1)\ndef test_a(): make()",
    "@pytest.fixture\ndef item():\n assert total(0)\n return 1\ndef test_a(item): total(item)",
    "def test_a(monkeypatch): monkeypatch.setattr(cart, 'a', 1)",
    "class TestA:\n class TestB:\n  async def test_a(self): await total(1)",
    "class Helper:\n def test(self): pass",
    inCase("self.addCleanup(print)\ntotal(1)"),
    inCase("self.assertTrue"),
    ["from shop.rules import check\ndef test_a(): check(1, 2)", { "shop/rules.py": "def check(a, b): assert a" }],
  ],
  pass: [
    "assert total(1) == 2",
    "with pytest.raises(ValueError): total(0)",
    "with pytest.warns(UserWarning): total(0)",
    "from pytest import raises as r\nr(ValueError, total, 0)",
    "if total(1) != 2: pytest.fail('no')",
    "if total(1) != 2: raise ValueError('no')",
    "m = Mock()\ntotal(m)\nm.assert_called_once()",
    "import numpy as np\nnp.testing.assert_allclose(total(1), 2)",
    "import warnings\nwarnings.simplefilter('error')\ntotal(1)",
    inCase("self.assertEqual(total(1), 2)"),
    inCase("eq = self.assertEqual\neq(total(1), 2)"),
    inCase("self.same(1)", "def same(self, a): self.assertTrue(a)"),
    `${SAME}def both(a): same(a, a)\ndef test_a(): both(1)`,
    `${SAME}from functools import partial\nis_two = partial(same, 2)\ndef test_a(): is_two(1)`,
    ["from .support import same\ndef test_a(): same(1, 2)", { "tests/support.py": SAME }],
    ["from support import *\ndef test_a(): same(1, 2)", { "tests/support.py": SAME }],
    ["import tests.support as s\ndef test_a(): s.same(1, 2)", { "tests/support.py": SAME }],
    ["def test_a(eq): eq(1, 2)", { "conftest.py": `${SAME}@fixture(name='eq')\ndef make(): return same` }],
    [
      "def test_a(page): page.shows(1)",
      {
        "tests/conftest.py": "pytest_plugins = ['tests.pages']",
        "tests/pages.py": "class P:\n def shows(self, a): assert a\n@fixture\ndef page(): yield P()",
      },
    ],
    [
      "from .base import Base\nclass TestA(Base):\n def test_a(self): super().go()",
      { "tests/base.py": "class Base:\n def go(self): assert 1" },
    ],
    "@pytest.fixture\ndef test_data(): return 1\ndef test_a(test_data): assert test_data",
    "@pytest.mark.skip\ndef test_a(): pass",
  ],
  doubt: [
    "total(1)  # should not raise",
    "def test_no_error(): total(1)",
    "from lib import verify\nverify(total(1))",
    "from lib import renders\nrenders(total(1), 2)",
    "def test_a(benchmark): benchmark(total)",
    "def test_a(expectation):\n with expectation: total(1)",
    "total(Mock(side_effect=AssertionError))",
    "async def test_a(): await total(1).wait()",
    "from lib import Base\nclass TestA(Base):\n def test_a(self): self.renders(1)",
    "from lib import Base\nclass TestA(Base):\n def test_a(self): pass",
    "from lib import Base\nclass TestA(Base): kind = 1",
    "@pytest.fixture\ndef db():\n yield 1\n assert total(0)\ndef test_a(db): total(db)",
    inCase("total(1)", "def tearDown(self): self.assertTrue(cart.empty)"),
    ["from .support import go\ndef test_a(): go()", { "tests/support.py": "def (" }],
  ],
});

table("no-skipped-tests", {
  fail: [
    "@pytest.mark.skip(reason='a')\ndef test_a(): assert a",
    "from unittest import skip\n@skip('a')\nclass TestA:\n def test_a(self): assert a",
    "@pytest.mark.skipif(True, reason='a')\ndef test_a(): assert a",
    "@pytest.mark.xfail(run=False)\ndef test_a(): assert a",
    "@pytest.mark.parametrize('a', [])\ndef test_a(a): assert a",
    "pytestmark = [pytest.mark.skip]\ndef test_a(): assert a",
    "pytest.skip('a')\nassert a",
    inCase("self.skipTest('a')"),
    "class TestA:\n def __init__(self): pass\n def test_a(self): assert a",
  ],
  pass: [
    "@pytest.mark.skipif(old, reason='a')\ndef test_a(): assert a",
    "@pytest.mark.xfail\ndef test_a(): assert a",
    "if old: pytest.skip('a')\nassert a",
    "if old: pytestmark = pytest.mark.skip\ndef test_a(): assert a",
    "if old: mark = pytest.mark.skip\nelse: mark = same\n@mark\ndef test_a(): assert a",
  ],
  doubt: [
    "class TestA:\n def test_a(self): assert a\nclass TestB(TestA):\n @pytest.mark.skip\n def test_a(self): pass",
  ],
});

table("no-duplicate-titles", {
  fail: [
    "def test_a(): assert a\ndef test_a(): assert b",
    "class TestA: a = 1\nclass TestA: b = 1",
    inCase("a", "def test_works(self): b"),
  ],
  pass: [
    "if old:\n def test_a(): a\nelse:\n def test_a(): b",
    "def test_a(): a\nclass TestA:\n def test_a(self): b",
    "class TestA: a = 1\nclass TestA(TestA): b = 1",
  ],
});

const LOAD = { "shop/cart.py": "async def total(a): return a" };

table("no-unawaited-assertions", {
  fail: [
    `async ${SAME}async def test_a(): same(1, 2)`,
    "class A(unittest.TestCase):\n async def test_a(self): assert await total(1)",
    ["assert total(1)", LOAD],
  ],
  pass: [
    `async ${SAME}async def test_a(): await same(1, 2)`,
    `async ${SAME}def test_a(): run(same(1, 2))`,
    "class A(unittest.IsolatedAsyncioTestCase):\n async def test_a(self): assert await total(1)",
    "class A(unittest.TestCase):\n @run\n async def test_a(self): assert await total(1)",
    ["async def test_a(): assert await total(1)", LOAD],
    "assert total(1)",
  ],
});

table("every-assertion-can-fail", {
  fail: [
    "assert True",
    "assert (total(1) == 2, 'wrong')",
    "assert 1 == 1",
    "def same(a, b): assert (a == b, 'wrong')\ndef test_a(): same(1, 2)",
    "ok = True\nassert ok",
    "assert total(1) == 2 or 3",
    "assert (a > 0 for a in total(1))",
    "a = total(1)\nassert a == a",
    "assert len(total(1)) >= 0",
    "m.called_once_with(1)",
    "assert m.called_once()",
    "m.assert_called_once",
    "total(1) == 2",
    "pytest.raises(ValueError)",
    inCase("self.assertTrue('a', total(1))"),
    "try: assert total(1)\nexcept Exception: pass",
    "import contextlib\nwith contextlib.suppress(AssertionError): assert total(1)",
    "with pytest.raises(ValueError) as e:\n total(0)\n assert 'a' in str(e.value)",
    "return\nassert total(1)",
    "if False: assert total(1)",
    "for a in []: assert total(a)",
  ],
  pass: [
    "assert (total(1) == 2), 'wrong'",
    "assert False",
    "assert total(1) == (1, 2)",
    "assert all(a > 0 for a in total(1))",
    "ok = False\ndef done():\n nonlocal ok\n ok = True\ntotal(done)\nassert not ok",
    "if total(1): ok = True\nassert ok",
    "a = cart.Cart()\nassert a == a",
    "with pytest.raises(TypeError): total(1) < 2",
    "with pytest.raises(KeyError):\n a = total(1)\n assert a['k']",
    "try: total(0)\nexcept ValueError: assert True\nelse: assert False",
    "try: assert total(1)\nexcept KeyError: pass",
    "try: pytest.fail('a')\nexcept Exception: pass",
    "try: assert total(1)\nexcept AssertionError:\n print(1)\n raise",
    "if old: return\nassert total(1)",
    "assert m.called",
  ],
});

table("assertion-strength", {
  fail: [
    "assert total(1) is not None",
    "a = total(1)\nassert isinstance(a, int)",
    inCase("self.assertIsNotNone(total(1))"),
  ],
  pass: [
    "a = total(1)\nassert a is not None\nassert a == 2",
    "assert total(1)",
    "assert cart.find(1) is not None",
    "def test_returns_an_int(): assert isinstance(total(1), int)",
    `${SAME}def test_a():\n assert total(1) is not None\n same(1, 2)`,
  ],
});

table("no-conditional-assertions", {
  fail: ["try: total(0)\nexcept ValueError as e: assert e.code == 1", "a = total(1)\nif a: assert a == 2"],
  pass: [
    "try: total(0)\nexcept ValueError as e: assert e.code == 1\nelse: pytest.fail('a')",
    "try: total(0)\nexcept ValueError: pytest.fail('a')",
    "a = total(1)\nif a: assert a == 2\nelse: assert a == 0",
    "a = total(1)\nif a != 2: pytest.fail('a')",
    "def test_a(old):\n if old: assert total(1)",
  ],
});

table("no-sleeps", {
  fail: [
    "total(1)\ntime.sleep(1)\nassert cart.size == 1",
    "from asyncio import sleep\nasync def test_a():\n await sleep(0.5)\n assert a",
  ],
  pass: [
    "total(1)\ntime.sleep(0.01)\nassert cart.size == 1",
    "total(1)\ntime.sleep(1)\nassert not cart.size",
    "while not total(1): time.sleep(1)\nassert cart.size == 1",
    "def test_expires():\n total(1)\n time.sleep(1)\n assert cart.size == 1",
    "total(lambda: time.sleep(1))\nassert cart.size == 1",
  ],
});

table("test-diversity", {
  fail: ["def test_a(): assert total(1)\ndef test_b():\n 'Other words.'\n assert total(1)"],
  pass: [
    "def test_a(): assert total(1)\ndef test_b(): assert total(2)",
    "def test_a(): assert total(1)\ndef test_a_again(): assert total(1)",
    "def test_a(): assert total(1)\n@patch('a')\ndef test_b(): assert total(1)",
    "def test_a(snapshot): assert total(1) == snapshot\ndef test_b(snapshot): assert total(1) == snapshot",
  ],
});

table("no-mocked-subject", {
  fail: [
    "with patch('shop.cart.total', return_value=2): assert cart.total(1) == 2",
    "m = Mock()\nm.total.return_value = 2\nassert m.total(1) == 2",
    "import sys\nsys.modules['shop.cart'] = Mock()\ndef test_a(): assert a",
  ],
  pass: [
    "with patch('shop.cart.price', return_value=2): assert cart.total(1) == 2",
    "with patch('shop.cart.total', return_value=2): assert total(1) == 2",
    "m = Mock()\ntotal(m)\nassert m.total(1) == 2",
    "import sys\nsys.modules['shop.tax'] = Mock()\ndef test_a(): assert a",
  ],
});

const given = (source, ...rows) => rows.map((code) => [code, { "shop/cart.py": source }]);
const GUARDED = "MOST = 10\ndef total(a, b=1):\n if a > MOST: raise ValueError('many')\n return a";
const BRANCHING = `def total(a):\n${[1, 2, 3, 4].map((n) => ` if a == ${n}: return ${n}\n`).join("")}`;

table("error-paths", {
  fail: given(GUARDED, "assert total(1)", "assert cart.total(1)", "import shop\nassert shop.total(1)"),
  pass: [
    ...given(
      GUARDED,
      "with pytest.raises(ValueError): total(11)",
      inCase("self.assertRaises(ValueError, total, 11)\ntotal(1)"),
      "from lib import total\nassert total(1)",
    ),
    ...given("def total(a):\n try: raise ValueError()\n except ValueError: pass", "assert total(1)"),
  ],
});

table("edge-values", {
  fail: given(GUARDED, "assert total(1) + total(a=11)"),
  pass: given(
    GUARDED,
    "assert total(1) + total(a=10)",
    "def test_a(n): assert total(n)",
    "assert total(1) + total(*a)",
    "total(1)\nmap(total, a)",
  ),
});

table("basis-paths", {
  fail: given(BRANCHING, "assert total(1)"),
  pass: given(
    BRANCHING,
    "assert total(1) + total(2)",
    "for a in b: assert total(a)",
    "@pytest.mark.parametrize('a', b)\ndef test_a(a): assert total(a)",
  ),
});

test("a Python pair is not given the criterion on focus", () => {
  const pair = { source: "a.py", tests: ["test_a.py"] };
  assert.deepEqual(
    staticCriteria().flatMap(({ id }) => (appliesTo(id, pair) ? [] : id)),
    ["no-focused-tests"],
  );
});

test("a finding points at its def, and is known by its name alone", () => {
  const findingOf = (code) => verdictOf("every-test-asserts", code).findings[0];
  const [first, moved] = ["", "\n\n@slow\n"].map((above) => findingOf(`${above}def test_a(): total(1)`));
  assert.deepEqual([first.line, moved.line, moved.id], [5, 8, first.id]);
  assert.equal(first.message, 'test "test_a" asserts nothing. Assert on the result or the effect.');
  assert.notEqual(findingOf("def test_b(): total(1)").id, first.id);
});

test("a comment with a reason silences a finding from above, beside or inside its test", () => {
  const lines = ["@slow", "def test_a():", "  total(1)", "def test_b():", "  total(2)"];
  const messageOf = (comment, at) =>
    verdictOf("every-test-asserts", lines.toSpliced(at, 0, comment).join("\n")).message;
  for (const at of [0, 1, 2])
    assert.equal(
      messageOf("# replaygate-ignore every-test-asserts: it loads", at),
      "1 finding; 1 silenced by a comment",
    );
  assert.equal(messageOf("# replaygate-ignore every-test-asserts", 0), "2 findings");
  assert.equal(messageOf("'# replaygate-ignore every-test-asserts: a string'", 0), "2 findings");
});

test("a listed function asserts, under the name that it is written or imported with", () => {
  for (const code of ["from shop.cart import audit as a\na(1)", "cart.audit(1)"])
    assert.deepEqual(
      [[], ["cart.aud*"]].map((listed) => verdictOf("every-test-asserts", whole(code), {}, listed).status),
      ["fail", "pass"],
    );
});

test("a Python file that cannot be parsed is unevaluable for each criterion that reads it", () => {
  const { cause, message } = verdictOf("no-sleeps", "def test_a(:");
  assert.deepEqual([cause, message.split(" ")[0]], ["malformed", "tests/test_cart.py:5"]);
  const broken = ["def test_a(): assert total(1)", { "shop/cart.py": "def" }];
  assert.equal(verdictOf("error-paths", ...broken).cause, "malformed");
  assert.equal(verdictOf("every-test-asserts", ...broken).status, "pass");
});
