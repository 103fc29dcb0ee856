// Writes a configuration for running Stryker by itself. It sets nothing that would change a pair's figures under
// `--stryker-config`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isTestName } from "../../analysis/javascript/test-code.js";
import { oneOf, reject } from "../../core/basics/validate.js";
import { onDisk } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { installedPackage } from "../../host/typescript/resolve.js";
import { JAVASCRIPT_RUNNERS } from "../../tools/javascript/runners/names.js";
import { detectRunner, runnerOf } from "../../tools/javascript/runners/runners.js";
import { STRYKER_CONFIG } from "../../tools/javascript/stryker/config.js";
import { leastStryker, pluginFits } from "../../tools/javascript/stryker/plugins.js";
import { USUAL_STRYKER } from "../../tools/javascript/stryker/version.js";
import { testScript } from "../../tools/javascript/test-script.js";
import type { RunnerChoice } from "../../tools/job.js";
import { ALL_RUNNERS } from "../../tools/runner-names.js";
import { describeRunner } from "../../tools/toolchains.js";

const FILE = "stryker.conf.json";
const NO_TESTS = ["!**/*.{test,spec}.*", "!**/__tests__/**"];

/** Words of a test script that change neither which tests run nor how they load. */
const HARMLESS = /^(?:run|--run|--ci|--coverage|--verbose|--silent|--runInBand|--passWithNoTests)$/;

/** A plugin does not read the test script, so a script with settings of its own is run as it is. */
function testRunnerOf(folder: string, choice: RunnerChoice): { testRunner: string; commandRunner?: object } {
  const script = testScript(folder).trim();
  const runner = runnerOf(choice);
  const isScripted = runner.isUsed({ script, testImports: [] });
  const [program, ...words] = script.split(/\s+/);
  const isPlain = !isScripted || (program === runner.package && words.every((word) => HARMLESS.test(word)));
  const version = installedPackage(runner.package, folder)?.version;
  const fits = typeof choice === "string" && pluginFits(choice, version);
  if (fits && isPlain) return { testRunner: runner.package };
  const bare = runner.plainCommand ?? `npx ${runner.package}`;
  return { testRunner: "command", commandRunner: { command: isScripted ? "npm test" : bare } };
}

/** Writes the configuration, and gives the lines to print. */
export function writeStrykerConfig(
  folder: string,
  named: string | undefined,
  patterns: string[] | undefined,
): string[] {
  const isNamed = (name: string): boolean => name === named;
  if (ALL_RUNNERS.some(isNamed) && !JAVASCRIPT_RUNNERS.some(isNamed))
    reject("--test-runner", `cannot be ${named}: ${FILE} is for JavaScript and TypeScript.`);
  // Stryker would prefer the new file to one of another name.
  const [existing] = createFiles(folder).glob([STRYKER_CONFIG]);
  if (existing) reject(existing, "is there already, and nothing was written. Edit it, or remove it first.");
  const found = named === undefined ? detectRunner(folder, []) : oneOf(JAVASCRIPT_RUNNERS)(named, "--test-runner");
  const choice = found ?? "jest";
  const matched = createFiles(folder).glob(patterns ?? []);
  const running = testRunnerOf(folder, choice);
  const config = {
    $schema: "./node_modules/@stryker-mutator/core/schema/stryker-schema.json",
    ...running,
    ...(running.commandRunner === undefined && { plugins: [`@stryker-mutator/${running.testRunner}-runner`] }),
    mutate: patterns && [...patterns, ...(matched.some(isTestName) ? NO_TESTS : [])],
    reporters: ["clear-text", "progress", "html", "json"],
  };
  const text = `${JSON.stringify(config, null, 2)}\n`;
  onDisk(`write ${FILE}`, () => writeFileSync(join(folder, FILE), text, { flag: "wx" }));
  const version = leastStryker(choice, folder) ?? USUAL_STRYKER;
  const absent = ["@stryker-mutator/core", ...(config.plugins ?? [])].filter((name) => !installedPackage(name, folder));
  const install = `npm install --save-dev ${absent.map((name) => `${name}@${version}`).join(" ")} && `;
  return [
    `Wrote ${FILE} for ${describeRunner(choice)}${running.commandRunner ? ", with Stryker's command runner" : ""}.`,
    ...(found ? [] : ["No test runner was detected, so jest is assumed. --test-runner names another."]),
    ...(patterns && matched.length === 0 ? ['Check "mutate" in it: no file seems to match.'] : []),
    `With replaygate: replaygate evaluate --mutation --stryker-config ${FILE} ...`,
    `By itself: ${absent.length > 0 ? install : ""}npx stryker run`,
  ];
}
