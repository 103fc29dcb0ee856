// A test suite's own criteria, as users write them.
import { isRecord } from "../../core/basics/json.js";
import { suggest } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import { BUILT_IN_CRITERIA, type Criterion } from "./built-in-criteria.js";

/** One thing that a criterion looks for. `signal` is how it shows in code. */
interface Point {
  name?: string;
  details?: string;
  signal?: string;
}

export interface CriterionSpec {
  /** Gives the id `judge(NAME)`. */
  name: string;
  /** Without one, `name` must be that of a built-in criterion. */
  description?: string | readonly (string | Point)[];
  /** What is rated. Default: the tests. */
  analysis_target?: string;
  /** Within the judge's part of `combined-score`. Default 1. */
  weight?: number;
}

type CriteriaList = readonly (string | CriterionSpec)[];

/** A list, or what a criteria file holds. Text in the list names a built-in criterion. */
export type CriteriaSpec = CriteriaList | { description?: string; criteria: CriteriaList };

const pointParts = v.shape({ name: v.optional(v.text), details: v.optional(v.text), signal: v.optional(v.text) });

const pointFromText = v.refine(v.text, (details) => ({ details }));
const point = v.named(
  "point",
  v.either(isRecord, v.notEmpty(pointParts, "Give a name, details or a signal."), pointFromText),
);

const criterionSpec = v.shape({
  name: v.text,
  description: v.optional(v.oneOrSome(point)),
  analysis_target: v.optional(v.text),
  weight: v.optional(v.numberIn(0, 1000)),
});

function sentenceOf({ name, details, signal }: Partial<v.Checked<typeof pointParts>>): string {
  const claim = [name, details].filter(Boolean).join(": ");
  return `- ${[claim, signal && `(Sign: ${signal})`].filter(Boolean).join(" ")}`;
}

const criterion = v.withSchema(
  { definition: "criterion", anyOf: [v.text, criterionSpec] },
  (value, where): Criterion => {
    const given = criterionSpec(typeof value === "string" ? { name: value } : value, where);
    const { name, description, analysis_target: target, weight } = given;
    if (description === undefined) {
      const builtIn = BUILT_IN_CRITERIA.find((each) => each.name === name);
      if (builtIn && target === undefined) return { ...builtIn, weight };
      if (builtIn)
        v.reject(where, "has an analysis_target and no description. A built-in criterion takes only a weight.");
      const names = BUILT_IN_CRITERIA.map((each) => each.name);
      return v.reject(where, `has no description, and "${name}" is not built in. ${suggest(name, names)}`);
    }
    const aim = target === undefined ? "Rate the tests, not the source." : `Rate this: ${target}.`;
    return {
      name,
      weight,
      question: [`${aim} ${name}`, ...description.map(sentenceOf)].join("\n"),
      wording: { description, target },
      ratesSource: target !== undefined && /source/i.test(target) && !/test/i.test(target),
    };
  },
);

const criteriaList = v.refine(v.someOf(criterion), (all, where) => {
  const twin = all.find(({ name }, index) => all.findIndex((other) => other.name === name) < index);
  if (twin) v.reject(where, `has two criteria named "${twin.name}". Give each its own name.`);
  if (all.every(({ weight }) => weight === 0)) v.reject(where, "has only weights of 0. Give one criterion a weight.");
  return all;
});

const criteriaFile = v.shape({
  $schema: v.optional(v.anyText),
  description: v.optional(v.anyText),
  criteria: criteriaList,
});

const criteriaInFile = v.refine(criteriaFile, ({ criteria }) => criteria);

export const criteriaSpec = v.either(isRecord, v.named("criteriaFile", criteriaInFile), criteriaList);
