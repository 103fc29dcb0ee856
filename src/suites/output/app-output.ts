// The bytes that a command prints or an endpoint sends.
import { inOwnOrder } from "../../assertions/templates.js";
import { CallError } from "../../core/basics/errors.js";
import { LARGEST_OUTPUT, TOO_LONG } from "./case.js";

export const inputAsText = (input: unknown): string =>
  typeof input === "string" ? input : input === undefined ? "" : inOwnOrder(input);

export interface Collector {
  /** Throws past the limit, so that an endless output cannot fill the memory. */
  add(bytes: Uint8Array): void;
  /** Throws for bytes of another encoding, in which a forbidden word would go unseen. */
  text(charset?: string): string;
}

export function collector(): Collector {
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
