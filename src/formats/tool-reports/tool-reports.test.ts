import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../../core/basics/sha256.js";
import { embeddedJson } from "../embedded-json.js";
import { readIstanbul } from "./istanbul.js";
import { readLcov } from "./lcov.js";
import { mutationFacts } from "./stryker-report.js";

const mutant = (line, status, more = {}) => ({
  mutatorName: "ArithmeticOperator",
  replacement: "a - b",
  location: { start: { line, column: 3 }, end: { line, column: 8 } },
  status,
  testsCompleted: 1,
  ...more,
});
const factsOf = (source, mutants) => mutationFacts({ sha256 }, { source, mutants }).mutants;
const SOURCE = "f(a + b);\nf(a + b);\n";

test("mutants come in source order, and a time-out is the same as a kill", () => {
  const facts = factsOf(SOURCE, [mutant(2, "Timeout"), mutant(1, "Survived")]);
  assert.deepEqual(facts, factsOf(SOURCE, [mutant(1, "Survived"), mutant(2, "Killed")]));
  assert.deepEqual(
    facts.map(({ at, status }) => `${at} ${status}`),
    ["1:3-1:8 survived", "2:3-2:8 detected"],
  );
});

test("ids are distinct, and survive inserted lines and other line ends", () => {
  const ids = (source, first) =>
    factsOf(source, [mutant(first, "Killed"), mutant(first + 1, "Killed")]).map(({ id }) => id);
  assert.equal(new Set(ids(SOURCE, 1)).size, 2);
  assert.deepEqual(ids(`\n\n\n\n\n${SOURCE}`.replaceAll("\n", "\r\n"), 6), ids(SOURCE, 1));
});

test("a block keeps its id when its body is edited", () => {
  const block = mutant(1, "Killed", {
    replacement: "{}",
    location: { start: { line: 1, column: 5 }, end: { line: 3, column: 2 } },
  });
  assert.equal(factsOf("f() {\n a;\n}", [block])[0].id, factsOf("f() {\n b;\n}", [block])[0].id);
});

test("reports that only look like results are refused", () => {
  assert.throws(() => factsOf(SOURCE, [mutant(1, "Timeout"), mutant(2, "NoCoverage")]), /timed out/);
  assert.throws(() => factsOf(SOURCE, [mutant(1, "Survived", { testsCompleted: 0 })]), /without running a test/);
  assert.throws(() => factsOf(SOURCE, [mutant(1, "Pending")]), /"Pending"/);
  assert.equal(factsOf(SOURCE, [mutant(1, "Survived", { testsCompleted: 0, static: true })])[0].status, "unmeasured");
});

const EXPECTED = {
  lines: { covered: 1, total: 4 },
  missedLines: "2-3,7",
  branches: { covered: 1, total: 3 },
  functions: { covered: 1, total: 2 },
};

test("LCOV", () => {
  const lines =
    "TN: SF:a.js FNF:2 FNH:1 BRDA:1,0,0,4 BRDA:1,0,1,- BRDA:2,1,0,0 DA:1,5 DA:2,0 DA:3,0 DA:7,0,abc end_of_record SF:b/a.js DA:1,1 end_of_record";
  const files = readLcov(lines.replaceAll(" ", "\r\n"));
  assert.deepEqual([...files.keys()], ["a.js", "b/a.js"]);
  assert.deepEqual(files.get("a.js").coverage, EXPECTED);
  assert.throws(() => readLcov("SF:a.js\nDA:1,x\n"), /no number/);
});

test("Istanbul JSON counts a line as covered when any statement on it ran", () => {
  const statementMap = Object.fromEntries([1, 1, 2, 3, 7].map((line, id) => [id, { start: { line } }]));
  const file = { statementMap, s: { 0: 2, 1: 0, 2: 0, 3: 0, 4: 0 }, b: { 0: [1, 0], 1: [0] }, f: { 0: 1, 1: 0 } };
  assert.deepEqual(readIstanbul(JSON.stringify({ "/a.js": file })).get("/a.js").coverage, {
    ...EXPECTED,
    statements: { covered: 1, total: 5 },
  });
  assert.throws(() => readIstanbul('{"total":{}}'), /not in Istanbul/);
});

test("JSON in prose", () => {
  assert.deepEqual(embeddedJson('see {this} [x] {"a":"}"} and [1, 2]. {"cut": {"b":1}'), [{ a: "}" }, [1, 2]]);
});

test("a mutant keeps its kin under other quotes and spaces", () => {
  const kin = (source, column) =>
    factsOf(source, [
      mutant(1, "Killed", { location: { start: { line: 1, column: 1 }, end: { line: 1, column } } }),
    ])[0].id.split("~")[1];
  assert.equal(kin('a + "b"', 8), kin("a+'b'", 6));
  assert.notEqual(kin('a + "b"', 8), kin('a + "c"', 8));
});

test("LCOV and Istanbul count branches and functions on the lines where they start", () => {
  const lcov = "SF:a FN:1,f FN:2,f FNDA:3,f FNDA:0,f BRDA:2,0,0,4 BRDA:2,0,1,- DA:1,3 end_of_record";
  const expected = (more) =>
    new Map([
      [1, { isCovered: true, functions: { covered: 1, total: 1 }, ...more }],
      [2, { branches: { covered: 1, total: 2 }, functions: { covered: 0, total: 1 } }],
    ]);
  assert.deepEqual(readLcov(lcov.replaceAll(" ", "\n")).get("a").lines, expected({}));
  const at = (line) => ({ loc: { start: { line } } });
  const maps = { statementMap: { 0: at(1).loc }, branchMap: { 0: at(2) }, fnMap: { 0: at(1), 1: at(2) } };
  const report = JSON.stringify({ a: { ...maps, s: { 0: 3 }, b: { 0: [4, 0] }, f: { 0: 3, 1: 0 } } });
  assert.deepEqual(readIstanbul(report).get("a").lines, expected({ statements: { covered: 1, total: 1 } }));
});
