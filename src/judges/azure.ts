// Azure OpenAI: the OpenAI protocols, with addresses and credentials of its own.
import { embeddingsOverHttp } from "./embeddings.js";
import { type Endpoint, keyedEndpoint, urlFrom } from "./endpoint.js";
import { CHAT, EMBEDDINGS } from "./openai.js";
import { overHttp } from "./protocol.js";
import { type Outside, stop } from "./provider.js";

function endpointOf(outside: Outside, model: string, operation: string): Endpoint {
  const base = outside.variable("AZURE_OPENAI_ENDPOINT");
  if (!base) throw stop("AZURE_OPENAI_ENDPOINT is not set. Give the resource's URL in the environment or in .env");
  const pasted = URL.canParse(base) ? new URL(base).searchParams.get("api-version") : null;
  const version = pasted ?? outside.variable("OPENAI_API_VERSION");
  // Only the route by deployment takes a dated version.
  const isDated = version !== undefined && /^\d{4}-/.test(version);
  const route = isDated ? `deployments/${encodeURIComponent(model)}` : "v1";
  const url = urlFrom(
    "AZURE_OPENAI_ENDPOINT",
    base,
    (path) => `${path.replace(/\/openai(?:\/(?:v1|deployments)(?:\/.*)?)?$/, "")}/openai/${route}/${operation}`,
  );
  if (isDated) url.searchParams.set("api-version", version);
  return keyedEndpoint(outside, url, {
    AZURE_OPENAI_ACCESS_TOKEN: "authorization",
    AZURE_OPENAI_AD_TOKEN: "authorization",
    AZURE_OPENAI_API_KEY: "api-key",
  });
}

export const azure = overHttp({
  ...CHAT,
  variablePrefix: "AZURE_OPENAI_",
  endpoint: (outside, { model }) => endpointOf(outside, model, "chat/completions"),
  embed: embeddingsOverHttp({
    ...EMBEDDINGS,
    endpoint: (outside, { model }) => endpointOf(outside, model, "embeddings"),
  }),
});
