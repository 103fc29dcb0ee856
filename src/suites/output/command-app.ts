// Calls an app that is a command. The input goes to standard input and never into the command line, where a shell would
// run it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import { normalizeLineEnds } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { LARGEST_OUTPUT, TOO_LONG } from "../../formats/responses/read-stream.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { environmentOf, runUserCommand } from "../../host/processes/user-command.js";
import { byteCollector, inputAsText } from "./app-output.js";
import type { AppCall } from "./case.js";
import type { RunContext } from "./run-app.js";

export interface CommandContext extends RunContext {
  /** The command's whole environment, where that is not this process's with `.env`. */
  environment?: NodeJS.ProcessEnv;
}

export function commandApp(command: string | string[], root: string, ports: Ports): AppCall["run"] {
  async function run(input: unknown, context: CommandContext, more?: NodeJS.ProcessEnv): Promise<string> {
    const { signal, id, trial, variant, session, environment } = context;
    const printed = await runUserCommand({
      name: "the command",
      command,
      cwd: root,
      env: {
        ...(environment ?? environmentOf(ports.variables())),
        REPLAYGATE_CASE: id,
        REPLAYGATE_TRIAL: String(trial),
        REPLAYGATE_VARIANT: inputAsText(variant),
        REPLAYGATE_SESSION: session,
        REPLAYGATE_HISTORY: undefined,
        ...more,
      },
      input: inputAsText(input),
      signal,
      longest: LARGEST_OUTPUT,
      tooLong: new CallError(TOO_LONG),
    });
    const output = byteCollector();
    output.add(printed);
    return normalizeLineEnds(output.text()).replace(/\n$/, "");
  }

  // The history goes into a file, since a variable cannot hold a long one.
  return (input, context) =>
    context.history.length === 0
      ? run(input, context)
      : withScratchFolder((folder) => {
          const file = join(folder, "history.json");
          writeFileSync(file, inputAsText(context.history));
          return run(input, context, { REPLAYGATE_HISTORY: file });
        });
}
