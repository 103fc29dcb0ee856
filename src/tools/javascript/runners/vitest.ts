import { readFileSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { CallError } from "../../../core/basics/errors.js";
import { pathFrom, walk, writeWithFolders } from "../../../host/disk.js";
import { errorLines, type Finished } from "../../../host/processes/process.js";
import { installedPackage } from "../../../host/typescript/resolve.js";
import { globFor, literalGlob } from "../../job.js";
import { cachedPackages } from "../../tool-cache.js";
import { commandWith, pickFlags, testScript, valuesOf } from "../test-script.js";
import { measuresOutside, packageOf, type RunJob, type Runner, runTool } from "./runner.js";
import REGISTER_HOOKS from "./scripts/register-hooks.mjs?raw";
import FLUSH from "./scripts/vitest-flush.mjs?raw";
import HOOKS from "./scripts/vitest-hooks.mjs?raw";
import { coverageIn, type FileResult, factsOf, readResults, strangersIn, unrunIn } from "./test-results.js";

const V8_PROVIDER = "@vitest/coverage-v8";
const VITEST = /(?:^|\/)vitest(?:\.mjs)?$/;
const CONFIG = /^(?:--config|-c)$/;
/** The project's own coverage thresholds are not meant for a part of its tests. */
const MISSED_THRESHOLD = /^ERROR: (?:Coverage for|Uncovered) \w+ \(.* threshold \(/m;

const flagsIn = (script: string): string[] => pickFlags(commandWith(script, VITEST), CONFIG);
export const configOf = (job: RunJob): string | undefined => valuesOf(flagsIn(testScript(job.home)), CONFIG).at(-1);

const asModule = (code: string): string => `data:text/javascript,${encodeURIComponent(code)}`;

function namesIstanbul(job: RunJob): boolean {
  const configs = walk(job.home, () => false).filter((name) => /^vite(?:st)?\.config\./.test(name));
  return configs.some((name) => /provider["']?:\s*["']istanbul/.test(readFileSync(join(job.home, name), "utf8")));
}

/** Gives the flags that make vitest's workers tell the watcher what ran. vitest kills them, so they never exit. */
function flushing(scratch: string): string[] {
  // vitest leaves a file in node_modules to Node's own loader.
  const file = join(scratch, "node_modules", "vitest-flush.mjs");
  writeWithFolders(file, FLUSH);
  return ["--coverage.enabled", "--coverage.provider=custom", `--coverage.customProviderModule=${file}`];
}

/** The project's own coverage provider, or else the V8 one for its version of vitest, from the cache. */
async function coverageProvider(job: RunJob): Promise<{ name: string; args: string[]; env?: NodeJS.ProcessEnv }> {
  const names = namesIstanbul(job) ? ["istanbul", "v8"] : ["v8", "istanbul"];
  const own = names.find((name) => installedPackage(`@vitest/coverage-${name}`, job.home));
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
export const commandOf = (job: RunJob): string[] => [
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

  describe: (job) => `vitest ${packageOf("vitest", job).version}`,

  async run(job, { sources, watcher, seconds, scratch }) {
    const provider = sources && (await coverageProvider(job));
    const [results, reports] = [join(scratch, "results.json"), join(scratch, "coverage")];
    const isOutside = measuresOutside(job, sources);
    const measuring = provider && [
      ...["--coverage.enabled", ...provider.args, "--coverage.reporter=json", "--coverage.reportOnFailure"],
      // With `allowExternal`, the patterns are matched against absolute paths.
      ...(isOutside ? ["--coverage.allowExternal"] : []),
      ...sources.map(
        (source) => `--coverage.include=${isOutside ? literalGlob(source.replaceAll(sep, "/")) : globFor(job, source)}`,
      ),
      ...["--coverage.exclude=**/node_modules/**", "--coverage.thresholds.autoUpdate=false"],
      ...["lines", "branches", "functions", "statements"].map((key) => `--coverage.thresholds.${key}=0`),
    ];
    const plain = watcher ? flushing(scratch) : ["--coverage.enabled=false"];

    async function start(excluded: readonly string[], flags: string[]): Promise<Finished & { files: FileResult[] }> {
      const args = [
        ...commandOf(job),
        ...excluded.map((file) => `--exclude=${globFor(job, file)}`),
        ...["--bail=0", "--reporter=json", "--reporter=dot", `--outputFile.json=${results}`],
        ...[...flags, `--coverage.reportsDirectory=${reports}`],
      ];
      const finished = await runTool(job, { name: "vitest", args, env: provider?.env, seconds });
      const files = readResults(results, "vitest", finished, scratch);
      // vitest runs every file whose path contains an argument, and only the job's own tests may count.
      const others = strangersIn(files, job);
      if (others.length === 0) return { ...finished, files };
      if (excluded.length > 0)
        throw new CallError("vitest ran other tests than it was given, though they were excluded");
      watcher?.forget();
      return start(others, flags);
    }

    const first = await start([], measuring ?? plain);
    const measured = provider && { files: coverageIn(reports), tool: provider.name };
    // A missed threshold explains the exit code, and could hide a second reason for it. A run with no coverage cannot.
    const { code, log, files } = first.code !== 0 && MISSED_THRESHOLD.test(first.log) ? await start([], plain) : first;
    const leftOut = { files: unrunIn(files, job), key: "include" };
    const thrown = leftOut.files.length > 0 && /^\w*Error\b.*/m.exec(log)?.[0];
    const facts = factsOf(files, job, scratch);
    if (thrown && facts.failures.length === 0) {
      const unrun = pathFrom(job.root, leftOut.files[0] as string);
      throw new CallError(`vitest did not run ${unrun}: ${errorLines(thrown, scratch)}`);
    }
    if (code !== 0 && files.length > 0 && facts.failures.length === 0) {
      const file = pathFrom(job.root, job.tests[0] as string);
      if (/Unhandled Errors/.test(log)) facts.failures.push({ file, name: "an unhandled error outside any test" });
      else throw new CallError(`vitest failed: ${errorLines(log, scratch)}`);
    }
    return { facts, leftOut, measured };
  },
};
