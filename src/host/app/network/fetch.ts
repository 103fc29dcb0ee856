// The hook on the global `fetch`. It lasts, so a client that has kept the function still goes through it.
import type { Answerer, HttpReply } from "../../../formats/model-apis/http.js";
import { current, outside } from "../surroundings.js";
import {
  bytesOf,
  decodedRequest,
  eitherSignal,
  hasNoBody,
  isStreamed,
  joinHeaders,
  readerOf,
  splitHeaders,
  withoutEncoding,
} from "./messages.js";
import { isOwnServer } from "./own-servers.js";
import { portOf } from "./refusal.js";

type Input = Parameters<typeof fetch>[0];

/** One call of `fetch`, with its body read. */
interface Call {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: Uint8Array;
  signal: AbortSignal | null | undefined;
  send(signal: AbortSignal): Promise<Response>;
}

function headersOf(headers: Headers): Record<string, string> {
  const plain = Object.fromEntries(headers);
  if ("set-cookie" in plain) plain["set-cookie"] = headers.getSetCookie().join("\n");
  return plain;
}

/** Reads what SDKs send, a POST of text, without the cost of a `Request`. */
function plainCall(real: typeof fetch, url: URL, init: RequestInit, text: string): Call {
  const headers = new Headers(init.headers);
  const given = { ...init, headers };
  return {
    method: "POST",
    url,
    headers: { "content-type": "text/plain;charset=UTF-8", ...headersOf(headers) },
    body: Buffer.from(text),
    signal: init.signal,
    send: (signal) => real(url.href, { ...given, signal }),
  };
}

async function anyCall(real: typeof fetch, url: URL, input: Input, init: RequestInit | undefined): Promise<Call> {
  const request = new Request(input, init);
  const { method, referrer, referrerPolicy } = request;
  const body = request.body && new Uint8Array(await request.arrayBuffer());
  // The headers name the boundary of a form, so the bytes that were read are the ones to send. Some versions of Node
  // can send a blob again after a redirect, and not bytes.
  const given = { ...init, headers: request.headers, referrer, referrerPolicy };
  return {
    method,
    url,
    ...(await decodedRequest(headersOf(request.headers), body ?? new Uint8Array())),
    // A request's own signal stops following the app's once the request has been collected.
    signal: init?.signal ?? (input instanceof Request ? input.signal : undefined),
    send: (signal) => real(request, { ...given, body: body && new Blob([body]), signal }),
  };
}

/** `fetch` has decoded the body. It is not touched before it is read, so the response can still go to the app whole. */
function replyOf(response: Response): HttpReply {
  const head = { status: response.status, headers: withoutEncoding(joinHeaders(headersOf(response.headers))) };
  if (response.body === null) return { ...head, body: new Uint8Array() };
  const iterate = (): AsyncIterator<Uint8Array> => {
    const reader = (response.body as ReadableStream<Uint8Array>).getReader();
    return {
      next: () => reader.read() as Promise<IteratorResult<Uint8Array>>,
      return: () => reader.cancel().then(() => ({ done: true, value: undefined })),
    };
  };
  return { ...head, body: { [Symbol.asyncIterator]: iterate } };
}

function streamOf(body: AsyncIterable<Uint8Array>, signal: Call["signal"]): ReadableStream<Uint8Array> {
  const reader = readerOf(body);
  let abort: () => void;
  let isOpen = true;
  const close = () => {
    isOpen = false;
    signal?.removeEventListener("abort", abort);
    reader.hangUp();
  };
  return new ReadableStream<Uint8Array>(
    {
      start(stream) {
        abort = () => {
          close();
          stream.error(signal?.reason);
        };
        signal?.addEventListener("abort", abort);
      },
      async pull(stream) {
        const chunk = await reader.read().catch((error) => {
          close();
          throw error;
        });
        if (!isOpen) return;
        if (chunk !== undefined) return stream.enqueue(chunk);
        close();
        stream.close();
      },
      cancel: close,
    },
    { highWaterMark: 0 },
  );
}

/** The constructor of a response cannot say where it came from. */
function located(response: Response, url: string, redirected: boolean): Response {
  const clone = () => located(Response.prototype.clone.call(response), url, redirected);
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    redirected: { value: redirected, configurable: true },
    type: { value: "basic", configurable: true },
    clone: { value: clone, configurable: true, writable: true },
  });
}

function responseOf({ status, headers, body }: HttpReply, call: Call): Response {
  const statusText = process.getBuiltinModule("node:http").STATUS_CODES[status] ?? "";
  const pairs = Object.entries(splitHeaders(headers)).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const content = isStreamed(body) ? streamOf(body, call.signal) : body;
  return new Response(hasNoBody(call.method, status) ? null : content, { status, statusText, headers: pairs });
}

async function respond(answer: Answerer, call: Call): Promise<Response> {
  const { method, url, headers, body, signal } = call;
  let forwarded: { response: Response; reply: HttpReply } | undefined;
  let sendError: unknown;
  let upstream: AbortController | undefined;
  const abort = () => upstream?.abort(signal?.reason);
  const forward = async (ended?: AbortSignal) => {
    signal?.throwIfAborted();
    upstream ??= new AbortController();
    const either = eitherSignal(upstream.signal, ended);
    signal?.addEventListener("abort", abort, { once: true });
    try {
      const response = await outside(() => call.send(either));
      forwarded = { response, reply: replyOf(response) };
      return forwarded.reply;
    } catch (error) {
      sendError = error;
      throw error;
    }
  };

  let reply: HttpReply;
  try {
    reply = await answer({ method, url, headers, body }, forward);
    // A reply that was only passed on is the server's own response, and the app's signal still ends it.
    if (reply === forwarded?.reply) return forwarded.response;
    if (isStreamed(reply.body) && hasNoBody(method, reply.status))
      reply = { ...reply, body: await bytesOf(reply.body) };
  } catch (error) {
    signal?.removeEventListener("abort", abort);
    throw error === sendError ? error : new TypeError("fetch failed", { cause: error });
  }
  // From here on the answerer hears of a hang-up through the body, and it decides what becomes of its own request.
  signal?.removeEventListener("abort", abort);
  if (signal?.aborted && isStreamed(reply.body)) readerOf(reply.body).hangUp();
  signal?.throwIfAborted();
  const source = forwarded?.response;
  return located(responseOf(reply, call), source?.url ?? url.href.replace(/#.*/, ""), source?.redirected ?? false);
}

/** The app hears of its abort at once, however long the answerer takes. */
function untilAborted(signal: Call["signal"], start: () => Promise<Response>): Promise<Response> {
  if (!signal) return start();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    start()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

async function intercept(real: typeof fetch, answer: Answerer, input: Input, init?: RequestInit): Promise<Response> {
  const isRequest = input instanceof Request;
  const address = isRequest ? input.url : String(input);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // Node refuses an address with a password, and answers `data:` and `blob:` without the network.
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.username || url.password) return real(input, init);
  if (isOwnServer(url.hostname, portOf(url))) {
    // A connection to the app's own server belongs to one case, so it must not go into the pool.
    const headers = new Headers(init?.headers ?? (isRequest ? input.headers : undefined));
    headers.set("connection", "close");
    return real(input, { ...init, headers });
  }
  const call =
    !isRequest && typeof init?.body === "string" && init.method?.toUpperCase() === "POST"
      ? plainCall(real, url, init, init.body)
      : await anyCall(real, url, input, init);
  return untilAborted(call.signal, () => outside(() => respond(answer, call)));
}

export function hookFetch(): void {
  if (typeof globalThis.fetch !== "function") return;
  globalThis.fetch = new Proxy(globalThis.fetch, {
    apply(real, self, args: Parameters<typeof fetch>) {
      const { answer } = current();
      return answer === undefined ? Reflect.apply(real, self, args) : intercept(real, answer, ...args);
    },
  });
}
