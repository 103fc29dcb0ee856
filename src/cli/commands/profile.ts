import { LANGUAGES, languageOf, namesOf } from "../../analysis/languages.js";
import type { Profile } from "../../analysis/profile.js";
import { profileLines } from "../../analysis/profile.js";
import { InputError, within } from "../../core/basics/errors.js";
import { isFile, isFolder, readUserText } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { formatJson } from "../../reports/json.js";
import { printable } from "../../reports/terminal.js";
import type { Command } from "../command.js";
import { LISTING_FLAGS, wantsJson } from "../flags/shared-flags.js";

/** `shown` is the path from the project's root, which reads the same from any working folder. */
async function profileOfFile(path: string, shown: string): Promise<Profile> {
  const example = "Name one source file, as in: replaygate profile src/cart.ts";
  if (!isFile(path)) throw new InputError(`${path} is ${isFolder(path) ? "a folder" : "not a file"}. ${example}`);
  const profileOf = languageOf(shown)?.profile;
  if (!profileOf) {
    const known = namesOf(LANGUAGES.filter((each) => each.profile));
    throw new InputError(`${path} is not ${known}, by its ending. ${example}`);
  }
  const text = within(path, () => readUserText(path));
  const read = profileOf(text, shown);
  if (!("status" in read)) return read;
  if (text.includes("\0")) throw new InputError(`${path} holds binary data, not source code. ${example}`);
  throw new InputError(`${path}:${read.line}:${read.column}: the code cannot be read: ${read.message}.`);
}

export const profile: Command = {
  summary: "Show one source file's functions, errors and side effects, and how many tests to expect",
  topic: "Tests",
  operands: "FILE",
  flags: LISTING_FLAGS,
  examples: [
    ["profile src/cart.ts", "see what its tests should cover"],
    ["profile src/cart.ts --format json", "the same facts, as data"],
  ],

  async execute(path, given, console) {
    const asJson = wantsJson(given);
    const location = locate(path);
    console.protect(location.root);
    // Text by text, so that a marker cannot break the JSON.
    const facts: Profile = JSON.parse(JSON.stringify(await profileOfFile(path, location.path)), (_, value) =>
      typeof value === "string" ? console.redact(value) : value,
    );
    const lines = [facts.path, ...profileLines(facts, Number.POSITIVE_INFINITY)];
    console.print(asJson ? formatJson({ formatVersion: 1, ...facts }) : `${lines.map(printable).join("\n")}\n`);
    return 0;
  },
};
