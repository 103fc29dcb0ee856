import { nameGlob } from "../core/glob.js";
import { isRecord, type Json, toJson } from "../core/json.js";
import {
  type Checked,
  listOf,
  mapOf,
  optional,
  type Rule,
  reject,
  shape,
  someOf,
  text,
  wholeFrom,
} from "../core/rules.js";
import { count, listSome } from "../core/text.js";
import { fail, pass, unevaluable, type Verdict } from "../core/verdict.js";
import { readToolCalls, type ToolCall } from "../formats/tool-calls.js";
import { firstDifference } from "./equals.js";
import { outside } from "./fields.js";
import { type JsonSchema, schemaChecker } from "./json-schema/assertion.js";
import { countRange } from "./length.js";
import { type Assertion, onJson } from "./output.js";

/** A tool's name, which may be a glob, alone or with arguments that the call must include. */
export type CallPattern = string | { name: string; args?: unknown };

export interface ToolCallRules {
  /** No other tool may be called. An empty list allows none. */
  allow?: readonly string[];
  forbid?: readonly CallPattern[];
  /** Each must match a call. */
  require?: readonly CallPattern[];
  /** Calls that match these must come in this order. Others may come between. */
  order?: readonly CallPattern[];
  /** By name, with `*` for all calls: an exact number, or a range. */
  count?: Readonly<Record<string, number | { min?: number; max?: number }>>;
  /** By name: a JSON Schema for the arguments of every such call. */
  schemas?: Readonly<Record<string, JsonSchema>>;
}

const withArgs = shape({ name: text, args: optional((value) => toJson(value)) });
const callPattern: Rule<{ name: string; args?: Json | undefined }> = (value, where) =>
  isRecord(value) ? withArgs(value, where) : { name: text(value, where) };
type Pattern = Checked<typeof callPattern>;

const range: typeof countRange = (value, where) =>
  countRange(isRecord(value) ? value : { min: wholeFrom(0)(value, where), max: value }, where);

const toolCallRules = shape({
  allow: optional(listOf(text)),
  forbid: optional(listOf(callPattern)),
  require: optional(listOf(callPattern)),
  order: optional(someOf(callPattern)),
  count: optional(mapOf(range)),
  schemas: optional(mapOf((value) => value as JsonSchema)),
});

/** The problems that one rule finds. `undefined` stands for one that it cannot rule out. */
type CallRule = (calls: readonly ToolCall[]) => (string | undefined)[];

const described = ({ name, args }: Pattern): string => (args === undefined ? name : `${name} with those arguments`);
const placeOf = (calls: readonly ToolCall[], call: ToolCall): string =>
  `call ${calls.indexOf(call) + 1} (${call.name})`;

function matcher({ name, args }: Pattern): (call: ToolCall) => boolean {
  const hasName = nameGlob(name);
  return (call) =>
    hasName(call.name) && (args === undefined || firstDifference(call.args, args, { subset: true }) === undefined);
}

function allowRule(names: readonly string[]): CallRule {
  const allowed = names.map((name) => matcher({ name }));
  return (calls) =>
    calls.filter((call) => !allowed.some((is) => is(call))).map((call) => `${placeOf(calls, call)} is not allowed`);
}

function forbidRule(pattern: Pattern): CallRule {
  const [isNamed, isForbidden] = [matcher({ name: pattern.name }), matcher(pattern)];
  return (calls) =>
    calls.filter(isNamed).flatMap((call) => {
      if (isForbidden(call)) return [`${placeOf(calls, call)} is forbidden`];
      return call.args === undefined ? [undefined] : [];
    });
}

function requireRule(pattern: Pattern): CallRule {
  const matches = matcher(pattern);
  return (calls) => (calls.some(matches) ? [] : [`there is no call of ${described(pattern)}`]);
}

function orderRule(patterns: readonly Pattern[]): CallRule {
  const matchers = patterns.map(matcher);
  return (calls) => {
    const reached = calls.reduce((done, call) => (matchers[done]?.(call) ? done + 1 : done), 0);
    const [before, next] = [patterns[reached - 1], patterns[reached]];
    return next ? [`there is no call of ${described(next)}${before ? ` after ${before.name}` : ""}`] : [];
  };
}

function countRule([name, { min, max }]: [string, Checked<typeof range>]): CallRule {
  const matches = matcher({ name });
  return (calls) => {
    const made = calls.filter(matches).length;
    const how = outside(made, min, max);
    return how ? [`${count(made, "call")} of ${name}, ${how}`] : [];
  };
}

function schemaRule([name, schema]: [string, JsonSchema]): CallRule {
  const [matches, problemOf] = [matcher({ name }), schemaChecker(schema, `toolCalls: rules.schemas.${name}`)];
  return (calls) =>
    calls.filter(matches).flatMap((call) => {
      const problem = call.args === undefined ? "its arguments are not JSON" : problemOf(call.args);
      return problem === undefined ? [] : [`${placeOf(calls, call)}: ${problem}`];
    });
}

/**
 * Rules on the tool calls in a response or conversation of OpenAI, Anthropic, the Vercel AI SDK or Gemini.
 * Any other shape is unevaluable.
 *
 * @example toolCalls({ allow: ["lookup_order"], forbid: ["issue_refund"] })
 */
export function toolCalls(rules: ToolCallRules): Assertion {
  const checked = toolCallRules(rules, "toolCalls: rules");
  const checks = [
    ...(checked.forbid ?? []).map(forbidRule),
    ...(checked.allow ? [allowRule(checked.allow)] : []),
    ...(checked.require ?? []).map(requireRule),
    ...(checked.order ? [orderRule(checked.order)] : []),
    ...Object.entries(checked.count ?? {}).map(countRule),
    ...Object.entries(checked.schemas ?? {}).map(schemaRule),
  ];
  if (checks.length === 0)
    reject("toolCalls: rules", "is empty. Give allow, forbid, require, order, count or schemas.");

  function check(output: Json): Verdict {
    const calls = readToolCalls(output);
    if (!calls)
      return unevaluable(
        "no-evidence",
        "the output is in no known shape for tool calls. Return the provider's whole response or message",
      );
    const found = checks.flatMap((rule) => rule(calls));
    const problems = found.filter((problem) => problem !== undefined);
    if (problems.length > 0) return fail(listSome(problems, 4));
    if (found.length > 0)
      return unevaluable("malformed", "a call's arguments are not JSON, so they may be the forbidden ones");
    return { ...pass(), message: count(calls.length, "tool call") };
  }

  return { id: "tool-calls", kind: "rule", params: checked, check: onJson(check) };
}
