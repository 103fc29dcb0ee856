import { CallError, errorCode, errorMessage, isCallError } from "../core/basics/errors.js";
import { type Json, parseJson } from "../core/basics/json.js";
import { isLoopback } from "./endpoint.js";
import type { Role } from "./prompt.js";
import { type Outside, stop } from "./provider.js";

export interface Reply {
  status: number;
  /** `undefined` where the body is not JSON. */
  body: Json | undefined;
}

export interface Request {
  url: URL;
  headers: Record<string, string>;
  body: unknown;
  seconds: number;
  role: Role | "embedding model";
  /** An error that waiting will not cure, whatever its status. */
  isFinal(reply: Reply): boolean;
}

const ATTEMPTS = 4;
const LONGEST_WAIT = 60_000;

function askedWait(headers: Headers, now: number): number {
  const after = headers.get("retry-after") ?? "";
  const milliseconds = Number.parseFloat(headers.get("retry-after-ms") ?? "");
  if (!Number.isNaN(milliseconds)) return milliseconds;
  return /^\d+(?:\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
}

/** By its code where there is one: the message has the host and port, which must not be stored. */
export function networkProblem(error: unknown): string {
  const { cause } = error as { cause?: unknown };
  return String(errorCode(cause) ?? errorMessage(cause ?? error));
}

/** Servers echo the request in their errors, and a gateway's key can be in the URL under any name. */
export function withoutEndpoint(message: string, url: URL, keys: readonly string[]): string {
  const hidden = withoutSecrets(message, url, keys);
  // OpenAI quotes a wrong key with its middle starred out.
  return hidden.replaceAll(url.host, "[endpoint]").replace(/[\w-]{0,40}\*{4,}[\w-]*/g, "[redacted:key]");
}

async function send(outside: Outside, request: Request): Promise<Reply & { headers: Headers }> {
  const abort = new AbortController();
  const cancel = outside.timer(request.seconds * 1000, () => abort.abort());
  let isAnswered = false;
  try {
    const response = await outside.fetch(request.url, {
      method: "POST",
      headers: { "content-type": "application/json", ...request.headers },
      body: JSON.stringify(request.body),
      // A redirect would hand the key and the judged text to another host.
      redirect: "manual",
      signal: abort.signal,
    });
    isAnswered = response.ok;
    return { status: response.status, headers: response.headers, body: parseJson(await response.text())?.value };
  } catch (error) {
    if (networkProblem(error) === "UND_ERR_HEADERS_TIMEOUT")
      throw new CallError(`the ${request.role} gave no answer within the 300 s that Node's fetch waits`, "timeout");
    if (abort.signal.aborted) {
      const setting = request.role === "embedding model" ? "timeout" : `${request.role}.timeout`;
      throw new CallError(`the ${request.role} gave no answer within ${request.seconds} s (${setting})`, "timeout");
    }
    // The model has done its work, so another try would be paid for again, unseen by --max-cost.
    throw isAnswered ? new CallError(`the connection broke in the middle of the ${request.role}'s reply`) : error;
  } finally {
    cancel();
  }
}

function proxyAdvice({ variable }: Outside, url: URL): string {
  const scheme = url.protocol.slice(0, -1);
  const name = [`${scheme.toUpperCase()}_PROXY`, `${scheme}_proxy`].find((each) => variable(each));
  if (name === undefined) return "";
  if (isLoopback(url)) return variable("NODE_USE_ENV_PROXY") ? `. ${name} is set: list a local judge in NO_PROXY` : "";
  return `. ${name} is set, but only Node 22.21 or later uses it, and only when started with NODE_USE_ENV_PROXY=1`;
}

function mayPass({ status, headers }: Reply & { headers: Headers }): boolean {
  const told = headers.get("x-should-retry");
  if (status >= 400 && (told === "true" || told === "false")) return told === "true";
  return [408, 409, 429].includes(status) || status >= 500;
}

/** Posts JSON, with a bounded number of retries that honour `Retry-After`. The last reply comes back as it is. */
export async function post(outside: Outside, request: Request): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    let wait = 250 * 2 ** attempt;
    try {
      const reply = await send(outside, request);
      if (!mayPass(reply) || attempt === ATTEMPTS || request.isFinal(reply)) return reply;
      const asked = askedWait(reply.headers, outside.now());
      if (asked > LONGEST_WAIT) return reply;
      if (asked >= 0) wait = asked;
    } catch (error) {
      if (isCallError(error)) throw error;
      if (attempt === ATTEMPTS) {
        const problem = withoutEndpoint(networkProblem(error), request.url, []);
        throw stop(`cannot reach the ${request.role} (${problem})${proxyAdvice(outside, request.url)}`);
      }
    }
    await new Promise<void>((resume) => outside.timer(wait, resume));
  }
}

/** A gateway may echo the request in a reply of any status. */
export function withoutSecrets(text: string, url: URL, keys: readonly string[]): string {
  const query = [...url.searchParams].flatMap(([name, value]) =>
    name === "api-version" ? [] : [value, encodeURIComponent(value)],
  );
  const secrets = [...query, ...keys, url.password].filter((secret) => secret.length >= 4);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted:credential]"), text);
}
