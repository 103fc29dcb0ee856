import { within } from "../../core/basics/errors.js";
import { comparableJson, isPlain, isRecord, type Json, toJson } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import * as v from "../../core/basics/validate.js";
import type { Finding, Verdict } from "../../core/verdict.js";
import { idAt, verdictFrom } from "../findings.js";
import { unlessRounded } from "../long-integers.js";
import { addDataForm } from "../output/data-form.js";
import { type Assertion, onJson } from "../output/output.js";
import { compile } from "./compile.js";
import { dialectOf } from "./dialect.js";
import { DRAFTS, type Draft, KEYWORD_NAMES } from "./keywords.js";
import { type References, readReferences } from "./references.js";
import { misspelled } from "./spelling.js";
import type { Trace, Validate } from "./validate.js";
import { checkTypesMatch } from "./well-formed.js";

export type JsonSchema = object | boolean;

export interface JsonSchemaOptions {
  /** For a schema with no `$schema`. Default "2020-12". */
  draft?: Draft;
  /** What `$ref` and `$schema` may name, by URI. Nothing is fetched. */
  schemas?: Readonly<Record<string, JsonSchema>>;
  /** `false` follows the specification to the letter: `format` checks nothing, and draft 7 ignores what stands beside a `$ref`. */
  formats?: boolean;
}

/** What `z.toJSONSchema` returns has `~standard` too, but as a hidden key of a plain object. */
function isValidator(value: unknown): boolean {
  const boxed = Object(value) as object;
  return isPlain(boxed) ? Object.keys(boxed).includes("~standard") : "~standard" in boxed;
}

/** Takes any value for a JSON Schema. `schemaChecker` then says what is wrong with it. */
export const uncheckedSchema = v.withSchema({ type: ["object", "boolean"] }, (value) => value as JsonSchema);

const schemaData = v.refine(uncheckedSchema, (value, where) => {
  v.present(value, where);
  if (isValidator(value)) v.reject(where, "is a validator, not a JSON Schema. Use standardSchema(id, validator).");
  return within(where, () => {
    // This refuses a function, as in `{ properties: { name: String } }`, which `toJson` would drop.
    comparableJson(value);
    return toJson(value);
  });
});

/** Refuses an object with no keyword, such as a tool's definition or `{ total: "number" }`, which would accept everything. */
const rootSchema = v.refine(schemaData, (data, where) => {
  const keys = isRecord(data) ? Object.keys(data).filter((key) => key !== "title" && key !== "description") : [];
  const [stray] = keys.some((key) => KEYWORD_NAMES.includes(key)) ? [] : keys;
  if (stray === undefined || misspelled(stray)) return data;
  return v.reject(
    where,
    `has "${stray}" but no keyword of JSON Schema, so it would accept everything. If this is a wrapper, give the schema inside it.`,
  );
});

const schemaOptions = v.shape({
  draft: v.optional(v.oneOf(DRAFTS)),
  schemas: v.optional(v.mapOf(schemaData)),
  formats: v.optional(v.flag),
});

const MOST_LISTED = 5;

/** Every failure of a value, as findings. There are none if it is valid. */
function findingsOf(validate: Validate, value: Json): Finding[] {
  if (validate(value)) return [];
  const trace: Trace = { place: "", failures: [], most: Number.POSITIVE_INFINITY };
  validate(value, trace);
  const findings = trace.failures.map(({ place, problem, keyword }) => ({
    id: idAt(keyword, place),
    message: `${place || "$"} ${problem} (${keyword})`,
  }));
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

/** A finding that the specification's letter would not give is marked as new in the second revision. */
function checker(references: References, formats?: boolean): { check(value: Json): Finding[]; readsValues: boolean } {
  const { validate, readsValues } = compile(references, formats);
  if (formats !== false)
    for (const { active, place } of references.root.document.schemas.values()) checkTypesMatch(active, place);
  const literal = once(() => compile(references, false).validate);
  function check(value: Json): Finding[] {
    const findings = findingsOf(validate, value);
    if (findings.length === 0 || formats !== undefined) return findings;
    const old = new Set(findingsOf(literal(), value).map(({ id }) => id));
    return findings.map((finding) => (old.has(finding.id) ? finding : { ...finding, since: 2 }));
  }
  return { check, readsValues };
}

/** The verdict for the findings of a schema. `lead` starts its message. */
export function schemaVerdict(findings: readonly Finding[], lead = ""): Verdict {
  const lines = findings.slice(0, MOST_LISTED).map(({ message }) => message);
  const rest = findings.length > MOST_LISTED ? "; and more" : "";
  return verdictFrom(findings, `${lead}${lines.join("; ")}${rest}`, MOST_LISTED);
}

/**
 * The output is JSON that a JSON Schema accepts. A malformed schema throws here, so that it cannot pass everything.
 *
 * @example jsonSchema({ type: "object", required: ["total"], properties: { total: { type: "number" } } })
 */
export function jsonSchema(schema: JsonSchema, options: JsonSchemaOptions = {}): Assertion {
  return within("jsonSchema", () => {
    const data = rootSchema(schema, "schema");
    const checked = schemaOptions(options, "options");
    const { draft = "2020-12", schemas = {}, formats } = checked;
    const { check, readsValues } = checker(readReferences(data, dialectOf(draft), schemas), formats);
    return {
      id: "json-schema",
      kind: "structural",
      params: { schema: data, ...checked },
      revision: 2,
      ...(!readsValues && { reads: "shape" }),
      // The standard's own tests demand that 2^53 equals itself.
      check: unlessRounded(
        [data, schemas],
        onJson((value) => schemaVerdict(check(value))),
        String(2 ** 53),
      ),
    };
  });
}

addDataForm(jsonSchema, {
  description: "A JSON Schema accepts the output.",
  args: { schema: rootSchema },
  options: schemaOptions,
});

/** For other assertions: gives what is wrong with a value, if anything. */
export function schemaChecker(schema: JsonSchema, where: string): (value: Json) => Finding[] {
  return within(where, () => checker(readReferences(rootSchema(schema, "schema"), dialectOf("2020-12"), {}))).check;
}
