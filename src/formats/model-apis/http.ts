// An HTTP request and its reply, in one form for `fetch`, `node:http(s)`, `node:http2` and the loopback server.

export interface HttpRequest {
  method: string;
  url: URL;
  /** The names are in lower case. */
  headers: Record<string, string>;
  /** The whole body, with any content encoding undone. */
  body: Uint8Array;
}

export interface HttpReply {
  status: number;
  /** The names are in lower case. There is no header for the encoding or the length, as the body is decoded. */
  headers: Record<string, string>;
  /** The reader calls `return` on the iterator when the app hangs up before the end. */
  body: Uint8Array | AsyncIterable<Uint8Array>;
}

/** Answers a request of the app. `forward` sends it where the app meant it to go, and its signal can end that. */
export type Answerer = (
  request: HttpRequest,
  forward: (signal?: AbortSignal) => Promise<HttpReply>,
) => Promise<HttpReply>;
