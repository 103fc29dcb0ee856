import { InputError } from "../core/errors.js";
import type { ExitCode } from "../core/gate.js";
import { own } from "../core/json.js";
import { suggest } from "../core/text.js";
import { parseArguments } from "./arguments.js";
import type { Command, Console } from "./command.js";
import { commandHelp, mainHelp } from "./help.js";
import { ownVersion } from "./version.js";

/** Each is loaded only when it is asked for. */
const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  init: async () => (await import("./init.js")).init,
  record: async () => (await import("./record.js")).record,
  run: async () => (await import("./watch.js")).watchable((await import("./run.js")).run),
  review: async () => (await import("./review.js")).review,
  merge: async () => (await import("./merge.js")).merge,
  show: async () => (await import("./show.js")).show,
  compare: async () => (await import("./compare.js")).compare,
  metrics: async () => (await import("./metrics.js")).metrics,
  audit: async () => (await import("./audit.js")).audit,
  list: async () => (await import("./list.js")).list,
  lint: async () => (await import("./lint.js")).lint,
  discover: async () => (await import("./discover.js")).discover,
  "new": async () => (await import("./new.js")).newEval,
  profile: async () => (await import("./profile.js")).profile,
  calibrate: async () => (await import("./calibrate.js")).calibrate,
  mcp: async () => (await import("./mcp.js")).mcp,
  serve: async () => (await import("./serve.js")).serve,
  improve: async () => (await import("./improve.js")).improve,
  evaluate: async () => (await import("./evaluate.js")).evaluate,
  score: async () => (await import("./score.js")).score,
  validate: async () => (await import("./validate.js")).validate,
  "init-stryker": async () => (await import("./init-stryker.js")).initStryker,
};

export async function allCommands(): Promise<Record<string, Command>> {
  return Object.fromEntries(
    await Promise.all(Object.entries(COMMANDS).map(async ([name, load]) => [name, await load()])),
  );
}

const isHelp = (word: string): boolean => word === "--help" || word === "-h";

function commandNamed(name: string): Promise<Command> {
  const command = own(COMMANDS, name);
  if (!command) throw new InputError(`there is no command "${name}". ${suggest(name, Object.keys(COMMANDS))}`);
  return command();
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
  } else if (words.some(isHelp)) {
    console.print(commandHelp(name, await commandNamed(name)));
  } else {
    // `validate` takes the flags of `evaluate`, and only checks them.
    if (name !== "validate" && words.some((word) => /^--?o/.test(word)))
      (await import("./earlier-reports.js")).removeEarlierReports(words);
    const command = await commandNamed(name);
    const { path, paths, given } = parseArguments(name, command, words);
    return command.execute(path, given, console, paths);
  }
  return 0;
}
