// Listens, puts each request through the guard to its route, and shuts down.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { errorCode } from "../../core/basics/errors.js";
import { ownValue } from "../../core/basics/json.js";
import { reject } from "../../core/basics/validate.js";
import { refuse, STATUSES } from "../refusal.js";
import type { Service } from "../service.js";
import { type Exchange, sendJson } from "./exchange.js";
import { type Access, createGuard } from "./guard.js";
import { routesOf } from "./routes.js";

export interface Listening {
  url: string;
  /** Takes no more requests, and settles when those that it has are answered and their jobs are gone. */
  drain(): Promise<void>;
  /** Hangs up on all of them, which cancels their jobs. */
  drop(): void;
}

/** With the limit on a body's size, these bound the memory that slow clients can hold. */
const MOST_CONNECTIONS = 512;
const RECEIVING = { headersTimeout: 10_000, requestTimeout: 30_000, connectionsCheckingInterval: 2000 };

const HEADERS_OF: Record<string, Record<string, string>> = {
  unauthorized: { "www-authenticate": "Bearer" },
  busy: { "retry-after": "1" },
};

const PREFLIGHT = {
  "access-control-allow-methods": "GET, POST",
  "access-control-allow-headers":
    "authorization, content-type, mcp-protocol-version, mcp-method, mcp-name, mcp-session-id",
};

function answerGarbage(error: Error, socket: Duplex): void {
  const isLate = errorCode(error) === "ERR_HTTP_REQUEST_TIMEOUT";
  const message = isLate
    ? "the request did not arrive in time."
    : "the request is not HTTP, or its headers are too long.";
  const body = JSON.stringify({ error: { code: "bad-request", message } });
  const head = `HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
  if (socket.writable) socket.write(`${head}\r\n\r\n${body}`);
  socket.destroy();
}

/** A response that waits behind another on its connection is not told when that closes. */
function closing({ socket }: IncomingMessage, response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    function close(): void {
      socket.off("close", close);
      resolve();
    }
    response.once("close", close);
    socket.setMaxListeners(0).on("close", close);
  });
}

export async function listen(service: Service, access: Access, port: number): Promise<Listening> {
  const guard = createGuard(access);
  const routes = routesOf(service, access.token !== undefined);
  const open = new Set<Promise<unknown>>();
  let isDraining = false;

  async function route(path: string, exchange: Exchange): Promise<void> {
    const { request, response } = exchange;
    const origin = guard.checkPlace(request.headers);
    if (origin !== undefined) {
      response.setHeader("access-control-allow-origin", origin);
      response.setHeader("access-control-expose-headers", "mcp-session-id, retry-after");
      if (request.method === "OPTIONS") return void response.writeHead(204, PREFLIGHT).end();
    }
    const found = ownValue(routes, path);
    // MCP clients look here for OAuth, and a 401 would make them think that there is some.
    if (!found) refuse("not-found", `there is no such path. There are: ${Object.keys(routes).join(", ")}`, "path");
    if (!found.needsNoToken) guard.checkToken(request.headers);
    if (isDraining) refuse("shutting-down", "the server is shutting down.");
    if (found.method !== (request.method === "HEAD" ? "GET" : request.method)) {
      response.setHeader("allow", found.method);
      refuse("wrong-method", `${path} takes ${found.method}.`, "method");
    }
    await found.handle(exchange);
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [start, hangUp] = [performance.now(), new AbortController()];
    const closed = closing(request, response).then(() => response.writableEnded || hangUp.abort());
    response.setHeader("cache-control", "no-store").setHeader("x-content-type-options", "nosniff");
    const path = (request.url ?? "").split("?")[0] as string;
    try {
      await route(path, { request, response, signal: hangUp.signal });
    } catch (thrown) {
      const error = hangUp.signal.aborted ? undefined : service.explain(thrown);
      if (!error || response.headersSent) response.destroy();
      else sendJson(response, STATUSES[error.code], { error }, HEADERS_OF[error.code]);
    }
    const unread = setTimeout(() => request.socket.destroy(), RECEIVING.requestTimeout);
    await closed;
    clearTimeout(unread);
    const outcome = hangUp.signal.aborted ? "dropped" : response.statusCode;
    // Only our own words: a path or a query could hold a secret.
    const line = `${request.method} ${ownValue(routes, path) ? path : "(unknown path)"} ${outcome}`;
    if (path !== "/health" || outcome !== 200) service.log.tell(`${line} ${Math.round(performance.now() - start)} ms`);
  }

  const server = createServer({ ...RECEIVING, requireHostHeader: false }, (request, response) => {
    const handled: Promise<unknown> = handle(request, response).finally(() => open.delete(handled));
    open.add(handled);
  });
  server.maxConnections = MOST_CONNECTIONS;
  server.on("clientError", answerGarbage);
  const host = access.host.replace(/^\[|\]$/g, "");
  await new Promise<void>((ready, failed) => server.once("error", failed).listen(port, host, ready)).catch((error) =>
    errorCode(error) === "EADDRINUSE"
      ? reject("--port", `${port} is in use. Give another, or 0 for any that is free.`)
      : reject("", `cannot listen on ${access.host}, port ${port} (${errorCode(error)}).`),
  );
  server.on("error", (error) => service.log.tell(`replaygate: cannot take a connection (${errorCode(error)})`));
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async drain() {
      isDraining = true;
      server.close();
      while (open.size > 0) await Promise.all(open);
      server.closeAllConnections();
    },
    drop: () => server.closeAllConnections(),
  };
}
