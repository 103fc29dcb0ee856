// What the app asked for, in one form for models, services and recorded functions. The recorder and the replayer both
// get their keys here.
import { shortHash } from "../../../core/basics/hash.js";
import { comparableJson, type Json } from "../../../core/basics/json.js";
import { once } from "../../../core/basics/memo.js";
import { compareText } from "../../../core/basics/text.js";
import { decodedPath, type ModelRequest, modelRequest } from "../../../formats/model-apis/apis.js";
import { utf8Bytes } from "../../../formats/model-apis/bytes.js";
import type { HttpReply, HttpRequest } from "../../../formats/model-apis/http.js";
import { type Part, requestParts } from "../../../formats/model-apis/parts.js";
import { canonicalBody, formFields, readRequestBody } from "../../../formats/model-apis/request-body.js";
import type { StoredRequest, TapeOptions } from "../tape.js";

export interface Asked {
  to: StoredRequest["to"];
  key: string;
  /** The text that the key is the hash of. It is never stored. */
  text: string;
  model?: ModelRequest | undefined;
  /** Hashes the parts and redacts their labels, which replay needs only to explain a miss. */
  stored(): StoredRequest;
}

/** A shorter value, such as the key `ollama`, is no secret and may be a word of a prompt. */
const SHORTEST_CREDENTIAL = 8;

function withoutCredentials(text: string, { credentials }: TapeOptions): string {
  const longestFirst = credentials()
    .filter(([, value]) => value.length >= SHORTEST_CREDENTIAL)
    .sort(([name, value], [otherName, other]) => other.length - value.length || compareText(name, otherName));
  return longestFirst.reduce(
    (rest, [name, value]) => rest.replaceAll(JSON.stringify(value).slice(1, -1), `[credential:${name}]`),
    text,
  );
}

function asked(options: TapeOptions, to: Asked["to"], name: string, whole: Json, parts: () => Part[]): Asked {
  const { ports, redactor } = options;
  const written = (value: Json): string => withoutCredentials(canonicalBody(value), options);
  const text = written([to, whole]);
  const stored = once(() => ({
    to,
    name: redactor.text(name),
    parts: parts().map(([label, value]) => `${shortHash(ports, written(value))} ${redactor.text(label)}`),
  }));
  return { to, key: `sha256:${ports.sha256(text)}`, text, stored };
}

/** Gives the rule whose host fits best: an exact name before a wildcard, and one with a port before one without. */
export function serviceRule(url: URL, services: TapeOptions["services"]): "record" | "ignore" | undefined {
  const withPort = `${url.hostname}:${url.port || (url.protocol === "http:" ? 80 : 443)}`;
  const fits = (pattern: string): boolean =>
    [withPort, url.hostname].some((host) =>
      pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern,
    );
  const rank = (pattern: string): number => pattern.length + (pattern.startsWith("*.") ? 0 : 1000);
  return Object.entries(services)
    .filter(([pattern]) => fits(pattern.toLowerCase()))
    .sort(([a], [b]) => rank(b) - rank(a))[0]?.[1];
}

/** `key` and `token` are not here, since they may say what is asked for. A credential in them is known by its value. */
const CREDENTIAL_PARAMETER =
  /^(?:(?:api|subscription)[_-]?key|(?:access|auth|api)[_-]?token|client_secret|sig|signature|x-(?:amz|goog)-(?:credential|date|signature|security-token))$/i;

/** OpenAI's Agents SDK uploads traces unless it is told not to. It does so on a timer, and reads nothing of the answer. */
export const isTraceUpload = ({ method, url }: HttpRequest): boolean =>
  method.toUpperCase() === "POST" && url.pathname === "/v1/traces/ingest";

/** The body is an empty object, since many clients parse whatever they get. */
export const ignoredReply = (): HttpReply => ({
  status: 200,
  headers: { "content-type": "application/json" },
  body: utf8Bytes("{}"),
});

/** Says what a request is. One that is not kept has the rule for its host, or `unlisted` if there is none. */
export function askedOverHttp(request: HttpRequest, options: TapeOptions): Asked | "ignore" | "unlisted" {
  const { url } = request;
  const body = readRequestBody(request, options.ports);
  const model = modelRequest(request, body);
  if (model) {
    const whole = ["POST", model.path, body];
    return { ...asked(options, "model", model.api.name, whole, () => requestParts(model)), model };
  }
  if (isTraceUpload(request)) return "ignore";
  const rule = serviceRule(url, options.services);
  if (rule !== "record") return rule ?? "unlisted";
  const parts: Part[] = [
    ["the method", request.method.toUpperCase()],
    ["the path", url.pathname.split("/").map(decodedPath)],
    ["the query", formFields([...url.searchParams].filter(([name]) => !CREDENTIAL_PARAMETER.test(name)))],
    ["the body", body],
  ];
  return asked(options, "service", url.host, [url.host, ...parts.map(([, value]) => value)], () => parts);
}

/** It throws if the name is no text, or if the input cannot be compared. */
export function askedOfFunction(name: string, input: unknown, options: TapeOptions): Asked {
  if (typeof name !== "string" || name === "") throw new TypeError("its first argument must be a name");
  const data = comparableJson(input);
  return asked(options, "function", name, [name, data], () => [["the input", data]]);
}

/** Names a request in a message. `number` is its place among the requests to models. */
export function nameOf({ to, name }: StoredRequest, number: number): string {
  return to === "model" ? `request ${number}` : to === "service" ? `a request to ${name}` : `a call of "${name}"`;
}

/** The status is 400, since LangChain retries the rarer ones. The body has a message where each SDK looks for one. */
export function refusal(reason: string): HttpReply {
  const message = `replaygate: ${reason}`;
  return {
    status: 400,
    headers: { "content-type": "application/json", "x-should-retry": "false" },
    body: utf8Bytes(JSON.stringify({ error: { type: "replaygate_error", message }, message })),
  };
}

export const HAS_ENDED = "the case has ended, so this request was not sent";

export const unanswered = (name: string): string =>
  `the app returned while ${name} was unanswered. Await it before returning`;

export const leftOpen = (name: string): string =>
  `the app returned while the stream of ${name} was open. Read it to its end, or cancel it`;

export const badCall = (problem: string): string =>
  `context.recorded(name, input, fn) cannot record this call: ${problem}`;
