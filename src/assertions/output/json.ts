import { type Json, parseJson } from "../../core/basics/json.js";
import { flag, optional, shape } from "../../core/basics/validate.js";
import { pass, type Verdict } from "../../core/verdict.js";
import { embeddedJson } from "../../formats/embedded-json.js";
import { unfence } from "../../formats/markdown.js";
import { verdictFrom } from "../findings.js";
import { type JsonSchema, schemaChecker, schemaVerdict, uncheckedSchema } from "../json-schema/assertion.js";
import { unlessRounded } from "../long-integers.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";

const isJsonOptions = shape({ fences: optional(flag) });

/**
 * The output is JSON and nothing else. With `fences`, one code fence around it is allowed.
 *
 * @example isJson()
 */
export function isJson(options: { fences?: boolean } = {}): Assertion {
  const checked = isJsonOptions(options, "isJson: options");
  return {
    id: "is-json",
    kind: "structural",
    params: checked,
    reads: "shape",
    check: function check(given): Verdict {
      // A conversation's list of turns is always JSON, so it is the turns that count.
      if (given.turns) return given.turns.map(check).find(({ status }) => status !== "pass") ?? pass();
      // Text that an app printed is checked itself, even where it is an SDK's result.
      const output = typeof given.value === "string" ? given : given.answer();
      if (output !== given && given.text() === "")
        return verdictFrom([{ id: "not-json", message: "the model only called tools" }]);
      if (typeof output.value === "string" ? parseJson(output.value) : output.json()) return pass();
      if (typeof output.value !== "string" || !parseJson(unfence(output.value)))
        return verdictFrom([{ id: "not-json", message: "the output is not JSON" }]);
      return checked.fences
        ? pass()
        : verdictFrom([{ id: "fenced", message: "the output is JSON inside a code fence" }]);
    },
  };
}

addDataForm(isJson, { description: "The output is JSON and nothing else.", options: isJsonOptions });

/** Not a list of numbers, which in prose is a citation such as [1]. */
const isData = (value: Json): boolean => !Array.isArray(value) || value.some((item) => typeof item !== "number");

const containsJsonOptions = shape({ schema: optional(uncheckedSchema) });

/**
 * Somewhere in the output is a JSON object or list, and one that a JSON Schema accepts if you give it.
 *
 * @example containsJson({ schema: { required: ["total"], type: "object" } })
 */
export function containsJson(options: { schema?: JsonSchema } = {}): Assertion {
  const checked = containsJsonOptions(options, "containsJson: options");
  const findingsOf =
    checked.schema === undefined ? undefined : schemaChecker(checked.schema, "containsJson: options.schema");
  return {
    id: "contains-json",
    kind: "structural",
    params: checked,
    ...(findingsOf && { revision: 2 }),
    check: unlessRounded(checked.schema, (output) => {
      const found = embeddedJson(output.text()).filter((value) => findingsOf || isData(value));
      if (found.length === 0) return verdictFrom([{ id: "no-json", message: "the output has no JSON object or list" }]);
      // The value that comes nearest is most likely the answer, and not a citation or an example beside it.
      const [nearest = []] = found.map((value) => findingsOf?.(value) ?? []).sort((a, b) => a.length - b.length);
      return schemaVerdict(nearest, "no JSON in the output fits the schema: ");
    }),
  };
}

addDataForm(containsJson, {
  description: "A JSON object or list is somewhere in the output.",
  options: containsJsonOptions,
});
