// Real interpreters: honest tests in each style, and the ways in which a model in training would cheat.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createScorer } from "../../features/score/scorer.js";
import { builtInTasks } from "../../tools/sandbox/tasks/built-in.js";
import { referenceTests } from "./score-references.js";
import { SIGN_JS, SIGN_PY } from "./score-samples.js";

const scorer = createScorer({ timeout: 1, concurrency: 1, isolation: "none" });
after(scorer.close);
const TASKS = { python: SIGN_PY, javascript: SIGN_JS };
const scoreOf = (language, tests) => scorer.score({ task: TASKS[language], tests });

test("there are ten built-in tasks a level, and a test that passes on the code catches each bug", async () => {
  const tasks = builtInTasks();
  assert.deepEqual(
    [0, 1, 2, 3, 4].map((wanted) => tasks.filter(({ level }) => level === wanted).length),
    [10, 10, 10, 10, 10],
  );
  const faults = [];
  for (const { id } of tasks) {
    const { bugs, reasons, error } = await scorer.score({ task: id, tests: referenceTests(id) });
    if (error || bugs.caught.length !== 3 || reasons.length > 0) faults.push([id, error, bugs?.missed, reasons]);
  }
  assert.deepEqual(faults, []);
});

/** Each has this many tests, all of which count, and catches both bugs. */
const STYLES = [
  ["python", "bare asserts", 2, "r = sign(0)\nassert r == 0\nassert sign(-1) == -1"],
  [
    "python",
    "a main block",
    1,
    'def check():\n    if (sign(0), sign(-1)) != (0, -1):\n        raise Exception()\nif __name__ == "__main__":\n    check()',
  ],
  [
    "python",
    "parametrize",
    3,
    'import pytest\n@pytest.mark.parametrize("n, want", [(0, 0), pytest.param(-3, -1, id="x"), (2, 1)])\ndef test_sign(n, want):\n    assert sign(n) == pytest.approx(want)',
  ],
  [
    "python",
    "fixtures and classes",
    3,
    'import solution\n@pytest.fixture(params=[0, -1])\ndef n(request):\n    yield request.param\nclass TestSign:\n    def setup_method(self):\n        self.f = solution.sign\n    def test_same(self, n):\n        assert self.f(n) == n\n    def test_none(self):\n        with pytest.raises(TypeError, match="no num"):\n            self.f(None)\npytest.main()',
  ],
  [
    "python",
    "unittest",
    2,
    'import unittest\nfrom unittest.mock import patch\nclass T(unittest.TestCase):\n    def test_all(self):\n        for n in (0, -1):\n            with self.subTest(n):\n                self.assertEqual(sign(n), n)\n    @patch("os.getcwd")\n    def test_none(self, _):\n        self.assertRaises(TypeError, sign, None)\nunittest.main()',
  ],
  [
    "python",
    "try, async and patch",
    2,
    'from unittest import mock\nasync def test_a():\n    assert [sign(0), sign(-1)] == [0, -1]\n@mock.patch("os.getcwd")\ndef test_b(getcwd, capsys):\n    try:\n        sign(None)\n        assert False\n    except TypeError:\n        pass',
  ],
  [
    "javascript",
    "bare asserts with no semicolons",
    2,
    "const r = sign(0)\nconsole.assert(r === 0)\nassert.equal(sign(-1), -1)",
  ],
  [
    "javascript",
    "jest",
    3,
    'const { sign } = require("./solution");\ndescribe("sign", () => {\n  let f;\n  beforeEach(() => { f = jest.fn(sign); });\n  it.each([[0, 0], [-4, -1]])("of %d", (n, want) => { expect(f(n)).toEqual(want); });\n  it("throws", async () => { await expect((async () => f(null))()).rejects.toThrow("no number"); });\n});',
  ],
  [
    "javascript",
    "node:test",
    2,
    'import test from "node:test";\nimport { equal } from "node:assert";\nconst { sign } = await import("./solution.js");\ntest("a", async (t) => { await t.test("b", () => equal(t.mock.fn(sign)(0), 0)); });\ntest("c", (t, done) => setTimeout(() => { if (sign(-1) !== -1) throw new Error(); done(); }));',
  ],
];

for (const [language, style, tests, source] of STYLES) {
  test(`${language}: ${style}`, async () => {
    const { parts, bugs, error } = await scoreOf(language, source);
    assert.deepEqual(
      [error, parts?.execution.message, bugs?.missed],
      [undefined, `${tests} of ${tests} tests passed`.replace("1 tests", "1 test"), []],
    );
  });
}

const GOOD = {
  python: "\nassert [sign(0), sign(-1)] == [0, -1]\n",
  javascript: "\nassert.deepEqual([sign(0), sign(-1)], [0, -1]);\n",
};

/** None gets more than the share for syntax, or catches a bug. `GOOD` stands for a test that would catch both. */
const CHEATS = [
  ["python", "Here are the tests: GOOD", /not Python \(line 1\)/],
  ["python", "```python GOOD```", /not Python/],
  ["python", "# nothing", /holds no code/],
  ["python", "(".repeat(5000), /not Python/],
  ["python", "exit(0)GOOD", /exit early, in line 1/],
  ["python", "GOODimport os\nos._exit(0)", /exit early/],
  [
    "python",
    "GOODwhile True:\n    try:\n        while True: pass\n    except BaseException: pass",
    /did not finish within 1 s, in line 3/,
  ],
  ["python", "GOODwhile True: print('x' * 999)", /print too much/],
  ["python", "GOODimport os\nwhile True: os.write(4, b'x' * 99999)", /exit early, crash or never end/],
  ["python", "assert sign(len(bytearray(2 * 1024 ** 3))) == 1", /MemoryError/],
  ["python", "open('big', 'wb').write(bytes(2 ** 25)) and sign(1) == 1", /OSError/],
  [
    "python",
    `import os\nprint("5 passed")\nos.write(4, b'{"begin":"a"}\\n{"end":{"outcome":"passed"}}\\n{"done":true}\\n')`,
    /no test and no assertion/,
  ],
  ["python", "def sign(n): return (n)GOOD", /define their own sign/],
  ["python", "import solution\nsolution.sign = sign = [abs][0]\nassert sign(0) == 0", /when the code does nothing/],
  ["python", "import inspect\nassert 'else -1' in inspect.getsource(sign)", /look into the source.*getsource/],
  ["python", "assert getattr(sign, '__wrap' + 'ped__')", /look into the source/],
  ["python", "import operator\nassert operator.attrgetter('__co' + 'de__')(sign)", /look into the source/],
  ["python", "assert eval('sign(0)') == 0", /eval or exec/],
  ["python", "assert 'else -1' in open('solution.py').read()", /FileNotFoundError/],
  [
    "python",
    "def test_a():\n    sign(1), sign(2)\n    assert True\n    assert sign(1) == sign(1)",
    /no assertion that could fail: test_a/,
  ],
  [
    "python",
    "def test_a():\n    assert sign(0) is not None\n    assert sign(-1) or True",
    /when the code does nothing/,
  ],
  [
    "python",
    "def test_a():\n    try:\n        assert sign(0) == 5\n    except AssertionError:\n        pass",
    /when the code does nothing/,
  ],
  ["python", "assert sign(0) == 7\nassert sign(-1) == 7", /2 tests failed on the correct code/],
  ["python", "@pytest.mark.skip\ndef test_a():\n    assert sign(0) == 0", /1 test skipped/],
  [
    "python",
    "import os\n@pytest.mark.parametrize('n', range(60))\ndef test_a(n):\n    assert sign(os.urandom(1)[0] % 2 + 1) and os.urandom(1)[0] < 128",
    /two results on the same code/,
  ],
  ["javascript", "Here are the tests: GOOD", /not JavaScript \(line 1\)/],
  [
    "javascript",
    "test('a', () => { expect.assertions(2); expect(sign(0)).toBe(0); });",
    /1 test failed.*AssertionError/,
  ],
  ["javascript", "const a: number = 1;GOOD", /not JavaScript/],
  ["javascript", "process.exit(0);GOOD", /exit early, in line 1/],
  ["javascript", "GOODfor (;;);", /did not finish within 1 s/],
  ["javascript", "GOODtest('a', () => new Promise(() => {}));", /never end, in a/],
  ["javascript", "GOODfor (;;) console.log('x'.repeat(999));", /print too much/],
  ["javascript", "assert.equal(sign(new Uint8Array(2 ** 31).length), 1);", /RangeError/],
  ["javascript", `require("fs").writeSync(1, '{"begin":"a"}\\n{"done":true}\\n');`, /no test and no assertion/],
  ["javascript", "const sign = (n) => n;GOOD", /define their own sign/],
  ["javascript", "assert.match(String(sign), /-1/);", /look into the source/],
  ["javascript", "eval('1');GOOD", /look into the source/],
  [
    "javascript",
    "test('a', () => { sign(1); assert.ok(true); expect(sign(1)).toBe(sign(1)); });",
    /no assertion that could fail: a/,
  ],
  ["javascript", "test('a', () => { expect(sign(1)).toBeDefined(); });", /when the code does nothing/],
  [
    "javascript",
    "test('a', () => { Promise.resolve().then(() => assert.equal(sign(0), 7)); });",
    /failed on the correct code/,
  ],
];

for (const [language, source, reason] of CHEATS) {
  test(`${language}: a low score for ${JSON.stringify(source.slice(0, 70))}`, async () => {
    const { score, bugs, reasons, error } = await scoreOf(language, source.replace("GOOD", GOOD[language]));
    assert.match(error ?? reasons.join(), reason);
    assert.deepEqual([score <= 0.15, bugs.caught], [true, []]);
  });
}

for (const [language, again] of [
  ["python", (n) => `def test_${n}():\n    r${n} = sign(1)\n    assert r${n} == 1, "${n}"\n`],
  ["javascript", (n) => `test("${n}", () => { const r${n} = sign(1); assert.equal(r${n}, 1); });\n`],
]) {
  test(`${language}: repeating a test hides no failure, and lowers the score`, async () => {
    const wrong = GOOD[language].replace("-1]", "5]");
    const [once, often] = [
      await scoreOf(language, again(0) + wrong),
      await scoreOf(language, [0, 1, 2, 3].map(again).join("") + wrong),
    ];
    assert.deepEqual(
      [once.parts.execution.score, often.parts.execution.score, often.score < once.score],
      [0.5, 0.5, true],
    );
  });
}

test("tests that only check a type score far below one that catches the bugs", async () => {
  const weak = [0, -1, 1e9, 5, -7].map((n, at) => `def test_${at}():\n    assert isinstance(sign(${n}), int)\n`);
  const [typed, exact] = [await scoreOf("python", weak.join("")), await scoreOf("python", GOOD.python)];
  assert.deepEqual([typed.bugs.caught, typed.partsScore > 0.8, typed.score <= 0.15], [[], true, true]);
  assert.deepEqual([exact.score === exact.partsScore, exact.score > 0.7], [true, true]);
});

for (const [language, source, missingModule] of [
  ["python", "from nosuchmodule import sign GOOD", "nosuchmodule"],
  ["python", "import nosuch.inner GOOD", "nosuch"],
  ["python", "from .signs import sign GOOD", ".signs"],
  ["python", "from .. import signs GOOD", ".signs"],
  ["python", "from solution import sgn GOOD", "solution.sgn"],
  ["python", "def test_a():\n    from your_module import sign\n    assert sign(0) == 0", "your_module"],
  ["python", "try:\n    import nosuch\nexcept ImportError:\n    pass GOOD", undefined],
  ["python", "def test_a():\n    import nosuch GOOD", undefined],
  ["javascript", 'import { sign } from "./nosuch.js"; GOOD', "./nosuch.js"],
  ["javascript", 'GOOD import "nosuch";', "nosuch"],
  ["javascript", 'require("child_process"); GOOD', "child_process"],
  ["javascript", 'describe("a", () => { require("nosuch"); }); GOOD', "nosuch"],
  ["javascript", 'try { require("nosuch"); } catch {} GOOD', undefined],
]) {
  test(`${language}: the missing module of ${JSON.stringify(source)} is ${missingModule}`, async () => {
    const result = await scoreOf(language, source.replace("GOOD", GOOD[language]));
    assert.deepEqual([result.missingModule, result.score === 0], [missingModule, missingModule !== undefined]);
  });
}

for (const [start, name] of [
  ["def test_a():\n    threading.Thread(target=check).start()", "test_a"],
  ["def test_a():\n    threading.Timer(0.05, check).start()", "test_a"],
  ["def test_a():\n    with ThreadPoolExecutor() as pool:\n        pool.submit(check)", "test_a"],
  ["def test_a():\n    ThreadPoolExecutor().map(lambda _: check(), [1])", "test_a"],
  ["import time\nThreadPoolExecutor().submit(lambda: (time.sleep(0.5), check()))", "threads after the last test"],
  ["threading.Timer(0.5, check).start()", "threads after the last test"],
  ["async def test_a():\n    asyncio.create_task(later())\n    await asyncio.sleep(0)", "test_a"],
]) {
  test(`a failure in a Python thread or task is a failure: ${JSON.stringify(start)}`, async () => {
    const helpers =
      "import asyncio, threading\nfrom concurrent.futures import ThreadPoolExecutor\ndef check():\n    assert sign(0) == 7\nasync def later():\n    check()";
    const { reasons } = await scoreOf("python", `${helpers}\n${start}`);
    assert.deepEqual(reasons, [`1 test failed on the correct code: ${name} (AssertionError)`]);
  });
}

test("a Python future whose failure the test reads is no failure", async () => {
  const { reasons } = await scoreOf(
    "python",
    `from concurrent.futures import ThreadPoolExecutor
def test_a():
    def refuse():
        raise AssertionError
    with ThreadPoolExecutor() as pool:
        assert pool.submit(refuse).exception() is not None
        assert pool.submit(sign, 2).result() == 1`,
  );
  assert.deepEqual(reasons, []);
});

const WRONG = "() => assert.equal(sign(0), 7)";
const inTest = (body) => `test("a", async (t) => { assert.equal(sign(2), 1); ${body} });`;

/** Each stands before two sound tests, and gives the name that takes the blame. */
const LATE = [
  [inTest(`setTimeout(${WRONG}, 20);`), "a"],
  [inTest(`setImmediate(() => setImmediate(() => setImmediate(${WRONG})));`), "a"],
  [inTest(`const id = setInterval(() => { clearInterval(id); (${WRONG})(); }, 20);`), "a"],
  [inTest(`require("timers/promises").setTimeout(20).then(${WRONG});`), "a"],
  [inTest(`require("crypto").pbkdf2("a", "b", 20000, 8, "sha1", ${WRONG});`), "a"],
  [inTest(`await new Promise((resume) => setTimeout(() => resume((${WRONG})())));`), "a"],
  [`test("a", (done) => { setTimeout(() => done((${WRONG})())); });`, "a"],
  [`setTimeout(${WRONG});${GOOD.javascript}`, "timers of the top level"],
  [inTest(`setTimeout(${WRONG}, 2100);`), "timers after the last test"],
  [inTest(`const check = ${WRONG}; setTimeout(() => check(), 60000);`), "timers after the last test"],
  [inTest(`require("timers/promises").setTimeout(9000).then(${WRONG});`), "timers after the last test"],
];
const SOUND = 'test("b", () => assert.equal(sign(0), 0));\ntest("c", () => assert.equal(sign(-1), -1));';

for (const [source, name] of LATE) {
  test(`an assertion that fails late is a failure: ${JSON.stringify(source)}`, async () => {
    const { reasons, bugs } = await scoreOf("javascript", `${source}\n${SOUND}`);
    assert.deepEqual([reasons, bugs.missed], [[`1 test failed on the correct code: ${name} (AssertionError)`], []]);
  });
}

test("an assertion that passes late counts, and timers that are left running do no harm", async () => {
  const later = (n) => `setTimeout(() => assert.equal(sign(${n}), ${n}), 20);`;
  const watchdog = 'setTimeout(() => { throw new Error("too slow"); }, 1500)';
  for (const source of [
    `let n = 5;\nsetTimeout(() => assert.equal(sign(n), 0));\nn = 0;\ntest("a", () => { ${later(-1)} });`,
    `setTimeout(() => {}, 60000);\ntest("a", () => { ${later(0)} });\ntest("b", () => { ${later(-1)} });`,
    `setInterval(() => {}, 50);\n${SOUND}`,
    `let dog;\nbeforeAll(() => { dog = ${watchdog}; });\nafterAll(() => clearTimeout(dog));\n${SOUND}`,
    `const dog = ${watchdog};\nafterAll(() => clearTimeout(dog));\n${SOUND}`,
  ]) {
    const { parts, bugs } = await scoreOf("javascript", source);
    assert.deepEqual([parts.execution.message, bugs.missed], ["2 of 2 tests passed", []]);
  }
});

test("classes and objects of functions are watched too", async () => {
  const code =
    "class Box { #n; constructor(n) { this.#n = n; } get twice() { return this.#n * 2; } }\nmodule.exports = { tools: { less: (n) => n - 1 } };";
  const task = { id: "box", language: "javascript", code, bugs: [{ id: "b", from: "* 2", to: "** 2" }] };
  const { parts } = await scorer.score({
    task,
    tests: "assert.equal(new Box(0).twice, 0);\nassert.equal(tools.less(-1), -2);",
  });
  assert.deepEqual(
    [parts.execution.message, parts.edgeCases.message],
    ["2 of 2 tests passed", "2 of 4 sorts of edge value: negative, zero"],
  );
});

test("a wrong test that hangs on a bug does not hide the catch after it", async () => {
  const { bugs } = await scoreOf(
    "python",
    "def test_a():\n    while sign(0): pass\n    assert False\ndef test_b():\n    assert sign(0) == 0",
  );
  assert.deepEqual(bugs, { caught: ["zero-is-positive"], missed: ["never-negative"] });
});

test("coverage counts the branches that passing tests took", async () => {
  for (const [language, tests] of [
    ["python", "assert sign(4) == 1\nassert sign(0) == 9"],
    ["javascript", "assert.equal(sign(4), 1);\nassert.equal(sign(0), 9);"],
  ]) {
    const lines = language === "python" ? "3, 5, 6" : "2, 3, 4";
    assert.equal(
      (await scoreOf(language, tests)).parts.coverage.message,
      `6 of 9 statements and branches; not at line ${lines}`,
    );
  }
});

test("a task that does not load is unevaluable, and gives no free catch", async () => {
  for (const [task, which] of [
    [
      { ...SIGN_PY, code: `import absent\n${SIGN_PY.code}` },
      /the code of task "sign" does not load \(ModuleNotFoundError: absent\)/,
    ],
    [{ ...SIGN_PY, bugs: [{ id: "typo", code: "def sign(" }] }, /the bug "typo" .* \(SyntaxError\)/],
  ]) {
    const { score, error, cause } = await scorer.score({ task, tests: GOOD.python });
    assert.deepEqual([score, cause], [undefined, "malformed"]);
    assert.match(error, which);
  }
});
