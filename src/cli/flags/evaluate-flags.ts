// The flags of `evaluate` and `validate`. Their names are those of unit-test-evaluator, so that its scripts work.

import { listChoices } from "../../core/basics/text.js";
import { PROVIDER_NAMES } from "../../judges/providers.js";
import { ALL_RUNNERS } from "../../tools/runner-names.js";
import type { Flag, Given } from "../command.js";
import { DOTNET_FLAGS } from "./dotnet-flags.js";
import { PRICED_LIMIT_FLAGS } from "./limit-flags.js";
import { CALL_FLAGS, JUDGE_CONCURRENCY } from "./shared-flags.js";

export const DEFAULT_OUTPUT = "output/evaluation-results.json";
export const MUTATION_REPORT = "reports/mutation/mutation.json";

export const EVALUATE_FLAGS = {
  pair: { value: "SOURCE=TEST", repeats: true, help: "a source file and its test file" },
  mapping: { short: "m", value: "FILE", help: "a JSON or YAML file of pairs, with paths from its own folder" },
  package: { short: "p", value: "FILE", help: "the project's package.json, .csproj or .sln" },
  criteria: { value: "FILE", help: "the judge's criteria (default: the built-in ones)" },
  output: { short: "o", value: "FILE", help: `the file to write (default: ${DEFAULT_OUTPUT})` },
  format: {
    short: "f",
    value: "FORMAT",
    help: "json, csv, or xlsx or excel for a workbook (default: by the ending of --output)",
  },
  provider: { value: "NAME", help: listChoices(PROVIDER_NAMES) },
  model: { value: "NAME", help: "the judge's model, or on Azure its deployment" },
  "judge-panel": { value: "MODELS", help: "several models, with commas, in place of --model" },
  "judge-runs": { value: "N", help: "samples from each model, whose median counts (default 1)" },
  "judge-command": { value: "COMMAND", help: "the program for --provider command" },
  temperature: { value: "N", help: "the judge's temperature, or none for a model that refuses one (default 0)" },
  timeout: { short: "t", value: "SECONDS", help: "for one request to the judge (default 120)" },
  "api-key": { short: "k", value: "KEY", help: "the provider's key, in place of its variable" },
  "access-token": { value: "TOKEN", help: "a bearer token for Azure, which comes before a key" },
  "azure-endpoint": { short: "e", value: "URL", help: "in place of AZURE_OPENAI_ENDPOINT" },
  "advisor-grounding": { help: "no effect: the judge is always given facts about the source" },
  "coverage-dir": { value: "FOLDER", help: "read its coverage-final.json, or else measure coverage" },
  mutation: { help: "run mutation testing too" },
  "use-existing-mutation-report": { help: `read ${MUTATION_REPORT} in its place` },
  mutate: { value: "GLOB", repeats: true, takesWords: true, help: "mutate only the sources that match" },
  "stryker-config": { value: "FILE", help: "a Stryker configuration (default: none)" },
  "mutation-timeout": { value: "SECONDS", help: "for one start of Stryker (default 600)" },
  "max-concurrency": { value: "N", help: "how many test runners Stryker starts" },
  "test-runner": { value: "NAME", help: `${listChoices(ALL_RUNNERS)} (default: detected)` },
  ...DOTNET_FLAGS,
  "llm-weight": { value: "N", help: "the judge's share of the combined score (default 0.4, or 0.6 without mutation)" },
  "mutation-weight": { value: "N", help: "mutation's share (default 0.4)" },
  "coverage-weight": { value: "N", help: "coverage's share (default 0.2, or 0.4 without mutation)" },
  telemetry: { help: "add details of the host, the user, git and CI to the JSON" },
  ...PRICED_LIMIT_FLAGS,
  ...CALL_FLAGS,
  concurrency: JUDGE_CONCURRENCY,
  "github-token": { value: "TOKEN", help: "refused: GitHub Models is retired" },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof EVALUATE_FLAGS;

export const textOf = (given: Given, flag: FlagName): string | undefined => given.get(flag)?.[0];
