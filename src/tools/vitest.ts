import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { TestFacts, TestFailure } from "../assertions/pair.js";
import { CallError } from "../core/errors.js";
import { readIstanbul } from "../formats/istanbul.js";
import { isFile, pathFrom } from "../host/disk.js";
import { errorLines, runProcess, toolEnvironment } from "../host/process.js";
import { type InstalledPackage, installedPackage } from "../host/resolve.js";
import { type Job, literalGlob, type Runner } from "./runner.js";
import { cachedPackages } from "./tool-cache.js";

const V8_PROVIDER = "@vitest/coverage-v8";

interface FileResult {
  name: string;
  status: string;
  message?: string;
  assertionResults: { fullName: string; status: string }[];
}

function vitestOf(job: Job): InstalledPackage {
  const found = installedPackage("vitest", job.home);
  if (!found) throw new CallError("vitest is not installed. Install the project's dependencies first");
  return found;
}

const asModule = (code: string): string => `data:text/javascript,${encodeURIComponent(code)}`;

/** The project's own coverage provider, or else the V8 one for its version of vitest, from the cache. */
async function coverageProvider(job: Job): Promise<{ name: string; args: string[]; env?: NodeJS.ProcessEnv }> {
  const own = ["v8", "istanbul"].find((name) => installedPackage(`@vitest/coverage-${name}`, job.home));
  if (own) return { name: own, args: [`--coverage.provider=${own}`] };
  const { version } = vitestOf(job);
  const cache = await cachedPackages([`${V8_PROVIDER}@${version}`, `vitest@${version}`], job.tools);
  const provider = join(cache, "node_modules", V8_PROVIDER, "dist/index.js");
  // The workers import it by name whatever the configuration says, so a hook leads that name to the cache.
  const [name, url] = [V8_PROVIDER, pathToFileURL(provider).href].map((each) => JSON.stringify(each));
  const hook = `export const resolve = (name, context, next) => next(name === ${name} ? ${url} : name, context);`;
  const preload = asModule(`import { register } from "node:module"; register(${JSON.stringify(asModule(hook))});`);
  return {
    name: "v8",
    args: ["--coverage.provider=custom", `--coverage.customProviderModule=${provider}`],
    env: { NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --import=${preload}` },
  };
}

function factsOf(files: readonly FileResult[], job: Job, scratch: string): TestFacts {
  const failures = files.flatMap(({ name, status, message, assertionResults }): TestFailure[] => {
    const file = pathFrom(job.root, name);
    const failed = assertionResults.filter((test) => test.status === "failed");
    if (status !== "failed" || failed.length > 0)
      return failed.map(({ fullName }) => ({ file, name: fullName.trim() }));
    return [{ file, name: `the file itself (${errorLines(message ?? "", scratch)})` }];
  });
  const statuses = files.flatMap((file) => file.assertionResults.map(({ status }) => status));
  const passed = statuses.filter((status) => status === "passed").length;
  return { passed, skipped: statuses.filter((status) => status !== "passed" && status !== "failed").length, failures };
}

export const vitest: Runner = {
  isUsed: ({ script, dependencies, testImports }) =>
    /\bvitest\b/.test(script) || testImports.includes("vitest") || (script === "" && dependencies.includes("vitest")),
  configFiles: ["{vitest,vite}.{config,workspace}.{js,mjs,cjs,ts,mts,cts,json}"],
  manifestKeys: [],
  takesNodeArgs: false,

  async runTests(job, { coverage, seconds, scratch }) {
    const { folder, version } = vitestOf(job);
    const provider = coverage ? await coverageProvider(job) : undefined;
    const [results, report] = [join(scratch, "results.json"), join(scratch, "coverage", "coverage-final.json")];
    const measuring = provider && [
      "--coverage.enabled",
      ...provider.args,
      "--coverage.reporter=json",
      `--coverage.reportsDirectory=${join(scratch, "coverage")}`,
      `--coverage.include=${literalGlob(pathFrom(job.home, job.source))}`,
      "--coverage.thresholds.autoUpdate=false",
    ];

    async function run(
      excluded: readonly string[],
    ): Promise<{ code: number | null; log: string; files: FileResult[] }> {
      const finished = await runProcess({
        name: "vitest",
        program: process.execPath,
        args: [
          join(folder, "vitest.mjs"),
          "run",
          ...job.tests.map((test) => pathFrom(job.home, test)),
          ...excluded.map((file) => `--exclude=${literalGlob(pathFrom(job.home, file))}`),
          "--reporter=json",
          "--reporter=dot",
          `--outputFile.json=${results}`,
          ...(measuring ?? ["--coverage.enabled=false"]),
        ],
        cwd: job.home,
        env: { ...toolEnvironment(), ...provider?.env },
        seconds,
      });
      if (!isFile(results)) throw new CallError(`vitest failed: ${errorLines(finished.log, scratch)}`);
      const files: FileResult[] = JSON.parse(readFileSync(results, "utf8")).testResults;
      // vitest runs every file whose path contains an argument, and only the pair's own tests may count.
      const others = files.map(({ name }) => resolve(name)).filter((file) => !job.tests.includes(file));
      if (others.length === 0) return { ...finished, files };
      if (excluded.length > 0) throw new CallError("vitest ran other tests than the pair's, though they were excluded");
      return run(others);
    }

    const { code, log, files } = await run([]);
    const unrun = job.tests.find((test) => !files.some(({ name }) => resolve(name) === test));
    if (unrun) {
      const thrown = /^\w*Error\b.*/m.exec(log)?.[0];
      const why = thrown ? errorLines(thrown, scratch) : 'check "include" in its configuration';
      throw new CallError(`vitest did not run ${pathFrom(job.root, unrun)}: ${why}`);
    }
    const result = factsOf(files, job, scratch);
    if (code !== 0 && result.failures.length === 0) {
      const file = pathFrom(job.root, job.tests[0] as string);
      if (/Unhandled Errors/.test(log)) result.failures.push({ file, name: "an unhandled error outside any test" });
      // The project's own coverage thresholds are not meant for one file.
      else if (!/threshold|exceed/.test(log)) throw new CallError(`vitest failed: ${errorLines(log, scratch)}`);
    }
    if (provider && result.failures.length === 0 && isFile(report)) {
      result.coverage = [...readIstanbul(readFileSync(report, "utf8"))].find(
        ([path]) => resolve(path) === job.source,
      )?.[1];
    }
    return { result, provenance: `vitest ${version}${provider ? ` ${provider.name}` : ""}` };
  },

  stryker(job) {
    const { version } = vitestOf(job);
    if (Number.parseInt(version, 10) < 2)
      throw new CallError('Stryker needs vitest 2 or later. Upgrade it, or set "mutation": false');
    // Before 10.1, Stryker runs no test inside a `describe` of vitest 5, and reports survivors.
    const needsTen = Number.parseInt(version, 10) >= 5;
    return {
      plugin: "@stryker-mutator/vitest-runner",
      version: needsTen ? "10.1.1" : "9.6.1",
      peers: [`vitest@${version}`],
      fits: (stryker) => !needsTen || !/^(?:\d|10\.0)\./.test(stryker),
      config: {
        testRunner: "vitest",
        vitest: { related: false },
        // Stryker's own `testFiles` option makes mutants in top-level code survive falsely.
        ignorePatterns: ["**/*.{test,spec}.{js,mjs,cjs,jsx,ts,mts,cts,tsx}"],
      },
    };
  },
};
