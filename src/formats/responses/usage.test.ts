import assert from "node:assert/strict";
import { test } from "node:test";
import { modelIn, usageIn } from "./usage.js";

const chat = (completion_tokens, reasoning_tokens, total_tokens) => ({
  usage: { prompt_tokens: 10, completion_tokens, completion_tokens_details: { reasoning_tokens }, total_tokens },
});

// biome-ignore format: a row a line
const TABLE = [
  ["reasoning beside the output", chat(5, 900, 915), 10, 905],
  ["reasoning within the output", chat(905, 900, 915), 10, 905],
  ["short reasoning beside the output", chat(50, 20, 80), 10, 70],
  ["reasoning beside the output, with no total", chat(5, 900, undefined), 10, 905],
  ["a total of 0", chat(5, 0, 0), 10, 5],
  ["the AI SDK", { usage: { inputTokens: 10, outputTokens: 5, reasoningTokens: 900, totalTokens: 915 } }, 10, 905],
  ["Gemini's tools", { usageMetadata: { promptTokenCount: 10, toolUsePromptTokenCount: 800, candidatesTokenCount: 5, thoughtsTokenCount: 100, totalTokenCount: 915 } }, 810, 105],
  ["Gemini with only thoughts", { usageMetadata: { promptTokenCount: 10, thoughtsTokenCount: 90, totalTokenCount: 100 } }, 10, 90],
  ["Bedrock's cache", { usage: { inputTokens: 10, cacheReadInputTokens: 900, outputTokens: 5, totalTokens: 915 } }, 910, 5],
];
for (const [name, response, inputTokens, outputTokens] of TABLE) {
  test(`every token is counted once: ${name}`, () =>
    assert.deepEqual(usageIn(response), { inputTokens, outputTokens }));
}

test("a usage of zeros is no count, and its model is still known", () => {
  const response = { model: "local", usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 } };
  assert.deepEqual([usageIn(response), modelIn(response)], [{}, "local"]);
});
