// The criteria of a case that ask a judge, and so can be calibrated.
import { unaimed } from "../../assertions/output/at.js";
import { type Check, leafChecks, type NamedAssertion, nameAssertions } from "../../core/assertion.js";
import type { Plan, PlannedCase } from "../../core/plan.js";

export interface Judged {
  check: NamedAssertion<object, Check<object>>;
  /** What the gate looks at: the check itself, or the combination that it is part of. */
  top: NamedAssertion<object>;
}

/** Gives the checks that stand under no `not`. Damage is meant to lower a score, which under `not` would be a gain. */
const unnegated = (named: NamedAssertion<object>): NamedAssertion<object>[] =>
  !named.parts ? [named] : unaimed(named.assertion).id.startsWith("not(") ? [] : named.parts.flatMap(unnegated);

/** Lists a case's judged checks. It leaves out `combined-score`, which only repeats a test suite's criteria, and would need the tools. */
export function judgedIn({ sort, redactor }: Plan, planned: PlannedCase): (Judged & { isNegated: boolean })[] {
  return nameAssertions(planned.assertions, redactor)
    .filter(({ parts }) => sort === "output" || (sort === "test" && !parts))
    .flatMap((top) =>
      leafChecks(top)
        .filter(({ assertion }) => assertion.kind === "semantic")
        .map((check) => ({ check, top, isNegated: !unnegated(top).includes(check) })),
    );
}
