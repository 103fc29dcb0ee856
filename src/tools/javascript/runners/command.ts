// Any command as a test runner. Its exit code is the verdict.
import { writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import type { TestFacts } from "../../../assertions/pair/pair.js";
import { CallError } from "../../../core/basics/errors.js";
import { escapeRegex, shellWord } from "../../../core/basics/text.js";
import { wordsOf } from "../../../formats/command-line.js";
import { readTap } from "../../../formats/tool-reports/tap.js";
import { pathFrom } from "../../../host/disk.js";
import { errorLines, type Finished, npmBinFolders, toolEnvironment } from "../../../host/processes/process.js";
import { TESTS } from "../../job.js";
import { commandWith } from "../test-script.js";
import { meterFor } from "./meters.js";
import { type RunJob, type Runner, runTool } from "./runner.js";
import { steadyText } from "./test-results.js";

/** The exit codes with which a shell says that it could not start the program. */
const NOT_STARTED = [126, 127];

/** As under `npm run`, the project's own programs come first. */
export function withOwnPrograms(job: RunJob): NodeJS.ProcessEnv {
  return { PATH: [...npmBinFolders(job.home), toolEnvironment().PATH].join(delimiter) };
}

function factsOf({ code, log }: Finished, job: RunJob): TestFacts {
  const file = pathFrom(job.root, job.tests[0] as string);
  const tap = readTap(log);
  const counts = tap
    ? { passed: tap.passed, skipped: tap.skipped }
    : { passed: 0, skipped: 0, uncounted: true as const };
  // The log of a failed run has times in it, so only a test's name or an error is kept.
  const thrown = /\b\w*Error\b(?: \[\w+\])?: .*/.exec(log)?.[0];
  const unnamed =
    code === 0 ? [] : [`the command (exit code ${code}${thrown ? `, ${steadyText(thrown.trim(), job)}` : ""})`];
  return { ...counts, failures: (tap?.failed.length ? tap.failed : unnamed).map((name) => ({ file, name })) };
}

/** Gives the words that run a line in a shell. One argument may not be as long as a script may. */
function inShell(line: string, scratch: string): string[] {
  if (process.platform === "win32") return ["cmd", "/d", "/s", "/c", line];
  writeFileSync(join(scratch, "command.sh"), line);
  return ["/bin/sh", join(scratch, "command.sh")];
}

export function commandRunner(command: string): Runner {
  const words = wordsOf(command);
  const program = basename(words.find((word) => !/^(?:\w+=|-|(?:npx|pnpm|yarn|exec|env|cross-env)$)/.test(word)) ?? "");
  const lineFor = (job: RunJob): string =>
    command.replaceAll(TESTS, () => job.tests.map((test) => shellWord(pathFrom(job.home, test))).join(" "));
  return {
    package: program,
    isUsed: ({ script }) => commandWith(script, new RegExp(`^${escapeRegex(program)}$`)).length > 0,
    configFiles: [`{${program}.config.*,.${program}rc*}`, "{.c8rc*,.nycrc*,.babelrc*,babel.config.*}"],
    manifestKeys: [program, "c8", "nyc", "babel", ...(/\b(?:npm|pnpm|yarn)\b/.test(command) ? ["scripts"] : [])],
    flagsIn: () => words,
    secondsPerMutant: 0.5,

    describe: () => "command",

    async run(job, { sources, seconds, scratch }) {
      const meter = sources && (await meterFor(job, sources, scratch));
      const shell = inShell(lineFor(job), scratch);
      const [first = "", ...args] = [...(meter ? [process.execPath, ...meter.args] : []), ...shell];
      const env = withOwnPrograms(job);
      const finished = await runTool(job, { name: "the test command", program: first, args, env, seconds });
      if (NOT_STARTED.includes(finished.code ?? 0))
        throw new CallError(`the test command did not start: ${errorLines(finished.log, scratch)}`);
      return { facts: factsOf(finished, job), measured: meter?.read() };
    },
  };
}
