// A user's own program: an app, a judge, an advisor or an agent.

import { CallError } from "../../core/basics/errors.js";
import { shellWord } from "../../core/basics/text.js";
import type { Variables } from "../../core/ports.js";
import type { Command } from "./process.js";
import { runProcess } from "./process.js";

/** A line for the shell, or a program with its arguments. */
export type CommandLine = string | readonly string[];

export interface UserCommand extends Omit<Command, "program" | "args" | "shell" | "onOutput"> {
  command: CommandLine;
  /** Bytes of standard output, past which the program is ended. */
  longest: number;
  /** In place of the usual complaint about that. */
  tooLong?: CallError;
  /** Why it failed, for a program that may say so on standard output. Default: its standard error. */
  explain?: (stdout: string, stderr: string) => string;
}

export function programOf(command: CommandLine): Pick<Command, "program" | "args" | "shell"> {
  const [program = "", ...args] = typeof command === "string" ? [command] : command;
  return { program, args, shell: typeof command === "string" };
}

/** Of two variables with one name, the first counts. */
export const environmentOf = (variables: Variables): NodeJS.ProcessEnv => Object.fromEntries(variables.toReversed());

/** One word of a line for this system's shell. */
export const quoted = (word: string): string => (process.platform === "win32" ? `"${word}"` : shellWord(word));

const LONGEST_LOG = 16 * 1024 * 1024;

/** What the program printed on standard output. Any exit code but 0 is a `CallError`. */
export async function runUserCommand({ command, longest, tooLong, explain, ...rest }: UserCommand): Promise<Buffer> {
  const size = longest < 1024 ** 2 ? `${longest / 1024} KiB` : `${longest / 1024 ** 2} MiB`;
  const printed = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const room = { stdout: longest, stderr: LONGEST_LOG };
  const overflow = new AbortController();
  const { code } = await runProcess({
    ...rest,
    ...programOf(command),
    signal: rest.signal ? AbortSignal.any([rest.signal, overflow.signal]) : overflow.signal,
    onOutput(bytes, stream) {
      room[stream] -= bytes.length;
      if (room[stream] >= 0) printed[stream].push(bytes);
      else if (stream === "stdout")
        overflow.abort(tooLong ?? new CallError(`${rest.name} printed more than ${size}`, "malformed"));
    },
  });
  const stdout = Buffer.concat(printed.stdout);
  if (code === 0) return stdout;
  // Whole lines, since a secret that is cut in two before redaction is no longer found.
  const log = Buffer.concat(printed.stderr).toString();
  const stderr = (room.stderr >= 0 ? log : log.slice(0, log.lastIndexOf("\n") + 1)).trim();
  const said = explain?.(stdout.toString().trim(), stderr) ?? stderr;
  throw new CallError(`${rest.name} ${code === null ? "was killed" : `exited with ${code}`}${said && `: ${said}`}`);
}
