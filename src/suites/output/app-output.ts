// Turns an external app's input into text, and the bytes that it prints or sends back into text again.
import { inOwnOrder } from "../../assertions/placeholders.js";
import { CallError } from "../../core/basics/errors.js";
import { LARGEST_OUTPUT, TOO_LONG } from "../../formats/responses/read-stream.js";

export const inputAsText = (input: unknown): string =>
  typeof input === "string" ? input : input === undefined ? "" : inOwnOrder(input);

export interface ByteCollector {
  /** Adds a chunk. It throws past the size limit, so that an endless output cannot fill the memory. */
  add(bytes: Uint8Array): void;
  /** Decodes the bytes. It throws for any other encoding, in which an assertion would miss a forbidden word. */
  text(charset?: string): string;
}

export function byteCollector(): ByteCollector {
  const chunks: Uint8Array[] = [];
  let size = 0;
  return {
    add(bytes) {
      size += bytes.length;
      if (size > LARGEST_OUTPUT) throw new CallError(TOO_LONG);
      chunks.push(bytes);
    },
    text(charset = "UTF-8") {
      try {
        return new TextDecoder(charset, { fatal: true }).decode(Buffer.concat(chunks));
      } catch {
        throw new CallError(`the output is not text in ${charset}`, "malformed");
      }
    },
  };
}
