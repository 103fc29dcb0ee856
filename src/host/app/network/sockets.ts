// The guard on TCP, TLS and Unix sockets. It asks when one is opened, and again at each write, because a pool hands
// one case the connection that was opened before it.
import type { Socket } from "node:net";
import { current } from "../surroundings.js";
import { withoutLookupGuard } from "./dns-and-udp.js";
import { addOwnClient, ownerOf, ownPort } from "./own-servers.js";
import { hostAndPort, refusalOf } from "./refusal.js";
import { replaceMethod } from "./replace-method.js";

/** tsx tells its parent process of each file that it loads through this pipe. */
const LOADER_PIPE = /[\\/]tsx-[^\\/]+[\\/]\d+\.pipe$/;

interface Target {
  path?: string | null | undefined;
  host?: string | undefined;
  port?: unknown;
}

/** Reads the forms of `socket.connect`. Node's own `net.connect` passes its arguments as one array. */
function targetOf([first, second]: unknown[]): Target {
  if (Array.isArray(first)) return targetOf(first);
  if (typeof first === "object" && first !== null) return first;
  if (typeof first === "string" && !(Number(first) >= 0)) return { path: first };
  return { port: first, host: typeof second === "string" ? second : undefined };
}

/** Gives the same arguments with another port. Node marks its array with a symbol, which the copy must keep. */
function withPort([first, ...rest]: unknown[], port: number): unknown[] {
  if (Array.isArray(first)) return [Object.assign([], first, withPort(first, port)), ...rest];
  return [typeof first === "object" ? { ...first, port } : port, ...rest];
}

export function hookSockets(): void {
  const { prototype } = process.getBuiltinModule("node:net").Socket;
  const addresses = new WeakMap<Socket, string>();

  /** A standard stream and a pipe to a child process have no address. */
  function guardedAddress(socket: Socket & { _parent?: Socket | null; _isStdio?: boolean }): string | undefined {
    // A TLS socket that was laid over another one has that as its parent.
    const plain = socket._parent ?? socket;
    if (socket._isStdio || ownerOf(plain) === current()) return undefined;
    return addresses.get(plain) ?? (socket.remoteAddress && hostAndPort(socket.remoteAddress, socket.remotePort));
  }

  replaceMethod(prototype, "connect", (socket, args, connect) => {
    const { path, host, port } = targetOf(args);
    if (path ? LOADER_PIPE.test(path) : port === undefined) return connect();
    const address = path || hostAndPort(String(host || "localhost"), port);
    addresses.set(socket, address);
    const own = path ? undefined : ownPort(String(host || "localhost"), Number(port));
    if (own !== undefined) {
      addOwnClient(socket);
      return connect(own === Number(port) ? args : withPort(args, own));
    }
    const refusal = refusalOf(address);
    if (refusal === undefined) return withoutLookupGuard(connect);
    // The caller adds its listeners after this call, and Node holds back what it writes to a socket that is connecting.
    Object.assign(socket, { connecting: true });
    process.nextTick(() => socket.destroy(refusal));
    return socket;
  });

  for (const name of ["write", "end"]) {
    replaceMethod(prototype, name, (socket, [data], proceed) => {
      if (current().allows === undefined || data == null || typeof data === "function") return proceed();
      const address = guardedAddress(socket);
      const refusal = address ? refusalOf(address) : undefined;
      if (refusal !== undefined) socket.destroy(refusal);
      return proceed();
    });
  }
}
