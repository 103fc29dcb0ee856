// The two errors that replaygate throws on purpose, and ways to read anything that was thrown.

import type { Cause } from "../verdict.js";

/** Bad input from the user. The command line prints the message alone and exits 2. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly code = "REPLAYGATE_INPUT";
  /** The place of the mistake in the input, such as `pairs[0].testCode`. */
  readonly field: string | undefined;
  /** The value was text, and its place takes another type. */
  readonly refusesText: boolean;

  constructor(message: string, field?: string, refusesText = false) {
    super(message);
    this.refusesText = refusesText;
    this.field = field || undefined;
  }
}

/** A call that gave no result. `stopsKind` means that every later call of its kind would fail too. */
export class CallError extends Error {
  override readonly name = "CallError";
  readonly code = "REPLAYGATE_CALL";
  readonly verdictCause: Cause;
  readonly stopsKind: boolean;

  constructor(message: string, cause: Cause = "call-failed", stopsKind = false) {
    super(message);
    this.verdictCause = cause;
    this.stopsKind = stopsKind;
  }
}

export function errorCode(error: unknown): unknown {
  return (error as { code?: unknown } | null | undefined)?.code;
}

// The ESM and CommonJS builds can both be loaded, so errors are known by a field and not by their class.
export const isInputError = (error: unknown): error is InputError => errorCode(error) === "REPLAYGATE_INPUT";
export const isCallError = (error: unknown): error is CallError => errorCode(error) === "REPLAYGATE_CALL";

/** Gives the message of anything that was thrown, without its stack. */
export function errorMessage(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  const { message, name } = error as { message?: unknown; name?: unknown };
  if (typeof message !== "string") return "a value that is not an Error was thrown";
  // V8's JSON.parse quotes a fragment of the text, and redaction cannot recognise a fragment of a secret. The error has
  // no code, so only its wording tells it from other syntax errors.
  if (name === "SyntaxError" && message.endsWith("is not valid JSON")) return "the text is not valid JSON";
  return message || String(name);
}

/** Runs `read`, and puts `place` in front of the message of any `InputError` that it throws. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw isInputError(error) ? new InputError(`${place}: ${error.message}`, place, error.refusesText) : error;
  }
}
