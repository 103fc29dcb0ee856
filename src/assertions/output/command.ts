// A check that is a program, in any language. It runs on every replay and is never recorded: a recorded verdict would
// rest on the author's machine, and would go stale whenever today's app made another output of the same responses.
import { within } from "../../core/basics/errors.js";
import { comparableJson, parseJson } from "../../core/basics/json.js";
import * as v from "../../core/basics/validate.js";
import { unevaluable } from "../../core/verdict.js";
import { commandLine } from "../../formats/command-line.js";
import { dependencies } from "../judge/code.js";
import { verdictOfAnswer } from "./custom.js";
import { addDataForm } from "./data-form.js";
import type { Assertion } from "./output.js";

export interface CommandOptions {
  /** Gives the id `command(NAME)`. Default: the command itself. */
  name?: string;
  /** The program gets this and `config` as they are. */
  expected?: unknown;
  config?: unknown;
  /** The names of the variables, from the environment or `.env`, that it gets beyond those which start a program. */
  env?: readonly string[];
  /** Globs for further files that decide its verdicts, beyond the scripts that it names and what they import. */
  dependsOn?: string | readonly string[];
}

const data = v.optional(v.refine(v.anything, (value, where) => within(where, () => comparableJson(value))));

const commandOptions = v.shape({
  name: v.optional(v.text),
  expected: data,
  config: data,
  env: v.optional(v.listOf(v.text)),
  dependsOn: v.optional(v.oneOrSome(v.text)),
});

const NOT_HERE = "a command that is written as data runs only from a suite file of the project";
const NO_VERDICT = 'the command must print only true, false or a verdict such as { "status": "pass" }';

function commandCheck(given: string | readonly string[], options: CommandOptions, isData: boolean): Assertion {
  const line = commandLine(given, "command: command");
  const { name = [line].flat().join(" "), ...settings } = commandOptions(options, "command: options");
  const { expected, config, env = [], dependsOn = [] } = settings;
  return {
    id: `command(${name})`,
    kind: "custom",
    params: { command: line, ...settings },
    program: { command: line, dependsOn },
    async check(output, scope) {
      const { ports, timeout: seconds } = scope;
      if (!ports.runCheck) return unevaluable("no-evidence", "a command cannot run in a browser");
      // Data may have come from a server's client. Only a suite that was loaded from a file has `code`.
      if (isData && !scope.code) return unevaluable("no-evidence", NOT_HERE);
      dependencies(dependsOn, ports, `command(${name}): dependsOn`);
      const { input = null, metadata = null } = output;
      const request = { output: output.data(), input: comparableJson(input), metadata: comparableJson(metadata) };
      const printed = await ports.runCheck(line, JSON.stringify({ ...request, expected, config }), { env, seconds });
      // Python prints a boolean with a capital.
      const answer = parseJson(printed.trim().replace(/^(?:True|False)$/, (word) => word.toLowerCase()));
      return answer ? verdictOfAnswer(answer.value, "the command", scope) : unevaluable("malformed", NO_VERDICT);
    },
  };
}

/**
 * A program checks the output, on every replay. It reads `{ output, input, metadata, expected, config }` as JSON on
 * standard input, and prints `true`, `false` or a verdict as JSON. A crash or a time-out is unevaluable.
 *
 * @example command("python3 checks/total.py", { config: { currency: "EUR" } })
 */
export function command(line: string | readonly string[], options: CommandOptions = {}): Assertion {
  return commandCheck(line, options, false);
}

addDataForm(command, {
  description: "A program reads the output as JSON on standard input, and prints true, false or a verdict.",
  args: { command: commandLine },
  options: commandOptions,
  make: (line: string, options: CommandOptions) => commandCheck(line, options, true),
});
