// Mutation testing of Python: mutmut makes the mutants, and the project's own runner meets each in a copy.
// scripts/trials.py tells how a mutant is tried, and how an unsteady test is found.

import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Position } from "../../analysis/positions.js";
import { CallError } from "../../core/basics/errors.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import { WHOLE_FILE } from "../../formats/tool-reports/stryker-report.js";
import { readJsonIfThere } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import {
  type MutateOptions,
  type MutationRequest,
  mutantKey,
  type Tried,
  type TriedMutant,
  type WatchedCode,
} from "../function-tools.js";
import { MUTATION_SECONDS, type MutationKeys } from "../mutation-keys.js";
import { lastLine, locator, type Made, type MadeFile, MUTMUT, makeMutants, smallestFirst } from "./mutants.js";
import { installProbes } from "./probes.js";
import { makeSandbox, type PythonJob } from "./project-copy.js";
import { requireRunner } from "./run-tests.js";
import RUNS_SCRIPT from "./scripts/replaygate_runs.py?raw";
import TRIALS_SCRIPT from "./scripts/trials.py?raw";

/** A mutant with the test files to try. Its result is written into `reported`. */
interface Trial {
  source: string;
  file: MadeFile;
  made: Made;
  tests: readonly string[];
  reported: TriedMutant;
  /** The test that detected it. */
  killer?: TestName;
}

/** It is null where the file fails outside any test, as at import. */
type TestName = string | null;

/** What scripts/trials.py writes. Its paths are those of the copy. */
interface Answer {
  answers: Record<
    string,
    {
      detected?: { status: string; file: string; test: TestName };
      executedBy: string[];
      entered: Record<string, number[]>;
    }
  >;
  unsteady: Record<string, TestName[]>;
}

interface Round {
  job: PythonJob;
  seconds: number;
  watched: readonly WatchedCode[];
  /** By test file. Each worker adds what it finds. */
  unsteady: Map<string, Set<TestName>>;
  onTried(count: number): void;
}

/** A worker starts with a copy and a few runs of the tests, which must be worth it. */
const LEAST_PER_WORKER = 30;

async function work(round: Round, trials: readonly Trial[], scratch: string, signal: AbortSignal): Promise<void> {
  const { job, seconds, watched, unsteady, onTried } = round;
  const { folder, mirrored, original, plain, run } = makeSandbox(job, scratch, installProbes(job, scratch, watched));
  writeFileSync(join(folder, "replaygate_runs.py"), RUNS_SCRIPT);
  writeFileSync(join(folder, "trials.py"), TRIALS_SCRIPT);
  const request = {
    seconds,
    sources: Object.fromEntries(trials.map(({ source, file }) => [mirrored(source), { ...file, mutants: [] }])),
    mutants: trials.map(({ source, made, tests }, id) => ({
      ...made,
      id: String(id),
      source: mirrored(source),
      tests: tests.map(mirrored),
    })),
    unsteady: Object.fromEntries([...unsteady].map(([file, names]) => [mirrored(file), [...names]])),
  };
  // The script prints a null byte for each mutant that it is through with.
  const onOutput = (bytes: Buffer): void => onTried(bytes.filter((byte) => byte === 0).length);
  const { log } = await run("trials.py", request, { seconds, signal, onOutput });
  const answer = readJsonIfThere<Answer>(join(folder, "trials.json"));
  if (!answer) throw new CallError(`the mutants' run ended early: ${plain(lastLine(log.replaceAll("\0", "")))}`);

  const nameOf = (test: TestName): TestName => test && plain(test);
  for (const [file, names] of Object.entries(answer.unsteady))
    unsteady.set(original(file), new Set([...(unsteady.get(original(file)) ?? []), ...names.map(nameOf)]));
  for (const [id, trial] of trials.entries()) {
    const { detected, executedBy = [], entered = {} } = answer.answers[id] ?? {};
    const status = detected?.status ?? (executedBy.length > 0 ? "Survived" : "NoCoverage");
    delete trial.reported.detectedBy;
    const by = detected ? { detectedBy: original(detected.file) } : { executedBy: executedBy.map(original) };
    Object.assign(trial.reported, { status, ...by });
    trial.reported.entered = Object.fromEntries(Object.entries(entered).map(([file, some]) => [original(file), some]));
    trial.killer = nameOf(detected?.test ?? null);
  }
}

function tryAll(round: Round, trials: readonly Trial[], concurrency = availableParallelism()): Promise<void> {
  const workers = Math.min(concurrency, Math.ceil(trials.length / LEAST_PER_WORKER));
  const size = Math.ceil(trials.length / workers);
  return withScratchFolder(async (scratch) => {
    const stop = new AbortController();
    const running = Array.from({ length: workers }, (_, index) =>
      work(round, trials.slice(index * size, (index + 1) * size), join(scratch, String(index)), stop.signal),
    );
    try {
      await Promise.all(running);
    } finally {
      // None may still be writing when the folder is removed.
      stop.abort();
      await Promise.allSettled(running);
    }
  });
}

const isInOrder = (a: Position, b: Position): boolean => (a.line - b.line || a.column - b.column) <= 0;

/** Gives the mutants of the regions that were asked for. One that is not to be tried has its status, and no tests. */
function trialsOf({ source, regions }: MutationRequest, file: MadeFile, keys: MutationKeys): Trial[] {
  const { excludedMutations = [], decorated } = keys;
  const [placeOf, sorted] = [locator(file.text), smallestFirst(regions)];
  function untried({ type, isInDecorated, isOff, compiles }: Made): Partial<TriedMutant> | undefined {
    if (excludedMutations.includes(type) || (isInDecorated && decorated === false))
      return { status: "Ignored", statusReason: "excluded mutation" };
    if (isOff) return { status: "Ignored" };
    return compiles ? undefined : { status: "CompileError" };
  }
  return file.mutants.flatMap((made) => {
    const { start, end } = placeOf(made);
    const region = sorted.find(({ range }) => isInOrder(range.start, start) && isInOrder(end, range.end));
    if (!region?.tests) return [];
    const at = `${start.line}:${start.column}-${end.line}:${end.column}`;
    const tests = untried(made) ? [] : region.only?.[mutantKey(at, made.type, normalizeLineEnds(made.text))];
    const reported = {
      mutatorName: made.type,
      replacement: made.text,
      location: { start, end },
      wider: made.reach === "wide" || (made.reach === "decorated" && decorated === undefined),
      status: "NoCoverage",
      ...untried(made),
    };
    return { source, file, made, tests: tests ?? region.tests, reported };
  });
}

export async function mutate(
  job: PythonJob,
  requests: readonly MutationRequest[],
  keys: MutationKeys,
  { watched, onProgress }: MutateOptions,
): Promise<Tried> {
  const seconds = (keys.timeout ?? MUTATION_SECONDS) * requests.length;
  requireRunner(job);
  const { types, files } = await withScratchFolder((scratch) => makeMutants(job, requests, scratch, seconds));
  const unknown = keys.excludedMutations?.find((name) => !types.includes(name));
  if (unknown) throw new CallError(`"${unknown}" in excludedMutations is not one of ${types.join(", ")}`);

  const mutants: Tried["mutants"] = new Map();
  const trials = requests.flatMap((request, index) => {
    const file = files[index] as (typeof files)[number];
    const own = "error" in file ? [] : trialsOf(request, file, keys);
    const answer =
      "error" in file ? new CallError(`mutmut failed: ${file.error}`) : own.map(({ reported }) => reported);
    mutants.set(request.source, answer);
    return own.filter(({ tests }) => tests.length > 0);
  });

  let done = 0;
  const unsteady: Round["unsteady"] = new Map();
  function onTried(count: number): void {
    done = Math.min(done + count, trials.length);
    onProgress(done, trials.length);
  }
  function isVoid({ reported: { detectedBy = "" }, killer = null }: Trial): boolean {
    return [killer, null].some((name) => unsteady.get(detectedBy)?.has(name));
  }
  onTried(0);
  for (let open = trials; open.length > 0; open = trials.filter(isVoid)) {
    const known = [...unsteady.values()].reduce((sum, { size }) => sum + size, 0);
    await tryAll({ job, seconds, watched, unsteady, onTried }, open, keys.concurrency);
    // A test whose name differs from run to run cannot be left out, so its whole file is.
    if (known === [...unsteady.values()].reduce((sum, { size }) => sum + size, 0))
      for (const { reported } of trials.filter(isVoid)) unsteady.get(reported.detectedBy ?? "")?.add(null);
  }
  const named = [...unsteady].map(([file, names]) => [file, [...names].map((it) => it ?? "the file itself")] as const);
  return {
    mutants,
    unsteady: new Map(named.filter(([, names]) => names.length > 0)),
    provenance: `mutmut ${MUTMUT} ${job.runner}${WHOLE_FILE}`,
  };
}
