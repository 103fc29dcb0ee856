// Finds the answer in an SDK's whole result. Each SDK is known by its shape, and any other value is no such result.
import { canonical, isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { fields, objects, textOf } from "../model-apis/exact-json.js";
import { stopReasonsIn } from "./lost-calls.js";
import { langChainMessage, messageText, sinceRequest } from "./messages.js";
import { readToolCalls } from "./tool-calls.js";
import { withoutWrapper } from "./transport.js";

/** What the model answered, or why the result has no answer. */
export type Answer = { text: string; areCalls?: true } | { absent: string };

/** The one key of the output that a stream gives where its events are in no known shape. */
export const UNKNOWN_EVENTS = "streamedEvents";

interface Reply {
  text: string;
  /** The model answered more than once on the way, so a last reply with no text means that it did not finish. */
  isLoop?: boolean;
}

const hasItems = (value: Json | undefined, is: (item: JsonObject) => unknown): value is JsonObject[] =>
  Array.isArray(value) && value.length > 0 && value.every((item) => isRecord(item) && is(item));

const joined = (texts: string[]): Reply => ({ text: texts.filter(Boolean).join("\n\n") });

const isChoice = ({ message }: JsonObject): boolean =>
  isRecord(message) && ("content" in message || "tool_calls" in message);

const isStep = (step: JsonObject): boolean => "finishReason" in step && ("text" in step || Array.isArray(step.content));

const isCandidate = (each: JsonObject): boolean =>
  Array.isArray(fields(each.content).parts) || "finishReason" in each || "finish_reason" in each;

const isFromModel = (message: Json | undefined): message is JsonObject =>
  isRecord(message) &&
  /^(?:assistant|model)$/.test(String(message.role)) &&
  ("content" in message || "parts" in message);

const MESSAGE_KEY =
  /^(?:role|content|parts|refusal|annotations|audio|parsed|tool_calls|function_call|reasoning\w*|thinking|name|id)$/;

/** A message with further keys, such as `sources`, is the app's own object, unless it says why the model stopped. */
const isProvidersMessage = (message: JsonObject): boolean =>
  Object.keys(message).every((key) => MESSAGE_KEY.test(key)) ||
  message.type === "message" ||
  ["stop_reason", "stopReason", "finish_reason"].some((key) => key in message);

function ofConversation(messages: JsonObject[]): Reply {
  const last = messages.at(-1);
  const isLoop = !isFromModel(last) || sinceRequest(messages).filter(isFromModel).length > 1;
  return { text: isFromModel(last) ? messageText(last) : "", isLoop };
}

function ofList(list: Json | undefined): Reply | undefined {
  if (hasItems(list, ({ choices }) => hasItems(choices, isChoice)))
    return { text: "", ...replyIn(list.at(-1) as JsonObject), isLoop: list.length > 1 };
  const messages = objects(list).map((item) => langChainMessage(item) ?? item);
  if (Array.isArray(list) && list.some(langChainMessage)) return ofConversation(messages);
  // Plain messages that do not end with the model's may be the app's own product, such as a prompt.
  return hasItems(list, ({ role }) => role) && isFromModel(list.at(-1)) ? ofConversation(messages) : undefined;
}

const READERS: Record<string, (result: JsonObject) => Reply | false | undefined> = {
  "OpenAI's chat": ({ choices }) =>
    hasItems(choices, isChoice) && joined(choices.map(({ message }) => messageText(fields(message)))),
  "OpenAI's plain completions": ({ object, choices }) =>
    /^(?:text_|chat\.)completion$/.test(String(object)) && joined(objects(choices).map(({ text }) => textOf(text))),
  "OpenAI's Responses API": ({ object, output, error }) =>
    object === "response" &&
    Array.isArray(output) &&
    joined(error ? [] : objects(output).filter(isFromModel).map(messageText)),
  Gemini: ({ candidates, promptFeedback }) =>
    (hasItems(candidates, isCandidate) || "blockReason" in fields(promptFeedback)) &&
    joined(objects(candidates).map(({ content }) => messageText(fields(content)))),
  "Bedrock's Converse": ({ output }) =>
    isFromModel(fields(output).message) && { text: messageText(fields(fields(output).message)) },
  Ollama: ({ done, model, message, response }) =>
    done === true && model !== undefined && { text: textOf(response) || messageText(fields(message)) },
  "the Vercel AI SDK's text": (result) => {
    const isOneStep = isStep(result) && "usage" in result && "response" in result;
    const steps = hasItems(result.steps, isStep) ? result.steps : isOneStep ? [result] : [];
    const last = steps.at(-1);
    return last && { text: textOf(result.text ?? last.text) || messageText(last), isLoop: steps.length > 1 };
  },
  "the Vercel AI SDK's object": ({ object, finishReason, usage }) =>
    object !== undefined &&
    finishReason !== undefined &&
    usage !== undefined && { text: typeof object === "string" ? object : canonical(object) },
  LangChain: (result) => {
    const message = langChainMessage(result);
    return isFromModel(message) && { text: messageText(message) };
  },
  "Anthropic, or a message by itself": (result) =>
    isFromModel(result) && isProvidersMessage(result) && { text: messageText(result) },
  "LangGraph's state, or a conversation by itself": ({ messages, structuredResponse, ...rest }) => {
    if (!objects(messages).some(langChainMessage)) return Object.keys(rest).length === 0 && ofList(messages);
    return structuredResponse ? { text: canonical(structuredResponse) } : ofList(messages);
  },
};

function replyIn(result: Json): Reply | undefined {
  if (!isRecord(result)) return ofList(result);
  for (const read of Object.values(READERS)) {
    const reply = read(result);
    if (reply) return reply;
  }
  return undefined;
}

/** Gives nothing for a value that is no SDK's result. Where the model's one reply only calls tools, they stand for it. */
export function answerIn(value: Json): Answer | undefined {
  const result = withoutWrapper(value) as Json;
  if (isRecord(result) && UNKNOWN_EVENTS in result)
    return { absent: `the stream's events are in no known shape. Join the text of ${UNKNOWN_EVENTS} in parse` };
  const reply = replyIn(result);
  if (!reply) return undefined;
  if (reply.text.trim() !== "") return { text: reply.text };
  if (reply.isLoop) return { absent: "the model's turn ended with no answer" };
  const calls = readToolCalls(result) ?? [];
  if (calls.length > 0)
    return { text: canonical(calls.map(({ name, args, item }) => ({ name, args: args ?? item }))), areCalls: true };
  const reason = stopReasonsIn(result).at(-1);
  return { absent: `the model's response has no text${reason ? ` (it stopped with ${reason})` : ""}` };
}
