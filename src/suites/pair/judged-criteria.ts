// The criteria that a test suite asks its judge about: the built-in ones, or the suite's own.

import { BUILT_IN_CRITERIA, type Criterion } from "../../assertions/pair/built-in-criteria.js";
import { criteriaSpec } from "../../assertions/pair/criteria-spec.js";
import type { Limits, PairCheck } from "../../assertions/pair/pair.js";
import { criterionCheck } from "../../assertions/pair/test-criteria.js";
import { within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { reject } from "../../core/basics/validate.js";
import type { Ports } from "../../core/ports.js";
import { readData } from "../data-files.js";

/** Where `judge.criteria` is a path, gives the suite with that file's content in its place. */
export function withCriteriaFile(suite: unknown, { root, ports }: { root: string; ports: Ports }): unknown {
  if (!isRecord(suite) || !isRecord(suite.judge) || typeof suite.judge.criteria !== "string") return suite;
  const path = suite.judge.criteria;
  const [file, ...more] = ports.files.glob([path]);
  if (file === undefined || more.length > 0 || !/\.(?:jsonc?|ya?ml)$/i.test(file))
    reject("judge.criteria", `"${path}" must name one JSON or YAML file. Paths start at the project's root.`);
  const criteria = within(file, () => readData(root, file, { id: "name" }));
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
