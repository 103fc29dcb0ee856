// Answers MCP messages, whatever carries them.

import { isRecord, ownValue } from "../../core/basics/json.js";
import { schemaOf } from "../../core/basics/schema-of.js";
import { suggest } from "../../core/basics/text.js";
import type { Service } from "../service.js";
import * as rpc from "./rpc.js";
import { TOOLS } from "./tools.js";

export interface Channel {
  /** Requests of different clients may have the same id. Without a name, only `signal` cancels. */
  client: string | undefined;
  /** Fires when the client is gone. */
  signal: AbortSignal;
  notify?: ((notification: object) => void) | undefined;
}

/** Nothing for a notification, or for a request that was cancelled. */
export type Mcp = (message: rpc.Message, channel: Channel) => Promise<rpc.Reply | undefined>;

const INSTRUCTIONS =
  "replaygate gates this project's tests and LLM outputs. To strengthen tests: list_findings for a file, edit its tests, " +
  "record_stale, then run_gate. Unevaluable is never a pass. Leave baselines, thresholds, waivers and .m2aitestkit to a person.";
const CAPABILITIES = { tools: {} };
const UNCACHED = { ttlMs: 0, cacheScope: "private" };
/** Clients give up on a request that stays silent for a minute, and a tool can be silent for longer. */
const HEARTBEAT_MILLISECONDS = 10_000;

function toolResult(value: object, isError: boolean): object {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value, isError };
}

function toolList({ settings }: Service): object[] {
  return Object.entries(TOOLS).map(([name, { title, description, input, effects }]) => {
    const { isReadOnly, callsOut } = effects(settings);
    const annotations = { readOnlyHint: isReadOnly, destructiveHint: false, openWorldHint: callsOut };
    return { name, title, description, inputSchema: schemaOf(input, name), annotations };
  });
}

function whyNotModern({ id, meta }: rpc.Message): rpc.Reply | undefined {
  const version = meta[rpc.META.version];
  if (typeof version === "string" && version !== rpc.MODERN) return rpc.unsupported(id, version);
  if (version === rpc.MODERN && isRecord(meta[rpc.META.capabilities])) return undefined;
  return rpc.failure(id, rpc.CODES.params, `params._meta must hold ${rpc.META.version} and ${rpc.META.capabilities}`);
}

export function createMcp(service: Service): Mcp {
  const serverInfo = { name: "replaygate", version: service.settings.version };
  const running = new Map<string, AbortController>();
  const keyOf = (client: string | undefined, id: unknown): string => JSON.stringify([client, id]);

  async function callTool(
    name: string,
    { id, params, meta }: rpc.Message,
    channel: Channel,
  ): Promise<object | undefined> {
    const [key, stop] = [keyOf(channel.client, id), new AbortController()];
    const cancel = (): void => stop.abort();
    const { progressToken } = meta;
    let [progress, latest] = [0, "waiting"];
    function onProgress(message = latest): void {
      latest = message;
      if (!rpc.isId(progressToken) || stop.signal.aborted) return;
      const params = { progressToken, progress: ++progress, message };
      channel.notify?.({ jsonrpc: "2.0", method: "notifications/progress", params });
    }
    const heartbeat = setInterval(onProgress, HEARTBEAT_MILLISECONDS);
    if (channel.client !== undefined) running.set(key, stop);
    if (channel.signal.aborted) cancel();
    channel.signal.addEventListener("abort", cancel);
    try {
      const value = await TOOLS[name]?.call(params.arguments ?? {}, service, { signal: stop.signal, onProgress });
      return stop.signal.aborted ? undefined : toolResult(value as object, false);
    } catch (error) {
      return stop.signal.aborted ? undefined : toolResult({ error: service.explain(error) }, true);
    } finally {
      clearInterval(heartbeat);
      channel.signal.removeEventListener("abort", cancel);
      if (running.get(key) === stop) running.delete(key);
    }
  }

  async function respond(id: rpc.Id, message: rpc.Message, channel: Channel): Promise<rpc.Reply | undefined> {
    const { method, params, isModern } = message;
    const stamp = isModern && { resultType: "complete", _meta: { [rpc.META.server]: serverInfo } };
    const reply = (result: object): rpc.Reply => ({ jsonrpc: "2.0", id, result: { ...result, ...stamp } });
    const introduction = { capabilities: CAPABILITIES, instructions: INSTRUCTIONS };
    if (method === "server/discover") return reply({ supportedVersions: rpc.VERSIONS, ...introduction, ...UNCACHED });
    if (method === "initialize" && !isModern) {
      const protocolVersion = rpc.LEGACY.find((version) => version === params.protocolVersion) ?? rpc.LEGACY[0];
      return reply({ protocolVersion, serverInfo, ...introduction });
    }
    if (method === "ping" && !isModern) return reply({});
    if (method === "tools/list") return reply({ tools: toolList(service), ...(isModern && UNCACHED) });
    if (method !== "tools/call") return rpc.failure(id, rpc.CODES.method, "there is no such method");
    const { name } = params;
    if (typeof name !== "string") return rpc.failure(id, rpc.CODES.params, "params.name must be the name of a tool");
    if (!ownValue(TOOLS, name))
      return rpc.failure(
        id,
        rpc.CODES.params,
        `params.name is no tool. ${suggest(name.slice(0, 128), Object.keys(TOOLS))}`,
      );
    if (!isRecord(params.arguments ?? {}))
      return rpc.failure(id, rpc.CODES.params, "params.arguments must be an object");
    const result = await callTool(name, message, channel);
    return result && reply(result);
  }

  return async (message, channel) => {
    const { id, method, params, isModern } = message;
    if (id !== undefined) return (isModern ? whyNotModern(message) : undefined) ?? respond(id, message, channel);
    if (method === "notifications/cancelled") running.get(keyOf(channel.client, params.requestId))?.abort();
    return undefined;
  };
}
