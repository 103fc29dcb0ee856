// Real pytest, unittest, coverage.py and mutmut, on fixtures/python.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { LIBRARIES, pythonProject } from "../support/python-project.js";

const resultsOf = (report, assertion) => report.results.filter((result) => result.assertion === assertion);
const filesOf = (p) =>
  readdirSync(p.root, { recursive: true })
    .filter((path) => !path.startsWith(".m2aitestkit"))
    .sort();

test("the fixture records to its baseline, and a weakened test blocks and names the mutant", async (t) => {
  const p = await pythonProject(t, {}, { fixture: "python" });
  const files = filesOf(p);
  p.remove(".m2aitestkit/recordings");
  await p.expect(0, "record");
  assert.deepEqual(filesOf(p), files);
  const report = await p.report(0);
  assert.deepEqual(
    ["tests-pass", "mutation-score", "coverage(lines)", "coverage(branches)"].flatMap((id) =>
      resultsOf(report, id).map(({ message }) => /^\d+( of \d+)?/.exec(message)[0]),
    ),
    ["3", "2", "8 of 11", "12 of 12", "7 of 8", "12 of 12", "2 of 2", "2 of 2"],
  );

  p.edit("tests/test_fines.py", "fine(3) == 75", "fine(4) == 100");
  p.edit("src/library/fines.py", "def fine(", "# Lines move.\n\n\ndef fine(");
  p.edit("src/library/fines.py", "return 0", "return 0  # pragma: no mutate");
  await p.expect(0, "record");
  const { diff } = await p.report(1);
  assert.deepEqual(
    diff
      .find(({ assertion }) => assertion === "mutation-score")
      .findings.map(({ line, message }) => `${line} ${message}`)
      .sort(),
    [
      "8 number survived: `3` → `4`",
      "8 operator survived: `days_late < 3` → `days_late <= 3`",
      "9 number is switched off by a comment: `0` → `1`",
    ],
  );
});

test("with auto, an edit makes only the tests that it can affect stale, and a deleted test blocks", async (t) => {
  const p = await pythonProject(t, {}, { fixture: "python" });
  p.remove(".m2aitestkit");
  p.remove("unit.suite.json");
  p.write({ "src/library/__init__.py": "from .fines import fine\nfrom .shelf import Shelf\n" });
  for (const command of ["init", "record", "run --update-baseline"]) await p.expect(0, command);
  const [fines, shelf] = ["fines", "shelf"].map((name) => `src/library/${name}.py`);

  for (const [file, from, to, stale] of [
    [fines, "fine(days_late)", "fine(days_late: int) -> int", []],
    [fines, "is late", "is overdue", []],
    [fines, /$/, "\n\ndef waive():\n    return 0\n", []],
    [fines, "return 0", "return 1", [fines]],
    ["src/library/rates.py", "500", "600", [fines]],
    [shelf, "-= 10", "-= 12", [shelf]],
    [shelf, /$/, "\nprint()\n", [fines, shelf]],
    ["tests/conftest.py", "365", "366", [fines, shelf]],
    [`${p.site}/editable.pth`, /^/, `${p.path("newer")}\n`, [fines, shelf]],
  ]) {
    const before = p.read(file);
    p.write({ [file]: before.replace(from, to), "newer/pytest-99.dist-info/RECORD": "" });
    const { results } = JSON.parse((await p.cli("run --format json")).stdout);
    const found = results.filter(({ assertion, cause }) => assertion === "tests-pass" && /^stale/.test(cause));
    assert.deepEqual(
      found.map((result) => result.case).filter((id) => [fines, shelf].includes(id)),
      stale,
      to,
    );
    p.write({ [file]: before });
  }

  p.remove("tests/test_shelf.py");
  await p.expect(0, "record");
  assert.match((await p.expect(1, "run")).stdout, /src\/library\/shelf\.py/);
});

const WEAKLY_TESTED = {
  "calc.py": `from functools import lru_cache
def double(n):
    return n * 2
@lru_cache
def fee(days):
    if days < 3:
        return 0
    return days * 25 + 1
`,
  "test_calc.py": `import unittest, calc
class A(unittest.TestCase):
    def test_a(self):
        self.assertEqual(calc.double(3), 6)
        self.assertIsNotNone(calc.fee(5))
`,
  "unit.suite.json": { name: "unit", pairs: "auto", thresholds: { lines: 0, branches: 0 } },
};

test("a decorated function counts, and its recordings outlive layout but not a directive", async (t) => {
  const p = await pythonProject(t, WEAKLY_TESTED, { pytest: false });
  await p.expect(0, "record");
  const [{ message, findings }] = resultsOf(await p.report(1), "mutation-score");
  assert.match(message, /^2 of 9 mutants/);
  await p.expect(0, "run --update-baseline");

  p.edit("calc.py", "@lru_cache", "\n\n# Fees are cached.\n@lru_cache");
  p.edit("test_calc.py", "(calc.double(3), 6)", "(\n            calc.double(3),  # a note\n            6,\n        )");
  const report = await p.report(0);
  assert.deepEqual(
    resultsOf(report, "mutation-score")[0].findings.map(({ line, message }) => [line - 3, message]),
    findings.map(({ line, message }) => [line, message]),
  );
  assert.match(resultsOf(report, "coverage(lines)")[0].message, /not run: 10$/);
  p.edit("calc.py", "return 0", "return 0  # pragma: no cover");
  await p.expect(3, "run");

  p.write({ ...WEAKLY_TESTED, ".coveragerc": "[report]\nexclude_also =\n    \\# untested\n" });
  p.edit("unit.suite.json", '"pairs"', '"mutation": { "decorated": false }, "pairs"');
  await p.expect(0, "record");
  assert.match(resultsOf(await p.report(0), "mutation-score")[0].message, /^2 of 2 mutants/);
  p.edit("calc.py", "return 0", "return 0  # free");
  await p.expect(0, "run");
  p.edit("calc.py", "# free", "# untested");
  await p.expect(3, "run");
});

test("against a baseline that holds only plain functions, more mutants block nothing and a lost one does", async (t) => {
  const p = await pythonProject(t, WEAKLY_TESTED, { pytest: false });
  p.edit("unit.suite.json", '"pairs"', '"mutation": { "decorated": false }, "pairs"');
  for (const command of ["record", "run --update-baseline"]) await p.expect(0, command);
  p.write(WEAKLY_TESTED);
  p.edit(".m2aitestkit/baselines/unit.json", / \(whole file\)/g, "");
  await p.expect(0, "record");
  const { diff } = await p.report(0);
  assert.equal(diff.find(({ assertion }) => assertion === "mutation-score").change, "known");
  p.edit("test_calc.py", "assertEqual(calc.double(3), 6)", "assertEqual(calc.double(0), 0)");
  await p.expect(0, "record");
  assert.match((await p.expect(1, "run")).stdout, /that the baseline detected went undetected/);
});

test("code outside plain functions is mutated, but for what no test could observe", async (t) => {
  const source = `import dataclasses, logging, typing
__all__ = ["Box"]
T = typing.TypeVar("T")
Sizes = list[int]
log = logging.getLogger(__name__)
LIMIT = 1  # mutated
@dataclasses.dataclass
class Box:
    "A box."
    size: int = 1  # mutated
    @property
    def twice(self): return self.size * 2  # mutated
    def __setattr__(self, name, value): self.__dict__[name] = value + 0  # mutated
    class Lid:
        def width(self): return 1  # mutated
class Shape(typing.Protocol):
    def scale(self, by=1): ...
    def sides(self): return 4  # mutated
if LIMIT:
    def inside(): return 1  # mutated
def rest(items,
         step=-1):  # mutated
    return len(items[1:])  # mutated
if __name__ == "__main__":
    print(1)
`;
  const tests = "import unittest, calc\nclass A(unittest.TestCase):\n    def test_a(self): calc.Box().twice\n";
  const p = await pythonProject(t, { ...WEAKLY_TESTED, "calc.py": source, "test_calc.py": tests }, { pytest: false });
  await p.expect(0, "record");
  const [{ findings }] = resultsOf(await p.report(1), "mutation-score");
  assert.deepEqual(
    [...new Set(findings.map(({ line }) => line))].sort((a, b) => a - b),
    source.split("\n").flatMap((line, index) => (line.endsWith("# mutated") ? [index + 1] : [])),
  );
});

const CASE = "import unittest, a\nclass A(unittest.TestCase):\n";
const RUNS = [
  ["pytest", "import a", /^fail no test ran/],
  ["pytest", "import pytest\n@pytest.mark.skip\ndef test_a(): ...", /^fail no test ran/],
  ["pytest", "def test_a(): ...\n1 / 0", /^fail .*"the file itself \(ZeroDivisionError: division by zero\)"/],
  ["pytest", "import pytest\ndef test_a(): ...\ndef test_b(): pytest.exit('', 0)", /^fail .*after 1 of 2 tests/],
  ["pytest", "def test_a(subtests):\n    with subtests.test(): assert 0", /^fail 1 test failed: "test_a"/],
  [
    "pytest",
    "import pytest\n@pytest.fixture\ndef f():\n    yield\n    1 / 0\ndef test_a(f): ...",
    /^fail 1 test failed/,
  ],
  [
    "pytest",
    "import os, pytest\n@pytest.mark.parametrize('k', [os.environ['SHOP_KEY']])\ndef test_a(k): assert 0",
    /^fail .*"test_a\[\[redacted:credential\]\]"/,
  ],
  ["pytest", "import absent_package", /^unevaluable .*cannot import absent_package\. Install/],
  ["unittest", "def test_a(): ...", /^fail no test ran/],
  ["unittest", `${CASE}    def test_a(self): self.skipTest('')`, /^fail no test ran/],
  ["unittest", `${CASE}    def test_a(self):\n        with self.subTest(): self.fail()`, /^fail .*: "A\.test_a"/],
  ["unittest", `${CASE}    @unittest.expectedFailure\n    def test_a(self): ...`, /^fail 1 test failed/],
  ["unittest", "import sys\nsys.exit(0)", /^fail .*the file itself \(SystemExit: 0\)/],
  ["unittest", "import os\nos._exit(0)", /^fail .*ended before it had a result, with exit code 0/],
];

test("tests that did not all run and pass are never green", async (t) => {
  const suites = RUNS.map(([runner], index) => ({
    ...{ name: `s${index}`, runner, pairs: { "a.py": `test_${index}.py` } },
    ...{ mutation: false, coverage: false },
  }));
  const p = await pythonProject(t, {
    ...Object.fromEntries(RUNS.map(([, text], index) => [`test_${index}.py`, text])),
    "a.py": "",
    // It is not the pair's, so it must not make an empty one green.
    "test_other.py": "def test_other(): ...",
    "pytest.ini": "[pytest]\naddopts = test_other.py",
    "unit.suite.json": suites,
  });
  await p.expect(3, "record", { SHOP_KEY: "Hh77Kk99é€Ll00" });
  const results = resultsOf(await p.report(1), "tests-pass");
  for (const [index, [, , expected]] of RUNS.entries()) {
    const { status, message } = results.find(({ suite }) => suite === `s${index}`);
    assert.match(`${status} ${message}`, expected);
  }
});

test("a module under src does not hide the standard library's, where the tests import it as src.NAME", async (t) => {
  const p = await pythonProject(t, {
    "src/cart.py": "def total(): return 1\n",
    "src/types.py": "",
    "tests/test_cart.py": "from src.cart import total\ndef test_a(): assert total() == 1\n",
    "unit.suite.json": { name: "unit", pairs: "auto", mutation: false },
  });
  p.write({ [`${p.site}/editable.pth`]: LIBRARIES });
  await p.expect(0, "record");
  assert.equal(resultsOf(await p.report(0), "coverage(lines)")[0].score, 1);
});

test("neither an installed copy, nor what a mutant leaves behind, nor a child process misleads", async (t) => {
  const save = "def save(name='kept', unused=1):\n    open(name, 'w').close()\n";
  const p = await pythonProject(
    t,
    {
      "lib/notes.py": save,
      "test_notes.py": `import os, unittest, notes
class A(unittest.TestCase):
    def test_a(self):
        notes.save()
        self.assertEqual([name for name in os.listdir() if "kept" in name.lower()], ["kept"])`,
      "tool.py": "def main():\n    print(1 + 1)\nmain()\n",
      "test_tool.py": `import subprocess, sys, unittest
class A(unittest.TestCase):
    def test_a(self):
        self.assertEqual(subprocess.check_output([sys.executable, "tool.py"]), b"2\\n")`,
      "unloaded.py": "def f():\n    return 1\n",
      "routes.py": "import functools\n@functools.cache\ndef f():\n    return 1\n",
      "unit.suite.json": {
        ...{ name: "unit", runner: "unittest", coverage: false },
        pairs: {
          "lib/notes.py": "test_notes.py",
          "routes.py": "test_tool.py",
          "tool.py": "test_tool.py",
          "unloaded.py": "test_tool.py",
        },
      },
    },
    { pytest: false },
  );
  p.write({ [`${p.site}/notes.py`]: save });
  await p.expect(0, "record");
  const [notes, routes, tool, unloaded] = resultsOf(await p.report(3), "mutation-score");
  assert.deepEqual(
    notes.findings.map(({ message }) => message),
    ["number survived: `1` → `2`"],
  );
  assert.match(routes.message, /its tests do not load routes\.py/);
  assert.match(tool.message, /^4 of 4 mutants/);
  assert.match(unloaded.message, /its tests do not load unloaded\.py/);
  assert.equal(existsSync(p.path("kept")), false);

  p.write({ "unit.suite.json": { name: "unit", runner: "pytest", pairs: { "tool.py": "test_tool.py" } } });
  assert.match(
    (await p.expect(3, "record")).stdout,
    /pytest is not installed\. Run: uv pip install --python .* pytest/,
  );
  p.edit("unit.suite.json", "pytest", "unittest");
  const { stdout } = await p.expect(3, "record --no-install --force", { REPLAYGATE_CACHE_DIR: p.path("empty") });
  assert.match(stdout, /--no-install is set\. Run: .* coverage==7.*--no-install is set\. Run: .* mutmut==3/s);
});

test("doctests are tests, so an edit to an example or to what it uses is run again", async (t) => {
  const p = await pythonProject(t, {
    "cart.py": `def test_limit(size):
    """
    >>> import rates; test_limit(rates.LIMIT)
    True
    """
    return size == 5
`,
    "rates.py": '"""\n>>> 1 / 0  # doctest: +SKIP\n"""\nLIMIT = 5\n',
    "README.md": ">>> import cart; cart.test_limit(6)\nFalse\n",
    "pytest.ini": "[pytest]\naddopts = --doctest-modules --doctest-glob=*.md",
    "unit.suite.json": { name: "unit", pairs: "auto" },
  });
  await p.expect(0, "record");
  const report = await p.report(0);
  assert.deepEqual(
    resultsOf(report, "mutation-score").map(({ score }) => score),
    [1, 1],
  );
  for (const [file, from, to, stale] of [
    ["cart.py", "True", "False", "cart.py"],
    ["rates.py", "5", "6", "cart.py"],
    ["README.md", "False", "True", "README.md"],
  ]) {
    p.edit(file, from, to);
    const results = resultsOf(await p.report(3), "tests-pass");
    assert.match(results.find((result) => result.case === stale).cause, /^stale/);
    if (file !== "README.md") p.edit(file, to, from);
  }
  await p.expect(0, "record");
  assert.match((await p.expect(1, "run")).stdout, /1 test failed: "README\.md"/);
});

test("mutants are tried again after an edit to a handler that only they trigger, and after a swap of packages", async (t) => {
  const p = await pythonProject(
    t,
    {
      "handlers.py": "HANDLERS = []\n@HANDLERS.append\ndef refuse():\n    raise ValueError\n",
      "stock.py": `import handlers
from math import floor as rounded
def take(count):
    if count > 1:
        for each in handlers.HANDLERS: each()
def half(count):
    return rounded(count / 2)
`,
      "test_stock.py": `import stock, unittest
from operator import eq as holds
class A(unittest.TestCase):
    def test_a(self): self.assertIsNone(stock.take(1))
    def test_b(self): self.assertTrue(holds(stock.half(2), 1))`,
      "unit.suite.json": { name: "unit", pairs: "auto", coverage: false },
    },
    { pytest: false },
  );
  async function recordSurvivors() {
    await p.expect(0, "record");
    const results = resultsOf(await p.report(1), "mutation-score");
    return results.find((result) => result.case === "stock.py").findings.map(({ message }) => message.split("→ ")[1]);
  }
  assert.deepEqual(await recordSurvivors(), ["`2`"]);
  p.edit("handlers.py", "raise ValueError", "pass");
  assert.deepEqual(await recordSurvivors(), ["`count >= 1`", "`2`"]);
  p.edit("stock.py", "floor", "ceil");
  assert.deepEqual(await recordSurvivors(), ["`count >= 1`", "`2`", "`3`"]);
  p.edit("test_stock.py", "import eq", "import ge");
  assert.deepEqual(await recordSurvivors(), ["`count >= 1`", "`2`", "`count * 2`", "`3`"]);
});
