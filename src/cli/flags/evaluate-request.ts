// From the flags of `evaluate` and `validate` to a request.

import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { modelsOf } from "../../assertions/judge/settings.js";
import { InputError } from "../../core/basics/errors.js";
import { listSome } from "../../core/basics/text.js";
import { numberIn, reject, seconds } from "../../core/basics/validate.js";
import * as inputs from "../../features/evaluate/input-files.js";
import type { EvaluationRequest, FilePair, MutationRequest } from "../../features/evaluate/request.js";
import { isFile, pathFrom, readConfig } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { variablesOf } from "../../host/node-ports.js";
import type { Console, Given } from "../command.js";
import { ownVersion } from "../version.js";
import { numberOf, wholeOf } from "./arguments.js";
import { dotnetKeys } from "./dotnet-flags.js";
import { type FlagName, MUTATION_REPORT, textOf } from "./evaluate-flags.js";
import { judgeOf, secretsIn } from "./evaluate-judge.js";
import { limitsOf } from "./limit-flags.js";
import { pricesOf } from "./prices-flag.js";
import { projectOptions } from "./shared-flags.js";

function pairsOf(given: Given): FilePair[] {
  const [mapping, words] = [textOf(given, "mapping"), given.get("pair")];
  if (mapping !== undefined && words) throw new InputError("--mapping and --pair exclude each other. Give one.");
  if (mapping !== undefined) return inputs.pairsFromMapping(mapping);
  return words
    ? inputs.pairsFromWords(words)
    : reject("", "there is no pair. Give --pair SOURCE=TEST, or --mapping FILE.");
}

function fileOf(given: Given, flag: FlagName): string | undefined {
  const path = textOf(given, flag);
  return path === undefined ? undefined : inputs.existingFile(path, `--${flag}`);
}

function coverageOf(given: Given, { tell }: Console): EvaluationRequest["coverage"] {
  const folder = textOf(given, "coverage-dir");
  if (folder === undefined) return undefined;
  const report = [folder, join(folder, "coverage-final.json"), join(folder, "coverage.cobertura.xml")].find((path) =>
    isFile(inputs.pathIn(".", path)),
  );
  tell(
    report ? `Coverage comes from ${report}.` : `There is no coverage-final.json in ${folder}: coverage is measured.`,
  );
  return { report: report && inputs.existingFile(report, "--coverage-dir") };
}

function sourcesToMutate(patterns: readonly string[], pairs: readonly FilePair[], { tell }: Console): string[] {
  const unknown = patterns.find((pattern) => /[!?*+@]\(|:\d+(?::\d+)?-\d/.test(pattern));
  if (unknown) reject("--mutate", `"${unknown}" has a range or an extended glob. Use whole files, *, **, ? and {a,b}.`);
  const files = createFiles(resolve(".")).glob(patterns);
  const matched = new Set(files.map((path) => realpathSync(path)));
  const all = pairs.map(({ source }) => source);
  const left = all.filter((source) => !matched.has(source)).map((source) => pathFrom(realpathSync("."), source));
  if (left.length === all.length) reject("--mutate", "matches the source of no pair. Only those are mutated.");
  if (left.length > 0) tell(`--mutate leaves out ${listSome(left)}: no mutation score and no combined score.`);
  return all.filter((source) => matched.has(source));
}

function mutationOf(given: Given, pairs: FilePair[], root: string, console: Console): MutationRequest | undefined {
  const isImported = given.has("use-existing-mutation-report");
  const isRun = given.has("mutation") && !isImported;
  const limits = {
    concurrency: wholeOf(given, "max-concurrency", 1),
    timeout: numberOf(given, "mutation-timeout", seconds),
  };
  const ofStryker: FlagName[] = ["stryker-config", "max-concurrency", "mutation-timeout"];
  const idle = (isRun ? [] : isImported ? ofStryker : [...ofStryker, "mutate"]).filter((flag) => given.has(flag));
  if (idle.length > 0) console.tell(`Stryker is not run, so this has no effect: --${idle.join(", --")}.`);
  if (!isRun && !isImported) return undefined;
  const patterns = given.get("mutate");
  const sources = patterns && sourcesToMutate(patterns, pairs, console);
  if (isRun) return { sources, config: fileOf(given, "stryker-config"), ...limits };
  const folder = isFile(MUTATION_REPORT) ? "." : root;
  const advice = " Run Stryker with its json reporter first.";
  return { sources, report: inputs.existingFile(MUTATION_REPORT, "--use-existing-mutation-report:", folder, advice) };
}

export function requestOf(given: Given, console: Console, { needsJudge }: { needsJudge: boolean }): EvaluationRequest {
  const folder = realpathSync(".");
  console.protect(folder, secretsIn(given));
  const pairs = pairsOf(given);
  const projectFile = fileOf(given, "package");
  const root = inputs.rootOf(pairs, projectFile);
  console.protect(root, secretsIn(given));
  const manifest = projectFile ?? join(root, "package.json");
  if (projectFile?.endsWith(".json")) readConfig(projectFile);
  const [criteria, weight] = [textOf(given, "criteria"), numberIn(0, 1000)];
  const { concurrency, install, onCall, onNotice } = projectOptions(given, console);
  const judging = needsJudge ? judgeOf(given, variablesOf(root)()) : { judge: undefined };
  const models = judging.judge ? modelsOf(judging.judge).map(({ model }) => model) : [];
  return {
    ...{ root, folder, pairs, concurrency, install, onCall, onNotice },
    ...{ ...judging, ...limitsOf(given, false), prices: pricesOf(given, models) },
    criteria: criteria === undefined ? undefined : inputs.criteriaFrom(criteria),
    runner: textOf(given, "test-runner"),
    dotnet: dotnetKeys(given, root),
    weights: {
      judge: numberOf(given, "llm-weight", weight),
      mutation: numberOf(given, "mutation-weight", weight),
      coverage: numberOf(given, "coverage-weight", weight),
    },
    mutation: mutationOf(given, pairs, root, console),
    coverage: coverageOf(given, console),
    telemetry: given.has("telemetry") ? { manifest, cliVersion: ownVersion() } : undefined,
  };
}
