import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isCode } from "../../../analysis/javascript/imports.js";
import { declaresTests, isTestPath } from "../../../analysis/javascript/test-code.js";
import { CallError } from "../../../core/basics/errors.js";
import { pathFrom, readJsonIfThere, walk } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { globFor, type Limits } from "../../job.js";
import { commandWith, pickFlags, testScript } from "../test-script.js";
import { meterFor } from "./meters.js";
import { binOf, packageOf, type RunJob, type Runner } from "./runner.js";
import ONLY from "./scripts/mocha-only.cjs?raw";
import REPORTER from "./scripts/mocha-reporter.cjs?raw";
import { factsOfEvents, type Reported, runReporting } from "./test-events.js";

const MOCHA = /(?:^|\/)_?mocha(?:\.js)?$/;

function flagsIn(script: string): string[] {
  const withValue = /^(?:--require|-r|--ui|-u|--config|--opts|--file|--timeout|-t|--import|--loader|--node-option|-n)$/;
  return pickFlags(commandWith(script, MOCHA), withValue, /^--check-leaks$/);
}

/** Files among the tests that hold root hooks or set globals, and no test. mocha's usual `spec` loads them too. */
function companions({ home, tests }: Pick<RunJob, "home" | "tests">): string[] {
  const folders = [...new Set([join(home, "test"), ...tests.map(dirname)])].filter((folder) =>
    isTestPath(`${pathFrom(home, folder)}/`),
  );
  const isSetUp = (source: string): boolean =>
    /^(?:(?:before|after)(?:Each)?\s*\(|global(?:This)?\.\w+ *= )/m.test(source) && !declaresTests(source);
  const files = folders.flatMap((folder) => walk(folder, () => false).map((name) => join(folder, name)));
  return files.filter((file) => isCode(file) && !tests.includes(file) && isSetUp(readFileSync(file, "utf8")));
}

const specOf = (job: RunJob): string[] => [...companions(job), ...job.tests].map((file) => globFor(job, file));

/** With paths from the package's folder, so that it also runs in Stryker's copy. */
export function commandOf(job: RunJob, exits = true): string[] {
  return [
    ...(job.nodeArgs ?? []),
    binOf(packageOf("mocha", job), "mocha"),
    ...specOf(job),
    ...flagsIn(testScript(job.home)),
    ...(exits ? ["--exit"] : []),
    "--no-parallel",
  ];
}

function start(job: RunJob, command: readonly string[], limits: Limits): Promise<Reported> {
  const args = (reporter: string): string[] => [...command, "--no-bail", "--reporter", reporter];
  return runReporting(job, { name: "mocha", reporter: REPORTER, args }, limits);
}

/** Gives the flag that keeps mocha to the job's files, whatever `spec` its configuration has. */
export function narrowing(job: RunJob, scratch: string): string {
  const wanted = {
    mocha: packageOf("mocha", job).folder,
    // The paths start at the working folder, which may be the copy in which mutants run.
    files: [...companions(job), ...job.tests].map((file) => pathFrom(job.home, file)),
    areSeveral: job.tests.length > 1,
  };
  writeFileSync(join(scratch, "mocha-only.json"), JSON.stringify(wanted));
  writeFileSync(join(scratch, "mocha-only.cjs"), ONLY);
  return `--require=${join(scratch, "mocha-only.cjs")}`;
}

export const mocha: Runner = {
  package: "mocha",
  isUsed: ({ script, testImports }) => commandWith(script, MOCHA).length > 0 || testImports.includes("mocha"),
  configFiles: ["{.mocharc.*,.c8rc*,.nycrc*,.babelrc*,babel.config.*}", "test/mocha.opts"],
  manifestKeys: ["mocha", "c8", "nyc", "babel"],
  flagsIn,
  companions,
  filtersFiles: true,
  secondsPerMutant: 0.3,

  describe: (job) => `mocha ${packageOf("mocha", job).version}`,

  async run(job, { sources, ...limits }) {
    const { scratch } = limits;
    const meter = sources && (await meterFor(job, sources, scratch));
    const exits = commandWith(testScript(job.home), MOCHA).includes("--exit");
    const command = [...commandOf(job, exits), narrowing(job, scratch)];
    const reported = await start(job, [...(meter ? [...meter.args, process.execPath] : []), ...command], limits);
    const { code, log } = reported;
    const kept = readJsonIfThere<string[]>(join(scratch, "mocha-kept.json"));
    if (!kept && !/^Error: No test files found/m.test(log))
      throw new CallError(`mocha failed: ${errorLines(log, scratch)}`);
    const leftOut = { files: job.tests.filter((test) => !kept?.includes(test)), key: "ignore" };
    if (!kept) return { facts: { passed: 0, skipped: 0, failures: [] }, leftOut };
    const facts = factsOfEvents(reported, job, scratch);
    if (code !== 0 && facts.failures.length === 0) throw new CallError(`mocha failed: ${errorLines(log, scratch)}`);
    return { facts, leftOut, measured: meter?.read() };
  },
};
