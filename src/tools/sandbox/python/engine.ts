import { CallError } from "../../../core/basics/errors.js";
import { runProcess } from "../../../host/processes/process.js";
import { findPython, minorOf } from "../../python/interpreter.js";
import type { Engine } from "../engine.js";
import { PYTHON_WORKER } from "./program.js";

/** A virtual environment's packages are not used, so it is the Python behind it that runs. */
const ASK_BASE = `import os, sys
for path in getattr(sys, "_base_executable", sys.executable), sys.base_prefix: print(os.path.realpath(path))`;

export async function pythonEngine(root: string, chosen: string | undefined): Promise<Engine> {
  if (process.platform === "win32")
    throw new CallError("Python tests are run in forks, which Windows lacks. Use WSL. Run: wsl --install");
  const python = await findPython({ folders: [root], chosen });
  const { program: found, version } = python;
  const minor = minorOf(python);
  if (minor < 8)
    throw new CallError(
      `scoring needs Python 3.8 or later, and found ${version}. Name another with --python, or with the suite's "python"`,
    );
  const { log } = await runProcess({
    name: "Python",
    program: found,
    args: ["-I", "-c", ASK_BASE],
    cwd: root,
    env: {},
    seconds: 60,
  });
  const [program = found, prefix = ""] = log.trim().split("\n").slice(-2);
  return {
    name: `Python 3.${minor}`,
    program,
    prefix,
    args: ["-S", "-B", "-c", PYTHON_WORKER],
    prepare: async ({ code }, tests, inspect) => ({
      ...(await inspect({ inspect: true, code, tests, files: {} })),
      runOn: (version) => ({ code: version, tests }),
    }),
  };
}
