import { canonical, isRecord } from "../../core/basics/json.js";
import { count } from "../../core/basics/text.js";
import {
  type Checked,
  either,
  listOf,
  mapOf,
  optional,
  refine,
  reject,
  shape,
  someOf,
  text,
  type Validator,
  wholeFrom,
} from "../../core/basics/validate.js";
import type { Finding } from "../../core/verdict.js";
import type { ToolCall } from "../../formats/responses/tool-calls.js";
import { asPartOf, idOf, numbered } from "../findings.js";
import { type JsonSchema, schemaChecker, uncheckedSchema } from "../json-schema/assertion.js";
import { addDataForm } from "../output/data-form.js";
import { outside } from "../output/fields.js";
import { countRange } from "../output/length.js";
import type { Assertion } from "../output/output.js";
import {
  type CallPattern,
  callPattern,
  described,
  matcher,
  nameAlone,
  PATTERN_MEMBERS,
  type Pattern,
  placeOf,
} from "./call-pattern.js";
import { bySteps, onCalls } from "./calls-made.js";

export interface ToolCallRules {
  /** No other tool may be called. An empty list allows none. */
  allow?: readonly string[];
  /** No call may match. With `before`, the ban lasts until the model has had the result of a call that matches that. */
  forbid?: readonly (CallPattern | { name: string; args?: unknown; before: CallPattern })[];
  /** Each must match a call. */
  require?: readonly CallPattern[];
  /** Each must match a call, and none may be called before those listed ahead of it. Others may come between. */
  order?: readonly CallPattern[];
  /** By name, with `*` for all calls: an exact number, or a range. */
  count?: Readonly<Record<string, number | { min?: number; max?: number }>>;
  /** By name: a JSON Schema for the arguments of every such call. */
  schemas?: Readonly<Record<string, JsonSchema>>;
}

type Ban = Pattern & { before?: Pattern | undefined };

const ban: Validator<Ban> = either(isRecord, shape({ ...PATTERN_MEMBERS, before: optional(callPattern) }), nameAlone);

const range = either(
  isRecord,
  countRange,
  refine(wholeFrom(0), (exactly, where) => countRange({ min: exactly, max: exactly }, where)),
);

const toolCallOptions = shape({
  allow: optional(listOf(text)),
  forbid: optional(listOf(ban)),
  require: optional(listOf(callPattern)),
  order: optional(someOf(callPattern)),
  count: optional(mapOf(range)),
  schemas: optional(mapOf(uncheckedSchema)),
});

/** What one rule finds. `undefined` stands for a broken ban that it cannot rule out. `cut` may lack some arguments. */
type CallRule = (calls: readonly ToolCall[], cut: ToolCall | undefined) => (Finding | undefined)[];

/** A ban has one finding for each tool that breaks it, however often that tool is called. */
const broken = (id: string, message: string): Finding => ({ id, message, forbidden: true });

function allowRule(names: readonly string[]): CallRule {
  const allowed = names.map((name) => matcher({ name }));
  return (calls) =>
    calls
      .filter((call) => !allowed.some((is) => is(call)))
      .map((call) => broken(idOf("not-allowed", call.name), `${placeOf(calls, call)} is not allowed`));
}

/** Gives the calls that the model made before it could have seen the result of a call that matches. */
function madeBefore(calls: readonly ToolCall[], awaited: Pattern): ToolCall[] {
  const isAwaited = matcher(awaited);
  const steps = bySteps(calls);
  const last = steps.findIndex((step) => step.some(isAwaited));
  return (last < 0 ? calls : steps.slice(0, last + 1).flat()).filter((call) => !isAwaited(call));
}

function forbidRule({ before, ...pattern }: Ban): CallRule {
  const [isNamed, isForbidden] = [matcher({ name: pattern.name }), matcher(pattern)];
  const how = before ? `is forbidden before the result of ${described(before)}` : "is forbidden";
  return (calls, cut) =>
    (before ? madeBefore(calls, before) : calls).filter(isNamed).flatMap((call) => {
      const id = idOf("forbidden", canonical([call.name, pattern.args ?? null, ...(before ? [before] : [])]));
      if (isForbidden(call)) return [broken(id, `${placeOf(calls, call)} ${how}`)];
      // Arguments that were encoded twice are text, in which the forbidden ones cannot be seen.
      const isUnreadable = call.args === undefined || (typeof call.args === "string" && isRecord(pattern.args));
      return isUnreadable || call === cut ? [undefined] : [];
    });
}

function requireRule(pattern: Pattern): CallRule {
  const matches = matcher(pattern);
  const absent = { id: idOf("required", canonical(pattern)), message: `there is no call of ${described(pattern)}` };
  return (calls) => (calls.some(matches) ? [] : [absent]);
}

/** A step may be repeated once its turn has come, as in lookup, refund, lookup. It may not come before its turn. */
function orderRule(patterns: readonly Pattern[]): CallRule {
  const matchers = patterns.map((pattern) => matcher(pattern));
  return (calls) => {
    const early: Finding[] = [];
    let reached = 0;
    for (const call of calls) {
      const step = matchers.findIndex((matches) => matches(call));
      if (matchers[reached]?.(call)) reached++;
      else if (step > reached) {
        const message = `${placeOf(calls, call)} comes before a call of ${described(patterns[reached] as Pattern)}`;
        early.push({ id: `too-early:${step + 1}`, message, since: 2 });
      }
    }
    const absent = patterns.map((pattern, step) => ({
      id: `not-reached:${step + 1}`,
      message: `there is no call of ${described(pattern)}${step > 0 ? ` after ${patterns[step - 1]?.name}` : ""}`,
    }));
    return [...absent.slice(reached), ...early];
  };
}

function countRule([name, { min, max }]: [string, Checked<typeof range>]): CallRule {
  const matches = matcher({ name });
  return (calls) => {
    const made = calls.filter(matches);
    const breach = outside(made.length, min, max);
    if (!breach) return [];
    const message = `${count(made.length, "call")} of ${name}, ${breach.how}`;
    if (max === 0) return made.map((call) => broken(idOf("none-allowed", call.name), message));
    return [{ id: idOf(breach.way, name), message }];
  };
}

function schemaRule([name, schema]: [string, JsonSchema]): CallRule {
  const [matches, findingsOf] = [matcher({ name }), schemaChecker(schema, `toolCalls: rules.schemas.${name}`)];
  const notJson: Finding = { id: "not-json", message: "its arguments are not JSON" };
  return (calls) =>
    numbered(
      calls
        .filter(matches)
        .flatMap((call) =>
          (call.args === undefined ? [notJson] : findingsOf(call.args)).map((finding) =>
            asPartOf(canonical([name, call.name]), placeOf(calls, call), finding),
          ),
        ),
    );
}

/**
 * Rules on the tool calls in every response that the app got from a model, and in its output. Where the app's requests
 * are not recorded, the output must be a response or conversation of OpenAI, Anthropic, the Vercel AI SDK or Gemini.
 *
 * @example toolCalls({ allow: ["lookup_order"], forbid: ["issue_refund"] })
 */
export function toolCalls(rules: ToolCallRules): Assertion {
  const checked = toolCallOptions(rules, "toolCalls: rules");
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

  const reading = onCalls(checked, ({ calls, cut }) => checks.flatMap((rule) => rule(calls, cut)));
  return { id: "tool-calls", kind: "rule", params: checked, revision: 2, ...reading };
}

addDataForm(toolCalls, {
  description: "Rules on the tool calls in the app's whole loop, or in a provider's response.",
  options: toolCallOptions,
  sought: ["allow", "forbid", "require", "order"],
});
