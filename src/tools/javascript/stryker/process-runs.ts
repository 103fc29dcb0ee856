// Runs that each have a process of their own: those of node:test, and those of any command.
import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { CallError, errorCode } from "../../../core/basics/errors.js";
import { tapTests } from "../../../formats/tool-reports/tap.js";
import { pathFrom, readIfThere } from "../../../host/disk.js";
import { killTree } from "../../../host/processes/process.js";
import { idOf, nameOf, patternOf, type TapPoint, tapReader, testAround } from "./node-tap.js";
import type { Failure, Hits, Outcome, RunRequest, Slot } from "./test-runs.js";
import { watchTime } from "./time-limit.js";

/** Where the runs take place. */
export interface Stage {
  /** The folder in which the runner starts in the project, and its copy. */
  home: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** It holds the files of scripts/. */
  scratch: string;
}

export interface Started {
  child: ChildProcess;
  /** Gives the end of what it printed. */
  log(): string;
}

const LONGEST_LOG = 1_000_000;
const LAST_OUTPUT_MS = 2000;

/** Starts Node with these arguments, or a command line in a shell. What it starts in turn ends with it. */
export function start(command: string | string[], cwd: string, env: NodeJS.ProcessEnv, hasChannel = false): Started {
  const stdio: StdioOptions = ["ignore", "pipe", "pipe", ...(hasChannel ? ["ipc" as const] : [])];
  const options = { cwd, env, stdio, detached: process.platform !== "win32" };
  const child =
    typeof command === "string"
      ? spawn(command, { ...options, shell: true })
      : spawn(process.execPath, command, options);
  const streams = [child.stdout, child.stderr];
  let log = "";
  for (const stream of streams) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      log = (log.length > 2 * LONGEST_LOG ? log.slice(-LONGEST_LOG) : log) + text;
    });
  }
  child.on("exit", () => {
    killTree(child);
    // A daemon has left the group, and would hold the pipes open.
    const timer = setTimeout(() => streams.map((stream) => stream?.destroy()), LAST_OUTPUT_MS);
    child.on("close", () => clearTimeout(timer));
  });
  return { child, log: () => log };
}

export const cannotStart = (error: unknown): CallError => new CallError(`cannot start the tests (${errorCode(error)})`);

/** `stop` ends the run early, for the reason that it is given. */
type Listen = (stop: (failure: Failure) => void) => (text: string) => void;
type Ended = Pick<Outcome, "failure" | "milliseconds"> & { log: string };
type Launch = (command: string | string[], request: RunRequest, env: object, listen?: Listen) => Promise<Ended>;

function processSlot(stage: Stage, run: (request: RunRequest, launch: Launch) => Promise<Outcome>): Slot {
  let running: ChildProcess | undefined;
  let isClosed = false;
  const launch: Launch = (command, { mutant, limit }, more, listen) =>
    new Promise((resolve, reject) => {
      if (isClosed) return;
      const started = performance.now();
      const { child, log } = start(command, stage.cwd, {
        ...stage.env,
        ...more,
        __STRYKER_ACTIVE_MUTANT__: mutant?.id,
      });
      running = child;
      let early: Failure | undefined;
      function stop(failure: Failure): void {
        if (early === undefined) killTree(child);
        early ??= failure;
      }
      const endWatch = watchTime(child.pid as number, limit, (kind) => stop({ kind, message: "it did not finish" }));
      if (listen) child.stdout?.on("data", listen(stop));
      child.on("error", (error) => reject(cannotStart(error)));
      child.on("close", (code) => {
        endWatch();
        running = undefined;
        const failure =
          code === 0 ? undefined : ({ kind: code === null ? "crash" : "failed", message: log() } as const);
        resolve({ failure: early ?? failure, log: log(), milliseconds: performance.now() - started });
      });
    });
  return {
    run: (request) => run(request, launch),
    close() {
      isClosed = true;
      if (running) killTree(running);
    },
  };
}

/** A command runs a whole file. Where it prints TAP, the failures of tests that were not asked for are passed over. */
export const commandSlots = (lineFor: (file: string, bails: boolean) => string) => (stage: Stage) =>
  processSlot(stage, async (request, launch) => {
    const { file, tests: asked, isDry } = request;
    const { failure, log, milliseconds } = await launch(lineFor(file, !isDry && !asked), request, {});
    const tap = tapTests(log);
    const ran = (tap ?? []).filter(({ status }) => status !== "skipped");
    const names = ran.filter(({ status }) => failure?.kind === "failed" && status === "failed").map(({ name }) => name);
    const test = names.find((name) => asked?.includes(name) ?? true);
    const isExcused = names.length > 0 && test === undefined;
    const tests = [...new Set(ran.map(({ name }) => name))].map((id) => ({
      id,
      name: id,
      passed: !names.includes(id),
    }));
    return {
      ran: tap ? ran.length : (asked?.length ?? 1),
      milliseconds,
      tests,
      failure: isExcused ? undefined : failure && { ...failure, test },
    };
  });

function hitsIn(lines: string): Hits {
  const hits: Hits = {};
  for (const [, id = "", count] of lines.matchAll(/^(\d+) (\d+)$/gm)) hits[id] = (hits[id] ?? 0) + Number(count);
  return hits;
}

/** node:test runs a file by itself, with no `--test`. The run ends at the first failure. */
export function nodeTestSlots(nodeArgs: readonly string[]): (stage: Stage) => Slot {
  const suitesByFile = new Map<string, Set<string>>();
  return (stage) =>
    processSlot(stage, async (request, launch) => {
      const { file, tests: asked, mutant, isDry } = request;
      const hitsFile = join(stage.scratch, `hits-${stage.env.STRYKER_MUTATOR_WORKER}`);
      const env = (isDry || mutant?.hitLimit) && {
        // The processes that a test starts inherit these, so what they execute counts too.
        NODE_OPTIONS: `--require ${JSON.stringify(join(stage.scratch, "hook.cjs"))} ${stage.env.NODE_OPTIONS ?? ""}`,
        REPLAYGATE_HITS: hitsFile,
        REPLAYGATE_HIT_LIMIT: mutant?.hitLimit,
      };
      const points: TapPoint[] = [];
      const testOf = ({ path }: TapPoint): string | undefined => testAround(path, suitesByFile.get(file) ?? new Set());
      const listen: Listen = (stop) =>
        tapReader((point) => {
          points.push(point);
          const test = testOf(point);
          if (!isDry && !point.passed && test !== undefined && (asked?.includes(test) ?? true))
            stop({ kind: "failed", test, message: "" });
        });
      const patterns = [...new Set(asked?.map(patternOf))].map((pattern) => `--test-name-pattern=${pattern}`);
      const args = ["--test-reporter=tap", ...patterns, ...nodeArgs, `./${pathFrom(stage.home, file)}`];
      const { log, milliseconds, ...ended } = await launch(args, request, env || {}, listen);
      const written = readIfThere(hitsFile);
      if (written !== undefined) rmSync(hitsFile);
      if (isDry) suitesByFile.set(file, new Set(points.filter(({ isSuite }) => isSuite).map(({ path }) => idOf(path))));

      const failed = points.filter(({ passed }) => !passed).flatMap((point) => testOf(point) ?? []);
      const ids = [...new Set(points.flatMap((point) => testOf(point) ?? []))];
      const test = failed.find((id) => asked?.includes(id) ?? true);
      let failure = ended.failure;
      if (written?.startsWith("limit")) failure = { kind: "loop", message: "Hit limit reached" };
      else if (test !== undefined && (!isDry || failure?.kind === "failed"))
        failure = { kind: "failed", test, message: log };
      // A pattern also picks the tests of that name in other suites.
      else if (failed.length > 0 && failure?.kind === "failed") failure = undefined;
      // A plain script of assertions reports no test, and is one.
      const outcome = { ran: ids.length || Number(!asked && points.length === 0), failure, milliseconds };
      if (!isDry) return outcome;
      const tests = ids.map((id) => ({ id, name: nameOf(id), passed: !failed.includes(id) }));
      return { ...outcome, tests, coverage: { static: hitsIn(written ?? ""), perTest: {} } };
    });
}
