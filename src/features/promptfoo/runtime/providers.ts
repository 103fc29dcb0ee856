// Calls promptfoo's providers from a suite's `run`. `record` and `run` treat these calls like those of any other app.

import { mapTexts } from "../../../assertions/json-path.js";
import { CallError } from "../../../core/basics/errors.js";
import { canonical, isRecord, parseJson } from "../../../core/basics/json.js";
import { LARGEST_OUTPUT } from "../../../formats/responses/read-stream.js";
import { storableOutput } from "../../../formats/responses/transport.js";
import { runUserCommand } from "../../../host/processes/user-command.js";
import { networkProblem, withoutEndpoint } from "../../../judges/http.js";
import type { RunContext } from "../../../suites/output/run-app.js";
import type { Vars } from "./expression.js";
import type { Files, Script } from "./files.js";
import { render, renderData, renderPrompt, resolveVars } from "./template.js";

export interface Response {
  output?: unknown;
  error?: unknown;
  cost?: unknown;
  metadata?: unknown;
  /** The provider says that the model refused, whatever the words of the output are. */
  isRefusal?: unknown;
}

export type Provider = (prompt: string, call: { vars: Vars; signal: AbortSignal }) => Promise<Response>;

/** Answers with the prompt. */
export const echo = (): Provider => async (prompt) => ({ output: prompt, cost: 0 });

/** Stands for a provider or a prompt that could not be brought, so that its cases are never green. */
export const unavailable = (why: string) => async (): Promise<never> => {
  throw new CallError(`not brought from promptfoo: ${why}`);
};

/** Runs a program with three more arguments: the prompt, its options and its context. */
export function exec(files: Files, command: string[], config: Vars = {}): Provider {
  return async (prompt, { vars, signal }) => {
    const printed = await runUserCommand({
      name: "the provider",
      command: [...command, prompt, JSON.stringify({ config: renderEnv(config) }), JSON.stringify({ vars })],
      cwd: files.folder,
      env: process.env,
      signal,
      longest: LARGEST_OUTPUT,
    });
    return { output: printed.toString().trim() };
  };
}

/** A script may fill in its own templates, so only those that name the environment are filled in for it. */
const renderEnv = (config: Vars): unknown =>
  mapTexts(config, (text) => text.replace(/\{\{\s*env\b.*?\}\}/g, (tag) => render(tag, {})));

/** Calls `call_api` in a Python file, or the provider that a JavaScript or TypeScript file exports. */
export function scriptProvider(files: Files, file: string, config: Vars = {}, name?: string): Provider {
  return async (prompt, { vars }) => {
    const options = { id: `file://${file}`, config: { ...(renderEnv(config) as Vars), basePath: files.folder } };
    const context = { vars, test: { vars } };
    if (file.endsWith(".py"))
      return (await files.script(file, name ?? "call_api")(prompt, options, context)) as Response;
    const Class = (await files.exported(file, name)) as new (options: object) => { callApi: Script };
    return (await new Class(options).callApi(prompt, context)) as Response;
  };
}

interface Promptfoo {
  cache: { disableCache(): void };
  loadApiProvider(id: string, context: object): Promise<{ callApi: Script; cleanup?: Script }>;
}

/**
 * Calls a provider through promptfoo's own package, which `load` imports. Its cache is turned off, since a recording
 * must hold a fresh answer.
 *
 * @example throughPromptfoo(() => import("promptfoo"), files, "bedrock:MODEL", { region: "us-east-1" })
 */
export function throughPromptfoo(
  load: () => Promise<Promptfoo>,
  files: Files,
  id: string,
  config: Vars = {},
): Provider {
  return async (prompt, { vars }) => {
    const { cache, loadApiProvider } = await load();
    cache.disableCache();
    const provider = await loadApiProvider(render(id, {}), {
      options: { config: renderEnv(config) },
      basePath: files.folder,
    });
    try {
      return (await provider.callApi(prompt, { vars, prompt: { raw: prompt, label: prompt } })) as Response;
    } finally {
      await provider.cleanup?.();
    }
  };
}

export interface HttpOptions {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  queryParams?: Record<string, string>;
  body?: unknown;
  transformRequest?: Script;
  transformResponse?: Script;
}

/** A text that is a JSON object or list once it is filled in goes into the body as that value. */
function jsonBody(template: unknown, vars: Vars): string {
  const given = typeof template === "string" ? (parseJson(template)?.value ?? template) : template;
  if (typeof given === "string") return render(given, vars);
  const asData = (text: string): unknown => (/^\s*[[{]/.test(text) && parseJson(text)?.value) || text;
  return JSON.stringify(mapTexts(renderData(given, vars), asData));
}

/** Calls an endpoint. A status outside 200 to 299 is a failed call, and redirects are not followed. */
export function http({ method = "GET", body, transformRequest, transformResponse, ...options }: HttpOptions): Provider {
  return async (given, { vars: own, signal }) => {
    const prompt = transformRequest ? await transformRequest(given, own, { vars: own }) : given;
    const vars = { ...own, prompt };
    const url = new URL(render(options.url, vars));
    for (const [name, value] of Object.entries(renderData(options.queryParams ?? {}, vars)))
      url.searchParams.append(name, value);
    const headers = new Headers(renderData(options.headers, vars));
    if (body !== undefined && !headers.has("content-type"))
      headers.set("content-type", `application/${typeof body === "string" ? "x-www-form-urlencoded" : "json"}`);
    const bodyText = (): string => {
      if (!headers.get("content-type")?.includes("json")) return render(String(body ?? ""), vars).trim();
      return isRecord(prompt) ? JSON.stringify({ ...(body as object), ...prompt }) : jsonBody(body, vars);
    };
    const hidden = (message: string): string => withoutEndpoint(message, url, [...headers.values()]);
    const request = { method, headers, body: /^get$/i.test(method) ? null : bodyText(), signal };
    const response = await fetch(url, { ...request, redirect: "manual" }).catch((error) => {
      throw new CallError(`the connection to the endpoint failed (${hidden(networkProblem(error))})`);
    });
    const [text, { status }] = [await response.text(), response];
    if (status >= 300) throw new CallError(`the endpoint answered HTTP ${status}: ${hidden(text)}`);
    const json = parseJson(text)?.value ?? null;
    const context = { response: { data: text, status, headers: Object.fromEntries(response.headers) } };
    const output = transformResponse ? await transformResponse(json, text, context) : json || text;
    return transformResponse && isRecord(output) && (output.output || output.error) ? output : { output };
  };
}

/** Passes a provider's output through a function of `output` and `context`. Its report of a refusal then no longer counts. */
export function withTransform(provider: Provider, transform: Script): Provider {
  return async (prompt, call) => {
    const response = await provider(prompt, call);
    if (response.error) return response;
    const context = { vars: call.vars, prompt: { raw: prompt }, metadata: response.metadata };
    return { ...response, isRefusal: false, output: await transform(response.output, context) };
  };
}

export interface Setup {
  prompts: Record<string, string | Script>;
  providers: Record<string, Provider>;
  prefix?: string;
  suffix?: string;
  transform?: Script;
  transformVars?: Script;
  /** The functions that make a variable's value, by its name. */
  scriptedVars?: Record<string, Script>;
}

async function varsFor({ transformVars, scriptedVars = {} }: Setup, input: unknown, prompt: string): Promise<Vars> {
  const vars = { ...(input as Vars), ...((await transformVars?.({ ...(input as Vars) }, {})) as Vars) };
  for (const [name, script] of Object.entries(scriptedVars)) {
    const { output, error } = (await script(name, prompt, vars)) as Response;
    if (error || !output) throw new CallError(`the script for the variable ${name} failed: ${error ?? "no output"}`);
    vars[name] = output;
  }
  return resolveVars(vars);
}

async function templateFrom(script: Script, vars: Vars, id: string): Promise<string> {
  const made = await script({ vars, provider: { id, label: id }, config: {} });
  if (isRecord(made) && made.config)
    throw new CallError("a prompt's function returned a config. Give it to the provider");
  const prompt = isRecord(made) && "prompt" in made ? made.prompt : made;
  return typeof prompt === "string" ? prompt : JSON.stringify(prompt);
}

/**
 * A recording sorts an object's keys, and promptfoo's checks read them in their own order. So an object whose keys are
 * not sorted is stored as text, unless it is an SDK's result from which the request must be left out.
 */
function keepingOrder(output: unknown): unknown {
  const text = JSON.stringify(output);
  const sorted = canonical(JSON.parse(text));
  return text !== sorted && canonical(storableOutput(output)) === sorted ? { $json: text } : output;
}

/** The `parse` of a suite that uses `ask`. It gives an object back with its keys in their own order. */
export const restoreOrder = (raw: unknown): unknown =>
  isRecord(raw) && typeof raw.$json === "string" ? JSON.parse(raw.$json) : raw;

/** Says whether `ask` stored an output as one that its provider reported as a refusal. */
export const isReportedRefusal = (raw: unknown): boolean => isRecord(raw) && raw.$refusal === true;

/**
 * Fills in the variant's prompt with a case's input, and gives the answer of the variant's provider.
 *
 * @example run: (vars, context) => ask({ prompts, providers }, vars, context)
 */
export async function ask(setup: Setup, input: unknown, { variant, signal, report }: RunContext): Promise<unknown> {
  const { prefix = "", suffix = "", transform } = setup;
  const [prompt, provider] = [setup.prompts[variant?.prompt as string], setup.providers[variant?.provider as string]];
  if (prompt === undefined || !provider) throw new CallError("the variant must name one of the prompts and a provider");
  const vars = await varsFor(setup, input, typeof prompt === "string" ? prompt : "");
  const template =
    typeof prompt === "string" ? prefix + prompt + suffix : await templateFrom(prompt, vars, String(variant?.provider));
  const call = transform ? withTransform(provider, transform) : provider;
  const { output, error, cost, isRefusal } = await call(renderPrompt(template, vars), { vars, signal });
  if (error) throw new CallError(`the provider failed: ${error}`);
  if (output === undefined || output === null) throw new CallError("the provider or a transform gave no output");
  if (typeof cost === "number") report({ cost });
  return isRefusal === true ? { $json: JSON.stringify(storableOutput(output)), $refusal: true } : keepingOrder(output);
}
