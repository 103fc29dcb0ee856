// Which keywords apply: those of a draft, or of the vocabularies that a custom metaschema lists.
import { isRecord, type Json } from "../../core/basics/json.js";
import { reject } from "../../core/basics/validate.js";
import { DRAFTS, type Draft, type Keywords, keywordsOf } from "./keywords.js";
import { resolveUri } from "./uri.js";

export interface Dialect {
  draft: Draft;
  keywords: Keywords;
  /** Its metaschema asks for formats to be checked, whatever the option says. */
  assertsFormats?: boolean;
}

const HOMES: Record<Draft, string> = {
  7: "json-schema.org/draft-07",
  "2019-09": "json-schema.org/draft/2019-09",
  "2020-12": "json-schema.org/draft/2020-12",
};

const WHOLE = new Map(DRAFTS.map((draft) => [draft, { draft, keywords: keywordsOf(draft) }]));

export const dialectOf = (draft: Draft): Dialect => WHOLE.get(draft) as Dialect;

/** Takes either scheme, since schemas in use mix them up. */
function below(uri: string, draft: Draft, folder: string): string | undefined {
  const prefix = `${HOMES[draft]}/${folder}`;
  const rest = uri.replace(/^https?:\/\//, "");
  return rest.startsWith(prefix) ? rest.slice(prefix.length) : undefined;
}

function vocabularyAt(uri: string, draft: Draft, folder: "meta/" | "vocab/"): string | undefined {
  const name = below(uri, draft, folder);
  if (name === undefined || name === "legacy" || draft === "7") return undefined;
  return keywordsOf(draft, [name]).size > 0 ? name : undefined;
}

/** What an official metaschema describes: a whole draft, or one vocabulary. */
export function officialDialect(uri: string): Dialect | undefined {
  for (const draft of DRAFTS) {
    if (below(uri, draft, "") === "schema") return dialectOf(draft);
    const vocabulary = vocabularyAt(uri, draft, "meta/");
    if (vocabulary) return { draft, keywords: keywordsOf(draft, [vocabulary]) };
  }
  return undefined;
}

/** Reads the value of `$schema`. `documentAt` gives what the user registered. */
export function declaredDialect(
  declared: string,
  where: string,
  documentAt: (uri: string) => Json | undefined,
  trail: readonly string[] = [],
): Dialect {
  const { uri } = resolveUri(declared);
  const whole = DRAFTS.find((draft) => below(uri, draft, "") === "schema");
  if (whole) return dialectOf(whole);
  const metaschema = documentAt(uri);
  if (!isRecord(metaschema) || typeof metaschema.$schema !== "string" || trail.includes(uri)) {
    const fix = `Write the schema for "https://${HOMES["2020-12"]}/schema", draft 2019-09 or draft 7`;
    reject(where, `"${declared}" is not supported. ${fix}, or give a metaschema built on one of them in "schemas".`);
  }
  const { draft } = declaredDialect(metaschema.$schema, where, documentAt, [...trail, uri]);
  if (draft === "7" || !isRecord(metaschema.$vocabulary)) return dialectOf(draft);
  const vocabularies = Object.entries(metaschema.$vocabulary).flatMap(([id, isRequired]) => {
    const name = vocabularyAt(id, draft, "vocab/");
    if (name === undefined && isRequired !== false)
      reject(where, `needs the vocabulary "${id}", which is not supported. Use an official metaschema.`);
    return name ?? [];
  });
  const requiresFormat = metaschema.$vocabulary[`https://${HOMES["2019-09"]}/vocab/format`] === true;
  return {
    draft,
    keywords: keywordsOf(draft, ["core", "legacy", ...vocabularies]),
    assertsFormats: requiresFormat || vocabularies.includes("format-assertion"),
  };
}
