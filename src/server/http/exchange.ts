// One HTTP request and its response.
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { readMessage, refuseSize } from "../message.js";
import { refuse } from "../refusal.js";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Fires when the client hangs up before its answer. */
  signal: AbortSignal;
}

export function send(
  response: ServerResponse,
  status: number,
  type: string,
  body: string,
  headers: OutgoingHttpHeaders = {},
): void {
  const described = { "content-type": `${type}; charset=utf-8`, "content-length": Buffer.byteLength(body) };
  response.writeHead(status, { ...described, ...headers }).end(body);
}

export function sendJson(
  response: ServerResponse,
  status: number,
  value: unknown,
  headers?: OutgoingHttpHeaders,
): void {
  send(response, status, "application/json", `${JSON.stringify(value)}\n`, headers);
}

/** A page on another site can post any other type without the browser asking first. */
function checkType({ headers }: IncomingMessage): void {
  if (!/^application\/json\s*(?:;|$)/i.test(headers["content-type"] ?? ""))
    refuse("not-json", "Content-Type must be application/json.", "Content-Type");
  if ((headers["content-encoding"] ?? "identity") !== "identity")
    refuse("not-json", "the body must not be compressed.", "Content-Encoding");
}

/** What lies past the limit is read and dropped, so that a client that is still sending gets the answer. */
export async function jsonBody({ request, signal }: Exchange, most: number): Promise<unknown> {
  checkType(request);
  if (Number(request.headers["content-length"]) > most) refuseSize(most);
  const bytes = await new Promise<Buffer | undefined>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= most) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  return readMessage(bytes ?? refuseSize(most));
}
