import { withinTimeout } from "../../core/assertion.js";
import { CallError, within } from "../../core/basics/errors.js";
import { hashValue } from "../../core/basics/hash.js";
import { comparableJson, isRecord } from "../../core/basics/json.js";
import { percent } from "../../core/basics/text.js";
import { callable, flag, oneOrSome, optional, shape, text } from "../../core/basics/validate.js";
import type { Call } from "../../core/call.js";
import { isUnevaluable, scored } from "../../core/verdict.js";
import { dependencies, withCode } from "../judge/code.js";
import { version } from "./custom.js";
import type { Assertion } from "./output.js";
import { scoreLimits } from "./similarity.js";

/** A boolean, or a score from 0 to 1, alone or with a reason. */
export type Evaluation = boolean | number | { score: number; reason?: string };

export type Evaluator<T> = (
  output: T,
  context: { input: unknown; signal: AbortSignal },
) => Evaluation | PromiseLike<Evaluation>;

export interface SemanticOptions {
  /** From 0 to 1. Default 0.7. */
  threshold?: number;
  tolerance?: number;
  /** Raise it when something changes that the evaluator's code does not show, and its recordings go stale. */
  version?: string | number;
  /** Globs for further files that decide the score. */
  dependsOn?: string | readonly string[];
  /** Further data that decides the score, such as a model's name from the environment. */
  inputs?: unknown;
  /** Whether the evaluator sends the output to an outside service. Reports say so unless this is `false`. */
  external?: boolean;
}

interface Recorded {
  score: number;
  reason?: string;
}

function isRecorded(value: unknown): value is Recorded {
  if (!isRecord(value) || typeof (value.reason ?? "") !== "string") return false;
  return typeof value.score === "number" && value.score >= 0 && value.score <= 1;
}

function recordedOf(returned: unknown): Recorded {
  const given = isRecord(returned) ? returned : { score: typeof returned === "boolean" ? Number(returned) : returned };
  if (!isRecorded(given))
    throw new CallError("the evaluator must return a boolean, a score from 0 to 1, or { score, reason }", "malformed");
  return { score: given.score, ...(given.reason && { reason: given.reason }) };
}

const semanticOptions = shape({
  ...scoreLimits.members,
  threshold: optional(scoreLimits.members.threshold),
  version: optional(version),
  external: optional(flag),
  dependsOn: optional(oneOrSome(text)),
  inputs: (value, where) => (value === undefined ? undefined : within(where, () => comparableJson(value))),
});

/**
 * Your own evaluator, recorded like a judge: `record` calls it with the redacted output, and replay reads its score.
 *
 * @example semantic("on-topic", (answer: string) => classifier.score(answer), { threshold: 0.8, external: false })
 */
// biome-ignore lint/suspicious/noExplicitAny: the output's type is the caller's to know
export function semantic<T = any>(id: string, evaluator: Evaluator<T>, options: SemanticOptions = {}): Assertion {
  text(id, "semantic: id");
  callable()(evaluator, `semantic("${id}"): evaluator`);
  const checked = semanticOptions(options, `semantic("${id}"): options`);
  const { threshold = 0.7, tolerance, version, external = true, dependsOn = [], inputs } = checked;
  // The stack shows which file has the evaluator's source.
  const made = new Error();
  return {
    id: `semantic(${id})`,
    kind: "semantic",
    params: { threshold, version, ...(inputs !== undefined && { inputs }) },
    tolerance,
    reads: "stored",
    external,
    async check({ data, input }, scope, path) {
      const { ports, redactor, play } = scope;
      const code = (await ports.userCode?.())?.ofEvaluator(made.stack ?? "", id, scope.case ? [scope.case] : []);
      const declared = dependencies(dependsOn, ports, `semantic("${id}"): dependsOn`);
      const call: Call<Recorded> = {
        kind: "judge",
        slot: `judge/${path}`,
        inputs: {
          evaluator: hashValue(ports, { id, version }),
          input: hashValue(ports, input),
          output: hashValue(ports, data()),
          ...(inputs !== undefined && { inputs: hashValue(ports, inputs) }),
        },
        stored: {
          isResult: isRecorded,
          redact: ({ score, reason }) => ({ score, ...(reason && { reason: redactor.text(reason) }) }),
        },
        async perform() {
          const abort = new AbortController();
          const context = {
            input: input === undefined ? input : redactor.json(comparableJson(input)),
            signal: abort.signal,
          };
          const pending = Promise.resolve(evaluator(redactor.json(data()) as T, context));
          return { result: recordedOf(await withinTimeout("the evaluator", scope, pending, () => abort.abort())) };
        },
      };
      const played = await play(withCode(call, ports, code, declared));
      if (isUnevaluable(played)) return played;
      const { score, reason } = played.result;
      return {
        ...scored(score, threshold, `scored ${percent(score)}, minimum ${percent(threshold)}`),
        ...(reason && { reason }),
      };
    },
  };
}
