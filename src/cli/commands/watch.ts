import { InputError } from "../../core/basics/errors.js";
import { traceInto } from "../../host/file-trace.js";
import { rerun } from "../../host/processes/rerun.js";
import { locate } from "../../host/project-root.js";
import type { Command } from "../command.js";
import { policyOf, runWords } from "../flags/run-again.js";
import { enterProject, projectOptions } from "../flags/shared-flags.js";
import { reportOutput } from "../output/report-output.js";
import { watchRounds } from "../watch-rounds.js";
import { run } from "./run.js";

/** Set for a round by its watcher, and by nothing else. */
const TRACE_VARIABLE = "REPLAYGATE_WATCH_TRACE";

const REFUSED = {
  "update-baseline": "every edit would be accepted unseen",
  live: "every edit would make all the calls again",
  reason: "a reason belongs to an update",
};

/** `run`, with `--watch` as well. */
export const watchableRun: Command = {
  ...run,
  flags: { ...run.flags, watch: { help: "run again whenever a file changes" } },
  examples: [...run.examples, ["run --watch", "see the verdict as you edit"]],

  async execute(path, given, console, paths) {
    const traceFile = process.env[TRACE_VARIABLE];
    delete process.env[TRACE_VARIABLE];
    if (traceFile) traceInto(traceFile);
    if (!given.has("watch")) return run.execute(path, given, console, paths);

    for (const [flag, why] of Object.entries(REFUSED))
      if (given.has(flag)) throw new InputError(`--watch does not go with --${flag}: ${why}.`);
    // No edit can mend a bad flag, so it ends the command here.
    reportOutput(given, console);
    projectOptions(given, console);
    policyOf(given);
    enterProject(path, given, console);
    const words = runWords(path, given, ["watch"]);
    return watchRounds({
      location: locate(path),
      outputs: given.get("output") ?? [],
      round: (file, stop) => rerun(words, { [TRACE_VARIABLE]: file }, stop),
      tell: console.tell,
    });
  },
};
