// Builds the assertions of a test suite from its keys, with the default thresholds and tolerances.

import { combinedScore, type Weights } from "../../assertions/pair/combined-score.js";
import { coverage } from "../../assertions/pair/coverage.js";
import { mutationScore } from "../../assertions/pair/mutation-score.js";
import { type Limits, type Pair, testsPass } from "../../assertions/pair/pair.js";
import { staticCriteria } from "../../assertions/pair/static-criteria.js";
import type { AssertionOn } from "../../core/assertion.js";
import { reject } from "../../core/basics/validate.js";
import { TOP_SCORE } from "../../judges/answer.js";
import { judgedChecks } from "./judged-criteria.js";
import type { CheckedTestSuite } from "./spec.js";

const THRESHOLDS = { mutation: 60, lines: 80, branches: 70, judge: 3 };
const TOLERANCE = { mutation: 2, lines: 2, branches: 2, judge: 1 };

/** What a case has, which decides the assertions that it gets. */
export interface CaseShape {
  /** It is a source, and not a test file that is named for none. */
  isSource: boolean;
  /** Test files are gated under it. */
  hasTests: boolean;
  /** There are tests for the judge to read. */
  isJudged: boolean;
}

/** Gives a function from a case's shape to its assertions. Cases share the assertions that they have in common. */
export function testSuiteAssertions(suite: CheckedTestSuite): (shape: CaseShape) => AssertionOn<Pair>[] {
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
  const passing = testsPass();
  const ofTests = ({ isSource, hasTests }: CaseShape): AssertionOn<Pair>[] =>
    hasTests ? staticChecks.filter(({ id }) => isSource || id !== "no-mocked-subject") : [];
  const testsOnly = (shape: CaseShape): AssertionOn<Pair>[] => (shape.hasTests ? [passing, ...ofTests(shape)] : []);
  if (scoredParts.length === 0) return testsOnly;
  const weights = suite.weights as Partial<Weights> | undefined;
  if (Object.entries(parts).every(([part, checks]) => checks.length === 0 || weights?.[part as keyof Weights] === 0)) {
    reject("weights", "are 0 for every part that is measured. Give one a weight.");
  }
  const fraction = (value: number | undefined): number | undefined => (value === undefined ? undefined : value / 100);
  const [threshold, tolerance] = [suite.thresholds?.combined, suite.tolerance?.combined].map(fraction);
  const combined = combinedScore(parts, { weights, threshold, tolerance });
  // The parameters stay the same, so that a source's first test of its own does not read as a change to the suite.
  const unjudged = {
    ...combinedScore({ ...parts, judge: [] }, { weights, threshold, tolerance }),
    params: combined.params,
  };
  const measures = [...parts.mutation, ...parts.coverage];
  return (shape) => {
    if (!shape.isSource) return testsOnly(shape);
    const judged = shape.isJudged ? [...parts.judge, combined] : measures.length > 0 ? [unjudged] : [];
    return [...(shape.hasTests ? [passing] : []), ...measures, ...ofTests(shape), ...judged];
  };
}
