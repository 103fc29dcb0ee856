// Makes the mutants. Stryker's instrumenter runs in a process of its own, because it loads the project's Babel settings.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { offsetsIn } from "../../../analysis/positions.js";
import { CallError } from "../../../core/basics/errors.js";
import { memoize } from "../../../core/basics/memo.js";
import { groupBy } from "../../../core/basics/text.js";
import type { ReportedMutant } from "../../../formats/tool-reports/stryker-report.js";
import { pathFrom, readJsonIfThere } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { installedPackage } from "../../../host/typescript/resolve.js";
import type { MutationRequest, WatchedCode } from "../../function-tools.js";
import type { Job, Limits } from "../../job.js";
import { cachedPackages } from "../../tool-cache.js";
import { runTool } from "../runners/runner.js";
import type { Config } from "./config.js";
import type { Stryker } from "./find.js";
import { likelyFirst } from "./likely-files.js";
import { probesByFile, withProbes } from "./probes.js";
import { rangesToMutate, shifted, testsFor } from "./regions.js";

/** A mutant that was asked for. Its status is `NoCoverage`, unless it is ignored or a checker refused it. */
export interface Made {
  id: string;
  mutant: ReportedMutant;
  files: string[];
}

export interface Instrumented {
  /** The new text of each file that changes in the copy. */
  texts: Record<string, string>;
  mutants: Map<string, Made[] | Error>;
  /** The indexes of the watched code that got no probe. */
  unwatched: number[];
}

interface Answer extends Pick<Instrumented, "texts"> {
  mutants: (Omit<ReportedMutant, "status"> & { id: string; fileName: string; status?: string })[];
  errors: Record<string, string>;
  withBadRegex: string[];
  placed: number[];
}

export interface InstrumentOptions extends Limits {
  stryker: Stryker;
  config: Config;
  /** The files in which type checks are to be turned off. */
  unchecked: readonly string[];
  watched: readonly WatchedCode[];
}

/** Stryker reads Svelte with the project's compiler, and with a package that Svelte 5 no longer brings along. */
async function svelteLenders({ home, tools }: Job): Promise<Record<string, string>> {
  const hasWalker = installedPackage("estree-walker", home) !== undefined;
  return { svelte: home, "estree-walker": hasWalker ? home : await cachedPackages(["estree-walker@3.0.3"], tools) };
}

export async function instrument(
  job: Job,
  requests: readonly MutationRequest[],
  { stryker, config, unchecked, watched, scratch, seconds }: InstrumentOptions,
): Promise<Instrumented> {
  const toProbe = probesByFile(watched);
  const textOf = memoize((source) => toProbe.get(source)?.text ?? readFileSync(source, "utf8"));
  const sources = requests.map(({ source, regions }) => {
    const content = textOf(source);
    const probes = toProbe.get(source)?.probes ?? [];
    return { name: source, content, probes, mutate: rangesToMutate(source, content, regions) };
  });
  const probed = Object.fromEntries([...toProbe].map(([file, each]) => [file, withProbes(each)]));
  const lenders = sources.some(({ name }) => name.endsWith(".svelte")) && (await svelteLenders(job));
  const [order, answerFile] = [join(scratch, "order.json"), join(scratch, "answer.json")];
  writeFileSync(order, JSON.stringify({ core: stryker.folder, sources, probed, unchecked, lenders, options: config }));
  const { log } = await runTool(job, {
    name: "Stryker",
    args: [...(config.checkerNodeArgs ?? []), join(scratch, "instrument.mjs"), order, answerFile],
    // Node 22 and later then load Babel in half the time.
    env: stryker.isOwn ? {} : { NODE_COMPILE_CACHE: join(dirname(stryker.folder), ".compiled") },
    seconds,
  });
  const answer = readJsonIfThere<Answer>(answerFile);
  const failure = (text: string): Error =>
    new CallError(`Stryker failed: ${errorLines(text.replaceAll(join(job.root, "/"), ""), scratch)}`);
  if (!answer) throw failure(log);
  for (const source of answer.withBadRegex) {
    const what =
      "Stryker made a regular expression that does not parse. Going on without the mutants of that expression.";
    job.tools.notify(`  ${pathFrom(job.root, source)}: ${what}`);
  }
  const bySource = groupBy(answer.mutants, ({ fileName }) => fileName);
  const ordered = likelyFirst();
  function madeFor({ source, regions }: MutationRequest, text: string): Made[] | Error {
    const error = answer?.errors[source];
    if (error !== undefined) return failure(error.split("\n")[0] as string);
    const offsetOf = offsetsIn(text);
    return (bySource.get(source) ?? []).flatMap(({ id, fileName: _, status = "NoCoverage", location, ...rest }) => {
      const mutant = { ...rest, status, location: shifted(location, 1) };
      const files = testsFor(mutant, regions);
      const code = text.slice(offsetOf(mutant.location.start), offsetOf(mutant.location.end));
      return files ? [{ id, mutant, files: status === "NoCoverage" ? ordered(code, files) : [] }] : [];
    });
  }
  const placed = new Set(answer.placed);
  const mutated = sources.filter(({ name }) => !(name in answer.errors));
  return {
    texts: answer.texts,
    mutants: new Map(requests.map((request) => [request.source, madeFor(request, textOf(request.source))])),
    unwatched: mutated.flatMap(({ probes }) => probes.map(({ index }) => index)).filter((index) => !placed.has(index)),
  };
}
