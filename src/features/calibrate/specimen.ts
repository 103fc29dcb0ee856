// A case as calibration sees it: its criteria, and the damaged evidence that each of them ought to mark down.
import { type Check, checksOf, type Placed, place } from "../../core/assertion.js";
import type { Plan, PlannedCase } from "../../core/plan.js";
import type { OpenCase } from "../../core/run.js";
import type { Unevaluable } from "../../core/verdict.js";
import type { DamageName } from "./fitting.js";

export interface Judged {
  check: Placed<object, Check<object>>;
  /** What the gate looks at: the check itself, or the combination that it is part of. */
  top: Placed<object>;
}

export interface Variant {
  damage: DamageName;
  /** Absent where the damage has nothing to act on. */
  evidence: object | Unevaluable | undefined;
  criteria: Judged[];
}

export interface Specimen extends Omit<OpenCase, "played"> {
  id: string;
  variants: Variant[];
}

/** Damage is meant to lower a score, which under `not` would be a gain. */
const unnegated = (placed: Placed<object>): Placed<object>[] =>
  !placed.parts ? [placed] : placed.assertion.id.startsWith("not(") ? [] : placed.parts.flatMap(unnegated);

/** `combined-score` only repeats a test suite's criteria, and would need the tools. */
export function judgedIn({ sort, redactor }: Plan, planned: PlannedCase): (Judged & { isNegated: boolean })[] {
  return place(planned.assertions, redactor)
    .filter(({ parts }) => sort === "output" || (sort === "test" && !parts))
    .flatMap((top) =>
      checksOf(top)
        .filter(({ assertion }) => assertion.kind === "semantic")
        .map((check) => ({ check, top, isNegated: !unnegated(top).includes(check) })),
    );
}
