// Turns promptfoo's providers into the calls of `replaygate/promptfoo`.
import { extname } from "node:path";
import { mapTexts } from "../../assertions/json-path.js";
import { isRecord } from "../../core/basics/json.js";
import { modelOf, parseModel } from "./models.js";
import {
  cannot,
  isReference,
  listed,
  type Move,
  matching,
  noteLoss,
  orElse,
  reading,
  remarkOnOthers,
  type Settings,
  targetOf,
} from "./move.js";
import { isScript } from "./runtime/files.js";
import { compileTemplate } from "./runtime/template.js";
import { httpTransformOf, transformOf } from "./scripts.js";
import { type Code, call, code, options, print } from "./source.js";
import { itemsOf } from "./tests.js";

export interface ProviderSpec extends Settings {
  id: string;
  config: Settings;
}

/** A provider is an id, an object with one, or an object whose only key is one. */
function specOf(given: unknown): ProviderSpec {
  const settings = isRecord(given) ? (given as Settings) : { id: given };
  const [key = ""] = Object.keys(settings);
  const spec =
    "id" in settings ? settings : { ...settings[key], label: settings[key]?.label ?? settings[key]?.id, id: key };
  return { ...spec, id: String(spec.id), config: spec.config ?? {} };
}

/** Takes over an address that `env` gives the vendor, or the text would go to the vendor's own server. */
function withAddress(move: Move, spec: ProviderSpec): ProviderSpec {
  const [env, vendor] = [{ ...move.env, ...spec.env }, parseModel(spec.id).vendor.toUpperCase()];
  const apiBaseUrl = env[`${vendor}_API_BASE_URL`] ?? env[`${vendor}_BASE_URL`];
  const address = options({ apiBaseUrl, apiHost: env[`${vendor}_API_HOST`] });
  return address && !spec.config.apiBaseUrl ? { ...spec, config: { ...address, ...spec.config } } : spec;
}

export function providerSpecs(move: Move, given: unknown): ProviderSpec[] {
  const specs = listed(given).flatMap((item): ProviderSpec[] => {
    const spec = specOf(item);
    if (!isReference(spec.id) || !/\.(?:ya?ml|json)$/.test(spec.id)) return [spec];
    return orElse(
      () => itemsOf(move, spec.id).map(specOf),
      (why) => [{ ...spec, unusable: why }],
    );
  });
  return specs.map((spec) => withAddress(move, spec));
}

/** Under these settings a secret can have any name or form, so a provider that has one at any depth is not copied. */
const MAY_HOLD_SECRETS = /[{,]"(auth|signatureAuth|tls|cookies)":[[{]/;

/** Under these settings promptfoo does more than send one request. */
const NEEDS_PROMPTFOO = /^(?:mcp|functionToolCallbacks|data_?[sS]ources)$/;

const HTTP_KEYS = "url method headers queryParams body transformRequest transformResponse responseParser".split(" ");

function httpProvider(move: Move, id: string, config: Settings): Code {
  const essential = ["session", "request", "multipart"].find((key) => key in config);
  if (essential) cannot(`its setting "${essential}" has no counterpart`);
  remarkOnOthers(move, config, HTTP_KEYS, "The HTTP setting");
  const {
    url = id,
    method,
    headers,
    queryParams,
    body,
    transformRequest,
    transformResponse = config.responseParser,
  } = config;
  if (!/^(?:https?:\/\/|\{\{)/.test(url) || /^\w+:\/\/[^/]*@/.test(url))
    cannot("it needs a URL with no password in it");
  const request = { url, method, headers, queryParams, body };
  mapTexts(request, (text) => {
    const unknown = ["_conversation", "sessionId", "tools"].find((name) => compileTemplate(text).names.has(name));
    return unknown && cannot(`its request uses ${unknown}`);
  });
  return call("http", {
    ...withFiles(move, request),
    transformRequest: transformRequest && httpTransformOf(move, transformRequest, ["prompt", "vars", "context"]),
    transformResponse: transformResponse && httpTransformOf(move, transformResponse, ["json", "text", "context"]),
  });
}

/** Has the suite read each file that a setting names. With `keepsScripts`, a file of code is left to promptfoo. */
export const withFiles = (move: Move, settings: Settings, keepsScripts = false): Settings =>
  mapTexts(settings, (text) => {
    if (!isReference(text)) return text;
    const [file] = targetOf(text);
    if (keepsScripts && !/\.(?:json|ya?ml|txt|md)$/.test(file)) return text;
    return isScript(file) ? cannot(`its setting comes from ${file}`) : reading(move, "data", file);
  }) as Settings;

/** Gives a provider's code, and adds to `programs` the files that it starts as another process. */
function bring(move: Move, id: string, config: Settings, programs: Set<string>): Code {
  if (id === "echo") return call("echo");
  if (id.startsWith("exec:")) {
    const words = Array.from(id.slice(5).matchAll(/"([^"]*)"|'([^']*)'|[^\s"']+/g), ([word, a, b]) => a ?? b ?? word);
    for (const word of words) if (extname(word) && move.glob(word).length === 1) programs.add(word);
    return call("exec", code("files"), words, options(withFiles(move, config)));
  }
  const [file, name] = targetOf(id.replace(/^python:/, ""));
  if (isScript(file) && !/^(?:https?|package):/.test(id)) {
    matching(move, file);
    if (file.endsWith(".py")) programs.add(file);
    const { pythonExecutable, ...settings } = config;
    if (pythonExecutable) move.remarks.add("pythonExecutable was left out. Set PROMPTFOO_PYTHON, or use a .venv.");
    return call(
      "scriptProvider",
      code("files"),
      file,
      name ? withFiles(move, settings) : options(withFiles(move, settings)),
      name,
    );
  }
  const guarded = MAY_HOLD_SECRETS.exec(JSON.stringify(config))?.[1];
  if (guarded) cannot(`its setting "${guarded}" has no counterpart`);
  if (/^(?:https?(?::|$)|\{\{.*\}\}\/)/.test(id)) return httpProvider(move, id, config);
  function throughPromptfoo(): Code {
    move.remarks.add(
      `The provider ${id.replace(/[:?].*/s, "")} is called through promptfoo's own code, so keep that installed.`,
    );
    return call(
      "throughPromptfoo",
      code('() => import("promptfoo")'),
      code("files"),
      id,
      options(withFiles(move, config, true)),
    );
  }
  if (Object.keys(config).some((key) => NEEDS_PROMPTFOO.test(key))) return throughPromptfoo();
  return orElse(() => modelOf(move, id, withFiles(move, config)), throughPromptfoo);
}

/** A URL can hold a secret, so only its host goes into a name. */
export const labelOf = ({ id, label }: ProviderSpec): string =>
  String(
    label ??
      /https?:\/\/(?:[^/]*@)?([^/?]+)/.exec(id)?.[1] ??
      id.replace(/^file:\/\/|^(exec:\S+(?: [^-\s]\S*)?).*/s, "$1"),
  );

/** `more` has the settings that a prompt or a test gives to the provider. */
export function providerOf(move: Move, spec: ProviderSpec, more: Settings, programs: Set<string>): Code {
  return orElse(
    () => {
      if (spec.unusable) cannot(spec.unusable);
      remarkOnOthers(move, spec, ["id", "label", "config", "prompts", "transform"], "The provider key");
      const own = isReference(spec.config) ? (itemsOf(move, spec.config)[0] ?? {}) : spec.config;
      const { id, config } = move.secrets.toVariables({ id: spec.id, config: { ...own, ...more } }, true);
      const provider = bring(move, id, config, programs);
      const whole = spec.transform ? call("withTransform", provider, transformOf(move, spec.transform)) : provider;
      return move.secrets.areIn(print(whole)) ? cannot("it holds what looks like a secret") : whole;
    },
    (why) => call("unavailable", noteLoss(move, `the provider ${labelOf(spec)}`, why)),
  );
}
