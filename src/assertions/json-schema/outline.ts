// What a validator demands, read from the JSON Schema that its library writes. Libraries change that text between
// releases, so this keeps what the user chose and drops how the library put it.
import { canonical, isRecord, type Json, type JsonObject, ownValue } from "../../core/basics/json.js";

const LIMITS = `minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
  minContains maxContains minProperties maxProperties uniqueItems contentEncoding dependentRequired`.split(/\s+/);
const SUBSCHEMAS = `items contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties not if then
  else`.split(/\s+/);
/** For these, a schema that accepts everything says the same as none. */
const OPEN_BY_DEFAULT = ["items", "additionalProperties", "propertyNames"];

const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const isOpen = (alternatives: JsonObject[]): boolean => alternatives.some((each) => Object.keys(each).length === 0);

function asSet<T extends Json>(items: T[]): T[] {
  const byText = new Map(items.map((item) => [canonical(item), item]));
  return [...byText.keys()].sort().map((text) => byText.get(text) as T);
}

function pointedAt(root: Json, reference: string): Json | undefined {
  const keys = reference.split("/").slice(1);
  return keys.reduce<Json | undefined>(
    (value, key) =>
      ownValue((value ?? undefined) as JsonObject | undefined, key.replaceAll("~1", "/").replaceAll("~0", "~")),
    root,
  );
}

/** Zod gives these names to patterns that hold the user's own text. */
const PATTERN_LABELS: unknown[] = ["starts_with", "ends_with", "includes", "regex"];
const hasFormat = ({ format }: JsonObject): boolean => format !== undefined && !PATTERN_LABELS.includes(format);

function limitsOf(schema: JsonObject): JsonObject {
  // Some libraries spell out the range of a safe integer.
  const chosen = LIMITS.filter((key) => key in schema && Math.abs(Number(schema[key])) !== Number.MAX_SAFE_INTEGER);
  const facts = Object.fromEntries(chosen.map((key) => [key, schema[key] as Json]));
  if (listIn(schema.required).length > 0) facts.required = asSet(listIn(schema.required));
  // Beside a format, the pattern is the library's own idea of an email address or a UUID.
  if (hasFormat(schema)) facts.format = schema.format as Json;
  else if (schema.pattern !== undefined) facts.pattern = schema.pattern;
  return facts;
}

/** `enum`, a list of types and `anyOf` are three ways to write a union. */
function spread(schema: JsonObject, facts: JsonObject): JsonObject[] {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (Array.isArray(values))
    return values.map((value) => (value === null ? { ...facts, type: "null" } : { ...facts, value }));
  return schema.type === undefined ? [facts] : listIn([schema.type].flat()).map((type) => ({ ...facts, type }));
}

/** A sorted list of alternatives, with no annotations and no names of definitions. */
export function outlineOf(root: Json): Json {
  const followed = new Map<Json | undefined, number>([[root, 0]]);

  function follow(reference: string): JsonObject[] {
    const target = reference.startsWith("#") ? pointedAt(root, reference) : undefined;
    if (target === undefined) return [{ reference }];
    const again = followed.get(target);
    if (again !== undefined) return [{ again }];
    followed.set(target, followed.size);
    return outline(target);
  }

  function partsOf(schema: JsonObject): JsonObject {
    const parts: JsonObject = {};
    for (const key of SUBSCHEMAS.filter((each) => each in schema)) {
      const inner = outline(schema[key] as Json);
      const isAnyName = key === "propertyNames" && canonical(inner) === '[{"type":"string"}]';
      if (!isAnyName && !(isOpen(inner) && OPEN_BY_DEFAULT.includes(key))) parts[key] = inner;
    }
    for (const key of ["properties", "patternProperties", "dependentSchemas"]) {
      const members = Object.entries(schema[key] ?? {});
      if (members.length > 0) parts[key] = Object.fromEntries(members.map(([name, inner]) => [name, outline(inner)]));
    }
    if (listIn(schema.prefixItems).length > 0) parts.prefixItems = listIn(schema.prefixItems).map(outline);
    return parts;
  }

  function outline(schema: Json): JsonObject[] {
    if (!isRecord(schema)) return schema === false ? [] : [{}];
    const isLibraryPattern = (part: Json): boolean => hasFormat(schema) && isRecord(part) && "pattern" in part;
    const demands = [
      asSet(spread(schema, { ...limitsOf(schema), ...partsOf(schema) })),
      ...(typeof schema.$ref === "string" ? [follow(schema.$ref)] : []),
      ...[schema.anyOf, schema.oneOf].filter(Array.isArray).map((union) => asSet(union.flatMap(outline))),
      ...listIn(schema.allOf)
        .filter((part) => !isLibraryPattern(part))
        .map(outline),
    ].filter((demand) => !isOpen(demand));
    return demands.length > 1 ? [{ all: asSet(demands) }] : (demands[0] ?? [{}]);
  }

  return outline(root);
}
