import assert from "node:assert/strict";
import { test } from "node:test";
import { reachable } from "../../../core/basics/reachable.js";
import { pythonOutline } from "./outline.js";

const outline = (text) => pythonOutline(text, "shop/cart.py");

/** What a test depends on if it has this code, loads the source, and executes the source's function `run`. */
function dependencies(source, testCode) {
  const files = [outline(source), pythonOutline(testCode, "tests/test_cart.py")];
  const executed = [...files[0].functions.filter(({ name }) => name === "run"), ...files[1].functions];
  const declarations = files.flatMap((file) => file.declarations);
  const matching = (mention) => declarations.filter(({ name }) => [name, `.${name}`, "*"].includes(mention));
  const starts = [...executed, ...files.map(({ effects }) => effects)].flatMap(({ mentions }) => mentions);
  const closure = reachable(starts, (mention) => matching(mention).flatMap(({ mentions }) => mentions));
  const texts = [...executed, ...[...closure].flatMap(matching), files[0].effects].map(({ text }) => text);
  return [[...new Set(texts)].sort(), files[0].wiring];
}

const RUN = "def run():\n    return 1\n";
const TYPED = 'def run(a: int = 1) -> int:\n    """Runs."""\n    b: int = a\n    return b\n';
const CHILD = "from lib import Base\nclass A(Base):\n    size: int = 1\n    def a(self):\n        return 1\n";

for (const [what, reaches, source, from, to, use = "cart.run()"] of [
  ["an executed body", true, RUN, "1", "2"],
  ["another body", false, `${RUN}def other():\n    return 2\n`, "2", "3\n    if a:\n        b()"],
  ["a new function", false, RUN, /^/, "def new(a=1, b=(2, None)): ...\n"],
  ["a new constant", false, RUN, /^/, "NEW = {'a': [60 * 60, -1]}\n"],
  ["a new plain class", false, RUN, /^/, "class New(ValueError):\n    @property\n    def a(self): ...\n"],
  ["a new cached function", false, `import functools\n${RUN}`, /$/, "@functools.lru_cache(maxsize=1)\ndef f(): ..."],
  ["a new name that hides a built-in one", true, "def run():\n    return len([])\n", /$/, "def len(a): ..."],
  ["a name that is only a local of the function", false, "a = 1\ndef run(a):\n    return a\n", "1", "2"],
  ["a global that the function also assigns", true, "a = 1\ndef run():\n    global a\n    a += 5\n", "1", "2"],
  ["layout and comments", false, "def run():\n    return f('a', 1)\n", "'a', 1", '\n  "a",  # why\n  1,\n'],
  ["indentation that changes a block", true, "def run():\n    if a:\n        b()\n    c()\n", "    c", "        c"],
  ["a constant behind a constant", true, "A = 1\nB = [A]\ndef run():\n    return B\n", "1", "2"],
  ["a constant in an f-string", true, "A = 1\ndef run():\n    return f'{A}'\n", "1", "2"],
  ["a constant in a pattern", true, "class K:\n    A = 1\ndef run(a):\n    match a:\n        case K.A: ...", "1", "2"],
  ["a default value's constant", true, "A = 1\ndef run(a=A):\n    return a\n", "1", "2"],
  ["a constant that moves below its use", true, `A = 1\nsetup()\n${RUN}`, "A = 1\nsetup()", "setup()\nA = 1", "cart.A"],
  ["the loss of a name that a constant needs", true, `A = 1\nB = A\n${RUN}`, "A = 1\n", ""],
  ["the order of two bindings", true, "A = 1\nA = 2\n", "A = 1\nA = 2", "A = 2\nA = 1", "cart.A"],
  ["types", false, TYPED, /: int/g, ": (str | None)"],
  ["types taken away", false, TYPED, /(?::| ->) int/g, ""],
  ["a type with its import", false, TYPED, /^(.*?)int/, "from typing import Optional\n$1Optional[int]"],
  [
    "an import for the type checker",
    false,
    TYPED,
    /^/,
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING: import a\n",
  ],
  ["a misspelt type", true, `def other(a: int): ...\n${RUN}`, "int", "itn"],
  ["a docstring", false, TYPED, "Runs", "Walks"],
  ["a docstring under doctest", true, TYPED, "Runs", "Walks", "doctest.testmod(cart)"],
  ["a docstring that is read", true, TYPED, "Runs", "Walks", "cart.run.__doc__"],
  ["the module's docstring, which is read", true, '"""A."""\ndef run():\n    return __doc__\n', "A.", "B."],
  ["the types of a function that is handed on", true, TYPED, "a: int", "a: str", "Depends(cart.run)"],
  ["the same under another name", true, TYPED, "a: int", "a: str", "from shop.cart import run as go; Depends(go)"],
  ["the types of a class that is handed on", true, "class A:\n    def __init__(s, a: int): ...", "int", "str", "f(A)"],
  ["the types of a route", true, `@app.get('/')\ndef other(a: int):\n    return 1\n`, "int", "str"],
  ["the docstring of a command", true, `@command\ndef other():\n    """A."""\n    return 1\n`, "A.", "B."],
  ["the body of a route", false, `@app.get('/')\ndef other(a: int):\n    return 1\n`, "1", "2"],
  ["the types of an inner route", true, "def run():\n    @app.get('/')\n    def a(b: int): ...\n", "int", "str"],
  ["a decorator that only looks harmless", true, `from .mine import cache\n${RUN}`, /$/, "@cache\ndef f(): ..."],
  ["a default value that is computed", true, `def other(a=f(1)): ...\n${RUN}`, "f(1)", "f(2)"],
  ["the parameters of a function that refused a call", true, "def f(a):\n    return 1", "(a)", "(b)", "cart.f(b=1)"],
  ["a generator that was never started", true, "def f():\n    yield 1", "yield", "return", "cart.f()"],
  ["a field of a model", true, CHILD, "int", "str"],
  ["a new subclass", true, CHILD, /$/, "class B(Base): ..."],
  ["a new method of a class that is not used", false, CHILD, /$/, "    def b(self): ..."],
  ["a new method of a class that is used", true, CHILD, /$/, "    def b(self): ...", "cart.A()"],
  ["a new method that is called", true, CHILD, /$/, "    def b(self): ...", "plugins[0].b()"],
  ["a new subclass of a registry", true, "class A:\n    def __init_subclass__(c): ...\n", /$/, "class B(A): ..."],
  ["a new name in a module that is handed on", true, RUN, /$/, "A = 1", "getattr(cart, name)"],
  ["a new name in a module of which one member is patched", false, RUN, /$/, "A = 1", "patch.object(cart, 'run')"],
  ["a constant that a string names", true, "A = 1", "1", "2", "patch('shop.cart.A')"],
  ["a new name under globals()", true, "def run():\n    return globals()[a]\n", /$/, "A = 1"],
  ["a module's __getattr__", true, RUN, /$/, "def __getattr__(name): ..."],
  ["__all__ under a star import", true, `__all__ = ['run']\nfrom a import *\n${RUN}`, "'run'", ""],
  ["a name that __all__ promises", true, "__all__ = ['A']\nfrom a import *\nA = 1\n", "A = 1", ""],
  ["an import's path", true, `from a import b\n${RUN}`, "from a", "from c"],
  ["a pragma", true, RUN, "return 1", "return 1  # pragma: no cover"],
  ["a pragma that opens a range", true, RUN, /^/, "# pragma: no mutate start\n"],
]) {
  test(`${what} ${reaches ? "reaches" : "does not reach"} the test`, () => {
    const edited = source.replace(from, to);
    assert.notEqual(edited, source);
    const [before, after] = [source, edited].map((text) => dependencies(text, `def test_a():\n    ${use}\n`));
    (reaches ? assert.notDeepEqual : assert.deepEqual)(before, after);
  });
}

const SHAPES = `import a
class Cart:
    @property
    def size(self) -> int:
        """The size."""
        return 1
    @size.setter
    def size(self, to): pass
    def __len__(self): pass
if a:
    async def total():
        def inner(): pass
`;

test("functions have unique names, and spans from their decorators to their ends", () => {
  const { functions, topLevel } = outline(SHAPES);
  const at = ({ start, end }) => SHAPES.slice(start, end);
  assert.deepEqual(
    functions.map(({ name, body }) => `${name}: ${at(body)}`),
    ["Cart.size: return 1", "Cart.size#2: pass", "Cart.__len__: pass", "total: def inner(): pass"],
  );
  assert.equal(functions[0].tokens.map(at).join(" "), "@ property def size ( self ) : return 1");
  assert.equal(topLevel.tokens.map(at).join(" "), "import class Cart : if a :");
});

test("a pragma on a class changes its methods and no other function", () => {
  const [before, after] = [SHAPES, SHAPES.replace("Cart:", "Cart:  # pragma: no cover")].map(outline);
  assert.deepEqual(
    after.functions.map(({ text }, index) => text !== before.functions[index].text),
    [true, true, true, false],
  );
});

test("a file that does not parse has no outline", () => assert.equal(outline("def f(:"), undefined));
