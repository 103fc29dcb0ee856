// Turns a validator into the JSON Schema of what it accepts.
import type { SchemaTemplate, Validator } from "./validate.js";

export interface Schema {
  type?: string | string[];
  description?: string | undefined;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  [keyword: string]: unknown;
}

export interface SchemaOptions {
  /** Each named schema is written here and referred to by `$ref`. Without it, all are written in place. */
  definitions?: Record<string, Schema>;
  /** The schema of what may be written in place of any value in an object or a list, such as a file's name. */
  substitute?: Schema;
}

/** A key is required if its validator refuses to go without it. Asking the validator keeps the two from differing. */
function isRequired(check: Validator<unknown>): boolean {
  try {
    check(undefined, "");
    return false;
  } catch {
    return true;
  }
}

/** Alternatives of alternatives become one list, since editors explain a mismatch better with that. */
const alternativesOf = (schema: Schema): Schema[] => (Object.keys(schema).length === 1 && schema.anyOf) || [schema];

/** Throws where a validator has no schema, since an empty one would accept everything. `where` names it in the error. */
export function schemaOf(
  source: Validator<unknown> | SchemaTemplate,
  where: string,
  options: SchemaOptions = {},
): Schema {
  const template = typeof source === "function" ? source.schema : source;
  if (!template) throw new Error(`The validator of ${where} has no JSON Schema. Use refine, either or withSchema.`);
  const { description, definition, properties, additionalProperties, items, anyOf, ...keywords } = template;
  const { definitions, substitute } = options;

  function member(check: Validator<unknown>, key: string): Schema {
    const whole = schemaOf(check, `${where}.${key}`, options);
    const { description, ...demands } = whole;
    if (!substitute || Object.keys(demands).length === 0) return whole;
    return { ...(description && { description }), anyOf: [...alternativesOf(demands), substitute] };
  }

  const schema: Schema = keywords;
  if (properties) {
    const members = Object.entries(properties);
    schema.properties = Object.fromEntries(members.map(([key, check]) => [key, member(check, key)]));
    const required = members.filter(([, check]) => isRequired(check)).map(([key]) => key);
    if (required.length > 0) schema.required = required;
  }
  if (additionalProperties !== undefined)
    schema.additionalProperties = additionalProperties && member(additionalProperties, "*");
  if (items) schema.items = member(items, "*");
  if (anyOf) schema.anyOf = anyOf.flatMap((each) => alternativesOf(schemaOf(each, where, options)));
  if (!definitions || !definition) return { ...(description && { description }), ...schema };

  definitions[definition] ??= schema;
  const reference = { $ref: `#/definitions/${definition}` };
  // Draft 7 ignores whatever stands beside a `$ref`.
  return description ? { description, anyOf: [reference] } : reference;
}
