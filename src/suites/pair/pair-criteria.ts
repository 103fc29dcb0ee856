// Builds the assertions of a test suite from its keys, with the default thresholds and tolerances.

import { combinedScore, type Weights } from "../../assertions/pair/combined-score.js";
import { coverage, type Limits, mutationScore, type Pair, testsPass } from "../../assertions/pair/pair.js";
import { staticCriteria } from "../../assertions/pair/static-criteria.js";
import type { AssertionOn } from "../../core/assertion.js";
import { reject } from "../../core/basics/validate.js";
import { TOP_SCORE } from "../../judges/answer.js";
import { judgedChecks } from "./judged-criteria.js";
import type { CheckedTestSuite } from "./spec.js";

const THRESHOLDS = { mutation: 60, lines: 80, branches: 70, judge: 3 };
const TOLERANCE = { mutation: 2, lines: 2, branches: 2, judge: 1 };

export function testSuiteAssertions(suite: CheckedTestSuite): AssertionOn<Pair>[] {
  const limitsFor = (name: keyof typeof THRESHOLDS, top = 100): Limits => ({
    threshold: (suite.thresholds?.[name] ?? THRESHOLDS[name]) / top,
    tolerance: (suite.tolerance?.[name] ?? TOLERANCE[name]) / top,
    isToleranceGiven: suite.tolerance?.[name] !== undefined,
  });
  const parts = {
    mutation: suite.mutation ? [mutationScore(limitsFor("mutation"), suite.mutation.excludedMutations)] : [],
    coverage: suite.coverage
      ? [coverage("lines", limitsFor("lines")), coverage("branches", limitsFor("branches"))]
      : [],
    judge: judgedChecks(suite, limitsFor("judge", TOP_SCORE)),
  };
  const scoredParts = Object.values(parts).flat();
  const staticChecks: AssertionOn<Pair>[] = staticCriteria(suite.assertionFunctions, suite.blockOn);
  if (scoredParts.length === 0) return [testsPass(), ...staticChecks];
  const weights = suite.weights as Partial<Weights> | undefined;
  if (Object.entries(parts).every(([part, checks]) => checks.length === 0 || weights?.[part as keyof Weights] === 0)) {
    reject("weights", "are 0 for every part that is measured. Give one a weight.");
  }
  const fraction = (value: number | undefined): number | undefined => (value === undefined ? undefined : value / 100);
  const [threshold, tolerance] = [suite.thresholds?.combined, suite.tolerance?.combined].map(fraction);
  const combined = combinedScore(parts, { weights, threshold, tolerance });
  return [testsPass(), ...parts.mutation, ...parts.coverage, ...staticChecks, ...parts.judge, combined];
}
