import type { ExitCode } from "../core/gate/exit-code.js";
import type { Variables } from "../core/ports.js";
import type { Host } from "../project/open.js";

export interface Flag {
  help: string;
  /** The placeholder for its value. Without one, the flag is a switch. */
  value?: string;
  /** The value may be left out, and is then given only with `=`. */
  isValueOptional?: boolean;
  repeats?: boolean;
  /** It takes every word up to the next flag. */
  takesWords?: boolean;
  /** One letter, written with one hyphen. */
  short?: string;
}

/** The values of each flag that was given. A switch has none. */
export type Given = ReadonlyMap<string, string[]>;

export interface Console {
  /** Standard output, which holds the report alone. The text must be redacted already. */
  print(content: string | Uint8Array): void;
  /** Prints lines that name a user's files, and are not redacted yet. */
  printLines(lines: readonly string[]): void;
  /** Standard error. */
  tell(line: string): void;
  /** Workflow commands for a CI runner, on standard error. Nothing else there can pass for one. */
  instruct(commands: string): void;
  /** A line on standard error that the next one replaces. Only a terminal shows it. */
  status(line: string): void;
  /** Lines that stay below all else on standard error until the next call. They must be redacted, and fit the screen. */
  panel(lines: readonly string[]): void;
  hasColour(stream: "stdout" | "stderr"): boolean;
  /** From here on, also hides the credentials of this project's `.env`, and those that flags gave. */
  protect(root: string, given?: Variables): void;
  redact(text: string): string;
  host: Host & Required<Pick<Host, "deadline" | "onLoad">>;
}

export type Topic = "Results" | "Suites" | "Agent evals" | "Tests" | "Servers";

export interface Command {
  summary: string;
  /** Its heading in `--help`. Those with none come first, and are all that most projects need. */
  topic?: Topic;
  /** Its flags name all that it reads. */
  takesNoPath?: boolean;
  /** What it takes in place of `[path]`. With `...` at the end, any number of them. */
  operands?: string;
  flags: Readonly<Record<string, Flag>>;
  examples: readonly (readonly [command: string, meaning: string])[];
  execute(path: string, given: Given, console: Console, paths: readonly string[]): Promise<ExitCode>;
}
