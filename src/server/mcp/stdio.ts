// MCP over a pair of streams: one message a line.
import { setMaxListeners } from "node:events";
import { readMessage, refuseSize } from "../message.js";
import type { Service } from "../service.js";
import { createMcp } from "./protocol.js";
import { CODES, failure, type Reply, rpcMessage } from "./rpc.js";

const NEWLINE = 0x0a;

/** Gives nothing in place of a line that is too long, and never holds more than `most` bytes of one. */
async function* linesOf(input: AsyncIterable<Buffer>, most: number): AsyncGenerator<Buffer | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  const whole = (): Buffer | undefined => (size > most ? undefined : Buffer.concat(pieces));
  for await (let chunk of input) {
    for (;;) {
      const end = chunk.indexOf(NEWLINE);
      size += end < 0 ? chunk.length : end;
      if (size <= most) pieces.push(end < 0 ? chunk : chunk.subarray(0, end));
      if (end < 0) break;
      yield whole();
      [pieces, size, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
  }
  if (size > 0) yield whole();
}

export interface Streams {
  input: AsyncIterable<Buffer>;
  write(line: string): void;
}

/** Ends when the input has ended and every request has its answer, or when `signal` has cancelled them. */
export async function serveStreams(service: Service, { input, write }: Streams, signal: AbortSignal): Promise<void> {
  const mcp = createMcp(service);
  const { bytes } = service.settings.limits;
  const notify = (message: object): void => write(`${JSON.stringify(message)}\n`);
  const pending = new Set<Promise<unknown>>();
  setMaxListeners(0, signal);

  async function answer(line: Buffer | undefined): Promise<Reply | undefined> {
    let value: unknown;
    try {
      value = readMessage(line ?? refuseSize(bytes));
    } catch (error) {
      const { code, message } = service.explain(error);
      return failure(undefined, code === "too-large" ? CODES.request : CODES.parse, message);
    }
    const message = rpcMessage(value);
    return message && "method" in message ? mcp(message, { client: "stdio", signal, notify }) : message;
  }

  async function read(): Promise<void> {
    for await (const line of linesOf(input, bytes)) {
      if (line && line.length < 80 && line.toString().trim() === "") continue;
      const answered: Promise<unknown> = answer(line)
        .then((reply) => reply && notify(reply))
        .finally(() => pending.delete(answered));
      pending.add(answered);
    }
  }

  await Promise.race([read(), new Promise((stopped) => signal.addEventListener("abort", stopped))]);
  await Promise.all(pending);
}
