// A `run` that is written as data.

import { placeholdersIn } from "../assertions/templates.js";
import { hashValue } from "../core/hash.js";
import { isRecord } from "../core/json.js";
import type { Ports } from "../core/ports.js";
import { reject, shape } from "../core/rules.js";
import { commandLine } from "../formats/command-line.js";
import { commandApp } from "./command-app.js";
import { credentialsOf, httpApp, httpSpec, identityOf } from "./http-app.js";
import type { AppCall } from "./output-case.js";
import type { AppFacts } from "./output-suite.js";

export const commandSpec = shape({ command: commandLine });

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
      inputs: { run: hashValue(ports, identityOf(spec)) },
      variables: credentialsOf(spec),
    };
  }
  const { command } = commandSpec(typeof run === "string" ? { command: run } : run, "run");
  if (placeholdersIn(command).length > 0)
    reject("run", "cannot hold a placeholder. The command gets the input on standard input.");
  return { run: commandApp(command, root, ports), inputs: { run: hashValue(ports, { command }) }, variables: [] };
}
