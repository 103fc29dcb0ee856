import { InputError } from "../core/errors.js";
import { own } from "../core/json.js";
import { oneOf } from "../core/rules.js";
import { nearest } from "../core/text.js";
import type { Command, Given } from "./command.js";

export function parseArguments(
  name: string,
  { flags }: Command,
  words: readonly string[],
): { path: string; given: Given } {
  const given = new Map<string, string[]>();
  const paths: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (word === "--") {
      paths.push(...words.slice(at + 1));
      break;
    }
    if (!word.startsWith("-")) {
      paths.push(word);
      continue;
    }
    const [, key = "", attached] = /^-{1,2}([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const flag = word.startsWith("--") ? own(flags, key) : undefined;
    if (!flag) {
      const near = nearest(key, Object.keys(flags));
      throw new InputError(
        `${name} has no flag ${word.split("=")[0]}.${near ? ` Did you mean --${near}?` : ""} See: replaygate ${name} --help`,
      );
    }
    if (!flag.value && attached !== undefined) throw new InputError(`--${key} takes no value.`);
    const needsValue = flag.value !== undefined && !flag.isValueOptional;
    const value = attached ?? (needsValue && !words[at + 1]?.startsWith("--") ? words[++at] : undefined);
    if (value === "" || (needsValue && value === undefined))
      throw new InputError(`--${key} needs a value, as in --${key}=${flag.value}.`);
    if (given.has(key) && !flag.repeats) throw new InputError(`--${key} is given twice.`);
    given.set(key, [...(given.get(key) ?? []), ...(value === undefined ? [] : [value])]);
  }
  if (paths.length > 1)
    throw new InputError(
      `${name} takes one path, and got ${paths.length}: ${paths.join(" ")}. See: replaygate ${name} --help`,
    );
  return { path: paths[0] ?? ".", given };
}

/** The comma-separated words of a flag. */
export function wordsOf<const T extends string>(given: Given, flag: string, known: readonly T[]): T[] | undefined {
  return given.get(flag)?.flatMap((value) => value.split(",").map((word) => oneOf(known)(word.trim(), `--${flag}`)));
}
