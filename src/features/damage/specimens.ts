// The replayed cases that `audit` and `calibrate` damage. This file imports nothing from Node.
import type { Output } from "../../assertions/output/output.js";
import { canonical } from "../../core/basics/json.js";
import type { Gathered } from "../../core/evaluate.js";
import type { Plan } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
import { type OpenCase, openCases } from "../../project/engine.js";
import type { AuditReport } from "../../reports/features/audit.js";

/** A replayed case that has evidence to damage. */
export interface Specimen<E extends object = object, S extends Gathered<object> = Gathered<E>> extends OpenCase<E, S> {
  evidence: E;
}

/** A case that cannot be damaged, with the reason. */
export type Unfit = AuditReport["unevaluable"][number];

export function unfitCase({ name, redactor }: Plan, id: string, { cause, message }: Unevaluable): Unfit {
  return { suite: name, case: id, cause, message: redactor.text(message) };
}

/** Replays a plan's cases. A case is unfit if it has no evidence, or if `whyUnfit` gives a reason. */
export async function openSpecimens<E extends object, S extends Gathered<E>>(
  plan: Plan<E, S>,
  ports: Ports,
  whyUnfit?: (specimen: Specimen<E, S>) => Unevaluable | undefined | Promise<Unevaluable | undefined>,
): Promise<{ specimens: Specimen<E, S>[]; unfit: Unfit[] }> {
  const specimens: Specimen<E, S>[] = [];
  const unfit: Unfit[] = [];
  for (const opened of await openCases(plan, ports)) {
    const { evidence }: Gathered<E> = opened.gathered;
    const problem = isUnevaluable(evidence) ? evidence : await whyUnfit?.({ ...opened, evidence });
    if (problem) unfit.push(unfitCase(plan, opened.planned.id, problem));
    else if (!isUnevaluable(evidence)) specimens.push({ ...opened, evidence });
  }
  return { specimens, unfit };
}

/** Gives a text that is the same for two outputs if they differ only in JSON's layout. */
export function contentOf(output: Output): string {
  const json = output.json();
  return json ? canonical(json.value) : `text ${String(output.value)}`;
}

/** Gives each specimen the next one with another output, which a swap puts in the place of its own. */
export function partnersOf<S extends { evidence: Output }>(specimens: readonly S[]): (S | undefined)[] {
  const contents = specimens.map(({ evidence }) => contentOf(evidence));
  const partners = new Array<S | undefined>(specimens.length);
  // The list is walked backwards, twice, since it wraps round. A specimen with the same output as the next one shares its partner.
  for (let turn = specimens.length * 2 - 1; turn >= 0; turn--) {
    const [at, next] = [turn % specimens.length, (turn + 1) % specimens.length];
    partners[at] = contents[at] === contents[next] ? partners[next] : specimens[next];
  }
  return partners;
}
