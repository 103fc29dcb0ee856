// Trouble while evaluating is a verdict, never an exception.

import type { Scope } from "./assertion.js";
import { isCallError } from "./basics/errors.js";
import { describeError } from "./redaction/describe-error.js";
import { type Unevaluable, unevaluable } from "./verdict.js";

/** Turns what was thrown during an evaluation into an unevaluable verdict with a redacted message. */
export function verdictOfError(error: unknown, what: string, scope: Pick<Scope, "ports" | "redactor">): Unevaluable {
  const message = describeError(error, scope.ports, scope.redactor);
  return isCallError(error)
    ? unevaluable(error.verdictCause, message)
    : unevaluable("threw", `${what} threw: ${message}`);
}
