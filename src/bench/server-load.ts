// Mixed good and bad requests to `replaygate serve` on loopback, 50 at a time. Linux only.
// Usage: npm run bench server-load [REQUESTS]
import { readdirSync, readFileSync } from "node:fs";
import { mapPooled } from "../core/concurrency.js";
import { project } from "../e2e/project.js";
import { CART_REQUEST, eventually, served } from "../e2e/served.js";

const total = Number(process.argv[2] ?? 5000);
const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const server = await served(t, project(t), "--allow-code --max-bytes 100000");
const { pid } = server.child;

const tool = (name, args) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
const withPair = (more) => ({ pairs: [{ ...CART_REQUEST.pairs[0], ...more }] });
const measured = { ...CART_REQUEST, options: { coverage: true } };

/** How many of a hundred, the statuses that are right, and the request. */
const MIX: Record<string, [number, number[], () => Promise<unknown>]> = {
  evaluate: [8, [200, 429], () => server.ask("/evaluate", CART_REQUEST)],
  "evaluate with coverage": [1, [200, 429], () => server.ask("/evaluate", measured)],
  "evaluate of garbage": [2, [200, 429], () => server.ask("/evaluate", withPair({ testCode: "(`${[".repeat(5000) }))],
  "hung up": [2, [0, 200, 429], () => server.ask("/evaluate", measured, { signal: AbortSignal.timeout(3000) })],
  check_output: [
    2,
    [200],
    () => server.ask("/mcp", tool("check_output", { output: "1", assertions: [{ type: "is-json" }] })),
  ],
  health: [15, [200], () => server.ask("/health")],
  criteria: [10, [200], () => server.ask("/criteria")],
  "tools/list": [10, [200], () => server.ask("/mcp", { jsonrpc: "2.0", id: 1, method: "tools/list" })],
  "not JSON": [10, [400], () => server.ask("/evaluate", '{"pairs":[')],
  "path outside": [10, [400], () => server.ask("/evaluate", withPair({ codeFileName: "../a.js" }))],
  "too large": [10, [413], () => server.ask("/evaluate", withPair({ testCode: "x".repeat(200_000) }))],
  "wrong Origin": [10, [403], () => server.ask("/mcp", {}, { headers: { origin: "https://elsewhere.test" } })],
  "not JSON-RPC": [10, [400], () => server.ask("/mcp", [1])],
};
const hundred = Object.entries(MIX).flatMap(([name, [share]]) => new Array(share).fill(name));

const residentMiB = () => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
const tally = new Map();
const memory = [];
let [done, wrong] = [0, 0];
const start = performance.now();
await mapPooled([...new Array(total).keys()], 50, async (at) => {
  const name = hundred[(at * 37) % 100];
  const [, right, send] = MIX[name];
  const { status } = (await send().catch((error) => ({ status: error.name === "AbortError" ? 0 : error.code }))) as {
    status;
  };
  if (!right.includes(status)) wrong++;
  const key = `${name}: ${status || "no answer"}`;
  tally.set(key, (tally.get(key) ?? 0) + 1);
  if (++done % Math.ceil(total / 10) === 0) memory.push(residentMiB().toFixed(0));
});
const seconds = (performance.now() - start) / 1000;
await eventually(async () => (await server.ask("/health")).json.jobs.running === 0);

function isOurs(entry) {
  try {
    return Number(entry) !== pid && readFileSync(`/proc/${entry}/environ`, "utf8").includes(`TMPDIR=${server.scratch}`);
  } catch {
    return false;
  }
}
const processes = readdirSync("/proc").filter((entry) => /^\d+$/.test(entry) && isOurs(entry));
for (const [key, count] of [...tally].sort()) console.log(`${String(count).padStart(6)}  ${key}`);
console.log(`${total} requests in ${seconds.toFixed(0)} s, ${wrong} with a wrong status`);
console.log(`Left over: ${server.leftovers().length} folders, ${processes.length} processes`);
console.log(`The server's resident MiB after each tenth: ${memory.join(" ")}`);
process.exitCode = wrong + server.leftovers().length + processes.length > 0 ? 1 : 0;
for (const cleanUp of cleanUps) cleanUp();
