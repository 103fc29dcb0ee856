// A plan is what the engine runs. Every sort of suite becomes one: cases that gather evidence, and assertions on it.

import type { AssertionOn, NamedAssertion, Scope, SuiteCodeHashes } from "./assertion.js";
import type { CallKind } from "./call-kinds.js";
import type { Prices } from "./cost/prices.js";
import type { Bill } from "./cost/usage.js";
import type { Gathered } from "./evaluate.js";
import type { Aggregate, MetricRule } from "./gate/metric.js";
import type { Judges } from "./ports.js";
import type { Redactor } from "./redaction/redact.js";
import type { Baseline } from "./store/baseline.js";
import type { Movable } from "./store/case-file.js";
import type { Gate } from "./trials.js";
import type { Kind, Unevaluable, Verdict } from "./verdict.js";

/** `E` is the evidence that the assertions check, and `S` is what `gather` wraps it in. */
export interface PlannedCase<E extends object = object, S extends Gathered<object> = Gathered<E>> extends Movable {
  id: string;
  /** The case's own tags, and those of its suite. */
  tags: readonly string[];
  assertions: readonly AssertionOn<E>[];
  /** The names of the variants in which the case is played. */
  variants?: readonly string[] | undefined;
  trials?: number;
  /** The share of trials in which each assertion must pass. Default 1. */
  passRate?: number | undefined;
  /** The files that `--base` compares: those under test, the `tests` among them, and an eval's fixtures. */
  files?: { app: readonly string[]; tests?: readonly string[]; fixtures?: Record<string, string> } | undefined;
  /** Gives the evidence of an agent that did nothing, on which `lint` tries the checks. */
  blank?: (() => E) | undefined;
  gather(scope: Scope, assertions: readonly NamedAssertion<E>[]): Promise<S>;
}

/** One trial of one case, as a metric sees it. */
export interface MetricTrial<E extends object = object> {
  case: string;
  evidence: E | Unevaluable;
  usage: Bill;
  checks: { assertion: string; verdict: Verdict; isExcused: boolean }[];
}

/** What one trial gives a metric. It is `undefined` if the case has none of the assertions that the metric counts. */
export type Sample = number | Unevaluable | undefined;

export interface Metric<E extends object = object> {
  rule: MetricRule;
  kind: Kind;
  aggregate: Aggregate;
  sample(trial: MetricTrial<E>, scope: Scope): Sample | Promise<Sample>;
}

/** A case with no variants is played once, with no variant. */
export const variantsOf = ({ variants }: PlannedCase): readonly (string | undefined)[] => variants ?? [undefined];

/** Lets one assertion of one case report without blocking. Both names may be globs. */
export interface Waiver {
  case: string;
  assertion: string;
  reason: string;
}

/** The settings that make a suite more or less strict, apart from its assertions. */
export interface Excuses {
  /** The kinds or ids of assertions that report and never block. */
  advisory: readonly string[];
  waive: readonly Waiver[];
  /** The static criteria that `blockOn` leaves out, each with whether some or all of its findings are only advice. */
  advice?: Readonly<Partial<Record<string, "some" | "all">>> | undefined;
  gate?: Gate;
  /** The files that `dependsOn` matches. */
  dependsOn?: readonly string[] | undefined;
}

export interface Plan<E extends object = object, S extends Gathered<object> = Gathered<E>> extends Excuses {
  name: string;
  /** The sort decides the type of the evidence. See `suites/sorts.ts`. */
  sort: "output" | "test" | "score" | "eval";
  /** Why the suite is never played. Its baseline entries read as removed, and its recordings stay. */
  skipped?: "stub" | "tag" | undefined;
  cases: readonly PlannedCase<E, S>[];
  /** The ids of the recordings that its cases share, such as those of test files. */
  sharedRecordings?: readonly string[] | undefined;
  redactor: Redactor;
  /** Gives hashes of the suite's own functions. Only a suite that comes from a file has it. */
  codeOf?(planned: PlannedCase): Promise<SuiteCodeHashes>;
  /** Fits a stored baseline to today's code before it is compared, as where a function has moved to another case. */
  fitBaseline?(baseline: Baseline, commit?: string): Baseline;
  /** The suite has its own rules of redaction, beside the built-in ones. */
  hasOwnRedaction?: boolean;
  judge: Judges | undefined;
  prices?: Prices | undefined;
  /** The number of seconds that a user's function may take. */
  timeout: number;
  /** The values of k for which pass@k and pass^k are reported. */
  k?: readonly number[] | undefined;
  /** A suite with no metrics has no list. */
  metrics?: readonly Metric[] | undefined;
  /** The suite's keys as the user wrote them, from which `--base` works out the terms. See gate/terms.ts. */
  written?: object | undefined;
  /** What a reader of the report should know about this suite's limits. */
  notes: readonly string[];
  /** The kinds of call that must not be made in this run, with the reason. Their recordings still replay. */
  withheld?: { kinds: readonly CallKind[]; reason: string } | undefined;
  /** The advice that messages give in place of the usual `replaygate record`. */
  howToRecord?: string;
}
