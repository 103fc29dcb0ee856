// Runs the program of a `command` assertion.
import { availableParallelism } from "node:os";
import { lane } from "../core/basics/concurrency.js";
import { CallError } from "../core/basics/errors.js";
import type { Ports } from "../core/ports.js";
import { variable } from "../core/redaction/credentials.js";
import { toolEnvironment } from "./processes/process.js";
import { runUserCommand } from "./processes/user-command.js";

/** These find and start a program. A list of what may pass is safe, where one of secrets would miss an odd name. */
const TO_START =
  /^(?:PATH|PATHEXT|HOME|USER|USERPROFILE|(?:LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|LANG|LC_\w+|TZ|CI|(?:DY)?LD_LIBRARY_PATH|PYTHON(?:PATH|HOME)|VIRTUAL_ENV|CONDA_PREFIX|PYENV_(?:ROOT|VERSION)|JAVA_HOME|DOTNET_ROOT)$/i;

const LONGEST_VERDICT = 1024 * 1024;

export function nodeCheck(root: string, variables: Ports["variables"]): NonNullable<Ports["runCheck"]> {
  const inTurn = lane(availableParallelism());
  function asked(name: string): [string, string] {
    const value = variable(variables(), name);
    if (value === undefined) throw new CallError(`the command needs ${name}, which is not set`);
    return [name, value];
  }
  return (command, input, { env: names, seconds }) =>
    inTurn(async () => {
      const usual = Object.entries(toolEnvironment(root)).filter(([name]) => TO_START.test(name));
      // On Windows, Python would otherwise read its input in the system's code page.
      const env = { ...Object.fromEntries([...usual, ...names.map(asked)]), PYTHONUTF8: "1" };
      const name = "the command";
      return String(await runUserCommand({ name, command, cwd: root, env, input, seconds, longest: LONGEST_VERDICT }));
    });
}
