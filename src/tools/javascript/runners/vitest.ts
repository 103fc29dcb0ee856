import { realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CallError } from "../../../core/basics/errors.js";
import { pathFrom } from "../../../host/disk.js";
import { errorLines, type Finished } from "../../../host/processes/process.js";
import { installedPackage } from "../../../host/typescript/resolve.js";
import { globFor, type Job } from "../../job.js";
import { cachedPackages } from "../../tool-cache.js";
import { commandWith, pickFlags, testScript, valuesOf } from "../test-script.js";
import { packageOf, type Runner, runTool } from "./runner.js";
import REGISTER_HOOKS from "./scripts/register-hooks.mjs?raw";
import HOOKS from "./scripts/vitest-hooks.mjs?raw";
import { checkAllRan, type FileResult, factsOf, readResults, sourceCoverage, strangersIn } from "./test-results.js";

const V8_PROVIDER = "@vitest/coverage-v8";
const VITEST = /(?:^|\/)vitest(?:\.mjs)?$/;
const CONFIG = /^(?:--config|-c)$/;
/** The project's own coverage thresholds are not meant for one file. */
const MISSED_THRESHOLD = /^ERROR: (?:Coverage for|Uncovered) \w+ \(.* threshold \(/m;

const flagsIn = (script: string): string[] => pickFlags(commandWith(script, VITEST), CONFIG);
export const configOf = (job: Job): string | undefined => valuesOf(flagsIn(testScript(job.home)), CONFIG).at(-1);

const asModule = (code: string): string => `data:text/javascript,${encodeURIComponent(code)}`;

/** The project's own coverage provider, or else the V8 one for its version of vitest, from the cache. */
async function coverageProvider(job: Job): Promise<{ name: string; args: string[]; env?: NodeJS.ProcessEnv }> {
  const own = ["v8", "istanbul"].find((name) => installedPackage(`@vitest/coverage-${name}`, job.home));
  if (own) return { name: own, args: [`--coverage.provider=${own}`] };
  const { version, folder } = packageOf("vitest", job);
  const cache = realpathSync(await cachedPackages([`${V8_PROVIDER}@${version}`], job.tools));
  const provider = join(cache, "node_modules", V8_PROVIDER, "dist/index.js");
  const urlOf = (path: string): string => pathToFileURL(path).href;
  const parameters = new URLSearchParams({
    hooks: asModule(HOOKS),
    name: V8_PROVIDER,
    provider: urlOf(provider),
    cache: urlOf(cache),
    vitest: urlOf(join(folder, "package.json")),
  });
  const preload = `${asModule(REGISTER_HOOKS)}#${parameters}`;
  return {
    name: "v8",
    args: ["--coverage.provider=custom", `--coverage.customProviderModule=${provider}`],
    env: { NODE_OPTIONS: `${job.env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? ""} --import=${preload}` },
  };
}

/** With paths from the package's folder, so that it also runs in Stryker's copy. */
export const commandOf = (job: Job): string[] => [
  ...(job.nodeArgs ?? []),
  join(packageOf("vitest", job).folder, "vitest.mjs"),
  "run",
  ...flagsIn(testScript(job.home)),
  ...job.tests.map((test) => pathFrom(job.home, test)),
];

export const vitest: Runner = {
  package: "vitest",
  isUsed: ({ script, testImports }) => commandWith(script, VITEST).length > 0 || testImports.includes("vitest"),
  configFiles: ["{vitest,vite}.{config,workspace}.{js,mjs,cjs,ts,mts,cts,json}"],
  manifestKeys: [],
  flagsIn,
  filtersFiles: true,
  secondsPerMutant: 0.25,
  needsDeclaredTests: true,

  async runTests(job, { coverage, seconds, scratch }) {
    const { version } = packageOf("vitest", job);
    const provider = coverage ? await coverageProvider(job) : undefined;
    const [results, report] = [join(scratch, "results.json"), join(scratch, "coverage", "coverage-final.json")];
    const measuring = provider !== undefined && [
      "--coverage.enabled",
      ...provider.args,
      "--coverage.reporter=json",
      `--coverage.reportsDirectory=${join(scratch, "coverage")}`,
      `--coverage.include=${globFor(job, job.source)}`,
      "--coverage.thresholds.autoUpdate=false",
    ];

    async function run(excluded: readonly string[], flags = measuring): Promise<Finished & { files: FileResult[] }> {
      const args = [
        ...commandOf(job),
        ...excluded.map((file) => `--exclude=${globFor(job, file)}`),
        ...["--reporter=json", "--reporter=dot", `--outputFile.json=${results}`],
        ...(flags || ["--coverage.enabled=false"]),
      ];
      const finished = await runTool(job, { name: "vitest", args, env: provider?.env, seconds });
      const files = readResults(results, "vitest", finished, scratch);
      // vitest runs every file whose path contains an argument, and only the pair's own tests may count.
      const others = strangersIn(files, job);
      if (others.length === 0) return { ...finished, files };
      if (excluded.length > 0) throw new CallError("vitest ran other tests than the pair's, though they were excluded");
      return run(others, flags);
    }

    const first = await run([]);
    // A missed threshold explains the exit code, and could hide a second reason for it. A run with no coverage cannot.
    const measured = sourceCoverage(report, job);
    const { code, log, files } = first.code !== 0 && MISSED_THRESHOLD.test(first.log) ? await run([], false) : first;
    checkAllRan(files, job, "vitest", () => {
      const thrown = /^\w*Error\b.*/m.exec(log)?.[0];
      return thrown ? errorLines(thrown, scratch) : 'check "include" in its configuration';
    });
    const result = factsOf(files, job, scratch);
    if (code !== 0 && result.failures.length === 0) {
      const file = pathFrom(job.root, job.tests[0] as string);
      if (/Unhandled Errors/.test(log)) result.failures.push({ file, name: "an unhandled error outside any test" });
      else throw new CallError(`vitest failed: ${errorLines(log, scratch)}`);
    }
    if (result.failures.length === 0) result.coverage = measured;
    return { result, provenance: `vitest ${version}${provider ? ` ${provider.name}` : ""}` };
  },
};
