import assert from "node:assert/strict";
import { test } from "node:test";
import { type Environment, hasForeignKey, redirectedIn, upstreamUrl } from "./base-urls.js";

const ADDRESSES: [name: string, path: string, env: Environment, address: string | undefined][] = [
  ["OPENAI_BASE_URL", "/responses", {}, "https://api.openai.com/v1/responses"],
  ["OPENAI_BASE_URL", "/a?b=c", { OPENAI_BASE_URL: "http://gateway.test/v1/" }, "http://gateway.test/v1/a?b=c"],
  ["OPENAI_BASE_URL", "/a", { OPENAI_BASE_URL: "gateway.test:80" }, undefined],
  [
    "OPENAI_BASE_URL",
    "/a?api-version=1",
    { AZURE_OPENAI_ENDPOINT: "https://az.test/" },
    "https://az.test/openai/a?api-version=1",
  ],
  ["OPENAI_BASE_URL", "/a?api-version=1", {}, undefined],
  ["ANTHROPIC_BASE_URL", "/v1/messages", {}, "https://api.anthropic.com/v1/messages"],
  ["ANTHROPIC_BASE_URL", "/messages", {}, "https://api.anthropic.com/v1/messages"],
  ["GOOGLE_GEMINI_BASE_URL", "/v1beta", {}, "https://generativelanguage.googleapis.com/v1beta"],
  ["AZURE_OPENAI_ENDPOINT", "/openai", {}, undefined],
  ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "/m", { AWS_REGION: "eu-1" }, "https://bedrock-runtime.eu-1.amazonaws.com/m"],
  ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "/m", { AWS_ENDPOINT_URL: "http://aws.test" }, "http://aws.test/m"],
  ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "/m", {}, undefined],
  ["OLLAMA_HOST", "/api/chat", {}, "http://127.0.0.1:11434/api/chat"],
  ["OLLAMA_HOST", "/api/chat", { OLLAMA_HOST: "box" }, "http://box:11434/api/chat"],
  ["OLLAMA_HOST", "/api/chat", { OLLAMA_HOST: "box:99" }, "http://box:99/api/chat"],
  ["HOME", "/a", { HOME: "http://home.test" }, undefined],
];

for (const [name, path, env, address] of ADDRESSES) {
  test(`${path} under ${name} with ${JSON.stringify(env)} goes to ${address ?? "no address"}`, () => {
    assert.equal(upstreamUrl(name, path, env)?.href, address);
  });
}

test("Azure is redirected only where it is set, and a gateway under another name is not overruled", () => {
  const pick = (env: Environment) => redirectedIn(env).filter((name) => /OPENAI/.test(name));
  assert.deepEqual(pick({}), ["OPENAI_BASE_URL"]);
  assert.deepEqual(pick({ AZURE_OPENAI_ENDPOINT: "b" }), ["AZURE_OPENAI_ENDPOINT"]);
  assert.deepEqual(pick({ OPENAI_API_BASE: "a", AZURE_OPENAI_ENDPOINT: "b" }), [
    "OPENAI_API_BASE",
    "AZURE_OPENAI_ENDPOINT",
  ]);
});

for (const [name, headers, env, expected] of [
  ["OPENAI_BASE_URL", { authorization: "Bearer sk-or-1" }, {}, true],
  ["OPENAI_BASE_URL", { authorization: "Bearer sk-or-1" }, { OPENAI_BASE_URL: "http://gateway.test" }, false],
  ["OPENAI_BASE_URL", { authorization: "Bearer sk-proj-1" }, {}, false],
  ["ANTHROPIC_BASE_URL", { "x-api-key": "gateway" }, {}, true],
  ["ANTHROPIC_BASE_URL", { "x-api-key": "sk-ant-1" }, {}, false],
  ["OLLAMA_HOST", { authorization: "Bearer any" }, {}, false],
]) {
  test(`${Object.values(headers)} is ${expected ? "kept from" : "sent to"} ${env[name] ?? `the default of ${name}`}`, () =>
    assert.equal(hasForeignKey(name, headers, env), expected));
}
