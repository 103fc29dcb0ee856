// Does the work of `lint`: it warns of what is allowed in a suite, but is seldom meant.
import { unaimed } from "../../assertions/output/at.js";
import { outputOf } from "../../assertions/output/output.js";
import { hashAssertion, leafChecks, type NamedAssertion, nameAssertions } from "../../core/assertion.js";
import { isRecord } from "../../core/basics/json.js";
import { groupBy, listSome } from "../../core/basics/text.js";
import { excuseFinder } from "../../core/gate/excuses.js";
import type { Plan, PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { evaluateOffline } from "../../project/engine.js";

/**
 * Says whether a case would pass on empty evidence. Only our own offline checks are tried, so no code of the user's
 * runs.
 */
async function passesEmptyOutput(
  plan: Plan,
  { blank }: PlannedCase,
  named: readonly NamedAssertion<object>[],
  ports: Ports,
): Promise<boolean> {
  const isOwnCode = named.flatMap(leafChecks).some(({ assertion }) => ["custom", "semantic"].includes(assertion.kind));
  if (isOwnCode || (!blank && (plan.sort !== "output" || named.some(({ assertion }) => assertion.kind === "exact"))))
    return false;
  // An assertion that is aimed at a part is tried as if that part were empty.
  const tried = nameAssertions(
    named.map(({ assertion }) => unaimed(assertion)),
    plan.redactor,
  );
  const verdicts = await evaluateOffline(plan, ports, tried, blank?.() ?? outputOf(""));
  // An agent that did nothing reports no tokens or models, so limits on those are unevaluable and would not catch it.
  return verdicts.every(({ status }) => (blank ? status !== "fail" : status === "pass"));
}

async function problemsOf(plan: Plan, planned: PlannedCase, ports: Ports): Promise<string[]> {
  const named = nameAssertions(planned.assertions, plan.redactor);
  const excuseOf = excuseFinder(plan);
  const builtIn = named.filter(({ assertion }) => assertion.kind !== "custom");
  const twins = [...groupBy(builtIn, ({ assertion }) => hashAssertion(ports, assertion)).values()];
  const isToothless = ({ params, tolerance }: PlannedCase["assertions"][number]): boolean =>
    isRecord(params) && params.threshold === 0 && tolerance === undefined;
  const isAllExcused = named.every(({ path, assertion }) => excuseOf(planned.id, path, assertion.kind));
  const passesEmpty = await passesEmptyOutput(plan, planned, named, ports);
  const isAimed = planned.assertions.some((assertion) => unaimed(assertion) !== assertion);
  const nothing = planned.blank ? "an agent that did nothing" : `an empty ${isAimed ? "answer" : "output"}`;
  return [
    ...twins.map(([, twin]) => twin !== undefined && `${twin.path} repeats an earlier assertion`),
    ...named.map(
      ({ path, assertion }) => isToothless(unaimed(assertion)) && `${path} has a threshold of 0, so it cannot fail`,
    ),
    isAllExcused && "every assertion is advisory or waived",
    passesEmpty && `${nothing} would pass. Add an assertion on what must be there`,
  ].filter((problem) => problem !== false);
}

export async function warningsOf(plan: Plan, ports: Ports): Promise<string[]> {
  const found: { id: string; problem: string }[] = [];
  for (const planned of plan.cases) {
    for (const problem of await problemsOf(plan, planned, ports)) found.push({ id: planned.id, problem });
  }
  const warnings = [...groupBy(found, ({ problem }) => problem)].map(([problem, some]) => {
    const ids = some.map(({ id }) => id);
    return `in ${listSome(ids, 3)}: ${problem}`;
  });
  return [...plan.notes, ...warnings];
}
