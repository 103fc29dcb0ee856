// Compares fairly with a baseline from a release that measured less, as by trying fewer mutants. Today's verdict comes
// with a `narrower` one, which the earlier measure gives on the same evidence, and such a baseline is compared with
// that. So measuring more blocks nothing, and a loss in what was measured before still does.

import type { Accepted, Result } from "../result.js";

/** Gives the result by the measure of the baseline's entry, or nothing if that is today's measure. */
export function byEarlierMeasure(before: Accepted, now: Result): Result | undefined {
  if (now.status === "unevaluable") return undefined;
  const { narrower, score: _score, basis: _basis, findings = [], ...rest } = now;
  if (!narrower || narrower.basis !== before.basis) return undefined;
  return { ...rest, ...narrower, findings: findings.filter(({ wider }) => !wider) };
}
