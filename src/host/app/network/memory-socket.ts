// A connection with both ends in this process. Node's own client and server talk over it, so the app meets every
// event of a real request, and no port is opened.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { outside } from "../surroundings.js";

interface End {
  socket: Socket;
  /** `null` ends the stream. `taken` is called once the reader wants more. */
  receive(chunk: Uint8Array | null, taken?: () => void): void;
}

/** Each end hears its events in the context in which it was made, whoever wrote to it. */
function makeEnd(peer: () => End): End {
  const atHome = AsyncLocalStorage.snapshot();
  let waiting: (() => void) | undefined;
  let idle: NodeJS.Timeout | undefined;
  let hasEnded = false;
  const release = () => {
    const taken = waiting;
    waiting = undefined;
    taken?.();
  };
  const stream = new Duplex({
    allowHalfOpen: false,
    read: release,
    write(chunk, _encoding, done) {
      idle?.refresh();
      peer().receive(chunk, () => atHome(done));
    },
    final(done) {
      peer().receive(null);
      done();
    },
    destroy(error, done) {
      clearTimeout(idle);
      peer().receive(null);
      release();
      atHome(done, error);
    },
  });
  const itself = () => stream;
  const socket = Object.assign(stream, {
    connecting: false,
    address: () => ({}),
    ref: itself,
    unref: itself,
    setNoDelay: itself,
    setKeepAlive: itself,
    destroySoon: () => stream.end(() => stream.destroy()),
    setTimeout(milliseconds: number, listener?: () => void) {
      clearTimeout(idle);
      idle = undefined;
      if (milliseconds === 0 || stream.destroyed) return stream;
      idle = atHome(() => setTimeout(() => stream.emit("timeout"), milliseconds).unref());
      return listener === undefined ? stream : stream.once("timeout", listener);
    },
  });
  const take: End["receive"] = (chunk, taken) => {
    if (hasEnded || stream.destroyed) return taken?.();
    hasEnded = chunk === null;
    idle?.refresh();
    waiting = taken;
    if (stream.push(chunk)) release();
  };
  return {
    socket: socket as unknown as Socket,
    // Node's parsers must not be entered again from inside a write.
    receive: (chunk, taken) => atHome(() => process.nextTick(take, chunk, taken)),
  };
}

/** Connects to a server that does not listen, and gives the client's end. The server runs outside any surroundings. */
export function connectInMemory(server: NodeJS.EventEmitter): Socket {
  const client: End = makeEnd(() => accepted);
  const accepted: End = outside(() => makeEnd(() => client));
  outside(() => server.emit("connection", accepted.socket));
  return client.socket;
}
