// Suggests assertions from today's outputs. The caller keeps those that hold on every output.
import type { AssertionSpec } from "../../assertions/from-spec.js";
import { path as pathRule, reach } from "../../assertions/json-path.js";
import type { Output } from "../../assertions/output/output.js";
import { callsOfLoop } from "../../assertions/trajectory/calls-made.js";
import { type Json, jsonType } from "../../core/basics/json.js";
import { readToolCalls } from "../../formats/responses/tool-calls.js";
import { fieldsOf } from "../damage/fields.js";

const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];
const least = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.min(a, b));
const most = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.max(a, b));

/** Gives a round limit for a value: the next 1, 2 or 5 times a power of ten that leaves room for twice the value. */
function roomAbove(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, value * 2)));
  return unit * ([1, 2, 5].find((step) => step * unit >= value * 2) ?? 10);
}

function constraintOn(values: readonly Json[]): object | undefined {
  if (values.every((value) => typeof value === "number"))
    return { ...(least(values) >= 0 && { min: 0 }), max: roomAbove(most(values)) };
  if (!values.every((value) => typeof value === "string")) return undefined;
  const choices = distinct(values).sort();
  // A few short words that each come up again are a closed set. Anything else is free text, and is not quoted.
  const isClosed =
    choices.length <= 6 && values.length >= choices.length * 3 && choices.every((word) => /^[\w -]{1,24}$/.test(word));
  if (isClosed) return { enum: choices };
  return values.every((value) => /^\d{4}-\d\d-\d\d$/.test(value))
    ? { pattern: String.raw`^\d{4}-\d\d-\d\d$` }
    : { minLength: 1 };
}

function forJson(roots: readonly Json[]): AssertionSpec[] {
  const calls = roots.map(readToolCalls);
  if (!calls.includes(undefined))
    return [{ type: "tool-calls", allow: distinct(calls.flat().map((call) => call?.name)).sort() }];
  const paths = distinct(roots.flatMap((root) => fieldsOf(root).map(({ path }) => path))).slice(0, 200);
  const common = paths.flatMap((path) => {
    const reached = (allowEmpty: boolean): (Json | undefined)[] =>
      roots.flatMap((root) => reach(root, pathRule(path, ""), allowEmpty)).map(({ value }) => value);
    const values = reached(true);
    // A redacted field gets no assertion, since the hidden value may have had another type.
    return values.some((value) => value === undefined || String(value).includes("[redacted:"))
      ? []
      : [{ path, values: values as Json[], options: reached(false).includes(undefined) && { allowEmpty: true } }];
  });
  const perField = common.flatMap(({ path, values, options }): AssertionSpec[] => {
    const types = distinct(values.map(jsonType)).sort();
    const constraint = constraintOn(values);
    const typed = { type: "field-type", path, expected: types.length === 1 ? types[0] : types, ...options };
    return constraint ? [typed, { type: "field-constraint", path, ...constraint, ...options }] : [typed];
  });
  return [{ type: "is-json" }, ...perField];
}

function forText(texts: readonly string[]): AssertionSpec[] {
  const lengths = texts.map((text) => [...text].length);
  return [
    { type: "is-json", fences: true },
    { type: "text-length", min: Math.ceil(least(lengths) / 2), max: roomAbove(most(lengths)) },
    { type: "not", assertion: { type: "is-refusal", threshold: 0.8 } },
    { type: "forbid", patterns: { fence: "^```" } },
    { type: "matches", pattern: String.raw`[.!?]["')]?\s*$` },
  ];
}

/** Where the loops called tools, they show which ones, whatever the outputs hold. */
function forLoops(outputs: readonly Output[]): AssertionSpec[] {
  const calls = outputs.flatMap((output) => (output.loop ? callsOfLoop(output, output.loop).calls : []));
  return calls.length > 0 ? [{ type: "tool-calls", allow: distinct(calls.map(({ name }) => name)).sort() }] : [];
}

export function candidatesFor(outputs: readonly Output[]): AssertionSpec[] {
  const roots = outputs.map((output) => output.json()?.value);
  const isData = roots.every((root) => typeof root === "object" && root !== null);
  const specific = isData ? forJson(roots as Json[]) : forText(outputs.map(({ value }) => String(value)));
  const ofLoops = forLoops(outputs);
  const others = ofLoops.length > 0 ? specific.filter(({ type }) => type !== "tool-calls") : specific;
  return [...ofLoops, ...others, { type: "no-secrets" }, { type: "no-pii" }];
}
