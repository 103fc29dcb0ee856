import { parseArgs } from "node:util";
import { InputError } from "../../core/basics/errors.js";
import { ownValue } from "../../core/basics/json.js";
import { nearest } from "../../core/basics/text.js";
import { numberIn, oneOf, type Validator, wholeFrom } from "../../core/basics/validate.js";
import type { Command, Flag, Given } from "../command.js";

const needsValue = ({ value, isValueOptional }: Flag): boolean => value !== undefined && !isValueOptional;

/** Node's parser splits the words. Its strict mode is off, because its messages quote words, which may be keys. */
function tokensOf(words: readonly string[], flags: Command["flags"]) {
  const options = Object.entries(flags).map(([key, flag]) => [
    key,
    { type: needsValue(flag) ? "string" : "boolean", ...(flag.short && { short: flag.short }) },
  ]);
  return parseArgs({ args: [...words], options: Object.fromEntries(options), strict: false, tokens: true }).tokens;
}

export function parseArguments(
  name: string,
  { flags, takesNoPath, operands }: Command,
  words: readonly string[],
): { path: string; paths: string[]; given: Given } {
  const seeHelp = `See: replaygate ${name} --help`;
  const isFlag = (word: string): boolean =>
    word.startsWith("--") || Object.values(flags).some(({ short }) => short && word === `-${short}`);

  function refuseUnknown(word: string): never {
    const [typed = ""] = word.split("=");
    const near = nearest(typed.replace(/^--?/, ""), Object.keys(flags));
    // What follows a letter may be a key, as in another command's -kKEY.
    const shown = near || word.startsWith("--") ? typed : word.slice(0, 2);
    throw new InputError(`${name} has no flag ${shown}.${near ? ` Did you mean --${near}?` : ""} ${seeHelp}`);
  }

  const given = new Map<string, string[]>();
  const paths: string[] = [];
  // These are the values of the flag just before, if it takes several words.
  let openList: string[] | undefined;
  for (const token of tokensOf(words, flags)) {
    const word = words[token.index] as string;
    if (token.kind !== "option") {
      if (word === "-" && !words.slice(0, token.index).includes("--")) refuseUnknown(word);
      if (token.kind === "option-terminator") openList = undefined;
      // The word is not quoted, since it may be a key that lost its flag.
      if (takesNoPath && !openList)
        throw new InputError(`word ${token.index + 1} after "${name}" belongs to no flag. ${seeHelp}`);
      if (token.kind === "positional") (openList ?? paths).push(word);
      continue;
    }
    const { name: key, rawName, inlineValue } = token;
    const flag = ownValue(flags, key) ?? refuseUnknown(word);
    // Node keeps the = of -o=FILE as part of the value.
    const value = inlineValue && rawName === `-${flag.short}` ? token.value.replace(/^=/, "") : token.value;
    if (!flag.value && value !== undefined) throw new InputError(`--${key} takes no value.`);
    if (value === undefined ? needsValue(flag) : value === "" || (!inlineValue && isFlag(value)))
      throw new InputError(`--${key} needs a value, as in --${key}=${flag.value}.`);
    if (given.has(key) && !flag.repeats) throw new InputError(`--${key} is given twice.`);
    const values = (given.get(key) ?? []).concat(value ?? []);
    given.set(key, values);
    openList = flag.takesWords ? values : undefined;
  }
  if (paths.length > 1 && !operands?.endsWith("..."))
    throw new InputError(
      `${name} takes one ${operands ?? "path"}, and got ${paths.length}: ${paths.join(" ")}. ${seeHelp}`,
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

/** The words of a `run` with these flags, but for those that belong to the calling command. */
export function runWords(path: string, given: Given, own: readonly string[]): string[] {
  const flags = [...given]
    .filter(([flag]) => !own.includes(flag))
    .flatMap(([flag, values]) => (values.length === 0 ? [`--${flag}`] : values.map((value) => `--${flag}=${value}`)));
  return ["run", ...flags, "--", path];
}

export const wholeOf = (given: Given, flag: string, least: number): number | undefined =>
  numberOf(given, flag, wholeFrom(least));

/** `--min`, from 0 to 1. */
export function minimumOf(given: Given): number | undefined {
  const [percentage] = given.get("min") ?? [];
  if (percentage === undefined) return undefined;
  const min = numberIn(0, 100)(asNumber(percentage.replace(/(?<=\d)%$/, "")), "--min") / 100;
  if (min > 0 && min < 0.01) throw new InputError("--min is a percentage, as in --min 90.");
  return min;
}
