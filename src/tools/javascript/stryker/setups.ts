// How each test runner runs mutants: in a process that holds Stryker's plugin for it, or else as a command.
import { mkdtempSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { memoize } from "../../../core/basics/memo.js";
import { shellWord } from "../../../core/basics/text.js";
import { pathFrom } from "../../../host/disk.js";
import { installedPackage } from "../../../host/typescript/resolve.js";
import { globFor, type Job, type Limits, type RunnerChoice, TESTS } from "../../job.js";
import { withOwnPrograms } from "../runners/command.js";
import * as jasmine from "../runners/jasmine.js";
import { settingsOf, usesReactScripts } from "../runners/jest.js";
import * as mocha from "../runners/mocha.js";
import { nodeArgs } from "../runners/node-test.js";
import { packageOf } from "../runners/runner.js";
import { runReporting } from "../runners/test-events.js";
import * as vitest from "../runners/vitest.js";
import { testScript, valuesOf } from "../test-script.js";
import { type Config, overlay } from "./config.js";
import type { Stryker, Wanted } from "./find.js";
import { pluginSlots } from "./plugin-runs.js";
import { leastStryker, pluginFits } from "./plugins.js";
import { commandSlots, nodeTestSlots, type Stage } from "./process-runs.js";
import PROBE from "./scripts/jasmine-probe.cjs?raw";
import { filesIn, type Slot } from "./test-runs.js";

export interface Setup extends Wanted {
  /** Stryker's name for the runner. It ends the provenance, by which baselines compare. */
  name: string;
  env?: NodeJS.ProcessEnv;
  /** Patterns for files that stay out of the copy unless they are needed. */
  ignorePatterns?: string[];
  /** A further slot costs about as much as so many runs of a test file. */
  runsPerSlot: number;
  slots(stryker: Stryker, own: Config): (stage: Stage) => Slot;
}

/** Narrows a job to a test file, or to a group of them. */
const alone = (job: Job, file: string): Job => ({ ...job, tests: filesIn(file) });

const asCommand = (lineFor: (file: string, bails: boolean) => string): Setup => ({
  name: "command",
  runsPerSlot: 1,
  slots: () => commandSlots(lineFor),
});

const withNode = (argsFor: (file: string, bails: boolean) => string[]): Setup =>
  asCommand((file, bails) => [process.execPath, ...argsFor(file, bails)].map(shellWord).join(" "));

function withPlugin(name: string, flags: readonly string[] | undefined, sectionFor: (file: string) => Config): Setup {
  const loadsOnce = name === "mocha" || name === "jasmine";
  return {
    name,
    plugin: `@stryker-mutator/${name}-runner`,
    runsPerSlot: loadsOnce ? 24 : 8,
    slots(stryker, own) {
      const { jest = {}, vitest = {}, mochaOptions = {} } = own;
      return pluginSlots({
        core: stryker.folder,
        plugin: stryker.plugin(),
        nodeArgs: flags?.length ? flags : (own.testRunnerNodeArgs ?? []),
        optionsFor: (file) => overlay({ testRunner: name, jest, vitest, mochaOptions }, sectionFor(file)),
        loadsOnce,
        mostRuns: own.maxTestRunnerReuse ?? 0,
      });
    },
  };
}

/**
 * Stryker looks for jest's own environment from the project, and pnpm keeps it beside jest's other parts. It looks for
 * react-scripts from its own folder, which may be in the cache.
 */
function environmentPath(job: Job): NodeJS.ProcessEnv {
  const isHidden = !installedPackage("jest-environment-node", job.home);
  const cli = isHidden ? installedPackage("jest-cli", packageOf("jest", job).folder) : undefined;
  const sought = usesReactScripts(job.home)
    ? packageOf("react-scripts", job)
    : cli && installedPackage("jest-config", cli.folder);
  if (!sought) return {};
  const given = job.env.NODE_PATH ?? process.env.NODE_PATH;
  return { NODE_PATH: [...(given ? [given] : []), dirname(sought.folder)].join(delimiter) };
}

function forJest(job: Job): Setup {
  const { nodeArgs: flags, config: configFile, environment: testEnvironment } = settingsOf(job);
  const preset = usesReactScripts(job.home) && { projectType: "create-react-app" };
  const section = { jest: { ...preset, configFile, enableFindRelatedTests: false, config: { testEnvironment } } };
  return { ...withPlugin("jest", flags, () => section), env: environmentPath(job) };
}

function forVitest(job: Job): Setup {
  if (pluginFits("vitest", packageOf("vitest", job).version)) {
    const section = { vitest: { related: false, configFile: vitest.configOf(job) } };
    const least = leastStryker("vitest", job.home);
    return { ...withPlugin("vitest", job.nodeArgs, () => section), borrows: "vitest", least };
  }
  // vitest also runs the files whose path contains that of the test.
  const twins = (file: string): string[] =>
    job.tests.filter((other) => other !== file && other.includes(pathFrom(job.home, file)));
  const command = withNode((file) => [
    ...vitest.commandOf(alone(job, file)),
    ...twins(file).map((other) => `--exclude=${globFor(job, other)}`),
    ...["--coverage.enabled=false", "--reporter=tap-flat"],
  ]);
  return { ...command, ignorePatterns: job.tests.map((test) => `**/*${pathFrom(job.home, test)}*`) };
}

function forMocha(job: Job, { scratch }: Limits): Setup {
  const flags = mocha.mocha.flagsIn(testScript(job.home));
  const values = (name: RegExp): string[] | undefined =>
    valuesOf(flags, name).length > 0 ? valuesOf(flags, name) : undefined;
  const needsNode = job.nodeArgs || values(/^(?:--import|--loader|--node-option|-n)$/);
  // Stryker's plugin loads mocha into its own process. It knows neither mocha 12 nor flags that are meant for Node.
  if (!pluginFits("mocha", packageOf("mocha", job).version) || needsNode) {
    const commandFor = memoize((file: string) => [
      ...mocha.commandOf(alone(job, file)),
      mocha.narrowing(alone(job, file), mkdtempSync(join(scratch, "mocha-"))),
    ]);
    return withNode((file, bails) => [...commandFor(file), "--reporter", "tap", bails ? "--bail" : "--no-bail"]);
  }
  const mochaOptions = (file: string): Config => ({
    spec: [...(mocha.mocha.companions?.(alone(job, file)) ?? []), ...filesIn(file)].map((each) => globFor(job, each)),
    require: values(/^(?:--require|-r)$/),
    file: values(/^--file$/),
    ui: values(/^(?:--ui|-u)$/)?.at(-1),
    config: values(/^--config$/)?.at(-1),
  });
  const sectionFor = memoize((file: string) => ({ mochaOptions: mochaOptions(file) }));
  return { ...withPlugin("mocha", undefined, sectionFor), borrows: "mocha" };
}

/** Stryker's plugin hears of results through a reporter that it adds before any file loads. No test is run here. */
async function keepsReporters(job: Job, limits: Limits): Promise<boolean> {
  const args = (file: string): string[] => [
    ...jasmine.commandOf(job, limits.scratch),
    "--filter=(?!)",
    `--reporter=${file}`,
  ];
  return (await runReporting(job, { name: "jasmine", reporter: PROBE, args }, limits)).events !== undefined;
}

async function forJasmine(job: Job, limits: Limits): Promise<Setup> {
  const { version } = packageOf("jasmine", job);
  const folderFor = memoize((_file: string) => mkdtempSync(join(limits.scratch, "jasmine-")));
  if (pluginFits("jasmine", version) && (await keepsReporters(job, limits))) {
    const sectionFor = memoize((file: string) => ({
      jasmineConfigFile: jasmine.writeConfig(alone(job, file), folderFor(file)),
    }));
    return { ...withPlugin("jasmine", jasmine.nodeArgsOf(job), sectionFor), newestTen: "10.0.0", borrows: "jasmine" };
  }
  // Older versions spell the flag differently, or refuse it.
  const failFast = Number.parseInt(version, 10) < 4 ? [] : ["--fail-fast"];
  const commandFor = memoize((file: string) => jasmine.commandOf(alone(job, file), folderFor(file)));
  return withNode((file, bails) => [...commandFor(file), ...(bails ? failFast : [])]);
}

/** The tap plugin is not loaded, but still decides which Stryker records, so that scores stay comparable. */
const forNode = (job: Job): Setup => ({
  name: "tap",
  plugin: "@stryker-mutator/tap-runner",
  newestTen: "10.0.0",
  runsPerSlot: 1,
  slots: () => nodeTestSlots(nodeArgs(job)),
});

const SETUPS = { jest: forJest, vitest: forVitest, mocha: forMocha, jasmine: forJasmine, node: forNode };

/** The others load each test file apart anyway, so several in one run would save little. */
export const takesGroups = (runner: RunnerChoice): boolean => runner === "mocha" || runner === "jasmine";

export async function setupFor(runner: RunnerChoice, job: Job, limits: Limits): Promise<Setup> {
  if (typeof runner === "string") {
    // The mutants of untested code are only listed, and its package may have no runner.
    const isAbsent = runner !== "node" && job.tests.length === 0 && !installedPackage(runner, job.home);
    return isAbsent ? withPlugin(runner, undefined, () => ({})) : SETUPS[runner as keyof typeof SETUPS](job, limits);
  }
  const lineFor = (file: string): string => runner.command.replaceAll(TESTS, () => shellWord(pathFrom(job.home, file)));
  return { ...asCommand(lineFor), env: withOwnPrograms(job) };
}
