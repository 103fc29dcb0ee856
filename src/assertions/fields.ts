import { canonical, type Json, type JsonType, toJson, typeOf } from "../core/json.js";
import {
  flag,
  number,
  oneOf,
  oneOrSome,
  optional,
  type Pattern,
  regex,
  reject,
  shape,
  someOf,
  wholeFrom,
} from "../core/rules.js";
import { listSome } from "../core/text.js";
import { fail, pass, type Verdict } from "../core/verdict.js";
import { type Assertion, type Output, onJson } from "./output.js";
import { type Path, path, reach } from "./path.js";

export interface FieldOptions {
  /** A wildcard over an empty list passes. By default it fails, since it checked nothing. */
  allowEmpty?: boolean;
}

const FIELD_RULES = { allowEmpty: optional(flag) };
const fieldOptions = shape(FIELD_RULES);

/**
 * The output is JSON with a value, which may be null, at each path.
 *
 * @example hasFields(["vendor", "items[*].sku"])
 */
export function hasFields(paths: readonly string[], options: FieldOptions = {}): Assertion {
  const wanted = someOf(path)(paths, "hasFields: paths");
  const checked = fieldOptions(options, "hasFields: options");
  return {
    id: `has-fields(${paths.join(",")})`,
    kind: "structural",
    params: { paths, ...checked },
    reads: "shape",
    check: onJson((root) => {
      const absent = wanted
        .flatMap((each) => reach(root, each, checked.allowEmpty))
        .filter(({ value }) => value === undefined);
      return absent.length === 0
        ? pass()
        : fail(
            `missing required field(s): ${listSome(
              absent.map(({ place }) => place),
              10,
            )}`,
          );
    }),
  };
}

function eachField(
  at: Path,
  allowEmpty: boolean | undefined,
  problemOf: (value: Json) => string | undefined,
): (output: Output) => Verdict {
  return onJson((root) => {
    const problems = reach(root, at, allowEmpty).flatMap(({ place, value }) => {
      const problem = value === undefined ? "is missing" : problemOf(value);
      return problem === undefined ? [] : [`field ${place} ${problem}`];
    });
    return problems.length === 0 ? pass() : fail(listSome(problems, 3));
  });
}

export type FieldType = JsonType | "integer";
const typeNames = oneOrSome(oneOf<FieldType>(["string", "number", "integer", "boolean", "array", "object", "null"]));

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
      const fits = types.includes(typeOf(value)) || (types.includes("integer") && Number.isInteger(value));
      return fits ? undefined : `has type ${typeOf(value)}, expected ${types.join(" or ")}`;
    }),
  };
}

export interface FieldConstraint extends FieldOptions {
  /** Inclusive, for a number. */
  min?: number;
  max?: number;
  /** Inclusive: the code points of a string, or the items of a list. */
  minLength?: number;
  maxLength?: number;
  enum?: readonly unknown[];
  pattern?: Pattern;
}

const constraintRules = shape({
  min: optional(number),
  max: optional(number),
  minLength: optional(wholeFrom(0)),
  maxLength: optional(wholeFrom(0)),
  enum: optional(someOf((value) => toJson(value))),
  pattern: optional(regex),
  ...FIELD_RULES,
});

/** Refuses a range that nothing could lie in. */
export function checkRange(where: string, min: number | undefined, max: number | undefined): void {
  if (min !== undefined && max !== undefined && min > max)
    reject(where, `has a minimum of ${min} above its maximum of ${max}.`);
}

/** How a number leaves a range, if it does. */
export function outside(value: number, min: number | undefined, max: number | undefined): string | undefined {
  if (min !== undefined && value < min) return `below the minimum of ${min}`;
  return max !== undefined && value > max ? `above the maximum of ${max}` : undefined;
}

/**
 * The value at a path lies in a range, has a length, is one of a list, or matches a pattern.
 *
 * @example fieldConstraint("refundAmount", { min: 0, max: 100 })
 */
export function fieldConstraint(field: string, constraint: FieldConstraint): Assertion {
  const where = "fieldConstraint: constraint";
  const at = path(field, "fieldConstraint: path");
  const checked = constraintRules(constraint, where);
  const { allowEmpty, ...limits } = checked;
  const { min, max, minLength, maxLength, pattern } = limits;
  if (Object.keys(limits).length === 0)
    reject(where, "is empty. Give min, max, minLength, maxLength, enum or pattern.");
  checkRange(where, min, max);
  checkRange(where, minLength, maxLength);
  const allowed = limits.enum && new Set(limits.enum.map(canonical));

  function problemOf(value: Json): string | undefined {
    const wrongType = (expected: string): string => `has type ${typeOf(value)}, expected ${expected}`;
    if ((min ?? max) !== undefined) {
      if (typeof value !== "number") return wrongType("number");
      const how = outside(value, min, max);
      if (how) return `is ${how}`;
    }
    if ((minLength ?? maxLength) !== undefined) {
      if (typeof value !== "string" && !Array.isArray(value)) return wrongType("string or array");
      const how = outside([...value].length, minLength, maxLength);
      if (how) return `has a length ${how}`;
    }
    if (pattern && typeof value !== "string") return wrongType("string");
    if (pattern && !pattern.test(value as string)) return "does not match the pattern";
    return allowed && !allowed.has(canonical(value)) ? "is none of the allowed values" : undefined;
  }

  return {
    id: `field-constraint(${field})`,
    kind: "structural",
    params: { path: field, ...checked },
    check: eachField(at, allowEmpty, problemOf),
  };
}
