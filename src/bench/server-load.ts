// Mixed good and bad requests to `replaygate serve` on loopback, 50 at a time. Linux only.
// Usage: npm run bench server-load [REQUESTS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { mapPooled } from "../core/basics/concurrency.js";
import { withCleanup, withScratchFolder } from "../host/processes/cleanup.js";
import { toolEnvironment } from "../host/processes/process.js";

const total = Number(process.argv[2] ?? 5000);
const inRepository = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const ofShop = (path: string): string => readFileSync(inRepository(`fixtures/shop/${path}`), "utf8");
const PAIR = {
  codeFileName: "src/money.js",
  sourceCode: ofShop("src/money.js"),
  testFileName: "test/money.test.js",
  testCode: ofShop("test/money.test.js"),
};
const pairWith = (more: object): object => ({ pairs: [{ ...PAIR, ...more }] });
const MEASURED = { pairs: [PAIR], options: { coverage: true } };
const rpc = (method: string, params: object = {}): object => ({ jsonrpc: "2.0", id: 1, method, params });
const CHECK = rpc("tools/call", {
  name: "check_output",
  arguments: { output: "1", assertions: [{ type: "is-json" }] },
});

/** How many of a hundred, the statuses that are right, the path, the body and further headers. */
type Sort = [number, number[], string, (object | string)?, Record<string, string>?];
const HUNG_UP = "hung up within 5 s";
const MIX: Record<string, Sort> = {
  evaluate: [7, [200, 429], "/evaluate", pairWith({})],
  score: [1, [200, 429], "/score", { rows: [{ task: "clamp", tests: "assert clamp(9, 1, 5) == 5" }] }],
  "evaluate with coverage": [1, [200, 429], "/evaluate", MEASURED],
  "evaluate of garbage": [2, [200, 429], "/evaluate", pairWith({ testCode: "([{".repeat(5000) })],
  [HUNG_UP]: [2, [0, 200, 429], "/evaluate", MEASURED],
  check_output: [2, [200], "/mcp", CHECK],
  health: [15, [200], "/health"],
  criteria: [10, [200], "/criteria"],
  "tools/list": [10, [200], "/mcp", rpc("tools/list")],
  "not JSON": [10, [400], "/evaluate", '{"pairs":['],
  "path outside": [10, [400], "/evaluate", pairWith({ codeFileName: "../a.js" })],
  "too large": [10, [413], "/evaluate", pairWith({ testCode: "x".repeat(200_000) })],
  "wrong Origin": [10, [403], "/mcp", CHECK, { origin: "https://elsewhere.test" }],
  "not JSON-RPC": [10, [400], "/mcp", [1]],
};
const HUNDRED = Object.entries(MIX).flatMap(([name, [share]]) => new Array<string>(share).fill(name));

/** 0 where we hung up, and -1 where the server did. */
async function statusOf(url: string, name: string, at: number): Promise<number> {
  const [, , path, body, headers] = MIX[name] as Sort;
  const signal = name === HUNG_UP ? AbortSignal.timeout(at % 5000) : null;
  try {
    const response = await fetch(url + path, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : (body ?? null),
      signal,
    });
    await response.arrayBuffer();
    return response.status;
  } catch {
    return signal?.aborted ? 0 : -1;
  }
}

function processesIn(scratch: string): string[] {
  return readdirSync("/proc").filter((entry) => {
    try {
      return readFileSync(`/proc/${entry}/environ`, "utf8").includes(`TMPDIR=${scratch}/`);
    } catch {
      return false;
    }
  });
}

async function measure(url: string, pid: number, scratch: string): Promise<void> {
  const tally = new Map<string, number>();
  const memory: number[] = [];
  let [done, wrong] = [0, 0];
  const start = performance.now();
  await mapPooled([...new Array(total).keys()], 50, async (at) => {
    const name = HUNDRED[(at * 37) % 100] as string;
    const status = await statusOf(url, name, at);
    if (!MIX[name]?.[1].includes(status)) wrong++;
    tally.set(`${name}: ${status}`, (tally.get(`${name}: ${status}`) ?? 0) + 1);
    if (++done % Math.ceil(total / 10) !== 0) return;
    memory.push(Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024));
  });
  const seconds = Math.round((performance.now() - start) / 1000);
  while (!(await (await fetch(`${url}/health`)).text()).includes('"running":0')) await setTimeout(50);
  const [folders, processes] = [readdirSync(scratch).length, processesIn(scratch).length];
  for (const [key, count] of [...tally].sort()) console.log(`${String(count).padStart(6)}  ${key}`);
  console.log(`${total} requests in ${seconds} s, ${wrong} with a wrong status`);
  console.log(`Left over: ${folders} folders, ${processes} processes`);
  console.log(`The server's resident MiB after each tenth: ${memory.join(" ")}`);
  process.exitCode = wrong + folders + processes > 0 ? 1 : 0;
}

await withScratchFolder(async (scratch) => {
  const words = [inRepository("dist/bin.js"), ..."serve --port 0 --allow-code --max-bytes 100000".split(" ")];
  const env = { ...toolEnvironment(), TMPDIR: scratch };
  const server = spawn(process.execPath, words, { cwd: scratch, env, stdio: ["ignore", "pipe", "ignore"] });
  const url = String(await once(server.stdout, "data")).replace(/^.*(http\S+)\n$/, "$1");
  await withCleanup(
    () => server.kill(),
    () => measure(url, server.pid as number, scratch),
  );
});
