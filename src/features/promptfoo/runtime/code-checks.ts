// Assertions that run code which was written for promptfoo, and promptfoo's way to add up scores.
import { findingsIn } from "../../../assertions/findings.js";
import { combining, isAssertion, part } from "../../../assertions/output/combine.js";
import { copyOf } from "../../../assertions/output/custom.js";
import { type Assertion, type Output, outputOf } from "../../../assertions/output/output.js";
import type { Scripted, ScriptPlace } from "../../../assertions/scripted.js";
import { type Check, type Scope, withinTimeout } from "../../../core/assertion.js";
import { CallError, isCallError } from "../../../core/basics/errors.js";
import { isRecord, parseJson } from "../../../core/basics/json.js";
import * as v from "../../../core/basics/validate.js";
import { verdictOfError } from "../../../core/error-verdict.js";
import {
  type Decided,
  fail,
  gravest,
  isUnevaluable,
  scoreOf,
  unevaluable,
  type Verdict,
} from "../../../core/verdict.js";
import type { Script } from "./files.js";
import { resolveVars } from "./template.js";

/** What promptfoo's context has, and a recording does not. */
export const NOT_RECORDED = ["prompt", "provider", "providerResponse", "logProbs", "trace", "metadata"];

/** Calls a user's function. One that asks for what was not recorded has no answer, even if it catches the error. */
async function callScript(script: Script, output: Output, scope: Scope, config?: unknown): Promise<unknown> {
  const vars = copyOf(resolveVars(output.input));
  const context = { vars, test: { vars, metadata: copyOf(output.metadata ?? {}) }, config };
  let refusal: CallError | undefined;
  for (const key of NOT_RECORDED) {
    Object.defineProperty(context, key, {
      get() {
        refusal = new CallError(`the function needs context.${key}, which is not recorded`, "no-evidence");
        throw refusal;
      },
    });
  }
  const running = (async () => script(copyOf(output.value), context))();
  return withinTimeout("the function", scope, running).finally(() => refusal && Promise.reject(refusal));
}

/** The code is among an assertion's parameters, so that an edit shows as a change. Its layout is not. */
const codeOf = (script: Script): string => (script.source ?? String(script)).replace(/\s+/g, " ");

const placesOf = (script: Script): readonly ScriptPlace[] => script.places ?? [{ text: String(script) }];

/** A verdict's score lies between 0 and 1, but promptfoo adds up whatever number a function gives. */
const POINTS = Symbol("points");
type Scored = Decided & { [POINTS]?: number };

export function scoredAs(passes: boolean, points: number, message: string): Scored {
  const verdict: Decided = passes ? { status: "pass" } : { ...fail(message), findings: findingsIn(fail(message)) };
  return { ...verdict, score: Math.min(1, Math.max(0, points || 0)), [POINTS]: points };
}

export interface ScriptOptions {
  /** The least number that passes. By default any number above 0 does. */
  threshold?: number;
  /** The check passes where the function says no. A function that throws still fails. */
  negate?: boolean;
  /** The function gets it as `context.config`. */
  config?: unknown;
}

function verdictOf(result: unknown, { threshold, negate = false }: ScriptOptions): Verdict {
  if (typeof result === "boolean")
    return scoredAs(result !== negate, Number(result !== negate), `the function returned ${result}`);
  if (typeof result === "number" && Number.isFinite(result))
    return scoredAs(
      (threshold === undefined ? result > 0 : result >= threshold) !== negate,
      result,
      `the function returned ${result}`,
    );
  if (
    !isRecord(result) ||
    typeof result.pass !== "boolean" ||
    typeof result.score !== "number" ||
    typeof result.reason !== "string"
  )
    return fail("the function must return a boolean, a number or { pass, score, reason }");
  return scoredAs(result.pass !== negate, result.score, negate ? "the function passed" : result.reason);
}

function scriptCheck(
  type: string,
  script: Script,
  options: ScriptOptions,
  read: (result: unknown) => unknown,
): Assertion & Scripted {
  v.callable()(script, `${type}: the function`);
  return {
    id: `${options.negate ? "not-" : ""}${type}${script.label ? `(${script.label})` : ""}`,
    kind: "custom",
    params: { ...options, code: codeOf(script) },
    scripts: placesOf(script),
    async check(output, scope) {
      try {
        return verdictOf(read(await callScript(script, output, scope, options.config)), options);
      } catch (error) {
        const verdict = verdictOfError(error, "the function", scope);
        // As in promptfoo a throw fails, since JSON.parse(output) is a usual check. Code that cannot run has no verdict.
        return isCallError(error) || error instanceof ReferenceError ? verdict : fail(verdict.message);
      }
    },
  };
}

/**
 * A function of `output` and `context` that returns a boolean, a number or `{ pass, score, reason }`.
 *
 * @example javascript((output, context) => output.includes(context.vars.city))
 */
export const javascript = (script: Script, options: ScriptOptions = {}): Assertion =>
  scriptCheck("javascript", script, options, (result) => result);

/** The same for a Python function, which may also give its result as text. Its threshold holds for any score. */
export function python(script: Script, options: ScriptOptions = {}): Assertion {
  return scriptCheck("python", script, options, (given) => {
    if (typeof given === "string" && /^(?:true|false)$/i.test(given)) return given.toLowerCase() === "true";
    const result = typeof given === "string" && given.startsWith("{") ? parseJson(given)?.value : given;
    if (typeof result === "string") return Number.isNaN(Number.parseFloat(result)) ? result : Number.parseFloat(result);
    if (!isRecord(result)) return result;
    const isTooLow = (result.score as number) < (options.threshold as number);
    return { ...result, pass: !isTooLow && (result.pass ?? result.pass_) };
  });
}

/**
 * Gives an assertion what a function makes of the output. It goes inside `not`, and not around it.
 *
 * @example transformed((output) => output.toUpperCase(), contains("YES"))
 */
export function transformed(transform: Script, assertion: Assertion): Assertion {
  const inner = part(assertion, "transformed: assertion") as Check<Output>;
  if ("parts" in inner) v.reject("transformed: assertion", "is a combination. Transform each of its parts.");
  return {
    ...{ ...inner, compares: undefined, waysMet: undefined, aimed: undefined },
    // The transform may read more of the output than the assertion does.
    reads: inner.reads === "stored" ? "stored" : undefined,
    params: { assertion: inner.params, transform: codeOf(transform) },
    scripts: placesOf(transform),
    wrapped: inner,
    async check(output, scope, path) {
      const value = await callScript(transform, output, scope);
      if (value === undefined || value === null) return unevaluable("malformed", "the transform returned nothing");
      const { input, metadata, isRedacted, usage, loop } = output;
      return inner.check({ ...outputOf(value, { input, metadata, isRedacted }), usage, loop }, scope, path);
    },
  } as Assertion;
}

/** Makes a transform that gives `{ answer, context }`: the output after some transforms, and what was retrieved. */
export function withContext(contextOf: Script, ...transforms: Script[]): Script {
  async function split(output: unknown, context: unknown): Promise<object> {
    let answer = copyOf(output);
    for (const transform of transforms) answer = await transform(answer, context);
    return { answer, context: await contextOf(output, context) };
  }
  const all = [contextOf, ...transforms];
  return Object.assign(split, { source: all.map(codeOf).join(), places: all.flatMap(placesOf) });
}

/**
 * Every part passes or, with a threshold, the weighted mean of their scores reaches it.
 *
 * @example assertSet([contains("refund"), { assertion: isJson(), weight: 2 }], { threshold: 0.6 })
 */
export function assertSet(
  given: (Assertion | { assertion: Assertion; weight: number })[],
  { threshold }: { threshold?: number } = {},
): Assertion {
  const items = given.map((item) => (isAssertion(item) ? { assertion: item, weight: 1 } : item));
  const parts = v.someOf(part)(
    items.map(({ assertion }) => assertion),
    "assertSet: parts",
  );
  const weights = items.map(({ weight }) => v.number(weight, "assertSet: weight"));
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
  function combine(verdicts: Verdict[]): Verdict {
    const absent = gravest(verdicts.filter(isUnevaluable));
    if (absent) return absent;
    const points = (verdicts as Scored[]).map(
      (verdict, at) => (verdict[POINTS] ?? scoreOf(verdict)) * (weights[at] as number),
    );
    const mean = sum(points) / sum(weights);
    if (threshold !== undefined)
      return scoredAs(mean >= threshold, mean, `score ${mean.toFixed(2)}, minimum ${threshold}`);
    return scoredAs(
      verdicts.every(({ status }) => status === "pass"),
      mean,
      "a part failed",
    );
  }
  return {
    id: `assert-set(${parts.map(({ id }) => id).join(",")})`,
    params: { parts: parts.map(({ id, params }) => ({ id, params })), weights, threshold },
    ...combining(parts, combine),
  };
}

/** Stands for a check that could not be brought. It is unevaluable until somebody replaces or deletes it. */
export const notBrought = (why: string): Assertion => ({
  id: "not-brought",
  kind: "custom",
  params: why,
  reads: "stored",
  check: () =>
    unevaluable("no-evidence", `not brought from promptfoo: ${why}. Replace or delete notBrought in the suite`),
});
