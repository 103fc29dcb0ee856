import { canonical, type Json, type JsonType, jsonType, toJson } from "../../core/basics/json.js";
import { listSome } from "../../core/basics/text.js";
import * as v from "../../core/basics/validate.js";
import type { Verdict } from "../../core/verdict.js";
import { idAt, verdictFrom } from "../findings.js";
import { type Path, path, reach } from "../json-path.js";
import { unlessRounded } from "../long-integers.js";
import { addDataForm } from "./data-form.js";
import { type Assertion, type Output, onJson } from "./output.js";

export interface FieldOptions {
  /** A wildcard over an empty list passes. By default it fails, since it checked nothing. */
  allowEmpty?: boolean;
}

const fieldOptions = v.shape({ allowEmpty: v.optional(v.flag) });
const somePaths = v.someOf(path);

/**
 * The output is JSON with a value, which may be null, at each path.
 *
 * @example hasFields(["vendor", "items[*].sku"])
 */
export function hasFields(paths: readonly string[], options: FieldOptions = {}): Assertion {
  const wanted = somePaths(paths, "hasFields: paths");
  const checked = fieldOptions(options, "hasFields: options");
  return {
    id: `has-fields(${paths.join(",")})`,
    kind: "structural",
    params: { paths, ...checked },
    reads: "shape",
    check: onJson((root) => {
      const absent = wanted.flatMap((each) =>
        reach(root, each, checked.allowEmpty)
          .filter(({ value }) => value === undefined)
          .map(({ place }) => ({ place, id: `${idAt("missing", place)}:${wanted.indexOf(each) + 1}` })),
      );
      const places = absent.map(({ place }) => place);
      return verdictFrom(
        absent.map(({ id, place }) => ({ id, message: `field ${place} is missing` })),
        `missing required field(s): ${listSome(places, 10)}`,
        10,
      );
    }),
  };
}

addDataForm(hasFields, {
  description: "There is a value at each path.",
  args: { paths: somePaths },
  options: fieldOptions,
});

/** One way in which a value is wrong: a word for a finding's id, and the end of a sentence about the value. */
export interface Breach {
  way: string;
  how: string;
}

const wrongType = (value: Json, expected: string): Breach => ({
  way: `is-${jsonType(value)}`,
  how: `has type ${jsonType(value)}, expected ${expected}`,
});

function eachField(
  at: Path,
  allowEmpty: boolean | undefined,
  breachesOf: (value: Json) => Breach[],
): (output: Output) => Verdict {
  return onJson((root) =>
    verdictFrom(
      reach(root, at, allowEmpty).flatMap(({ place, value }) =>
        (value === undefined ? [{ way: "missing", how: "is missing" }] : breachesOf(value)).map(({ way, how }) => ({
          id: idAt(way, place),
          message: `field ${place} ${how}`,
        })),
      ),
    ),
  );
}

export type FieldType = JsonType | "integer";
const typeNames = v.oneOrSome(
  v.oneOf<FieldType>(["string", "number", "integer", "boolean", "array", "object", "null"]),
);

/**
 * The value at a path has a type, or one of several.
 *
 * @example fieldType("total", "number")
 */
export function fieldType(
  field: string,
  type: FieldType | readonly FieldType[],
  options: FieldOptions = {},
): Assertion {
  const at = path(field, "fieldType: path");
  const types = typeNames(type, "fieldType: type");
  const checked = fieldOptions(options, "fieldType: options");
  return {
    id: `field-type(${field}:${types.join("|")})`,
    kind: "structural",
    params: { path: field, types, ...checked },
    reads: "shape",
    check: eachField(at, checked.allowEmpty, (value) => {
      const fits = types.includes(jsonType(value)) || (types.includes("integer") && Number.isInteger(value));
      return fits ? [] : [wrongType(value, types.join(" or "))];
    }),
  };
}

addDataForm(fieldType, {
  description: "The value at a path has a type.",
  args: { path, expected: typeNames },
  options: fieldOptions,
});

export interface FieldConstraint extends FieldOptions {
  /** Inclusive, for a number. */
  min?: number;
  max?: number;
  /** Inclusive: the code points of a string, or the items of a list. */
  minLength?: number;
  maxLength?: number;
  enum?: readonly unknown[];
  pattern?: v.Pattern;
}

const constraintOptions = v.shape({
  min: v.optional(v.number),
  max: v.optional(v.number),
  minLength: v.optional(v.wholeFrom(0)),
  maxLength: v.optional(v.wholeFrom(0)),
  enum: v.optional(v.someOf(v.refine(v.anything, (value) => toJson(value)))),
  pattern: v.optional(v.regex),
  ...fieldOptions.members,
});

/** Refuses a range that nothing could lie in. */
export function checkRange(where: string, min: number | undefined, max: number | undefined): void {
  if (min !== undefined && max !== undefined && min > max)
    v.reject(where, `has a minimum of ${min} above its maximum of ${max}.`);
}

/** How a number leaves a range, if it does. */
export function outside(value: number, min: number | undefined, max: number | undefined): Breach | undefined {
  if (min !== undefined && value < min) return { way: "too-low", how: `below the minimum of ${min}` };
  return max !== undefined && value > max ? { way: "too-high", how: `above the maximum of ${max}` } : undefined;
}

/**
 * The value at a path lies in a range, has a length, is one of a list, or matches a pattern.
 *
 * @example fieldConstraint("refundAmount", { min: 0, max: 100 })
 */
export function fieldConstraint(field: string, constraint: FieldConstraint): Assertion {
  const where = "fieldConstraint: constraint";
  const at = path(field, "fieldConstraint: path");
  const checked = constraintOptions(constraint, where);
  const { allowEmpty, ...limits } = checked;
  const { min, max, minLength, maxLength, pattern } = limits;
  if (Object.keys(limits).length === 0)
    v.reject(where, "is empty. Give min, max, minLength, maxLength, enum or pattern.");
  checkRange(where, min, max);
  checkRange(where, minLength, maxLength);
  const allowed = limits.enum && new Set(limits.enum.map(canonical));

  function breachesOf(value: Json): Breach[] {
    const [hasRange, hasLength] = [(min ?? max) !== undefined, (minLength ?? maxLength) !== undefined];
    if (hasRange && typeof value !== "number") return [wrongType(value, "number")];
    if (hasLength && typeof value !== "string" && !Array.isArray(value)) return [wrongType(value, "string or array")];
    if (pattern && typeof value !== "string") return [wrongType(value, "string")];
    const size = hasRange && outside(value as number, min, max);
    const length = hasLength && outside([...(value as string | Json[])].length, minLength, maxLength);
    return [
      size && { way: size.way, how: `is ${size.how}` },
      length && { way: `length-${length.way}`, how: `has a length ${length.how}` },
      pattern && !pattern.test(value as string) && { way: "pattern", how: "does not match the pattern" },
      allowed && !allowed.has(canonical(value)) && { way: "enum", how: "is none of the allowed values" },
    ].flatMap((breach) => breach || []);
  }

  return {
    id: `field-constraint(${field})`,
    kind: "structural",
    params: { path: field, ...checked },
    check: unlessRounded(limits, eachField(at, allowEmpty, breachesOf)),
  };
}

addDataForm(fieldConstraint, {
  description: "The value at a path keeps to limits.",
  args: { path },
  options: constraintOptions,
});
