// Reports for the tests of the writers, made by the real diff and gate.

import { diffResults } from "../../core/gate/diff.js";
import { buildReport } from "../../core/report.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";

export const result = (id, status = "pass", more = {}) => ({
  suite: "unit",
  case: id,
  assertion: "check",
  kind: "exact",
  status,
  hash: "h",
  ...(status === "unevaluable" && { cause: "stale" }),
  ...more,
});

export const weakening = (id, more = {}) => ({
  suite: "unit",
  case: id,
  assertion: "check",
  kind: "exact",
  change: "regressed",
  from: "pass",
  to: "fail",
  message: "the baseline accepts a failure",
  findings: [],
  ...more,
});

export function reportOf(results, { before = [], weakenings = undefined, ...more } = {}) {
  return buildReport({
    results,
    diff: diffResults(before.map(baselineEntry), results),
    notes: [],
    policy: {},
    suites: [{ name: "unit", file: "unit.suite.json" }],
    ...(weakenings && { base: { ref: "main", weakenings } }),
    ...more,
  });
}

export const many = (length, make) => Array.from({ length }, (_, n) => make(String(n).padStart(5, "0")));

export const HOSTILE = [
  "=1+1",
  "@octocat #12 GH-3 :smile: $x$ deadbeef0",
  '<img src=x onerror="a()"> </details> <!-- ]]> &amp;',
  "![a](https://example.test/a.png) [b](c) www.example.test a@example.test",
  "` `` ``` **b** _i_ ~~s~~ | \\",
  "a\n::error::b\r\n  ::add-mask::c ##[error]d %0A",
  "\u0000\u001b[31m\u0085\u202e\uffff",
  "\ud800 lone \udc00 😀",
  "_x0041_ _x005F_ {0}",
  " 007 ",
  "1. one",
  "---",
];

/** Each text in every place that a user's text can reach. */
export function hostileReport() {
  const failures = HOSTILE.map((text) =>
    result(text, "fail", {
      suite: text,
      assertion: text,
      message: text,
      reason: text,
      findings: [{ id: text, file: text, line: 3, message: text, diff: [`- ${text}`, text] }],
    }),
  );
  return reportOf([...failures, ...HOSTILE.map((text) => result(text, "fail", { waived: text }))], {
    weakenings: HOSTILE.map((text) =>
      weakening(text, { assertion: "gone", change: "removed", to: undefined, message: text, reason: text }),
    ),
    notes: HOSTILE.map((text) => ({ suite: text, message: text })),
    suites: HOSTILE.map((text) => ({ name: text, file: text })),
  });
}
