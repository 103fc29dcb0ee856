// The hook on `node:http2`. Cases share a session, so each request looks up its own surroundings. A session that is
// opened inside a case has its other end in memory, and a real one is opened only for a request that must go out.
import { AsyncResource } from "node:async_hooks";
import type * as Http2 from "node:http2";
import { syncBuiltinESMExports } from "node:module";
import type { Answerer } from "../../../formats/model-apis/http.js";
import { current, outside } from "../surroundings.js";
import { connectInMemory } from "./memory-socket.js";
import { isOwnServer } from "./own-servers.js";
import { hostAndPort, portOf, refusalOf } from "./refusal.js";
import { replaceMethod } from "./replace-method.js";
import { type Route, serve, type Upstream } from "./serve.js";

type Session = Http2.ClientHttp2Session;
type Stream = Http2.ClientHttp2Stream;
type RequestArgs = [headers?: Http2.OutgoingHttpHeaders, options?: Http2.ClientSessionRequestOptions];
type Options = Http2.SecureClientSessionOptions;

/** This header tells our server which of the session's requests has arrived. */
const TAG = "x-replaygate-request";
/** These protocols talk both ways at once or end in trailers, which a request and a reply cannot hold. */
const CONVERSATION = /^application\/(?:grpc|connect\+|vnd\.amazon\.eventstream)/;

const isConversation = (headers: Http2.OutgoingHttpHeaders = {}): boolean =>
  Array.isArray(headers) ||
  headers[":method"] === "CONNECT" ||
  Object.entries(headers).some(([name, value]) => /^content-type$/i.test(name) && CONVERSATION.test(String(value)));

const upstreamOf = (stream: Stream, body: Uint8Array): Promise<Upstream> =>
  new Promise((resolve, reject) => {
    stream.on("error", reject);
    stream.on("close", () => reject(Object.assign(new Error("socket hang up"), { code: "ECONNRESET" })));
    stream.on("response", (headers) => resolve({ status: headers[":status"] as number, headers, body: stream }));
    if (!stream.writableEnded) stream.end(body);
  });

/** Makes one request on a connection of its own. An error of the session reaches the stream too. */
function requestAlone(session: Session, args: RequestArgs): Stream {
  session.on("error", () => {});
  return session.request(...args).on("close", () => session.close());
}

/** Opens a session with a server in memory. `request` hands a request to an answerer, which can `send` it on. */
function memorySession(connect: typeof Http2.connect, url: URL, send: (args: RequestArgs) => Stream) {
  const routes = new Map<string, Route>();
  let count = 0;
  const server = process.getBuiltinModule("node:http2").createServer((incoming, outgoing) => {
    const route = routes.get(incoming.headers[TAG] as string);
    delete incoming.headers[TAG];
    if (route !== undefined) serve(incoming, outgoing, route);
  });
  const session = connect(url, { createConnection: () => connectInMemory(server) });
  const open = session.request.bind(session);
  const request = ([headers, options]: RequestArgs, answer: Answerer): Stream => {
    const tag = String(count++);
    const target = new URL(`${url.origin}${headers?.[":path"] ?? "/"}`);
    const stream = open({ ...headers, [TAG]: tag }, options);
    // The app's listeners must run in this case, and not in the one that opened the session.
    stream.emit = AsyncResource.bind(stream.emit);
    routes.set(tag, {
      url: target,
      answer,
      send: (body, signal) => upstreamOf(send([headers, { ...options, signal }]), body),
      fail: (error) => stream.destroy(error),
    });
    return stream.on("close", () => routes.delete(tag));
  };
  return { session, request };
}

function openInMemory(connect: typeof Http2.connect, url: URL, options: Options | undefined): Session {
  const send = (args: RequestArgs) => requestAlone(connect(url, options), args);
  const { session, request } = memorySession(connect, url, send);
  replaceMethod<Session, RequestArgs>(session, "request", (_session, args) => {
    const { answer } = current();
    return answer === undefined || isConversation(args[0]) ? send(args) : request(args, answer);
  });
  return session;
}

/** Node writes a session's frames past `socket.write`, so the guard on sockets would not see them. */
function watchReal(connect: typeof Http2.connect, url: URL, session: Session, isAnswerable: boolean): Session {
  const owner = isOwnServer(url.hostname, portOf(url)) ? current() : undefined;
  replaceMethod<Session, RequestArgs>(session, "request", (_session, args, request) => {
    const { answer } = current();
    if (answer !== undefined && isAnswerable && !isConversation(args[0])) {
      const memory = memorySession(connect, url, (given) => request(given) as Stream);
      memory.session.on("error", () => {});
      return memory.request(args, answer).on("close", () => outside(() => memory.session.close()));
    }
    const refusal = owner === current() ? undefined : refusalOf(hostAndPort(url.hostname, portOf(url)));
    if (refusal !== undefined) throw refusal;
    return request();
  });
  return session;
}

function hookConnect(): void {
  const http2 = process.getBuiltinModule("node:http2");
  const { connect } = http2;
  const hooked = (authority: string | URL, ...rest: unknown[]): Session => {
    const real = () => Reflect.apply(connect, http2, [authority, ...rest]) as Session;
    const options = rest.find((each) => typeof each === "object" && each !== null) as Options | undefined;
    const listener = rest.find((each) => typeof each === "function") as (() => void) | undefined;
    const url = addressOf(authority);
    if (url === undefined) return real();
    // A caller that brings its own socket, as undici and gRPC do, has been seen by the guard on sockets.
    const isAnswerable = options?.createConnection === undefined && !isOwnServer(url.hostname, portOf(url));
    if (!isAnswerable || current().answer === undefined) return watchReal(connect, url, real(), isAnswerable);
    const session = openInMemory(connect, url, options);
    return listener === undefined ? session : session.once("connect", listener);
  };
  const promised = (authority: string | URL, options?: Options) =>
    new Promise((resolve, reject) => hooked(authority, options, resolve).once("error", reject));
  Object.assign(http2, { connect: Object.assign(hooked, { [Symbol.for("nodejs.util.promisify.custom")]: promised }) });
  syncBuiltinESMExports();
}

/** Node takes an address as text, as a URL, or as an object with a URL's fields. */
function addressOf(authority: string | Partial<URL> | undefined): URL | undefined {
  const { protocol = "https:", hostname, host, port } = typeof authority === "object" ? { ...authority } : ({} as URL);
  const named = hostname ?? host;
  const text = named === undefined ? String(authority) : `${protocol}//${named}${port ? `:${port}` : ""}`;
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * `node:http2` brings in TLS, and few apps use it, so it is hooked only when it loads. Node has no event for that, but
 * it adds each built-in module to a list before anyone gets the exports, and an array's prototype hears of a new index.
 */
export function hookHttp2(): void {
  const entry = "NativeModule http2";
  const loaded = (process as { moduleLoadList?: string[] }).moduleLoadList;
  // A test runner's sandbox has only a copy of the list, in a `process` of its own.
  const isLive = loaded !== undefined && process === process.getBuiltinModule("node:process");
  if (!isLive || loaded.includes(entry)) {
    hookConnect();
    return;
  }
  const before = Object.getPrototypeOf(loaded);
  const set = (target: object, index: string | symbol, value: unknown, list: object) => {
    const isSet = Reflect.set(target, index, value, list);
    if (value === entry) outside(hookConnect);
    return isSet;
  };
  Object.setPrototypeOf(loaded, new Proxy(before, { set }));
}
