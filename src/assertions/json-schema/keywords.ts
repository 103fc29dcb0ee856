import * as shapes from "./shapes.js";

export const DRAFTS = ["7", "2019-09", "2020-12"] as const;
export type Draft = (typeof DRAFTS)[number];

type Row = readonly [vocabulary: string, shape: shapes.Shape, names: string, drafts?: readonly Draft[]];

const OLDER: Draft[] = ["7", "2019-09"];
const NEWER: Draft[] = ["2019-09", "2020-12"];

/** `legacy` is in no vocabulary: the newer metaschemas keep these keywords of draft 7, and so do we. */
const ROWS: readonly Row[] = [
  ["core", shapes.TEXT, "$schema $ref $comment"],
  ["core", shapes.TEXT, "$id", ["7"]],
  ["core", shapes.BASE_URI, "$id", NEWER],
  ["core", shapes.SCHEMAS_BY_KEY, "$defs", NEWER],
  ["core", shapes.FLAGS_BY_KEY, "$vocabulary", NEWER],
  ["core", shapes.ANCHOR_2019, "$anchor", ["2019-09"]],
  ["core", shapes.TEXT, "$recursiveRef", ["2019-09"]],
  ["core", shapes.FLAG, "$recursiveAnchor", ["2019-09"]],
  ["core", shapes.ANCHOR_2020, "$anchor $dynamicAnchor", ["2020-12"]],
  ["core", shapes.TEXT, "$dynamicRef", ["2020-12"]],
  ["legacy", shapes.SCHEMAS_BY_KEY, "definitions"],
  ["legacy", shapes.DEPENDENCIES, "dependencies"],
  ["applicator", shapes.SCHEMA, "not if then else contains additionalProperties propertyNames"],
  ["applicator", shapes.SCHEMAS, "allOf anyOf oneOf"],
  ["applicator", shapes.SCHEMAS_BY_KEY, "properties patternProperties"],
  ["applicator", shapes.SCHEMAS_BY_KEY, "dependentSchemas", NEWER],
  ["applicator", shapes.SCHEMA_OR_SCHEMAS, "items", OLDER],
  ["applicator", shapes.SCHEMA, "additionalItems", OLDER],
  ["applicator", shapes.SCHEMA, "items", ["2020-12"]],
  ["applicator", shapes.SCHEMAS, "prefixItems", ["2020-12"]],
  ["applicator", shapes.SCHEMA, "unevaluatedItems unevaluatedProperties", ["2019-09"]],
  ["unevaluated", shapes.SCHEMA, "unevaluatedItems unevaluatedProperties", ["2020-12"]],
  ["validation", shapes.TYPE, "type"],
  ["validation", shapes.ANY, "const"],
  ["validation", shapes.CHOICES, "enum", ["7"]],
  ["validation", shapes.LIST, "enum", NEWER],
  ["validation", shapes.NUMBER, "minimum maximum exclusiveMinimum exclusiveMaximum"],
  ["validation", shapes.POSITIVE, "multipleOf"],
  ["validation", shapes.COUNT, "minLength maxLength minItems maxItems minProperties maxProperties"],
  ["validation", shapes.COUNT, "minContains maxContains", NEWER],
  ["validation", shapes.TEXT, "pattern"],
  ["validation", shapes.FLAG, "uniqueItems"],
  ["validation", shapes.NAMES, "required"],
  ["validation", shapes.NAMES_BY_KEY, "dependentRequired", NEWER],
  ["format", shapes.TEXT, "format", OLDER],
  ["format-annotation", shapes.TEXT, "format", ["2020-12"]],
  ["format-assertion", shapes.TEXT, "format", ["2020-12"]],
  ["content", shapes.TEXT, "contentEncoding contentMediaType"],
  ["content", shapes.SCHEMA, "contentSchema", NEWER],
  ["meta-data", shapes.TEXT, "title description"],
  ["meta-data", shapes.ANY, "default"],
  ["meta-data", shapes.LIST, "examples"],
  ["meta-data", shapes.FLAG, "readOnly writeOnly"],
  ["meta-data", shapes.FLAG, "deprecated", NEWER],
];

export type Keywords = ReadonlyMap<string, shapes.Shape>;

/** The keywords of every draft. */
export const KEYWORD_NAMES = [...new Set(ROWS.flatMap(([, , names]) => names.split(" ")))];

/** The keywords of a draft, or of some of its vocabularies. */
export function keywordsOf(draft: Draft, vocabularies?: readonly string[]): Keywords {
  const rows = ROWS.filter(
    ([vocabulary, , , drafts = DRAFTS]) => drafts.includes(draft) && (vocabularies?.includes(vocabulary) ?? true),
  );
  return new Map(rows.flatMap(([, shape, names]) => names.split(" ").map((name) => [name, shape] as const)));
}
