// What the sorts of suite share in gathering the evidence of a case. This file imports nothing from Node.
import { leafChecks, type NamedAssertion, type Scope } from "../core/assertion.js";
import { evaluate, type Gathered } from "../core/evaluate.js";
import { isUnevaluable } from "../core/verdict.js";

/** Says whether a redacted recording leaves some verdict stale. Judges are not asked, as they read only stored text. */
export async function hasStaleVerdict<E extends object>(
  assertions: readonly NamedAssertion<E>[],
  gathered: Gathered<E>,
  scope: Scope,
): Promise<boolean> {
  const offline = assertions.flatMap(leafChecks).filter(({ assertion }) => assertion.reads !== "stored");
  const verdicts = await Promise.all(offline.map((check) => evaluate(check, gathered, scope)));
  return verdicts.some((verdict) => isUnevaluable(verdict) && verdict.cause === "stale");
}
