// The OpenAI chat protocol, which llama.cpp, Ollama and most gateways speak too.
import { CallError } from "../core/errors.js";
import type { JudgeAnswer, JudgeQuestion, JudgeSettings } from "../core/ports.js";
import { readAnswer } from "./answer.js";
import { isLoopback, type Outside, post, type Reply, withoutEndpoint } from "./http.js";
import { ANSWER_SCHEMA, promptOf } from "./prompt.js";

interface Completion {
  choices?: { finish_reason?: string | null; message?: { content?: unknown; refusal?: unknown } }[];
  error?: string | { message?: unknown; type?: unknown; code?: unknown } | null;
}

const SPENDING_LIMIT = /insufficient_quota|credit_balance_exhausted|(?:spend|usage)_limit_exceeded/;

function errorOf({ body }: Reply): { message: string; codes: string } {
  const { error } = (body ?? {}) as Completion;
  if (typeof error === "string") return { message: error, codes: "" };
  return { message: typeof error?.message === "string" ? error.message : "", codes: `${error?.type} ${error?.code}` };
}

const isSpendingLimit = (reply: Reply): boolean => SPENDING_LIMIT.test(errorOf(reply).codes);

function endpoint(outside: Outside): { url: URL; key: string | undefined } {
  const base = outside.variable("OPENAI_BASE_URL") || "https://api.openai.com/v1";
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new CallError(
      "OPENAI_BASE_URL must be an http or https URL with no user or password in it",
      "call-failed",
      true,
    );
  }
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/chat/completions`;
  const key = outside.variable("OPENAI_API_KEY")?.trim() || undefined;
  if (key === undefined && !isLoopback(url)) {
    const fix = "Set it, or set OPENAI_BASE_URL to a local server, in the environment or in .env";
    throw new CallError(`OPENAI_API_KEY is not set. ${fix}`, "call-failed", true);
  }
  return { url, key };
}

function contentOf(reply: Reply, settings: JudgeSettings): string {
  const choice = (reply.body as Completion | undefined)?.choices?.[0];
  if (!choice?.message) throw new CallError("the judge's reply is not a chat completion", "malformed");
  const { content, refusal } = choice.message;
  if (refusal) throw new CallError("the judge refused to answer", "malformed");
  if (choice.finish_reason === "length") {
    const cap =
      settings.maxTokens === undefined
        ? "the server's token cap. Set"
        : `the cap of ${settings.maxTokens} tokens. Raise`;
    throw new CallError(`the judge's reply was cut off at ${cap} judge.maxTokens`, "malformed");
  }
  if ((choice.finish_reason ?? "stop") !== "stop")
    throw new CallError(`the judge stopped early (${choice.finish_reason})`, "malformed");
  return typeof content === "string" ? content : "";
}

export async function askOpenAi(
  outside: Outside,
  settings: JudgeSettings,
  question: JudgeQuestion,
): Promise<JudgeAnswer> {
  const { url, key } = endpoint(outside);
  const { system, user } = promptOf(question);
  const reply = await post(outside, {
    url,
    headers: key === undefined ? {} : { authorization: `Bearer ${key}` },
    seconds: settings.timeout ?? 120,
    isFinal: isSpendingLimit,
    // Sampling settings go only where they are configured: many models refuse them.
    body: {
      model: settings.model,
      messages: [
        { role: "system", content: system },
        { role: "user", content: user },
      ],
      response_format: { type: "json_schema", json_schema: { name: "verdict", strict: true, schema: ANSWER_SCHEMA } },
      temperature: settings.temperature,
      seed: settings.seed,
      max_completion_tokens: settings.maxTokens,
      reasoning_effort: settings.reasoningEffort,
      ...(url.hostname === "api.openai.com" && { store: false }),
    },
  });
  const { message } = errorOf(reply);
  if (reply.status !== 200 || message) {
    const said = message && `: ${withoutEndpoint(message, url, [key ?? ""])}`;
    throw new CallError(
      `the judge answered HTTP ${reply.status}${said}`,
      "call-failed",
      reply.status === 401 || isSpendingLimit(reply),
    );
  }
  return readAnswer(contentOf(reply, settings));
}
