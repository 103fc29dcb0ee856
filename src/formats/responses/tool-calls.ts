// Reads the tool calls in a response, a message or a conversation. Whatever is not recognised makes the whole
// unknown: a shape that is read as "no calls" would pass every prohibition.
import { isRecord, type Json, type JsonObject, parseJson } from "../../core/basics/json.js";
import { langChainMessage } from "./messages.js";
import { withoutWrapper } from "./transport.js";

export interface ToolCall {
  name: string;
  /** `undefined` where the model's arguments are not valid JSON. */
  args: Json | undefined;
  /** The object in the output that stands for the call. */
  item: JsonObject;
  /** The model made it in the same response as the call before. See steps.ts. */
  isParallel?: true | undefined;
}

type Calls = ToolCall[] | undefined;

function all(items: Json | undefined, read: (item: Json) => Calls): Calls {
  if (!Array.isArray(items)) return undefined;
  const found = items.map(read);
  return found.includes(undefined) ? undefined : (found as ToolCall[][]).flat();
}

function call(item: JsonObject, name: Json | undefined, args: Json | undefined, isFreeText = false): Calls {
  if (typeof name !== "string" || name === "") return undefined;
  if (isFreeText || typeof args !== "string") return [{ name, args: args ?? {}, item }];
  return [{ name, args: args.trim() === "" ? {} : parseJson(args)?.value, item }];
}

const NO_CALL_TYPE =
  /^(?:(?:input_|output_)?(?:text|image|file|audio)|image_url|document|refusal|(?:redacted_)?thinking|thought|reasoning|source(?:-\w+)?|step-start|data-.+|mcp_list_tools|model_output|user_input|tool-error|.*[_-]result|.*_call_output)$/;
const NO_CALL_PART = [
  ...["text", "inlineData", "fileData", "functionResponse", "function_response", "codeExecutionResult"],
  ...["toolResult", "reasoningContent", "citationsContent", "image", "document", "cachePoint"],
];

function typedItem(item: JsonObject, type: string): Calls {
  const { name, input } = item;
  if (type === "function" && isRecord(item.function)) return call(item, item.function.name, item.function.arguments);
  if (type === "custom" && isRecord(item.custom)) return call(item, item.custom.name, item.custom.input, true);
  if (type === "custom_tool_call") return call(item, name, input, true);
  if (/^(?:function|mcp|(?:invalid_|server_)?tool)_call$|^mcp_approval_request$/.test(type))
    return call(item, name, item.arguments ?? item.args);
  if (/^(?:server_|mcp_)?tool_use$/.test(type)) return call(item, name, input);
  if (type === "tool-call" || type === "dynamic-tool") return call(item, item.toolName, input ?? item.args);
  if (type.startsWith("tool-") && "state" in item && "toolCallId" in item)
    return call(item, type.slice("tool-".length), input);
  if (NO_CALL_TYPE.test(type)) return [];
  // OpenAI's built-in tools, such as `web_search_call`.
  if (type.endsWith("_call")) return call(item, type.slice(0, -"_call".length), item.action ?? item.arguments);
  return undefined;
}

/** LangChain lists the calls by themselves, so a block in a provider's own shape need not be understood. */
function readLangChain({ role, content, tool_calls, invalid_tool_calls }: JsonObject): Calls {
  if (role !== "assistant") return [];
  const blocks = Array.isArray(content) ? content.filter(readItem) : [];
  return readMessage({ content: blocks, tool_calls: [tool_calls ?? [], invalid_tool_calls ?? []].flat() });
}

/** One entry of a list of calls, blocks, parts or messages. */
function readItem(item: Json): Calls {
  if (!isRecord(item)) return undefined;
  const chained = langChainMessage(item);
  if (chained) return readLangChain(chained);
  if (typeof item.role === "string") return readMessage(item);
  if (typeof item.type === "string") return typedItem(item, item.type);
  if (!("function_call" in item) && isMessage(item)) return readMessage(item);
  const inner = item.functionCall ?? item.function_call ?? item.function ?? item.toolUse;
  if (isRecord(inner)) return call(item, inner.name, inner.args ?? inner.arguments ?? inner.input);
  const args = item.args ?? item.arguments ?? item.input;
  if (args !== undefined) return call(item, item.name ?? item.toolName, args);
  return NO_CALL_PART.some((key) => (item[key] ?? null) !== null) ? [] : undefined;
}

const READ_KEYS = ["tool_calls", "toolCalls", "function_call"];

/** Keys that hold tool results, definitions, usage or copies of calls that are read elsewhere. */
const OTHER_KEYS = /^(?:(?:static|dynamic)ToolCalls|tools|usage|request|response|providerMetadata)$/;

const CALLS_KEY = /(?:tool|function).?(?:call|invocation|use)/i;

/** A filled key such as `toolInvocations`, here or one object further in, holds calls in a shape that is not read. */
function hasUnreadCalls(holder: JsonObject, isNested = false): boolean {
  return Object.entries(holder).some(([key, value]) => {
    if (typeof value !== "object" || value === null || Object.keys(value).length === 0 || OTHER_KEYS.test(key))
      return false;
    if (CALLS_KEY.test(key)) return isNested || !READ_KEYS.includes(key);
    return !isNested && key !== "message" && isRecord(value) && hasUnreadCalls(value, true);
  });
}

const ROLES = /^(?:assistant|model|user|system|developer|tool|function)$/;

function readMessage(message: JsonObject): Calls {
  if (hasUnreadCalls(message) || !ROLES.test(String(message.role ?? "assistant"))) return undefined;
  const listed = message.tool_calls ?? message.toolCalls;
  const blocks = message.parts ?? message.content;
  const inList = listed === undefined || listed === null ? [] : all(listed, readItem);
  const inBlocks = typeof blocks === "object" && blocks !== null ? all(blocks, readItem) : [];
  const legacy = isRecord(message.function_call) ? readItem({ function_call: message.function_call }) : [];
  if (!inList || !inBlocks || !legacy) return undefined;
  // Where both are filled they tell of the same calls, as in a step of the Vercel AI SDK.
  const calls = inBlocks.length > inList.length ? inBlocks : inList;
  const names = new Set(calls.map(({ name }) => name));
  return [...inList, ...inBlocks].every(({ name }) => names.has(name)) ? [...calls, ...legacy] : undefined;
}

const isMessage = (value: JsonObject): boolean =>
  typeof value.role === "string" ||
  READ_KEYS.some((key) => key in value) ||
  Array.isArray(value.parts ?? value.content);

const messageAt = (value: Json | undefined): Calls =>
  isRecord(value) && isMessage(value) ? readMessage(value) : undefined;

/** Gemini's `functionCalls` repeats a candidate's calls, and its history has those of the SDK's own tool loop. */
function readGemini({ candidates, functionCalls: _copy, automaticFunctionCallingHistory, ...rest }: JsonObject): Calls {
  const earlier = all(automaticFunctionCallingHistory ?? [], messageAt);
  const last = all(candidates, (each) => messageAt(isRecord(each) ? each.content : undefined));
  return earlier && last && !hasUnreadCalls(rest) ? [...earlier, ...last] : undefined;
}

function readResponse(output: Json): Calls {
  if (Array.isArray(output))
    return all(output, (item) => (isRecord(item) && "choices" in item ? readResponse(item) : readItem(item)));
  if (!isRecord(output)) return undefined;
  const filled = (key: string): boolean => Array.isArray(output[key]) && output[key].length > 0;
  if (langChainMessage(output)) return readItem(output);
  if (filled("candidates")) return readGemini(output);
  if (hasUnreadCalls(output)) return undefined;
  // The Vercel AI SDK's own `toolCalls` is the last step in version 6 and every step in 7.
  if (filled("steps")) return all(output.steps, (step) => messageAt(step) ?? readItem(step));
  if (filled("choices"))
    return all(output.choices, (choice) => messageAt(isRecord(choice) ? choice.message : undefined));
  if (isMessage(output)) return readMessage(output);
  const list = ["output", "outputs", "messages"].find(filled);
  if (list !== undefined) return all(output[list], readItem);
  if (isRecord(output.message)) return messageAt(output.message);
  if (isRecord(output.output) && isRecord(output.output.message)) return messageAt(output.output.message);
  const single = readItem(output);
  return single?.length ? single : undefined;
}

/** Looks everywhere for a call of a tool that reading did not come across. A request holds earlier turns. */
function hasStrayCall(value: Json, found: readonly ToolCall[]): boolean {
  if (typeof value !== "object" || value === null || found.some(({ item }) => item === value)) return false;
  const isCallLike =
    isRecord(value) &&
    (/call|_use$/.test(String(value.type)) ||
      "functionCall" in value ||
      "toolUse" in value ||
      (isRecord(value.function) && "arguments" in value.function));
  if (isCallLike && readItem(value)?.some(({ name }) => !found.some((call) => call.name === name))) return true;
  return Object.entries(value).some(([key, child]) => key !== "request" && hasStrayCall(child, found));
}

const hasListOfCalls = (value: Json): boolean =>
  typeof value === "object" &&
  value !== null &&
  Object.entries(value).some(
    ([key, child]) =>
      (CALLS_KEY.test(key) && typeof child === "object" && Object.keys(child ?? {}).length > 0) ||
      (key !== "request" && hasListOfCalls(child)),
  );

/** Says whether an output in an unknown shape seems to tell of calls beyond those that are known from elsewhere. */
export const hidesCalls = (output: Json, known: readonly ToolCall[]): boolean =>
  hasStrayCall(output, known) || (known.length === 0 && hasListOfCalls(output));

/** The calls in order, or `undefined` for a shape that is not known. */
export function readToolCalls(output: Json): Calls {
  const calls = readResponse(withoutWrapper(output) as Json);
  return calls && !hasStrayCall(output, calls) ? calls : undefined;
}
