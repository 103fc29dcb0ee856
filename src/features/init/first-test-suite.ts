// Drafts the test suite that `init` writes, and the remarks that it prints about it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { languageOf } from "../../analysis/languages.js";
import { count, groupBy } from "../../core/basics/text.js";
import { isFile, pathFrom } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { gatedShareNotes } from "../../suites/pair/gated-share.js";
import { findSuiteFiles, type SuitePair } from "../../suites/pair/suite-files.js";
import { STRYKER_CONFIG } from "../../tools/javascript/stryker/config.js";
import { ownStryker } from "../../tools/javascript/stryker/find.js";
import { leastStryker } from "../../tools/javascript/stryker/plugins.js";
import { STRYKER_TEN, USUAL_STRYKER } from "../../tools/javascript/stryker/version.js";
import { roughly, SECONDS_PER_TEST_FILE } from "../../tools/record-duration.js";
import type { Survey } from "../../tools/survey.js";
import type { DotnetKeys } from "../../tools/toolchain.js";
import {
  describeRunner,
  HOW_TO_CHOOSE,
  languageOfRunner,
  openToolchains,
  type Toolchains,
} from "../../tools/toolchains.js";

const SCHEMA = "./node_modules/replaygate/docs/suite.schema.json";
const LONG_SECONDS = 600;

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

function timeRemarks(root: string, pairs: readonly SuitePair[], testFiles: number): string[] {
  const seconds = pairs
    // Where tests are paired by name, a source that has none is not measured.
    .filter(({ tests, toolchain }) => toolchain.byFunction !== undefined || tests.length > 0)
    .map(({ source, tests, runner, toolchain }) =>
      toolchain.secondsFor({ source: join(root, source), tests: tests.map((test) => join(root, test)), runner }),
    )
    .reduce((sum, each) => sum + each, testFiles * SECONDS_PER_TEST_FILE);
  const estimate = `The first record should take ${roughly(seconds)} on two cores, and more if the tests are slow.`;
  if (seconds <= LONG_SECONDS) return [estimate];
  return [
    estimate,
    "To start with the code that differs from a branch or commit, run: replaygate record --since REF",
    "To measure the rest on N machines, run on each: replaygate record --shard I/N",
  ];
}

/** Says how to gate the other languages that have tests, since `"auto"` takes only one. */
function otherLanguages(toolchains: Toolchains, { leftOut }: Survey): string[] {
  const foreign = leftOut.filter(({ as }) => as === "another language");
  const others = new Set(foreign.filter(({ path }) => languageOf(path)).map(({ path }) => toolchains.ofFile(path)));
  return [...others].flatMap((toolchain) => {
    const { sources: [source] = [], tests: [test] = [] } = toolchain.survey({ isExcluded: () => false }, undefined);
    if (!source || !test) return [];
    const file = join(toolchains.project.root, test.path);
    const runner = test.runner ?? toolchain.detectRunner(toolchain.homeOf(file), [file]);
    return runner
      ? [`To gate ${source} and its like, add a second suite with "runner": ${JSON.stringify(runner)}.`]
      : [];
  });
}

const asSentence = (note: string): string => `${note.replace(/^./, (first) => first.toUpperCase())}.`;

/** Drafts the suite. There is no `text` where there is no source, or no test that can be run. */
export function firstTestSuite(root: string, subset: Subset): { text?: string; remarks: string[] } {
  const files = createFiles(root);
  const { include, exclude, dotnet } = subset;
  const toolchains = openToolchains({ root, files, suite: { dotnet } });
  const keys = { pairs: "auto", include, exclude, runner: dotnet && "dotnet" } as const;
  const { pairs, tests = [], survey, gaps } = findSuiteFiles(keys, toolchains);
  if (pairs.length === 0 || !survey) return { remarks: gaps.map(asSentence) };

  const byRunner = [...groupBy(tests, ({ runner }) => describeRunner(runner))];
  const stryker = pairs.every(({ runner }) => languageOfRunner(runner) === "javascript") ? pinFor(pairs) : undefined;
  const suite = {
    ...(isFile(join(root, SCHEMA)) && { $schema: SCHEMA }),
    name: "unit",
    pairs: "auto",
    include,
    exclude,
    // A runner that the suite names would also be given the tests that no runner was found for.
    ...(byRunner.length === 1 && gaps.length === 0 && { runner: pairs[0]?.runner }),
    dotnet,
    mutation: stryker && { stryker },
  };
  const homes = new Set([root, ...pairs.map(({ home }) => home)]);
  const configs = files.glob([...homes].map((home) => join(pathFrom(root, home), STRYKER_CONFIG)));
  const runs = byRunner.map(
    ([runner, { length }]) => `${count(length, "test file is", "test files are")} run by ${runner}`,
  );
  const remarks = [
    ...[...gatedShareNotes(survey, (path) => readFileSync(join(root, path), "utf8")), ...gaps].map(asSentence),
    ...otherLanguages(toolchains, survey),
    `${runs.join(", and ")}. Wrong? ${HOW_TO_CHOOSE}`,
    ...(stryker
      ? [`Stryker is pinned to ${stryker}${configs.length > 0 ? `, and reads ${configs.join(", ")}` : ""}.`]
      : []),
    ...timeRemarks(root, pairs, tests.length),
  ];
  return { text: `${JSON.stringify(suite, null, 2)}\n`, remarks };
}
