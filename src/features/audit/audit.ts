// Does the work of `audit`, which is mutation testing for assertions: it damages each recorded output, and counts what
// the assertions notice.
import { type AssertionSpec, assertionOrSpec } from "../../assertions/from-spec.js";
import type { Output } from "../../assertions/output/output.js";
import { type NamedAssertion, nameAssertions } from "../../core/assertion.js";
import { InputError, isInputError } from "../../core/basics/errors.js";
import { comparableJson, parseJson, toJson } from "../../core/basics/json.js";
import { compareText } from "../../core/basics/text.js";
import { excuseFinder } from "../../core/gate/excuses.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import type { Plan } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { EPSILON, isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import type { AuditReport, DamageTally } from "../../reports/features/audit.js";
import { hasSort, type PlanOfSort } from "../../suites/sorts.js";
import { openSpecimens, partnersOf, type Specimen, type Unfit } from "../damage/specimens.js";
import { type AuditedCase, auditCase, isOffline } from "./audit-case.js";
import { candidatesFor } from "./suggest.js";

export interface AuditOptions {
  /** The least share of the damage that must be noticed, from 0 to 1. */
  min?: number | undefined;
  suggest?: boolean | undefined;
}

/**
 * Says why outputs cannot be damaged. Damage walks an output as data, which is not possible where it is nested too
 * deeply.
 */
function whyNoData(...outputs: unknown[]): Unevaluable | undefined {
  try {
    for (const output of outputs) comparableJson(typeof output === "string" ? parseJson(output)?.value : output);
    return undefined;
  } catch (error) {
    if (!isInputError(error)) throw error;
    return unevaluable("malformed", `the output cannot be damaged: ${error.message}`);
  }
}

/** Replays the cases of a plan, and leaves out their advisory and waived assertions, which cannot block. */
async function casesToAudit(
  plan: PlanOfSort["output"],
  ports: Ports,
): Promise<{ cases: AuditedCase[]; unfit: Unfit[] }> {
  const excuseOf = excuseFinder(plan);
  const blocking = ({ planned, named }: Specimen<Output>): NamedAssertion<Output>[] =>
    named.filter(({ path, assertion }) => !excuseOf(planned.id, path, assertion.kind));
  const { specimens, unfit } = await openSpecimens(plan, ports, async (specimen) => {
    const { gathered, evidence, evaluate } = specimen;
    const offline = blocking(specimen).filter(isOffline);
    const verdicts = await Promise.all(offline.map((each) => evaluate(each, gathered)));
    const stale = verdicts.filter(isUnevaluable).find(({ cause }) => cause === "stale");
    return stale ?? whyNoData(gathered.raw?.output, evidence.value);
  });
  const cases = specimens.flatMap((specimen) => {
    const { raw } = specimen.gathered;
    return raw ? [{ ...specimen, named: blocking(specimen), raw }] : [];
  });
  return { cases, unfit };
}

async function talliesOf({ name: suite, redactor }: Plan, specimens: readonly AuditedCase[]): Promise<DamageTally[]> {
  const tallies = new Map<string, DamageTally>();
  const partners = partnersOf(specimens);
  for (const [index, specimen] of specimens.entries()) {
    for (const { damage, field, remedy, isNoticed } of await auditCase(specimen, partners[index])) {
      const key = JSON.stringify([damage, field, remedy]);
      const tally = tallies.get(key) ?? {
        suite,
        damage,
        ...(field && { field: redactor.text(field) }),
        tried: 0,
        missed: [],
        remedy: redactor.text(remedy),
      };
      tally.tried++;
      if (!isNoticed) tally.missed.push(specimen.planned.id);
      tallies.set(key, tally);
    }
  }
  return [...tallies.values()];
}

/** Gives the suggested assertions that hold on every output. */
async function suggestionsFor({ redactor }: Plan, specimens: readonly AuditedCase[]): Promise<AssertionSpec[]> {
  const holding: AssertionSpec[] = [];
  for (const candidate of candidatesFor(specimens.map(({ evidence }) => evidence))) {
    const spec = { type: candidate.type, ...(redactor.json(toJson(candidate)) as object) };
    const named = nameAssertions([assertionOrSpec(spec, "")], redactor)[0] as NamedAssertion<Output>;
    const verdicts = await Promise.all(specimens.map(({ evidence, evaluate }) => evaluate(named, { evidence })));
    if (verdicts.every(({ status }) => status === "pass")) holding.push(spec);
  }
  return holding;
}

export async function auditPlans(
  all: readonly Plan[],
  ports: Ports,
  { min, suggest }: AuditOptions,
): Promise<AuditReport> {
  const plans = all.filter((plan) => hasSort(plan, "output")).sort((a, b) => compareText(a.name, b.name));
  if (plans.length === 0) throw new InputError("audit needs an output suite, and the selection has none.");
  const damages: DamageTally[] = [];
  let absent: Unfit[] = [];
  const notes: string[] = [];
  const suggestions: AuditReport["suggestions"] = [];
  for (const plan of plans) {
    const { cases: specimens, unfit } = await casesToAudit(plan, ports);
    absent = absent.concat(unfit);
    for (const tally of await talliesOf(plan, specimens)) damages.push(tally);
    if (specimens.some(({ named }) => named.some(({ assertion }) => assertion.kind === "semantic"))) {
      notes.push(`${plan.name}: semantic assertions are not counted, since each damaged output would need a call`);
    }
    if (specimens.some(({ gathered }) => gathered.settle)) {
      notes.push(`${plan.name}: an assertion that passes only on the text before redaction is not counted`);
    }
    if (suggest && specimens.length > 0)
      suggestions.push({ suite: plan.name, assertions: await suggestionsFor(plan, specimens) });
  }
  const tried = damages.reduce((sum, tally) => sum + tally.tried, 0);
  const noticed = damages.reduce((left, { missed }) => left - missed.length, tried);
  const score = tried === 0 ? undefined : noticed / tried;
  const isBelow = score !== undefined && min !== undefined && score + EPSILON < min;
  return {
    formatVersion: 1,
    exitCode: exitCodeOf({ isBlocked: isBelow, isUndecided: absent.length > 0 || score === undefined }),
    ...(score !== undefined && { score }),
    ...(min !== undefined && { min }),
    summary: { tried, noticed },
    damages,
    unevaluable: absent,
    notes,
    ...(suggest && { suggestions }),
  };
}
