import { withinTimeout } from "../../core/assertion.js";
import { isThenable } from "../../core/basics/concurrency.js";
import { isRecord, type Json, toJson } from "../../core/basics/json.js";
import { listSome } from "../../core/basics/text.js";
import { optional, reject, shape, text, type Validator } from "../../core/basics/validate.js";
import { type Finding, pass, unevaluable, type Verdict } from "../../core/verdict.js";
import { idAt, verdictFrom } from "../findings.js";
import { stepInto } from "../json-path.js";
import { outlineOf } from "../json-schema/outline.js";
import { version } from "./custom.js";
import { type Assertion, NOT_JSON } from "./output.js";

/** A validator of any library that follows Standard Schema v1, such as Zod, Valibot or ArkType. */
export interface StandardValidator {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => unknown;
  };
}

type Standard = StandardValidator["~standard"] & { jsonSchema?: { input(options: object): unknown } };

const standardOf: Validator<Standard> = (value, where) => {
  const standard = (value as Partial<StandardValidator> | null | undefined)?.["~standard"];
  if (typeof standard?.validate !== "function")
    reject(where, 'has no "~standard" property. Give a Standard Schema validator, or use jsonSchema(schema).');
  return standard.version === 1 ? standard : reject(where, "must follow version 1 of Standard Schema.");
};

/** Nothing, where the library cannot write this validator as JSON Schema. */
function demandsOf(standard: Standard): Json | undefined {
  // Otherwise one date or custom type would hide the rest of a Zod schema.
  const lenient = standard.vendor === "zod" && { libraryOptions: { unrepresentable: "any" } };
  try {
    const schema = standard.jsonSchema?.input({ target: "draft-2020-12", ...lenient });
    return schema === undefined ? undefined : outlineOf(toJson(schema));
  } catch {
    return undefined;
  }
}

/** A name such as `too_small`. Anything longer or looser may be a sentence about the value. */
const isName = (value: unknown): value is string => typeof value === "string" && /^[A-Za-z][\w.-]{0,39}$/.test(value);

function findingOf(issue: unknown): Finding {
  const { path, code, type } = isRecord(issue) ? issue : ({} as Record<string, unknown>);
  let place = "";
  for (const segment of Array.isArray(path) ? path : []) {
    const key: unknown = isRecord(segment) ? segment.key : segment;
    if (typeof key !== "string" && typeof key !== "number") break;
    place = stepInto(place, key);
  }
  const name = [code, type].find(isName);
  return { id: idAt("refused", `${place} ${name ?? ""}`), message: `${place || "$"}${name ? ` (${name})` : ""}` };
}

function verdictOf(result: unknown): Verdict {
  // ArkType's failure is a list with an `issues` property.
  const fields = Object(result) as { issues?: unknown };
  if (Array.isArray(fields.issues)) {
    const issues = Array.from(fields.issues, findingOf);
    const places = [...new Set(issues.map(({ message }) => message))];
    const findings = (issues.length > 0 ? issues : [{ id: "refused", message: "the output" }]).map(
      ({ id, message }) => ({ id, message: `the validator refused ${message}` }),
    );
    return verdictFrom(findings, `the validator refused ${listSome(places) || "the output"}`);
  }
  if (!fields.issues && "value" in fields) return pass();
  return unevaluable("malformed", "the validator returned neither a value nor a list of issues");
}

/** An error's message can quote the value, as an issue's can. */
function verdictOfThrow(error: unknown): Verdict {
  const { name } = Object(error) as { name?: unknown };
  return unevaluable("threw", `the validator threw${isName(name) ? ` (${name})` : ""}. Call it directly to see why`);
}

const standardOptions = shape({ version: optional(version) });

/**
 * The output is JSON that a Zod, Valibot, ArkType or other Standard Schema validator accepts. Raise `version` when you
 * change what JSON Schema cannot show, such as a refinement, and the gate reports the assertion as changed.
 *
 * @example standardSchema("invoice", z.object({ total: z.number().min(0) }))
 */
export function standardSchema(
  id: string,
  validator: StandardValidator,
  options: { version?: string | number } = {},
): Assertion {
  text(id, "standardSchema: id");
  const standard = standardOf(validator, `standardSchema("${id}"): validator`);
  const checked = standardOptions(options, `standardSchema("${id}"): options`);
  const demands = demandsOf(standard);
  return {
    id: `schema(${id})`,
    kind: "structural",
    params: { ...checked, ...(demands !== undefined && { demands }) },
    check(output, scope) {
      const json = output.json();
      if (!json) return NOT_JSON;
      // It gets a copy, since a validator that fills in defaults in place would repair the output for the next assertion.
      const copy = typeof json.value === "object" && json.value !== null ? JSON.parse(output.asText()) : json.value;
      try {
        const result = standard.validate(copy);
        if (!isThenable(result)) return verdictOf(result);
        return withinTimeout("the validator", scope, Promise.resolve(result).then(verdictOf, verdictOfThrow));
      } catch (error) {
        return verdictOfThrow(error);
      }
    },
  };
}
