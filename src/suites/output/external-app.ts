// A `run` that is written as data.

import { checkPlaceholders, fill, placeholdersIn, rootOf } from "../../assertions/templates.js";
import { hashValue } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import { reject, shape } from "../../core/basics/validate.js";
import type { Ports } from "../../core/ports.js";
import { commandLine } from "../../formats/command-line.js";
import type { AppCall } from "./case.js";
import { commandApp } from "./command-app.js";
import { credentialsOf, httpApp, httpSpec, identityOf } from "./http-app.js";
import type { AppFacts } from "./suite.js";

export const commandSpec = shape({ command: commandLine });

const IN_VARIANT = ["input", "metadata", "variant", "trial"];

/** For each object whose keys are not sorted, the rank of each key. It does not change with the values. */
function keyOrder(value: unknown, place = ""): [string, number[]][] {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  const keys = Object.keys(value);
  const ranks = new Map((Array.isArray(value) ? keys : [...keys].sort()).map((key, rank) => [key, rank]));
  const own = keys.map((key) => ranks.get(key) as number);
  const below = Object.entries(value).flatMap(([key, item]) => keyOrder(item, `${place}/${key}`));
  return own.every((rank, at) => rank === at) ? below : [[place, own], ...below];
}

/**
 * Fills in a variant's placeholders, and ties the recording to the order of the keys that are sent. The hashes of
 * inputs ignore that order, so it is a traced input, which is compared only where a recording has it.
 */
function prepared(app: AppCall, body: unknown, ports: Ports): AppCall {
  const { input, metadata, variant, inputs } = app;
  const sendsMetadata = placeholdersIn([body, variant]).some((name) => rootOf(name) === "metadata");
  const order = (): string => hashValue(ports, keyOrder([body, input, variant, sendsMetadata && metadata]));
  const tracer = { trace: () => ({ "key order": order() }), rehash: order };
  if (!variant || !placeholdersIn(variant).some((name) => IN_VARIANT.includes(rootOf(name)))) return { ...app, tracer };
  return {
    ...app,
    tracer,
    // A recording from a release that sent the placeholders as they stood answers another prompt.
    inputs: { ...inputs, variant: hashValue(ports, { filled: variant }) },
    run(given, context) {
      const facts = { input, metadata, variant, trial: context.trial };
      const filled = fill({ ...variant, name: "" }, facts, { keepsOrder: true, only: IN_VARIANT }) as object;
      return app.run(given, { ...context, variant: { ...filled, name: variant.name } });
    },
  };
}

export function externalApp(
  run: unknown,
  { root, ports }: { root: string; ports: Ports },
): (AppFacts & Pick<AppCall, "run">) | undefined {
  if (typeof run !== "string" && !isRecord(run)) return undefined;
  const isHttp = typeof run === "string" ? /^https?:\/\//.test(run) : httpSpec.keys.some((key) => key in run);
  if (isHttp) {
    const spec = httpSpec(typeof run === "string" ? { url: run } : run, "run");
    return {
      run: httpApp(spec, ports),
      prepare: (app) => prepared(app, spec.body, ports),
      // A command may fill in placeholders of its own. An endpoint would get them as part of its prompt.
      checkVariants: (variants) => checkPlaceholders(variants, IN_VARIANT, "variants"),
      inputs: { run: hashValue(ports, identityOf(spec)) },
      variables: credentialsOf(spec),
    };
  }
  const { command } = commandSpec(typeof run === "string" ? { command: run } : run, "run");
  if (placeholdersIn(command).length > 0)
    reject("run", "cannot hold a placeholder. The command gets the input on standard input.");
  return {
    run: commandApp(command, root, ports),
    prepare: (app) => prepared(app, undefined, ports),
    inputs: { run: hashValue(ports, { command }) },
    variables: [],
  };
}
