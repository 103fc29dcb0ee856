// What the providers that speak HTTP have in common.
import { CallError } from "../core/basics/errors.js";
import { isRecord } from "../core/basics/json.js";
import type { JudgeModel } from "../core/ports.js";
import type { Endpoint } from "./endpoint.js";
import { post, type Reply, type Request, withoutEndpoint, withoutSecrets } from "./http.js";
import { type Prompt, type Role, roleOf } from "./prompt.js";
import { type Outside, type Provider, secondsOf } from "./provider.js";

/** `Body` is what the service documents. Nothing has checked that a reply keeps to it. */
export interface Protocol<Body> extends Omit<Provider, "complete"> {
  endpoint(outside: Outside, judge: JudgeModel): Endpoint;
  request(judge: JudgeModel, prompt: Prompt, url: URL): unknown;
  tokens(body: Body): { input: unknown; output: unknown };
  /** Throws unless the model read all of the prompt and ended its reply by itself. */
  text(body: Body, judge: JudgeModel, role: Role, prompt: Prompt): string;
  /** What to do about a prompt that is too long. */
  ifTooLong?(role: Role): string;
}

/** The error that a provider describes in the body of its reply. */
interface ProviderError {
  message: string;
  codes: string;
}

function providerError({ body }: Reply): ProviderError | undefined {
  // Gemini's route for OpenAI's clients puts its error in a list.
  const [first] = [body].flat();
  const error = isRecord(first) ? first.error : undefined;
  if (!error) return undefined;
  if (!isRecord(error)) return { message: String(error), codes: "" };
  const { message, type, code, details } = error;
  const codes = [type, code, isRecord(details) && details.error_code].filter((each) => typeof each === "string");
  return { message: typeof message === "string" ? message : "", codes: codes.join(" ") };
}

const SPENDING_LIMIT =
  /insufficient_quota|credit_balance_exhausted|billing_error|(?:spend|usage)_limit_(?:exceeded|reached)/;
const TOO_LONG = /context[ _](?:length|size|window)|prompt is too long|request_too_large/;

const isSpendingLimit = (reply: Reply): boolean =>
  reply.status === 402 || SPENDING_LIMIT.test(providerError(reply)?.codes ?? "");

function adviceOn(reply: Reply, { message, codes }: ProviderError, ifTooLong: string): string | undefined {
  if (isSpendingLimit(reply)) return "A spending limit is reached, so this provider is asked nothing more";
  if (reply.status >= 300 && reply.status < 400) return "Redirects are not followed: give the final address";
  if (codes.includes("content_filter")) return "The service's content filter refused the judged text";
  return reply.status === 413 || TOO_LONG.test(`${codes} ${message}`)
    ? `The prompt is too long. ${ifTooLong}`
    : undefined;
}

const keysOf = ({ headers }: Endpoint): string[] =>
  Object.values(headers).map((value) => value.replace(/^Bearer /, ""));

/** The texts of a reply, without the request's secrets. A plain word, such as the key `ollama`, may be the judge's own. */
function scrubbed(value: unknown, endpoint: Endpoint, depth = 0): unknown {
  const keys = keysOf(endpoint).filter((key) => !/^[a-z]+$/i.test(key));
  if (typeof value === "string") return withoutSecrets(value, endpoint.url, keys);
  if (typeof value !== "object" || value === null || depth > 8) return value;
  const inner = (item: unknown): unknown => scrubbed(item, endpoint, depth + 1);
  return Array.isArray(value)
    ? value.map(inner)
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
}

interface Exchange extends Pick<Request, "body" | "role"> {
  endpoint: Endpoint;
  /** The headers that hold no secret. */
  headers?: Record<string, string>;
  /** What to do about a request that is too long. */
  ifTooLong: string;
}

function failureOf(reply: Reply, { endpoint, role, ifTooLong }: Exchange): CallError {
  const error = providerError(reply) ?? { message: "", codes: "" };
  const said = error.message && `: ${withoutEndpoint(error.message, endpoint.url, keysOf(endpoint))}`;
  const answered = `the ${role} answered HTTP ${reply.status}${said}`;
  const advice = adviceOn(reply, error, ifTooLong);
  const message = advice ? `${answered.replace(/\.$/, "")}. ${advice}` : answered;
  return new CallError(message, "call-failed", reply.status === 401 || isSpendingLimit(reply));
}

export const malformed = (message: string): CallError => new CallError(message, "malformed");

export function cutOff(role: Role, maxTokens: number | undefined): CallError {
  const cap = maxTokens === undefined ? "the server's token cap. Set" : `the cap of ${maxTokens} tokens. Raise`;
  return malformed(`the ${role}'s reply was cut off at ${cap} ${role}.maxTokens`);
}

/** Sends one request to a model, and gives the body of its reply. It throws a `CallError` where that is an error. */
export async function exchange(outside: Outside, model: JudgeModel, asked: Exchange): Promise<unknown> {
  const { endpoint, body, role } = asked;
  const reply = await post(outside, {
    url: endpoint.url,
    headers: { ...asked.headers, ...endpoint.headers },
    body,
    seconds: secondsOf(model),
    role,
    isFinal: isSpendingLimit,
  });
  if (reply.status !== 200 || providerError(reply)) throw failureOf(reply, asked);
  return isRecord(reply.body) ? scrubbed(reply.body, endpoint) : {};
}

export function overHttp<Body>(protocol: Protocol<Body>, fixedHeaders: Record<string, string> = {}): Provider {
  const { ifTooLong = () => "Use a model or server with a larger context, or judge less text" } = protocol;
  const complete: Provider["complete"] = async (outside, judge, prompt) => {
    const role = roleOf(prompt);
    const endpoint = protocol.endpoint(outside, judge);
    const body = (await exchange(outside, judge, {
      endpoint,
      headers: fixedHeaders,
      body: protocol.request(judge, prompt, endpoint.url),
      role,
      ifTooLong: ifTooLong(role),
    })) as Body;
    const { input, output } = protocol.tokens(body);
    if (typeof input === "number" && typeof output === "number")
      outside.onUsage?.({ provider: judge.provider, model: judge.model, inputTokens: input, outputTokens: output });
    return protocol.text(body, judge, role, prompt);
  };
  return { ...protocol, complete };
}
