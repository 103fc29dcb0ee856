import { parseJson } from "../core/json.js";
import { flag, optional, shape } from "../core/rules.js";
import { fail, pass } from "../core/verdict.js";
import type { Assertion } from "./output.js";

/** The inside of a Markdown code fence around the whole text. Other text comes back as it is. */
export function unfence(text: string): string {
  const trimmed = text.trim();
  const opening = /^```(?:json[c5]?)?/i.exec(trimmed)?.[0];
  return opening && trimmed.length >= 6 && trimmed.endsWith("```") ? trimmed.slice(opening.length, -3).trim() : text;
}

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
    check(output) {
      if (output.json()) return pass();
      if (typeof output.value !== "string" || !parseJson(unfence(output.value))) return fail("the output is not JSON");
      return checked.fences ? pass() : fail("the output is JSON inside a code fence");
    },
  };
}
