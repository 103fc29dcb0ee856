// Ollama's own API. Unlike its OpenAI route, it can set the context, and refuse a prompt that does not fit.
import { embeddingsOverHttp } from "./embeddings.js";
import { credentialOf, type Endpoint, urlFrom } from "./endpoint.js";
import { ANSWER_SCHEMA, messagesOf, type Role } from "./prompt.js";
import { cutOff, malformed, overHttp } from "./protocol.js";
import { COMMON_OPTIONS, type Outside } from "./provider.js";
import { promptWasCut, seemsCut } from "./truncation.js";

interface Chat {
  message?: { content?: unknown };
  done?: unknown;
  done_reason?: unknown;
  prompt_eval_count?: unknown;
  eval_count?: unknown;
}

const largerWindow = (role: Role): string => `Raise ${role}.contextTokens, up to what the model holds`;

/** As Ollama's own client reads it: `host`, `host:port`, `:port` or a URL. */
function baseOf(host = ""): string {
  if (host.includes("://")) return host;
  const [, name, port = ":11434", path] = /^(.*?)(:\d+)?(\/.*)?$/s.exec(host.trim()) as RegExpExecArray;
  return `http://${!name || name === "0.0.0.0" ? "127.0.0.1" : name}${port}${path ?? ""}`;
}

const endpointOf = (outside: Outside, route: string): Endpoint => ({
  url: urlFrom("OLLAMA_HOST", baseOf(outside.variable("OLLAMA_HOST")), (path) => `${path}/api/${route}`),
  headers: credentialOf(outside, { OLLAMA_API_KEY: "authorization" }),
});

export const ollama = overHttp<Chat>({
  options: [...COMMON_OPTIONS, "temperature", "seed", "contextTokens"],
  variablePrefix: "OLLAMA_",
  endpoint: (outside) => endpointOf(outside, "chat"),
  embed: embeddingsOverHttp<{ embeddings?: unknown; prompt_eval_count?: unknown }>({
    endpoint: (outside) => endpointOf(outside, "embed"),
    // By default it embeds only the start of a long text.
    request: ({ model }, texts) => ({ model, input: texts, truncate: false }),
    tokens: (body) => body.prompt_eval_count,
    vectors: (body) => body.embeddings,
  }),
  request: (judge, prompt) => ({
    model: judge.model,
    messages: messagesOf(prompt),
    format: prompt.isFree ? undefined : ANSWER_SCHEMA,
    stream: false,
    // By default it drops text to make room, both before it replies and while it does.
    truncate: false,
    shift: false,
    think: judge.reasoningEffort === "none" ? false : judge.reasoningEffort,
    options: {
      temperature: judge.temperature,
      seed: judge.seed,
      num_predict: judge.maxTokens,
      num_ctx: judge.contextTokens,
    },
  }),
  tokens: (body) => ({ input: body.prompt_eval_count, output: body.eval_count }),
  text({ message, done, done_reason: reason, prompt_eval_count: read, eval_count: written }, judge, role, prompt) {
    if (typeof message?.content !== "string") throw malformed(`the ${role}'s reply is not a chat message`);
    // An older server does not know `truncate`.
    if (seemsCut(prompt, read)) throw promptWasCut(read, largerWindow(role));
    if (reason === "length") {
      const isAtCap = judge.maxTokens !== undefined && !(Number(written) < judge.maxTokens);
      throw isAtCap
        ? cutOff(role, judge.maxTokens)
        : malformed(`the ${role}'s reply was cut off at the end of its context. ${largerWindow(role)}`);
    }
    if (done === false || (reason ?? "stop") !== "stop")
      throw malformed(`the ${role} stopped early (${reason ?? "not done"})`);
    return message.content;
  },
  ifTooLong: largerWindow,
});
