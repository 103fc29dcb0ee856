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

  /** Mutates the named functions, and gives a line for each mutant. It watches all functions, and `lazy.py`. */
  async function mutate(source, names, tests) {
    const at = positionsIn(p.read(source));
    const rangeOf = ({ start, end }) => ({ start: at(start), end: at(end) });
    const { functions } = outlineOf(p.read(source), source);
    const regions = functions.map(({ name, span }) => ({
      range: rangeOf(span),
      ...(names.includes(name) && { tests: tests.map(p.path) }),
    }));
    const request = { source: p.path(source), regions };
    const watched = [
      ...functions.map(({ name, span, body }) => ({
        name,
        file: request.source,
        function: { range: rangeOf(span), body: rangeOf(body) },
      })),
      { name: "lazy.py", file: p.path("lazy.py") },
    ];
    const options = { needed: [], watched, onProgress() {} };
    const { mutants, unsteady } = await tools.mutate(job(...tests), [request], options);
    const detours = mutants.get(request.source).map(({ replacement, status, entered }) => {
      const places = entered[p.path(tests[0])]?.map((index) => watched[index].name) ?? ["unwatched"];
      return [`${replacement}: ${status}`, ...places.filter((name) => !names.includes(name))].join(" ");
    });
    const lines = mutants.get(request.source).map(({ replacement, status, detectedBy, executedBy }) => {
      const files = (detectedBy ? [detectedBy] : (executedBy ?? [])).map((file) => file.slice(root.length + 1));
      return `${replacement}: ${[status, ...files].join(" ")}`;
    });
    return { results: { lines: lines.sort(), unsteady: [...unsteady.values()].flat().sort() }, detours };
  }
  return { p, tools, job, reach, mutate };
}

const withoutTakes = (inputs) => inputs.filter((name) => !name.startsWith("takes:"));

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
  assert.deepEqual(withoutTakes(inputs.own), ["file:rates.json", "code:plugin.py", "code:tool.py", "list:test_cart.*"]);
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

const ON_C_THREAD = `import ctypes
def on_c_thread(function):
    start, thread = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: function()), ctypes.c_void_p()
    ctypes.CDLL(None).pthread_create(ctypes.byref(thread), None, start, None)
    ctypes.CDLL(None).pthread_join(thread, None)
`;
const CASE = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n";

test("reach sees what runs on a thread of C, and what C reads, lists or Python only looks for", async (t) => {
  const data = ["by-c.bin", "by-cat.txt", "updated.json", "present.txt", "unread.txt", "parts/one.bin"];
  const { p, tools, reach } = await open(
    t,
    {
      "cart.py": CART,
      "native.py": ON_C_THREAD,
      ".python-version": "3",
      "test_fakes.py": "class Fake(dict): ...",
      ...Object.fromEntries(data.map((path) => [`store/${path}`, "1"])),
      "test_thread.py": `import cart, native\n${CASE}        native.on_c_thread(cart.short)`,
      "test_data.py": `import ctypes, os, pathlib, subprocess\n${CASE}
        libc, path = ctypes.CDLL(None), lambda name: "sto" + "re/" + name
        libc.opendir.restype = ctypes.c_void_p
        libc.read(libc.open(path("by-c.bin").encode(), 0), ctypes.create_string_buffer(1), 1)
        libc.readdir(ctypes.c_void_p(libc.opendir(path("parts").encode())))
        subprocess.run(["sh", "-c", "cat sto*/by-cat.*"], check=True)
        open(path("updated.json"), "r+").close()
        assert pathlib.Path(path("present.txt")).exists() and not os.path.exists(path("absent.txt"))`,
    },
    "unittest",
  );
  const { loaded } = await reach("test_thread.py");
  assert.deepEqual([loaded.has(p.path("cart.py")), loaded.get(p.path("cart.py"))], [true, undefined]);

  const { facts, inputs } = await reach("test_data.py");
  assert.deepEqual(facts.failures, []);
  assert.ok(inputs.installed.includes("file:.python-version"));
  assert.equal((await reach("test_fakes.py")).isLeftOut, true);
  assert.deepEqual(withoutTakes(inputs.own).sort(), [
    ...["entries:store/parts", "exists:store/absent.txt", "exists:store/present.txt"],
    ...["file:store/by-c.bin", "file:store/by-cat.txt", "file:store/updated.json", "list:test_data.*"],
  ]);
  assert.deepEqual(
    ["absent", "present"].map((name) => tools.rehash(`exists:store/${name}.txt`)),
    ["no", "yes"],
  );
});

const DETOURS = `import os, subprocess, sys, native
def route():
    take(10), take(20), take(30), take(40), take(50), take(60), take(70)
def shrink():
    return take(
        81,
    ) if ARMED else dict(
        a=None,
        b=None,
    )
def fails(): raise ValueError
def crashes():
    """It leaves no time to write a report."""
    os.kill(os.getpid(), 9)
def hangs():
    while True: pass
def threaded(): pass
def in_child(): pass
def idle(): pass
def child(**options):
    subprocess.run([sys.executable, "-c", "import detours; detours.in_child()"], check=True, **options)
ARMED = False
WAYS = {
    11: fails, 21: crashes, 31: hangs, 41: lambda: native.on_c_thread(threaded), 51: child,
    61: lambda: __import__("lazy"), 71: lambda: child(env={}),
}
take = lambda way: WAYS.get(way, int)()
`;

test("a mutant's run says what it entered, however it ends and wherever that ran", async (t) => {
  const files = { "detours.py": DETOURS, "native.py": ON_C_THREAD, "lazy.py": "" };
  const { p, mutate } = await open(t, files, "unittest");
  p.write({
    "test_route.py": `import detours\n${CASE}        detours.route()`,
    // A function that runs at import is tried in a new import, where the mutant moves the lines below it.
    "test_shrink.py": `import detours\nif len(detours.shrink() or "") < 2: detours.idle()\n${CASE}        pass`,
    "test_code.py": `import detours\n${CASE}        assert detours.shrink() and not detours.idle.__code__.co_names`,
  });
  const { detours } = await mutate("detours.py", ["route"], ["test_route.py"]);
  assert.deepEqual(
    detours.filter((line) => /^\d/.test(line)),
    [
      ...["11: Killed fails", "21: Killed crashes", "31: Timeout hangs", "41: Survived threaded"],
      ...["51: Survived in_child child", "61: Survived lazy.py", "71: Survived unwatched"],
    ],
  );
  const shrunk = await mutate("detours.py", ["shrink"], ["test_shrink.py"]);
  assert.deepEqual([...new Set(shrunk.detours.map((line) => line.replace(/.*: /s, "")))].sort(), [
    "Survived",
    "Survived idle",
  ]);
  // A test that the probes would fail runs without them.
  const plain = await mutate("detours.py", ["shrink"], ["test_code.py"]);
  assert.deepEqual([plain.results.unsteady, plain.detours.filter((line) => !line.endsWith("unwatched"))], [[], []]);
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
  assert.deepEqual((await mutate("sums.py", names, ["test_second.py", "test_first.py"])).results, {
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
    assert.deepEqual((await mutate("sums.py", ["add", "cached"], ["test_sums.py"])).results, {
      lines: ["2: Survived", "3: Survived", "n - 1: Killed", "n - 2: Survived"].map((line) => `${line} test_sums.py`),
      unsteady: [`${prefix}test_b_needs_a`, `${prefix}test_c_flaky`],
    });
  });
}
