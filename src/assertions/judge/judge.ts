import { hashValue } from "../../core/basics/hash.js";
import { flag, numberIn, optional, shape, text } from "../../core/basics/validate.js";
import { unevaluable } from "../../core/verdict.js";
import { placeholderOf, templateOf, textBeside, valueIn } from "../from-output.js";
import type { Path } from "../json-path.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion, Output } from "../output/output.js";
import { askedIn, isPlainData } from "./asked.js";
import { consult } from "./consult.js";
import { asText, requireContent } from "./material.js";
import { aboutOutput } from "./sdk-result.js";
import { blindSpot, comparing, guardedVerdict } from "./shared-markers.js";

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
  /** Whether the judge sees the case's input. By default it does, unless that holds bytes. */
  input?: boolean;
}

const rubricOptions = shape({ ...judgeOptions.members, input: optional(flag) });

const INPUT_LABEL = "input (what the output answers; it is background, and is not graded)";
const MARKERS_DIFFER = "A marker in the input and the same marker in the output may hide different values.";

/**
 * Gives what a rubric's placeholders, such as `{{output.context}}`, stand for. The judge gets those as material and not
 * inside the rubric, where a retrieved text could pass for an instruction.
 */
function namedParts(output: Output, paths: readonly Path[]): { label: string; text: string }[] {
  requireContent(output, paths);
  return paths.map((at) => ({ label: placeholderOf(at), text: asText(valueIn(output, at)) }));
}

/**
 * A model scores the output against a rubric. The score is recorded, so replay needs no key.
 *
 * @example judge("Declines politely and offers a next step", { threshold: 0.7 })
 */
export function judge(rubric: string, options: RubricOptions = {}): Assertion {
  const { written, paths } = templateOf(text(rubric, "judge: rubric"), "judge: rubric");
  const criterion = written as string;
  const { threshold = JUDGE_THRESHOLD, name, tolerance, input } = rubricOptions(options, "judge: options");
  function sides(output: Output) {
    const parts = namedParts(output, paths);
    const known = [criterion, ...parts.map((part) => part.text)].join("\n\n");
    return { parts, truth: { label: "rubric", text: known, key: criterion }, text: textBeside(output, paths) };
  }
  return {
    id: name === undefined ? "judge" : `judge(${name})`,
    kind: "semantic",
    params: { rubric: criterion, threshold, ...(input !== undefined && { input }) },
    tolerance,
    reads: "stored",
    compares: comparing(sides),
    needsJudge: true,
    async check(output, scope, path) {
      const asked = (input ?? isPlainData(output.input)) ? askedIn(output) : undefined;
      if (input && asked === undefined) return unevaluable("no-evidence", "the case has no input for the judge to see");
      const { parts, truth, text: judged } = sides(output);
      const hashed = [{ label: "rubric", text: criterion }, { label: "output", text: judged }, ...parts];
      const consultation = aboutOutput(output, scope.ports, {
        slot: `judge/${path}`,
        inputs: Object.fromEntries(hashed.map((each) => [each.label, hashValue(scope.ports, each.text)])),
        asked: { hash: asked === undefined ? undefined : hashValue(scope.ports, asked), isDemanded: input === true },
        blind: () => blindSpot(truth.text, judged, scope.redactor),
        question: () => ({
          criterion,
          material: [
            ...(asked === undefined ? [] : [{ label: INPUT_LABEL, text: asked }]),
            ...parts,
            { label: "output", text: judged, citedAs: "output" },
          ],
          facts: asked && blindSpot(asked, judged, scope.redactor) ? [MARKERS_DIFFER] : [],
        }),
      });
      const opinion = await consult(scope, consultation);
      return guardedVerdict(opinion, threshold, truth, { text: () => judged, compared: output.compared }, scope);
    },
  };
}

addDataForm(judge, {
  description: "The suite's judge scores the output against a rubric.",
  args: { rubric: text },
  options: rubricOptions,
  fromOutput: ["rubric"],
});
