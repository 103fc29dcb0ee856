// What a package's test script tells its runner.
import { join } from "node:path";
import { isRecord } from "../../core/basics/json.js";
import { wordsOf } from "../../formats/command-line.js";
import { readConfig } from "../../host/disk.js";
import type { Runner } from "./runners/runner.js";

/** A package's test script, with the scripts that it runs written out. */
export function testScript(home: string): string {
  const { scripts } = readConfig(join(home, "package.json"));
  const expand = (name: string, depth: number): string => {
    const script = isRecord(scripts) ? scripts[name] : undefined;
    if (typeof script !== "string" || depth > 3) return "";
    return script.replace(
      /\b(?:npm run|pnpm run|pnpm|yarn run|yarn) ([\w:.-]+)/g,
      (call, inner) => expand(inner, depth + 1) || call,
    );
  };
  return expand("test", 0);
}

/** Gives the index of the first such word, or 0 if there is none. */
const firstWhere = (words: string[], isIt: (word: string) => boolean): number => Math.max(0, words.findIndex(isIt));

const commandsOf = (script: string): string[] => script.split(/&&|\|\||;/);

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
