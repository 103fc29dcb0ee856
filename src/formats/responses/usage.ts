import { isRecord } from "../../core/basics/json.js";
import type { Usage } from "../../core/cost/usage.js";
import { langChainMessage, sinceRequest } from "./messages.js";

export type { Usage };

/** The sum of the figures that are there, provided that the first one is. */
function total(first: unknown, ...more: unknown[]): number | undefined {
  if (typeof first !== "number") return undefined;
  return more.reduce((sum: number, each) => sum + (typeof each === "number" ? each : 0), first);
}

/** A step has no steps of its own, however deep an output nests them. */
const usageOfStep = (step: unknown): Usage =>
  isRecord(step) ? usageIn({ ...step, steps: undefined, messages: undefined }) : {};

/** The token counts in a whole response of OpenAI, Anthropic, Gemini, Bedrock, the Vercel AI SDK or LangChain. */
export function usageIn(response: unknown): Usage {
  const counts = countsIn(response);
  // Every request has some input. A server that does not count sends zeros, which would pass any budget.
  return counts.inputTokens === 0 && !counts.outputTokens ? {} : counts;
}

/** Lists the responses that a result of a tool loop is made of. */
function stepsIn(response: unknown): unknown[] {
  // The Vercel AI SDK's `usage` is that of the last step alone.
  if (isRecord(response) && Array.isArray(response.steps)) return response.totalUsage ? [] : response.steps;
  const list = isRecord(response) ? !response.usage && response.messages : response;
  if (!Array.isArray(list)) return [];
  if (list.every((item) => item?.object === "chat.completion")) return list;
  const messages = list.map(langChainMessage).filter((message) => message !== undefined);
  return sinceRequest(messages).filter(({ role }) => role === "assistant");
}

function countsIn(given: unknown): Usage {
  const response = langChainMessage(given) ?? (isRecord(given) ? given : {});
  // After Gemini's own tool loop, the counts are those of the last request alone, which would pass a budget too easily.
  if (Object(response.automaticFunctionCallingHistory).length > 1) return {};
  const steps = stepsIn(given).map(usageOfStep);
  if (steps.length > 1) {
    const sum = (key: keyof Usage): number | undefined =>
      steps.every((step) => step[key] !== undefined) ? total(0, ...steps.map((step) => step[key])) : undefined;
    return { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
  }
  const usage = response.totalUsage ?? response.usage ?? response.usageMetadata ?? response.usage_metadata;
  if (!isRecord(usage)) return steps[0] ?? {};
  // Anthropic and Bedrock count cached input apart, and Gemini what its own tools returned.
  const inputTokens =
    total(usage.prompt_tokens) ??
    total(usage.inputTokens, usage.cacheReadInputTokens, usage.cacheWriteInputTokens) ??
    total(usage.promptTokenCount, usage.toolUsePromptTokenCount) ??
    total(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens);
  return { inputTokens, outputTokens: outputTokensIn(usage, inputTokens) };
}

/**
 * Reasoning is billed as output. OpenAI counts it within the output, and xAI and Gemini beside it. The stated total
 * shows which: whatever it holds beyond the input is output.
 */
function outputTokensIn(usage: Record<string, unknown>, inputTokens: number | undefined): number | undefined {
  const details = usage.completion_tokens_details ?? usage.output_tokens_details;
  const reasoning =
    total(isRecord(details) ? details.reasoning_tokens : (usage.reasoningTokens ?? usage.reasoning_tokens)) ?? 0;
  const written =
    total(usage.completion_tokens ?? usage.output_tokens ?? usage.outputTokens) ??
    total(usage.candidatesTokenCount, usage.thoughtsTokenCount);
  const stated = total(usage.total_tokens ?? usage.totalTokens ?? usage.totalTokenCount);
  const rest =
    stated === undefined || inputTokens === undefined || stated < inputTokens ? undefined : stated - inputTokens;
  if (written === undefined) return rest;
  // Reasoning that is longer than the output cannot be a part of it.
  return Math.max(reasoning > written ? written + reasoning : written, rest ?? 0);
}

/** The model that such a response names. Without counts it is no response, and its `model` may be a car's. */
export function modelIn(response: unknown): string | undefined {
  const { inputTokens, outputTokens } = countsIn(response);
  if ((inputTokens ?? outputTokens) === undefined) return undefined;
  const last = (isRecord(response) && Array.isArray(response.steps) ? response.steps : stepsIn(response)).at(-1);
  return [response, last].flatMap(namesIn).find((name): name is string => typeof name === "string" && name !== "");
}

function namesIn(given: unknown): unknown[] {
  const { model, modelVersion, response, response_metadata: about } = Object(langChainMessage(given) ?? given);
  return [model, modelVersion, response?.modelId, about?.model_name, about?.model];
}
