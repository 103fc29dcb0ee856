// What a test suite asks its judge.
import type { Limits, PairCheck } from "../assertions/pair.js";
import { judgedCriteria } from "../assertions/test-criteria.js";
import type { JudgeSettings } from "../core/ports.js";

export function judgedChecks(suite: { judge: JudgeSettings | undefined }, limits: Limits): PairCheck[] {
  return suite.judge ? judgedCriteria(limits) : [];
}
