// Replays one agent with replaygate, and with nock.back in node:test, with only loopback in reach. Linux only.
// It needs Node 24, GNU time, unshare and ip. Usage: npm run bench replay-app -- [CLIENT...] [CASES...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { BIN, type Cost, cost, inFixture } from "./support/peers.js";

const CLIENTS = ["fetch", "openai", "openai-streamed"];
const ROUNDS = 5;
const ADVICE =
  "and the carrier expects to bring it within a few days. You will get a message on the morning of the delivery, with a link by which you can choose another day or a shop nearby.";

let requests = 0;

/** The model calls each tool once, and then answers in about 40 words. A stream has an event for each word. */
const model = createServer(async (request, response) => {
  requests++;
  const { messages, stream } = (await json(request)) as { messages: { content: string }[]; stream?: true };
  const id = Number(/\d+/.exec(messages[1]?.content ?? ""));
  const name = ["lookup_order", "track_parcel"][messages.length / 2 - 1];
  const call = {
    index: 0,
    id: `call_${name}`,
    type: "function",
    function: { name, arguments: JSON.stringify({ id }) },
  };
  const text = `Order ${id} is on its way, ${ADVICE}`;
  const message = { role: "assistant", ...(name ? { content: null, tool_calls: [call] } : { content: text }) };
  const head = { id: `chatcmpl-${id}-${messages.length}`, created: 1_800_000_000, model: "scripted" };
  const end = { index: 0, finish_reason: name ? "tool_calls" : "stop" };
  const usage = { prompt_tokens: 300, completion_tokens: 40 };
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  if (!stream) return response.end(JSON.stringify({ ...head, choices: [{ ...end, message }], usage }));
  const deltas = name ? [message] : [{ role: "assistant" }, ...text.split(/(?= )/).map((content) => ({ content }))];
  for (const choice of [...deltas.map((delta) => ({ index: 0, delta })), { ...end, delta: {} }])
    response.write(`data: ${JSON.stringify({ ...head, choices: [choice] })}\n\n`);
  return response.end("data: [DONE]\n\n");
});
await once(model.listen(0, "127.0.0.1").unref(), "listening");

const TOOLS = {
  replaygate: { record: [BIN, "record"], replay: [BIN, "run", "--output", "report.xml"] },
  // The test file runs by itself, since `node --test` would add a second process.
  "nock.back": {
    record: ["agent.test.js"],
    replay: ["--test-reporter=junit", "--test-reporter-destination=report.xml", "agent.test.js"],
  },
};

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] as number;

async function measure(folder: string, client: string, cases: number): Promise<void> {
  const OPENAI_BASE_URL = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const env = { OPENAI_BASE_URL, OPENAI_API_KEY: "a-key-for-the-benchmark" };
  writeFileSync(join(folder, "workload.json"), JSON.stringify({ cases, client }));
  for (const [name, { record }] of Object.entries(TOOLS)) {
    requests = 0;
    const recording = { PATH: process.env.PATH, ...env, NOCK_BACK_MODE: "record" };
    const [code] = await once(
      spawn(process.execPath, record, { cwd: folder, env: recording, stdio: "ignore" }),
      "exit",
    );
    if (code !== 0 || requests !== 3 * cases) throw new Error(`${name} made ${requests} requests, and exited ${code}`);
  }
  cost(folder, env, [BIN, "run", "--update-baseline"]);
  // A stored output would pass too, and far sooner, so each case must have its requests.
  for (let n = 0; n < cases; n++)
    if (!readFileSync(join(folder, `.m2aitestkit/recordings/agent/case-${n}.json`), "utf8").includes('"exchanges"'))
      throw new Error(`case-${n} is not replayable`);

  const costs = new Map(Object.keys(TOOLS).map((name) => [name, [] as Cost[]]));
  // The tools take turns, so that a change in the machine's load meets both.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { replay }] of Object.entries(TOOLS)) {
      rmSync(join(folder, "report.xml"), { force: true });
      const measured = cost(folder, { ...env, NOCK_BACK_MODE: "lockdown" }, replay);
      const passed = readFileSync(join(folder, "report.xml"), "utf8").split("<testcase ").length - 1;
      if (measured.code !== 0 || passed !== cases)
        throw new Error(`${name} ran ${passed} cases, and exited ${measured.code}`);
      costs.get(name)?.push(measured);
    }
  }
  for (const [name, all] of costs) {
    const typical = (key: keyof Cost): string => median(all.map((each) => each[key])).toPrecision(3);
    console.log(
      `| ${[client, cases, name, typical("seconds"), typical("processor"), typical("mebibytes")].join(" | ")} |`,
    );
  }
}

const given = process.argv.slice(2);
const sizes = given.filter((word) => !CLIENTS.includes(word)).map(Number);
if (!sizes.every((size) => Number.isInteger(size) && size > 0))
  throw new Error(`Give numbers of cases, or some of: ${CLIENTS.join(", ")}`);
const clients = given.filter((word) => CLIENTS.includes(word));
console.log(`Node ${process.version}, ${availableParallelism()} cores\n`);
console.log("| Client | Cases | | Seconds | Processor seconds | MiB |\n|---|---|---|---|---|---|");
for (const client of clients.length > 0 ? clients : CLIENTS)
  for (const cases of sizes.length > 0 ? sizes : [100, 1000])
    await inFixture("nock", (folder) => measure(folder, client, cases));
