// Decodes the body of a reply, and reads from a model's reply whether it is whole, what it used and which tools it
// called.
import { isRecord, type Json, type JsonObject, parseJson } from "../../core/basics/json.js";
import type { ModelUsage } from "../../core/cost/usage.js";
import { isTooDeep } from "../nesting.js";
import { lossesIn } from "../responses/lost-calls.js";
import { withParallel } from "../responses/steps.js";
import { readToolCalls } from "../responses/tool-calls.js";
import { modelIn, usageIn } from "../responses/usage.js";
import type { ModelRequest } from "./apis.js";
import { utf8Text } from "./bytes.js";
import { fields, objects, textOf } from "./exact-json.js";
import { PLAIN } from "./protocols.js";
import { FRAMINGS, type Framing, type StreamEvent } from "./streams.js";

export type Body = { text: string } | { bytes: Uint8Array } | { framing: Framing; events: StreamEvent[] };

/** Decodes a whole body. A model's stream is known by its look too, since some servers give it the wrong type. */
export function decodeBody(bytes: Uint8Array, isModel: boolean): Body {
  const text = utf8Text(bytes);
  if (text === undefined) return { bytes };
  const framing = /^(?:data|event): ?\S/.test(text) ? "sse" : /^\{.*\}\r?\n\{/.test(text) ? "lines" : undefined;
  if (!isModel || framing === undefined) return { text };
  const read = FRAMINGS[framing].reader();
  return { framing, events: [...read(bytes), ...read(undefined)] };
}

/** Bedrock's Converse names an event only in its header, and the protocols read one object. */
function eventObject({ name, data }: StreamEvent, framing: Framing): JsonObject {
  const value = fields(parseJson(data)?.value);
  return framing === "aws" && name !== "chunk" ? { [name]: value } : value;
}

/** Gemini streams a list of responses, unless it is asked for server-sent events. */
function eventObjects(body: Body): JsonObject[] {
  if ("events" in body) return body.events.map((event) => eventObject(event, body.framing));
  return "text" in body ? objects([parseJson(body.text)?.value ?? null].flat()) : [];
}

const METRICS = "amazon-bedrock-invocationMetrics";

const isError = ({ error, type, choices }: JsonObject): boolean =>
  Boolean(error) || type === "error" || type === "response.failed" || objects(choices).some((each) => each.error);

/** Says what an event means for its stream: it is the last, the stream may close after it, or the model has failed. */
export function eventRole(
  { api }: ModelRequest,
  event: StreamEvent,
  framing: Framing,
): "last" | "may-end" | "error" | undefined {
  const value = eventObject(event, framing);
  if (event.name === "error" || isError(value)) return "error";
  if (event.data === "[DONE]" || METRICS in value || api.protocol.isLast?.(value)) return "last";
  return api.protocol.mayEnd?.(value) ? "may-end" : undefined;
}

/** Says whether a body that came with a good status holds an error, as gateways send, or is a stream that is cut. */
export function isBroken(request: ModelRequest, body: Body): boolean {
  if ("events" in body) {
    const roles = body.events.map((event) => eventRole(request, event, body.framing));
    return roles.includes("error") || !roles.some(Boolean);
  }
  const events = eventObjects(body);
  // A proxy's page for signing in is no answer from a model that must answer in JSON.
  return events.some(isError) || (events.length === 0 && request.api.protocol !== PLAIN);
}

/** Says whether an error is about the key or the account, which some APIs report with the status 400. */
export function isAboutAccount(body: Body): boolean {
  const error = fields(eventObjects(body)[0]?.error);
  const codes = [error.type, error.code, error.status, ...objects(error.details).map(({ reason }) => reason)];
  return codes.some((code) => /api_key|billing|quota|authentication|^FAILED_PRECONDITION$/i.test(textOf(code)));
}

/** `isParallel` says that the model made the call in the same response as the one before. */
export type RequestedCall = { name: string; args?: Json; isParallel?: true };

export interface ReplyFacts {
  used: ModelUsage[];
  toolCalls: RequestedCall[];
  hasLostCall: boolean;
  /** The model wrote a response, which a reply with embeddings or an error is not. */
  isStep?: true;
}

export const NO_FACTS: ReplyFacts = { used: [], toolCalls: [], hasLostCall: false };

function usageOf({ api, model }: ModelRequest, counted: JsonObject, last: JsonObject, isCut: boolean): ModelUsage[] {
  if (api.billing === "free") return [];
  const metrics = last[METRICS];
  const { inputTokens, outputTokens } = isRecord(metrics)
    ? usageIn({ usage: { inputTokens: metrics.inputTokenCount, outputTokens: metrics.outputTokenCount } })
    : {};
  const own = usageIn(counted);
  const input = own.inputTokens ?? inputTokens;
  const output = own.outputTokens ?? outputTokens ?? (api.billing === "input" && input !== undefined ? 0 : undefined);
  // The count at the start of a stream is not what the model went on to write.
  const used = { model: modelIn(counted) ?? model, inputTokens: input, outputTokens: isCut ? undefined : output };
  return [Object.fromEntries(Object.entries(used).filter(([, value]) => value !== undefined))];
}

/** Reads a reply with a good status. `isCut` means that the stream did not reach its end. */
export function readReply(request: ModelRequest, body: Body, isCut = false): ReplyFacts {
  const events = eventObjects(body);
  const { said, counted } = request.api.protocol.assemble(events);
  const used = usageOf(request, counted, events.at(-1) ?? {}, isCut);
  // A plain completion cannot call tools, but an app may read its text as a call and loop on it.
  if (said === undefined) return { ...NO_FACTS, used, ...(!request.api.billing && { isStep: true }) };
  const calls = isTooDeep(said) ? undefined : readToolCalls(said);
  if (calls === undefined) return { used, toolCalls: [], hasLostCall: true, isStep: true };
  const losses = lossesIn(said, calls.length > 0);
  return {
    used,
    toolCalls: withParallel(said, calls).map(({ name, args, isParallel }) => ({
      name,
      ...(args !== undefined && { args }),
      ...(isParallel && { isParallel }),
    })),
    isStep: true,
    hasLostCall: losses.hasLostCall || ((isCut || losses.isCut) && calls.length > 0),
  };
}
