// A waiver or `advisory` excuses an assertion, so that its result is reported and does not block.

import { nameGlob } from "../basics/glob.js";
import type { Excuses, Plan } from "../plan.js";
import type { Excuse } from "../result.js";
import type { Kind } from "../verdict.js";

/** Gives a function that says why an assertion of a case does not block, if so. A waiver comes before `advisory`. */
export function excuseFinder(
  plan: Excuses & Pick<Plan, "redactor">,
): (caseId: string, id: string, kind: Kind) => Excuse | undefined {
  const advisory = plan.advisory.map(nameGlob);
  const waivers = plan.waive.map((waiver) => ({
    hasCase: nameGlob(waiver.case),
    hasId: nameGlob(waiver.assertion),
    waived: plan.redactor.text(waiver.reason),
  }));
  if (advisory.length + waivers.length === 0) return () => undefined;
  return (caseId, id, kind) => {
    const waiver = waivers.find(({ hasCase, hasId }) => hasCase(caseId) && hasId(id));
    if (waiver) return { waived: waiver.waived };
    return advisory.some((matches) => matches(id) || matches(kind)) ? { advisory: true } : undefined;
  };
}
