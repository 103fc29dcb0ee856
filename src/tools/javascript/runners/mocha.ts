import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isCode } from "../../../analysis/javascript/imports.js";
import { declaresTests, isTestPath } from "../../../analysis/javascript/test-code.js";
import { CallError } from "../../../core/basics/errors.js";
import { pathFrom, walk } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { globFor, type Job, type Limits } from "../../job.js";
import { commandWith, pickFlags, testScript } from "../test-script.js";
import { c8Meter } from "./c8.js";
import { binOf, packageOf, type Runner } from "./runner.js";
import REPORTER from "./scripts/mocha-reporter.cjs?raw";
import { factsOfEvents, type Reported, runReporting, type TestEvent } from "./test-events.js";

const MOCHA = /(?:^|\/)_?mocha(?:\.js)?$/;

function flagsIn(script: string): string[] {
  const withValue = /^(?:--require|-r|--ui|-u|--config|--opts|--file|--timeout|-t|--import|--loader|--node-option|-n)$/;
  return pickFlags(commandWith(script, MOCHA), withValue, /^--check-leaks$/);
}

/** Files among the tests that hold root hooks or set globals, and no test. mocha's usual `spec` loads them too. */
function companions({ home, tests }: Pick<Job, "home" | "tests">): string[] {
  const folders = [...new Set([join(home, "test"), ...tests.map(dirname)])].filter((folder) =>
    isTestPath(`${pathFrom(home, folder)}/`),
  );
  const isSetUp = (source: string): boolean =>
    /^(?:(?:before|after)(?:Each)?\s*\(|global(?:This)?\.\w+ *= )/m.test(source) && !declaresTests(source);
  const files = folders.flatMap((folder) => walk(folder, () => false).map((name) => join(folder, name)));
  return files.filter((file) => isCode(file) && !tests.includes(file) && isSetUp(readFileSync(file, "utf8")));
}

const specOf = (job: Job): string[] => [...companions(job), ...job.tests].map((file) => globFor(job, file));

/** With paths from the package's folder, so that it also runs in Stryker's copy. */
export function commandOf(job: Job, excluded: readonly string[], exits = true): string[] {
  return [
    ...(job.nodeArgs ?? []),
    binOf(packageOf("mocha", job), "mocha"),
    ...specOf(job),
    ...flagsIn(testScript(job.home)),
    ...excluded.flatMap((file) => ["--exclude", globFor(job, file)]),
    ...(exits ? ["--exit"] : []),
    "--no-parallel",
  ];
}

function run(job: Job, command: readonly string[], limits: Limits): Promise<Reported> {
  const args = (reporter: string): string[] => [...command, "--no-bail", "--reporter", reporter];
  return runReporting(job, { name: "mocha", reporter: REPORTER, args }, limits);
}

function strangersIn(events: readonly TestEvent[], job: Job): string[] {
  const files = events.flatMap(({ file }) => (file === undefined ? [] : [resolve(job.home, file)]));
  const own = [...companions(job), ...job.tests];
  return [...new Set(files)].filter((file) => !own.includes(file));
}

/** mocha adds the `spec` of its configuration to the files that it is given. From 9 on, listing them runs no test. */
export async function otherTests(job: Job, limits: Limits): Promise<string[]> {
  const canList = Number.parseInt(packageOf("mocha", job).version, 10) >= 9;
  const { events = [] } = await run(job, [...commandOf(job, []), ...(canList ? ["--dry-run"] : [])], limits);
  return strangersIn(events, job);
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

  async runTests(job, { coverage, ...limits }) {
    const meter = coverage ? await c8Meter(job, limits.scratch) : undefined;
    const exits = commandWith(testScript(job.home), MOCHA).includes("--exit");
    const command = commandOf(job, await otherTests(job, limits), exits);
    const reported = await run(job, [...(meter ? [...meter.args, process.execPath] : []), ...command], limits);
    const { code, log, events } = reported;
    const provenance = `mocha ${packageOf("mocha", job).version}${meter ? ` ${meter.provenance}` : ""}`;
    const result = factsOfEvents(reported, job, limits.scratch);
    if (!events) return { result, provenance };
    const unloaded = job.tests.find(
      (test) => !events.some(({ file }) => file !== undefined && resolve(job.home, file) === test),
    );
    if (unloaded)
      throw new CallError(`mocha did not run ${pathFrom(job.root, unloaded)}: check "ignore" in its configuration`);
    const finished = events.filter(({ type }) => type === "pass" || type === "pending");
    const [stranger] = strangersIn(finished, job);
    if (stranger)
      throw new CallError(`mocha also ran ${pathFrom(job.root, stranger)}, which is not one of the pair's tests`);
    if (result.failures.length === 0) {
      if (code !== 0) throw new CallError(`mocha failed: ${errorLines(log, limits.scratch)}`);
      result.coverage = meter?.read();
    }
    return { result, provenance };
  },
};
