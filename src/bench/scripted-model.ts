// A loopback model that streams prepared turns, in Anthropic's Messages and OpenAI's Chat Completions.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type Turn = { tool: string; args: object } | { text: string } | { status: number };
type Said = Exclude<Turn, { status: number }>;

function anthropic(turn: Said, id: number, model: string): string {
  const usage = { input_tokens: 100, cache_read_input_tokens: 20, cache_creation_input_tokens: 0, output_tokens: 1 };
  const isCall = "tool" in turn;
  const block = isCall
    ? { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} }
    : { type: "text", text: "" };
  const delta = isCall
    ? { type: "input_json_delta", partial_json: JSON.stringify(turn.args) }
    : { type: "text_delta", text: turn.text };
  const events = [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: isCall ? "tool_use" : "end_turn" }, usage: { output_tokens: 10 } },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

function openai(turn: Said, id: number, model: string): string {
  const isCall = "tool" in turn;
  const called = isCall && { name: turn.tool, arguments: JSON.stringify(turn.args) };
  const said = isCall
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: called }] }
    : { content: turn.text };
  const usage = { prompt_tokens: 120, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 20 } };
  const chunks = [
    { choices: [{ index: 0, delta: { role: "assistant", ...said }, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason: isCall ? "tool_calls" : "stop" }], usage },
  ].map((chunk) => JSON.stringify({ id: `chat_${id}`, object: "chat.completion.chunk", created: 1, model, ...chunk }));
  return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
}

const WRITERS: Record<string, typeof openai> = { "/v1/messages": anthropic, "/v1/chat/completions": openai };
const REFUSAL = { type: "error", error: { type: "invalid_request_error", message: "the scripted model refuses" } };

export interface ScriptedModel {
  origin: string;
  /** The body of each request. */
  asked: string[];
  close(): void;
}

/** Requests take the turns in order, and the last turn repeats. Each counts 120 tokens in and 10 out. */
export async function scriptedModel(turns: readonly Turn[]): Promise<ScriptedModel> {
  const asked: string[] = [];
  const server = createServer(async (request, response) => {
    const write = WRITERS[request.url?.split("?")[0] ?? ""];
    const body = await text(request);
    if (!write) return void response.writeHead(404).end("{}");
    const id = asked.push(body);
    const turn = turns[Math.min(id, turns.length) - 1] as Turn;
    if ("status" in turn) response.writeHead(turn.status).end(JSON.stringify(REFUSAL));
    else response.writeHead(200, { "content-type": "text/event-stream" }).end(write(turn, id, JSON.parse(body).model));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    close: () => server.close().closeAllConnections(),
  };
}
