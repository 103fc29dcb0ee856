import assert from "node:assert/strict";
import { test } from "node:test";
import { buildReport } from "../core/report.js";
import { many, reportOf, result } from "../e2e/support/sample-reports.js";
import { changedCodeOf } from "./changed-code.js";
import { formatGithub } from "./github.js";
import { formatHtml } from "./html/html.js";
import { formatMarkdown } from "./markdown.js";
import { formatPretty } from "./pretty.js";
import { rowsOf } from "./rows.js";
import { formatSarif } from "./sarif.js";

const ASSERTIONS = { line: "coverage(lines)", branch: "coverage(branches)", mutant: "mutation-score" };
const IN_TOTAL = { function: "total", test: "test/cart.test.js" };

const gap = (line, more = {}) => ({ id: `l${line}`, line, message: "not run", inMessage: true, ...IN_TOTAL, ...more });
const survivor = (line, mutator, more = {}) => ({
  ...{ id: `${mutator}${line}`, line, mutator, message: `${mutator} survived`, ...IN_TOTAL, ...more },
});

/** A passing result with its diff entry. `lost` are findings in code that has not changed. */
function edit(unit, found, { file = "src/cart.js", blocks = false, lost = [] } = {}) {
  const [findings, losses] = [found, lost].map((some) => some.map((finding) => ({ ...finding, file })));
  const now = result(file, "pass", { assertion: ASSERTIONS[unit], findings: [...losses, ...findings] });
  const entry = {
    ...{ suite: "unit", case: file, assertion: now.assertion, kind: "exact", from: "pass", to: "pass" },
    change: blocks || lost.length > 0 ? "regressed" : "edited",
    findings: [...losses, ...(blocks ? findings : [])],
    ...(found.length > 0 && { changedCode: { unit, sound: 3, total: 3 + findings.length, findings } }),
  };
  return { now, entry };
}

const reportOn = (...edits) =>
  buildReport({ results: edits.map(({ now }) => now), diff: edits.map(({ entry }) => entry), notes: [], policy: {} });
const summaryOf = (...edits) => changedCodeOf(rowsOf(reportOn(...edits)));
const shownIds = (...edits) => summaryOf(...edits).spots.map(({ spot }) => spot.id);

const BOUNDARY = survivor(3, "EqualityOperator", { diff: ["- if (net < 0) {", "+ if (net <= 0) {"] });
const PULL_REQUEST = [
  edit("line", [gap(4), gap(5), gap(6), gap(9)]),
  edit("branch", [gap(5), gap(8), gap(8)]),
  edit("mutant", [survivor(3, "StringLiteral"), BOUNDARY, survivor(5, "BlockStatement")], { blocks: true }),
  edit("mutant", [], { file: "src/money.js", lost: [survivor(1, "ArithmeticOperator", { function: "round" })] }),
];

test("the terminal leads with the changed code, and goes on with what was lost elsewhere", () => {
  assert.equal(
    formatPretty(reportOn(...PULL_REQUEST)).split("\n\nPassed")[0],
    `Changed code: 3 of 7 lines covered, 3 of 6 branches covered, 3 of 6 mutants detected
  ✗ src/cart.js:3  EqualityOperator survived (missed by test/cart.test.js)
        - if (net < 0) {
        + if (net <= 0) {
  ! src/cart.js:4  no test runs lines 4-6, 9 (missed by test/cart.test.js)
  ! src/cart.js:8  no test takes a branch on line 8 (missed by test/cart.test.js)
  and 2 more undetected mutants (--verbose lists them)

Changes that block
  unit › src/cart.js
    ✗ mutation-score [exact]  regressed: the changed code needs more tests
  unit › src/money.js
    ✗ mutation-score [exact]  regressed: the tests miss what they used to catch
        src/money.js:1  ArithmeticOperator survived (missed by test/cart.test.js)`,
  );
});

test("--verbose lists every survivor of the changed code", () => {
  assert.match(formatPretty(reportOn(...PULL_REQUEST), undefined, { verbose: true }), /StringLiteral.*BlockStatement/s);
});

test("changed code comes first in Markdown and HTML, also where nothing blocks", () => {
  const report = reportOn(edit("mutant", [BOUNDARY]));
  assert.equal(report.exitCode, 0);
  assert.match(
    formatMarkdown(report),
    /exit 0\n\n### Changed code\n\n3 of 4 mutants detected\.\n\n- 🔸 `src\/cart\.js:3` .*`test\/cart\.test\.js`\)\n {2}```diff/,
  );
  assert.match(/<section .*?<\/section>/s.exec(formatHtml(report))[0], /Changed code.*cart\.js:3.*missed by test/s);
});

test("annotations and SARIF have the same few findings, each on its lines", () => {
  const report = reportOn(...PULL_REQUEST);
  assert.deepEqual(formatGithub(report).match(/^::.*?(?=,title)/gm), [
    "::error file=src/cart.js,line=3",
    "::error file=src/money.js,line=1",
    "::warning file=src/cart.js,line=4,endLine=6",
    "::warning file=src/cart.js,line=8,endLine=8",
  ]);
  const { results } = JSON.parse(formatSarif(report)).runs[0];
  assert.deepEqual(
    results.map(({ level, locations }) => [level, ...Object.values(locations[0].physicalLocation.region)].join(" ")),
    ["error 3", "warning 4 6", "warning 8 8", "error 1"],
  );
});

for (const [better, worse, more] of [
  ["EqualityOperator", "ConditionalExpression"],
  ["ConditionalExpression", "ArithmeticOperator"],
  ["ArithmeticOperator", "BlockStatement"],
  ["BlockStatement", "StringLiteral"],
  ["operator", "argument.removal"],
  ["argument.removal", "string.wrap"],
  ["StringLiteral", "EqualityOperator", { diff: ["- this.logger.info(a < b);"] }],
]) {
  test(`on one line, ${better} tells more than ${worse}${more ? " in a call to a log" : ""}`, () => {
    assert.deepEqual(shownIds(edit("mutant", [survivor(1, worse, more), survivor(1, better)])), [`${better}1`]);
  });
}

test("a handful of survivors is shown, and a source that blocks is among them", () => {
  const boundaries = many(30, (line) => survivor(Number(line) + 1, "EqualityOperator"));
  const blocker = edit("mutant", [survivor(1, "StringLiteral")], { file: "src/z.js", blocks: true });
  const { spots, more } = summaryOf(edit("mutant", boundaries), blocker);
  assert.deepEqual([spots.length, spots.at(-1).spot.file, more], [7, "src/z.js", "and 24 more undetected mutants"]);
});

test("uncovered functions beyond ten are counted, and one that no tool counted keeps its message", () => {
  const gaps = many(12, (name) => gap(undefined, { id: name, function: name, message: "no test loads it" }));
  const { spots, more } = summaryOf(edit("line", gaps));
  assert.deepEqual(
    [spots.length, spots[0].spot.message, more],
    [10, "no test loads it", "and 2 more gaps in coverage"],
  );
});

test("one stale test file is one line, however many sources it leaves without a verdict", () => {
  const stale = (id, assertion) =>
    result(id, "unevaluable", { assertion, message: `test/a.js changed. Run: replaygate record --case ${id}` });
  const report = reportOf(many(200, (id) => Object.values(ASSERTIONS).map((each) => stale(id, each))).flat());
  for (const format of [formatPretty, formatMarkdown, formatGithub])
    assert.deepEqual(format(report).match(/(?:\d+ cases: )?`?test\/a\.js/g).length, 1);
  assert.match(formatPretty(report), /unit, 200 cases: test\/a\.js changed\n/);
});

test("a passing run sums up what is not measured, and shows it with the notes", () => {
  const partial = { caveat: true, message: "a caveat", deferred: 3, unsteady: ["test/a.js: waits"] };
  const notes = [{ suite: "unit", message: "97% of the source is gated" }];
  const report = reportOf(
    many(300, (id) => result(id, "pass", partial)),
    { notes },
  );
  const pretty = formatPretty(report);
  assert.ok(pretty.split("\n").length < 15, pretty);
  for (const text of [pretty, formatMarkdown(report).replace(/<details>.*?<\/details>/gs, ""), formatHtml(report)])
    assert.match(text, /900 functions in 300 sources.*1 flaky or order-dependent test.*waits.*97% of the source/s);
});

test("the assertions of a deleted file take one line, and no annotation", () => {
  const diff = many(20, (assertion) => ({
    ...{ suite: "unit", case: "src/old.js", assertion, kind: "exact" },
    ...{ change: "removed", from: "pass", obsolete: true, findings: [] },
  }));
  const report = buildReport({ results: [], diff, notes: [], policy: {} });
  assert.match(
    formatPretty(report),
    /old\.js\n {4}- 20 assertions \[exact\] {2}removed: its source or test file is gone from this case\n\nPASSED/,
  );
  assert.equal(formatGithub(report), "");
});
