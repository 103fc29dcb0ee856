import { isRecord, type Json, type JsonObject, ownValue } from "../../core/basics/json.js";
import { suggest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { stepInto } from "../json-path.js";
import { type Dialect, dialectOf } from "./dialect.js";
import { patternOf } from "./pattern.js";
import { TYPES } from "./shapes.js";
import { misspelled } from "./spelling.js";

/** The fix for a habit from another draft, or a slip. */
function hintFor(key: string, value: Json, { draft }: Dialect): string | undefined {
  if (key === "type") {
    const unknown = [value].flat().find((name) => typeof name === "string" && !TYPES.includes(name));
    if (unknown !== undefined) return `It cannot be "${unknown}". ${suggest(unknown as string, TYPES)}`;
  }
  if (key === "items" && Array.isArray(value) && draft === "2020-12")
    return 'For a tuple write "prefixItems", or give { draft: "7" }.';
  if (typeof value !== "boolean") return undefined;
  if (key === "required") return "Put the list on the object that has the property.";
  return key.startsWith("exclusive") ? "Give the limit itself: true and false are draft 4." : undefined;
}

function checkPattern(source: string, where: string): void {
  if (!patternOf(source)) reject(where, "is not a regular expression. Write it as for JavaScript's u flag.");
}

/** Keywords that check something in some drafts or validators, each with what to write where it does not. */
const ELSEWHERE: Record<string, string> = {
  prefixItems: 'Give a list as "items", or use draft 2020-12.',
  additionalItems: 'Write "items" beside "prefixItems", or give { draft: "7" }.',
  $recursiveRef: 'Write "$ref" or "$dynamicRef", or use draft 2019-09.',
  divisibleBy: 'Write "multipleOf".',
  disallow: 'Write "not".',
  extends: 'Write "allOf".',
  min: 'Write "minimum", "minLength" or "minItems".',
  max: 'Write "maximum", "maxLength" or "maxItems".',
  regex: 'Write "pattern".',
  regexp: 'Write "pattern".',
};

const OF_NEWER_DRAFTS =
  /^(?:unevaluated(?:Items|Properties)|dependent(?:Schemas|Required)|m(?:in|ax)Contains|\$dynamicRef)$/;

function checkUnknown(key: string, value: Json, place: string, { draft }: Dialect): void {
  const fix = ownValue(ELSEWHERE, key) ?? (OF_NEWER_DRAFTS.test(key) ? "Use draft 2020-12." : undefined);
  // A custom metaschema may leave out a keyword of its draft on purpose.
  if (fix && !dialectOf(draft).keywords.has(key))
    reject(`${place}:`, `"${key}" is no keyword of draft ${draft}, so it would check nothing. ${fix}`);
  // Providers take a schema inside a wrapper, which as a schema would accept everything.
  if (/^(?:(?:json|input|output)_?)?schema$/i.test(key) && isRecord(value))
    reject(`${place}:`, `unknown keyword "${key}". If this is a wrapper, give the schema inside it.`);
  const meant = misspelled(key);
  if (meant)
    reject(`${place}:`, `unknown keyword "${key}". Did you mean "${meant}"? Start an annotation's name with "x-".`);
}

/** Refuses a schema object whose own keywords are malformed. Its subschemas are left to the caller. */
export function checkKeywords(schema: JsonObject, dialect: Dialect, place: string): void {
  for (const [key, value] of Object.entries(schema)) {
    const shape = dialect.keywords.get(key);
    const where = stepInto(place, key);
    if (!shape) checkUnknown(key, value, place, dialect);
    else if (!shape.accepts(value))
      reject(
        where,
        `must be ${shape.expected}. ${hintFor(key, value, dialect) ?? ""}`.trim(),
        typeof value === "string",
      );
    else if (key === "pattern") checkPattern(value as string, where);
    else if (key === "patternProperties")
      for (const source of Object.keys(value as JsonObject)) checkPattern(source, stepInto(where, source));
  }
}

/** The keywords that check only a value of one type. */
const ONLY_FOR = Object.entries({
  string: ["minLength", "maxLength", "pattern"],
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  array: ["items", "prefixItems", "minItems", "maxItems", "contains"],
  object: ["properties", "required", "minProperties", "maxProperties"],
});

/** Refuses a keyword that the schema's own `type` rules out, such as `maxLength` on an array. */
export function checkTypesMatch(schema: JsonObject, place: string): void {
  if (schema.type === undefined) return;
  const types = [schema.type].flat().map((type) => (type === "integer" ? "number" : type));
  for (const [type, keys] of ONLY_FOR.filter(([each]) => !types.includes(each))) {
    // Generators write an empty list or object beside any type.
    const idle = keys.find((key) => schema[key] !== undefined && !/^(?:\[\]|\{\})$/.test(JSON.stringify(schema[key])));
    const fitting = ONLY_FOR.find(([each]) => types.includes(each))?.[1].join(", ");
    if (idle !== undefined)
      reject(
        `${place}:`,
        `"${idle}" is only for the type ${type}, so here it would check nothing. Delete it${fitting ? `, or use one of: ${fitting}` : ""}.`,
      );
  }
}
