// Reads what one run reported. The tests share a process with the reporter, so nothing in it is taken on trust.
import { CHECK_FORMS, EDGES, OUTCOMES } from "../../assertions/generated-tests/facts.js";
import { isInputError } from "../../core/basics/errors.js";
import { parseJson } from "../../core/basics/json.js";
import { anyText, type Checked, flag, listOf, oneOf, optional, shape, wholeFrom } from "../../core/basics/validate.js";
import type { Inspection } from "./engine.js";
import type { Answer } from "./worker.js";

const texts = listOf(anyText);

const ending = shape({
  outcome: oneOf(OUTCOMES),
  error: optional(anyText),
  /** The module that the step could not import. */
  missing: optional(anyText),
  /** The step is a test function, and not a statement or a hook around the tests. */
  isTest: optional(flag),
  /** Absent from a step of set-up that passed. */
  seen: optional(
    shape({
      checks: listOf(oneOf(CHECK_FORMS)),
      shapes: texts,
      edges: listOf(oneOf(EDGES)),
      calls: texts,
      reached: listOf(wholeFrom(0)),
    }),
  ),
});

const event = shape({
  syntaxError: optional(anyText),
  broken: optional(anyText),
  points: optional(listOf(wholeFrom(1))),
  begin: optional(anyText),
  end: optional(ending),
  stop: optional(anyText),
  done: optional(flag),
});

export type Step = Checked<typeof ending>;

export interface Trace extends Inspection {
  /** Absent unless the code was loaded. */
  points?: number[] | undefined;
  steps: Map<string, Step>;
  /** The step that began and never ended. */
  open?: string | undefined;
  isDone: boolean;
  isLate: boolean;
}

export function readTrace({ output, isLate }: Answer, token: string): Trace {
  const trace: Trace = { steps: new Map(), isDone: false, isLate };
  for (const line of output.split("\n").filter((each) => each.startsWith(token))) {
    let read: Checked<typeof event>;
    try {
      read = event(parseJson(line.slice(token.length))?.value, "");
    } catch (error) {
      if (!isInputError(error)) throw error;
      return trace;
    }
    // Until the code is loaded, none of the tests has run.
    if (!trace.points)
      Object.assign(trace, { syntaxError: read.syntaxError, broken: read.broken, points: read.points });
    if (read.end && trace.open !== undefined) trace.steps.set(trace.open, read.end);
    if (read.end || read.begin !== undefined) trace.open = read.begin;
    if (read.stop !== undefined || read.done) return { ...trace, stop: read.stop, isDone: read.stop === undefined };
  }
  return trace;
}
