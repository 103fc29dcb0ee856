// A `run` that is written as data: a command, or an HTTP endpoint.
import { fill, placeholdersIn } from "../assertions/templates.js";
import type { Hashes } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { hashValue } from "../core/hash.js";
import { canonical, isRecord, parseJson, toJson } from "../core/json.js";
import type { Ports } from "../core/ports.js";
import { createRedactor } from "../core/redact.js";
import { anyText, anything, type Checked, mapOf, oneOf, optional, reject, shape, someOf, text } from "../core/rules.js";
import { normalizeLineEnds, oneLine } from "../core/text.js";
import { networkProblem, withoutEndpoint } from "../judges/http.js";
import { type AppCall, LARGEST_OUTPUT, TOO_LONG } from "./output-case.js";

export const commandSpec = shape({
  command: (value, where) => (Array.isArray(value) ? someOf(anyText)(value, where) : text(value, where)),
});

export const httpSpec = shape({
  url: text,
  method: optional(oneOf(["POST", "PUT", "PATCH", "GET"])),
  headers: optional(mapOf(text)),
  body: anything,
});

const asText = (input: unknown): string =>
  typeof input === "string" ? input : input === undefined ? "" : canonical(toJson(input));

/** The input goes to standard input and never into the command, where a shell would run it. */
function commandApp(command: string | string[], root: string, ports: Ports): AppCall["run"] {
  const [program = "", ...args] = typeof command === "string" ? [command] : command;
  return async (input, { signal, id }) => {
    const { runProcess } = await import("../host/process.js");
    const printed = { stdout: "", stderr: "" };
    const overflow = new AbortController();
    const finished = runProcess({
      name: "the command",
      program,
      args,
      shell: typeof command === "string",
      cwd: root,
      env: { ...Object.fromEntries(ports.variables.toReversed()), REPLAYGATE_CASE: id },
      input: asText(input),
      signal: AbortSignal.any([signal, overflow.signal]),
      onOutput(text, stream) {
        if (printed[stream].length <= LARGEST_OUTPUT) printed[stream] += text;
        else if (stream === "stdout") overflow.abort();
      },
    });
    const { code } = await finished.catch((error) =>
      Promise.reject(overflow.signal.aborted ? new CallError(TOO_LONG) : error),
    );
    if (code === 0) return normalizeLineEnds(printed.stdout).replace(/\n$/, "");
    // Redacted whole before it is cut, so that no secret is cut in two.
    const lastLines = createRedactor(ports.variables).text(printed.stderr).trim().split("\n").slice(-3).join(" ");
    throw new CallError(
      `the command ${code === null ? "was killed" : `exited with ${code}`}${lastLines && `: ${oneLine(lastLines)}`}`,
    );
  };
}

async function bodyOf(response: Response): Promise<string> {
  const decoder = new TextDecoder();
  let body = "";
  for await (const chunk of response.body ?? []) {
    body += decoder.decode(chunk, { stream: true });
    if (body.length > LARGEST_OUTPUT) throw new CallError(TOO_LONG);
  }
  return body + decoder.decode();
}

const VARIABLE = /\$\{(\w+)\}/g;

function httpApp(spec: Checked<typeof httpSpec>, ports: Ports): AppCall["run"] {
  const { method = "POST" } = spec;
  if (method === "GET" && spec.body !== undefined) reject("run.body", "cannot go with GET. Put {{input}} in the url.");
  if (!/^(?:https?:\/\/|\$\{)/.test(spec.url)) reject("run.url", "must start with http://, https:// or a variable.");

  return async (input, { signal, metadata }) => {
    const used: string[] = [];
    const withVariables = (template: string): string =>
      template.replace(VARIABLE, (_, name: string) => {
        const value = ports.variables.find(([each, value]) => each === name && value !== "")?.[1];
        if (value === undefined) throw new CallError(`${name} is not set. Set it in the environment or in .env`);
        used.push(value);
        return value;
      });
    // Variables first, so that an input cannot ask for one.
    const address = withVariables(spec.url).replace(/\{\{[^{}]*\}\}/g, (placeholder) =>
      encodeURIComponent(asText(fill(placeholder, { input, metadata }))),
    );
    if (!URL.canParse(address)) throw new CallError("run.url is not a URL");
    const url = new URL(address);
    const headers = Object.entries(spec.headers ?? {}).map(([name, value]) => [
      name.toLowerCase(),
      withVariables(value),
    ]);
    const body = spec.body === undefined ? input : fill(spec.body, { input, metadata });
    const response = await fetch(url, {
      method,
      headers: { "content-type": "application/json", ...Object.fromEntries(headers) },
      body: method === "GET" ? null : JSON.stringify(toJson(body ?? null)),
      redirect: "manual",
      signal,
    }).catch((error) =>
      Promise.reject(new CallError(`cannot reach the endpoint (${withoutEndpoint(networkProblem(error), url, used)})`)),
    );
    const answer = await bodyOf(response);
    if (!response.ok)
      throw new CallError(
        `the endpoint answered HTTP ${response.status}: ${oneLine(withoutEndpoint(answer, url, used))}`,
      );
    // As data it is stored key-sorted, a field to a line.
    const json = /json/.test(response.headers.get("content-type") ?? "") ? parseJson(answer)?.value : undefined;
    return typeof json === "object" && json !== null ? json : answer;
  };
}

/** The path and query as written. Hosts, headers and variables' values are endpoints and keys, and so never inputs. */
const routeOf = (url: string): string => url.replace(/^(?:https?:\/\/|\$\{\w+\})[^/?]*/, "");

export function externalApp(
  run: unknown,
  { root, ports }: { root: string; ports: Ports },
): { run: AppCall["run"]; inputs: Hashes } | undefined {
  if (typeof run !== "string" && !isRecord(run)) return undefined;
  const isHttp = typeof run === "string" ? /^https?:\/\//.test(run) : httpSpec.keys.some((key) => key in run);
  if (isHttp) {
    const spec = httpSpec(typeof run === "string" ? { url: run } : run, "run");
    const identity = { route: routeOf(spec.url), method: spec.method ?? "POST", body: spec.body };
    return { run: httpApp(spec, ports), inputs: { run: hashValue(ports, identity) } };
  }
  const { command } = commandSpec(typeof run === "string" ? { command: run } : run, "run");
  if (placeholdersIn(command).length > 0)
    reject("run", "cannot hold a placeholder. The command gets the input on standard input.");
  return { run: commandApp(command, root, ports), inputs: { run: hashValue(ports, { command }) } };
}
