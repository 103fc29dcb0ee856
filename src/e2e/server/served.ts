// The built servers, started on a project, with a temporary folder of their own.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { running } from "../support/running.js";
import { CART, CART_TEST } from "../support/small-library.js";

export const CART_REQUEST = {
  pairs: [{ codeFileName: "src/cart.js", sourceCode: CART, testFileName: "test/cart.test.js", testCode: CART_TEST }],
  files: { "src/money.js": "export const round = (n) => Math.round(n);\n" },
};

export const MODERN_META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

export async function eventually(isSo) {
  for (let tries = 0; !(await isSo()); tries++) {
    if (tries > 2400) throw new Error(`it never came to ${isSo}`);
    await setTimeout(25);
  }
}

function started(t, p, words) {
  const scratch = p.path("../scratch");
  mkdirSync(scratch, { recursive: true });
  p.env = { ...p.env, TMPDIR: scratch };
  return { ...running(t, p, words), leftovers: () => readdirSync(scratch) };
}

/** Not fetch, which will not send a Host of our choice. An object is sent as JSON. */
export function ask(url, body = undefined, options = {}) {
  const headers = { ...(body !== undefined && { "content-type": "application/json" }), ...options.headers };
  return new Promise((resolve, reject) => {
    const sent = request(url, { method: body === undefined ? "GET" : "POST", agent: false, ...options, headers });
    sent.on("error", reject).on("response", (response) =>
      response.toArray().then((chunks) => {
        const text = Buffer.concat(chunks).toString();
        const json = text && /json/.test(response.headers["content-type"] ?? "") ? JSON.parse(text) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, text, json });
      }, reject),
    );
    sent.end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  });
}

export async function served(t, p, flags = "") {
  const server = started(t, p, `serve --port 0 ${flags}`.trim().split(" "));
  const [url] = /http:\S+/.exec(await server.until(/Listening on \S+\n/));
  return { ...server, url, ask: (path, body = undefined, options = {}) => ask(url + path, body, options) };
}

/** `replaygate mcp`. Every line of its standard output is parsed, and kept in `received`. */
export function mcpServer(t, p, flags = "") {
  const server = started(t, p, `mcp ${flags}`.trim().split(" "));
  const received = [];
  createInterface(server.child.stdout).on("line", (line) => received.push(JSON.parse(line)));
  const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let last = 0;
  async function rpc(method, params = {}) {
    const id = ++last;
    send({ id, method, params });
    await eventually(() => received.some((each) => each.id === id));
    return received.find((each) => each.id === id);
  }
  const call = async (name, args = {}) => (await rpc("tools/call", { name, arguments: args })).result.structuredContent;
  return { ...server, received, send, rpc, call };
}

/** An ended process that nobody has waited for yet does not count. */
export function isAlive(pid) {
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}
