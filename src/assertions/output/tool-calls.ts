import { nameGlob } from "../../core/basics/glob.js";
import { canonical, isRecord, type Json, toJson } from "../../core/basics/json.js";
import { count } from "../../core/basics/text.js";
import {
  anything,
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
import { type Finding, pass, unevaluable, type Verdict } from "../../core/verdict.js";
import { walking } from "../../formats/nesting.js";
import { lossesIn } from "../../formats/responses/lost-calls.js";
import { readToolCalls, type ToolCall } from "../../formats/responses/tool-calls.js";
import { asPartOf, distinct, idOf, numbered, verdictFrom } from "../findings.js";
import { type JsonSchema, schemaChecker, uncheckedSchema } from "../json-schema/assertion.js";
import { unlessRounded } from "../long-integers.js";
import { addDataForm } from "./data-form.js";
import { differences } from "./equals.js";
import { outside } from "./fields.js";
import { countRange } from "./length.js";
import { type CallsMade, callsOfLoop } from "./loop-calls.js";
import { type Assertion, type Loop, type Output, onJson, outputOf } from "./output.js";

/** A tool's name, which may be a glob, alone or with arguments that the call must include. */
export type CallPattern = string | { name: string; args?: unknown };

export interface ToolCallRules {
  /** No other tool may be called. An empty list allows none. */
  allow?: readonly string[];
  forbid?: readonly CallPattern[];
  /** Each must match a call. */
  require?: readonly CallPattern[];
  /** Each must match a call, and none may be called before those listed ahead of it. Others may come between. */
  order?: readonly CallPattern[];
  /** By name, with `*` for all calls: an exact number, or a range. */
  count?: Readonly<Record<string, number | { min?: number; max?: number }>>;
  /** By name: a JSON Schema for the arguments of every such call. */
  schemas?: Readonly<Record<string, JsonSchema>>;
}

/** No provider allows these signs in a name, so a ban that has one could never match. */
const toolName = refine(text, (name, where) => {
  if (/[,|]|^\/.*\/\w*$/.test(name.replace(/\{[^{}]*\}/g, "")))
    reject(where, `is "${name}", which is no tool's name. Give a list of names or of globs such as "delete_*".`);
  return name;
});

const callPattern: Validator<{ name: string; args?: Json | undefined }> = either(
  isRecord,
  shape({ name: toolName, args: optional(refine(anything, (value) => toJson(value))) }),
  refine(toolName, (name) => ({ name })),
);
type Pattern = Checked<typeof callPattern>;

const range = either(
  isRecord,
  countRange,
  refine(wholeFrom(0), (exactly, where) => countRange({ min: exactly, max: exactly }, where)),
);

const toolCallOptions = shape({
  allow: optional(listOf(text)),
  forbid: optional(listOf(callPattern)),
  require: optional(listOf(callPattern)),
  order: optional(someOf(callPattern)),
  count: optional(mapOf(range)),
  schemas: optional(mapOf(uncheckedSchema)),
});

/** What one rule finds. `undefined` stands for a broken ban that it cannot rule out. `cut` may lack some arguments. */
type CallRule = (calls: readonly ToolCall[], cut: ToolCall | undefined) => (Finding | undefined)[];

const described = ({ name, args }: Pattern): string => (args === undefined ? name : `${name} with those arguments`);
const placeOf = (calls: readonly ToolCall[], call: ToolCall): string =>
  `call ${calls.indexOf(call) + 1} (${call.name})`;

function matcher({ name, args }: Pattern): (call: ToolCall) => boolean {
  const hasName = nameGlob(name);
  return (call) =>
    hasName(call.name) && (args === undefined || differences(call.args, args, { subset: true }).next().done === true);
}

/** A ban has one finding for each tool that breaks it, however often that tool is called. */
const broken = (id: string, message: string): Finding => ({ id, message, forbidden: true });

function allowRule(names: readonly string[]): CallRule {
  const allowed = names.map((name) => matcher({ name }));
  return (calls) =>
    calls
      .filter((call) => !allowed.some((is) => is(call)))
      .map((call) => broken(idOf("not-allowed", call.name), `${placeOf(calls, call)} is not allowed`));
}

function forbidRule(pattern: Pattern): CallRule {
  const [isNamed, isForbidden] = [matcher({ name: pattern.name }), matcher(pattern)];
  return (calls, cut) =>
    calls.filter(isNamed).flatMap((call) => {
      const id = idOf("forbidden", canonical([call.name, pattern.args ?? null]));
      if (isForbidden(call)) return [broken(id, `${placeOf(calls, call)} is forbidden`)];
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
  const matchers = patterns.map(matcher);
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

const MAY_BE_FORBIDDEN = "a call's arguments are not JSON or were cut off, so they may be the forbidden ones";
const LOST_CALL = "the model tried a tool call that is malformed or was cut off, so it may be any call";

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

  function ofResponse(output: Json): Verdict {
    const calls = readToolCalls(output);
    if (!calls)
      return unevaluable(
        "no-evidence",
        "the output is in no known shape for tool calls. Return the provider's whole response or message",
      );
    const { hasLostCall, isCut } = lossesIn(output, calls.length > 0);
    return ofCalls({ calls, hasLostCall, cut: isCut ? calls.at(-1) : undefined });
  }

  function ofLoop(output: Output, loop: Loop): Verdict {
    return walking(output.json()?.value ?? null, () => {
      const made = callsOfLoop(output, loop);
      return unlessRounded(checked, () => ofCalls(made))(outputOf(made.calls.map(({ args }) => args ?? null)));
    });
  }

  function ofCalls({ calls, hasLostCall, cut }: CallsMade): Verdict {
    const found = checks.flatMap((rule) => rule(calls, cut));
    const certain = found.filter((finding) => finding !== undefined);
    // OpenAI's models sometimes put their calls inside the arguments of this made-up tool.
    const isWrapped = calls.some(({ name }) => name === "multi_tool_use.parallel");
    const doubt = hasLostCall || isWrapped ? LOST_CALL : certain.length < found.length ? MAY_BE_FORBIDDEN : undefined;
    // The doubt is a finding too, or a known failure of another rule would hide it.
    const doubts = doubt === undefined ? [] : [{ id: "unreadable", message: doubt }];
    if (certain.length > 0) return verdictFrom(distinct([...certain, ...doubts]), undefined, 4);
    if (doubt !== undefined) return unevaluable("malformed", doubt);
    return { ...pass(), message: count(calls.length, "tool call") };
  }

  const ofOutput = unlessRounded(checked, onJson(ofResponse));
  const check = (output: Output): Verdict => (output.loop ? ofLoop(output, output.loop) : ofOutput(output));
  return { id: "tool-calls", kind: "rule", params: checked, revision: 2, check };
}

addDataForm(toolCalls, {
  description: "Rules on the tool calls in the app's whole loop, or in a provider's response.",
  options: toolCallOptions,
  sought: ["allow", "forbid", "require", "order"],
});
