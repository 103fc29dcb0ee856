// What the sorts of suite share in gathering the evidence of a case. This file imports nothing from Node.
import { leafChecks, type NamedAssertion, type Scope } from "../core/assertion.js";
import { errorMessage } from "../core/basics/errors.js";
import { toJson } from "../core/basics/json.js";
import { shorten } from "../core/basics/text.js";
import { evaluate, type Gathered } from "../core/evaluate.js";
import type { Redactor } from "../core/redaction/redact.js";
import { trialSlot } from "../core/trials.js";
import { isUnevaluable } from "../core/verdict.js";

const LONGEST_SHOWN = 100_000;

/**
 * Gives an output as redacted text for a report. An output that a suite stores can be any value, and one that is not
 * JSON data is shown as the reason why not.
 */
export function outputForReport(output: unknown, redactor: Redactor): string {
  if (typeof output === "string") return shorten(redactor.text(output), LONGEST_SHOWN);
  try {
    return shorten(JSON.stringify(redactor.json(toJson(output)), null, 2), LONGEST_SHOWN);
  } catch (error) {
    return `(${redactor.text(errorMessage(error))})`;
  }
}

/** Gives the `show` of evidence whose output is recorded under this slot. */
export function showOutput(output: unknown, slot: string, scope: Scope): NonNullable<Gathered<object>["show"]> {
  const { trialKey = { trial: 0 }, redactor } = scope;
  return async (wanted) =>
    wanted.includes("outputs")
      ? { output: { slot: trialSlot(trialKey, slot), text: outputForReport(output, redactor) } }
      : {};
}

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
