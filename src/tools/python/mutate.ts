// Mutation testing of a Python pair: mutmut makes the mutants, and the pair's own runner meets each in a copy.

import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { TestFailure } from "../../assertions/pair/pair.js";
import { CallError } from "../../core/basics/errors.js";
import { listSome } from "../../core/basics/text.js";
import { type ReportedMutant, sourceLines, WHOLE_FILE } from "../../formats/tool-reports/stryker-report.js";
import { readJsonIfThere } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { runProcess } from "../../host/processes/process.js";
import { MUTATION_SECONDS, type MutationKeys } from "../mutation-keys.js";
import type { Mutated } from "../toolchain.js";
import { cachedPackages, pythonVariables } from "./environment.js";
import { minorOf } from "./interpreter.js";
import { makeSandbox, type PythonJob } from "./project-copy.js";
import { requireRunner } from "./run-tests.js";
import MUTANTS_SCRIPT from "./scripts/mutants.py?raw";
import TRIALS_SCRIPT from "./scripts/trials.py?raw";

interface Edit {
  start: number;
  end: number;
  text: string;
}

interface Made extends Edit {
  type: string;
  /** The index of its function's tripwire. It is null for code that runs at import. */
  function: number | null;
  /** What it takes to reach it: mutmut by itself, also decorated functions, or also all the other code. */
  reach: "plain" | "decorated" | "wide";
  isInDecorated: boolean;
  /** A `# pragma: no mutate` switches it off. */
  isOff: boolean;
  compiles: boolean;
}

/** What scripts/mutants.py writes. */
interface Mutants {
  text: string;
  encoding: string;
  types: string[];
  mutants: Made[];
  /** For each function, an edit that ends the process when it is called. */
  tripwires: Edit[];
}

/** What scripts/trials.py writes. */
type Trials = { outcomes: string[] } | { problem: "red" | "spoiled" | "unloaded"; failures?: TestFailure[] };

const MUTMUT = "3.10.0";
const PINS = [`mutmut==${MUTMUT}`, "libcst==1.10.0"];
/** A worker starts with a copy and a few runs of the tests, which must be worth it. */
const LEAST_PER_WORKER = 30;

/** A whole line, since a secret that is cut in two before redaction is no longer found. */
function lastLine(log: string): string {
  const lines = log.trim().split("\n");
  return lines.findLast((line) => /^\S*(?:Error|Exception)\b/.test(line)) ?? (lines.at(-1) as string);
}

async function mutantsOf(job: PythonJob, scratch: string, seconds: number): Promise<Mutants> {
  const { environment, source, tools } = job;
  const { program, version, packages } = environment;
  if (minorOf(environment) < 10)
    throw new CallError(
      `mutmut needs Python 3.10, and this is ${version}. Set "python" to another, or "mutation" to false`,
    );
  const path = packages.mutmut === MUTMUT ? [] : [await cachedPackages(environment, PINS, tools)];
  writeFileSync(join(scratch, "mutants.py"), MUTANTS_SCRIPT);
  writeFileSync(join(scratch, "request.json"), JSON.stringify({ source, path }));
  const args = ["mutants.py", "request.json"];
  const env = { ...pythonVariables(), PYTHONPATH: "" };
  const { code, log } = await runProcess({ name: "mutmut", program, args, cwd: scratch, env, seconds });
  if (code !== 0) throw new CallError(`mutmut failed: ${lastLine(log)}`);
  return JSON.parse(readFileSync(join(scratch, "mutants.json"), "utf8"));
}

function refuse({ problem, failures = [] }: Exclude<Trials, { outcomes: string[] }>): never {
  const names = failures.length > 0 ? ` (${listSome(failures.map(({ name }) => `"${name}"`))})` : "";
  const why = {
    red: `the tests do not pass with no mutant${names}`,
    spoiled: `the tests passed before the mutants and not after them${names}. They may be flaky, or keep state outside the project`,
    unloaded: "the tests pass without the source. They may load an installed or built copy, or none",
  };
  throw new CallError(why[problem], "no-evidence");
}

/** The outcome of each of `mutants`, in their order. */
function tryAll(job: PythonJob, made: Mutants, workers: number, seconds: number): Promise<string[]> {
  const size = Math.ceil(made.mutants.length / workers);
  return withScratchFolder(async (scratch) => {
    const stop = new AbortController();
    async function work(index: number): Promise<string[]> {
      const { folder, run } = makeSandbox(job, join(scratch, String(index)));
      writeFileSync(join(folder, "trials.py"), TRIALS_SCRIPT);
      const mutants = made.mutants.slice(index * size, (index + 1) * size);
      const { log } = await run("trials.py", { ...made, mutants, seconds }, { seconds, signal: stop.signal });
      const trials = readJsonIfThere<Trials>(join(folder, "trials.json"));
      if (!trials)
        throw new CallError(`the mutants' run ended early: ${lastLine(log).replaceAll(scratch, "<scratch>")}`);
      return "outcomes" in trials ? trials.outcomes : refuse(trials);
    }
    const running = Array.from({ length: workers }, (_, index) => work(index));
    try {
      return (await Promise.all(running)).flat();
    } finally {
      // None may still be writing when the folder is removed.
      stop.abort();
      await Promise.allSettled(running);
    }
  });
}

function locator(text: string): (offset: number) => { line: number; column: number } {
  const points = Array.from(text);
  return (offset) => {
    const lines = sourceLines(points.slice(0, offset).join(""));
    return { line: lines.length, column: (lines.at(-1) as string).length + 1 };
  };
}

export async function mutate(job: PythonJob, options: MutationKeys): Promise<Mutated> {
  const { excludedMutations = [], decorated, concurrency, timeout: seconds = MUTATION_SECONDS } = options;
  requireRunner(job);
  const made = await withScratchFolder((scratch) => mutantsOf(job, scratch, seconds));
  const unknown = excludedMutations.find((name) => !made.types.includes(name));
  if (unknown) throw new CallError(`"${unknown}" in excludedMutations is not one of ${made.types.join(", ")}`);

  function untried(mutant: Made): Pick<ReportedMutant, "status" | "statusReason"> | undefined {
    const { type, isInDecorated, isOff, compiles } = mutant;
    if (excludedMutations.includes(type) || (isInDecorated && decorated === false))
      return { status: "Ignored", statusReason: "excluded mutation" };
    if (isOff) return { status: "Ignored" };
    return compiles ? undefined : { status: "CompileError" };
  }
  const tried = made.mutants.filter((mutant) => !untried(mutant));

  const workers = Math.min(concurrency ?? availableParallelism(), Math.ceil(tried.length / LEAST_PER_WORKER));
  const outcomes = await tryAll(job, { ...made, mutants: tried }, workers, seconds);
  const at = locator(made.text);
  const mutants = made.mutants.map((mutant) => ({
    mutatorName: mutant.type,
    replacement: mutant.text,
    location: { start: at(mutant.start), end: at(mutant.end) },
    wider: mutant.reach === "wide" || (mutant.reach === "decorated" && decorated === undefined),
    ...(untried(mutant) ?? { status: outcomes[tried.indexOf(mutant)] as string }),
  }));
  return { file: { source: made.text, mutants }, provenance: `mutmut ${MUTMUT} ${job.runner}${WHOLE_FILE}` };
}
