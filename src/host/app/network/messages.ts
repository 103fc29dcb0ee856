// Turns the headers and the bodies that travel on the wire into those of an `HttpRequest` or an `HttpReply`, and back.
import type { Readable, Transform } from "node:stream";
import type { HttpReply } from "../../../formats/model-apis/http.js";
import { outside } from "../surroundings.js";

export type WireHeaders = Record<string, string | string[] | number | undefined>;

/** These describe one connection, and not the message. */
const HOP_HEADER = /^(?::|connection$|keep-alive$|proxy-connection$|transfer-encoding$)/;

/** Cookies cannot be joined with commas, so each has a line of its own. */
export function joinHeaders(wire: WireHeaders): Record<string, string> {
  const kept = Object.entries(wire).filter(([name, value]) => value !== undefined && !HOP_HEADER.test(name));
  return Object.fromEntries(
    kept.map(([name, value]) => [name, [value].flat().join(name === "set-cookie" ? "\n" : ", ")]),
  );
}

export const splitHeaders = (headers: Record<string, string>): Record<string, string | string[]> =>
  headers["set-cookie"] === undefined ? headers : { ...headers, "set-cookie": headers["set-cookie"].split("\n") };

export function withoutEncoding(headers: Record<string, string>): Record<string, string> {
  const { "content-encoding": _encoding, "content-length": _length, ...rest } = headers;
  return rest;
}

export const hasNoBody = (method: string, status: number): boolean =>
  method === "HEAD" || status === 204 || status === 205 || status === 304;

const DECODERS = new Map([
  ["gzip", "createUnzip"],
  ["x-gzip", "createUnzip"],
  ["deflate", "createUnzip"],
  ["br", "createBrotliDecompress"],
  ["zstd", "createZstdDecompress"],
]);

/** Gives what undoes a message's encodings, in order. It gives nothing if this Node cannot undo one of them. */
export function decodersOf(headers: Record<string, string>): (() => Transform)[] | undefined {
  const codings = headers["content-encoding"]?.toLowerCase().match(/[^\s,]+/g) ?? [];
  const decoders = codings
    .filter((coding) => coding !== "identity")
    .map((coding) => Reflect.get(process.getBuiltinModule("node:zlib"), DECODERS.get(coding) ?? ""));
  return decoders.includes(undefined) ? undefined : decoders.reverse();
}

/** Reads a stream through its decoders, on demand. Unlike a generator, it can be ended while it waits for a chunk. */
export function chunksOf(source: Readable, decoders: (() => Transform)[] = []): AsyncIterableIterator<Uint8Array> {
  const { pipeline } = process.getBuiltinModule("node:stream");
  // An error reaches the reader through the last stream.
  const decode = (stream: Readable, decoder: () => Transform): Readable => pipeline(stream, decoder(), () => {});
  let chunks: AsyncIterator<Uint8Array> | undefined;
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next() {
      chunks ??= decoders.reduce(decode, source)[Symbol.asyncIterator]();
      return chunks.next();
    },
    async return() {
      source.destroy();
      return { done: true, value: undefined };
    },
  };
}

export async function bytesOf(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

/** A request that cannot be decoded stays as it is, for its server to refuse. */
export async function decodedRequest(headers: Record<string, string>, body: Uint8Array) {
  const decoders = decodersOf(headers);
  if (!decoders?.length) return { headers, body };
  return bytesOf(chunksOf(process.getBuiltinModule("node:stream").Readable.from([body]), decoders)).then(
    (decoded) => ({ headers: withoutEncoding(headers), body: decoded }),
    () => ({ headers, body }),
  );
}

export const isStreamed = (body: HttpReply["body"]): body is AsyncIterable<Uint8Array> => Symbol.asyncIterator in body;

/** Reads a streamed reply for the app. The answerer's code runs outside the app's surroundings. */
export function readerOf(body: AsyncIterable<Uint8Array>) {
  const chunks = outside(() => body[Symbol.asyncIterator]());
  let isOver = false;
  return {
    /** Gives nothing at the end. */
    async read(): Promise<Uint8Array | undefined> {
      if (isOver) return undefined;
      try {
        const step = await outside(() => chunks.next());
        isOver ||= step.done === true;
        return isOver ? undefined : step.value;
      } catch (error) {
        isOver = true;
        throw error;
      }
    },
    /** The app has gone, so nobody is left to hear of an error. */
    hangUp(): void {
      if (!isOver) outside(async () => chunks.return?.()).catch(() => {});
      isOver = true;
    },
  };
}

/** Makes a signal that aborts with the first of these. `AbortSignal.any` can lose its sources to the collector. */
export function eitherSignal(...signals: (AbortSignal | null | undefined)[]): AbortSignal {
  const either = new AbortController();
  for (const signal of signals) {
    if (signal?.aborted) either.abort(signal.reason);
    else signal?.addEventListener("abort", () => either.abort(signal.reason), { once: true });
  }
  return either.signal;
}
