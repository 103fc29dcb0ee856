// Copies a live reply on its way to the app.
import type { ModelRequest } from "../../../formats/model-apis/apis.js";
import { joinBytes } from "../../../formats/model-apis/bytes.js";
import type { HttpReply } from "../../../formats/model-apis/http.js";
import { type Body, decodeBody, eventRole } from "../../../formats/model-apis/reply.js";
import { FRAMINGS, type Framing, type StreamEvent } from "../../../formats/model-apis/streams.js";
import { createRelay, type Relay } from "./relay.js";

export async function wholeBody({ body }: HttpReply): Promise<Uint8Array> {
  if (ArrayBuffer.isView(body)) return body;
  const chunks: Uint8Array[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return joinBytes(chunks);
}

export const isAbort = (error: unknown): boolean => (error as Error | undefined)?.name === "AbortError";

/** `cut` means that the app hung up first, and `broken` that the stream stopped by itself before its end. */
export type Ending = "whole" | "cut" | "broken";

export interface StreamCopy {
  framing: Framing;
  /** A service has no protocol that is known, so its stream is whole when it closes. */
  model: ModelRequest | undefined;
  /** Ends the live request. */
  abort(): void;
  /** It is called once, as soon as the stream is over. */
  onEnd(ending: Ending, body: Body): void;
}

/** Reads a stream as fast as it comes, and passes each chunk on at once. */
export function copyStream(reply: HttpReply, { framing, model, abort, onEnd }: StreamCopy): Relay {
  const read = FRAMINGS[framing].reader();
  const chunks: Uint8Array[] = [];
  const events: StreamEvent[] = [];
  let [isOver, mayEnd, isClosed] = [false, false, false];

  function end(ending: Ending): void {
    if (isOver) return;
    isOver = true;
    if (ending === "whole") relay.markWhole();
    onEnd(ending, model ? { framing, events } : decodeBody(joinBytes(chunks), false));
  }

  const relay = createRelay(() => {
    end(mayEnd ? "whole" : "cut");
    if (!isClosed) abort();
  });

  function take(chunk: Uint8Array | undefined): void {
    if (chunk && !model) chunks.push(chunk);
    if (isOver || !model) return;
    for (const event of read(chunk)) {
      if (isOver) return;
      const role = eventRole(model, event, framing);
      events.push(event);
      mayEnd ||= role === "may-end";
      if (role === "last" || role === "error") end(role === "last" ? "whole" : "broken");
    }
  }

  async function pump(): Promise<void> {
    for await (const chunk of ArrayBuffer.isView(reply.body) ? [reply.body] : reply.body) {
      relay.push(chunk);
      take(chunk);
    }
    isClosed = true;
    take(undefined);
    end(!model || mayEnd ? "whole" : "broken");
    relay.end();
  }

  pump().catch((error) => {
    isClosed = true;
    // A connection that drops after the last event has lost nothing.
    if (isOver) return relay.end();
    // An app that aborts its request ends the live stream too, and that may be heard of first.
    end(!isAbort(error) ? "broken" : mayEnd ? "whole" : "cut");
    relay.fail(error);
  });
  return {
    ...relay,
    close() {
      relay.close();
      if (!isClosed) abort();
    },
  };
}
