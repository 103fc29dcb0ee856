import { type Scope, withinTimeout } from "../../core/assertion.js";
import { isThenable } from "../../core/basics/concurrency.js";
import { isInputError } from "../../core/basics/errors.js";
import { builtInClass, isPlain } from "../../core/basics/json.js";
import * as v from "../../core/basics/validate.js";
import { redactedId } from "../../core/redaction/redact.js";
import type { Cause, Decided, Finding, Status, Verdict } from "../../core/verdict.js";
import { CAUSES, fail, pass, unevaluable } from "../../core/verdict.js";
import { readsExpected } from "../expected.js";
import { findingsIn } from "../findings.js";
import type { Assertion, CaseFacts } from "./output.js";

/** What a custom assertion may return in place of a boolean. */
export interface CustomVerdict {
  status: Status;
  message?: string;
  /** From 0 to 1. */
  score?: number;
  /** For `unevaluable`. Default `no-evidence`. */
  cause?: Cause;
  /** One for each way in which the output fails, so that a known failure hides no new one. */
  findings?: Finding[];
}

export type CustomCheck<T> = (
  output: T,
  facts: CaseFacts,
) => boolean | CustomVerdict | PromiseLike<boolean | CustomVerdict>;

const customFinding = v.shape({
  id: v.text,
  message: v.anyText,
  file: v.optional(v.text),
  line: v.optional(v.wholeFrom(1)),
  forbidden: v.optional(v.flag),
});

const customVerdict = v.shape({
  status: v.oneOf(["pass", "fail", "unevaluable"]),
  message: v.optional(v.anyText),
  score: v.optional(v.numberIn(0, 1)),
  cause: v.optional(v.oneOf(CAUSES)),
  findings: v.optional(v.listOf(customFinding)),
});

/** Plain data is copied, so that a function which sorts or pops cannot change what the next assertion sees. */
export function copyOf(value: unknown, copies = new Map<unknown, unknown>()): unknown {
  if (typeof value !== "object" || value === null || !(Array.isArray(value) || isPlain(value))) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = Array.isArray(value) ? new Array(value.length) : {};
  copies.set(value, copy);
  // Assigning to a key named __proto__ would set the prototype.
  const ordinary = { enumerable: true, writable: true, configurable: true };
  for (const [key, item] of Object.entries(value))
    Object.defineProperty(copy, key, { ...ordinary, value: copyOf(item, copies) });
  return copy;
}

/** A failure always lists a finding, so that the first one that the function comes to name is seen to be new. */
const withFindings = (verdict: Decided): Decided => ({ ...verdict, findings: findingsIn(verdict) });

/** Reads the answer of a user's own check. `who` names that check in messages. */
export function verdictOfAnswer(returned: unknown, who: string, { redactor, ports }: Scope): Verdict {
  if (typeof returned === "boolean") return returned ? pass() : withFindings(fail(`${who} returned false`));
  try {
    const { cause = "no-evidence", ...verdict } = customVerdict(returned, "the result");
    for (const finding of verdict.findings ?? []) {
      finding.id = redactedId(finding.id, redactor, ports);
      if (!finding.forbidden) delete finding.forbidden;
      if (finding.file) finding.file = redactor.text(finding.file);
    }
    if (verdict.status === "fail") return withFindings(verdict as Decided);
    if (verdict.status === "pass") return verdict as Decided;
    return unevaluable(cause, verdict.message ?? `${who} could not tell`);
  } catch (error) {
    if (!isInputError(error)) throw error;
    const problem =
      builtInClass(returned) === "Object" ? error.message : `it returned ${builtInClass(returned).toLowerCase()}`;
    return unevaluable("malformed", `${who} must return a boolean or a verdict: ${problem}`);
  }
}

export const version = v.either((value) => typeof value === "number", v.number, v.text);

const customOptions = v.shape({ version: v.optional(version) });

/**
 * Your own function, run on every replay. A throw is unevaluable, never a fail. Raise `version` when you change what
 * it demands, and the gate reports the assertion as changed.
 *
 * @example custom("adds-up", (bill: Bill) => bill.net + bill.tax === bill.total)
 */
// biome-ignore lint/suspicious/noExplicitAny: the output's type is the caller's to know
export function custom<T = any>(
  id: string,
  check: CustomCheck<T>,
  options: { version?: string | number } = {},
): Assertion {
  v.text(id, "custom: id");
  v.callable()(check, `custom("${id}"): check`);
  return {
    id,
    kind: "custom",
    params: customOptions(options, `custom("${id}"): options`),
    readsExpected: readsExpected(check),
    check({ value, input, metadata, expected }, scope) {
      const returned = check(copyOf(value) as T, { input, metadata, expected: copyOf(expected) });
      if (!isThenable(returned)) return verdictOfAnswer(returned, "the function", scope);
      return withinTimeout("the function", scope, returned).then((settled) =>
        verdictOfAnswer(settled, "the function", scope),
      );
    },
  };
}
