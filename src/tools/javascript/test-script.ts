// What a package's test script tells its runner.
import { join } from "node:path";
import { pathGlob } from "../../core/basics/glob.js";
import { isRecord } from "../../core/basics/json.js";
import { wordsOf } from "../../formats/command-line.js";
import { readConfig } from "../../host/disk.js";
import type { Runner } from "./runners/runner.js";

export const commandsOf = (script: string): string[] => script.split(/&&|\|\||;/);

const RUNNER = /(?:^|[\s/"'])(?:vitest|jest|_?mocha|jasmine|ava|tape|qunit)(?:\.m?js)?(?=$|[\s"';&|])|\s--test(?:\s|$)/;
const FANS_OUT =
  /\b(?:turbo|nx|lerna|wsrun|rush)\s|\bpnpm\s(?:.*\s)?(?:-r|--recursive|--filter|-F)\b|\byarn workspaces?\s|\bnpm\s.*\s(?:--workspaces?|-ws?)\b/;

/** Says whether a script starts a test runner in its own folder, and does not only start one in each package. */
export const startsRunner = (script: string): boolean =>
  commandsOf(script).some((command) => RUNNER.test(command) && !FANS_OUT.test(command));

/** The scripts that often hold the runner where `test` does not. */
const UNIT_SCRIPTS = ["test:unit", "test-unit", "unit", "tests", "test:ci", "test:run", "test:spec", "test:coverage"];
const RUNS_SCRIPTS = /\b(?:npm-run-all2?|run-[sp]|concurrently|(?:npm|pnpm|yarn|bun) run(?:-script)?|node --run)\s(.*)/;

/** The word that stands for jest as Create React App starts it, with a configuration that is in no file. */
export const REACT_SCRIPTS = "react-scripts/jest";

/** Writes a program that only starts one of our runners as the command that it stands for. */
function unwrapped(script: string, dependencies: readonly string[]): string {
  const vueRunner = dependencies.includes("@vue/cli-plugin-unit-jest")
    ? "VUE_CLI_BABEL_TRANSPILE_MODULES=true VUE_CLI_BABEL_TARGET_NODE=true jest"
    : "$&";
  return script
    .replace(/\bborp\b([^&|;]*)/, (_, rest: string) => {
      const files = rest.replace(/\s(?:-[ictrP]|--(?:ignore|concurrency|timeout|reporter))[= ]\S+/g, "");
      const globs = wordsOf(files.replace(/\s(?:-p|--pattern)=/g, " ")).filter((word) => !/^(?:-|\d+$)/.test(word));
      return `node --test ${globs.join(" ") || "**/*.test.*"}`;
    })
    .replace(/\bts-mocha\b(?: (?:-p|--project) \S+)?/, "TS_NODE_TRANSPILE_ONLY=true mocha -r ts-node/register")
    .replace(/\breact-scripts test\b/, REACT_SCRIPTS)
    .replace(/\bvue-cli-service test:unit\b/, vueRunner);
}

export const dependenciesOf = (manifest: Record<string, unknown>): string[] =>
  [manifest.dependencies, manifest.devDependencies].filter(isRecord).flatMap(Object.keys);

const scriptsOf = (manifest: Record<string, unknown>): Record<string, unknown> =>
  isRecord(manifest.scripts) ? manifest.scripts : {};

/** Gives a script with the scripts that it runs written out. */
function expanded(scripts: Record<string, unknown>, name: string, depth = 0): string {
  const script = scripts[name];
  if (typeof script !== "string" || depth > 3) return "";
  return script.replace(
    /\b(?:npm run|pnpm run|pnpm|yarn run|yarn) ([\w:.-]+)/g,
    (call, inner) => expanded(scripts, inner, depth + 1) || call,
  );
}

/** Lists the scripts that a command runs. npm-run-all and concurrently take globs for their names, and pnpm takes a pattern. */
const calledBy = (command: string, scripts: Record<string, unknown>): string[] =>
  wordsOf(RUNS_SCRIPTS.exec(command)?.[1] ?? "")
    .map((word) => word.replace(/^(?:npm|pnpm|yarn):/, "").replace(/^\/\^?(.*?)(?:\.[*+])?\$?\/$/, "$1*"))
    .flatMap((glob) => Object.keys(scripts).filter(pathGlob(glob)));

/** Lists the commands that `npm test` runs before it starts a runner, and that must succeed. */
export function commandsBeforeTests(home: string): string[] {
  const scripts = scriptsOf(readConfig(join(home, "package.json")));
  const commandsIn = (name: string): string[] => commandsOf(expanded(scripts, name).replace(/[^&|;]*(?:\|\||;)/g, ""));
  const commands = ["pretest", "test"]
    .flatMap(commandsIn)
    .flatMap((command) => (RUNS_SCRIPTS.test(command) ? calledBy(command, scripts).flatMap(commandsIn) : command));
  const first = commands.findIndex((command) => startsRunner(unwrapped(command, [])));
  return commands.slice(0, Math.max(0, first)).filter((command) => !FANS_OUT.test(command));
}

/**
 * Gives a package's test script, with the scripts that it runs written out. If that starts no runner, the command that
 * does is looked for in other scripts and added at the end. Recordings hold hashes of what is read from this text, so a
 * script that starts a runner must stay as it is.
 */
export function testScript(home: string): string {
  const manifest = readConfig(join(home, "package.json"));
  const scripts = scriptsOf(manifest);
  const script = expanded(scripts, "test");
  if (RUNNER.test(script) && !/\bborp\b/.test(script)) return script;
  const starting = (names: readonly string[]): string[] =>
    names.map((name) => unwrapped(expanded(scripts, name), dependenciesOf(manifest))).filter(startsRunner);
  const called = commandsOf(script).flatMap((command) => calledBy(command, scripts));
  const found = starting(["test", ...called]);
  return [script, ...(found.length > 0 ? found : starting(UNIT_SCRIPTS).slice(0, 1))].filter(Boolean).join(" && ");
}

/** Gives the index of the first such word, or 0 if there is none. */
const firstWhere = (words: string[], isIt: (word: string) => boolean): number => Math.max(0, words.findIndex(isIt));

/** The `NAME=value` words in front of the runner's command, with or without `cross-env`. */
export function variablesIn(script: string, runner: Pick<Runner, "isUsed">): Record<string, string> {
  const command = commandsOf(script).find((each) => runner.isUsed({ script: each, testImports: [] })) ?? "";
  const words = wordsOf(command).filter((word) => word !== "cross-env" && word !== "env");
  const assignments = words.slice(
    0,
    firstWhere(words, (word) => !/^\w+=/.test(word)),
  );
  // What a shell would fill in differs between machines, and is left out.
  return Object.fromEntries(assignments.map((word) => word.replace(/\$\{?\w+\}?/g, "").split(/=(.*)/s, 2)));
}

/** The words of the first command in a script that has this word, from that word's program on. */
export function commandWith(script: string, word: RegExp, program = word): string[] {
  const commands = commandsOf(script).map(wordsOf);
  const words = commands.find((each) => each.some((candidate) => word.test(candidate))) ?? [];
  return words.slice(firstWhere(words, (each) => program.test(each)));
}

/** Those flags among the words that are wanted, with their values. */
export function pickFlags(words: readonly string[], withValue: RegExp, alone?: RegExp): string[] {
  const flags: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (withValue.test(word)) flags.push(word, words[++at] ?? "");
    else if (withValue.test(word.split("=")[0] as string) || alone?.test(word)) flags.push(word);
  }
  return flags;
}

/** The values of one flag, written as `--flag value` or `--flag=value`. */
export function valuesOf(flags: readonly string[], name: RegExp): string[] {
  return flags.flatMap((word, at) => {
    const [, key = "", attached] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    return name.test(key) ? [attached ?? flags[at + 1] ?? ""] : [];
  });
}
