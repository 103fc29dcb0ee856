// Which Python runs a project's code.
import { delimiter, join, resolve } from "node:path";
import { CallError, isCallError } from "../../core/basics/errors.js";
import { isFile, isFolder } from "../../host/disk.js";
import { runProcess, toolEnvironment } from "../../host/processes/process.js";

export interface Python {
  /** Absolute. Never a version manager's shim, which would choose again in another folder. */
  program: string;
  /** Such as `3.11.7`. */
  version: string;
}

export const minorOf = ({ version }: Python): number => Number(version.split(".")[1]);

export interface PythonSearch {
  /** Where a virtual environment may lie, the likeliest first. Absolute. */
  folders: readonly [string, ...string[]];
  /** The user's choice: a program's name, or a path from the last of the folders to a program or an environment. */
  chosen?: string | undefined;
}

const isWindows = process.platform === "win32";
const HOW_TO_INSTALL = isWindows
  ? "winget install Python.Python.3.13"
  : process.platform === "darwin"
    ? "brew install python"
    : "sudo apt install python3 python3-venv";

const ASK = "import sys; print('python|%d.%d.%d|' % sys.version_info[:3] + sys.executable)";

const programIn = (environment: string): string => join(environment, isWindows ? "Scripts/python.exe" : "bin/python");

/** By the user's own PATH: that of the tools starts with Node's folder, which may hold the system's Python. */
export const onPath = (name: string): string[] =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, isWindows ? `${name}.exe` : name))
    .filter(isFile);

async function probe(program: string, cwd: string): Promise<Python | undefined> {
  const env = { ...toolEnvironment(), PATH: process.env.PATH, PYTHONIOENCODING: "utf-8" };
  try {
    const { log } = await runProcess({ name: "Python", program, args: ["-B", "-c", ASK], cwd, env, seconds: 60 });
    const [, version, found] = /^python\|(3\.[\d.]+)\|(.+?)\r?$/m.exec(log) ?? [];
    return version && found ? { program: found, version } : undefined;
  } catch (error) {
    if (isCallError(error)) return undefined;
    throw error;
  }
}

/** An environment that the user has made or named. If it is broken, another Python would be the wrong one. */
export function ownProgram({ folders, chosen }: PythonSearch): string | undefined {
  if (chosen !== undefined) {
    const path = resolve(folders.at(-1) as string, chosen);
    if (isFolder(path)) return programIn(path);
    return /[/\\]/.test(chosen) ? path : (onPath(chosen)[0] ?? chosen);
  }
  const environment =
    process.env.VIRTUAL_ENV ||
    folders
      .flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")])
      .find((folder) => isFile(join(folder, "pyvenv.cfg")));
  return environment && programIn(resolve(environment));
}

/** The user's choice, else `VIRTUAL_ENV`, else a `.venv` or `venv`, else PATH. Throws a `CallError` if there is none. */
export async function findPython(search: PythonSearch): Promise<Python> {
  const own = ownProgram(search);
  for (const program of own ? [own] : ["python3", "python"].flatMap(onPath)) {
    const found = await probe(program, search.folders[0]);
    if (found) return found;
  }
  throw new CallError(
    own
      ? `${own} is not a Python 3 that starts. Name another, or make the environment again: python3 -m venv .venv`
      : `Python 3 is not installed, or not on PATH. Run: ${HOW_TO_INSTALL}`,
  );
}
