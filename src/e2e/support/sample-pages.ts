// Made-up reports for the tests and the benchmark of the HTML report.

import { diffResults } from "../../core/gate/diff.js";
import { buildReport, type RunReport } from "../../core/report.js";
import type { Result } from "../../core/result.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { KINDS, type Kind } from "../../core/verdict.js";

export function resultOf(fields: Partial<Result>): Result {
  return { suite: "s", case: "c", assertion: "a", kind: "exact", status: "pass", hash: "h", ...fields } as Result;
}

/** Against a baseline in which everything passed. */
export function reportOf(results: Result[], more: Partial<RunReport> = {}): RunReport {
  const baseline = results.flatMap(
    (result) => baselineEntry({ ...result, status: "pass", findings: [] } as Result) ?? [],
  );
  return buildReport({ results, diff: diffResults(baseline, results), notes: [], policy: {}, ...more });
}

/** Ten assertions a case, in five suites. One in `failEvery` fails, and one in ten has a judge's reason of its own. */
export function largeReport(size: number, failEvery: number): RunReport {
  const results = Array.from({ length: size }, (_, n) =>
    resultOf({
      suite: `suite-${Math.floor((n * 5) / size)}`,
      case: `case-${String(Math.floor(n / 10)).padStart(5, "0")}`,
      assertion: `check-${n % 10}`,
      kind: KINDS[(n % 10) % KINDS.length] as Kind,
      ...(n % 10 === 4 && { reason: `Answer ${n} declines the refund politely, and names the policy that applies.` }),
      ...(n % failEvery === failEvery - 1 && { status: "fail", message: `field total${n} is above the maximum` }),
    }),
  );
  return reportOf(results);
}

export const HOSTILE = `</script><!--<script>window.ran=1</script></style></title></pre>"><img src=x onerror=ran=1>&amp;$&\0\u001b\u202e\ud800😀`;

/** A report with `text` wherever a user's text can stand. */
export function reportFullOf(text: string): RunReport {
  const key = { suite: text, case: text };
  const findings = [{ id: text, file: text, line: 1, message: text, diff: [`- ${text}`, `+ ${text}`] }];
  const results = [
    resultOf({ ...key, assertion: text, status: "fail", message: text, reason: text, findings }),
    resultOf({ ...key, assertion: "waived", status: "fail", waived: text }),
  ];
  const weakening = { ...key, assertion: "gone", message: text, reason: text, findings };
  return reportOf(results, {
    notes: [{ suite: text, message: text }],
    base: { ref: text, weakenings: [{ ...weakening, kind: "rule", change: "removed", from: "pass" }] },
    attachments: {
      sources: [{ ...key, file: text, text, uncovered: [1] }],
      outputs: [{ ...key, before: `${text}\n${text} 1`, after: `${text}\n${text} 2` }],
    },
  });
}
