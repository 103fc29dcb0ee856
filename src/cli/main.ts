import { InputError } from "../core/basics/errors.js";
import { own } from "../core/basics/json.js";
import { suggest } from "../core/basics/text.js";
import type { ExitCode } from "../core/gate/exit-code.js";
import type { Command, Console } from "./command.js";
import { parseArguments } from "./flags/arguments.js";
import { commandHelp, mainHelp } from "./help.js";
import { ownVersion } from "./version.js";

/** Each is loaded only when it is asked for. */
const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  init: async () => (await import("./commands/init.js")).init,
  record: async () => (await import("./commands/record.js")).record,
  run: async () => (await import("./commands/watch.js")).watchable((await import("./commands/run.js")).run),
  review: async () => (await import("./commands/review.js")).review,
  merge: async () => (await import("./commands/merge.js")).merge,
  show: async () => (await import("./commands/show.js")).show,
  compare: async () => (await import("./commands/compare.js")).compare,
  metrics: async () => (await import("./commands/metrics.js")).metrics,
  audit: async () => (await import("./commands/audit.js")).audit,
  list: async () => (await import("./commands/list.js")).list,
  lint: async () => (await import("./commands/lint.js")).lint,
  discover: async () => (await import("./commands/discover.js")).discover,
  "new": async () => (await import("./commands/new.js")).newEval,
  profile: async () => (await import("./commands/profile.js")).profile,
  calibrate: async () => (await import("./commands/calibrate.js")).calibrate,
  mcp: async () => (await import("./commands/mcp.js")).mcp,
  serve: async () => (await import("./commands/serve.js")).serve,
  improve: async () => (await import("./commands/improve.js")).improve,
  evaluate: async () => (await import("./commands/evaluate.js")).evaluate,
  score: async () => (await import("./commands/score.js")).score,
  validate: async () => (await import("./commands/validate.js")).validate,
  "init-stryker": async () => (await import("./commands/init-stryker.js")).initStryker,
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
      (await import("./output/earlier-reports.js")).removeEarlierReports(words);
    const command = await commandNamed(name);
    const { path, paths, given } = parseArguments(name, command, words);
    return command.execute(path, given, console, paths);
  }
  return 0;
}
