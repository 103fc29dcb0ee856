import assert from "node:assert/strict";
import { test } from "node:test";
import { allOf, at, custom, diffReports, runSuite } from "../index.js";
import { readsExpected } from "./expected.js";

test("a function reads expected only from its second argument", () => {
  for (const source of [
    "(out, { expected }) => out === expected",
    "async function check({ a, b }, { input, expected: wanted }) {}",
    "(out, facts) => out === facts.expected.total",
    "(out, $) => { const { input, expected } = $; }",
  ])
    assert.equal(readsExpected(source), true, source);
  for (const source of [
    "({ total, expected }) => total === expected",
    "(out, { input }) => { const expected = input; }",
    "(out, facts) => out.expected === facts.input.expected",
    "(out, facts) => { const { expected } = facts.input; }",
    "out => same(out, { expected })",
  ])
    assert.equal(readsExpected(source), false, source);
});

const same = custom("same", (total, { expected }) => total === expected);
const suiteWith = (assertion, expected, total = 5) => ({
  name: "a",
  run: () => ({ total }),
  cases: [{ id: "one", input: 1, expected, assertions: [assertion] }],
});
const reportOn = async (suite, options = { mode: "live" }) => (await runSuite(suite, options)).report;
const verdictsOf = ({ results }) => results.map(({ assertion, status, cause }) => `${assertion} ${cause ?? status}`);

test("a custom check that reads expected takes the place of equals, and any other does not", async () => {
  assert.deepEqual(verdictsOf(await reportOn(suiteWith(at("total", same), 5))), ["at(total,same) pass"]);
  const other = custom("other", () => true);
  assert.deepEqual(verdictsOf(await reportOn(suiteWith(other, 5))).sort(), ["equals(expected) fail", "other pass"]);
});

test("a changed expected shows as a change, also inside a combination", async () => {
  const atMost = allOf([custom("at-most", ({ total }, { expected }) => total <= expected)]);
  const [before, after] = [await reportOn(suiteWith(atMost, 5)), await reportOn(suiteWith(atMost, 50))];
  assert.deepEqual(
    diffReports(before, after).map(({ change }) => change),
    ["changed"],
  );
});

test("a pass on a value that is redacted does not outlive a changed expected", async () => {
  const store = new Map();
  const suite = (expected) => suiteWith(allOf([at("total", same)]), expected, "ann@shop.example");
  await reportOn(suite("ann@shop.example"), { mode: "record", store });
  assert.equal((await reportOn(suite("ann@shop.example"), { store })).results[0].status, "pass");
  assert.equal((await reportOn(suite("bob@shop.example"), { store })).results[0].cause, "stale");
});
