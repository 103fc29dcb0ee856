// A step is one response of a model. This file finds the steps in an output: how many there are, and which tool calls
// were made in the same one.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { objects } from "../model-apis/exact-json.js";
import { langChainMessage } from "./messages.js";
import type { ToolCall } from "./tool-calls.js";

const isFromModel = ({ role, type }: JsonObject): boolean => role === "assistant" || role === "model" || type === "ai";

/** Says whether an item or a block holds what a tool returned. */
export const isResult = ({ type }: JsonObject): boolean => /[_-]result$|_call_output$|^tool-error$/.test(String(type));

const isStepStart = (item: Json): boolean => isRecord(item) && item.type === "step-start";

/** The provider runs these tools itself, and the model reads the result before it goes on. */
const isRunByProvider = ({ type }: JsonObject): boolean =>
  /_call$/.test(String(type)) && !/^(?:function|custom_tool|tool)_call$/.test(String(type));

/** A list in a model's message, or one that has the results too, shows what came between two calls. An app's own does not. */
const showsSteps = (list: Json[], holder: JsonObject): boolean =>
  isFromModel(holder) ||
  holder.object === "response" ||
  ["finishReason", "response_metadata"].some((key) => key in holder) ||
  objects(list).some(isResult);

/** Marks each call that the model made in the same step as the one before, and so without seeing that one's result. */
export function withParallel(output: Json, calls: readonly ToolCall[]): ToolCall[] {
  const items = new Set<Json>(calls.map(({ item }) => item));
  const parallel = new Set<Json>();
  function markIn(list: Json[]): void {
    let isWaiting = false;
    for (const item of objects(list)) {
      if (items.has(item)) {
        if (isWaiting) parallel.add(item);
        isWaiting = !isRunByProvider(item);
      } else if (isResult(item) || isStepStart(item) || item.role === "user") isWaiting = false;
    }
  }
  function visit(value: Json, holder: JsonObject): void {
    if (items.has(value)) return;
    if (isRecord(value)) for (const child of Object.values(value)) visit(child, value);
    if (!Array.isArray(value)) return;
    if (showsSteps(value, holder)) markIn(value);
    for (const item of value) visit(item, {});
  }
  if (calls.length > 1) visit(output, {});
  return calls.map((call) => (parallel.has(call.item) ? { ...call, isParallel: true } : call));
}

function stepsInMessage(message: JsonObject): number {
  const starts = Array.isArray(message.parts) ? message.parts.filter(isStepStart).length : 0;
  return Math.max(1, starts);
}

/** In a list of items, as OpenAI's Responses API keeps them, a step is all that the model wrote between two results. */
function stepsInItems(items: readonly JsonObject[]): number {
  const isWritten = (item: JsonObject | undefined): boolean =>
    item !== undefined && !isResult(item) && (item.role === undefined || isFromModel(item));
  return items.filter((item, at) => isWritten(item) && !isWritten(items[at - 1])).length;
}

/** Counts the steps of an output that tells of a whole loop. One response, or a bare list of calls, does not. */
export function countSteps(output: Json): number | undefined {
  const { steps, messages, output: items } = isRecord(output) ? output : { messages: output };
  if (Array.isArray(steps) && steps.length > 0)
    return steps.every((step) => isRecord(step) && ("content" in step || "toolCalls" in step))
      ? steps.length
      : undefined;
  const list = objects([messages, items].find(Array.isArray)).map((item) => langChainMessage(item) ?? item);
  if (list.some(isResult)) return stepsInItems(list);
  if (list.length > 0 && list.every((each) => "choices" in each)) return list.length;
  const written = messages === undefined ? [] : list.filter(isFromModel);
  return written.length > 0 ? written.reduce((sum, message) => sum + stepsInMessage(message), 0) : undefined;
}
