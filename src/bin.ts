#!/usr/bin/env node
import { withHangGuard } from "./cli/hang-guard.js";
import { main } from "./cli/main.js";
import { takeConsole } from "./cli/terminal/console.js";
import { errorMessage, isInputError } from "./core/basics/errors.js";
import type { ExitCode } from "./core/gate/exit-code.js";

const console = takeConsole();
let verdict: ExitCode | undefined;

/** A suite's own handlers of "exit" run after the first one below, and may set a code or exit by themselves. */
function exitWith(code: ExitCode): never {
  const exit = process.exit.bind(process, code);
  process.exit = exit;
  process.on("exit", () => exit());
  return exit();
}

async function finish(code: ExitCode): Promise<void> {
  if (verdict !== undefined) return;
  verdict = code;
  if (!(await console.flush())) verdict = 2;
  // An app may have left a socket or a timer open.
  exitWith(verdict);
}

// A suite's code runs in this process, and must not be able to end it with a green exit code.
process.on("exit", () => {
  if (verdict === undefined) console.tell("replaygate: a suite's code ended the process before there was a verdict.");
  process.exitCode = verdict ?? 2;
});

function giveUp(): never {
  verdict = 2;
  return exitWith(verdict);
}

process.on("uncaughtException", (error) => {
  console.tell(`replaygate: a suite's code threw outside any call: ${errorMessage(error)}`);
  finish(2);
});

main(process.argv.slice(2), withHangGuard(console, giveUp)).then(finish, (error: unknown) => {
  console.tell(
    `replaygate: ${isInputError(error) ? error.message : `internal error, please report it: ${(error as Error).stack}`}`,
  );
  return finish(2);
});
