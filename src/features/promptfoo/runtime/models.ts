// The model APIs that a suite from promptfoo can call with no SDK.
import { CallError } from "../../../core/basics/errors.js";
import { isRecord, parseJson } from "../../../core/basics/json.js";
import { readYaml } from "../../../formats/yaml/read.js";
import { webOutside } from "../../../host/web-platform.js";
import { keyedEndpoint } from "../../../judges/endpoint.js";
import { post, withoutEndpoint } from "../../../judges/http.js";
import type { Vars } from "./expression.js";
import type { Provider } from "./providers.js";
import { renderData } from "./template.js";

// biome-ignore lint/suspicious/noExplicitAny: nothing has checked that a reply keeps to its API
type Reply = any;
type Message = { role: string; content: unknown; parts?: unknown };

interface Api {
  /** The usual address, and the variables that may hold another. */
  base: [url: string, ...variables: string[]];
  path: string;
  keyHeader?: string;
  headers?: Record<string, string>;
  request(prompt: string): object;
  output(reply: Reply, body: Reply): unknown;
  /** Gives the text of a refusal that the reply marks as one. */
  refusal?(reply: Reply): string | undefined;
}

/** A prompt is one message from the user, unless it is a list of messages in JSON or YAML. */
function messagesIn(prompt: string): Message[] {
  const parsed = prompt.trim().startsWith("- role:") ? readYaml(prompt) : parseJson(prompt)?.value;
  if (Array.isArray(parsed)) return parsed as Message[];
  if (/^\s*\[\s*\{\s*"role"/.test(prompt)) throw new CallError("the prompt is a list of messages, but not valid JSON");
  return [{ role: "user", content: prompt }];
}

function withoutSystem(prompt: string): [system: string | undefined, others: Message[]] {
  const messages = messagesIn(prompt);
  const system = messages.flatMap(({ role, content }) => (role === "system" ? [content] : []));
  return [system.join("\n") || undefined, messages.filter(({ role }) => role !== "system")];
}

/** Where the request gave a schema, promptfoo's checks get the answer as data. */
const parsedFor = (format: Reply, text: unknown): unknown =>
  format?.type === "json_schema" && typeof text === "string" ? (parseJson(text)?.value ?? text) : text;

const OPENAI: Api["base"] = ["https://api.openai.com/v1", "OPENAI_API_BASE_URL", "OPENAI_BASE_URL"];
const OLLAMA: Api["base"] = ["http://localhost:11434", "OLLAMA_BASE_URL"];

function chatOutput(message: Reply, body: Reply): unknown {
  const calls = message.function_call ?? (message.tool_calls?.length ? message.tool_calls : undefined);
  if (calls) return message.content ? message : calls;
  return parsedFor(body.response_format, message.content);
}

const chat: Api = {
  base: OPENAI,
  path: "/chat/completions",
  request: (prompt) => ({ messages: messagesIn(prompt) }),
  output: (reply, body) => chatOutput(reply.choices[0].message, body),
  refusal: ({ choices: [{ message, finish_reason }] }) =>
    message.refusal ||
    (finish_reason === "content_filter" ? message.content || "Content filtered by provider" : undefined),
};

export const APIS = {
  openai: chat,
  azure: { ...chat, keyHeader: "api-key", refusal: (reply) => reply.choices[0].message.refusal },
  responses: {
    base: OPENAI,
    path: "/responses",
    request: (prompt) => ({ input: messagesIn(prompt) }),
    output(reply, body) {
      const parts = reply.output.flatMap((item: Reply) => {
        if (item.type === "function_call") return JSON.stringify(item);
        return item.type === "message" ? item.content.map((part: Reply) => part.text) : [];
      });
      return parsedFor(body.text?.format, parts.join("\n"));
    },
    refusal: (reply) =>
      reply.output.flatMap((item: Reply) => item.content ?? item).findLast((part: Reply) => part.refusal)?.refusal,
  },
  anthropic: {
    base: ["https://api.anthropic.com", "ANTHROPIC_BASE_URL"],
    path: "/v1/messages",
    keyHeader: "x-api-key",
    headers: { "anthropic-version": "2023-06-01" },
    request(prompt) {
      const [system, messages] = withoutSystem(prompt);
      return { ...(system && { system }), messages };
    },
    output(reply, body) {
      const blocks = reply.content.filter(({ type }: Reply) => !type.endsWith("thinking"));
      const texts = blocks.map((block: Reply) => (block.type === "text" ? block.text : JSON.stringify(block)));
      return parsedFor(body.output_config?.format, texts.join("\n\n"));
    },
  },
  gemini: {
    base: ["https://generativelanguage.googleapis.com", "GOOGLE_API_BASE_URL"],
    path: "/v1beta/models/MODEL:generateContent",
    keyHeader: "x-goog-api-key",
    request(prompt) {
      const [text, messages] = withoutSystem(prompt);
      const contents = messages.map(({ role, content, parts }) => ({
        role: role === "assistant" ? "model" : role,
        parts: parts ?? (typeof content === "string" ? [{ text: content }] : content),
      }));
      return { model: undefined, contents, ...(text && { systemInstruction: { parts: [{ text }] } }) };
    },
    output(reply) {
      const parts: Reply[] = reply.candidates[0].content.parts.filter(({ thought }: Reply) => !thought);
      return parts.every((part) => "text" in part) ? parts.map(({ text }) => text).join("") : parts;
    },
  },
  ollama: {
    base: OLLAMA,
    path: "/api/chat",
    request: (prompt) => ({ messages: messagesIn(prompt), stream: false }),
    output: (reply, body) => chatOutput(reply.message, body),
  },
  "ollama-generate": {
    base: OLLAMA,
    path: "/api/generate",
    request: (prompt) => ({ prompt, stream: false }),
    output: (reply) => reply.response,
  },
} satisfies Record<string, Api>;

export interface ModelOptions {
  api: keyof typeof APIS;
  /** The whole address, where it is not the API's usual one. */
  url?: string;
  /** The environment variables that may hold the key. The first that is set counts. */
  keyVariables?: string[];
  headers?: Record<string, string>;
  /** The request, less its prompt. */
  body: Vars;
}

/**
 * Asks a model. Its thinking is no part of the output.
 *
 * @example model({ api: "openai", keyVariables: ["OPENAI_API_KEY"], body: { model: "MODEL", temperature: 0 } })
 */
export function model({ api: name, keyVariables = [], ...options }: ModelOptions): Provider {
  const api: Api = APIS[name];
  return async (prompt, { vars }) => {
    const given = renderData(options, vars);
    const outside = { ...webOutside(() => [], {}), variable: (wanted: string) => process.env[wanted] };
    const [usual, ...variables] = api.base;
    const base = (): string => (variables.map(outside.variable).find(Boolean) ?? usual).replace(/\/$/, "");
    const url = new URL(given.url ?? base() + api.path.replace("MODEL", String(given.body.model)));
    const credentials = Object.fromEntries(keyVariables.map((each) => [each, api.keyHeader ?? "authorization"]));
    const key = keyVariables.length > 0 ? keyedEndpoint(outside, url, credentials).headers : {};
    const { status, body } = await post(outside, {
      url,
      headers: { ...api.headers, ...key, ...given.headers },
      body: { ...given.body, ...api.request(prompt) },
      seconds: 300,
      role: "model",
      isFinal: () => false,
    });
    if (status === 200 && isRecord(body) && !body.error) {
      const refusal = api.refusal?.(body);
      return refusal ? { output: refusal, isRefusal: true } : { output: api.output(body, given.body) };
    }
    const secrets = Object.values({ ...key, ...given.headers }).map((value) => value.replace(/^Bearer /, ""));
    throw new CallError(
      `the model answered HTTP ${status}: ${withoutEndpoint(JSON.stringify(body ?? ""), url, secrets)}`,
    );
  };
}
