import assert from "node:assert/strict";
import { test } from "node:test";
import { hostileReport, many, reportOf, result, weakening } from "../e2e/support/sample-reports.js";
import { formatGithub } from "./github.js";
import { formatJunit } from "./junit.js";
import { jsonForLog, textForLog, xmlForLog } from "./log-safety.js";
import { formatSarif } from "./sarif.js";

const runOf = (report, options = {}) => JSON.parse(formatSarif(report, options)).runs[0];
const uriOf = ({ locations }) => locations[0].physicalLocation.artifactLocation.uri;
const [passed, failed] = [{ before: [result("a")] }, { before: [result("a", "fail")] }];
const weakened = { ...failed, weakenings: [weakening("a")] };
const forbidden = { ...weakened, policy: { forbidWeakening: true } };
const inherited = { inherited: true };

for (const [name, now, setting, expected] of [
  ["a pass", result("a"), passed, [undefined, undefined, undefined]],
  ["a regression", result("a", "fail"), passed, ["error", "error", "failure"]],
  ["a removal", undefined, passed, ["error", "error", "failure"]],
  ["a known failure", result("a", "fail"), failed, [undefined, "note", "failure"]],
  ["an advisory regression", result("a", "fail", { advisory: true }), passed, ["warning", "warning", "skipped"]],
  ["a waiver", result("a", "fail", { waived: "why" }), failed, ["notice", "note", "skipped"]],
  ["a stale result", result("a", "unevaluable"), passed, ["error", "error", "error"]],
  [
    "one let through",
    result("a", "unevaluable"),
    { policy: { allowUnevaluable: true } },
    ["warning", "warning", "error"],
  ],
  ["one stale at the base", result("a", "unevaluable", inherited), passed, ["warning", "warning", "skipped"]],
  ["that, and changed", result("a", "unevaluable", { ...inherited, hash: "x" }), passed, ["error", "error", "error"]],
  ["a weakening", result("a", "fail"), weakened, ["warning", "warning", "failure"]],
  ["a weakened pass", result("a"), { ...weakened, ...passed }, ["warning", "warning", "system-out"]],
  ["a forbidden waiver", result("a", "fail", { waived: "why" }), forbidden, ["error", "error", "failure"]],
  ["a forbidden removal", undefined, { ...forbidden, before: [] }, ["error", "error", "failure"]],
]) {
  test(`${name} as an annotation, in SARIF and in JUnit`, () => {
    const report = reportOf(now ? [now] : [], setting);
    const junit = /<(failure|error|skipped|system-out)\b/.exec(formatJunit(report))?.[1];
    assert.deepEqual([/^::(\w+)/.exec(formatGithub(report))?.[1], runOf(report).results[0]?.level, junit], expected);
    if (setting.weakenings)
      for (const format of [formatGithub, formatSarif, formatJunit]) assert.match(format(report), /accepts a failure/);
  });
}

const withFindings = (findings, more = {}) => reportOf([result("a", "fail", { findings })], more);

test("an annotation escapes its properties and its message", () => {
  const report = withFindings([{ id: "x", file: "a,b:%.js", line: 4, message: "100%\n::error::x" }]);
  assert.equal(
    formatGithub(report, { rootPath: "web" }),
    "::error file=web/a%2Cb%3A%25.js,line=4,title=replaygate%3A a › check::100%25 ::error::x%0Aunit › a › check: added: fail\n",
  );
  for (const line of formatGithub(hostileReport()).trimEnd().split("\n"))
    assert.match(line, /^::(?:error|warning|notice) (?:(?:file|line|title)=[^:,]+,?)+::(?:(?!##\[)[^\p{Cc}\p{Cs}])+$/u);
});

test("nine annotations and a count, with weakenings first and every row before a second finding", () => {
  const findings = many(20, (id) => ({ id, message: "m" }));
  const report = reportOf([result("a", "fail", { findings }), ...many(10, (n) => result(`b${n}`, "fail"))], {
    weakenings: [weakening("z")],
    policy: { forbidWeakening: true },
  });
  const lines = formatGithub(report).trimEnd().split("\n");
  assert.deepEqual(
    lines.slice(0, 3).map((line) => /%3A (\w+)/.exec(line)[1]),
    ["z", "a", "b00000"],
  );
  assert.deepEqual([lines.length, /\d+ more errors/.exec(lines[9])[0]], [10, "22 more errors"]);
});

for (const [file, rootPath, uri] of [
  ["src/[id] c#.js", "a b", "a%20b/src/%5Bid%5D%20c%23.js"],
  ["../lib/a.js", "apps/web", "apps/lib/a.js"],
  ["../outside.js", "", "unit.suite.json"],
  ["/etc/a.js", "web", "web/unit.suite.json"],
  [undefined, "web", "web/unit.suite.json"],
]) {
  test(`a finding in ${file} is at ${uri}`, () => {
    assert.deepEqual(runOf(withFindings([{ id: "x", file, message: "m" }]), { rootPath }).results.map(uriOf), [uri]);
  });
}

test("a report that names no suite's file still has locations", () => {
  assert.deepEqual(runOf(withFindings([], { suites: undefined })).results.map(uriOf), [".m2aitestkit"]);
});

test("a fingerprint outlasts a moved line and a new finding beside it", () => {
  const prints = (report) => runOf(report).results.map((each) => each.partialFingerprints.primaryLocationLineHash);
  const old = { id: "old", file: "a.js", line: 1, message: "m" };
  const before = [result("a", "fail", { findings: [old] })];
  const after = prints(
    withFindings(
      [
        { ...old, line: 9, message: "other" },
        { ...old, id: "new" },
      ],
      { before },
    ),
  );
  assert.deepEqual([after[1], new Set(after).size], [...prints(reportOf(before)), 2]);
  assert.equal(new Set(prints(withFindings([old, old]))).size, 2);
});

test("a SARIF message has no link and no placeholder", () => {
  const [{ message }] = runOf(withFindings([{ id: "x", message: "[a](b) \\[c\\](d) {0}" }])).results;
  assert.equal(message.text.split("\n")[0], "\\[a\\](b) \\\\\\[c\\\\\\](d) {{0}}");
});

test("SARIF keeps to GitHub's limit, says so, and keeps the waiver", () => {
  const findings = many(25_000, (id) => ({ id, message: "m" }));
  const run = runOf(reportOf([result("a", "fail", { findings }), result("z", "fail", { waived: "why" })]));
  assert.deepEqual([run.results.length, run.results[0].suppressions[0].justification], [25_000, "why"]);
  assert.match(run.invocations[0].toolExecutionNotifications[0].message.text, /^1 more result not shown/);
});

for (const [text, safe] of [
  ["::error::a\n \t::add-mask::b\r::stop-commands::c", ": :error::a\n \t: :add-mask::b\r: :stop-commands::c"],
  ["\u0085\u200b:\u200d:Error::a", "\u0085\u200b: \u200d:Error::a"],
  ["a ##[error]b ###[group] ##vso[task.complete]", "a ## [error]b ### [group] ##vso [task.complete]"],
  ["::1 and std::vector\n\n", "::1 and std::vector\n\n"],
]) {
  test(`a log line: ${JSON.stringify(text)}`, () => assert.equal(textForLog(text), safe));
}

test("JSON and XML for a log keep their values", () => {
  const json = jsonForLog(JSON.stringify(["##[error]"]));
  assert.deepEqual([json.includes("##["), JSON.parse(json)], [false, ["##[error]"]]);
  assert.equal(xmlForLog("<a>\n::error::##[b</a>"), "<a>\n&#58;:error::##&#91;b</a>");
});
