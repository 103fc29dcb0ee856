// The type check that belongs to a package's tests, and that a run of one test file leaves out: a `tsc` in front of the
// runner in the test script, or vitest's `typecheck`. It is made once, and an error fails the test files that it concerns.
import { basename, join, resolve } from "node:path";
import { CallError } from "../../../core/basics/errors.js";
import { wordsOf } from "../../../formats/command-line.js";
import { withScratchFolder } from "../../../host/processes/cleanup.js";
import { errorLines } from "../../../host/processes/process.js";
import { quoted } from "../../../host/processes/user-command.js";
import { withOwnPrograms } from "../runners/command.js";
import { type RunJob, runTool } from "../runners/runner.js";
import { commandsBeforeTests, commandWith, testScript } from "../test-script.js";

const CHECKER = /^(?:(?:vue-)?tsc|tsgo)$/;
/** This is how `--pretty false` prints an error, in every language. */
const ERROR = /^(.+)\(\d+,\d+\): error (TS\d+):/gm;
const ENABLED = /\btypecheck["']?\s*:\s*\{[^}]*\benabled["']?\s*:(?!\s*false)/;

/** These are vitest's tests of types. */
export const isTypeTest = (file: string): boolean => /\.(?:test|spec)-d\.[cm]?[jt]sx?$/.test(file);

export interface TypeFault {
  file: string;
  code: string;
}

/** Gives the words of the commands with which a package's test script checks types first. */
export function checksInScript(home: string): string[][] {
  return commandsBeforeTests(home).flatMap((command) => {
    const words = wordsOf(command);
    const start = words.findIndex((word) => CHECKER.test(basename(word)));
    return start < 0 ? [] : [words.slice(start)];
  });
}

export const asksVitestToCheck = (home: string): boolean =>
  commandWith(testScript(home), /^--typecheck(?:\.enabled|\.only)?(?:=true)?$/, /vitest/).length > 0;

/** Gives the check that vitest makes with this text for its configuration, if it makes one. */
export function checkOfVitest(home: string, config: string): { words: string[]; skipsSources: boolean } | undefined {
  if (!ENABLED.test(config) && !asksVitestToCheck(home)) return undefined;
  const setting = (key: string): string | undefined =>
    new RegExp(String.raw`\btypecheck\b[^}]*\b${key}["']?\s*:\s*["']?([\w./-]+)`).exec(config)?.[1];
  const project = setting("tsconfig");
  return {
    words: [setting("checker") ?? "tsc", ...(project ? ["-p", project] : [])],
    skipsSources: setting("ignoreSourceErrors") === "true",
  };
}

/** Runs a check. It writes nothing into the project, unless it is a build of several projects, which need each other's output. */
export function typeFaults(job: RunJob, words: readonly string[], seconds: number): Promise<TypeFault[]> {
  return withScratchFolder(async (scratch) => {
    const isBuild = words.includes("-b") || words.includes("--build");
    const dry = [
      "--noEmit",
      "--emitDeclarationOnly",
      "false",
      "--incremental",
      "--tsBuildInfoFile",
      join(scratch, "info"),
    ];
    const program = [...words, ...(isBuild ? [] : dry), "--pretty", "false"].map(quoted).join(" ");
    const name = `the type check (${words.join(" ")})`;
    const { code, log } = await runTool(job, {
      name,
      program,
      args: [],
      shell: true,
      env: withOwnPrograms(job),
      seconds,
    });
    const faults = Array.from(log.matchAll(ERROR), ([, path = "", code = ""]) => ({
      file: resolve(job.home, path),
      code,
    }));
    // After an error in its settings, it has not checked the code.
    if (code !== 0 && faults.every(({ file }) => file.endsWith(".json")))
      throw new CallError(`${name} failed: ${errorLines(log, scratch)}`);
    return faults;
  });
}
