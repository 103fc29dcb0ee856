// Mutation testing for assertions: damage each recorded output, and see what the assertions notice.

import { type AssertionSpec, assertionOrSpec } from "../../assertions/from-spec.js";
import type { Output } from "../../assertions/output/output.js";
import { type Placed, place } from "../../core/assertion.js";
import { InputError, isInputError } from "../../core/basics/errors.js";
import { fingerprint, parseJson, toJson } from "../../core/basics/json.js";
import { compareText } from "../../core/basics/text.js";
import { evaluate } from "../../core/evaluate.js";
import { exitCodeOf } from "../../core/gate/exit-code.js";
import type { Plan } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { excuser, openCase } from "../../core/run.js";
import { createSession } from "../../core/session.js";
import { EPSILON, isUnevaluable, type Unevaluable, unevaluable } from "../../core/verdict.js";
import type { AuditReport, DamageTally } from "../../reports/features/audit.js";
import type { OutputSubject } from "../../suites/output/case.js";
import { auditCase, isOffline, partnersOf, type Specimen } from "./audit-case.js";
import { candidatesFor } from "./suggest.js";

export interface AuditOptions {
  /** From 0 to 1. */
  min?: number | undefined;
  suggest?: boolean | undefined;
}

/** Damage is made by walking an output as data, which one that is nested too deeply does not allow. */
function whyNoData(...outputs: unknown[]): Unevaluable | undefined {
  try {
    for (const output of outputs) fingerprint(typeof output === "string" ? parseJson(output)?.value : output);
    return undefined;
  } catch (error) {
    if (!isInputError(error)) throw error;
    return unevaluable("malformed", `the output cannot be damaged: ${error.message}`);
  }
}

async function specimensOf(plan: Plan, ports: Ports, absent: AuditReport["unevaluable"]): Promise<Specimen[]> {
  const session = createSession(ports, { mode: "replay" });
  const excuseOf = excuser(plan);
  const specimens: Specimen[] = [];
  for (const planned of plan.cases) {
    const opened = await openCase(plan, planned, session);
    const subject = opened.subject as OutputSubject;
    const { evidence, raw } = subject;
    const placed = (opened.placed as Placed<Output>[]).filter(
      ({ path, assertion }) => !excuseOf(planned.id, path, assertion.kind),
    );
    const verdicts = await Promise.all(placed.filter(isOffline).map((each) => evaluate(each, subject, opened.scope)));
    const problem = isUnevaluable(evidence)
      ? evidence
      : (verdicts.filter(isUnevaluable).find(({ cause }) => cause === "stale") ??
        whyNoData(raw?.output, evidence.value));
    if (problem) absent.push({ suite: plan.name, case: planned.id, cause: problem.cause, message: problem.message });
    else if (raw)
      specimens.push({ id: planned.id, scope: opened.scope, placed, subject, evidence: evidence as Output, raw });
  }
  return specimens;
}

async function talliesOf({ name: suite, redactor }: Plan, specimens: readonly Specimen[]): Promise<DamageTally[]> {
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
      if (!isNoticed) tally.missed.push(specimen.id);
      tallies.set(key, tally);
    }
  }
  return [...tallies.values()];
}

async function suggestionsFor({ redactor }: Plan, specimens: readonly Specimen[]): Promise<AssertionSpec[]> {
  const holding: AssertionSpec[] = [];
  for (const candidate of candidatesFor(specimens.map(({ evidence }) => evidence))) {
    const spec = { type: candidate.type, ...(redactor.json(toJson(candidate)) as object) };
    const placed = place([assertionOrSpec(spec, "")], redactor)[0] as Placed<Output>;
    const verdicts = await Promise.all(specimens.map(({ evidence, scope }) => evaluate(placed, { evidence }, scope)));
    if (verdicts.every(({ status }) => status === "pass")) holding.push(spec);
  }
  return holding;
}

export async function auditPlans(
  all: readonly Plan[],
  ports: Ports,
  { min, suggest }: AuditOptions,
): Promise<AuditReport> {
  const plans = all.filter(({ sort }) => sort === "output").sort((a, b) => compareText(a.name, b.name));
  if (plans.length === 0) throw new InputError("audit needs an output suite, and the selection has none.");
  const damages: DamageTally[] = [];
  const absent: AuditReport["unevaluable"] = [];
  const notes: string[] = [];
  const suggestions: AuditReport["suggestions"] = [];
  for (const plan of plans) {
    const specimens = await specimensOf(plan, ports, absent);
    for (const tally of await talliesOf(plan, specimens)) damages.push(tally);
    if (specimens.some(({ placed }) => placed.some(({ assertion }) => assertion.kind === "semantic"))) {
      notes.push(`${plan.name}: semantic assertions are not counted, since each damaged output would need a call`);
    }
    if (specimens.some(({ subject }) => subject.settle)) {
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
