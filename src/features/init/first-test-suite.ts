// Drafts the test suite that `init` writes, and the remarks that it prints about it.
import { join } from "node:path";
import { count, shellWord } from "../../core/basics/text.js";
import { isFile, pathFrom } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { findSuiteFiles, type SuitePair } from "../../suites/pair/suite-files.js";
import { STRYKER_CONFIG } from "../../tools/javascript/stryker/config.js";
import { ownStryker } from "../../tools/javascript/stryker/find.js";
import { leastStryker } from "../../tools/javascript/stryker/plugins.js";
import { STRYKER_TEN, USUAL_STRYKER } from "../../tools/javascript/stryker/version.js";
import type { RunnerChoice } from "../../tools/job.js";
import { roughly, subsetWithin, totalOf } from "../../tools/record-duration.js";
import type { DotnetKeys } from "../../tools/toolchain.js";
import {
  describeRunner,
  HOW_TO_CHOOSE,
  languageOfRunner,
  openToolchains,
  type Toolchains,
} from "../../tools/toolchains.js";

const SCHEMA = "./node_modules/replaygate/docs/suite.schema.json";
const MOST_SHOWN = 10;
const LONG_SECONDS = 600;
const EVERY_FILE = { isIncluded: () => true, isExcluded: () => false };

export interface Subset {
  include?: string[] | undefined;
  exclude?: string[] | undefined;
  dotnet?: DotnetKeys | undefined;
}

/**
 * Chooses the version of Stryker to pin. It is the project's own where it has one, so that its lockfile and the pin
 * agree.
 */
function pinFor(pairs: readonly SuitePair[]): string {
  const wanted = pairs.map(({ home, runner }) => leastStryker(runner, home));
  if (wanted.includes(STRYKER_TEN)) return wanted.includes(undefined) ? "10" : STRYKER_TEN;
  return ownStryker(pairs[0]?.home ?? "")?.version ?? USUAL_STRYKER;
}

function timeRemarks(root: string, pairs: readonly SuitePair[]): string[] {
  const priced = pairs.map(({ source, tests, runner, toolchain }) => ({
    source,
    seconds: toolchain.secondsFor({ source: join(root, source), tests: tests.map((test) => join(root, test)), runner }),
  }));
  const estimate = `The first record should take ${roughly(totalOf(priced))} on two cores, and more if the tests are slow.`;
  const subset = totalOf(priced) > LONG_SECONDS ? subsetWithin(priced, LONG_SECONDS) : undefined;
  if (!subset) return [estimate];
  const size = `${count(subset.pairs.length, "pair")} (${roughly(totalOf(subset.pairs))})`;
  return [estimate, `To start with ${size}, run: replaygate init --include ${shellWord(subset.glob)}`];
}

/** Names the pairs in other languages, since `"auto"` takes only one language. */
function otherLanguages(toolchains: Toolchains, used: RunnerChoice): string[] {
  const { project } = toolchains;
  const others = toolchains.all.filter((toolchain) => toolchain !== toolchains.ofRunner(used));
  return others.flatMap((toolchain) => {
    const [[source, tests] = []] = toolchain.findPairs(EVERY_FILE, undefined).pairs;
    if (!source || !tests) return [];
    const files = tests.map((test) => join(project.root, test));
    const runner = toolchain.detectRunner(toolchain.homeOf(join(project.root, source)), files);
    if (runner === undefined) return [];
    return [
      `Left out: pairs in another language, such as ${source}. Give them a second suite with "runner": ${JSON.stringify(runner)}.`,
    ];
  });
}

/** Drafts the suite. There is no `text` where no test can be paired and run. */
export function firstTestSuite(root: string, subset: Subset): { text?: string; remarks: string[] } {
  const files = createFiles(root);
  const { include, exclude, dotnet } = subset;
  const toolchains = openToolchains({ root, files, suite: { dotnet } });
  const keys = { pairs: "auto", include, exclude, runner: dotnet && "dotnet" } as const;
  const { pairs, gaps } = findSuiteFiles(keys, toolchains);
  const leftOut = gaps.map((gap) => `Left out: ${gap}.`);
  if (pairs.length === 0) return { remarks: leftOut };

  const runners = [...new Set(pairs.map(({ runner }) => describeRunner(runner)))];
  const stryker = pairs.every(({ runner }) => languageOfRunner(runner) === "javascript") ? pinFor(pairs) : undefined;
  const suite = {
    ...(isFile(join(root, SCHEMA)) && { $schema: SCHEMA }),
    name: "unit",
    pairs: "auto",
    include,
    exclude,
    // A runner that the suite names would also be given the tests that no runner was found for.
    ...(runners.length === 1 && gaps.length === 0 && { runner: pairs[0]?.runner }),
    dotnet,
    mutation: stryker && { stryker },
  };
  const homes = new Set([root, ...pairs.map(({ home }) => home)]);
  const configs = files.glob([...homes].map((home) => join(pathFrom(root, home), STRYKER_CONFIG)));
  const remarks = [
    `It pairs ${count(pairs.length, "source file")} with tests:`,
    ...pairs.slice(0, MOST_SHOWN).map(({ source, tests }) => `  ${source}: ${tests.join(", ")}`),
    ...(pairs.length > MOST_SHOWN ? [`  and ${pairs.length - MOST_SHOWN} more (replaygate list shows them)`] : []),
    ...leftOut,
    ...otherLanguages(toolchains, (pairs[0] as SuitePair).runner),
    `They are run by ${runners.join(" and ")}. Wrong? ${HOW_TO_CHOOSE}`,
    ...(stryker
      ? [`Stryker is pinned to ${stryker}${configs.length > 0 ? `, and reads ${configs.join(", ")}` : ""}.`]
      : []),
    ...timeRemarks(root, pairs),
  ];
  return { text: `${JSON.stringify(suite, null, 2)}\n`, remarks };
}
