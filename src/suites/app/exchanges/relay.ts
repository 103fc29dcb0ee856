// Hands the chunks of a stream to the app, and knows whether the app was done with it. The writer never waits for the
// app, so a stream that nobody reads still comes to its end and frees its place under the spending limits.

export interface Relay {
  body: AsyncIterable<Uint8Array>;
  push(chunk: Uint8Array): void;
  /** Notes that the protocol's last event has been pushed. An app that has read so far need not read on. */
  markWhole(): void;
  end(): void;
  /** Ends the stream with an error, which the app gets after the chunks before it. */
  fail(error: unknown): void;
  /** Says whether the app has neither read the stream to its end nor hung up. */
  isOpen(): boolean;
  /** Says whether the app is waiting for a chunk. */
  isWaiting(): boolean;
  /** Drops what is unread. An app that reads on gets an error, and never a stream that looks whole. */
  close(): void;
}

export function createRelay(onHangUp?: () => void): Relay {
  let chunks: Uint8Array[] = [];
  let [read, needed] = [0, Number.POSITIVE_INFINITY];
  let ending: { error: unknown } | "clean" | undefined;
  let hasHungUp = false;
  let waiting: (() => void)[] = [];

  function wake(): void {
    const woken = waiting;
    waiting = [];
    for (const resolve of woken) resolve();
  }

  function endWith(how: NonNullable<typeof ending>): void {
    ending ??= how;
    needed = Math.min(needed, chunks.length);
    wake();
  }

  // This is no generator, since a generator's `return` waits for a `next` that may never settle.
  const iterator: AsyncIterator<Uint8Array> = {
    async next() {
      while (!hasHungUp && read >= chunks.length && !ending)
        await new Promise<void>((resolve) => waiting.push(resolve));
      if (!hasHungUp && read < chunks.length) return { done: false, value: chunks[read++] as Uint8Array };
      if (!hasHungUp && typeof ending === "object") throw ending.error;
      return { done: true, value: undefined };
    },
    async return() {
      hasHungUp = true;
      onHangUp?.();
      wake();
      return { done: true, value: undefined };
    },
  };

  const isOpen = (): boolean => !hasHungUp && read < needed;
  return {
    body: { [Symbol.asyncIterator]: () => iterator },
    push(chunk) {
      if (ending) return;
      chunks.push(chunk);
      if (waiting.length > 0) wake();
    },
    markWhole() {
      needed = Math.min(needed, chunks.length);
    },
    end: () => endWith("clean"),
    fail: (error) => endWith({ error }),
    isOpen,
    isWaiting: () => waiting.length > 0,
    close() {
      if (isOpen()) ending = { error: new Error("replaygate: the case has ended, so its stream was closed") };
      chunks = [];
      endWith("clean");
    },
  };
}
