import { CallError } from "../../../core/basics/errors.js";
import { runProcess } from "../../../host/processes/process.js";
import { findPython, minorOf } from "../../python/interpreter.js";
import type { Engine } from "../engine.js";
import BASE_PYTHON from "./base_python.py?raw";
import background from "./worker/background.py?raw";
import collect from "./worker/collect.py?raw";
import fork from "./worker/fork.py?raw";
import instrument from "./worker/instrument.py?raw";
import own_pytest from "./worker/own_pytest.py?raw";
import start from "./worker/start.py?raw";
import supervisor from "./worker/supervisor.py?raw";
import watch from "./worker/watch.py?raw";

/** The modules of the worker. Each comes after those that it imports. */
const MODULES = { instrument, watch, own_pytest, collect, background, fork, supervisor };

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
  const args = ["-I", "-c", BASE_PYTHON];
  const { log } = await runProcess({ name: "Python", program: found, args, cwd: root, env: {}, seconds: 60 });
  const [program = found, prefix = ""] = log.trim().split("\n").slice(-2);
  return {
    name: `Python 3.${minor}`,
    program,
    prefix,
    args: ["-S", "-B", "-c", start, JSON.stringify(MODULES)],
    prepare: async ({ code }, tests, inspect) => ({
      ...(await inspect({ inspect: true, code, tests, files: {} })),
      runOn: (version) => ({ code: version, tests }),
    }),
  };
}
