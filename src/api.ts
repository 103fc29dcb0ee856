// The part of the public API that is the same on every platform.

export type { EvalContext } from "./assertions/agent/custom.js";
export type { AssertionSpec } from "./assertions/from-spec.js";
export type { Assertion } from "./assertions/output/output.js";
export * from "./assertions/output/table.js";
export type { Prices } from "./core/cost/prices.js";
export type { Diff, DiffEntry } from "./core/gate/diff.js";
export type { RunReport } from "./core/report.js";
export type { Result } from "./core/result.js";
export type { Cause, Finding, Kind, Status } from "./core/verdict.js";
export type { JudgeSettings } from "./judges/providers.js";
export type { OutputAssertionError } from "./project/library/assert-output.js";
export type { ReplayedOptions } from "./project/library/library.js";
export { diffReports } from "./project/library/run-suite.js";
export { formatPretty } from "./reports/pretty.js";
export { Eval, type EvalOptions, type EvalSpec } from "./suites/agent/builder.js";
export type { MetricContext } from "./suites/metric-samples.js";
export type { MetricSpec } from "./suites/metric-spec.js";
export type { RunContext } from "./suites/output/run-app.js";
export { type Case, defineSuite, type Suite, type SuiteSpec, suiteFromSpec, type Turn } from "./suites/output/spec.js";
export { defineTestSuite, type TestSuite } from "./suites/pair/define-test-suite.js";
export type { Variant } from "./suites/variants.js";
