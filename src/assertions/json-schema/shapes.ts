// What a keyword's value must look like. These refuse a malformed schema, and stand in for the official metaschemas.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import type { Step } from "../json-path.js";
import { firstRepeat } from "./identity.js";

export interface Shape {
  /** Completes "must be ...". */
  expected: string;
  /** Leaves subschemas to the caller. */
  accepts(value: Json): boolean;
  /** The subschemas in an accepted value, each with its step where it is not the value itself. */
  subschemas?(value: Json): [Step | undefined, Json][];
}

export const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];

export const isSchema = (value: unknown): value is JsonObject | boolean =>
  typeof value === "boolean" || isRecord(value);

const isText = (value: Json): value is string => typeof value === "string";
const isSome = (value: Json): value is Json[] => Array.isArray(value) && value.length > 0;
const isNames = (value: Json): boolean => Array.isArray(value) && value.every(isText) && firstRepeat(value) < 0;
const isType = (value: Json): boolean => TYPES.includes(value as string);
const isMapOf = (accepts: (value: Json) => boolean) => (value: Json) =>
  isRecord(value) && Object.values(value).every(accepts);

const plain = (expected: string, accepts: Shape["accepts"]): Shape => ({ expected, accepts });
const matching = (expected: string, pattern: RegExp): Shape =>
  plain(expected, (value) => isText(value) && pattern.test(value));

export const ANY = plain("a value", () => true);
export const TEXT = plain("text", isText);
export const FLAG = plain("true or false", (value) => typeof value === "boolean");
export const LIST = plain("a list", Array.isArray);
export const NUMBER = plain("a number", (value) => typeof value === "number");
export const POSITIVE = plain("a number above 0", (value) => typeof value === "number" && value > 0);
export const COUNT = plain("a whole number, 0 or more", (value) => Number.isInteger(value) && (value as number) >= 0);
export const CHOICES = plain(
  "a list of one or more distinct values",
  (value) => isSome(value) && firstRepeat(value) < 0,
);
export const NAMES = plain("a list of distinct property names", isNames);
export const NAMES_BY_KEY = plain("an object of lists of distinct property names", isMapOf(isNames));
export const FLAGS_BY_KEY = plain("an object whose values are true or false", isMapOf(FLAG.accepts));
export const BASE_URI = matching('a URI with no fragment (name a place with "$anchor")', /^[^#]*#?$/);
export const ANCHOR_2019 = matching("a letter, then letters, digits or any of _.:-", /^[A-Za-z][\w.:-]*$/);
export const ANCHOR_2020 = matching("a letter or _, then letters, digits or any of _.-", /^[A-Za-z_][\w.-]*$/);
export const TYPE = plain(
  `one of ${TYPES.join(", ")}, or a list of distinct ones`,
  (value) => isType(value) || (isSome(value) && value.every(isType) && isNames(value)),
);

export const SCHEMA: Shape = {
  expected: "a schema: an object, true or false",
  accepts: isSchema,
  subschemas: (value) => [[undefined, value]],
};

export const SCHEMAS: Shape = {
  expected: "a list of one or more schemas",
  accepts: isSome,
  subschemas: (value) => [...(value as Json[]).entries()],
};

export const SCHEMAS_BY_KEY: Shape = {
  expected: "an object of schemas",
  accepts: isRecord,
  subschemas: (value) => Object.entries(value as JsonObject),
};

export const SCHEMA_OR_SCHEMAS: Shape = {
  expected: "a schema, or a list of one or more",
  accepts: (value) => isSchema(value) || isSome(value),
  subschemas: (value) => (Array.isArray(value) ? [...value.entries()] : [[undefined, value]]),
};

export const DEPENDENCIES: Shape = {
  expected: "an object of schemas, or of lists of distinct property names",
  accepts: isMapOf((value) => isSchema(value) || isNames(value)),
  subschemas: (value) => Object.entries(value as JsonObject).filter(([, item]) => isSchema(item)),
};
