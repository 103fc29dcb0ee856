// Hooks that tell the surroundings' `allows` of child processes, workers and native addons. What a TypeScript loader
// starts for a lazy import is not the app's doing.
import childProcess from "node:child_process";
import { basename, resolve } from "node:path";
import workerThreads from "node:worker_threads";
import { isRecord } from "../../core/basics/json.js";
import { isFile } from "../disk.js";
import { callerBelow, isLoaderAtWork, isPartOfLoader, packageOf, scriptPath } from "./callers.js";
import { type Intercepted, intercept, systemError } from "./intercept.js";
import { type Effect, type FileView, outside } from "./surroundings.js";

const SCRIPT = /\.(?:[cm]?[jt]sx?|py|rb|sh|ps1)$/;

export const refusal = ({ sort, what }: Effect): Error =>
  systemError("EACCES", `replaygate does not let the app have this effect on replay (${sort}: ${what})`);

/** Tells the view of the scripts that a command or a worker names, since the hooks do not reach into either. */
function tellOfScripts(files: FileView, { args, entry }: Intercepted): void {
  const options = args.find((each) => isRecord(each) && !(each instanceof URL)) as {
    args?: string[];
    cwd?: string | URL;
  };
  // An argument is a path, or a line for the shell.
  const texts = [...args.flat(), ...(options?.args ?? [])].filter(
    (each) => typeof each === "string" || each instanceof URL,
  );
  const words = texts.map(String).flatMap((text) => [text, ...text.split(/[\s"';&|()]+/)]);
  const folder = scriptPath(String(options?.cwd ?? "."));
  for (const word of new Set(words.filter((each) => SCRIPT.test(each)))) {
    const path = resolve(folder, scriptPath(word));
    if (isFile(path)) files(path, { use: "run", caller: () => callerBelow(entry) });
  }
}

function hookEffect(
  owner: object,
  key: string,
  sort: Effect["sort"],
  describe: (args: unknown[]) => string,
  isLoaders = ({ entry }: Intercepted): boolean => isLoaderAtWork(entry),
): void {
  intercept(owner, key, ({ allows, files }, call) => {
    if (isLoaders(call)) return outside(call.proceed);
    const effect = { sort, what: describe(call.args) };
    if (allows && !outside(() => allows(effect))) throw refusal(effect);
    if (files) outside(() => tellOfScripts(files, call));
    return call.proceed();
  });
}

/** Gives the program of a line for the shell. Its arguments and variables may hold secrets, and are left out. */
const programIn = (line: unknown): string =>
  basename(/^[\s"'(]*(?:\w+=(?:"[^"]*"|'[^']*'|\S)*\s+)*["']?([^\s"';&|=]*)/.exec(String(line))?.[1] ?? "");

function spawnedProgram([options]: unknown[]): string {
  const { file, args = [] } = options as { file: string; args?: string[] };
  const isShell = /^(?:\w*sh|cmd(?:\.exe)?)$/i.test(basename(file)) && /^[-/]c$/.test(args.at(-2) ?? "");
  return isShell ? programIn(args.at(-1)) : basename(file);
}

const namedProgram = ([file, ...rest]: unknown[]): string =>
  rest.some((each) => isRecord(each) && each.shell) ? programIn(file) : basename(String(file));

function workerScript([script, options]: unknown[]): string {
  const isInline = (isRecord(options) && options.eval) || String(script).startsWith("data:");
  return isInline ? "inline code" : basename(String(script));
}

export function hookEffects(): void {
  // Every way to start a process without waiting for it ends in this method.
  hookEffect(childProcess.ChildProcess.prototype, "spawn", "process", spawnedProgram);
  hookEffect(childProcess, "spawnSync", "process", namedProgram);
  hookEffect(childProcess, "execFileSync", "process", namedProgram);
  hookEffect(childProcess, "execSync", "process", ([line]) => programIn(line));
  hookEffect(workerThreads, "Worker", "worker", workerScript);
  // A loader loads the app's addons too, so only the addon's place tells whose it is.
  const addon = ([, file]: unknown[]): string => packageOf(String(file)) ?? basename(String(file));
  hookEffect(process, "dlopen", "addon", addon, ({ args }) => isPartOfLoader(String(args[1])));
}
