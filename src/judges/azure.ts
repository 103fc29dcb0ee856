// Azure OpenAI: the OpenAI chat protocol, with addresses and credentials of its own.
import { keyedEndpoint, urlFrom } from "./endpoint.js";
import { CHAT } from "./openai.js";
import { overHttp } from "./protocol.js";
import { stop } from "./provider.js";

export const azure = overHttp({
  ...CHAT,
  variablePrefix: "AZURE_OPENAI_",
  endpoint(outside, { model }) {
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
      (path) => `${path.replace(/\/openai(?:\/(?:v1|deployments)(?:\/.*)?)?$/, "")}/openai/${route}/chat/completions`,
    );
    if (isDated) url.searchParams.set("api-version", version);
    return keyedEndpoint(outside, url, {
      AZURE_OPENAI_ACCESS_TOKEN: "authorization",
      AZURE_OPENAI_AD_TOKEN: "authorization",
      AZURE_OPENAI_API_KEY: "api-key",
    });
  },
});
