// MCP over Streamable HTTP.
import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { createMcp } from "../mcp/protocol.js";
import * as rpc from "../mcp/rpc.js";
import { STATUSES } from "../refusal.js";
import type { Service } from "../service.js";
import { type Exchange, jsonBody, sendJson } from "./exchange.js";

function decoded(header: unknown): unknown {
  const [, base64] = /^=\?base64\?(.*)\?=$/i.exec(String(header)) ?? [];
  return base64 === undefined ? header : Buffer.from(base64, "base64").toString();
}

/** A proxy may route or refuse by the headers, so the body must not say anything else. */
function headerFailure(
  { id, method, params, meta, isModern }: rpc.Message,
  headers: IncomingHttpHeaders,
): rpc.Failure | undefined {
  const version = headers["mcp-protocol-version"];
  if (!isModern)
    return version === undefined || rpc.VERSIONS.includes(String(version)) ? undefined : rpc.unsupported(id, version);
  if (id === undefined || meta[rpc.META.version] === undefined) return undefined;
  const expected = {
    "MCP-Protocol-Version": meta[rpc.META.version],
    "Mcp-Method": method,
    ...(method === "tools/call" && { "Mcp-Name": params.name }),
  };
  const [wrong] =
    Object.entries(expected).find(([name, value]) => decoded(headers[name.toLowerCase()]) !== value) ?? [];
  return wrong === undefined
    ? undefined
    : rpc.failure(id, rpc.CODES.headers, `${wrong} is missing, or is not what the body says`);
}

/** An older client reads an error only from a 200. */
function statusOf({ error }: rpc.Failure, { isModern }: rpc.Message): number {
  if (error.code === rpc.CODES.version || error.code === rpc.CODES.headers) return 400;
  return !isModern ? 200 : error.code === rpc.CODES.method ? 404 : 400;
}

export function mcpRoute(service: Service): (exchange: Exchange) => Promise<void> {
  const mcp = createMcp(service);
  return async (exchange) => {
    const { request, response, signal } = exchange;
    const { headers } = request;
    let given: ReturnType<typeof rpc.rpcMessage>;
    try {
      given = rpc.rpcMessage(await jsonBody(exchange, service.settings.limits.bytes));
    } catch (error) {
      if (signal.aborted) throw error;
      const { code, message, field } = service.explain(error);
      const reply = rpc.failure(undefined, code === "bad-request" ? rpc.CODES.parse : rpc.CODES.request, message, {
        field,
      });
      return sendJson(response, STATUSES[code], reply);
    }
    if (given === undefined) return void response.writeHead(202).end();
    if ("error" in given) return sendJson(response, 400, given);
    const message = { ...given, isModern: given.isModern || headers["mcp-protocol-version"] === rpc.MODERN };

    function sendEvent(event: object): void {
      if (!response.headersSent)
        response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    const notify = headers.accept?.includes("text/event-stream") ? sendEvent : undefined;
    const client = headers["mcp-session-id"]?.toString();
    const reply = headerFailure(message, headers) ?? (await mcp(message, { client, signal, notify }));
    if (response.headersSent) {
      if (reply) sendEvent(reply);
      response.end();
    } else if (reply === undefined) response.writeHead(202).end();
    else if ("error" in reply) sendJson(response, statusOf(reply, message), reply);
    // Nothing is kept for a session. Its id only lets a client cancel its own requests and no other's.
    else sendJson(response, 200, reply, message.method === "initialize" ? { "mcp-session-id": randomUUID() } : {});
  };
}
