// Calls an app that is an HTTP endpoint.
import { checkPlaceholders, fill, inOwnOrder, placeholdersIn, rootOf } from "../../assertions/placeholders.js";
import { CallError, isCallError } from "../../core/basics/errors.js";
import { anything, type Checked, mapOf, oneOf, optional, reject, shape, text } from "../../core/basics/validate.js";
import type { Ports } from "../../core/ports.js";
import { variable } from "../../core/redaction/credentials.js";
import { jsonOrText } from "../../formats/responses/stream-text.js";
import { networkProblem, withoutEndpoint } from "../../judges/http.js";
import { byteCollector, inputAsText } from "./app-output.js";
import type { AppCall } from "./case.js";

export const httpSpec = shape({
  url: text,
  method: optional(oneOf(["POST", "PUT", "PATCH", "GET"])),
  headers: optional(mapOf(text)),
  body: anything,
});

type HttpSpec = Checked<typeof httpSpec>;

const VARIABLE = /\$\{(\w+)\}/g;

/**
 * Gives the names of the environment variables in the headers and the query. They are treated as secrets whatever they
 * are called, since an endpoint may echo them.
 */
export function credentialVariables({ url, headers = {} }: HttpSpec): string[] {
  const templates = [url.replace(/^[^?]*/, ""), ...Object.values(headers)];
  return templates.flatMap((template) => Array.from(template.matchAll(VARIABLE), (match) => match[1] as string));
}

/**
 * Gives the parts of the request that make a recording stale: the path and query as written, the method and the body.
 * The host, the headers and the values of variables differ between machines or are secret, so they stay out.
 */
export function requestIdentity({ url, method = "POST", body }: HttpSpec): object {
  return { route: url.replace(/^(?:https?:\/\/|\$\{\w+\})[^/?]*/, ""), method, body };
}

const OF_CONVERSATION = ["messages", "history", "session"];

/** An endpoint that got each turn alone would answer as if the conversation had just begun. */
export function checkConversation({ url, body }: HttpSpec): void {
  if (!placeholdersIn([url, body]).some((name) => OF_CONVERSATION.includes(rootOf(name))))
    reject(
      "",
      "the endpoint would not get its earlier turns. Put {{messages}}, {{history}} or {{session}} in run.body.",
    );
}

function checkSpec({ url, method, headers, body }: HttpSpec): void {
  if (method === "GET" && body !== undefined) reject("run.body", "cannot go with GET. Put {{input}} in the url.");
  if (!/^(?:https?:\/\/|\$\{)/.test(url)) reject("run.url", "must start with http://, https:// or a variable.");
  checkPlaceholders([url, body], ["input", "metadata", "variant", "trial", ...OF_CONVERSATION], "run");
  checkPlaceholders(headers, [], "run.headers");
  if (/\$\{[A-Z][A-Z0-9_]*\}/.test(JSON.stringify(body ?? "")))
    reject("run.body", "cannot hold a variable. Put it in a header or the url.");
}

async function exchange(url: URL, request: RequestInit): Promise<{ status: number; type: string; answer: string }> {
  const response = await fetch(url, { ...request, redirect: "manual" });
  const body = byteCollector();
  for await (const chunk of response.body ?? []) body.add(chunk);
  const type = response.headers.get("content-type") ?? "";
  return { status: response.status, type, answer: body.text(/charset="?([\w-]+)/i.exec(type)?.[1]) };
}

export function httpApp(spec: HttpSpec, ports: Ports): AppCall["run"] {
  checkSpec(spec);
  const { method = "POST" } = spec;
  return async (input, { signal, metadata, variant, trial, history, session }) => {
    const messages = [...history, { role: "user", content: input }];
    const facts = { input, metadata, variant, trial, history, session, messages };
    const used: string[] = [];
    const withVariables = (template: string, isUrl = false): string =>
      template.replace(VARIABLE, (_, name: string, at: number) => {
        const value = variable(ports.variables(), name);
        if (value === undefined) throw new CallError(`${name} is not set. Set it in the environment or in .env`);
        used.push(value);
        return isUrl && template.lastIndexOf("?", at) >= 0 ? encodeURIComponent(value) : value;
      });
    const inUrl = (placeholder: string): string =>
      encodeURIComponent(inputAsText(fill(placeholder, facts, { keepsOrder: true })));
    // Variables are filled in before the input, so that an input which holds `${KEY}` cannot read the environment.
    const address = withVariables(spec.url, true).replace(/\\?\{\{[^{}]*\}\}/g, inUrl);
    if (!URL.canParse(address)) throw new CallError("run.url is not a URL");
    const url = new URL(address);
    const headers = Object.entries(spec.headers ?? {}).map(([name, value]) => [
      name.toLowerCase(),
      withVariables(value),
    ]);
    const body = spec.body === undefined ? input : fill(spec.body, facts, { keepsOrder: true });
    const { status, type, answer } = await exchange(url, {
      method,
      headers: { "content-type": "application/json", ...Object.fromEntries(headers) },
      body: method === "GET" ? null : inOwnOrder(body ?? null),
      signal,
    }).catch((error) => {
      if (isCallError(error)) throw error;
      throw new CallError(
        `the connection to the endpoint failed (${withoutEndpoint(networkProblem(error), url, used)})`,
      );
    });
    if (status >= 300)
      throw new CallError(`the endpoint answered HTTP ${status}: ${withoutEndpoint(answer, url, used)}`);
    return jsonOrText(answer, type);
  };
}
