// The request that promptfoo sends for a provider that is a model, such as `openai:chat:MODEL`.

import { mapTexts } from "../../assertions/json-path.js";
import { isRecord, ownValue } from "../../core/basics/json.js";
import { cannot, type Move, remarkOnOthers, type Settings } from "./move.js";
import type { ModelOptions } from "./runtime/models.js";
import { compileTemplate } from "./runtime/template.js";
import { type Code, call, definedIn, options, valueToday } from "./source.js";

type Api = ModelOptions["api"];

/** Each vendor's API, the variables that may hold its key, and its address where that is not the API's usual one. */
const VENDORS: Record<string, [api: Api, keyVariables: string, url?: string]> = {
  openai: ["openai", "OPENAI_API_KEY"],
  azure: ["azure", "AZURE_API_KEY AZURE_OPENAI_API_KEY"],
  anthropic: ["anthropic", "ANTHROPIC_API_KEY"],
  google: ["gemini", "GOOGLE_API_KEY GEMINI_API_KEY"],
  ollama: ["ollama-generate", ""],
  cerebras: ["openai", "CEREBRAS_API_KEY", "https://api.cerebras.ai/v1"],
  deepseek: ["openai", "DEEPSEEK_API_KEY", "https://api.deepseek.com/v1"],
  fireworks: ["openai", "FIREWORKS_API_KEY", "https://api.fireworks.ai/inference/v1"],
  groq: ["openai", "GROQ_API_KEY", "https://api.groq.com/openai/v1"],
  litellm: ["openai", "LITELLM_API_KEY", "http://localhost:4000"],
  mistral: ["openai", "MISTRAL_API_KEY", "https://api.mistral.ai/v1"],
  openrouter: ["openai", "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1"],
  perplexity: ["openai", "PERPLEXITY_API_KEY", "https://api.perplexity.ai"],
  togetherai: ["openai", "TOGETHER_API_KEY", "https://api.together.xyz/v1"],
  xai: ["openai", "XAI_API_KEY", "https://api.x.ai/v1"],
};

const KINDS =
  "chat|messages|responses|completion|embeddings?|image|video|assistant|realtime|moderation|transcription|tts|speech|voice|live|agents?|chatkit|codex[\\w-]*|claude-(?:agent-sdk|code)|foundry-agent|interactions";
const MODEL_ID = new RegExp(`^([^:]*):?(?:(${KINDS})(?::|$))?(.*)$`, "s");

export function parseModel(id: string): { vendor: string; kind: string; model: string } {
  const [, vendor = "", kind = "", model = ""] = MODEL_ID.exec(id.replace(/^azureopenai:/, "azure:")) ?? [];
  return { vendor, kind, model };
}

/** These models refuse `max_tokens` and a temperature. */
const isReasoning = (model: string): boolean => /(?:^|\/)(?:o\d|gpt-[5-9])/.test(model);

/** Claude takes a temperature up to version 4.6. */
const takesTemperature = (model: string): boolean => /^claude-(?:3|[a-z]+-4(?:-[0-6]\b|-\d{8}|$))/.test(model);

interface Request {
  path?: string;
  /** The settings that go into the body as they are. */
  keys: string;
  /** The settings that `more` reads. */
  read?: string;
  /** Gives promptfoo's defaults, and the settings that have another name in the body. */
  more(config: Settings, model: string): Settings;
}

const picked = (config: Settings, keys: string): Settings =>
  definedIn(Object.fromEntries(keys.split(" ").map((key) => [key, config[key]])));

const sampling = ({ omitDefaults, temperature = omitDefaults ? undefined : 0 }: Settings, model: string): Settings =>
  isReasoning(model) ? {} : { temperature };

const chat: Request = {
  path: "/chat/completions",
  keys: "max_completion_tokens reasoning_effort verbosity top_p seed stop presence_penalty frequency_penalty response_format tools tool_choice functions function_call",
  read: "temperature max_tokens",
  more: (config, model) => ({
    ...sampling(config, model),
    max_tokens: isReasoning(model) ? undefined : (config.max_tokens ?? (config.omitDefaults ? undefined : 1024)),
  }),
};

const OLLAMA_OPTIONS =
  "temperature top_p top_k seed stop num_predict num_ctx repeat_penalty presence_penalty frequency_penalty";
const ollama = {
  keys: "tools think format",
  read: OLLAMA_OPTIONS,
  more: (config: Settings) => ({ options: picked(config, OLLAMA_OPTIONS) }),
};
const GEMINI_OPTIONS = "temperature topP topK maxOutputTokens stopSequences";

function textFormat(given: unknown): object | undefined {
  const {
    type,
    json_schema: inner,
    name = inner?.name ?? "response_schema",
    schema = inner?.schema,
  } = (valueToday(given) ?? {}) as Settings;
  return type && (schema ? { type, name, schema, strict: true } : { type });
}

const REQUESTS: Record<Api, Request> = {
  openai: chat,
  azure: chat,
  responses: {
    path: "/responses",
    keys: "instructions max_output_tokens top_p tools tool_choice",
    read: "temperature reasoning reasoning_effort response_format verbosity",
    more: (config, model) => ({
      ...sampling(config, model),
      reasoning: options({ effort: config.reasoning_effort, ...config.reasoning }),
      text: options({ format: textFormat(config.response_format), verbosity: config.verbosity }),
    }),
  },
  anthropic: {
    path: "/v1/messages",
    keys: "temperature top_p top_k stop_sequences tools tool_choice thinking",
    read: "max_tokens output_format effort",
    more: (config, model) => ({
      temperature: takesTemperature(model) && !config.thinking && config.top_p === undefined ? 0 : undefined,
      max_tokens: config.max_tokens ?? (config.thinking ? 2048 : 1024),
      output_config: options({ format: config.output_format, effort: config.effort }),
    }),
  },
  gemini: {
    keys: "tools toolConfig safetySettings",
    read: `${GEMINI_OPTIONS} generationConfig systemInstruction`,
    more: ({ systemInstruction: text, ...config }) => ({
      generationConfig: { ...picked(config, GEMINI_OPTIONS), ...config.generationConfig },
      systemInstruction: typeof valueToday(text) === "string" ? { parts: [{ text }] } : text,
    }),
  },
  ollama: { ...ollama, path: "/api/chat" },
  "ollama-generate": { ...ollama, path: "/api/generate" },
};

const COMMON_KEYS =
  "apiKey apiKeyEnvar apiKeyRequired apiBaseUrl apiHost apiVersion headers passthrough omitDefaults showThinking";

function apiFor(vendor: string, kind: string, usual: Api): Api {
  if (vendor === "ollama" && ["", "completion", "chat"].includes(kind)) return kind === "chat" ? "ollama" : usual;
  if (kind === "responses" && usual === "openai") return "responses";
  return ["", "chat", "messages"].includes(kind) ? usual : cannot(`replaygate cannot call its ${kind} API`);
}

function addressOf(api: Api, model: string, config: Settings, usual: string | undefined): string | undefined {
  const host = config.apiHost && `https://${config.apiHost.replace(/^https:\/\//, "")}${api === "azure" ? "" : "/v1"}`;
  const base = (host ?? config.apiBaseUrl ?? usual)?.replace(/\/$/, "");
  if (api !== "azure") return base && base + (REQUESTS[api].path ?? cannot("it has an address of its own"));
  const version = config.apiVersion ?? "2024-12-01-preview";
  return `${base ?? "https://{{env.AZURE_API_HOST}}"}/openai/deployments/${model}/chat/completions?api-version=${version}`;
}

export function modelOf(move: Move, id: string, config: Settings): Code {
  const { vendor, kind, model } = parseModel(id);
  const [usualApi, usualKeys, url] = ownValue(VENDORS, vendor) ?? cannot("replaygate cannot call that service");
  // With no API in its id, GPT-5.6 or a later model is asked through the Responses API.
  const api = /^openai:gpt-(?:5\.[6-9]|[6-9])/.test(id) ? "responses" : apiFor(vendor, kind, usualApi);
  if (!model) cannot("it names no model");
  const { keys, read, more } = REQUESTS[api];

  const ownKey = /\benv\.(\w+)/.exec(config.apiKey ?? "")?.[1] ?? config.apiKeyEnvar;
  const hasOwnHeader = Object.keys(config.headers ?? {}).some((name) => /authorization|api-key/i.test(name));
  const variables = ownKey ?? (config.apiKeyRequired === false || hasOwnHeader ? "" : usualKeys);
  const body = { model, ...more(config, model), ...picked(config, keys), ...config.passthrough };
  const settings = {
    api,
    url: addressOf(api, model, config, url),
    keyVariables: variables ? variables.split(" ") : undefined,
    headers: isRecord(config.headers) ? config.headers : undefined,
    body,
  };
  mapTexts(valueToday(settings), compileTemplate);
  remarkOnOthers(move, config, `${keys} ${read} ${COMMON_KEYS}`.split(" "), "The model setting");
  return call("model", settings);
}
