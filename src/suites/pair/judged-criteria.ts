// The criteria that a test suite asks its judge about: the built-in ones, or the suite's own.

import { BUILT_IN_CRITERIA, type Criterion } from "../../assertions/pair/built-in-criteria.js";
import { criteriaSpec } from "../../assertions/pair/criteria-spec.js";
import type { Limits, PairCheck } from "../../assertions/pair/pair.js";
import { criterionCheck } from "../../assertions/pair/test-criteria.js";
import { within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { findDataFile, type Project, readData } from "../data-files.js";

/** Where `judge.criteria` is a path, gives the suite with that file's content in its place. */
export function withCriteriaFile(suite: unknown, project: Project): unknown {
  if (!isRecord(suite) || !isRecord(suite.judge) || typeof suite.judge.criteria !== "string") return suite;
  const file = findDataFile(project, suite.judge.criteria, "judge.criteria");
  const criteria = within(file, () => readData(project.root, file, { id: "name" }));
  // The suite's validator checks this again. Checking it here puts the file's name into the error.
  within(file, () => criteriaSpec(criteria, isRecord(criteria) ? "" : "criteria"));
  return { ...suite, judge: { ...suite.judge, criteria } };
}

interface JudgedSuite {
  judge: { criteria: readonly Criterion[] | undefined } | undefined;
  runner?: unknown;
}

export function judgedChecks({ judge, runner }: JudgedSuite, limits: Limits): PairCheck[] {
  const named = typeof runner === "string" ? runner : undefined;
  return judge ? (judge.criteria ?? BUILT_IN_CRITERIA).map((each) => criterionCheck(each, limits, named)) : [];
}
