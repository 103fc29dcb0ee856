// Tells what a model wrote in an SDK's whole result from what it was sent. A prohibition covers all that it wrote, and
// not only its last answer.
import { canonical, isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { objects } from "../model-apis/exact-json.js";
import { langChainMessage, messageText } from "./messages.js";
import { isResult } from "./steps.js";

const isRequest = (message: JsonObject | undefined): boolean =>
  /^(?:user|system|developer)$/.test(String(message?.role));

const TOOL_RESULTS = /^(?:(?:static|dynamic)?[Tt]oolResults?|function_?[Rr]esponse)$/;

const holdsResult = (block: JsonObject): boolean =>
  isResult(block) || Object.keys(block).some((key) => TOOL_RESULTS.test(key));

/** Anthropic, Bedrock and Gemini put a tool's result in a message of the user, which is then no request. */
const isPlainRequest = (item: Json): item is JsonObject =>
  isRecord(item) && isRequest(item) && !objects(item.parts ?? item.content).some(holdsResult);

/** An app may put a prompt around its input. One word, such as a topic, could be at the edge of a message by chance. */
const repeats = (said: string, input: string): boolean =>
  input !== "" && (said === input || (/\s/.test(input) && (said.startsWith(input) || said.endsWith(input))));

/**
 * Gives a result without the user's and the system's messages, which LangGraph and Gemini's tool loop repeat. A list of
 * plain messages may be a dialogue that the model made up, so it holds a request only where the user says one of the
 * `inputs`. Both are compared after `hide`, since a recording's messages are redacted.
 */
export function withoutRequest(result: Json, inputs: readonly string[], hide = (text: string) => text): Json {
  function own(list: Json[]): Json[] {
    const asked = inputs.map((input) => hide(input).trim());
    const said = list.filter(isPlainRequest).map((message) => hide(messageText(message)).trim());
    const isEcho = said.some((text) => asked.some((input) => repeats(text, input)));
    return list.filter((item) => !(isRequest(langChainMessage(item)) || (isEcho && isPlainRequest(item))));
  }
  if (!isRecord(result)) return Array.isArray(result) ? own(result) : result;
  const { messages, automaticFunctionCallingHistory: history } = result;
  return {
    ...result,
    ...(Array.isArray(messages) && { messages: own(messages) }),
    ...(history && { automaticFunctionCallingHistory: objects(history).filter((each) => !isRequest(each)) }),
  };
}

/** A provider keeps its own notes under these keys. Any other key is searched, since the app may have added it. */
const NOTES =
  /^(?:id|object|role|type|status|created\w*|timestamp|model\w*|provider\w*|service_tier|system_fingerprint|encrypted_content|logprobs|warnings|safetyRatings|headers|tool_choice|truncation|effort|verbosity|format)$|_id$|Id$|(?:[Rr]eason|[Ss]ignature|[Uu]sage|_metadata|Metadata|_filter_results)$/;
const ARGUMENTS = /^(?:args|arguments|input)$/;

function collect(value: Json, found: Set<string>, isInArguments: boolean): void {
  if (typeof value === "string" && value.trim() !== "") found.add(value);
  if (Array.isArray(value)) for (const item of value) collect(item, found, isInArguments);
  if (!isRecord(value)) return;
  if (isInArguments) {
    for (const item of Object.values(value)) collect(item, found, true);
    return;
  }
  if (isResult(value) || /^(?:tool|function)$/.test(String((langChainMessage(value) ?? value).role))) return;
  for (const [key, item] of Object.entries(value)) {
    if (NOTES.test(key) || TOOL_RESULTS.test(key)) continue;
    // As JSON, arguments also show their keys and numbers.
    if (ARGUMENTS.test(key) && isRecord(item)) found.add(canonical(item));
    collect(item, found, ARGUMENTS.test(key));
  }
}

/** Lists the model's replies, reasoning and tool calls. What a tool returned is left out, as the model was sent that. */
export function writtenIn(result: Json, inputs: readonly string[]): string[] {
  const found = new Set<string>();
  collect(withoutRequest(result, inputs), found, false);
  return [...found];
}
