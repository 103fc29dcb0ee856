// The Gemini API. A judge is asked through its route for OpenAI's clients. Embeddings go through its own route, since
// the other does not count their tokens.
import { embeddingsOverHttp } from "./embeddings.js";
import { type Endpoint, keyedEndpoint, urlFrom } from "./endpoint.js";
import { CHAT } from "./openai.js";
import { overHttp } from "./protocol.js";
import { COMMON_OPTIONS, type Outside } from "./provider.js";

interface Embeddings {
  embeddings?: ({ values?: unknown } | null)[];
  usageMetadata?: { promptTokenCount?: unknown };
}

function endpointOf(outside: Outside, route: string, header: string): Endpoint {
  const base = outside.variable("GOOGLE_GEMINI_BASE_URL") || "https://generativelanguage.googleapis.com";
  const url = urlFrom("GOOGLE_GEMINI_BASE_URL", base, (path) => `${path.replace(/\/v1beta$/, "")}/v1beta/${route}`);
  return keyedEndpoint(outside, url, { GEMINI_API_KEY: header, GOOGLE_API_KEY: header });
}

const bareName = (model: string): string => model.replace(/^models\//, "");

export const gemini = overHttp({
  ...CHAT,
  options: [...COMMON_OPTIONS, "temperature"],
  variablePrefix: "GEMINI_",
  endpoint: (outside) => endpointOf(outside, "openai/chat/completions", "authorization"),
  embed: embeddingsOverHttp<Embeddings>({
    endpoint: (outside, { model }) =>
      endpointOf(outside, `models/${encodeURIComponent(bareName(model))}:batchEmbedContents`, "x-goog-api-key"),
    request: ({ model }, texts) => ({
      requests: texts.map((text) => ({ model: `models/${bareName(model)}`, content: { parts: [{ text }] } })),
    }),
    tokens: ({ usageMetadata }) => usageMetadata?.promptTokenCount,
    vectors: ({ embeddings }) => Array.isArray(embeddings) && embeddings.map((each) => each?.values),
  }),
});
