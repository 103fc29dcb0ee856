// Why a request gets no result.
import { errorCode, isInputError } from "../core/basics/errors.js";

/** Each code with its HTTP status. */
export const STATUSES = {
  "bad-request": 400,
  unauthorized: 401,
  forbidden: 403,
  "not-allowed": 403,
  "not-found": 404,
  "wrong-method": 405,
  "too-large": 413,
  "time-limit": 413,
  "not-json": 415,
  busy: 429,
  failed: 500,
  "shutting-down": 503,
} as const;

export interface Refusal {
  code: keyof typeof STATUSES;
  message: string;
  /** The part of the request that is at fault. */
  field?: string | undefined;
}

const REFUSED = "REPLAYGATE_REFUSED";

export const refusalError = (refusal: Refusal): Error =>
  Object.assign(new Error(refusal.message), { code: REFUSED, refusal });

export function refuse(code: Refusal["code"], message: string, field?: string): never {
  throw refusalError({ code, message, field });
}

/** An error of our own making goes to `log`, and the caller learns only that there was one. */
export function refusalOf(error: unknown, log: (line: string) => void): Refusal {
  if (errorCode(error) === REFUSED) return (error as { refusal: Refusal }).refusal;
  if (isInputError(error)) return { code: "bad-request", message: error.message, field: error.field };
  log(`replaygate: internal error, please report it: ${(error as Error | undefined)?.stack ?? String(error)}`);
  return { code: "failed", message: "internal error. The server's log has the details." };
}
