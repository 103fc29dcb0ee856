// An official metaschema, served from the keyword table: the output is itself a schema.
import { type Json, type JsonObject, ownValue } from "../../core/basics/json.js";
import { FORMATS } from "./formats.js";
import type { Keywords } from "./keywords.js";
import { isSchema, SCHEMA } from "./shapes.js";
import { type Compiled, failed, into, type Validate } from "./validate.js";

/** The format of a keyword's text, or of its keys. */
const FORMAT_OF: Record<string, keyof typeof FORMATS> = {
  $id: "uri-reference",
  $ref: "uri-reference",
  $dynamicRef: "uri-reference",
  $recursiveRef: "uri-reference",
  $schema: "uri",
  $vocabulary: "uri",
  pattern: "regex",
  patternProperties: "regex",
};

function brokenFormat(key: string, value: Json): string | undefined {
  const format = ownValue(FORMAT_OF, key);
  if (format === undefined) return undefined;
  const texts = typeof value === "string" ? [value] : Object.keys(value as JsonObject);
  return texts.every((text) => FORMATS[format](text)) ? undefined : format;
}

/** `nested` checks the subschemas: the metaschema itself, or one that extends it through its dynamic anchor. */
export function metaschemaCheck(keywords: Keywords, nested: Compiled, checksFormats: boolean): Validate {
  return (schema, trace, seen) => {
    if (!isSchema(schema)) return failed(trace, "metaschema", `is not ${SCHEMA.expected}`);
    return Object.entries(schema).every(([key, value]) => {
      const shape = keywords.get(key);
      if (!shape) return true;
      seen?.add(key);
      const here = into(trace, key);
      if (!shape.accepts(value)) return failed(here, "metaschema", `is not ${shape.expected}`);
      const format = checksFormats && brokenFormat(key, value);
      if (format) return failed(here, "format", `is not a valid ${format}`);
      const subschemas = shape.subschemas?.(value) ?? [];
      return subschemas.every(([step, inner]) => nested.validate(inner, step === undefined ? here : into(here, step)));
    });
  };
}
