// The server through which an app in another process reaches its models. It lasts for one run of that app. Each base
// URL is a path on it, behind a random word, so that no other program on this machine can use it.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import type { AddressInfo, Socket } from "node:net";
import type { Answerer, HttpRequest } from "../../../formats/model-apis/http.js";
import { clientFor } from "./http.js";
import { joinHeaders } from "./messages.js";
import { hostAndPort, portOf } from "./refusal.js";
import { serve, upstreamOf } from "./serve.js";

export interface LoopbackOptions {
  answer: Answerer;
  /** Says where a request under the base URL of this name would have gone. Without an address it is refused. */
  locate(name: string, path: string, headers: HttpRequest["headers"]): URL | undefined;
  /** Gives the headers with which a request is forwarded. */
  sign(request: HttpRequest): HttpRequest["headers"];
  /** Hears of a request for any other address, as when the app has this server as its proxy. It is refused. */
  onStray(address: string): void;
}

export interface Loopback {
  origin: string;
  baseUrl(name: string): string;
  /** Hangs up on the app, and waits until the answerer has heard of that. */
  close(): Promise<void>;
}

const HOST = "127.0.0.1";

export async function startLoopback({ answer, locate, sign, onStray }: LoopbackOptions): Promise<Loopback> {
  const word = randomUUID();
  const sockets = new Set<Socket>();

  function handle(incoming: IncomingMessage | Http2ServerRequest, outgoing: ServerResponse | Http2ServerResponse) {
    const refuse = () => Object.assign(outgoing, { statusCode: 400 }).end();
    const asked = URL.canParse(incoming.url as string, origin) ? new URL(incoming.url as string, origin) : undefined;
    const [, given, name = "", ...rest] = asked?.pathname.split("/") ?? [];
    if (asked?.origin !== origin || given !== word) {
      if (asked !== undefined && asked.origin !== origin) onStray(hostAndPort(asked.hostname, portOf(asked)));
      return refuse();
    }
    const { host: _host, ...headers } = joinHeaders(incoming.headers);
    const url = locate(name, `/${rest.join("/")}${asked.search}`, headers);
    if (url === undefined) return refuse();
    const method = incoming.method as string;
    const send = (body: Uint8Array, signal: AbortSignal) => {
      // The app may accept an encoding that this Node cannot undo.
      const signed = { ...sign({ method, url, headers, body }), "accept-encoding": "identity" };
      return upstreamOf(clientFor(url.protocol).request(url, { method, headers: signed, signal }), body);
    };
    return serve(incoming, outgoing, { url, answer, send, fail: (error) => outgoing.destroy(error) });
  }

  const http1 = process.getBuiltinModule("node:http").createServer(handle);
  http1.on("connect", ({ url = "" }, socket: Socket) => {
    socket.on("error", () => {});
    // Some clients tunnel every request through their proxy, even one that is meant for it.
    if (`http://${url}` === origin) return socket.write("HTTP/1.1 200 OK\r\n\r\n") && http1.emit("connection", socket);
    onStray(url);
    return socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
  });

  const front = process.getBuiltinModule("node:net").createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    // The AWS SDK for JavaScript speaks HTTP/2 without asking, and that starts with the word PRI.
    socket.once("readable", () => {
      const first: Buffer | null = socket.read();
      if (first === null) return;
      socket.unshift(first);
      const isHttp2 = first.toString("latin1", 0, 3) === "PRI";
      (isHttp2 ? process.getBuiltinModule("node:http2").createServer(handle) : http1).emit("connection", socket);
    });
  });
  await once(front.listen(0, HOST), "listening");
  const origin = `http://${HOST}:${(front.address() as AddressInfo).port}`;

  return {
    origin,
    baseUrl: (name) => `${origin}/${word}/${name}`,
    async close() {
      front.close();
      await Promise.all([...sockets].map((socket) => new Promise((closed) => socket.destroy().once("close", closed))));
      // The streams of an HTTP/2 session close a turn after its socket.
      await new Promise((turned) => setImmediate(turned));
    },
  };
}
