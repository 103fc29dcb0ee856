// Adds up the events of a stream to the result that the same request would have given without streaming.
import { CallError } from "../../core/basics/errors.js";
import { isRecord, type Json, type JsonObject, parseJson } from "../../core/basics/json.js";
import { fields, objects, textOf } from "../model-apis/exact-json.js";
import {
  ANTHROPIC,
  type Assembled,
  CHAT,
  CONVERSE,
  GEMINI,
  OLLAMA,
  type Protocol,
  RESPONSES,
} from "../model-apis/protocols.js";
import { answerIn, UNKNOWN_EVENTS } from "./answer.js";
import { langChainMessage } from "./messages.js";

export const brokeOff = (how = "before its last event"): CallError => new CallError(`the stream broke off ${how}`);

export const heldNothing = (): CallError => new CallError("the stream ended with nothing in it");

export function endedWithError(error: Json | undefined): CallError {
  const words = textOf(fields(error).message ?? error);
  return new CallError(`the stream ended with an error${words && `: ${words}`}`);
}

/** An event that has a type of its own beside its `error`, such as a tool's result, is data. */
function throwErrorIn(event: JsonObject): void {
  const error = event.error ?? objects(event.choices).find((choice) => choice.error)?.error;
  if (event.type === "abort") throw brokeOff("when it was aborted");
  if (event.type === "response.failed") throw endedWithError(fields(event.response).error);
  if (event.type === "error" || (error && event.type === undefined))
    throw endedWithError(error ?? event.errorText ?? event);
}

/** The Vercel AI SDK finishes a stream that its provider cut short, and gives it no reason from the provider. */
export function checkAiSdkParts(parts: readonly JsonObject[], isDone = false): void {
  parts.forEach(throwErrorIn);
  const finish = parts.findLast(({ type }) => type === "finish");
  if (finish?.finishReason === "error") throw endedWithError(finish.rawFinishReason);
  const isUnexplained = /^(?:other|unknown)$/.test(String(finish?.finishReason)) && !finish?.rawFinishReason;
  if (finish ? isUnexplained : !isDone) throw brokeOff();
}

/** Reads the Vercel AI SDK's `fullStream`, and its stream of messages for a user interface. */
function ofAiSdkParts(parts: readonly JsonObject[]): JsonObject {
  const steps: { text: string; content: Json[]; finishReason: Json }[] = [];
  for (const { type, ...part } of parts) {
    if (type === "start-step" || (steps.length === 0 && type !== "start"))
      steps.push({ text: "", content: [], finishReason: null });
    const step = steps.at(-1);
    if (!step) continue;
    if (type === "text-delta") step.text += textOf(part.text ?? part.delta);
    else if (/^tool-(?:call|input-available|input-error)$/.test(String(type)))
      step.content.push({ ...part, type: "tool-call" });
    else if (/^tool-(?:result|output-available)$/.test(String(type)))
      step.content.push({ ...part, type: "tool-result" });
    else if (/^tool-(?:output-)?error$/.test(String(type))) step.content.push({ ...part, type: "tool-error" });
    step.finishReason = part.finishReason ?? step.finishReason;
  }
  return { steps, totalUsage: parts.at(-1)?.totalUsage ?? null };
}

const withCounts = ({ said, counted: { usage = null, model = null } }: Assembled): JsonObject => ({
  ...fields(said),
  usage,
  model,
});

interface Family {
  protocol: Protocol;
  has(event: JsonObject): unknown;
  result?(assembled: Assembled): JsonObject;
}

const FAMILIES: Family[] = [
  { protocol: CHAT, has: ({ choices }) => objects(choices).some(({ delta }) => delta) },
  { protocol: ANTHROPIC, has: ({ type }) => type === "message_start" },
  { protocol: CONVERSE, has: ({ messageStart }) => messageStart },
  { protocol: OLLAMA, has: ({ done, model }) => typeof done === "boolean" && model },
  {
    protocol: RESPONSES,
    has: ({ type }) => textOf(type).startsWith("response."),
    result: ({ said, counted }) => ({ ...counted, object: "response", output: fields(said).content ?? [] }),
  },
  {
    protocol: GEMINI,
    has: ({ candidates, promptFeedback }) =>
      promptFeedback ?? objects(candidates).some(({ content }) => isRecord(content)),
    result: ({ said, counted: { functionCalls: _ofLastChunk, text: _text, ...counted } }) => ({
      ...counted,
      candidates: objects(said).map(({ content = [], finishReason = null }) => ({
        content: { role: "model", parts: content },
        finishReason,
      })),
    }),
  },
];

const messagesOf = (state: Json | undefined): JsonObject[] => objects([fields(state).messages ?? []].flat());
const isGraphState = (state: Json | undefined): boolean => messagesOf(state).some(langChainMessage);

/** LangGraph streams either its whole state each time, or what each of its nodes added. */
function ofGraph(events: readonly JsonObject[]): JsonObject | undefined {
  if (events.every(isGraphState)) return events.at(-1);
  const updates = events.flatMap((event) => Object.values(event));
  return updates.some(isGraphState) ? { messages: updates.flatMap(messagesOf) } : undefined;
}

function ofKnownEvents(events: JsonObject[], isDone: boolean): JsonObject | undefined {
  if (events.some(({ type }) => type === "start-step" || type === "text-start")) {
    checkAiSdkParts(events, isDone);
    return ofAiSdkParts(events);
  }
  const family = FAMILIES.find(({ has }) => events.some(has));
  if (!family) return ofGraph(events);
  const { protocol, result = withCounts } = family;
  // Gemini's tool loop streams several replies, so an early one's end does not show that the last one is whole.
  const closing = protocol === GEMINI ? events.filter(family.has).slice(-1) : events;
  if (!isDone && !closing.some((event) => protocol.isLast?.(event) || protocol.mayEnd?.(event))) throw brokeOff();
  return result(protocol.assemble(events));
}

/**
 * Gives the result of a model's stream, with its answer under `text`, and nothing for other events. It throws where the
 * stream is not whole. `isDone` says that it ended with `[DONE]`.
 */
export function modelResult(events: Json[], isDone = false): JsonObject | undefined {
  const all = objects(events);
  all.forEach(throwErrorIn);
  const result = all.length === events.length ? ofKnownEvents(all, isDone) : undefined;
  const answer = result && answerIn(result);
  return answer && "text" in answer && !answer.areCalls ? { ...result, text: answer.text } : result;
}

export const unknownEvents = (events: Json[]): JsonObject => ({ [UNKNOWN_EVENTS]: events });

/**
 * Applies `hide` to each list of unknown events in an output, written as the text of a stream. Only in that form does
 * redaction find a secret that is split between two events.
 */
export function acrossEvents(output: Json, hide: (text: string) => string): Json {
  if (Array.isArray(output)) return output.map((item) => acrossEvents(item, hide));
  if (!isRecord(output)) return output;
  const entries = Object.entries(output).map(([key, value]) => {
    if (key !== UNKNOWN_EVENTS || !Array.isArray(value)) return [key, acrossEvents(value, hide)];
    // An event is put in an object, since a stream is known by its `data: {`.
    const lines = hide(value.map((event) => `data: ${JSON.stringify({ event })}`).join("\n")).split("\n");
    return [key, lines.map((line) => fields(parseJson(line.slice("data: ".length))?.value).event ?? line)];
  });
  return Object.fromEntries(entries);
}
