// Anthropic's Messages API.
import { keyedEndpoint, urlFrom } from "./endpoint.js";
import { ANSWER_SCHEMA } from "./prompt.js";
import { cutOff, malformed, overHttp } from "./protocol.js";
import { COMMON_OPTIONS } from "./provider.js";

interface Message {
  content?: ({ type?: unknown; text?: unknown } | null)[];
  stop_reason?: unknown;
  usage?: {
    input_tokens?: number;
    cache_creation_input_tokens?: number | null;
    cache_read_input_tokens?: number | null;
    output_tokens?: number;
  };
}

/** The API demands a cap, and thinking counts against it. */
const MAX_TOKENS = 8192;

export const anthropic = overHttp<Message>(
  {
    options: COMMON_OPTIONS,
    variablePrefix: "ANTHROPIC_",
    endpoint(outside) {
      const base = outside.variable("ANTHROPIC_BASE_URL") || "https://api.anthropic.com";
      const url = urlFrom("ANTHROPIC_BASE_URL", base, (path) => `${path.replace(/\/v1$/, "")}/v1/messages`);
      return keyedEndpoint(outside, url, { ANTHROPIC_API_KEY: "x-api-key", ANTHROPIC_AUTH_TOKEN: "authorization" });
    },
    request: (judge, { system, user, isFree }) => ({
      model: judge.model,
      max_tokens: judge.maxTokens ?? MAX_TOKENS,
      system,
      messages: [{ role: "user", content: user }],
      output_config: {
        format: isFree ? undefined : { type: "json_schema", schema: ANSWER_SCHEMA },
        effort: judge.reasoningEffort,
      },
    }),
    tokens({ usage }) {
      const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
      return { input: (usage?.input_tokens ?? 0) + cached, output: usage?.output_tokens };
    },
    text({ content, stop_reason: reason }, judge, role) {
      if (!Array.isArray(content)) throw malformed(`the ${role}'s reply is not a message`);
      if (reason === "refusal") throw malformed(`the ${role} refused to answer`);
      if (reason === "max_tokens") throw cutOff(role, judge.maxTokens ?? MAX_TOKENS);
      if (reason !== "end_turn") throw malformed(`the ${role} stopped early (${reason})`);
      return content.map((block) => (block?.type === "text" ? block.text : "")).join("");
    },
  },
  { "anthropic-version": "2026-10-21" },
);
