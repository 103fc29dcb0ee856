// Turns an output into the redacted text that a report shows.
import { childrenOf, hasWildcard, type Path } from "../../assertions/json-path.js";
import type { Assertion, Output } from "../../assertions/output/output.js";
import { partsAt } from "../../assertions/output/parts.js";
import type { CaseOutput } from "../../core/attachment.js";
import { errorMessage } from "../../core/basics/errors.js";
import { comparableJson, parseJson } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import type { Redactor } from "../../core/redaction/redact.js";
import { isUnevaluable } from "../../core/verdict.js";

/** Gives a value as redacted data. A suite can store any value, and one that is no data gives the reason why not. */
function redacted(value: unknown, redactor: Redactor): unknown {
  try {
    return typeof value === "string" ? redactor.text(value) : redactor.json(comparableJson(value));
  } catch (error) {
    return `(${redactor.text(errorMessage(error))})`;
  }
}

/** A string stands as it is, unless it would read as a number or the like. Any other value is written as JSON. */
export function redactedText(value: unknown, redactor: Redactor): string {
  const safe = redacted(value, redactor);
  if (typeof safe !== "string") return JSON.stringify(safe, null, 2);
  const json = parseJson(safe);
  return json && !childrenOf(json.value) ? JSON.stringify(safe) : safe;
}

/** Names the part that these paths of nested `at`s lead to. */
export const aimName = (paths: readonly Path[]): string => paths.map(({ text }) => text).join(" › ");

/** Gives the paths that lead to what an assertion reads. A combination has them where all of its parts agree. */
export function aimOf(assertion: Assertion): Path[] {
  const { aimed } = assertion;
  if (aimed) return [aimed.path, ...aimOf(aimed.assertion)];
  const [first = [], ...others] = "parts" in assertion ? assertion.parts.map(aimOf) : [];
  return others.every((other) => aimName(other) === aimName(first)) ? first : [];
}

/** An SDK's result is shown as its answer, also in a conversation. One with no answer, such as a tool call, is shown whole. */
function answerOrValue(output: Output): unknown {
  if (output.turns) return { turns: output.turns.map(answerOrValue) };
  try {
    return output.answer().value;
  } catch {
    return output.value;
  }
}

/** A wildcard gives the list of all that it reaches. */
function valueAt(output: Output, [path, ...rest]: readonly Path[]): unknown {
  if (!path) return answerOrValue(output);
  const values = partsAt(output, path).map(({ evidence }) =>
    isUnevaluable(evidence) ? undefined : valueAt(evidence, rest),
  );
  if (values.includes(undefined)) return undefined;
  return hasWildcard(path) ? values : values[0];
}

/** Gives the text of an output, or of the part that some paths lead to. It gives nothing where there is no such part. */
export type OutputView = (aim?: readonly Path[]) => string | undefined;

/**
 * The output is redacted before it is parsed, since a part does not show that it stood under a key such as `password`.
 * It is redacted again afterwards, since a parser may decode what redaction could not read.
 */
export async function viewOutput(output: unknown, { parse }: CaseOutput, redactor: Redactor): Promise<OutputView> {
  const parsed = await parse?.(redacted(output, redactor));
  const evidence = parsed && !isUnevaluable(parsed) ? (parsed as Output) : undefined;
  const whole = once(() => redactedText(evidence ? valueAt(evidence, []) : output, redactor));
  return (aim = []) => {
    if (aim.length === 0) return whole();
    // What `parse` returns may not be data, and then has no parts.
    const part =
      evidence && (typeof evidence.value === "string" || evidence.json()) ? valueAt(evidence, aim) : undefined;
    return part === undefined ? undefined : redactedText(part, redactor);
  };
}
