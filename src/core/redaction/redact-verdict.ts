// Redacts a verdict before it becomes a result, since its messages may quote the evidence.

import { memoize, withLazy } from "../basics/memo.js";
import { type Finding, isUnevaluable, type Verdict } from "../verdict.js";
import type { Redactor } from "./redact.js";

/** Redacts every text of a verdict. A verdict with no text, as most passes are, is not copied. */
export function redactVerdict(verdict: Verdict, redactor: Redactor): Verdict {
  if (isUnevaluable(verdict)) return { ...verdict, message: redactor.text(verdict.message) };
  const { message, reason, findings, unsteady } = verdict;
  if ((message ?? reason ?? findings ?? unsteady) === undefined) return verdict;
  // The findings of a source repeat their messages, functions and lines.
  const text = findings ? memoize(redactor.text) : redactor.text;
  const redactFinding = (finding: Finding): Finding => ({
    ...finding,
    message: text(finding.message),
    ...(finding.function !== undefined && { function: text(finding.function) }),
    ...(finding.diff && { diff: finding.diff.map((line) => text(line)) }),
  });
  // A large suite has thousands of known survivors that no report prints, so their words wait until they are read.
  const redactSurvivor = (finding: Finding): Finding =>
    withLazy(finding, {
      message: () => text(finding.message),
      function: () => finding.function && text(finding.function),
      diff: () => finding.diff?.map((line) => text(line)),
    });
  const redactEach = (finding: Finding): Finding =>
    finding.mutator ? redactSurvivor(finding) : redactFinding(finding);
  return {
    ...verdict,
    ...(message !== undefined && { message: text(message) }),
    ...(reason !== undefined && { reason: text(reason) }),
    ...(unsteady && { unsteady: unsteady.map((test) => text(test)) }),
    ...(findings && { findings: findings.map(redactEach) }),
  };
}
