// What a project's Python has installed, and the tools that we keep beside it.
import { join } from "node:path";
import { CallError, isCallError } from "../../core/basics/errors.js";
import { shellWord } from "../../core/basics/text.js";
import { errorLines, type Finished, runProcess, toolEnvironment } from "../../host/processes/process.js";
import { foldersAbove } from "../../host/python-modules.js";
import type { ToolOptions } from "../job.js";
import { cachedFolder } from "../tool-cache.js";
import { findPython, minorOf, type Python } from "./interpreter.js";
import DESCRIBE_ENVIRONMENT from "./scripts/describe_environment.py?raw";

export interface Environment extends Python {
  /** Says which compiled packages fit, as in `cpython-311-linux-x86_64`. */
  tag: string;
  /** The Python from which a virtual environment was made. */
  base: string;
  /** What editable installs and `PYTHONPATH` have put on `sys.path`. */
  path: string[];
  /** The folders of `sys.path` that may hold installed packages. */
  sites: string[];
  /** The names of the standard library's modules. */
  standard: string[];
  /** The versions of those that are installed. */
  packages: Partial<Record<"pytest" | "coverage" | "mutmut" | "pip", string>>;
}

const OLDEST = 9;

/** Settings of one machine or of a parent run, which would change what the tests do. */
const FOREIGN_VARIABLE =
  /^(?:PYTEST_(?:ADDOPTS|CURRENT_TEST|XDIST_.*)|COVERAGE_.*|COV_CORE_.*|PYTHON(?:OPTIMIZE|INSPECT))$/;

export function pythonVariables(root?: string): NodeJS.ProcessEnv {
  const kept = Object.entries(toolEnvironment(root)).filter(([name]) => !FOREIGN_VARIABLE.test(name));
  // The order of a set decides whether some mutants are detected.
  return { ...Object.fromEntries(kept), PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONIOENCODING: "utf-8" };
}

export async function inspect(root: string, home: string, chosen: string | undefined): Promise<Environment> {
  const [first = root, ...rest] = foldersAbove(root, join(home, "pyproject.toml"));
  const python = await findPython({ folders: [first, ...rest], chosen });
  const { program, version } = python;
  if (minorOf(python) < OLDEST)
    throw new CallError(
      `${program} is Python ${version}, and 3.${OLDEST} is the oldest that works. Set "python" to another`,
    );
  const args = ["-c", DESCRIBE_ENVIRONMENT];
  const { log } = await runProcess({ name: "Python", program, args, cwd: home, env: pythonVariables(), seconds: 60 });
  const answer = /^environment\|(.*)/m.exec(log)?.[1];
  if (answer === undefined) throw new CallError(`${program} failed: ${errorLines(log, root)}`);
  return { ...python, ...JSON.parse(answer) };
}

/** uv makes environments without pip. */
export const installCommand = ({ program, packages }: Environment, names: string): string =>
  packages.pip
    ? `${shellWord(program)} -m pip install ${names}`
    : `uv pip install --python ${shellWord(program)} ${names}`;

/** A per-user folder with exactly these packages, for `PYTHONPATH`. The project's environment stays as it is. */
export function cachedPackages(environment: Environment, pins: readonly string[], tools: ToolOptions): Promise<string> {
  const { program, base, tag, packages } = environment;
  const names = pins.join(" ");
  const pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--no-user"];
  const installers = [
    [packages.pip ? program : base, ...pip],
    ["uv", "pip", "install", "--python", program, "--compile-bytecode"],
  ];

  async function install(draft: string, scratch: string): Promise<void> {
    const env = { ...toolEnvironment(), PIP_REQUIRE_VIRTUALENV: "false" };
    for (const [installer = "", ...start] of installers) {
      const args = [...start, "--quiet", "--no-deps", "--only-binary=:all:", "--target", draft, ...pins];
      const run = runProcess({ name: "pip", program: installer, args, cwd: scratch, env, seconds: 600 });
      const finished = await run.catch((error): Finished | undefined => {
        if (isCallError(error) && error.verdictCause !== "timeout") return undefined;
        throw error;
      });
      if (finished?.code === 0) return;
      if (finished && !finished.log.includes("No module named pip"))
        throw new CallError(`pip could not install ${names}: ${errorLines(finished.log, scratch)}`);
    }
    throw new CallError(`neither pip nor uv is there to install ${names}. Run: ${shellWord(program)} -m ensurepip`);
  }

  const folder = [...pins.map((pin) => pin.replace("==", "@")), tag].join("+");
  return cachedFolder({ folder, names, command: installCommand(environment, names), install }, tools);
}
