import assert from "node:assert/strict";
import { test } from "node:test";
import { embeddingSimilarity } from "../../api.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { project } from "../../e2e/support/project.js";
import { standIn } from "../../e2e/support/stand-in.js";
import { outcomeOf } from "../../e2e/support/verdicts.js";
import { nodePorts } from "../../host/node-ports.js";
import { embedOverFetch } from "../../host/web-platform.js";
import { reportOn } from "../../project/library/run-suite.js";
import { planOutputSuite } from "../../suites/output/plan.js";

const VECTORS = { near: [4, 3], far: [0, 2], opposite: [-1, 0], zeros: [0, 0], longer: [1, 0, 0] };
const vectorOf = (text) => VECTORS[text] ?? [2, 0];

const openAi = ({ input }) => ({
  data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse(),
  usage: { prompt_tokens: 1000 },
});

/** Each provider's variable for its address, its route, its variable and header for a key, and its reply. */
const SERVICES = {
  openai: ["OPENAI_BASE_URL", "/embeddings", "OPENAI_API_KEY", "authorization", openAi],
  azure: ["AZURE_OPENAI_ENDPOINT", "/openai/v1/embeddings", "AZURE_OPENAI_API_KEY", "api-key", openAi],
  gemini: [
    ...["GOOGLE_GEMINI_BASE_URL", "/v1beta/models/e:batchEmbedContents", "GEMINI_API_KEY", "x-goog-api-key"],
    ({ requests }) => ({
      embeddings: requests.map(
        ({ model, content }) => model === "models/e" && { values: vectorOf(content.parts[0].text) },
      ),
      usageMetadata: { promptTokenCount: 1000 },
    }),
  ],
  ollama: [
    ...["OLLAMA_HOST", "/api/embed", "OLLAMA_API_KEY", "authorization"],
    ({ input, truncate }) => ({ embeddings: truncate === false && input.map(vectorOf), prompt_eval_count: 1000 }),
  ],
};

async function rig(t, provider = "openai") {
  const [address, , key, , reply] = SERVICES[provider];
  const server = await standIn(t, ({ body }) => ({ body: reply(body) }));
  const variables = () => Object.entries({ [address]: new URL(server.url).origin, [key]: "made-up-key-1" });
  const store = new Map();
  const { root } = project(t, {}, { linked: false });
  const ports = { ...nodePorts(root), variables, storage: memoryStorage(store), embed: embedOverFetch(variables) };
  function play(mode, outputs, reference, { model = "e", threshold = 0.7, prices, maxCost } = {}) {
    const assertions = [embeddingSimilarity(reference, { provider, model, threshold })];
    const cases = [outputs].flat().map((output, id) => ({ id, output }));
    return reportOn([planOutputSuite({ name: "s", prices, assertions, cases }, ports)], ports, { mode, maxCost });
  }
  const result = async (...given) => (await play(...given)).results[0];
  return { server, store, play, result };
}

const PRICES = { e: { input: 1000, output: 0 } };

for (const [provider, [, route, , header]] of Object.entries(SERVICES)) {
  test(`${provider} gives the best cosine, which replays with its cost and with no request`, async (t) => {
    const { server, store, play } = await rig(t, provider);
    const recorded = await play("record", "text", ["far", "near"], { prices: PRICES });
    const replayed = await play("replay", "text", ["far", "near"], { prices: PRICES });
    assert.deepEqual(replayed.results, recorded.results);
    assert.deepEqual([replayed.results[0].status, replayed.results[0].score], ["pass", 0.8]);
    assert.equal(replayed.usage[0].judge.cost, 1);
    const [{ url, headers }, ...more] = server.requests;
    assert.deepEqual([url, headers[header].replace("Bearer ", ""), more], [route, "made-up-key-1", []]);
    const [{ recording }] = Object.values(JSON.parse([...store.values()].find((text) => text.includes("slots"))).slots);
    assert.deepEqual(
      [Object.keys(recording.result), recording.result.cosines],
      [
        ["cosines", "usage"],
        [0, 0.8],
      ],
    );
  });
}

test("the output, the reference and the model make a recording stale, and the threshold does not", async (t) => {
  const { result } = await rig(t);
  await result("record", "text", "near");
  assert.match((await result("replay", "other", "near")).message, /stale \(output changed/);
  assert.match((await result("replay", "text", "far")).message, /stale \(reference changed/);
  assert.match((await result("replay", "text", "near", { model: "f" })).message, /stale \(model changed/);
  assert.equal((await result("replay", "text", "near", { threshold: 0.9 })).status, "fail");
});

for (const [output, outcome, score] of [
  ["opposite", "fail", 0],
  [" ", "fail", 0],
  ["zeros", "malformed"],
  ["longer", "malformed"],
]) {
  test(`the output "${output}" is ${outcome}`, async (t) => {
    const result = await (await rig(t)).result("live", output, "text");
    assert.deepEqual([outcomeOf(result), result.score], [outcome, score]);
  });
}

test("the model sees no address, and two addresses do not pass for one", async (t) => {
  const { server, result } = await rig(t);
  assert.equal(outcomeOf(await result("live", "Ask ann@shop.example", "Ask ann@shop.example")), "pass");
  assert.equal(outcomeOf(await result("live", "Ask ann@shop.example", "Ask bob@shop.example")), "no-evidence");
  assert.deepEqual(server.requests[1].body.input, ["Ask [redacted:email]", "Ask [redacted:email]"]);
});

test("a limit on cost needs the model's price, and stops the calls", async (t) => {
  const { server, play } = await rig(t);
  await assert.rejects(play("record", "a", "near", { maxCost: 2 }), /price of "e", an embedding model of s/);
  await play("record", ["a", "b", "c"], "near", { maxCost: 2, prices: PRICES });
  assert.equal(server.requests.length, 2);
});

test("a refused key is asked once, and is not quoted", async (t) => {
  const { server, play } = await rig(t);
  server.reply = () => ({ status: 401, body: { error: { message: "made-up-key-1 is wrong" } } });
  for (const output of ["a", "b"]) {
    const [{ message }] = (await play("live", output, "near")).results;
    assert.match(message, /the embedding model answered HTTP 401: \[redacted:\w+\] is wrong/);
  }
  assert.equal(server.requests.length, 1);
});

test("a provider with no embedding models is refused", () => {
  assert.throws(() => embeddingSimilarity("a", { provider: "anthropic", model: "e", threshold: 0.5 }), /openai, azure/);
});
