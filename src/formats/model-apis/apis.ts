// The table of model APIs. A request is known by its method, the end of its path and the shape of its body. Its host
// and its base path say nothing, since gateways, compatible servers and replay all have their own.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { textOf } from "./exact-json.js";
import type { HttpRequest } from "./http.js";
import { ANTHROPIC, CHAT, CONVERSE, GEMINI, OLLAMA, PLAIN, type Protocol, RESPONSES } from "./protocols.js";

export interface ModelApi {
  /** The name is stored, and only requests of one name are compared to say what changed. */
  name: string;
  /** Matches the part of the path that belongs to the API. The group `model` is the model or the deployment. */
  path: RegExp;
  /** The body must have one of the keys in each of these groups. */
  needs: string[];
  protocol: Protocol;
  /** `input` means that only the input is billed, and `free` that nothing is. */
  billing?: "input" | "free";
  /** The response may repeat the texts of the request. */
  quotesInput?: true;
}

/** Azure puts the deployment in front of each of OpenAI's paths. */
const openAi = (end: string): RegExp => new RegExp(`(?:/deployments/(?<model>[^/]+))?/${end}/?$`);
const google = (verbs: string): RegExp => new RegExp(`/(?:models|tunedModels|endpoints)/(?<model>[^/]+):(?:${verbs})$`);
const bedrock = (verbs: string): RegExp => new RegExp(`/model/(?<model>.+)/(?:${verbs})$`);
const RAW_PREDICT = google("rawPredict|streamRawPredict");
const INVOKE = bedrock("invoke|invoke-with-response-stream");

type More = Pick<ModelApi, "billing" | "quotesInput">;
const FREE: More = { billing: "free" };
const READS: More = { billing: "input", quotesInput: true };

const api = (name: string, path: RegExp, needs: string, protocol = PLAIN, more: More = {}): ModelApi => ({
  name,
  path,
  needs: needs.split(" ").filter(Boolean),
  protocol,
  ...more,
});

/** The first entry that fits counts. */
const MODEL_APIS: readonly ModelApi[] = [
  api("chat", openAi("chat/completions"), "messages", CHAT),
  api("completions", openAi("completions"), "prompt"),
  api("responses", openAi("responses(?:/compact)?"), "model|prompt input|prompt|previous_response_id", RESPONSES),
  api("count-tokens", openAi("responses/input_tokens"), "input", PLAIN, FREE),
  api("embeddings", /\/api\/embed(?:dings)?$/, "model input|prompt", PLAIN, READS),
  api("embeddings", openAi("embeddings"), "input", PLAIN, READS),
  api("embeddings", /\/embed$/, "model texts|inputs", PLAIN, READS),
  api("moderations", openAi("moderations"), "input", PLAIN, FREE),
  api("rerank", /\/rerank$/, "query documents|texts", PLAIN, READS),
  api("transcription", openAi("audio/(?:transcriptions|translations)"), "file"),
  api("speech", openAi("audio/speech"), "input voice"),
  api("images", openAi("images/(?:generations|edits|variations)"), "prompt|image"),
  api("messages", /\/messages$/, "model messages", ANTHROPIC),
  api("count-tokens", /\/messages\/count_tokens$|\/models\/count-tokens:rawPredict$/, "messages", PLAIN, FREE),
  api("messages", RAW_PREDICT, "anthropic_version", ANTHROPIC),
  api("chat", RAW_PREDICT, "messages", CHAT),
  api("gemini", google("generateContent|streamGenerateContent"), "contents", GEMINI),
  api("count-tokens", google("countTokens"), "contents|generateContentRequest", PLAIN, FREE),
  api("embeddings", google("embedContent|batchEmbedContents"), "content|requests", PLAIN, READS),
  api("predict", google("predict"), "instances", PLAIN, READS),
  api("converse", bedrock("converse|converse-stream"), "messages|promptVariables", CONVERSE),
  api("count-tokens", bedrock("count-tokens"), "input", PLAIN, FREE),
  api("messages", INVOKE, "anthropic_version messages", ANTHROPIC),
  api("converse", INVOKE, "messages schemaVersion|inferenceConfig|toolConfig", CONVERSE),
  api("chat", INVOKE, "messages", CHAT),
  api("invoke", INVOKE, "", PLAIN, READS),
  api("ollama-chat", /\/api\/chat$/, "model messages", OLLAMA),
  api("ollama-generate", /\/api\/generate$/, "model prompt", OLLAMA),
];

export interface ModelRequest {
  api: ModelApi;
  /** The API's own path, with those parameters of the query that change the answer. */
  path: string;
  model: string | undefined;
  body: JsonObject;
}

/** Undoes the percent escapes of a path, unless they are malformed. */
export function decodedPath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Gives nothing for a request that is not to a model. */
export function modelRequest({ method, url }: HttpRequest, body: Json): ModelRequest | undefined {
  if (method.toUpperCase() !== "POST" || !isRecord(body)) return undefined;
  const whole = decodedPath(url.pathname);
  for (const each of MODEL_APIS) {
    const match = each.path.exec(whole);
    if (!match || !each.needs.every((group) => group.split("|").some((key) => key in body))) continue;
    const query = url.search ? [...url.searchParams].filter(([name]) => name === "alt" || name === "api-version") : [];
    const path = [match[0], ...query.map((pair) => pair.join("=")).sort()].join(" ");
    return { api: each, path, model: textOf(body.model) || match.groups?.model, body };
  }
  return undefined;
}
