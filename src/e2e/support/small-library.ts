// A project with one pair that node:test can record without Stryker.
import { project } from "./project.js";

export const CART = `import { round } from "./money.js";
export function total(net, member) {
  if (net < 0) {
    throw new RangeError("negative");
  }
  return round(member ? net - 1 : net);
}
`;

export const CART_TEST = `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/cart.js";
test("members pay less", () => assert.deepStrictEqual([total(5, true), total(0, false)], [4, 0]));
`;

export function smallLibrary(t, suite = {}, files = {}) {
  return project(t, {
    "package.json": { type: "module" },
    "src/cart.js": CART,
    "src/money.js": "export const round = (n) => Math.round(n);\n",
    "test/cart.test.js": CART_TEST,
    "unit.suite.json": { name: "unit", pairs: "auto", mutation: false, advisory: ["heuristic"], ...suite },
    ...files,
  });
}

/** A library whose one pair is measured as a whole, because a command writes its coverage. Its inputs are traced. */
export function wholeLibrary(t, suite = {}, files = {}) {
  const coverage = { command: "node cover.cjs", report: "lcov.info" };
  const lcov = JSON.stringify("SF:src/cart.js\nDA:2,1\nBRDA:3,0,0,1\nend_of_record\n");
  return smallLibrary(
    t,
    { pairs: { "src/cart.js": "test/cart.test.js" }, coverage, ...suite },
    { "cover.cjs": `require("fs").writeFileSync("lcov.info", ${lcov});`, ...files },
  );
}

/** A mutation-testing report on the cart, with one mutant for each status. The second is `net - 1` → `net + 1`. */
export function cartReport(statuses, { source = CART, path = "src/cart.js", ...more } = {}) {
  const at = (line, column, endColumn) => ({ start: { line, column }, end: { line, column: endColumn } });
  const mutants = [
    { mutatorName: "EqualityOperator", replacement: "net <= 0", location: at(3, 7, 14) },
    { mutatorName: "ArithmeticOperator", replacement: "net + 1", location: at(6, 25, 32) },
  ].map((mutant, index) => ({ ...mutant, id: String(index), status: statuses[index] }));
  return { schemaVersion: "2", files: { [path]: { language: "javascript", source, mutants } }, ...more };
}

export const resultNamed = (report, assertion) => report.results.find((result) => result.assertion === assertion);
