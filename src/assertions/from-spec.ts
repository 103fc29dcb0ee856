// Turns an assertion that is written as data, such as `{ "type": "has-fields", "paths": ["total"] }`, into a real one.
import { within } from "../core/basics/errors.js";
import { isRecord, ownValue } from "../core/basics/json.js";
import * as v from "../core/basics/validate.js";
import { path } from "./json-path.js";
import { withoutLastBreaks } from "./last-break.js";
import { at } from "./output/at.js";
import { assertion, isAssertion } from "./output/combine.js";
import { type DataForm, dataFormOf } from "./output/data-form.js";
import type { Assertion } from "./output/output.js";
import * as assertions from "./output/table.js";

/** An assertion in a data file. `type` is the function's name in kebab case; the other keys are its arguments. */
export interface AssertionSpec {
  type: string;
  /** The path of the part of the output that the assertion is aimed at. */
  at?: string;
  [key: string]: unknown;
}

interface SpecType {
  description: string;
  /** The validators of the arguments and of the options, by key. */
  args: v.Members;
  options: v.Members;
  /** The keys in which placeholders for the output can stand. */
  fromOutput: readonly string[];
  /** Makes the assertion from a spec of this type. */
  read: v.Validator<Assertion>;
}

/** The schema file states the schema of an assertion under this name, as it has a branch for each type. */
export const assertionOrSpec: v.Validator<Assertion> = v.withSchema(
  { $ref: "#/definitions/assertion" },
  (value, where) => {
    if (isAssertion(value) || !isRecord(value)) return assertion(value, where);
    const read = (SPEC_TYPES[typeName(value.type, `${where}.type`)] as SpecType).read(value, where);
    return value.at === undefined ? read : at(path(value.at, `${where}.at`).text, read);
  },
);

const allWith = (members: v.Members, check: v.Validator<unknown>): v.Members =>
  Object.fromEntries(Object.keys(members).map((key) => [key, check]));

function specType(make: NonNullable<DataForm["make"]>, form: DataForm): SpecType {
  const parts = form.parts?.(assertionOrSpec);
  const args = { ...form.args, ...parts };
  const options = form.options?.members ?? {};
  const soughtKeys = ["text", "pattern", "patterns", ...(form.sought ?? [])];
  // Only the keys are checked here, because the function checks the values itself.
  const checkKeys = v.shape<v.Members>({
    type: v.anything,
    at: v.anything,
    ...allWith(args, v.present),
    ...allWith(options, v.anything),
  });

  function assertionOf(spec: Record<string, unknown>): Assertion {
    const values = Object.keys(args).map((key) => parts?.[key]?.(spec[key], key) ?? spec[key]);
    const gathered = Object.fromEntries(Object.entries(spec).filter(([key]) => Object.hasOwn(options, key)));
    return make(...([...values, gathered] as never[]));
  }

  function read(value: unknown, where: string): Assertion {
    const spec = checkKeys(value, where);
    const asWritten = within(where, () => assertionOf(spec));
    const sought = Object.fromEntries(Object.entries(spec).filter(([key]) => soughtKeys.includes(key)));
    const trimmed = spec.trim === false ? sought : (withoutLastBreaks(sought) as object);
    if (trimmed === sought) return asWritten;
    // The id and the parameters are stored, so they keep the line breaks that the search goes without.
    return { ...within(where, () => assertionOf({ ...spec, ...trimmed })), id: asWritten.id, params: asWritten.params };
  }

  return { description: form.description, args, options, fromOutput: form.fromOutput ?? [], read };
}

/** Messages list the types in this order. A type that is not named here comes after them, and needs no entry. */
const LISTED_FIRST =
  `equals contains matches forbid starts-with ends-with section-contains text-length word-count is-json
  has-fields field-type field-constraint json-schema contains-json tool-calls is-refusal edit-similarity rouge bleu
  token-overlap max-tokens max-cost max-latency no-pii no-secrets judge matches-reference is-faithful is-relevant not
  any-of all-of weighted`.split(/\s+/);

const rankOf = (type: string): number => [...LISTED_FIRST, type].indexOf(type);

export const SPEC_TYPES: Readonly<Record<string, SpecType>> = Object.fromEntries(
  Object.entries(assertions)
    .flatMap(([name, make]): [string, SpecType][] => {
      const form = dataFormOf(make);
      const type = name.replace(/[A-Z]/g, "-$&").toLowerCase();
      return form ? [[type, specType(form.make ?? make, form)]] : [];
    })
    .sort(([a], [b]) => rankOf(a) - rankOf(b)),
);

export const typeName = v.oneOf(Object.keys(SPEC_TYPES));

/** Whether the assertion itself fills in placeholders for the output under this key of its spec. */
export const readsOutput = (spec: Record<string, unknown>, key: string): boolean =>
  v.isString(spec.type) && ownValue(SPEC_TYPES, spec.type)?.fromOutput.includes(key) === true;

/** Whether this key of a spec holds a regular expression, or several. */
export function holdsPattern(spec: Record<string, unknown>, key: string): boolean {
  const { args, options } = (v.isString(spec.type) && SPEC_TYPES[spec.type]) || {};
  return (key === "pattern" || key === "patterns") && key in { ...args, ...options };
}
