// Answers one request that has arrived at a server of ours, whether it speaks HTTP/1 or HTTP/2, in memory or on
// loopback.
import type { ClientRequest } from "node:http";
import type { Readable } from "node:stream";
import type { Answerer, HttpReply } from "../../../formats/model-apis/http.js";
import { outside } from "../surroundings.js";
import {
  bytesOf,
  chunksOf,
  decodedRequest,
  decodersOf,
  eitherSignal,
  hasNoBody,
  isStreamed,
  joinHeaders,
  readerOf,
  splitHeaders,
  type WireHeaders,
  withoutEncoding,
} from "./messages.js";

/** The real server's response, as it came. */
export interface Upstream {
  status: number;
  headers: WireHeaders;
  body: Readable;
}

export interface Route {
  /** Where the app meant the request to go. */
  url: URL;
  answer: Answerer;
  /** Sends the app's own bytes there. */
  send(body: Uint8Array, signal: AbortSignal): Promise<Upstream>;
  /** Gives the app an error in place of a response. */
  fail(error: Error): void;
}

interface Incoming extends AsyncIterable<Uint8Array> {
  method?: string | undefined;
  headers: WireHeaders;
}

interface Outgoing {
  sendDate: boolean;
  readonly headersSent: boolean;
  writeHead(status: number, headers: WireHeaders): unknown;
  flushHeaders?(): void;
  write(chunk: Uint8Array, done: () => void): unknown;
  end(): unknown;
  destroy(error: Error): unknown;
  once(event: "close", listener: () => void): unknown;
}

/** Sends the body of an HTTP/1 request, and waits for the head of the response. */
export const upstreamOf = (request: ClientRequest, body: Uint8Array): Promise<Upstream> =>
  new Promise((resolve, reject) => {
    request.on("error", reject);
    request.on("close", () => reject(Object.assign(new Error("socket hang up"), { code: "ECONNRESET" })));
    request.on("response", (response) => {
      resolve({ status: response.statusCode as number, headers: response.headers, body: response });
    });
    request.end(body.length > 0 ? body : undefined);
  });

const asItCame = ({ status, headers, body }: Upstream): HttpReply => ({
  status,
  headers: joinHeaders(headers),
  body: chunksOf(body),
});

function decoded(upstream: Upstream, method: string): HttpReply {
  const reply = asItCame(upstream);
  const decoders = hasNoBody(method, reply.status) ? [] : decodersOf(reply.headers);
  if (decoders === undefined) return reply;
  return { status: reply.status, headers: withoutEncoding(reply.headers), body: chunksOf(upstream.body, decoders) };
}

/** It asks for a chunk only once the last one has gone out. */
async function deliver({ status, headers, body }: HttpReply, outgoing: Outgoing): Promise<void> {
  const reader = isStreamed(body) ? readerOf(body) : undefined;
  let written = () => {};
  outgoing.once("close", () => {
    reader?.hangUp();
    written();
  });
  const write = (chunk: Uint8Array) =>
    new Promise<void>((resolve) => {
      written = resolve;
      outgoing.write(chunk, resolve);
    });
  outgoing.sendDate = false;
  outgoing.writeHead(status, splitHeaders(headers));
  outgoing.flushHeaders?.();
  if (!isStreamed(body) && body.length > 0) await write(body);
  for (let chunk = await reader?.read(); chunk !== undefined; chunk = await reader?.read()) await write(chunk);
  outgoing.end();
}

export async function serve(incoming: Incoming, outgoing: Outgoing, route: Route): Promise<void> {
  const method = incoming.method as string;
  const gone = new AbortController();
  let isAnswered = false;
  // Once there is a reply, the answerer hears of a hang-up through its body.
  outgoing.once("close", () => isAnswered || gone.abort());
  try {
    const bytes = await bytesOf(incoming);
    let forwarded: { upstream: Upstream; reply: HttpReply } | undefined;
    const forward = async (ended?: AbortSignal) => {
      const signal = eitherSignal(gone.signal, ended);
      signal.throwIfAborted();
      const upstream = await outside(() => route.send(bytes, signal));
      forwarded = { upstream, reply: decoded(upstream, method) };
      return forwarded.reply;
    };
    const request = { method, url: route.url, ...(await decodedRequest(joinHeaders(incoming.headers), bytes)) };
    let reply = await outside(() => route.answer(request, forward));
    // A reply that was only passed on keeps its encoding and its length, which the app may check.
    if (reply === forwarded?.reply) reply = asItCame(forwarded.upstream);
    if (isStreamed(reply.body) && hasNoBody(method, reply.status))
      reply = { ...reply, body: await bytesOf(reply.body) };
    isAnswered = true;
    if (!gone.signal.aborted) await deliver(reply, outgoing);
    else if (isStreamed(reply.body)) readerOf(reply.body).hangUp();
  } catch (error) {
    // HTTP/2 would send an abort as a cancellation, which its client takes for the end of the body.
    if (outgoing.headersSent) outgoing.destroy(new Error("The reply broke off.", { cause: error }));
    else if (!gone.signal.aborted) route.fail(error as Error);
  }
}
