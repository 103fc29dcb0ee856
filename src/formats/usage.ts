import { isRecord } from "../core/json.js";
import type { Usage } from "../core/usage.js";

export type { Usage };

/** The sum of the figures that are there, provided that the first one is. */
function total(first: unknown, ...more: unknown[]): number | undefined {
  if (typeof first !== "number") return undefined;
  return more.reduce((sum: number, each) => sum + (typeof each === "number" ? each : 0), first);
}

/** The token counts in a whole response of OpenAI, Anthropic, the Vercel AI SDK or Gemini. */
export function usageIn(response: unknown): Usage {
  if (!isRecord(response)) return {};
  // The Vercel AI SDK's `usage` is that of the last step alone.
  const steps = Array.isArray(response.steps) && !response.totalUsage ? response.steps.map(usageIn) : [];
  if (steps.length > 1) {
    const sum = (key: keyof Usage): number | undefined =>
      steps.every((step) => step[key] !== undefined) ? total(0, ...steps.map((step) => step[key])) : undefined;
    return { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
  }
  const usage = response.totalUsage ?? response.usage ?? response.usageMetadata;
  if (!isRecord(usage)) return steps[0] ?? {};
  return {
    // Anthropic counts cached input apart, and Gemini its thinking.
    inputTokens:
      total(usage.prompt_tokens ?? usage.inputTokens ?? usage.promptTokenCount) ??
      total(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens),
    outputTokens:
      total(usage.completion_tokens ?? usage.output_tokens ?? usage.outputTokens) ??
      total(usage.candidatesTokenCount, usage.thoughtsTokenCount),
  };
}

/** The model that such a response names. Without counts it is no response, and its `model` may be a car's. */
export function modelIn(response: unknown): string | undefined {
  const { inputTokens, outputTokens } = usageIn(response);
  if (!isRecord(response) || (inputTokens ?? outputTokens) === undefined) return undefined;
  const last = Array.isArray(response.steps) ? response.steps.at(-1) : undefined;
  const inner = [response, last].map((each) => isRecord(each) && isRecord(each.response) && each.response.modelId);
  return [response.model, response.modelVersion, ...inner].find(
    (name): name is string => typeof name === "string" && name !== "",
  );
}
