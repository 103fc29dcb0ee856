import assert from "node:assert/strict";
import { test } from "node:test";
import { importResolver, locateName } from "./resolve.js";

/** Gives the files that the tracer and the static criteria each find for a dotted name in `tests/test_a.py`. */
function lookUp(files, dotted) {
  const namesIn = (folder) =>
    new Set(files.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length).split("/")[0]));
  const resolveImport = importResolver({ namesIn, all: () => files, homeOf: () => "" });
  const module = dotted.replace(/^\.+/, "");
  const imported = { module, level: dotted.length - module.length, names: [] };
  return {
    traced: resolveImport(imported, "tests/test_a.py").flatMap((found) => found.files),
    located: locateName((path) => files.includes(path), dotted, "tests/test_a.py"),
  };
}

for (const [name, files, dotted, traced, located] of [
  [
    "a name ends inside a module",
    ["shop/__init__.py", "shop/cart.py"],
    "shop.cart.total",
    ["shop/__init__.py", "shop/cart.py"],
    { path: "shop/cart.py", rest: ["total"] },
  ],
  [
    "a package comes before a module",
    ["shop.py", "shop/__init__.py"],
    "shop",
    ["shop/__init__.py"],
    { path: "shop/__init__.py", rest: [] },
  ],
  [
    "a module comes before a plain folder",
    ["shop.py", "shop/cart.py"],
    "shop.cart",
    ["shop.py"],
    { path: "shop.py", rest: ["cart"] },
  ],
  [
    "a plain folder below src is entered",
    ["src/shop/cart.py"],
    "shop.cart",
    ["src/shop/cart.py"],
    { path: "src/shop/cart.py", rest: [] },
  ],
  [
    "a relative name may lie in the package itself",
    ["tests/__init__.py"],
    ".check",
    ["tests/__init__.py"],
    { path: "tests/__init__.py", rest: ["check"] },
  ],
  [
    "the tracer takes both near files, and the criteria the nearest",
    ["a.py", "tests/a.py"],
    "a",
    ["tests/a.py", "a.py"],
    { path: "tests/a.py", rest: [] },
  ],
  ["only the tracer looks all over the project", ["lib/cart.py"], "cart", ["lib/cart.py"], undefined],
  ["an installed package leads to no file", ["cart.py"], "requests.api", [], undefined],
]) {
  test(name, () => assert.deepEqual(lookUp(files, dotted), { traced, located }));
}
