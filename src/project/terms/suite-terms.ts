// Works out the terms of every case of a suite. See core/gate/terms.ts. A key of a suite or a case is a term unless
// this file says otherwise, so a new key cannot become a way round the gate.
import { dependencies } from "../../assertions/judge/code.js";
import { modelsOf } from "../../assertions/judge/settings.js";
import { unaimed } from "../../assertions/output/at.js";
import type { Check } from "../../core/assertion.js";
import { isRecord } from "../../core/basics/json.js";
import { METRICS_CASE, metricId } from "../../core/gate/metric.js";
import type { CaseTerms, Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import type { TestJudges } from "../../core/ports.js";
import { firstRevisionId } from "../../core/redaction/redact.js";
import type { LoadedSuite } from "../../core/selection.js";
import { asOneCase } from "../../suites/output/conversation/plan-turns.js";
import type { CheckedCase } from "../../suites/output/spec.js";
import type { Variant } from "../../suites/variants.js";
import { callTerms, checkTerms, metricTerms } from "./code-terms.js";
import { pairTerms } from "./pair-terms.js";
import { runningTests } from "./running-tests.js";
import { checksIn, readSuite, type TermContext, type WrittenSuite } from "./written-suite.js";

const NOT_TERMS = new Set([
  // These decide no verdict.
  ...["$schema", "name", "id", "description", "summary", "tags", "timeout", "recordLatency", "k"],
  // The baseline, or the comparison of excuses, shows a change to these.
  ...["cases", "assertions", "checks", "expected", "thresholds", "tolerance", "weights", "assertionFunctions", "pairs"],
  ...["trials", "passRate", "gate", "advisory", "waive", "blockOn", "dependsOn"],
  // These get their terms from functions of their own.
  ...["run", "parse", "judge", "redact", "prices", "variants", "metrics", "setup", "mutation", "coverage"],
  ...["include", "exclude"],
]);
const QUESTIONS = new Set(["input", "output", "usage", "prompt"]);

function keyTerms({ term }: WrittenSuite, written: object): Term[] {
  return Object.entries(written)
    .filter(([key]) => !NOT_TERMS.has(key))
    .flatMap(([key, value]) => term(`its ${key}`, QUESTIONS.has(key) ? "question" : "setup", value));
}

/** A conversation's turns hold assertions too, so only what they ask and store makes a term. */
function asQuestion(written: CheckedCase | undefined): Record<string, unknown> {
  if (!written?.turns) return { ...written };
  return { ...asOneCase(written), turns: undefined, usage: written.turns.map(({ usage = null }) => usage) };
}

/** Terms of the suite that bear on some checks only. */
interface TargetedTerms {
  terms: Term[];
  appliesTo(check: Check<object>): boolean;
}

function judgeTerms({ plan, ports, programOf, term }: WrittenSuite): Term[] {
  if (!plan.judge) return [];
  const { runs = 1, quorum, advisor, dependsOn = [] } = plan.judge as TestJudges;
  const models = modelsOf(plan.judge).map(({ timeout: _timeout, contextTokens: _window, ...model }) => model);
  const programs = [...models.map(({ command }) => command), advisor].map(programOf);
  const files = dependencies(dependsOn, ports).map((path) => ports.files.hash(path));
  return term("the judge", "measure", { models, runs, quorum, advisor, programs, files });
}

function targetedTerms(suite: WrittenSuite): TargetedTerms[] {
  const { term } = suite;
  const { allow = [], patterns = {} } = (suite.written.redact ?? {}) as { allow?: unknown[]; patterns?: object };
  const each = (name: string, entries: object, counts: Term["counts"]): Term[] =>
    Object.entries(entries).flatMap(([key, value]) => term(`${name} ${key}`, "measure", value, { counts }));
  // An allowed text may be a secret, so its hash names it.
  const allowed = Object.fromEntries(allow.map((text) => [suite.hash(text), true]));
  return [
    {
      terms: judgeTerms(suite),
      appliesTo: ({ kind, id, model }) => kind === "semantic" && !model && !id.startsWith("semantic("),
    },
    {
      terms: [...each("the redact pattern", patterns, "added"), ...term("redact.allow", "setup", allow)],
      appliesTo: ({ kind }) => kind === "semantic",
    },
    {
      terms: [...each("the redact.allow entry", allowed, "added"), ...term("redact.patterns", "setup", patterns)],
      appliesTo: ({ reads, id }) => reads === "markers" || /^no-(?:pii|secrets)\b/.test(id),
    },
    { terms: priceTerms(suite), appliesTo: ({ id }) => id === "max-cost" },
  ];
}

/**
 * Gives a term for each price. The list of models is a term too, since a new name can match a model in place of a
 * shorter name with a higher price.
 */
const priceTerms = ({ plan: { prices }, term }: WrittenSuite): Term[] => [
  ...Object.entries(prices ?? {}).flatMap(([model, price]) =>
    term(`the price of ${model}`, "measure", price, { counts: "removed" }),
  ),
  ...term("the list of prices", "setup", prices && Object.keys(prices).sort()),
];

export function termsOf(loaded: LoadedSuite, context: TermContext): Record<string, CaseTerms> {
  const suite = readSuite(loaded, context);
  const { plan, written, ports, term } = suite;
  const hashesOf = (paths: readonly string[] = []): string[] => paths.map((path) => ports.files.hash(path));
  const [run, parse] = [callTerms(suite, "run"), callTerms(suite, "parse")];
  const variants = ((written.variants ?? []) as Variant[]).flatMap((values) => {
    const variant = firstRevisionId(values.name, plan.redactor, ports);
    return term(`the variant ${variant}`, "setup", values, { variant, counts: "removed" });
  });
  const shared = [...keyTerms(suite, written), ...parse.terms];
  const targeted = targetedTerms(suite);
  const app = suite.hash([hashesOf(plan.dependsOn), run.app, parse.app]);
  const isAppKnown = plan.sort !== "output" || plan.dependsOn !== undefined || run.reachesFiles;
  const isScripted = written.runner === "scripted" || (isRecord(written.runner) && "script" in written.runner);

  function ofCase(planned: PlannedCase, index: number): CaseTerms {
    const own = asQuestion((written.cases as CheckedCase[] | undefined)?.[index]);
    const isStored = own.output !== undefined;
    const checks = checksIn(suite, planned);
    const { app: files, fixtures } = planned.files ?? {};
    const fixtureHashes = fixtures && Object.entries(fixtures).map(([to, from]) => [to, hashesOf([from])]);
    const standsIn = isStored || isScripted || written.state === "structural";
    const terms = [
      ...shared,
      ...keyTerms(suite, own),
      ...(isStored ? [] : [...run.terms, ...variants]),
      ...term("an answer that does not come from the app", "measure", standsIn || undefined, { counts: "added" }),
      ...term("its fixtures", "question", fixtureHashes),
      ...targeted.flatMap(({ terms: some, appliesTo }) => {
        const assertions = checks.filter(({ check }) => appliesTo(unaimed(check))).map(({ path }) => path);
        return assertions.length > 0 ? some.map((each) => ({ ...each, assertions })) : [];
      }),
      ...checkTerms(suite, planned),
      ...(plan.sort === "test" ? pairTerms(suite, planned) : []),
    ];
    return {
      terms,
      app: suite.hash([isStored ? parse.app : app, hashesOf(files)]),
      isAppUnseen: !isStored && !isAppKnown,
      runs: plan.sort === "test" ? runningTests(suite, planned) : undefined,
    };
  }

  const costs = Object.entries((written.metrics ?? {}) as Record<string, { value: unknown }>).flatMap(
    ([name, { value }]) => (value === "cost" || typeof value === "function" ? metricId(name) : []),
  );
  const ofMetrics = [...metricTerms(suite), ...priceTerms(suite).map((each) => ({ ...each, assertions: costs }))];
  return Object.fromEntries([
    ...plan.cases.map((planned, index) => [planned.id, ofCase(planned, index)]),
    [METRICS_CASE, { terms: ofMetrics }],
  ]);
}
