// The OpenAI protocols for chat and embeddings, which Azure, llama.cpp and most gateways speak too.
import { usageIn } from "../formats/responses/usage.js";
import { type EmbeddingProtocol, embeddingsOverHttp } from "./embeddings.js";
import { type Endpoint, keyedEndpoint, urlFrom } from "./endpoint.js";
import { ANSWER_SCHEMA, messagesOf } from "./prompt.js";
import { cutOff, malformed, overHttp, type Protocol } from "./protocol.js";
import { COMMON_OPTIONS, type Outside } from "./provider.js";
import { promptWasCut, seemsCut, seemsCutByOllama } from "./truncation.js";

interface Completion {
  choices?: { finish_reason?: string | null; message?: { content?: unknown; refusal?: unknown } }[];
  usage?: { prompt_tokens?: unknown; completion_tokens?: unknown };
  system_fingerprint?: unknown;
}

export const CHAT: Omit<Protocol<Completion>, "endpoint"> = {
  options: [...COMMON_OPTIONS, "temperature", "seed"],
  // Sampling settings go only where they are configured: many models refuse them.
  request: (judge, prompt, url) => ({
    model: judge.model,
    messages: messagesOf(prompt),
    response_format: prompt.isFree
      ? undefined
      : { type: "json_schema", json_schema: { name: "verdict", strict: true, schema: ANSWER_SCHEMA } },
    temperature: judge.temperature,
    seed: judge.seed,
    max_completion_tokens: judge.maxTokens,
    reasoning_effort: judge.reasoningEffort,
    ...(url.hostname === "api.openai.com" && { store: false }),
  }),
  tokens(body) {
    const { inputTokens, outputTokens } = usageIn(body);
    return { input: inputTokens, output: outputTokens };
  },
  text({ choices }, judge, role) {
    const choice = choices?.[0];
    if (!choice?.message) throw malformed(`the ${role}'s reply is not a chat completion`);
    const { content, refusal } = choice.message;
    if (refusal) throw malformed(`the ${role} refused to answer`);
    if (choice.finish_reason === "length") throw cutOff(role, judge.maxTokens);
    if ((choice.finish_reason ?? "stop") !== "stop")
      throw malformed(`the ${role} stopped early (${choice.finish_reason})`);
    return typeof content === "string" ? content : "";
  },
};

interface Embeddings {
  data?: ({ index?: number; embedding?: unknown } | null)[];
  usage?: { prompt_tokens?: unknown; total_tokens?: unknown };
}

export const EMBEDDINGS: Omit<EmbeddingProtocol<Embeddings>, "endpoint"> = {
  request: ({ model }, texts) => ({ model, input: texts }),
  tokens: ({ usage }) => usage?.prompt_tokens ?? usage?.total_tokens,
  vectors: ({ data }) =>
    Array.isArray(data) && data.sort((a, b) => (a?.index ?? 0) - (b?.index ?? 0)).map((each) => each?.embedding),
};

function endpointOf(outside: Outside, route: string): Endpoint {
  const base = outside.variable("OPENAI_BASE_URL") || "https://api.openai.com/v1";
  const url = urlFrom("OPENAI_BASE_URL", base, (path) => `${path}/${route}`);
  return keyedEndpoint(outside, url, { OPENAI_API_KEY: "authorization" });
}

export const openai = overHttp<Completion>({
  ...CHAT,
  variablePrefix: "OPENAI_",
  endpoint: (outside) => endpointOf(outside, "chat/completions"),
  embed: embeddingsOverHttp({ ...EMBEDDINGS, endpoint: (outside) => endpointOf(outside, "embeddings") }),
  text(body, judge, role, prompt) {
    const read = body.usage?.prompt_tokens;
    if (body.system_fingerprint === "fp_ollama" && seemsCutByOllama(prompt, read))
      throw promptWasCut(read, `Use the provider "ollama", with ${role}.contextTokens`);
    if (seemsCut(prompt, read)) throw promptWasCut(read, "Give the server a larger context");
    return CHAT.text(body, judge, role, prompt);
  },
});
