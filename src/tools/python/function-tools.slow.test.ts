// Real pytest, unittest, coverage.py and mutmut behind the tools that gate by function.
import assert from "node:assert/strict";
import { test } from "node:test";
import { outlineOf } from "../../analysis/languages.js";
import { positionsIn } from "../../analysis/positions.js";
import { pythonProject } from "../../e2e/support/python-project.js";
import { nodePorts } from "../../host/node-ports.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { openPython } from "./toolchain.js";

async function open(t, files, runner = "pytest") {
  const p = await pythonProject(t, files);
  const { root } = p;
  const suite = { pairs: "auto", python: ".venv" };
  const tools = openPython({ root, files: nodePorts(root).files, suite }).byFunction;
  const job = (...tests) => ({
    root,
    home: root,
    runner,
    tests: tests.map(p.path),
    tools: { install: true, notify() {} },
  });
  const reach = (file, seconds = 60) => withScratchFolder((scratch) => tools.reach(job(file), { scratch, seconds }));

  /** Mutates the named functions, and gives a line for each mutant. */
  async function mutate(source, names, tests) {
    const at = positionsIn(p.read(source));
    const regions = outlineOf(p.read(source), source).functions.map(({ name, span }) => ({
      range: { start: at(span.start), end: at(span.end) },
      ...(names.includes(name) && { tests: tests.map(p.path) }),
    }));
    const request = { source: p.path(source), regions };
    const { mutants, unsteady } = await tools.mutate(job(...tests), [request], { needed: [], onProgress() {} });
    const lines = mutants.get(request.source).map(({ replacement, status, detectedBy, executedBy }) => {
      const files = (detectedBy ? [detectedBy] : (executedBy ?? [])).map((file) => file.slice(root.length + 1));
      return `${replacement}: ${[status, ...files].join(" ")}`;
    });
    return { lines: lines.sort(), unsteady: [...unsteady.values()].flat().sort() };
  }
  return { p, tools, job, reach, mutate };
}

const CART = `import json
def total(n):
    if n < 0:
        raise ValueError
    return n
def hidden():  # pragma: no cover
    return 1
def short(): return 1
def rates():
    with open("ra" + "tes.json") as file:
        return json.load(file)
`;

test("a test file's reach has what it ran, read and loaded by name, whatever coverage.py's settings say", async (t) => {
  const { p, tools, job, reach } = await open(t, {
    "cart.py": CART,
    "plugin.py": "A = 1\n",
    "tool.py": "print(1)\n",
    "rates.json": "1",
    ".coveragerc": "[run]\nomit = cart.py\n",
    "conftest.py": "collect_ignore = ['test_ignored.py']\n",
    "test_cart.py": `import cart, concurrent.futures, importlib, subprocess, sys
def test_a():
    assert cart.total(1) == concurrent.futures.ThreadPoolExecutor().submit(cart.rates).result() == importlib.import_module("plug" + "in").A
    subprocess.run([sys.executable, "to" + "ol.py"], check=True)`,
    "test_hangs.py": "def test_a():\n    while True: pass",
    "test_ignored.py": "1 / 0",
  });
  const { facts, loaded, inputs } = await reach("test_cart.py");
  assert.deepEqual(facts, { passed: 1, skipped: 0, failures: [] });
  const missed = [...loaded].map(([file, ranges]) => [
    file.slice(p.root.length + 1),
    ranges?.map((it) => it.start.line),
  ]);
  assert.deepEqual(Object.fromEntries(missed), {
    ...{ "cart.py": [3, 4, 7, 8], "plugin.py": [] },
    ...{ "conftest.py": undefined, "test_cart.py": undefined, "tool.py": undefined },
  });
  assert.deepEqual(inputs.own, ["file:rates.json", "code:plugin.py", "code:tool.py", "list:test_cart.*"]);
  assert.ok(inputs.shared.includes("file:.coveragerc"));
  assert.ok(inputs.installed.includes("package:#pytest==9.2.0"), String(inputs.installed));

  assert.equal((await reach("test_ignored.py")).isLeftOut, true);
  assert.deepEqual((await reach("test_hangs.py", 2)).facts.failures, [
    { file: "test_hangs.py", name: "the file itself (it did not finish within 2 s)" },
  ]);

  const sources = ["cart.py", "tool.py"].map(p.path);
  const { files } = await withScratchFolder((scratch) =>
    tools.cover(job("test_cart.py"), sources, { scratch, seconds: 60, needed: [] }),
  );
  assert.deepEqual([...files.keys()], [p.path("cart.py")]);
  const lines = [...files.get(sources[0])].filter(([, { isCovered }]) => isCovered !== undefined);
  assert.equal(
    lines.map(([line, { isCovered }]) => `${line}${isCovered ? "+" : "-"}`).join(""),
    "1+2+3+4-5+8+9+10+11+",
  );
  assert.deepEqual(files.get(sources[0]).get(3).branches, { covered: 1, total: 2 });
});

const SUMS = `import functools
def add(n):
    return n + 1
@functools.cache
def cached(n):
    return n + 2
def at_import(n):
    return n + 3
def counter():
    yield 4
def unused():
    return 5
def other():
    return 6
THREE, COUNTER = at_import(0), counter()
`;

test("each mutant meets its files in order, also where its function ran at import or for an earlier test", async (t) => {
  const { mutate } = await open(t, {
    "sums.py": SUMS,
    "test_first.py": `import sums
def test_a(): sums.cached(1)
def test_b(): assert sums.cached(1) == 3
def test_c(): assert sums.add(1) > 0
def test_d(): assert (sums.THREE, next(sums.COUNTER)) == (3, 4) and sums.at_import(0) is not None`,
    "test_second.py": "import sums\ndef test_a(): assert sums.add(1) < 9",
  });
  const names = ["add", "cached", "at_import", "counter", "unused"];
  assert.deepEqual(await mutate("sums.py", names, ["test_second.py", "test_first.py"]), {
    lines: [
      "2: Survived test_second.py test_first.py",
      ...["3", "4", "5"].map((number) => `${number}: Killed test_first.py`),
      "6: NoCoverage",
      ...["1", "2", "3"].map((number) => `n - ${number}: Killed test_first.py`),
    ],
    unsteady: [],
  });
});

for (const runner of ["pytest", "unittest"]) {
  test(`under ${runner}, a flaky or order-dependent test is named and detects nothing`, async (t) => {
    const { p, mutate } = await open(t, { "sums.py": SUMS }, runner);
    p.write({
      "test_sums.py": `import os, sums, unittest
seen = []
class A(unittest.TestCase):
    def test_a(self): seen.append(sums.add(0))
    def test_b_needs_a(self): self.assertEqual(seen, [sums.add(0)]), self.assertEqual(sums.add(1), 2)
    def test_c_flaky(self):
        with open(${JSON.stringify(p.path("runs"))}, "a") as file:
            file.write("x")
            self.assertTrue(sums.cached(0) == 2 and file.tell() % 4)
    def test_d(self): self.assertGreater(sums.add(0), 0), sums.cached(0)`,
    });
    const prefix = runner === "pytest" ? "A::" : "A.";
    assert.deepEqual(await mutate("sums.py", ["add", "cached"], ["test_sums.py"]), {
      lines: ["2: Survived", "3: Survived", "n - 1: Killed", "n - 2: Survived"].map((line) => `${line} test_sums.py`),
      unsteady: [`${prefix}test_b_needs_a`, `${prefix}test_c_flaky`],
    });
  });
}
