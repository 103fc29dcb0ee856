import assert from "node:assert/strict";
import { test } from "node:test";
import { hostileReport, reportOf, result, weakening } from "../e2e/support/sample-reports.js";
import { formatJson } from "../reports/json.js";
import { readReport } from "./saved-report.js";

const sample = () =>
  reportOf([result("a", "fail"), result("b"), result("c", "unevaluable")], { before: [result("a"), result("d")] });

test("a report comes back with the same bytes, whatever keys it has", () => {
  const { suites: _suites, ...ofLastRelease } = sample();
  const later = { later: 1, shard: { run: "r", count: 2, index: 1, pairings: { run: [], base: [] } }, ...sample() };
  later.results[0] = { future: [1, 0], ...later.results[0] };
  for (const report of [sample(), ofLastRelease, later, hostileReport(), reportOf([])]) {
    const text = formatJson(report);
    assert.equal(formatJson(readReport(text, "r.json")), text);
    assert.equal(formatJson(readReport(`\ufeff${text}`, "r.json")), text);
  }
});

test("a result of the first release needs a recording if its message says how to make one", () => {
  const messages = ["the output call failed: down. Run: replaygate record --case a", "the output call failed: down"];
  const results = messages.map((message, at) => result(`c${at}`, "unevaluable", { cause: "call-failed", message }));
  const read = readReport(formatJson(reportOf(results)), "r.json");
  assert.deepEqual(
    read.results.map(({ needsRecording }) => needsRecording),
    [true, undefined],
  );
});

for (const [text, message] of [
  ["", /r\.json: it is not valid JSON/],
  [formatJson(sample()).slice(0, -9), /not valid JSON/],
  ["null", /not the report of a run/],
  ['{"formatVersion":1,"suite":"a"}', /not the report of a run/],
  ['{"formatVersion":2}', /formatVersion 2.*Upgrade/],
]) {
  test(`a text is refused: ${message}`, () => {
    assert.throws(() => readReport(text, "r.json"), { code: "REPLAYGATE_INPUT", message });
  });
}

const forbidden = { base: { ref: "main", weakenings: [weakening("a")] }, policy: { forbidWeakening: true } };

for (const [edit, message] of [
  [(r) => Object.assign(r, { exitCode: 0 }), /exitCode is 0, and the content gives 1/],
  [(r) => Object.assign(r, { diff: [] }), /exitCode is 1, and the content gives 3/],
  [(r) => Object.assign(r, reportOf([]), forbidden), /exitCode is 0, and the content gives 1/],
  [(r) => Object.assign(r.summary, { fail: 0 }), /summary\.fail is 0, and the results give 1/],
  [(r) => r.results.push(r.results[1]), /results\[3\] repeats/],
  [(r) => r.results.shift(), /diff\[0\] does not fit/],
  [(r) => Object.assign(r.diff[0], { to: "pass" }), /diff\[0\] does not fit/],
  [(r) => delete r.results[2].cause, /results\[2\]\.cause does not fit/],
  [(r) => Object.assign(r.results[0], { kind: "<b>" }), /results\[0\]\.kind cannot be/],
  [(r) => Object.assign(r.results[0], { score: 4 }), /results\[0\]\.score must be/],
  [(r) => Object.assign(r.diff[0], { findings: [{ id: "", message: "", line: "1" }] }), /findings\[0\]\.line must/],
  [(r) => Object.assign(r.policy, { allowUnevaluable: "all" }), /allowUnevaluable must be a list/],
  [(r) => Object.assign(r, { attachments: { outputs: [{ suite: "a", case: "b", after: 1 }] } }), /after must be/],
  [
    (r) => Object.assign(r, { shard: { index: 3, count: 2, run: "r", pairings: { run: [], base: [] } } }),
    /shard must be I\/N/,
  ],
  [(r) => delete r.notes, /notes is missing/],
]) {
  test(`an edited report is refused: ${edit}`, () => {
    const report = sample();
    edit(report);
    assert.throws(() => readReport(formatJson(report), "r.json"), { code: "REPLAYGATE_INPUT", message });
  });
}
