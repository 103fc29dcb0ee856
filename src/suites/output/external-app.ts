// Turns a `run` that is written as data, a command or an HTTP endpoint, into the function that calls the app.

import { checkPlaceholders, fill, placeholdersIn, rootOf } from "../../assertions/placeholders.js";
import { ABSENT, hashValue } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import { once } from "../../core/basics/memo.js";
import { reject, shape } from "../../core/basics/validate.js";
import { CODE, type Hashes } from "../../core/call.js";
import type { Ports, UserCode } from "../../core/ports.js";
import { commandLine } from "../../formats/command-line.js";
import { environmentOf } from "../../host/processes/user-command.js";
import type { AppSettings } from "../app/app-player.js";
import type { Project } from "../data-files.js";
import type { AppCall } from "./case.js";
import { type CommandContext, commandApp } from "./command-app.js";
import { checkConversation, credentialVariables, httpApp, httpSpec, requestIdentity } from "./http-app.js";
import type { ExternalAppInfo } from "./plan.js";
import type { RunContext } from "./run-app.js";

export const commandSpec = shape({ command: commandLine });

const VARIANT_PLACEHOLDERS = ["input", "metadata", "variant", "trial"];

/**
 * Describes the order of the keys in a value: for each object whose keys are not sorted, its path and the rank of each
 * key. The result does not depend on the values under those keys.
 */
function keyOrder(value: unknown, place = ""): [string, number[]][] {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  const keys = Object.keys(value);
  const ranks = new Map((Array.isArray(value) ? keys : [...keys].sort()).map((key, rank) => [key, rank]));
  const own = keys.map((key) => ranks.get(key) as number);
  const below = Object.entries(value).flatMap(([key, item]) => keyOrder(item, `${place}/${key}`));
  return own.every((rank, at) => rank === at) ? below : [[place, own], ...below];
}

/**
 * Fills in a variant's placeholders, and makes the recording stale when the keys that are sent change their order,
 * since the app may put them into a prompt. The usual hashes ignore that order. It is a traced input so that older
 * recordings, which lack it, stay fresh.
 */
function prepareCall(app: AppCall, body: unknown, ports: Ports): AppCall {
  const { input, metadata, variant, inputs } = app;
  const sendsMetadata = placeholdersIn([body, variant]).some((name) => rootOf(name) === "metadata");
  const order = (): string => hashValue(ports, keyOrder([body, input, variant, sendsMetadata && metadata]));
  const tracer = { trace: () => ({ "key order": order() }), rehash: order };
  if (!variant || !placeholdersIn(variant).some((name) => VARIANT_PLACEHOLDERS.includes(rootOf(name))))
    return { ...app, tracer };
  return {
    ...app,
    tracer,
    // An earlier release sent these placeholders unfilled. The `filled` wrapper changes the hash, which makes its
    // recordings stale, since they answer another prompt.
    inputs: { ...inputs, variant: hashValue(ports, { filled: variant }) },
    run(given, context) {
      const facts = { input: given, metadata, variant, trial: context.trial };
      const filled = fill({ ...variant, name: "" }, facts, { keepsOrder: true, only: VARIANT_PLACEHOLDERS }) as object;
      return app.run(given, { ...context, variant: { ...filled, name: variant.name } });
    },
  };
}

/**
 * Makes a command's recording stale when its script or an import of that changes. These are traced inputs, so that
 * older recordings, which lack them, stay fresh.
 */
function withScripts(app: AppCall, scripts: () => Hashes): AppCall {
  const { tracer } = app;
  const rehash = (name: string): string => (name.startsWith(CODE) ? scripts()[name] : tracer?.rehash(name)) ?? ABSENT;
  return { ...app, tracer: { trace: () => ({ ...tracer?.trace(), ...scripts() }), rehash } };
}

function withVariables(app: AppCall, env: AppSettings["env"], ports: Ports): AppCall {
  const given = (context: RunContext): CommandContext => ({
    ...context,
    environment: { ...environmentOf(ports.variables()), ...env },
  });
  return env ? { ...app, run: (input, context) => app.run(input, given(context)) } : app;
}

const isEndpoint = (run: unknown): boolean =>
  typeof run === "string" ? /^https?:\/\//.test(run) : isRecord(run) && httpSpec.keys.some((key) => key in run);

export const isCommand = (run: unknown): boolean => (typeof run === "string" || isRecord(run)) && !isEndpoint(run);

/** `code` finds the scripts of a command that is not replayed. */
export function externalApp(
  run: unknown,
  { root, ports }: Project,
  code?: UserCode,
): (ExternalAppInfo & Pick<AppCall, "run">) | undefined {
  if (isEndpoint(run)) {
    const spec = httpSpec(typeof run === "string" ? { url: run } : run, "run");
    return {
      run: httpApp(spec, ports),
      prepare: (app) => prepareCall(app, spec.body, ports),
      // An endpoint would get an unknown placeholder as part of its prompt. A command is not checked, since it may fill
      // in placeholders of its own.
      checkVariants: (variants) => checkPlaceholders(variants, VARIANT_PLACEHOLDERS, "variants"),
      checkConversation: () => checkConversation(spec),
      inputs: { run: hashValue(ports, requestIdentity(spec)) },
      variables: credentialVariables(spec),
    };
  }
  if (!isCommand(run)) return undefined;
  const { command } = commandSpec(typeof run === "string" ? { command: run } : run, "run");
  if (placeholdersIn(command).length > 0)
    reject("run", "cannot hold a placeholder. The command gets the input on standard input.");
  const scripts = once(() => code?.ofCommand(command)?.hashes ?? {});
  return {
    run: commandApp(command, root, ports),
    prepare(app, env) {
      const call = prepareCall(app, undefined, ports);
      // A replayed command's recording has no hash of its scripts, so it must not outlive the key that replays it.
      if (app.player) return { ...call, inputs: { ...call.inputs, replay: hashValue(ports, "app") } };
      return withVariables(withScripts(call, scripts), env, ports);
    },
    inputs: { run: hashValue(ports, { command }) },
    variables: [],
  };
}
