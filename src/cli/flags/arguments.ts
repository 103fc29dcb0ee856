import { InputError } from "../../core/basics/errors.js";
import { own } from "../../core/basics/json.js";
import { nearest } from "../../core/basics/text.js";
import { oneOf, type Validator } from "../../core/basics/validate.js";
import type { Command, Given } from "../command.js";

/** `-o FILE`, `-oFILE` and `-o=FILE` in the long form. Any other word comes back as it is. */
function spelledOut(word: string, flags: Command["flags"]): string {
  const [, letter, rest] = /^-(\w)=?(.*)$/s.exec(word) ?? [];
  const key = letter && Object.keys(flags).find((each) => flags[each]?.short === letter);
  return key ? `--${key}${word.length > 2 ? `=${rest}` : ""}` : word;
}

export function parseArguments(
  name: string,
  { flags, takesNoPath, operands }: Command,
  words: readonly string[],
): { path: string; paths: string[]; given: Given } {
  const given = new Map<string, string[]>();
  const paths: string[] = [];
  const isFlag = (word = ""): boolean => (word.length === 2 ? spelledOut(word, flags) : word).startsWith("--");
  for (let at = 0; at < words.length; at++) {
    const word = spelledOut(words[at] as string, flags);
    // The word is not quoted, since it may be a key that lost its flag.
    if (takesNoPath && (word === "--" || !word.startsWith("-")))
      throw new InputError(`word ${at + 1} after "${name}" belongs to no flag. See: replaygate ${name} --help`);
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
      // What follows a letter may be a key, as in another command's -kKEY.
      const shown = near || word.startsWith("--") ? word.split("=")[0] : word.slice(0, 2);
      throw new InputError(
        `${name} has no flag ${shown}.${near ? ` Did you mean --${near}?` : ""} See: replaygate ${name} --help`,
      );
    }
    if (!flag.value && attached !== undefined) throw new InputError(`--${key} takes no value.`);
    const needsValue = flag.value !== undefined && !flag.isValueOptional;
    const value = attached ?? (needsValue && !isFlag(words[at + 1]) ? words[++at] : undefined);
    if (value === "" || (needsValue && value === undefined))
      throw new InputError(`--${key} needs a value, as in --${key}=${flag.value}.`);
    if (given.has(key) && !flag.repeats) throw new InputError(`--${key} is given twice.`);
    const values = [...(given.get(key) ?? []), ...(value === undefined ? [] : [value])];
    while (flag.takesWords && words[at + 1]?.startsWith("-") === false) values.push(words[++at] as string);
    given.set(key, values);
  }
  if (paths.length > 1 && !operands?.endsWith("..."))
    throw new InputError(
      `${name} takes one ${operands ?? "path"}, and got ${paths.length}: ${paths.join(" ")}. See: replaygate ${name} --help`,
    );
  return { path: paths[0] ?? ".", paths, given };
}

/** The comma-separated words of a flag. */
export function wordsOf<const T extends string>(given: Given, flag: string, known: readonly T[]): T[] | undefined {
  return given.get(flag)?.flatMap((value) => value.split(",").map((word) => oneOf(known)(word.trim(), `--${flag}`)));
}

/** For a rule to check. Number() would read white space as 0. */
export const asNumber = (text: string): unknown => (text.trim() === "" ? text : Number(text));

export function numberOf<T>(given: Given, flag: string, rule: Validator<T>): T | undefined {
  const [text] = given.get(flag) ?? [];
  return text === undefined ? undefined : rule(asNumber(text), `--${flag}`);
}
