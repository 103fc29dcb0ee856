// The judge that the flags of `evaluate` name, and its credentials.

import { InputError } from "../../core/basics/errors.js";
import { numberIn, oneOf, reject, seconds } from "../../core/basics/validate.js";
import type { Variables } from "../../core/ports.js";
import { variable } from "../../core/redaction/credentials.js";
import type { EvaluationRequest } from "../../features/evaluate/request.js";
import { GITHUB_RETIRED } from "../../judges/endpoint.js";
import { type JudgeProvider, PROVIDER_NAMES, providerNamed } from "../../judges/providers.js";
import type { Given } from "../command.js";
import { numberOf, wholeOf } from "./arguments.js";
import { type FlagName, textOf } from "./evaluate-flags.js";

const AZURE_VARIABLES = { "access-token": "AZURE_OPENAI_ACCESS_TOKEN", "azure-endpoint": "AZURE_OPENAI_ENDPOINT" };
const ACCESS_FLAGS = ["api-key", "access-token", "azure-endpoint"] as const;

/** The variable that a flag stands for, if the provider has one. */
function variableFor(flag: (typeof ACCESS_FLAGS)[number], provider: JudgeProvider): string | undefined {
  if (flag !== "api-key") return provider === "azure" ? AZURE_VARIABLES[flag] : undefined;
  const { variablePrefix } = providerNamed(provider);
  return variablePrefix && `${variablePrefix}API_KEY`;
}

const CHOOSE = `Give --provider (${PROVIDER_NAMES.join(", ")}) and --model.`;

/** The credentials among the flags, under names that redaction looks for. */
export const secretsIn = (given: Given): Variables =>
  (["api-key", "access-token", "github-token"] satisfies FlagName[]).flatMap((flag) =>
    (given.get(flag) ?? []).map((value) => [flag, value] as const),
  );

export const namesJudge = (given: Given): boolean =>
  (["provider", "model", "judge-panel", "github-token"] satisfies FlagName[]).some((flag) => given.has(flag));

function providerOf(given: Given, environment: Variables): JudgeProvider {
  const named = textOf(given, "provider");
  if (given.has("github-token")) reject("--github-token", `has no use: ${GITHUB_RETIRED}. Leave it out. ${CHOOSE}`);
  if (named?.toLowerCase() === "github") reject("--provider", `cannot be github: ${GITHUB_RETIRED}. ${CHOOSE}`);
  if (named !== undefined) return oneOf(PROVIDER_NAMES)(named, "--provider");
  if (given.has("azure-endpoint") || variable(environment, AZURE_VARIABLES["azure-endpoint"])) return "azure";
  const why = variable(environment, "GITHUB_TOKEN") ? ` GITHUB_TOKEN is not used: ${GITHUB_RETIRED}.` : "";
  throw new InputError(`no judge is named.${why} ${CHOOSE}`);
}

function modelsIn(given: Given): { model: string } | { panel: string[] } {
  const panel = textOf(given, "judge-panel")
    ?.split(",")
    .map((name) => name.trim());
  if (panel?.includes("") || (panel && new Set(panel).size < panel.length))
    reject("--judge-panel", "must name each model once, as in a,b,c. To ask one more often, give --judge-runs.");
  if (panel) return { panel };
  const model = textOf(given, "model");
  return model ? { model } : reject("--model", "is missing. There is no default, because hosted models get retired.");
}

function temperatureOf(given: Given, provider: JudgeProvider): number | undefined {
  if (textOf(given, "temperature") === "none") return undefined;
  const temperature = numberOf(given, "temperature", numberIn(0, 2));
  if (providerNamed(provider).options.includes("temperature")) return temperature ?? 0;
  return temperature === undefined ? undefined : reject("--temperature", `is not taken by ${provider}. Leave it out.`);
}

export function judgeOf(given: Given, environment: Variables): Pick<EvaluationRequest, "judge" | "variables"> {
  const provider = providerOf(given, environment);
  // A script's Azure key must not go to another service along with an endpoint that is passed over.
  const variables = ACCESS_FLAGS.flatMap((flag) =>
    (given.get(flag) ?? []).map((value) => {
      const name = variableFor(flag, provider) ?? reject(`--${flag}`, `is not for ${provider}. Leave it out.`);
      return [name, value] as const;
    }),
  );
  const [command, advisor] = [textOf(given, "judge-command"), textOf(given, "advisor-command")];
  if ((provider === "command") !== (command !== undefined))
    reject("--provider command", "and --judge-command go together. Give both or neither.");
  const judge = {
    provider,
    ...modelsIn(given),
    command,
    runs: wholeOf(given, "judge-runs", 1),
    temperature: temperatureOf(given, provider),
    timeout: numberOf(given, "timeout", seconds),
    ...(advisor !== undefined && { advisor }),
  };
  return { judge, variables };
}
