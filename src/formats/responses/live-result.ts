// An SDK gives instances of its own classes, and JSON keeps neither their getters nor the errors of tools in them.
// Only the getters that are named here are read: another class's getter may do work, or give a secret.
import { builtInClass, isPlain, isRecord, type JsonObject, MAX_DEPTH, toJson } from "../../core/basics/json.js";
import { fields, objects } from "../model-apis/exact-json.js";
import { langChainMessage, messageText } from "./messages.js";

type Fields = Record<string, unknown>;

/** The members of a result of `generateText` or `streamText` that are kept. */
export const AI_SDK_RESULT = [
  ...["text", "output", "content", "reasoningText", "sources", "toolCalls", "toolResults"],
  ...["finishReason", "usage", "totalUsage", "steps", "response"],
];

/** A getter throws where the result has no such part, as `output` does after a tool call. */
function picked(instance: Fields, names: readonly string[]): Fields {
  const entries = names.flatMap((name) => {
    try {
      return [[name, instance[name]]];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(entries);
}

/** Gives the members of an instance of one of the SDKs' classes, and nothing for any other object. */
function membersOf(instance: Fields): Fields | undefined {
  if (isPlain(instance)) return undefined;
  if (Array.isArray(instance.steps) && "finishReason" in instance)
    return { ...instance, ...picked(instance, AI_SDK_RESULT) };
  if (Array.isArray(instance.content) && "finishReason" in instance)
    return { ...instance, ...picked(instance, ["text", "toolCalls", "toolResults"]) };
  if ("functionCalls" in instance && Array.isArray(instance.candidates)) {
    // Gemini's own `text` prints a warning beside a tool call.
    const text = messageText(fields(objects(instance.candidates as JsonObject[])[0]?.content)) || undefined;
    return { ...instance, text, ...picked(instance, ["functionCalls"]) };
  }
  const written = instance.lc_serializable && typeof instance.toJSON === "function" ? instance.toJSON() : undefined;
  if (!langChainMessage(written)) return undefined;
  return { ...written, ...picked(instance, ["text", "content", "tool_calls", "usage_metadata", "response_metadata"]) };
}

/** The stack is left out, since it holds this machine's paths. */
const errorAsData = ({ name, message }: Error): Fields => ({ name, message });

function copy(value: unknown, isInResult: boolean, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  // This throws the usual error for a circular value.
  if (depth > MAX_DEPTH) return toJson(value);
  if (Array.isArray(value)) return value.map((item) => copy(item, isInResult, depth + 1));
  if (builtInClass(value) === "Error" || builtInClass(value) === "DOMException")
    return isInResult ? errorAsData(value as Error) : value;
  const members = isRecord(value) ? membersOf(value) : undefined;
  if (!members && (!isPlain(value) || "toJSON" in value)) return value;
  const holdsErrors = isInResult || members !== undefined || "toolCallId" in value;
  return Object.fromEntries(
    Object.entries(members ?? value).map(([key, item]) => [key, copy(item, holdsErrors, depth + 1)]),
  );
}

/** Copies a value so that each SDK's result in it keeps its getters, such as `text`, and its errors as data. */
export const withGetters = (value: unknown): unknown => copy(value, false, 0);
