import { basename, join } from "node:path";
import { CallError } from "../../../core/basics/errors.js";
import { errorLines } from "../../../host/processes/process.js";
import { type Job, literalGlob } from "../../job.js";
import { commandWith, pickFlags, testScript, valuesOf } from "../test-script.js";
import { packageOf, type Runner, runTool } from "./runner.js";
import { checkAllRan, factsOf, readResults, sourceCoverage } from "./test-results.js";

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

export function settingsOf(job: Job) {
  const flags = flagsIn(testScript(job.home));
  return {
    nodeArgs: job.nodeArgs ?? flags.filter((flag) => flag === VM_MODULES),
    config: valuesOf(flags, CONFIG).at(-1),
    environment: valuesOf(flags, ENVIRONMENT).at(-1),
  };
}

export const jest: Runner = {
  package: "jest",
  isUsed: ({ script, testImports }) => commandWith(script, JEST).length > 0 || testImports.includes("@jest/globals"),
  configFiles: ["{jest,babel}.config.{js,mjs,cjs,ts,mts,cts,json}", "{.babelrc*,.swcrc}"],
  manifestKeys: ["jest", "babel"],
  flagsIn,
  filtersFiles: true,
  secondsPerMutant: 0.25,
  needsDeclaredTests: true,

  async runTests(job, { coverage, seconds, scratch }) {
    const { folder, version } = packageOf("jest", job);
    const { nodeArgs, config, environment } = settingsOf(job);
    const results = join(scratch, "results.json");
    const measuring = [
      "--coverageReporters=json",
      `--coverageDirectory=${join(scratch, "coverage")}`,
      // From `rootDir`, which need not be the package's folder.
      `--collectCoverageFrom=**/${literalGlob(basename(job.source))}`,
      // The project's own thresholds are not meant for one file.
      "--coverageThreshold={}",
    ];
    const args = [
      ...nodeArgs,
      join(folder, "bin", "jest.js"),
      ...(config === undefined ? [] : [`--config=${config}`]),
      ...(environment === undefined ? [] : [`--env=${environment}`]),
      ...["--ci", "--bail=0", "--watchman=false", "--reporters=default", "--json", `--outputFile=${results}`],
      ...[`--coverage=${coverage}`, ...(coverage ? measuring : []), "--runTestsByPath", ...job.tests],
    ];
    const finished = await runTool(job, { name: "jest", args, seconds });
    const files = /^No tests found/m.test(finished.log) ? [] : readResults(results, "jest", finished, scratch);
    checkAllRan(files, job, "jest", () => 'check "testMatch" in its configuration');
    const result = factsOf(files, job, scratch);
    if (result.failures.length === 0) {
      if (finished.code !== 0) throw new CallError(`jest failed: ${errorLines(finished.log, scratch)}`);
      result.coverage = sourceCoverage(join(scratch, "coverage", "coverage-final.json"), job);
    }
    return { result, provenance: `jest ${version}` };
  },
};
