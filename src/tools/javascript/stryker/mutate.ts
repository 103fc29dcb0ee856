// One mutation run of JavaScript. Stryker's instrumenter makes the mutants, and its plugins drive the test runners. Its
// command is not used: that takes seconds to start, and cannot give each mutant test files of its own.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { isCode, isTypeScript } from "../../../analysis/javascript/imports.js";
import { isTestPath } from "../../../analysis/javascript/test-code.js";
import { CallError } from "../../../core/basics/errors.js";
import { pathGlob } from "../../../core/basics/glob.js";
import { once } from "../../../core/basics/memo.js";
import { isFile, pathFrom, readIfThere } from "../../../host/disk.js";
import { withCleanup } from "../../../host/processes/cleanup.js";
import { errorLines, runProcess, toolEnvironment } from "../../../host/processes/process.js";
import type { MutateOptions, MutationRequest, Tried, TriedMutant } from "../../function-tools.js";
import type { Job, Limits, RunnerChoice } from "../../job.js";
import type { MutationKeys } from "../../mutation-keys.js";
import { withOwnPrograms } from "../runners/command.js";
import { type Config, filesBehind, overlay, readOwnConfig } from "./config.js";
import { findStryker } from "./find.js";
import { instrument, type Made } from "./instrument.js";
import { watching } from "./probes.js";
import { makeSandbox, type Sandbox } from "./sandbox.js";
import ADD_PROBES from "./scripts/add-probes.mjs?raw";
import ENTERED from "./scripts/entered.cjs?raw";
import HOOK from "./scripts/hook.cjs?raw";
import INSTRUMENT from "./scripts/instrument.mjs?raw";
import PLUGIN_HOST from "./scripts/plugin-host.mjs?raw";
import SVELTE_HOOKS from "./scripts/svelte-hooks.mjs?raw";
import VITEST_RETRIES from "./scripts/vitest-retries.mjs?raw";
import WORKER from "./scripts/worker.mjs?raw";
import { setupFor, takesGroups } from "./setups.js";
import { slotsOf } from "./test-runs.js";
import { type TrialResults, tryMutants } from "./trials.js";

export interface MutationRun extends MutateOptions, Limits {
  job: Job;
  runner: RunnerChoice;
  keys: MutationKeys;
  /** The project's configuration of Stryker. */
  configFile: string | undefined;
}

/** `broken` are the test files that did not work in the copy, and `failing` the sources that were to be tried on them. */
export type Mutated = Tried & { broken: string[]; failing: string[] };

const SCRIPTS = {
  "add-probes.mjs": ADD_PROBES,
  "entered.cjs": ENTERED,
  "hook.cjs": HOOK,
  "instrument.mjs": INSTRUMENT,
  "plugin-host.mjs": PLUGIN_HOST,
  "svelte-hooks.mjs": SVELTE_HOOKS,
  "vitest-retries.mjs": VITEST_RETRIES,
  "worker.mjs": WORKER,
};

const CHANCE =
  /Math\.random|Date\.now|new Date\(\)|performance\.now|hrtime|\brandom(?:UUID|Bytes|Int)|getRandomValues|faker/;

/** Says whether a test file, or a helper that it names, uses the clock or random numbers. */
function isChancy(test: string, { job, needed }: MutationRun): boolean {
  const text = readFileSync(test, "utf8");
  const isHelper = (file: string): boolean =>
    isCode(file) &&
    isTestPath(pathFrom(job.root, file)) &&
    !job.tests.includes(file) &&
    text.includes(`/${basename(file).split(".")[0]}`);
  return CHANCE.test(text) || needed.filter(isHelper).some((file) => CHANCE.test(readIfThere(file) ?? ""));
}

/** As in Stryker, it is a number or a percentage of the processors. */
function concurrencyOf(given: number | string | undefined): number {
  const cores = availableParallelism();
  if (given === undefined) return cores > 4 ? cores - 1 : cores;
  return String(given).endsWith("%")
    ? Math.max(1, Math.round((cores * Number.parseInt(String(given), 10)) / 100))
    : Number(given);
}

function configFor(own: Config, isOwn: boolean, { job, keys }: MutationRun): Config {
  const plugged = [...(own.checkers ?? []), ...(own.ignorers ?? [])].join(", ");
  if (plugged && !isOwn)
    job.tools.notify(
      `Stryker's configuration names ${plugged}, which only the project's own Stryker can load. Going on without.`,
    );
  const excludedMutations = [...(own.mutator?.excludedMutations ?? []), ...(keys.excludedMutations ?? [])];
  return overlay(own, { mutator: { excludedMutations }, ...(!isOwn && { checkers: [], ignorers: [] }) });
}

/** Instrumented code breaks its own types and its importers', so a loader or a build that checks them would refuse it. */
function uncheckedOf(
  files: Iterable<string>,
  sources: readonly string[],
  { disableTypeChecks = true }: Config,
  home: string,
): string[] {
  const matches = typeof disableTypeChecks === "string" ? pathGlob(disableTypeChecks) : () => disableTypeChecks;
  const typed = [...files].filter((file) => isTypeScript(file) && isFile(file));
  return [...new Set([...sources, ...typed])].filter((file) => matches(pathFrom(home, file)));
}

async function build(
  command: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  { scratch, seconds }: Limits,
): Promise<void> {
  const { code, log } = await runProcess({
    name: "Stryker's buildCommand",
    program: command,
    args: [],
    shell: true,
    cwd,
    env,
    seconds,
  });
  if (code !== 0) throw new CallError(`Stryker's buildCommand failed: ${errorLines(log, scratch)}`);
}

function withDeadline<T>(seconds: number, close: () => void, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new CallError(`Stryker did not finish within ${seconds} s`, "timeout")),
      seconds * 1000,
    );
  });
  function cleanUp(): void {
    clearTimeout(timer);
    close();
  }
  return withCleanup(cleanUp, () => Promise.race([work, late]));
}

/** Code that has no probe counts as entered by every run. */
function withUnwatched(mutant: TriedMutant, unwatched: readonly number[]): TriedMutant {
  const lists = Object.entries(mutant.entered ?? {}).map(([file, indexes]) => [file, [...indexes, ...unwatched]]);
  return { ...mutant, entered: Object.fromEntries(lists) };
}

function resultOf(
  made: readonly Made[],
  { verdicts, broken }: TrialResults,
  unwatched: readonly number[],
  scratch: string,
): TriedMutant[] | Error {
  const files = [...new Set(made.flatMap(({ files }) => files))];
  if (files.length > 0 && files.every((file) => broken.has(file))) {
    const why = errorLines(broken.get(files[0] as string) as string, scratch);
    return new CallError(`Stryker failed: the tests do not pass in its copy of the project: ${why}`);
  }
  return made.map(({ id, mutant }) => withUnwatched({ ...mutant, ...verdicts.get(id) }, unwatched));
}

export async function mutate(requests: readonly MutationRequest[], run: MutationRun): Promise<Mutated> {
  const { job, keys, configFile, watched, scratch, seconds } = run;
  const setup = await setupFor(run.runner, job, run);
  const stryker = await findStryker(job, setup, keys.stryker, scratch);
  const provenance = `stryker ${stryker.version} ${setup.name}`;
  const config = configFor(await readOwnConfig(configFile, job, run), stryker.isOwn, run);
  for (const [name, text] of Object.entries(SCRIPTS)) writeFileSync(join(scratch, name), text);

  const sources = requests.map(({ source }) => source);
  const behindConfig = configFile ? filesBehind(configFile, job.home) : [];
  const probed = new Set(watched.map(({ file }) => file));
  const needed = [...sources, ...job.tests, ...run.needed, ...probed, ...behindConfig];
  const ignored = [...(config.ignorePatterns ?? []), ...(setup.ignorePatterns ?? [])];
  const sandbox = once((): Sandbox => makeSandbox(job, needed, ignored, scratch));
  const hasTests = job.tests.length > 0;
  const mayCheckTypes = hasTests && (setup.name !== "vitest" || config.buildCommand !== undefined);
  const unchecked = mayCheckTypes
    ? uncheckedOf(config.buildCommand ? sandbox().files : needed, sources, config, job.home)
    : [];
  // The project is copied while the instrumenter starts.
  const [{ texts, mutants, unwatched }] = await Promise.all([
    instrument(job, requests, { stryker, config, unchecked, watched, scratch, seconds }),
    Promise.resolve().then(() => hasTests && sandbox()),
  ]);
  const candidates = [...mutants.values()]
    .flatMap((made) => (Array.isArray(made) ? made : []))
    .filter(({ files }) => files.length > 0);

  async function tryAll(): Promise<TrialResults> {
    const cwd = sandbox().copyOf(job.home);
    const env = {
      NODE_COMPILE_CACHE: join(scratch, "compiled"),
      ...toolEnvironment(job.root),
      ...job.env,
      ...setup.env,
    };
    async function fill({ copyOf, files }: Sandbox): Promise<void> {
      for (const [file, text] of Object.entries(texts)) if (files.has(file)) writeFileSync(copyOf(file), text);
      if (config.buildCommand) await build(config.buildCommand, cwd, { ...env, ...withOwnPrograms(job) }, run);
    }
    await fill(sandbox());
    const open = watching(setup.slots(stryker, config), watched.length);
    const width = Math.min(
      concurrencyOf(keys.concurrency ?? config.concurrency),
      Math.ceil(candidates.flatMap(({ files }) => files).length / setup.runsPerSlot),
    );
    const slots = slotsOf(width, (index) =>
      open({ home: job.home, cwd, scratch, env: { ...env, STRYKER_MUTATOR_WORKER: String(index) } }),
    );
    run.onProgress(0, candidates.length);
    const trying = tryMutants(candidates, {
      slots,
      timeoutFactor: config.timeoutFactor ?? 1.5,
      timeoutMS: config.timeoutMS ?? 5000,
      dryRunMS: (config.dryRunTimeoutMinutes ?? 5) * 60_000,
      // Under node:test, all of a file's coverage is that of no single test.
      ignoreStatic: config.ignoreStatic === true && setup.name !== "tap",
      coverageAnalysis: config.coverageAnalysis ?? "perTest",
      takesGroups: takesGroups(run.runner),
      isChancy: (file) => isChancy(file, run),
      renewCopy() {
        slots.restart();
        return fill(makeSandbox(job, needed, ignored, scratch));
      },
      onProgress: (done) => run.onProgress(done, candidates.length),
    });
    return withDeadline(seconds, slots.close, trying);
  }

  const results: TrialResults =
    candidates.length > 0 ? await tryAll() : { verdicts: new Map(), unsteady: new Map(), broken: new Map() };
  const hasBroken = (made: Made[] | Error | undefined): boolean =>
    Array.isArray(made) && made.some(({ files }) => files.some((file) => results.broken.has(file)));
  return {
    mutants: new Map(
      [...mutants].map(([source, made]) => [
        source,
        Array.isArray(made) ? resultOf(made, results, unwatched, scratch) : made,
      ]),
    ),
    unsteady: results.unsteady,
    provenance,
    broken: [...results.broken.keys()],
    failing: sources.filter((source) => hasBroken(mutants.get(source))),
  };
}
