// What the environment means for an agent: which variables it gets, and whether it may start at all.

import { nameGlob } from "../../core/basics/glob.js";
import type { Variables } from "../../core/ports.js";
import { variable } from "../../core/redaction/credentials.js";
import { dotenvOf } from "../../host/dotenv.js";
import { type AgentJob, type AgentRunner, variablesIn } from "./agent.js";

/** What a vendor's agent needs to get through a company's network. */
export const NETWORK_VARIABLES = ["HTTP*_PROXY", "http*_proxy", "NO_PROXY", "no_proxy", "NODE_EXTRA_CA_CERTS"];

/**
 * The job's environment without the values of `.env`, but for the runner's own and those that the job allows. They are
 * known by their values, because a suite may have loaded the file into this process's environment.
 */
export function agentEnvironment({ env, root, allow }: AgentJob, runner: AgentRunner): NodeJS.ProcessEnv {
  const globs = [...(runner.ownVariables?.(env) ?? []), ...allow.flatMap((each) => variablesIn(each) ?? [])];
  const allowed = globs.map(nameGlob);
  const inFile = dotenvOf(root);
  const isWithheld = (name: string): boolean =>
    inFile.some(([key, value]) => key === name && value === env[name]) && !allowed.some((matches) => matches(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isWithheld(name)));
}

/** Users of evalpilot set `EVALPILOT_RUNNER=mock` to be sure that no agent starts and no token is spent. */
export function whyNoAgent(variables: Variables): string | undefined {
  const runner = variable(variables, "EVALPILOT_RUNNER")?.trim().toLowerCase();
  if (!runner || runner === "copilot") return undefined;
  return 'EVALPILOT_RUNNER rules out agents and their judges. Unset it, or use the runner "scripted"';
}
