// Reads the messages of a conversation with a model. LangChain's are given a role, as those of the other SDKs have.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { fields, textOf } from "../model-apis/exact-json.js";

const ROLES: [RegExp, string][] = [
  [/^ai(?:Message(?:Chunk)?)?$/i, "assistant"],
  [/^human(?:Message(?:Chunk)?)?$/i, "user"],
  [/^system(?:Message(?:Chunk)?)?$/i, "system"],
  [/^(?:tool|function)(?:Message(?:Chunk)?)?$/i, "tool"],
];

/** A message comes as `toJSON` writes it, as `toDict` does, or with its fields at the top, as Python dumps it. */
function nameAndFields(value: Record<string, unknown>): [unknown, unknown] {
  if (value.lc === 1 && Array.isArray(value.id)) return [value.id.at(-1), value.kwargs];
  const own = isRecord(value.data) ? value.data : value;
  return [value.type, "content" in own && "additional_kwargs" in own ? own : undefined];
}

/** Gives the fields of a LangChain message with its `role`, and nothing for any other value. */
export function langChainMessage(value: unknown): JsonObject | undefined {
  if (!isRecord(value) || typeof value.type !== "string") return undefined;
  const [name, own] = nameAndFields(value);
  const role = isRecord(own) && ROLES.find(([pattern]) => pattern.test(String(name)))?.[1];
  return role ? { ...(own as JsonObject), role } : undefined;
}

/** Gives the messages that follow the last one from the user. Those before it were part of the request. */
export const sinceRequest = (messages: readonly JsonObject[]): JsonObject[] =>
  messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);

/** Reasoning has a `text` too, and is told by its type or by `thought`. */
function blockText(block: Json): string {
  if (!isRecord(block)) return textOf(block);
  if (block.thought || !/^(?:(?:output_)?text|text_delta|refusal)$/.test(String(block.type ?? "text"))) return "";
  return textOf(block.text ?? block.refusal) || messageText(fields(block.citationsContent));
}

/** Gives what a message says to its reader, without reasoning or tool calls. */
export function messageText(message: JsonObject): string {
  const content = message.parts ?? message.content;
  const said = Array.isArray(content) ? content.map(blockText).join("") : textOf(content);
  return said || textOf(message.refusal) || textOf(fields(message.audio).transcript);
}
