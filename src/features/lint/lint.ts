// Does the work of `lint`: it warns of what is allowed in a suite, but is seldom meant.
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
  const verdicts = await evaluateOffline(plan, ports, named, blank?.() ?? outputOf(""));
  // An agent that did nothing reports no tokens or models, so limits on those are unevaluable and would not catch it.
  return verdicts.every(({ status }) => (blank ? status !== "fail" : status === "pass"));
}

async function problemsOf(plan: Plan, planned: PlannedCase, ports: Ports): Promise<string[]> {
  const named = nameAssertions(planned.assertions, plan.redactor);
  const excuseOf = excuseFinder(plan);
  const twins = [
    ...groupBy(
      named.filter(({ assertion }) => assertion.kind !== "custom"),
      ({ assertion }) => hashAssertion(ports, assertion),
    ).values(),
  ];
  const isToothless = ({ params, tolerance }: PlannedCase["assertions"][number]): boolean =>
    isRecord(params) && params.threshold === 0 && tolerance === undefined;
  return [
    ...twins.flatMap(([, twin]) => (twin ? [`${twin.path} repeats an earlier assertion`] : [])),
    ...named.flatMap(({ path, assertion }) =>
      isToothless(assertion) ? [`${path} has a threshold of 0, so it cannot fail`] : [],
    ),
    ...(named.every(({ path, assertion }) => excuseOf(planned.id, path, assertion.kind))
      ? ["every assertion is advisory or waived"]
      : []),
    ...((await passesEmptyOutput(plan, planned, named, ports))
      ? [
          `${planned.blank ? "an agent that did nothing" : "an empty output"} would pass. Add an assertion on what must be there`,
        ]
      : []),
  ];
}

export async function warningsOf(plan: Plan, ports: Ports): Promise<string[]> {
  const found: { id: string; problem: string }[] = [];
  for (const planned of plan.cases) {
    for (const problem of await problemsOf(plan, planned, ports)) found.push({ id: planned.id, problem });
  }
  const byProblem = [...groupBy(found, ({ problem }) => problem)];
  return [
    ...plan.notes,
    ...byProblem.map(
      ([problem, some]) =>
        `in ${listSome(
          some.map(({ id }) => id),
          3,
        )}: ${problem}`,
    ),
  ];
}
