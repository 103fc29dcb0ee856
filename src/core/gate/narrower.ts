// A release may measure more than the one that wrote a baseline, as by trying more mutants. Its verdict then comes
// with the one that the earlier measure gives on the same evidence, and an old baseline is compared with that. So
// measuring more blocks nothing, and a loss in what was measured before still does.
import type { Accepted, Result } from "../result.js";

/** Gives the result as the baseline's entry was measured, or `undefined` where today's measure is the one to compare. */
export function narrowed(before: Accepted, now: Result): Result | undefined {
  if (now.status === "unevaluable") return undefined;
  const { narrower, score: _score, basis: _basis, findings = [], ...rest } = now;
  if (!narrower || narrower.basis !== before.basis) return undefined;
  return { ...rest, ...narrower, findings: findings.filter(({ wider }) => !wider) };
}
