// JSON-RPC 2.0, and the two generations of MCP on top of it.
import { isRecord } from "../../core/basics/json.js";

/** Stateless: each request names its version. */
export const MODERN = "2026-07-28";
/** With the `initialize` handshake. The newest first. */
export const LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
export const VERSIONS = [MODERN, ...LEGACY];

export const META = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  server: "io.modelcontextprotocol/serverInfo",
};

export const CODES = {
  parse: -32700,
  request: -32600,
  method: -32601,
  params: -32602,
  headers: -32020,
  version: -32022,
};

export type Id = string | number;

/** A notification has no id. */
export interface Message {
  id: Id | undefined;
  method: string;
  params: Record<string, unknown>;
  meta: Record<string, unknown>;
  isModern: boolean;
}

export interface Failure {
  jsonrpc: "2.0";
  id: Id | null;
  error: { code: number; message: string; data?: object };
}

export type Reply = Failure | { jsonrpc: "2.0"; id: Id; result: object };

export const isId = (value: unknown): value is Id => typeof value === "string" || Number.isFinite(value);

export function failure(id: Id | undefined, code: number, message: string, data?: object): Failure {
  return { jsonrpc: "2.0", id: id ?? null, error: { code, message, ...(data && { data }) } };
}

export const unsupported = (id: Id | undefined, requested: unknown): Failure =>
  failure(id, CODES.version, "unsupported protocol version", { supported: VERSIONS, requested });

/** Nothing for a response, since this server asks nothing. */
export function rpcMessage(value: unknown): Message | Failure | undefined {
  if (!isRecord(value)) return failure(undefined, CODES.request, "a message must be one JSON object");
  const { jsonrpc, id, method, params = {} } = value;
  if (id !== undefined && !isId(id)) return failure(undefined, CODES.request, "id must be text or a number");
  if (jsonrpc !== "2.0") return failure(id, CODES.request, 'jsonrpc must be "2.0"');
  if (method === undefined && ("result" in value || "error" in value)) return undefined;
  if (typeof method !== "string") return failure(id, CODES.request, "method must be text");
  if (!isRecord(params)) return failure(id, CODES.params, "params must be an object");
  const meta = isRecord(params._meta) ? params._meta : {};
  const isModern = META.version in meta || META.capabilities in meta || method === "server/discover";
  return { id, method, params, meta, isModern };
}
