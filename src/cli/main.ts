import { InputError } from "../core/errors.js";
import type { ExitCode } from "../core/gate.js";
import { own } from "../core/json.js";
import { suggest } from "../core/text.js";
import { parseArguments } from "./arguments.js";
import { audit } from "./audit.js";
import { calibrate } from "./calibrate.js";
import type { Command, Console } from "./command.js";
import { compare } from "./compare.js";
import { discover } from "./discover.js";
import { evaluate } from "./evaluate.js";
import { commandHelp, mainHelp } from "./help.js";
import { improve } from "./improve.js";
import { init } from "./init.js";
import { initStryker } from "./init-stryker.js";
import { lint } from "./lint.js";
import { list } from "./list.js";
import { mcp } from "./mcp.js";
import { merge } from "./merge.js";
import { metrics } from "./metrics.js";
import { newEval } from "./new.js";
import { profile } from "./profile.js";
import { record } from "./record.js";
import { review } from "./review.js";
import { run } from "./run.js";
import { score } from "./score.js";
import { serve } from "./serve.js";
import { show } from "./show.js";
import { validate } from "./validate.js";
import { ownVersion } from "./version.js";
import { watchable } from "./watch.js";

const COMMANDS: Readonly<Record<string, Command>> = {
  init,
  record,
  run: watchable(run),
  review,
  merge,
  show,
  compare,
  metrics,
  audit,
  list,
  lint,
  discover,
  new: newEval,
  profile,
  calibrate,
  mcp,
  serve,
  improve,
  evaluate,
  score,
  validate,
  "init-stryker": initStryker,
};

const isHelp = (word: string): boolean => word === "--help" || word === "-h";

function commandNamed(name: string): Command {
  const command = own(COMMANDS, name);
  if (!command) throw new InputError(`there is no command "${name}". ${suggest(name, Object.keys(COMMANDS))}`);
  return command;
}

export async function main([name, ...words]: readonly string[], console: Console): Promise<ExitCode> {
  if (name === undefined) {
    // Not 0: a CI step that lost its command must not pass.
    console.tell(mainHelp(COMMANDS).trimEnd());
    return 2;
  }
  if (name === "--version" || name === "-v") {
    console.print(`${ownVersion()}\n`);
  } else if (name === "help" || isHelp(name)) {
    console.print(words[0] === undefined ? mainHelp(COMMANDS) : commandHelp(words[0], commandNamed(words[0])));
  } else if (words.some(isHelp)) {
    console.print(commandHelp(name, commandNamed(name)));
  } else {
    const command = commandNamed(name);
    const { path, paths, given } = parseArguments(name, command, words);
    return command.execute(path, given, console, paths);
  }
  return 0;
}
