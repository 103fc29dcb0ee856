// The hook on `node:http` and `node:https`. Every way to make a request ends in the constructor of `ClientRequest`,
// which sets `agent` and then asks that for a socket. A setter there catches them all, with any agent, and needs no TLS.
import type { Agent, ClientRequest, IncomingMessage, RequestOptions } from "node:http";
import type { Answerer } from "../../../formats/model-apis/http.js";
import { current } from "../surroundings.js";
import { connectInMemory } from "./memory-socket.js";
import { isOwnServer } from "./own-servers.js";
import { hostAndPort } from "./refusal.js";
import { serve, upstreamOf } from "./serve.js";

type AnyAgent = Agent & {
  protocol?: string;
  defaultPort?: number;
  keepAlive?: boolean;
  options?: { timeout?: number };
  addRequest(request: ClientRequest, options: RequestOptions): void;
};

const PLAIN = { configurable: true, enumerable: true, writable: true };
/** Only the real server may find a request's headers too long. */
const MAX_HEADER_SIZE = 2 ** 24;

/** The headers as the app spelled them. */
export function sentHeaders({ rawHeaders }: IncomingMessage): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = Object.create(null);
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const [name, value] = rawHeaders.slice(at, at + 2) as [string, string];
    const earlier = headers[name];
    headers[name] = earlier === undefined ? value : [earlier, value].flat();
  }
  return headers;
}

/** Sends a request through the module for its protocol, as some proxy agents read the protocol off the stack. */
export const clientFor = (protocol: string) =>
  protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");

function answerInMemory(
  request: ClientRequest,
  options: RequestOptions,
  agent: AnyAgent | undefined,
  answer: Answerer,
) {
  const origin = `${request.protocol}//${hostAndPort(request.host, options.port)}`;
  const settings = { maxHeaderSize: MAX_HEADER_SIZE, requireHostHeader: false };
  const server = process.getBuiltinModule("node:http").createServer(settings, (incoming, outgoing) => {
    const path = incoming.url as string;
    // A request to a plain proxy has the whole address as its path.
    const address = /^https?:\/\//.test(path) ? path : `${origin}${path.startsWith("/") ? "" : "/"}${path}`;
    const fail = (error: Error) => socket.destroy(error);
    if (!URL.canParse(address)) return fail(Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL" }));
    outgoing.shouldKeepAlive = false;
    const send = (body: Uint8Array, signal: AbortSignal) => {
      const again = { ...options, agent, signal, path, method: incoming.method, headers: sentHeaders(incoming) };
      return upstreamOf(clientFor(request.protocol).request(again), body);
    };
    return serve(incoming, outgoing, { url: new URL(address), answer, send, fail });
  });
  const socket = connectInMemory(server);
  if (request.protocol === "https:") Object.assign(socket, { encrypted: true, authorized: true });
  socket.setTimeout(options.timeout ?? agent?.options?.timeout ?? 0);
  request.onSocket(socket);
}

/** A tunnel, a WebSocket and a Unix socket are left to the guard on sockets. */
const needsSocket = (request: ClientRequest & { socketPath?: string }): boolean =>
  request.method === "CONNECT" || request.hasHeader("upgrade") || Boolean(request.socketPath);

/** The constructor sees a stand-in for the agent until it has asked for a socket. */
function standIn(request: ClientRequest, agent: AnyAgent | undefined, answer: Answerer): void {
  const restore = (value: unknown) => Object.defineProperty(request, "agent", { ...PLAIN, value });
  const { protocol, defaultPort, keepAlive, maxSockets } = agent ?? {};
  const addRequest = (_request: ClientRequest, options: RequestOptions) => {
    restore(agent);
    if (agent === undefined || !isOwnServer(request.host, Number(options.port)))
      return answerInMemory(request, options, agent, answer);
    // A connection to the app's own server belongs to one case, so it must not go into the pool.
    request.shouldKeepAlive = false;
    agent.addRequest(request, options);
  };
  const substitute = { protocol, defaultPort, keepAlive, maxSockets, addRequest };
  const get = () => (needsSocket(request) ? agent : substitute);
  Object.defineProperty(request, "agent", { configurable: true, enumerable: true, get, set: restore });
}

export function hookHttp(): void {
  Object.defineProperty(process.getBuiltinModule("node:http").ClientRequest.prototype, "agent", {
    configurable: true,
    set(this: ClientRequest, agent: AnyAgent | null | undefined) {
      const { answer } = current();
      if (answer === undefined) Object.defineProperty(this, "agent", { ...PLAIN, value: agent });
      else standIn(this, agent ?? undefined, answer);
    },
  });
}
