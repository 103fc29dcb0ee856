// Describes the judge's criteria in the words of the envelope, which is the JSON that `evaluate` prints.
import { BUILT_IN_CRITERIA } from "../../assertions/pair/built-in-criteria.js";
import { criteriaSpec } from "../../assertions/pair/criteria-spec.js";
import { isRecord, type Json } from "../../core/basics/json.js";

const USUAL_TARGET = "test file";

export interface NamedCriterion {
  name: string;
  target: string;
  weight: number;
}

/** Lists the criteria in the order of the suite's `judge(NAME)` assertions. */
export function namedCriteria(given: Json | undefined): NamedCriterion[] {
  const criteria = given === undefined ? BUILT_IN_CRITERIA : criteriaSpec(given, "criteria");
  return criteria.map(({ name, wording, weight = 1 }) => ({
    name,
    target: isRecord(wording) && typeof wording.target === "string" ? wording.target : USUAL_TARGET,
    weight,
  }));
}

/** Gives the criteria in the form of a criteria file. */
export function describeCriteria(given: Json | undefined): Json {
  if (given !== undefined) return isRecord(given) ? given : { criteria: given };
  return {
    description: "The built-in criteria of replaygate",
    criteria: BUILT_IN_CRITERIA.map(({ name, question }) => ({
      name,
      analysis_target: USUAL_TARGET,
      description: [{ details: question }],
      weight: 1,
    })),
  };
}
