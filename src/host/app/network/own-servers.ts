// A server that the app starts in this process, as supertest does, is a part of the app. A request to it is neither
// recorded nor refused, and its handlers run in the surroundings of the case that connected.
import type { Server, Socket } from "node:net";
import { current, type Surroundings, within } from "../surroundings.js";
import { replaceMethod } from "./replace-method.js";

const LOOPBACK = new Set(["localhost", "127.0.0.1", "::1", "0.0.0.0", "::"]);

const servers = new Set<Server>();
const clients = new Set<Socket>();
/** Both ends of a connection to such a server belong to the surroundings in which it was opened. */
const owners = new WeakMap<Socket, Surroundings>();

export const ownerOf = (socket: Socket): Surroundings | undefined => owners.get(socket);

/** The port that each server asked for, in a process that gives it a free one in its place. */
let askedPorts: WeakMap<Server, number> | undefined;

/** The live app in `record` holds the ports that its servers ask for, so a second process must use others. */
export function moveOwnServers(): void {
  askedPorts ??= new WeakMap();
}

/** Gives the arguments of `listen` with a free port in place of a fixed one. */
function withFreePort(server: Server, args: unknown[]): unknown[] {
  const [first, ...rest] = args;
  const options = typeof first === "object" && first !== null ? (first as { port?: unknown }) : undefined;
  const port = Number(options ? options.port : first);
  askedPorts?.set(server, port);
  return askedPorts && port > 0 ? [options ? { ...options, port: 0 } : 0, ...rest] : args;
}

/** Gives the port on which the app's own server really listens, if this address means one. */
export function ownPort(host: string, port: number): number | undefined {
  if (servers.size === 0) return undefined;
  const name = host.replace(/^\[|\]$/g, "");
  if (!LOOPBACK.has(name)) return undefined;
  for (const server of servers) {
    const bound = server.address();
    if (bound === null || typeof bound === "string" || (bound.port !== port && askedPorts?.get(server) !== port))
      continue;
    if (name === "localhost" ? LOOPBACK.has(bound.address) : [name, "0.0.0.0", "::"].includes(bound.address))
      return bound.port;
  }
  return undefined;
}

export const isOwnServer = (host: string, port: number): boolean => ownPort(host, port) !== undefined;

export function addOwnClient(socket: Socket): void {
  owners.set(socket, current());
  clients.add(socket);
  socket.once("close", () => clients.delete(socket));
}

/** The server can accept before the client hears of it, and until then `localPort` may give a value that it cached. */
function localPortOf(socket: Socket): number | undefined {
  const address: { port?: number } = {};
  (socket as { _handle?: { getsockname?(into: object): void } })._handle?.getsockname?.(address);
  return address.port;
}

/** Makes an emitter's listeners run in these surroundings. */
function keepWithin(owner: Surroundings, emitter: object): void {
  replaceMethod(emitter, "emit", (_emitter, _args, emit) => within(owner, emit));
}

function accept(socket: Socket, proceed: () => unknown): unknown {
  const client = [...clients].find((each) => localPortOf(each) === socket.remotePort);
  const owner = client && owners.get(client);
  if (owner === undefined) return proceed();
  owners.set(socket, owner);
  keepWithin(owner, socket);
  return within(owner, proceed);
}

export function hookServers(): void {
  const hooked = new WeakSet<Server>();
  replaceMethod(process.getBuiltinModule("node:net").Server.prototype, "listen", (server, args, listen) => {
    if (Object.keys(current()).length === 0) return listen();
    servers.add(server);
    const given = withFreePort(server, args);
    if (hooked.has(server)) return listen(given);
    hooked.add(server);
    replaceMethod(server, "emit", (_server, [event, subject], emit) => {
      if (event === "close" && !server.listening) servers.delete(server);
      // Node gives the streams of an HTTP/2 session no context of their own.
      if (event === "session" || event === "stream") keepWithin(current(), subject as object);
      return event === "connection" ? accept(subject as Socket, emit) : emit();
    });
    return listen(given);
  });
}
