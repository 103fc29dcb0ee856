// `JSON.parse` reads text of any depth, and a recursive walk over the result would overflow the stack.
import { CallError } from "../core/basics/errors.js";
import { MAX_DEPTH } from "../core/basics/json.js";

/** Says whether an object or a list lies more than `most` levels below `value`. */
export function isTooDeep(value: unknown, most = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  return most < 0 || Object.values(value).some((item) => isTooDeep(item, most - 1));
}

/** Throws the error that makes a verdict `malformed`, if one of the views of an output cannot be walked. */
export function refuseTooDeep(...views: unknown[]): void {
  if (views.some((view) => isTooDeep(view)))
    throw new CallError(`the output is circular or nested more than ${MAX_DEPTH} levels deep`, "malformed");
}

/** Runs a recursive walk over `value`. If that overflows the stack, the error names the depth and not the assertion. */
export function walking<T>(value: unknown, walk: () => T): T {
  try {
    return walk();
  } catch (error) {
    refuseTooDeep(value);
    throw error;
  }
}
