import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { declaresTests, isCode, isTestPath } from "../analysis/imports.js";
import type { TestFacts } from "../assertions/pair.js";
import { CallError } from "../core/errors.js";
import { shellWord } from "../core/text.js";
import { isFile, pathFrom, readConfig, walk } from "../host/disk.js";
import { errorLines, type Finished, runProcess, toolEnvironment } from "../host/process.js";
import { type InstalledPackage, installedPackage } from "../host/resolve.js";
import { type Job, type Limits, literalGlob, packageOf, type Runner, STRYKER_VERSION } from "./runner.js";
import { coverageIn } from "./test-results.js";
import { commandWith, pickFlags, testScript, valuesOf } from "./test-script.js";
import { cachedPackages } from "./tool-cache.js";

const MOCHA = /(?:^|\/)_?mocha(?:\.js)?$/;
const C8 = "c8@10.1.3";

/** Its own JSON reporter shares standard output with the tests, and before 9.1 cannot write to a file. */
const reporterFor = (file: string): string => `module.exports = function (runner, options) {
  const events = options.files.map((file) => ({ type: "load", file }));
  for (const type of ["pass", "fail", "pending"]) {
    runner.on(type, (test) => events.push({ type, name: test.fullTitle(), file: test.file }));
  }
  runner.on("end", () => events.push({ type: "end" }));
  process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(file)}, JSON.stringify(events)));
};`;

interface TestEvent {
  type: "load" | "pass" | "fail" | "pending" | "end";
  name: string;
  file?: string;
}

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

function binOf({ folder }: InstalledPackage, name: string): string {
  const { bin } = readConfig(join(folder, "package.json"));
  return join(folder, typeof bin === "string" ? bin : String((bin as Record<string, string>)[name]));
}

/** With paths from the package's folder, so that it also runs in Stryker's copy. */
function commandOf(job: Job, excluded: readonly string[]): string[] {
  const globs = (files: readonly string[]): string[] => files.map((file) => literalGlob(pathFrom(job.home, file)));
  return [
    ...(job.nodeArgs ?? []),
    binOf(packageOf("mocha", job), "mocha"),
    ...globs([...companions(job), ...job.tests]),
    ...flagsIn(testScript(job.home)),
    ...globs(excluded).flatMap((glob) => ["--exclude", glob]),
    ...["--exit", "--no-parallel"],
  ];
}

async function run(
  job: Job,
  args: readonly string[],
  limits: Limits,
): Promise<Finished & { events: TestEvent[] | undefined }> {
  const [reporter, eventFile] = [join(limits.scratch, "reporter.cjs"), join(limits.scratch, "events.json")];
  writeFileSync(reporter, reporterFor(eventFile));
  rmSync(eventFile, { force: true });
  const finished = await runProcess({
    name: "mocha",
    program: process.execPath,
    args: [...args, "--no-bail", "--reporter", reporter],
    cwd: job.home,
    env: { ...toolEnvironment(), ...job.env },
    seconds: limits.seconds,
  });
  return { ...finished, events: isFile(eventFile) ? JSON.parse(readFileSync(eventFile, "utf8")) : undefined };
}

function strangersIn(events: readonly TestEvent[], job: Job): string[] {
  const files = events.flatMap(({ file }) => (file === undefined ? [] : [resolve(job.home, file)]));
  const own = [...companions(job), ...job.tests];
  return [...new Set(files)].filter((file) => !own.includes(file));
}

/** mocha adds the `spec` of its configuration to the files that it is given. From 9 on, listing them runs no test. */
async function otherTests(job: Job, limits: Limits): Promise<string[]> {
  const canList = Number.parseInt(packageOf("mocha", job).version, 10) >= 9;
  const { events = [] } = await run(job, [...commandOf(job, []), ...(canList ? ["--dry-run"] : [])], limits);
  return strangersIn(events, job);
}

function factsOf(events: readonly TestEvent[], job: Job): TestFacts {
  const those = (wanted: TestEvent["type"]): TestEvent[] => events.filter(({ type }) => type === wanted);
  const failures = those("fail").map(({ name, file = job.tests[0] as string }) => ({
    file: pathFrom(job.root, resolve(job.home, file)),
    name,
  }));
  if (those("end").length === 0)
    failures.push({ file: pathFrom(job.root, job.tests[0] as string), name: "the process ended before the last test" });
  return { passed: those("pass").length, skipped: those("pending").length, failures };
}

export const mocha: Runner = {
  package: "mocha",
  isUsed: ({ script, testImports }) => commandWith(script, MOCHA).length > 0 || testImports.includes("mocha"),
  configFiles: ["{.mocharc.*,.c8rc*,.nycrc*,.babelrc*,babel.config.*}", "test/mocha.opts"],
  manifestKeys: ["mocha", "c8", "nyc", "babel"],
  flagsIn,
  companions,

  async runTests(job, { coverage, ...limits }) {
    const c8 =
      coverage && (installedPackage("c8", job.home) ?? installedPackage("c8", await cachedPackages([C8], job.tools)));
    const reports = join(limits.scratch, "coverage");
    const measuring = c8 && [
      ...[
        binOf(c8, "c8"),
        "--reporter=json",
        `--reports-dir=${reports}`,
        `--temp-directory=${join(limits.scratch, "v8")}`,
      ],
      ...["--check-coverage=false", "--all=false", process.execPath],
    ];
    const command = commandOf(job, await otherTests(job, limits));
    const { code, log, events } = await run(job, [...(measuring || []), ...command], limits);
    const provenance = `mocha ${packageOf("mocha", job).version}${c8 ? ` c8 ${c8.version}` : ""}`;
    if (!events) {
      // It loads every file before it starts a reporter.
      const thrown = /^.{0,30}?\b\w*Error\b.*/m.exec(log)?.[0] ?? log;
      const failure = {
        file: pathFrom(job.root, job.tests[0] as string),
        name: `the file itself (${errorLines(thrown, limits.scratch)})`,
      };
      return { result: { passed: 0, skipped: 0, failures: [failure] }, provenance };
    }
    const unloaded = job.tests.find(
      (test) => !events.some(({ file }) => file !== undefined && resolve(job.home, file) === test),
    );
    if (unloaded)
      throw new CallError(`mocha did not run ${pathFrom(job.root, unloaded)}: check "ignore" in its configuration`);
    const [stranger] = strangersIn(
      events.filter(({ type }) => type === "pass" || type === "pending"),
      job,
    );
    if (stranger)
      throw new CallError(`mocha also ran ${pathFrom(job.root, stranger)}, which is not one of the pair's tests`);
    const result = factsOf(events, job);
    if (result.failures.length === 0) {
      if (code !== 0) throw new CallError(`mocha failed: ${errorLines(log, limits.scratch)}`);
      result.coverage = coverageIn(join(reports, "coverage-final.json"), job);
    }
    return { result, provenance };
  },

  async stryker(job, limits) {
    const { version } = packageOf("mocha", job);
    const flags = flagsIn(testScript(job.home));
    const values = (name: RegExp): string[] | undefined =>
      valuesOf(flags, name).length > 0 ? valuesOf(flags, name) : undefined;
    // Stryker's plugin loads mocha into its own process. It knows neither mocha 12 nor flags that are meant for Node.
    const major = Number.parseInt(version, 10);
    if (major >= 12 || major < 8 || job.nodeArgs || values(/^(?:--import|--loader|--node-option|-n)$/)) {
      const words = [process.execPath, ...commandOf(job, await otherTests(job, limits)), "--bail"];
      return {
        version: STRYKER_VERSION,
        config: { testRunner: "command", commandRunner: { command: words.map(shellWord).join(" ") } },
      };
    }
    const mochaOptions = {
      spec: [...companions(job), ...job.tests].map((test) => literalGlob(pathFrom(job.home, test))),
      require: values(/^(?:--require|-r)$/),
      file: values(/^--file$/),
      ui: values(/^(?:--ui|-u)$/)?.at(-1),
      config: values(/^--config$/)?.at(-1),
    };
    return {
      plugin: "@stryker-mutator/mocha-runner",
      version: STRYKER_VERSION,
      borrows: "mocha",
      config: { testRunner: "mocha", mochaOptions },
    };
  },
};
