import { count } from "../../core/basics/text.js";
import { wholeFrom } from "../../core/basics/validate.js";
import { sum } from "../../core/gate/statistics.js";
import { unevaluable } from "../../core/verdict.js";
import { countSteps } from "../../formats/responses/steps.js";
import { addDataForm } from "../output/data-form.js";
import type { Assertion, Output } from "../output/output.js";
import { sourcesOf } from "./calls-made.js";

const UNKNOWN =
  "the app's requests were not recorded, and the output does not list its steps. Return the SDK's whole result, or all of the messages";

/** The requests and the output may each show only some of the steps, so the larger count holds. */
function stepsOf(output: Output): number | undefined {
  const { loop, turns } = output;
  if (turns) {
    const each = turns.flatMap((turn) => stepsOf(turn) ?? []);
    return each.length === turns.length ? sum(each) : undefined;
  }
  const requested = loop ? [loop.requests - (loop.sideRequests ?? 0)] : [];
  const counts = [...requested, ...sourcesOf(output).flatMap((source) => countSteps(source) ?? [])];
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

/**
 * The app got at most so many responses from a model. A response is one step, however many tools it calls.
 *
 * @example maxSteps(4)
 */
export function maxSteps(max: number): Assertion {
  wholeFrom(1)(max, "maxSteps: max");
  return {
    id: "max-steps",
    kind: "rule",
    params: { max },
    reads: "shape",
    check(output) {
      const steps = stepsOf(output);
      if (steps === undefined) return unevaluable("no-evidence", UNKNOWN);
      return { status: steps <= max ? "pass" : "fail", message: `${count(steps, "step")}, maximum ${max}` };
    },
  };
}

addDataForm(maxSteps, {
  description: "A cap on the model's responses in the app's loop.",
  args: { max: wholeFrom(1) },
});
