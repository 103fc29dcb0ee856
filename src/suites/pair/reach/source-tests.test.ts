import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { sourceTestsIn } from "./source-tests.js";

const SOURCE = "lib/app.js";
const TOP = { name: "(top level)" };
const GREET = { name: "greet", body: { start: 0, end: 1 } };

/** Makes a passing test file that loads the source. `executes` are functions of the source. */
function ran(path, { executes = [], uses = executes.length > 0, ...more } = {}) {
  return {
    path,
    launch: { home: "/shop" },
    record: { passed: 1, failures: [] },
    executed: new Map(executes.length > 0 ? [[SOURCE, new Map(executes.map((name) => [name, ""]))]] : []),
    measured: new Set([SOURCE]),
    whole: [path],
    dependsOn: () => uses,
    ...more,
  };
}

const read = () => ({ units: () => [TOP, GREET] });
const testsOf = (all, named = []) => sourceTestsIn({ root: "/shop", read }, all)(SOURCE, named);
const paths = (tests) => tests.map(({ path }) => path);

describe("the tests of a source", () => {
  const all = [
    ran("barrel"),
    ran("broad", { executes: ["greet", "part"] }),
    ran("constant", { uses: true }),
    ran("named"),
    ran("narrow", { executes: ["part"] }),
    ran("unmeasured", { measured: new Set(), whole: [SOURCE] }),
  ];

  test("come in the order: named for it, executing the least, and only loading it", () => {
    const expected = ["named", "unmeasured", "narrow", "broad", "barrel", "constant"];
    assert.deepEqual(paths(testsOf(all, ["named"]).loaders), expected);
  });

  test("execute a function if they ran it or were not measured", () => {
    assert.deepEqual(paths(testsOf(all).executing(GREET)), ["unmeasured", "broad"]);
  });

  test("meet the top level's mutants unless they depend on none of its code", () => {
    assert.deepEqual(paths(testsOf(all).affected(TOP)), ["unmeasured", "narrow", "broad", "constant"]);
  });

  test("include one for the top level's mutants even if none depends on its code", () => {
    assert.deepEqual(paths(testsOf([ran("a"), ran("b")]).affected(TOP)), ["a"]);
  });

  test("include another package's that execute it, after its own", () => {
    const record = { passed: 1, failures: [], siblings: ["lib"] };
    const launch = { home: "/shop/web" };
    const sibling = ran("sibling", { executes: ["greet"], launch, record });
    const unrun = { path: "unrun", launch, verdict: {}, mayLoad: () => [SOURCE] };
    const lent = testsOf([sibling, unrun, ran("barrel")]);
    assert.deepEqual([paths(lent.loaders), paths(lent.unrun)], [["sibling", "barrel"], ["unrun"]]);
    const own = testsOf([sibling, unrun, ran("own", { executes: ["greet", "part"] })]);
    assert.deepEqual([paths(own.executing(GREET)), paths(own.unrun)], [["own", "sibling"], ["unrun"]]);
    assert.deepEqual(paths(testsOf([ran("idle", { launch, record }), ran("barrel")]).loaders), ["barrel"]);
  });

  test("leave out those that fail, and those of another package that load its build", () => {
    const failing = ran("failing", { executes: ["greet"], record: { passed: 1, failures: [{ name: "greets" }] } });
    const tests = testsOf([failing, ran("outside", { executes: ["greet"], launch: { home: "/shop/docs" } })]);
    assert.deepEqual([tests.loaders, tests.isExecuted, paths(tests.failing)], [[], false, ["failing"]]);
  });
});
