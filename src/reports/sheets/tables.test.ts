import assert from "node:assert/strict";
import { test } from "node:test";
import { reportOf, result, weakening } from "../../e2e/support/sample-reports.js";
import { sheetsOf, unzip } from "../../e2e/support/unzip.js";
import { zip } from "../../host/zip.js";
import { csvOf } from "./cells.js";
import { formatCsv } from "./csv.js";
import { envelopeXlsx } from "./envelope-xlsx.js";
import { workbookOf } from "./workbook.js";
import { formatXlsx } from "./xlsx.js";

for (const [cell, written] of [
  ["=1+1", "'=1+1"],
  ["  @a", "'  @a"],
  ["＝1", "'＝1"],
  ["\ta", '"\'\ta"'],
  ["-1", "'-1"],
  [-0.5, "-0.5"],
  [0, "0"],
  [null, ""],
  ['a,"b"\n', '"a,""b""\n"'],
  ["\u0000=\ud800😀", "\ufffd=\ufffd😀"],
]) {
  test(`the CSV cell ${JSON.stringify(cell)}`, () => assert.equal(csvOf([[cell]]), `${written}\r\n`));
}

const REPORT = reportOf(
  [
    result("a", "pass", { score: 1 }),
    result("b", "fail", { score: 0, message: "low", findings: [{ id: "x", file: "b.js", line: 2, message: "m" }] }),
    result("c", "pass", { assertion: "judge", score: 0.8 }),
    result("d", "unevaluable", { assertion: "judge" }),
  ],
  { before: [result("b")], weakenings: [weakening("e", { change: "removed", message: "gone", reason: "old" })] },
);

test("the CSV has a row for each assertion, and for what is gone", () => {
  assert.deepEqual(formatCsv(REPORT).split("\r\n"), [
    "suite,case,assertion,kind,status,score,cause,change,from,weakening,blocks,section,message,reason,findings,variant",
    "unit,a,check,exact,pass,1,,added,,,no,passed,,,,",
    'unit,b,check,exact,fail,0,,regressed,pass,,yes,blocking,"1 new finding\nlow",,b.js:2  m,',
    "unit,c,judge,exact,pass,0.8,,added,,,no,passed,,,,",
    "unit,d,judge,exact,unevaluable,,stale,added,,,no,unevaluable,,,,",
    'unit,e,check,exact,gone,,,,,removed,no,weakened,"gone\nreason: old",,,',
    "",
  ]);
});

test("the workbook puts what presses first, and gives no mean over an unevaluable result", () => {
  const { Results, Summary, Criteria } = sheetsOf(zip(formatXlsx(REPORT)));
  assert.deepEqual(
    Results.map((row) => row[1]),
    ["Case", "b", "e", "d", "a", "c"],
  );
  assert.deepEqual(Summary[1], ["Verdict", "BLOCKED: 1 regression"]);
  assert.deepEqual(Criteria.slice(1), [
    ["unit", "check", "exact", 1, 1, 0, 1, 0.5, 0],
    ["unit", "judge", "exact", 1, 0, 1, 0],
  ]);
});

test("a cell that is too long says so, and the 27th column is AA", () => {
  const bytes = zip(
    workbookOf([{ name: "S", rows: [Array(27).fill("t"), ["😀".repeat(20_000), "_x0041_", Number.NaN]] }]),
  );
  const [long, ...rest] = sheetsOf(bytes).S[1];
  assert.ok(long.length <= 32_767);
  assert.match(long, /^(?:😀)+… \(cut/u);
  assert.deepEqual(rest, ["_x005F_x0041_"]);
  assert.match(unzip(bytes)["xl/worksheets/sheet1.xml"], /state="frozen".*r="Z1".*r="AA1"/s);
});

test("evaluate's workbook ranks the pairs, and not one that was not measured", () => {
  const pair = (sourceFile, score, combinedScore) => ({
    sourceFile,
    testFile: "t",
    scores: [{ criterion: "c", analysis_target: "test file", score, reasoning: "why" }],
    combinedScore,
  });
  const evaluations = [pair("a", null), pair("b", 0, 0), pair("c", 4, 80), pair("d", 4, 80)];
  const sheets = sheetsOf(zip(envelopeXlsx({ results: { evaluations, criteriaAverages: {}, metadata: {} } })));
  assert.deepEqual(Object.keys(sheets), ["Test Evaluations", "Summary", "Criteria Details"]);
  assert.deepEqual(sheets.Summary.slice(-4), [
    ["c", 1, 80],
    ["d", 1, 80],
    ["b", 3, 0],
    ["a", "not ranked"],
  ]);
  assert.deepEqual(sheets["Criteria Details"][2], ["c", "test file", "b", "t", 0, "why"]);
});
