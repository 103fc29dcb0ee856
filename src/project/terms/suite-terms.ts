// The terms of every case of a suite. A key of a suite or a case is a term unless this file says that it is none, so a
// new key cannot become a way round the gate.
import { dependencies } from "../../assertions/judge/code.js";
import { modelsOf } from "../../assertions/judge/settings.js";
import type { Check } from "../../core/assertion.js";
import { isRecord } from "../../core/basics/json.js";
import { METRICS_CASE, metricId } from "../../core/gate/metric.js";
import type { CaseTerms, Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import type { TestJudges } from "../../core/ports.js";
import { lastingId } from "../../core/redaction/redact.js";
import type { LoadedSuite } from "../../core/selection.js";
import type { Variant } from "../../suites/variants.js";
import { callTerms, checkTerms, metricTerms } from "./code-terms.js";
import { pairTerms } from "./pair-terms.js";
import { runningTests } from "./running-tests.js";
import { checksIn, type Site, siteOf, type TermContext } from "./site.js";

const NO_TERMS = new Set([
  // These decide no verdict.
  ...["$schema", "name", "id", "description", "summary", "tags", "timeout", "recordLatency", "k"],
  // The baseline, or the comparison of excuses, shows a change to these.
  ...["cases", "assertions", "checks", "expected", "thresholds", "tolerance", "weights", "assertionFunctions", "pairs"],
  ...["trials", "passRate", "gate", "advisory", "waive", "blockOn", "dependsOn"],
  // These have terms of their own making.
  ...["run", "parse", "judge", "redact", "prices", "variants", "metrics", "setup", "mutation", "coverage"],
  ...["include", "exclude"],
]);
const QUESTIONS = new Set(["input", "output", "usage", "prompt"]);

function keyTerms({ term }: Site, written: object): Term[] {
  return Object.entries(written)
    .filter(([key]) => !NO_TERMS.has(key))
    .flatMap(([key, value]) => term(`its ${key}`, QUESTIONS.has(key) ? "question" : "setup", value));
}

/** A term of the suite that bears on some checks only. */
interface Aimed {
  terms: Term[];
  isAimedAt(check: Check<object>): boolean;
}

function judgeTerms({ plan, ports, programOf, term }: Site): Term[] {
  if (!plan.judge) return [];
  const { runs = 1, quorum, advisor, dependsOn = [] } = plan.judge as TestJudges;
  const models = modelsOf(plan.judge).map(({ timeout: _timeout, contextTokens: _window, ...model }) => model);
  const programs = [...models.map(({ command }) => command), advisor].map(programOf);
  const files = dependencies(dependsOn, ports).map((path) => ports.files.hash(path));
  return term("the judge", "measure", { models, runs, quorum, advisor, programs, files });
}

function aimedTerms(site: Site): Aimed[] {
  const { term } = site;
  const { allow = [], patterns = {} } = (site.written.redact ?? {}) as { allow?: unknown[]; patterns?: object };
  const each = (name: string, entries: object, counts: Term["counts"]): Term[] =>
    Object.entries(entries).flatMap(([key, value]) => term(`${name} ${key}`, "measure", value, { counts }));
  // An allowed text may be a secret, so its hash names it.
  const allowed = Object.fromEntries(allow.map((text) => [site.hash(text), true]));
  return [
    { terms: judgeTerms(site), isAimedAt: ({ kind, id }) => kind === "semantic" && !id.startsWith("semantic(") },
    {
      terms: [...each("the redact pattern", patterns, "added"), ...term("redact.allow", "setup", allow)],
      isAimedAt: ({ kind }) => kind === "semantic",
    },
    {
      terms: [...each("the redact.allow entry", allowed, "added"), ...term("redact.patterns", "setup", patterns)],
      isAimedAt: ({ reads, id }) => reads === "markers" || /^no-(?:pii|secrets)\b/.test(id),
    },
    { terms: priceTerms(site), isAimedAt: ({ id }) => id === "max-cost" },
  ];
}

/** A price for a further model is a term too, since it may stand in for a dearer one of a shorter name. */
const priceTerms = ({ plan: { prices }, term }: Site): Term[] => [
  ...Object.entries(prices ?? {}).flatMap(([model, price]) =>
    term(`the price of ${model}`, "measure", price, { counts: "removed" }),
  ),
  ...term("the list of prices", "setup", prices && Object.keys(prices).sort()),
];

export function termsOf(suite: LoadedSuite, context: TermContext): Record<string, CaseTerms> {
  const site = siteOf(suite, context);
  const { plan, written, ports, term } = site;
  const hashesOf = (paths: readonly string[] = []): string[] => paths.map((path) => ports.files.hash(path));
  const [run, parse] = [callTerms(site, "run"), callTerms(site, "parse")];
  const variants = ((written.variants ?? []) as Variant[]).flatMap((values) => {
    const variant = lastingId(values.name, plan.redactor, ports);
    return term(`the variant ${variant}`, "setup", values, { variant, counts: "removed" });
  });
  const shared = [...keyTerms(site, written), ...parse.terms];
  const aimed = aimedTerms(site);
  const app = site.hash([hashesOf(plan.dependsOn), run.app, parse.app]);
  const isAppKnown = plan.sort !== "output" || plan.dependsOn !== undefined || run.reachesFiles;
  const isScripted = written.runner === "scripted" || (isRecord(written.runner) && "script" in written.runner);

  function ofCase(planned: PlannedCase, index: number): CaseTerms {
    const own = (written.cases as Record<string, unknown>[] | undefined)?.[index] ?? {};
    const isStored = own.output !== undefined;
    const checks = checksIn(site, planned);
    const { app: files, fixtures } = planned.files ?? {};
    const standsIn = isStored || isScripted || written.state === "structural";
    const terms = [
      ...shared,
      ...keyTerms(site, own),
      ...(isStored ? [] : [...run.terms, ...variants]),
      ...term("an answer that does not come from the app", "measure", standsIn || undefined, { counts: "added" }),
      ...term(
        "its fixtures",
        "question",
        fixtures && Object.entries(fixtures).map(([to, from]) => [to, hashesOf([from])]),
      ),
      ...aimed.flatMap(({ terms: some, isAimedAt }) => {
        const assertions = checks.filter(({ check }) => isAimedAt(check)).map(({ path }) => path);
        return assertions.length > 0 ? some.map((each) => ({ ...each, assertions })) : [];
      }),
      ...checkTerms(site, planned),
      ...(plan.sort === "test" ? pairTerms(site, planned) : []),
    ];
    return {
      terms,
      app: site.hash([isStored ? parse.app : app, hashesOf(files)]),
      isAppUnseen: !isStored && !isAppKnown,
      runs: plan.sort === "test" ? runningTests(site, planned) : undefined,
    };
  }

  const costs = Object.entries((written.metrics ?? {}) as Record<string, { value: unknown }>).flatMap(
    ([name, { value }]) => (value === "cost" || typeof value === "function" ? metricId(name) : []),
  );
  const ofMetrics = [...metricTerms(site), ...priceTerms(site).map((each) => ({ ...each, assertions: costs }))];
  return Object.fromEntries([
    ...plan.cases.map((planned, index) => [planned.id, ofCase(planned, index)]),
    [METRICS_CASE, { terms: ofMetrics }],
  ]);
}
