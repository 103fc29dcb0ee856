// Each path with its method and its handler.
import type { Service } from "../service.js";
import { docsPage, PAGE_POLICY } from "./docs-page.js";
import { type Exchange, jsonBody, send, sendJson } from "./exchange.js";
import { mcpRoute } from "./mcp-route.js";
import { openApi } from "./openapi.js";
import { methodOf, OPERATIONS } from "./operations.js";

export interface Route {
  method: "GET" | "POST";
  /** It is the same on every server, and a browser cannot send a token for it. */
  needsNoToken?: true;
  handle(exchange: Exchange): Promise<void> | void;
}

export function routesOf(service: Service, needsToken: boolean): Record<string, Route> {
  const { version, limits } = service.settings;
  const [document, page] = [openApi(version, needsToken), docsPage(version, needsToken)];
  const rest = Object.entries(OPERATIONS).map(([path, operation]): [string, Route] => {
    async function handle(exchange: Exchange): Promise<void> {
      const body = operation.request && (await jsonBody(exchange, limits.bytes));
      sendJson(exchange.response, 200, await operation.answer(service, body, { signal: exchange.signal }));
    }
    return [path, { method: methodOf(operation), handle }];
  });
  return {
    ...Object.fromEntries(rest),
    "/mcp": { method: "POST", handle: mcpRoute(service) },
    "/openapi.json": { method: "GET", needsNoToken: true, handle: ({ response }) => sendJson(response, 200, document) },
    "/docs": {
      method: "GET",
      needsNoToken: true,
      handle: ({ response }) => send(response, 200, "text/html", page, { "content-security-policy": PAGE_POLICY }),
    },
  };
}
