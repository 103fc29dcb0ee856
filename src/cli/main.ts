import { InputError } from "../core/basics/errors.js";
import { ownValue } from "../core/basics/json.js";
import { suggest } from "../core/basics/text.js";
import type { ExitCode } from "../core/gate/exit-code.js";
import type { Command, Console } from "./command.js";
import { run } from "./commands/run.js";
import { parseArguments } from "./flags/arguments.js";
import { commandHelp, mainHelp } from "./help.js";
import { removeEarlierReports } from "./output/earlier-reports.js";
import { ownVersion } from "./version.js";

// `run` must start quickly. The other commands bring in most of the package, so they are loaded on demand.
const allCommands = async (): Promise<Record<string, Command>> => (await import("./command-table.js")).COMMANDS;

const isHelp = (word: string): boolean => word === "--help" || word === "-h";

/** In `--case -h`, the `-h` is a value. Help exits 0, which must not pass for a verdict. */
const asksForHelp = (words: readonly string[], { flags }: Command): boolean =>
  words.some(
    (word, at) => word === "--help" || (word === "-h" && !ownValue(flags, words[at - 1]?.slice(2) ?? "")?.value),
  );

async function commandNamed(name: string): Promise<Command> {
  if (name === "run") return run;
  const commands = await allCommands();
  const command = ownValue(commands, name);
  if (!command) throw new InputError(`there is no command "${name}". ${suggest(name, Object.keys(commands))}`);
  return command;
}

export async function main([name, ...words]: readonly string[], console: Console): Promise<ExitCode> {
  if (name === undefined) {
    // Not 0: a CI step that lost its command must not pass.
    console.tell(mainHelp(await allCommands()).trimEnd());
    return 2;
  }
  if (name === "--version" || name === "-v") {
    console.print(`${ownVersion()}\n`);
  } else if (name === "help" || isHelp(name)) {
    console.print(
      words[0] === undefined ? mainHelp(await allCommands()) : commandHelp(words[0], await commandNamed(words[0])),
    );
  } else if (words.some(isHelp) && asksForHelp(words, await commandNamed(name))) {
    console.print(commandHelp(name, await commandNamed(name)));
  } else {
    // `validate` takes the flags of `evaluate`, and only checks them.
    if (name !== "validate" && words.some((word) => /^--?o/.test(word))) removeEarlierReports(words);
    const command = await commandNamed(name);
    const { path, paths, given } = parseArguments(name, command, words);
    return command.execute(path, given, console, paths);
  }
  return 0;
}
