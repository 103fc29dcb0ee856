import assert from "node:assert/strict";
import { test } from "node:test";
import { profileFacts } from "../../assertions/pair/facts.js";
import { profileLines } from "../profile.js";
import { PYTHON } from "./language.js";

const profileOf = (text) => PYTHON.profile(text, "a.py");

const SOURCE = `import os, requests as web
from datetime import datetime
from random import Random

@cached
async def price(item, *, rng: Random = None):
    if not item or item.gone:
        raise ValueError("gone")
    return web.get(os.environ["SHOP_URL"], [a for a in item if a])

class Cart:
    def add(self, item):
        try:
            raise KeyError(item)
        except KeyError:
            raise

    def _stamp(self, open):
        match open():
            case 1: return datetime.now()
            case _: return sorted(self.path.read_text(), key=lambda a: 1 if a else 2)
`;

test("the profile of a Python source", () => {
  assert.deepEqual(profileLines(profileOf(SOURCE)), [
    "Archetype: io",
    "Basis paths (tests to expect): 9",
    "Functions:",
    "  price, line 6: exported, async, 2 parameters, complexity 5",
    "  Cart.add, line 12: exported, 1 parameter, complexity 2",
    "  Cart._stamp, line 18: 1 parameter, complexity 2",
    "  (anonymous), line 21: 1 parameter, complexity 2",
    "Errors:",
    "  price, line 8: throws ValueError",
    "  Cart.add, line 14: throws KeyError, and catches it",
    "  Cart.add, line 16: throws a value of unknown class",
    "Side effects:",
    "  network: requests.get (line 9)",
    "  environment: os.environ.SHOP_URL (line 9)",
    "  clock: datetime.datetime.now (line 20)",
    "  files: pathlib.Path.read_text (line 21)",
  ]);
});

test("the archetypes of Python, and what __all__ exports", () => {
  for (const [text, archetype, exported = ""] of [
    ["class A(Protocol):\n def f(self) -> int: ...\ntype B = int", "types"],
    ['"""Doc."""\nfrom .a import b\n__all__ = ["b"]', "barrel"],
    ["class A:\n def __init__(self): pass", "class", "A.__init__"],
    ["import a\na.main()", "script"],
    ["A = 1", "constants"],
    ['__all__ = ["_a"]\ndef _a(random): return random.b\ndef b(): pass', "pure-functions", "_a"],
    ["def a(): return open('b')", "io", "a"],
  ]) {
    const profile = profileOf(text);
    const names = profile.functions.filter((each) => each.exported).map(({ name }) => name);
    assert.deepEqual([profile.archetype, names.join()], [archetype, exported], text);
  }
});

test("it grounds the judge, unless the source does not parse", () => {
  assert.match(profileFacts({ path: "a.py", text: SOURCE }).join(" "), /price, line 8: throws ValueError/);
  assert.deepEqual(profileFacts({ path: "a.py", text: "def (" }), []);
});
