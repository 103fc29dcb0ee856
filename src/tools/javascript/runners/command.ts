// Any command as a test runner. Its exit code is the verdict.
import { basename, delimiter } from "node:path";
import type { TestFacts } from "../../../assertions/pair/pair.js";
import { CallError } from "../../../core/basics/errors.js";
import { escapeRegex, shellWord } from "../../../core/basics/text.js";
import { wordsOf } from "../../../formats/command-line.js";
import { readTap } from "../../../formats/tool-reports/tap.js";
import { pathFrom } from "../../../host/disk.js";
import { errorLines, type Finished, npmBinFolders, toolEnvironment } from "../../../host/processes/process.js";
import { type Job, TESTS } from "../../job.js";
import { commandWith } from "../test-script.js";
import { c8Meter } from "./c8.js";
import { type Runner, runTool } from "./runner.js";

/** The exit codes with which a shell says that it could not start the program. */
const NOT_STARTED = [126, 127];

/** As under `npm run`, the project's own programs come first. */
export function withOwnPrograms(job: Job): NodeJS.ProcessEnv {
  return { PATH: [...npmBinFolders(job.home), toolEnvironment().PATH].join(delimiter) };
}

function factsOf({ code, log }: Finished, job: Job): TestFacts {
  const file = pathFrom(job.root, job.tests[0] as string);
  const tap = readTap(log);
  const counts = tap
    ? { passed: tap.passed, skipped: tap.skipped }
    : { passed: 0, skipped: 0, uncounted: true as const };
  // The log of a failed run has times in it, so only a test's name or an error is kept.
  const thrown = /\b\w*Error\b(?: \[\w+\])?: .*/.exec(log)?.[0];
  const unnamed = code === 0 ? [] : [`the command (exit code ${code}${thrown ? `, ${thrown.trim()}` : ""})`];
  return { ...counts, failures: (tap?.failed.length ? tap.failed : unnamed).map((name) => ({ file, name })) };
}

export function commandRunner(command: string): Runner {
  const words = wordsOf(command);
  const program = basename(words.find((word) => !/^(?:\w+=|-|(?:npx|pnpm|yarn|exec|env|cross-env)$)/.test(word)) ?? "");
  const lineFor = (job: Job): string =>
    command.replaceAll(TESTS, () => job.tests.map((test) => shellWord(pathFrom(job.home, test))).join(" "));
  return {
    package: program,
    isUsed: ({ script }) => commandWith(script, new RegExp(`^${escapeRegex(program)}$`)).length > 0,
    configFiles: [`{${program}.config.*,.${program}rc*}`, "{.c8rc*,.nycrc*,.babelrc*,babel.config.*}"],
    manifestKeys: [program, "c8", "nyc", "babel", ...(/\b(?:npm|pnpm|yarn)\b/.test(command) ? ["scripts"] : [])],
    flagsIn: () => words,
    secondsPerMutant: 0.5,

    async runTests(job, { coverage, seconds, scratch }) {
      const meter = coverage ? await c8Meter(job, scratch) : undefined;
      const shell = process.platform === "win32" ? ["cmd", "/d", "/s", "/c"] : ["/bin/sh", "-c"];
      const [first = "", ...args] = [...(meter ? [process.execPath, ...meter.args] : []), ...shell, lineFor(job)];
      const env = withOwnPrograms(job);
      const finished = await runTool(job, { name: "the test command", program: first, args, env, seconds });
      if (NOT_STARTED.includes(finished.code ?? 0))
        throw new CallError(`the test command did not start: ${errorLines(finished.log, scratch)}`);
      const result = factsOf(finished, job);
      if (result.failures.length === 0) result.coverage = meter?.read();
      return { result, provenance: `command${meter ? ` ${meter.provenance}` : ""}` };
    },
  };
}
