import { hashValue } from "../../core/basics/hash.js";
import { flag, numberIn, optional, shape, text } from "../../core/basics/validate.js";
import { unevaluable } from "../../core/verdict.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion } from "../output/output.js";
import { askedIn, needsInput } from "./asked.js";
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

export interface RubricOptions extends JudgeOptions {
  /** Whether the judge sees the case's input. By default it does where the rubric speaks of the question or the user. */
  input?: boolean;
}

const rubricOptions = shape({ ...judgeOptions.members, input: optional(flag) });

const INPUT_LABEL = "input (what the output answers; it is background, and is not graded)";
const MARKERS_DIFFER = "A marker in the input and the same marker in the output may hide different values.";

/**
 * A model scores the output against a rubric. The score is recorded, so replay needs no key.
 *
 * @example judge("Declines politely and offers a next step", { threshold: 0.7 })
 */
export function judge(rubric: string, options: RubricOptions = {}): Assertion {
  text(rubric, "judge: rubric");
  const { threshold = JUDGE_THRESHOLD, name, tolerance, input } = rubricOptions(options, "judge: options");
  return {
    id: name === undefined ? "judge" : `judge(${name})`,
    kind: "semantic",
    params: { rubric, threshold, ...(input !== undefined && { input }) },
    tolerance,
    reads: "stored",
    compares: against(rubric),
    needsJudge: true,
    async check(output, scope, path) {
      const asked = (input ?? needsInput(rubric, output)) ? askedIn(output) : undefined;
      if (input && asked === undefined) return unevaluable("no-evidence", "the case has no input for the judge to see");
      const opinion = await consult(scope, {
        slot: `judge/${path}`,
        inputs: { rubric: hashValue(scope.ports, rubric), output: hashValue(scope.ports, output.text()) },
        asked: { hash: asked === undefined ? undefined : hashValue(scope.ports, asked), isDemanded: input === true },
        blind: () => blindSpot(rubric, output.text(), scope.redactor),
        question: () => ({
          criterion: rubric,
          material: [
            ...(asked === undefined ? [] : [{ label: INPUT_LABEL, text: asked }]),
            { label: "output", text: output.text(), citedAs: "output" },
          ],
          facts: asked && blindSpot(asked, output.text(), scope.redactor) ? [MARKERS_DIFFER] : [],
        }),
      });
      return guardedVerdict(opinion, threshold, { label: "rubric", text: rubric }, output, scope);
    },
  };
}

addDataForm(judge, {
  description: "The suite's judge scores the output against a rubric.",
  args: { rubric: text },
  options: rubricOptions,
});
