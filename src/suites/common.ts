// The keys that every sort of suite has, and the last step of turning any suite into a plan. This file imports nothing
// from Node.

import { dependencies } from "../assertions/judge/code.js";
import { advisorOrNone, judgeSettings, testJudgeSettings } from "../assertions/judge/settings.js";
import { type CriteriaSpec, criteriaSpec } from "../assertions/pair/criteria-spec.js";
import { nameAssertions } from "../core/assertion.js";
import { nameGlob } from "../core/basics/glob.js";
import * as v from "../core/basics/validate.js";
import type { Hashes } from "../core/call.js";
import { type Prices, pricesValidator } from "../core/cost/prices.js";
import type { Gathered } from "../core/evaluate.js";
import { isMetric, METRICS_CASE, metricId } from "../core/gate/metric.js";
import type { Excuses, Metric, Plan, PlannedCase, Waiver } from "../core/plan.js";
import type { Ports } from "../core/ports.js";
import { firstRevisionId, type Redactor } from "../core/redaction/redact.js";
import { withSafeTags, withTodaysExcuses } from "../core/store/former-names.js";
import { KINDS } from "../core/verdict.js";
import type { JudgeSettings, TestJudgeSettings } from "../judges/providers.js";
import { requireMatch } from "./known-names.js";
import { type MetricSpec, metricSpecs, planMetrics } from "./metric-spec.js";

export interface SuiteBase {
  /** The name is unique in the project. It names the suite's files in the store. */
  name: string;
  description?: string;
  tags?: readonly string[];
  /** Globs from the project's root. A change to a file that matches makes the recordings stale. */
  dependsOn?: readonly string[];
  judge?: TestJudgeSettings & {
    /** A test suite's own criteria, which replace the built-in ones: a list, or the path of a JSON or YAML file. */
    criteria?: string | CriteriaSpec;
  };
  /** What a million tokens of each model cost, or the path of a JSON or YAML file that says so. */
  prices?: Prices | string;
  /** Kinds or ids of assertions that report and never block. */
  advisory?: readonly string[];
  waive?: readonly Waiver[];
  /** Numbers that are measured over all cases, by name. Each is compared with its own history. */
  metrics?: Readonly<Record<string, MetricSpec>>;
  /**
   * `patterns` are further things to hide, each under the name for its marker. `allow` is text that is never hidden.
   */
  redact?: { patterns?: Readonly<Record<string, v.Pattern>>; allow?: readonly v.Pattern[] };
}

const markerPatterns = v.refine(v.mapOf(v.regex), (patterns, where) => {
  const bad = Object.keys(patterns).find((name) => !/^[\w-]{1,40}$/.test(name));
  return bad === undefined
    ? patterns
    : v.reject(where, `has the name "${bad}". Use up to 40 letters, digits and hyphens.`);
});

/** The loader reads the file of a path before the suite is checked, so only the schema knows of paths. */
const orFilePath = <T>(description: string, check: v.Validator<T>): v.Validator<T | undefined> =>
  v.optional(v.withSchema({ description, anyOf: [v.text, check] }, check));

const criteria = orFilePath(
  "In place of the built-in criteria: a list, or the path of a JSON or YAML file.",
  criteriaSpec,
);

/** The `judge` of a test suite. */
const judgeWithCriteria = v.withSchema(
  {
    ...judgeSettings.schema,
    definition: "testJudgeSettings",
    properties: {
      ...judgeSettings.schema?.properties,
      advisor: v.described(
        "A command whose facts ground the prompt in place of the source's profile, or false for neither.",
        advisorOrNone,
      ),
      criteria,
    },
  },
  (value, where) => {
    const { criteria: given, ...settings } = v.record(value, where);
    return { ...testJudgeSettings(settings, where), criteria: criteria(given, `${where}.criteria`) };
  },
);

/** The suite under which `assertOutput` keeps its recordings. */
export const ASSERT_OUTPUT = "assertOutput";

export const COMMON_MEMBERS = {
  $schema: v.optional(v.anyText),
  name: v.described("Unique in the project.", v.text),
  description: v.optional(v.anyText),
  tags: v.optional(v.listOf(v.text)),
  dependsOn: v.optional(
    v.described(
      "Globs from the root. A change to a file that matches makes the recordings stale.",
      v.oneOrSome(v.text),
    ),
  ),
  judge: v.optional(judgeWithCriteria),
  prices: orFilePath(
    "What a million tokens cost, by a model's name or a glob on it. Or the path of a JSON or YAML file with that table.",
    v.named("prices", pricesValidator),
  ),
  advisory: v.optional(v.described("Kinds or ids of assertions that report and never block.", v.listOf(v.text))),
  waive: v.optional(v.listOf(v.shape({ case: v.text, assertion: v.text, reason: v.text }))),
  metrics: v.optional(
    v.described("Numbers over all cases, by name. Each is held to its history.", v.named("metrics", metricSpecs)),
  ),
  redact: v.optional(
    v.shape({
      patterns: v.optional(markerPatterns),
      allow: v.optional(v.listOf(v.either(v.isString, v.anyText, v.regex))),
    }),
  ),
};

type Common = { [K in Exclude<keyof typeof COMMON_MEMBERS, "judge">]: v.Checked<(typeof COMMON_MEMBERS)[K]> } & {
  judge: JudgeSettings | undefined;
};

/** Hashes the files that a suite's `dependsOn` matches, as inputs of its calls. */
export function dependencyInputs(patterns: readonly string[] = [], { files }: Ports): Hashes {
  return Object.fromEntries(dependencies(patterns, { files }).map((path) => [`file:${path}`, files.hash(path)]));
}

/**
 * Rejects an entry of `advisory` or `waive` that matches nothing. It is a typing mistake, or a leftover that would
 * silently excuse some later assertion.
 */
function checkExcuses(
  { advisory, waive }: Excuses,
  planned: readonly PlannedCase[],
  metrics: readonly Metric[],
  redactor: Redactor,
): void {
  if (advisory.length + waive.length === 0) return;
  const cases = planned.map(({ id, assertions }) => ({
    id,
    paths: nameAssertions(assertions, redactor).map(({ path }) => path),
  }));
  if (metrics.length > 0) cases.push({ id: METRICS_CASE, paths: metrics.map(({ rule }) => metricId(rule.name)) });
  const assertionIds = (some: typeof cases): string[] => [...new Set(some.flatMap(({ paths }) => paths))];
  requireMatch("advisory", advisory, [...KINDS, ...assertionIds(cases)], "kind or assertion");
  const caseIds = cases.map(({ id }) => id);
  for (const [index, waiver] of waive.entries()) {
    requireMatch(`waive[${index}].case`, [waiver.case], caseIds, "case");
    const hasCase = nameGlob(waiver.case);
    const ids = assertionIds(cases.filter(({ id }) => hasCase(id)));
    requireMatch(`waive[${index}].assertion`, [waiver.assertion], ids, "assertion of that case");
  }
}

/** Adds the common keys to the parts of a plan that each sort of suite makes, and checks the two against each other. */
export function completePlan<E extends object, S extends Gathered<object>>(
  suite: Common,
  ports: Ports,
  parts: Pick<Plan<E, S>, "sort" | "cases" | "notes" | "redactor" | "hasOwnRedaction" | "timeout" | "gate" | "k">,
): Plan<E, S> {
  if (suite.name === ASSERT_OUTPUT) v.reject("name", `cannot be "${ASSERT_OUTPUT}", which that function uses.`);
  const seen = new Set<string>();
  for (const { id } of parts.cases) {
    if (seen.has(id)) v.reject("", `two cases have the id "${id}". Give each its own.`);
    if (isMetric({ case: id })) v.reject("", `no case can have the id "${id}", under which metrics are reported.`);
    seen.add(id);
  }
  const { judge, prices } = suite;
  const { advisory, waive } = withTodaysExcuses(suite, parts.cases, parts.redactor);
  const metrics = planMetrics(suite.metrics, { ...parts, advisory, waive }, ports);
  checkExcuses({ advisory, waive }, parts.cases, metrics, parts.redactor);
  dependencies(judge?.dependsOn ?? [], ports, "judge.dependsOn");
  const dependsOn = suite.dependsOn && ports.files.glob(suite.dependsOn, true);
  const hasOwnRedaction = parts.hasOwnRedaction || suite.redact?.patterns !== undefined;
  return {
    name: firstRevisionId(suite.name, parts.redactor, ports),
    advisory,
    waive,
    judge,
    prices,
    dependsOn,
    written: suite,
    ...(metrics.length > 0 && { metrics }),
    ...parts,
    cases: parts.cases.map((planned) => withSafeTags(planned, parts.redactor, ports)),
    hasOwnRedaction,
  };
}
