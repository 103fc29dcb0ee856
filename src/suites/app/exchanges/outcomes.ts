// What the recorder and the replayer both make of answers, so that the app and the assertions see the same in each mode.
import { errorCode, errorMessage } from "../../../core/basics/errors.js";
import { isRecord, toJson } from "../../../core/basics/json.js";

/** What a recorded function gave, as JSON text. The text is empty for `undefined`. */
export interface Outcome {
  text: string;
  threw?: true | undefined;
}

/** It throws for a value that JSON would lose a part of, such as a Map. */
export function returned(value: unknown): Outcome {
  if (value === undefined) return { text: "" };
  toJson(value);
  return { text: JSON.stringify(value) };
}

/** Only what an app branches on is kept of an error. Its other fields can hold a connection with its password. */
export function thrown(error: unknown): Outcome {
  const { name, status } = isRecord(error) ? error : {};
  const details = Object.entries({ name, code: errorCode(error), status }).filter(
    ([, value]) => typeof value === "string" || typeof value === "number",
  );
  return { text: JSON.stringify({ message: errorMessage(error), ...Object.fromEntries(details) }), threw: true };
}

/** Returns or throws what the function did. */
export function actOut<T>({ text, threw }: Outcome): T {
  const value = text === "" ? undefined : JSON.parse(text);
  if (!threw) return value as T;
  const { message, ...details } = value ?? {};
  throw Object.assign(new Error(message), details);
}
