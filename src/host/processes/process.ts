import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { CallError, errorCode } from "../../core/basics/errors.js";
import { PROVIDER_NAMES, providerNamed } from "../../judges/providers.js";
import { isFile, upwards } from "../disk.js";
import { withoutLoaded } from "../dotenv.js";
import { withCleanup } from "./cleanup.js";
import { familyOf } from "./descendants.js";

export interface Command {
  /** For messages. */
  name: string;
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Without it, only `signal` stops the program. */
  seconds?: number;
  shell?: boolean;
  /** For standard input. */
  input?: string;
  signal?: AbortSignal;
  onOutput?: (bytes: Buffer, stream: "stdout" | "stderr") => void;
}

export interface Finished {
  code: number | null;
  /** Both streams, without colour codes. Only the end of a very long log. */
  log: string;
}

const LONGEST_LOG = 1_000_000;
const LAST_OUTPUT_MS = 2000;

const JUDGE_PREFIXES = PROVIDER_NAMES.flatMap((name) => providerNamed(name).variablePrefix ?? []).join("|");
const OTHER_PROVIDERS =
  "AI_GATEWAY|AZURE|CEREBRAS|CLAUDE_CODE|CO|COHERE|DASHSCOPE|DEEPINFRA|DEEPSEEK|ELEVENLABS|FIREWORKS|GOOGLE|GOOGLE_GENERATIVE_AI|GROQ|MISTRAL|MOONSHOT|OPENROUTER|PERPLEXITY|REPLICATE|TOGETHER|TOGETHER_AI|VOYAGE|XAI";
/** The keys with which a model can be paid, the token of our own server, and the switch that makes tests record. */
const PROVIDER_VARIABLE = new RegExp(
  `^(?:${JUDGE_PREFIXES}|COPILOT_)|^(?:AWS_BEARER_TOKEN_BEDROCK|REPLAYGATE_(?:TOKEN|RECORD))$` +
    `|^(?:${OTHER_PROVIDERS})_(?:API_KEY|API_TOKEN|OAUTH_TOKEN)`,
  "i",
);
/** Inherited from a parent `node --test`, these make a child report to it, and every mutant seems to survive. */
const RUNNER_VARIABLE = /^(?:NODE_TEST_CONTEXT|NODE_V8_COVERAGE|VITEST.*|JEST_WORKER_ID|TSX_TSCONFIG_PATH)$/;

/**
 * Stryker starts whichever `node` is on the path, and that must be this one. Its folder goes no further forward than
 * that takes, since `/usr/bin` in front would hide a virtual environment's programs.
 */
export function withThisNode(path = "", node = process.execPath): string {
  const folders = path.split(delimiter).filter(Boolean);
  const at = folders.findIndex((folder) => ["node", "node.exe", "node.cmd"].some((name) => isFile(join(folder, name))));
  return folders.toSpliced(at < 0 ? folders.length : at, 0, dirname(node)).join(delimiter);
}

/** Gives the folders in which `npm run` looks for the programs of installed packages, the nearest first. */
export const npmBinFolders = (start: string): string[] =>
  upwards(start).map((folder) => join(folder, "node_modules", ".bin"));

/**
 * The environment of a tool. A test that runs once for every mutant must not find a key to spend. Give `root` where
 * the tool runs the project's tests, so that they do not get what another suite loaded from `.env`.
 */
export function toolEnvironment(root?: string): NodeJS.ProcessEnv {
  const kept = Object.entries(root === undefined ? process.env : withoutLoaded(root)).filter(
    ([name]) => !PROVIDER_VARIABLE.test(name) && !RUNNER_VARIABLE.test(name) && name.toUpperCase() !== "PATH",
  );
  // CI stops runners from writing snapshots and then passing.
  return { ...Object.fromEntries(kept), PATH: withThisNode(process.env.PATH), CI: "true" };
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

function kill(target: number): void {
  try {
    process.kill(target, "SIGKILL");
  } catch (error) {
    if (errorCode(error) !== "ESRCH" && errorCode(error) !== "EPERM") throw error;
  }
}

/** Once a program has ended, only its process group still shows what it started. */
export function killTree(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else for (const target of isRunning(child) ? familyOf(pid).flatMap((each) => [-each, each]) : [-pid]) kill(target);
}

/** Runs a program in a process group of its own, none of which outlives the call. */
export function runProcess(command: Command): Promise<Finished> {
  const { name, cwd, env, seconds, shell = false } = command;
  if (command.signal?.aborted) return Promise.reject(command.signal.reason);
  const child = spawn(command.program, command.args, { cwd, env, shell, detached: process.platform !== "win32" });
  let log = "";
  let limit: NodeJS.Timeout | undefined;
  function closePipes(): void {
    child.stdout.destroy();
    child.stderr.destroy();
  }
  const finished = new Promise<Finished>((resolve, reject) => {
    const late = (): void => reject(new CallError(`${name} did not finish within ${seconds} s`, "timeout"));
    if (seconds !== undefined) limit = setTimeout(late, seconds * 1000);
    command.signal?.addEventListener("abort", () => reject(command.signal?.reason));
    for (const stream of ["stdout", "stderr"] as const) {
      const decoder = new StringDecoder();
      child[stream].on("data", (bytes: Buffer) => {
        log = (log.length > 2 * LONGEST_LOG ? log.slice(-LONGEST_LOG) : log) + decoder.write(bytes);
        command.onOutput?.(bytes, stream);
      });
    }
    // A program need not read its input.
    child.stdin.on("error", () => {}).end(command.input);
    child.on("error", (error) =>
      reject(Object.assign(new CallError(`cannot start ${name} (${errorCode(error)})`), { cause: error })),
    );
    // What the program left running would hold its pipes open, and a daemon has left the group.
    child.on("exit", () => {
      killTree(child);
      setTimeout(() => setImmediate(closePipes), LAST_OUTPUT_MS).unref();
    });
    child.on("close", (code) => resolve({ code, log: stripVTControlCharacters(log) }));
  });
  return withCleanup(
    () => {
      clearTimeout(limit);
      if (isRunning(child)) killTree(child);
    },
    () => finished,
  );
}

/** The lines of a log that say what went wrong, without stack frames, times or scratch folders. */
export function errorLines(log: string, scratch: string): string {
  const lines = log
    .replaceAll(scratch, "<scratch>")
    .replace(/<scratch>[^\s"']*?sandbox-?\w+[/\\]?/g, "")
    .split(/\r?\n/)
    .map((line) => line.replace(/^\d\d:\d\d:\d\d \(\d+\) /, "").trim())
    .filter((line) => line !== "" && !/^(?:at |INFO |Node\.js v|throw |npm error A complete log)/.test(line));
  const first = lines.findIndex((line) => /error|fail|cannot/i.test(line));
  if (first < 0) return lines.slice(-4).join(" ") || "it printed nothing";
  // Between a tool's complaint and the error behind it may lie commands and source code.
  // Stryker's last words, "Something went wrong", say nothing.
  const thrown = lines.slice(first + 1).find((line) => /^\w*Error(?: \[\w+\])?: (?!Something went wrong)/.test(line));
  const isWrapped = (lines[first] as string).endsWith("error:");
  return (isWrapped && thrown ? [lines[first], thrown] : lines.slice(first, first + 5)).join(" ");
}
