// These are the small programs that the `reuse` benchmark edits. Each is made so that an edit elsewhere decides whether
// a mutant is detected, which is where a kept result goes wrong. They have no loops and little top-level code, because
// mutants that hang or that need a new process cost the most.

/** Gives the first text while the named edit is not made, and the second while it is. */
export type Choose = (edit: `${string}: ${string}`, before: string, after: string) => string;

/** A part gives its files by path, and an empty file does not exist. Its tests pass with any set of its edits. */
export type Part = (choose: Choose) => Record<string, string>;

const ASSERT = 'import assert from "node:assert/strict";';

/** No test takes the error path, so only mutants reach `refuse` and `raise`. */
const errors: Part = (choose) => ({
  "src/guard.js": `
export function refuse(reason) {
  ${choose("unreached function: refuse stops raising", "raise(reason);", "void reason;")}
}
function raise(reason) {
  ${choose("unreached function: raise stops throwing", "throw new RangeError(reason);", "return reason;")}
}
export function note() {}
`,
  "src/stock.js": `
import { ${choose("import: another function under the same name", "refuse", "note as refuse")} } from "./guard.js";
const LIMIT = ${choose("constant: the limit leaves the tested value", "10", "20")};
export function take(count) {
  if (count > LIMIT) refuse(count);
  return ${choose("body: the same result by another operator", "count * 2", "count + count")};
}
${choose("export: a function with no test", "", "export function spare() { return 1; }")}
`,
  "test/same.js": `${ASSERT}
export const same = (actual, expected) => ${choose("test helper: it compares less", "assert.equal(actual, expected)", "assert.equal(typeof actual, typeof expected)")};
`,
  "test/stock.test.js": `import { take } from "../src/stock.js";
import { same } from "./same.js";
it("doubles", () => same(take(1), 2));
${choose("test: the one at the limit is deleted", 'it("takes the limit", () => same(take(10), 20));', "")}
`,
  "test/orders.test.js": choose(
    "test file: one is added",
    "",
    `${ASSERT}
import { take } from "../src/stock.js";
it("takes three", () => assert.equal(take(3), 6));
`,
  ),
});

/** Mutants reach methods that no test calls, also by a getter and by a conversion, and a subclass may override them. */
const classes: Part = (choose) => ({
  "src/shape.js": `
export class Shape {
  constructor(side) { this.side = side; }
  area() { return this.side === null ? this.unknown() : this.side * this.side; }
  unknown() { return ${choose("unreached function: a method returns the tested value", "0", "9")}; }
  corners() { return this.side !== 0 ? 4 : this.fallback; }
  get fallback() { return ${choose("unreached function: a getter returns the tested value", "0", "4")}; }
  width() { return this.side === undefined ? Number(this) : this.side; }
}
export class Tile extends Shape {
  get fallback() { return 4; }
}
`,
  "src/square.js": `
import { Shape, Tile } from "./shape.js";
export class Square extends ${choose("class: another base class", "Shape", "Tile")} {
  ${choose("override: of a method that only a mutant calls", "", "unknown() { return 9; }")}
  ${choose("override: of a method that the test calls", "", "corners() { return 4; }")}
  ${choose("override: of the conversion to a number", "", "valueOf() { return 3; }")}
}
`,
  "test/square.test.js": `${ASSERT}
import { Square } from "../src/square.js";
it("has an area", () => assert.${choose("test: an assertion is weakened", "equal(new Square(3).area(), 9)", "ok(new Square(3).area() >= 0)")});
it("has corners", () => assert.equal(new Square(3).corners(), 4));
it("has a width", () => assert.equal(new Square(3).width(), 3));
`,
});

/** A CommonJS table of handlers is indexed by a computed key, and another file adds to it when it loads. */
const table: Part = (choose) => ({
  "src/handlers.cjs": `
const handlers = {
  add(a, b) { return a + b; },
  other(a${choose("unreached function: a handler agrees on the tested values", ") { return a", ", b) { return a * b")}; },
  ${choose("table: a new handler that only a mutant finds", "", '""() { return 4; },')}
};
module.exports = { handlers };
`,
  "src/plugin.cjs": `
const { handlers } = require("./handlers.cjs");
handlers.${choose("top-level effect: it replaces a handler", "plus", "other")} = handlers.add;
`,
  "src/apply.cjs": `
const { handlers } = require("./handlers.cjs");
${choose("import: a file with an effect is no longer loaded", 'require("./plugin.cjs");', "")}
exports.apply = function apply(sign, a, b) {
  ${choose("comment: one is added", "", "// Unknown signs have a handler too.")}
  return handlers[sign === "+" ? "add" : "other"](a, b);
};
`,
  "test/sum.json": choose("test data: values that tell less", "[2, 2, 4]", "[4, 0, 4]"),
  "test/apply.test.cjs": `const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { apply } = require("../src/apply.cjs");
const [a, b, sum] = JSON.parse(readFileSync(join(__dirname, "sum.json"), "utf8"));
it("adds", () => assert.equal(apply("+", a, b), sum));
${choose("test: one is added", "", 'it("adds others", () => assert.equal(apply("+", 1, 5), 6));')}
`,
});

/** Two tests that are named by feature share a barrel, and a callee or a caller can hide a mutant. */
const barrel: Part = (choose) => {
  const isMoved = choose("move: a function goes to another file", "", "moved") !== "";
  const net = `export function net(price, off) {
  return price - off;
}`;
  return {
    "src/index.js": `
export * from "./price.js";
export * from "./money.js";
${choose("export: the barrel hides a function behind another", "", 'export { net as total } from "./index.js";')}
`,
    "src/money.js": `
export function cap(amount) {
  return ${choose("body: a callee hides its caller's mutant", "amount", "Math.min(amount, 7)")};
}
${isMoved ? net : ""}
`,
    "src/formats.js": `
export function plain(amount) { return String(amount); }
${choose("export: a new one that only a mutant looks up", "", "export function long(amount) { return amount.toFixed(0); }")}
`,
    "src/price.js": `
import * as formats from "./formats.js";
import { cap${isMoved ? ", net" : ""} } from "./money.js";
${isMoved ? "" : net}
export function total(price, off) {
  return cap(${choose("body: a caller stops calling", "net(price, off)", "price - off")});
}
export function isFree(price) {
  return price === 0;
}
export function show(amount, style) {
  return (style === "long" ? formats.long : formats.plain)(amount);
}
`,
    "test/checkout.test.js": `${ASSERT}
import { show, total } from "../src/index.js";
it("takes off", () => assert.equal(total(10, 3), 7));
it${choose("test: one is skipped", "", ".skip")}("shows", () => assert.equal(show(7), "7"));
`,
    "test/discounts.test.js": choose(
      "test file: one of two is deleted",
      `${ASSERT}
import { isFree, net } from "../src/index.js";
it("subtracts nothing", () => assert.equal(net(5, 0), 5));
it("is free", () => assert.ok(isFree(0)));
`,
      "",
    ),
  };
};

export const PARTS: Record<string, Part> = { errors, classes, table, barrel };
