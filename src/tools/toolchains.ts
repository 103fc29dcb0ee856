// The toolchain of each language of `analysis/languages.ts`, and which of them takes a file or a runner.

import type { LanguageId } from "../analysis/language.js";
import { LANGUAGES, labelledLanguageOf } from "../analysis/languages.js";
import { memoize } from "../core/basics/memo.js";
import { openDotnet } from "./dotnet/toolchain.js";
import { openJavaScript } from "./javascript/toolchain.js";
import type { RunnerChoice } from "./job.js";
import { TESTS } from "./job.js";
import { openPython } from "./python/toolchain.js";
import { ALL_RUNNERS, RUNNER_NAMES } from "./runner-names.js";
import type { Project, Toolchain } from "./toolchain.js";

const TOOLCHAINS: Record<LanguageId, (project: Project) => Toolchain> = {
  javascript: openJavaScript,
  python: openPython,
  csharp: openDotnet,
};

export const HOW_TO_CHOOSE = `Set "runner" to ${ALL_RUNNERS.join(", ")} or { "command": "PROGRAM ${TESTS}" }.`;

export const describeRunner = (choice: RunnerChoice): string =>
  typeof choice === "string" ? choice : `the command "${choice.command}"`;

/** Finds the language of a runner. A command goes with JavaScript. */
export const languageOfRunner = (choice: RunnerChoice): LanguageId =>
  LANGUAGES.find(({ id }) => RUNNER_NAMES[id].some((name) => name === choice))?.id ?? "javascript";

/** Finds the language whose toolchain takes a source. A file of no known language goes with JavaScript. */
const languageOfSource = (path: string): LanguageId => labelledLanguageOf(path)?.language.id ?? "javascript";

/** Says whether all of a pair's tests are written in the language whose toolchain takes its source. */
export const hasRunnableTests = ({ source, tests }: { source: string; tests: readonly string[] }): boolean =>
  tests.every((test) => labelledLanguageOf(test)?.language.id === languageOfSource(source));

export type Toolchains = ReturnType<typeof openToolchains>;

/** Adds a source's own tracer to the toolchain of a command, since only that language knows what its tests load. */
export const tracedAlsoBy = (running: Toolchain, own: Toolchain): Toolchain => ({
  ...running,
  byFunction: undefined,
  trace(job, tracing) {
    const [ours, theirs] = [own.trace(job, tracing).tracer, running.trace(job, tracing).tracer];
    function rehash(name: string): string {
      const hash = ours.rehash(name);
      return hash === "unknown" ? theirs.rehash(name) : hash;
    }
    const files = (): string[] => [...new Set([...theirs.files(), ...ours.files()])];
    return { tracer: { rehash, files, trace: () => ({ ...theirs.trace(), ...ours.trace() }) } };
  },
});

export function openToolchains(project: Project) {
  const opened = memoize((id: LanguageId) => TOOLCHAINS[id](project));
  return {
    project,
    /** With `"pairs": "auto"` and no runner, a suite is for the first of these that has pairs. */
    all: LANGUAGES.map(({ id }) => opened(id)),
    ofRunner: (choice: RunnerChoice) => opened(languageOfRunner(choice)),
    ofFile: (path: string) => opened(languageOfSource(path)),
  };
}
