import { hashValue } from "../../core/basics/hash.js";
import { numberIn, optional, shape, text } from "../../core/basics/validate.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion } from "../output/output.js";
import { consult } from "./consult.js";
import { against, blindSpot, guardedVerdict } from "./shared-markers.js";

export interface JudgeOptions {
  /** From 0 to 1; the judge's 4 of 5 is 0.8. Default 0.7. */
  threshold?: number;
  /** Gives the id `judge(NAME)`. Unnamed ones are told apart by their order. */
  name?: string;
  /** A larger drop from the baseline's score blocks, even above the threshold. */
  tolerance?: number;
}

export const judgeOptions = shape({
  threshold: optional(numberIn(0, 1)),
  name: optional(text),
  tolerance: optional(numberIn(0, 1)),
});

export const JUDGE_THRESHOLD = 0.7;

/**
 * A model scores the output against a rubric. The score is recorded, so replay needs no key.
 *
 * @example judge("Declines politely and offers a next step", { threshold: 0.7 })
 */
export function judge(rubric: string, options: JudgeOptions = {}): Assertion {
  text(rubric, "judge: rubric");
  const { threshold = JUDGE_THRESHOLD, name, tolerance } = judgeOptions(options, "judge: options");
  return {
    id: name === undefined ? "judge" : `judge(${name})`,
    kind: "semantic",
    params: { rubric, threshold },
    tolerance,
    reads: "stored",
    compares: against(rubric),
    needsJudge: true,
    async check(output, scope, path) {
      const opinion = await consult(scope, {
        slot: `judge/${path}`,
        inputs: { rubric: hashValue(scope.ports, rubric), output: hashValue(scope.ports, output.text()) },
        blind: () => blindSpot(rubric, output.text(), scope.redactor),
        question: () => ({
          criterion: rubric,
          material: [{ label: "output", text: output.text(), citedAs: "output" }],
        }),
      });
      return guardedVerdict(opinion, threshold, { label: "rubric", text: rubric }, output, scope);
    },
  };
}

addDataForm(judge, {
  description: "The suite's judge scores the output against a rubric.",
  args: { rubric: text },
  options: judgeOptions,
});
