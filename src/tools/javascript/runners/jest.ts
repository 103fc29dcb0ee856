import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isTypeScript } from "../../../analysis/javascript/imports.js";
import { CallError } from "../../../core/basics/errors.js";
import { isFile, upwards } from "../../../host/disk.js";
import { errorLines } from "../../../host/processes/process.js";
import { installedPackage } from "../../../host/typescript/resolve.js";
import { literalGlob } from "../../job.js";
import { commandWith, pickFlags, REACT_SCRIPTS, testScript, valuesOf } from "../test-script.js";
import { measuresOutside, packageOf, type RunJob, type Runner, runTool } from "./runner.js";
import OUTSIDE from "./scripts/jest-outside.cjs?raw";
import START from "./scripts/jest-start.cjs?raw";
import { coverageIn, factsOf, readResults, unrunIn } from "./test-results.js";

const JEST = /(?:^|\/)jest(?:\.js)?$/;
const CONFIG = /^(?:--config|-c)$/;
const ENVIRONMENT = /^--(?:env|testEnvironment)$/;
const VM_MODULES = "--experimental-vm-modules";

function flagsIn(script: string): string[] {
  const words = commandWith(script, JEST);
  return [
    ...pickFlags(words, CONFIG),
    ...pickFlags(words, ENVIRONMENT),
    ...(script.includes(VM_MODULES) ? [VM_MODULES] : []),
  ];
}

export const usesReactScripts = (home: string): boolean => commandWith(testScript(home), JEST)[0] === REACT_SCRIPTS;

const programOf = (job: RunJob): string[] =>
  usesReactScripts(job.home)
    ? [join(packageOf("react-scripts", job).folder, "scripts", "test.js"), "--watchAll=false"]
    : [join(packageOf("jest", job).folder, "bin", "jest.js")];

export function settingsOf(job: RunJob) {
  const flags = flagsIn(testScript(job.home));
  return {
    nodeArgs: job.nodeArgs ?? flags.filter((flag) => flag === VM_MODULES),
    config: valuesOf(flags, CONFIG).at(-1),
    environment: valuesOf(flags, ENVIRONMENT).at(-1),
  };
}

/** ts-jest's cache does not notice an edit to global types, or to those that lie more than two imports away. */
const mayCacheTypes = (job: RunJob): boolean =>
  [job.source ?? "", ...job.tests].some(isTypeScript) && installedPackage("ts-jest", job.home) !== undefined;

/** Gives the flags for Node and for jest with which it measures files outside its `rootDir`. */
function reachingOut(job: RunJob, sources: readonly string[], scratch: string): [string[], string[]] {
  const script = join(scratch, "jest-outside.cjs");
  writeFileSync(script, OUTSIDE);
  // No wildcard matches "..".
  const ways = upwards(job.home).map((_, depth) => "../".repeat(depth + 1));
  const globs = sources.flatMap((source) => ways.map((way) => `${way}**/${literalGlob(basename(source))}`));
  const flags = ["--runInBand", "--coverageProvider=babel", `--cacheDirectory=${join(scratch, "cache")}`];
  return [
    ["--require", script],
    [...flags, ...globs.map((glob) => `--collectCoverageFrom=${glob}`)],
  ];
}

export const jest: Runner = {
  package: "jest",
  isUsed: ({ script, testImports }) => commandWith(script, JEST).length > 0 || testImports.includes("@jest/globals"),
  configFiles: ["{jest,babel}.config.{js,mjs,cjs,ts,mts,cts,json}", "{.babelrc*,.swcrc}"],
  manifestKeys: ["jest", "babel"],
  flagsIn,
  supportGlobs: (home) => (usesReactScripts(home) ? ["src/setupTests.*"] : []),
  filtersFiles: true,
  secondsPerMutant: 0.25,
  needsDeclaredTests: true,

  describe: (job) => `jest ${packageOf("jest", job).version}`,

  async run(job, { sources, seconds, scratch }) {
    const { nodeArgs, config, environment } = settingsOf(job);
    const [results, reports] = [join(scratch, "results.json"), join(scratch, "coverage")];
    const measuring = sources && [
      ...["--coverage", "--coverageReporters=json", `--coverageDirectory=${reports}`],
      // From `rootDir`, which need not be the package's folder.
      ...sources.map((source) => `--collectCoverageFrom=**/${literalGlob(basename(source))}`),
      // The project's own thresholds are not meant for a part of its tests.
      ...["--coveragePathIgnorePatterns=/node_modules/", "--coverageThreshold={}"],
    ];
    const [forNode, forJest] = sources && measuresOutside(job, sources) ? reachingOut(job, sources, scratch) : [[], []];
    const words = [
      ...programOf(job),
      ...(config === undefined ? [] : [`--config=${config}`]),
      ...(environment === undefined ? [] : [`--env=${environment}`]),
      ...["--ci", "--bail=0", "--watchman=false", "--reporters=default", "--json", `--outputFile=${results}`],
      // jest ends a worker that a test left busy, but it runs a single file in its own process.
      "--forceExit",
      ...(measuring ?? ["--coverage=false"]),
      ...forJest,
      ...(mayCacheTypes(job) ? ["--no-cache"] : []),
      ...["--runTestsByPath", ...job.tests],
    ];
    writeFileSync(join(scratch, "jest-start.json"), JSON.stringify(words));
    writeFileSync(join(scratch, "jest-start.cjs"), START);
    const args = [...nodeArgs, ...forNode, join(scratch, "jest-start.cjs")];
    const finished = await runTool(job, { name: "jest", args, seconds });
    const isEmpty = !isFile(results) && /^No tests found/m.test(finished.log);
    const files = isEmpty ? [] : readResults(results, "jest", finished, scratch);
    const facts = factsOf(files, job, scratch);
    if (finished.code !== 0 && files.length > 0 && facts.failures.length === 0)
      throw new CallError(`jest failed: ${errorLines(finished.log, scratch)}`);
    const leftOut = { files: unrunIn(files, job), key: "testMatch" };
    return { facts, leftOut, measured: sources && { files: coverageIn(reports) } };
  },
};
