// How each family of APIs answers: where its stream ends, and how its events add up to one reply. A response that is
// not streamed is read as a stream of one event.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { fields, objects, textOf } from "./exact-json.js";

/** A reply in the shapes that formats/responses/ reads. */
export interface Assembled {
  /** What the model said, with its reason for stopping. An API that cannot call tools has none. */
  said?: Json;
  /** An object with the usage and the model. */
  counted: JsonObject;
}

export interface Protocol {
  /** Says whether nothing follows this event. `[DONE]` ends every stream. */
  isLast?(event: JsonObject): boolean;
  /** Says whether the stream is whole if it closes after this event, although more may follow. */
  mayEnd?(event: JsonObject): boolean;
  assemble(events: JsonObject[]): Assembled;
}

/** Merges objects. A later value replaces an earlier one, unless it is null. */
function merged(items: readonly (Json | undefined)[]): JsonObject {
  const all: JsonObject = {};
  for (const item of items.map(fields))
    for (const key in item) if (item[key] !== null && key !== "__proto__") all[key] = item[key] as Json;
  return all;
}

const assistant = (content: Json[], more: JsonObject): Json => ({ role: "assistant", content, ...more });

function chatChoice(pieces: JsonObject[]): Json {
  const calls: { index: Json | undefined; id: Json | undefined; name: string; args: string }[] = [];
  let content = "";
  for (const piece of pieces) {
    const delta = fields(piece.delta);
    content += textOf(delta.content) + textOf(delta.refusal);
    if (!delta.tool_calls && !delta.function_call) continue;
    const legacy: JsonObject[] = isRecord(delta.function_call) ? [{ function: delta.function_call }] : [];
    for (const { index, id, ...rest } of [...objects(delta.tool_calls), ...legacy]) {
      const { name, arguments: args, input } = fields(rest.function ?? rest.custom);
      let call = calls.findLast((each) => each.index === index);
      // Some compatible servers give every call the same index, or none, and only its id or its name starts another.
      if (!call || (id ? id !== call.id && name : name && call.name)) {
        call = { index, id, name: "", args: "" };
        calls.push(call);
      }
      call.name ||= textOf(name);
      call.args += isRecord(args) ? JSON.stringify(args) : textOf(args ?? input);
    }
  }
  const toolCalls = calls.map(({ name, args }) => ({ function: { name, arguments: args } }));
  const { message, finish_reason = null } = merged(pieces);
  const isStreamed = calls.length > 0 || !isRecord(message);
  return { finish_reason, message: isStreamed ? { role: "assistant", content, tool_calls: toolCalls } : message };
}

/** Reads the replies that have one list of choices or candidates in each event. */
function byIndex(items: JsonObject[], read: (pieces: JsonObject[]) => Json): Json[] {
  const indexes = new Set(items.map(({ index }) => index ?? 0));
  return [...indexes].map((wanted) => read(items.filter(({ index }) => (index ?? 0) === wanted)));
}

export const CHAT: Protocol = {
  mayEnd: ({ choices }) => objects(choices).some((choice) => choice.finish_reason),
  assemble(events) {
    const pieces = events.flatMap(({ choices }) => objects(choices));
    const last = merged(events);
    const usage = last.usage ?? fields(last.x_groq).usage ?? null;
    return { said: { choices: byIndex(pieces, chatChoice) }, counted: { usage, model: last.model ?? null } };
  },
};

export const RESPONSES: Protocol = {
  isLast: ({ type }) => type === "response.completed" || type === "response.incomplete",
  assemble(events) {
    const response = merged(events.map((event) => (event.type === undefined ? event : event.response)));
    const items = new Map(events.flatMap(({ item, output_index }) => (item ? [[output_index, item] as const] : [])));
    const output = objects(response.output).length > 0 ? objects(response.output) : [...items.values()];
    return { said: assistant(output, { incomplete_details: response.incomplete_details ?? null }), counted: response };
  },
};

/** Collects blocks whose text and input come in pieces. */
function blockList() {
  const blocks = new Map<Json | undefined, JsonObject>();
  return {
    start: (index: Json | undefined, block: JsonObject) => blocks.set(index, { ...block }),
    add(index: Json | undefined, key: "text" | "input", piece: Json | undefined): void {
      if (!piece) return;
      const block = blocks.get(index) ?? { type: key === "text" ? "text" : "tool_use" };
      blocks.set(index, { ...block, [key]: textOf(block[key]) + textOf(piece) });
    },
    all: () => [...blocks.values()],
  };
}

export const ANTHROPIC: Protocol = {
  isLast: ({ type }) => type === "message_stop",
  assemble(events) {
    const blocks = blockList();
    for (const { index, content_block, delta } of events) {
      if (content_block) blocks.start(index, fields(content_block));
      blocks.add(index, "text", fields(delta).text);
      blocks.add(index, "input", fields(delta).partial_json);
    }
    const states = events.flatMap((event) => [fields(event.message), event, fields(event.delta)]);
    const { content, stop_reason = null, model = null } = merged(states);
    const all = [...objects(content ?? fields(events[0]?.message).content), ...blocks.all()];
    return {
      said: assistant(all, { stop_reason }),
      counted: { model, usage: merged(states.map(({ usage }) => usage)) },
    };
  },
};

function geminiCandidate(pieces: JsonObject[]): Json {
  const parts = pieces.flatMap(({ content }) => objects(fields(content).parts));
  const calls = parts.flatMap(({ functionCall, executableCode }): Json[] =>
    functionCall ? [{ functionCall }] : executableCode ? [{ name: "code_execution", args: executableCode }] : [],
  );
  const text = parts.map((part) => (part.thought ? "" : textOf(part.text))).join("");
  return assistant([{ text }, ...calls], { finishReason: merged(pieces).finishReason ?? null });
}

export const GEMINI: Protocol = {
  mayEnd: ({ candidates, promptFeedback }) =>
    objects(candidates).some(({ finishReason }) => finishReason) || "blockReason" in fields(promptFeedback),
  assemble(events) {
    const pieces = events.flatMap(({ candidates }) => objects(candidates));
    return { said: byIndex(pieces, geminiCandidate), counted: merged(events) };
  },
};

/** Each event is under its name here, which is how Amazon's own models write them through InvokeModel. */
export const CONVERSE: Protocol = {
  isLast: (event) => "metadata" in event,
  mayEnd: (event) => "messageStop" in event,
  assemble(events) {
    const blocks = blockList();
    const asBlock = ({ toolUse, text }: JsonObject): JsonObject =>
      toolUse ? { ...fields(toolUse), type: "tool_use" } : { type: "text", text: textOf(text) };
    for (const event of events) {
      const { contentBlockIndex: index, start, delta } = fields(event.contentBlockStart ?? event.contentBlockDelta);
      if (start) blocks.start(index, asBlock(fields(start)));
      blocks.add(index, "text", fields(delta).text);
      blocks.add(index, "input", fields(fields(delta).toolUse).input);
    }
    const last = merged(events.flatMap((event) => [event, event.messageStop, event.metadata]));
    const whole = objects(fields(fields(last.output).message).content).map(asBlock);
    return { said: assistant([...whole, ...blocks.all()], { stopReason: last.stopReason ?? null }), counted: last };
  },
};

export const OLLAMA: Protocol = {
  isLast: ({ done }) => done === true,
  assemble(events) {
    const messages = events.map(({ message }) => fields(message));
    const { model = null, done_reason = null, prompt_eval_count = null, eval_count = null } = merged(events);
    const text = events.map((event, at) => textOf(messages[at]?.content ?? event.response)).join("");
    const calls = messages.flatMap((message) => objects(message.tool_calls));
    return {
      said: assistant([{ text }, ...calls], { finish_reason: done_reason }),
      counted: { model, usage: { prompt_tokens: prompt_eval_count, completion_tokens: eval_count } },
    };
  },
};

/** This is for the APIs that cannot call tools, such as those for embeddings, audio and plain completions. */
export const PLAIN: Protocol = {
  isLast: ({ type }) => /^(?:transcript\.text|speech\.audio)\.done$|^image_\w+\.completed$/.test(textOf(type)),
  mayEnd: CHAT.mayEnd,
  assemble(events) {
    const last = merged(events);
    const perText = objects(last.predictions).map((each) => fields(fields(each.embeddings).statistics).token_count);
    const onVertex = perText.length > 0 ? perText.reduce((sum: number, each) => sum + Number(each ?? 0), 0) : null;
    const input = last.prompt_eval_count ?? last.inputTextTokenCount ?? last.prompt_token_count ?? onVertex;
    const output = last.generation_token_count ?? objects(last.results)[0]?.tokenCount ?? null;
    const usage = last.usage ?? last.usageMetadata ?? { prompt_tokens: input, completion_tokens: output };
    return { counted: { model: last.model ?? null, usage } };
  },
};
