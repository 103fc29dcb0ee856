import assert from "node:assert/strict";
import { test } from "node:test";
import { pythonImports } from "./imports.js";

const shown = (text) =>
  pythonImports(text)
    .map(({ module, level, names }) => ".".repeat(level) + module + (names.length > 0 ? `:${names}` : ""))
    .join(" ");

test("the imports of a Python file", () => {
  for (const [text, expected] of [
    ["import a, b.c as d, e", "a b.c e"],
    ["\uFEFFfrom a.b import c as d, e\r\nfrom a import *", "a.b:c,e a:*"],
    ["from . import a\nfrom ..b import c\nfrom .... import d\nfrom .import e", ".:a ..b:c ....:d .:e"],
    ["from a import (\n  b,  # import z\n  c as d,\n)\nimport \\\n  e", "a:b,c e"],
    ["def f():\n\tif x: import a; from b import c\n\traise E from e\nimport a", "a b:c"],
    ["x = yield from y; import a", "a"],
    ['"""\nimport a\n"""\n# import b\nx = f"{y["import c"]}"\nimport d', "d"],
    ['importlib.import_module("a.b")\n__import__(name="c")\nimport_module(d)\npytest.importorskip("e")', "a.b c e"],
    ['import_module(".a", __package__)\nimport_module("..b", package="p.q")', ".a ..b p.b"],
    ['pytest_plugins = [\n "a.b",\n "c",\n]\nx = "d"\npytest_plugins += "e,f"', "a.b c e f"],
    ['x = f"{__import__("a").b}"', "a"],
  ])
    assert.equal(shown(text), expected, text);
});

test("a file that does not parse still gives its imports", () => {
  for (const broken of ["x = (", 'x = """', "x = 'a", "  x\n y $ \0", 'f"{', "print 'a'", "(".repeat(5000)]) {
    const found = shown(`import a\n${broken}\nfrom b import c\nimport d\n`).split(" ");
    for (const each of ["a", "b:c", "d"]) assert.ok(found.includes(each), `${each} after ${broken.slice(0, 20)}`);
  }
});
