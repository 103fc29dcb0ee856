// The guards on DNS lookups and on UDP sockets.
import type { Socket } from "node:dgram";
import { syncBuiltinESMExports } from "node:module";
import { current } from "../surroundings.js";
import { hostAndPort, refusalOf } from "./refusal.js";
import { replaceMethod } from "./replace-method.js";

const QUERY = /^(?:lookup|resolve|reverse)/;

let isConnecting = false;

/** Opens a socket that has been allowed. The lookup of its host is no second effect. */
export function withoutLookupGuard<T>(connect: () => T): T {
  isConnecting = true;
  try {
    return connect();
  } finally {
    isConnecting = false;
  }
}

function lookupRefusal(method: string, name: unknown): Error | undefined {
  if (isConnecting || typeof name !== "string" || current().allows === undefined) return undefined;
  // Node looks up the address on which a server listens, and no name server hears of these.
  const isLocal = name === "localhost" || process.getBuiltinModule("node:net").isIP(name) !== 0;
  return method === "lookup" && isLocal ? undefined : refusalOf(name, "ENOTFOUND");
}

export function hookLookups(): void {
  const dns = process.getBuiltinModule("node:dns");
  const guard = (holder: object, fail: (refusal: Error, callback: unknown) => unknown) => {
    for (const method of Object.getOwnPropertyNames(holder).filter((name) => QUERY.test(name))) {
      replaceMethod(holder, method, (_self, args, query) => {
        const refusal = lookupRefusal(method, args[0]);
        return refusal === undefined ? query() : fail(refusal, args.at(-1));
      });
    }
  };
  for (const holder of [dns, dns.Resolver.prototype])
    guard(holder, (refusal, callback) => process.nextTick(callback as () => void, refusal));
  for (const holder of [dns.promises, dns.promises.Resolver.prototype])
    guard(holder, (refusal) => Promise.reject(refusal));
  syncBuiltinESMExports();
}

/** Where a datagram goes. The arguments end with the port, the host and a callback, and a connected socket has none. */
function destinationOf(socket: Socket, args: unknown[]): string {
  try {
    const { address, port } = socket.remoteAddress();
    return hostAndPort(address, port);
  } catch {
    const given = args.filter((each) => typeof each === "string" || typeof each === "number");
    const last = given.at(-1);
    return Number.isNaN(Number(last)) ? hostAndPort(String(last), given.at(-2)) : hostAndPort("localhost", last);
  }
}

export function hookDatagrams(): void {
  for (const name of ["connect", "send"]) {
    replaceMethod(process.getBuiltinModule("node:dgram").Socket.prototype, name, (socket, args, proceed) => {
      if (current().allows === undefined) return proceed();
      const refusal = refusalOf(destinationOf(socket, name === "send" ? args.slice(1) : args));
      if (refusal === undefined) return proceed();
      const callback = args.at(-1);
      return process.nextTick(() =>
        typeof callback === "function" ? callback(refusal) : socket.emit("error", refusal),
      );
    });
  }
}
