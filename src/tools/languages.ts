import { dotnet } from "./dotnet/language.js";
import { javascript } from "./javascript/language.js";
import { TESTS } from "./job.js";
import type { Language, Project, RunnerChoice, Toolchain } from "./language.js";
import { python } from "./python/language.js";
import { ALL_RUNNERS } from "./runner-names.js";

/** With `"pairs": "auto"` and no runner, a suite is for the first of these that has pairs. */
const LANGUAGES: readonly Language[] = [javascript, python, dotnet];

export const HOW_TO_CHOOSE = `Set "runner" to ${ALL_RUNNERS.join(", ")} or { "command": "PROGRAM ${TESTS}" }.`;

export const describeRunner = (choice: RunnerChoice): string =>
  typeof choice === "string" ? choice : `the command "${choice.command}"`;

/** A command, and a file of no known language, go with JavaScript. */
export const languageOfRunner = (choice: RunnerChoice): Language =>
  LANGUAGES.find(({ runners }) => runners.some((name) => name === choice)) ?? javascript;

export const languageOfFile = (path: string): Language => LANGUAGES.find(({ owns }) => owns(path)) ?? javascript;

export interface Toolchains {
  all: readonly Toolchain[];
  ofRunner(choice: RunnerChoice): Toolchain;
  ofFile(path: string): Toolchain;
}

/** For a command that runs another language's tests: only that language knows which files they depend on. */
export const tracedAlsoBy = (running: Toolchain, own: Toolchain): Toolchain => ({
  ...running,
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

export function openToolchains(project: Project): Toolchains {
  const all = LANGUAGES.map((language) => language.open(project));
  const opened = (language: Language): Toolchain => all[LANGUAGES.indexOf(language)] as Toolchain;
  return {
    all,
    ofRunner: (choice) => opened(languageOfRunner(choice)),
    ofFile: (path) => opened(languageOfFile(path)),
  };
}
