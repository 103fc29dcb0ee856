import type { Profile } from "../analysis/profile.js";
import { InputError, within } from "../core/errors.js";
import { isFile, isFolder, readUserText } from "../host/disk.js";
import { locate } from "../host/project.js";
import { formatJson } from "../reports/json.js";
import { printable } from "../reports/terminal.js";
import type { Command } from "./command.js";
import { LISTING_FLAGS, wantsJson } from "./shared-flags.js";

/** `shown` is the path from the project's root, which reads the same from any working folder. */
async function profileOfFile(path: string, shown: string): Promise<Profile> {
  const example = "Name one source file, as in: replaygate profile src/cart.ts";
  if (!isFile(path)) throw new InputError(`${path} is ${isFolder(path) ? "a folder" : "not a file"}. ${example}`);
  if (!/\.(?:[cm]?[jt]s|[jt]sx)$/i.test(shown))
    throw new InputError(`${path} is not JavaScript or TypeScript, by its ending. ${example}`);
  const text = within(path, () => readUserText(path));
  const { parse } = await import("../analysis/syntax/parse.js");
  const parsed = parse(text, shown);
  if (parsed.status === "parsed") return (await import("../analysis/profile.js")).profileOf(parsed, text, shown);
  if (text.includes("\0")) throw new InputError(`${path} holds binary data, not source code. ${example}`);
  throw new InputError(`${path}:${parsed.line}:${parsed.column}: the code cannot be read: ${parsed.message}.`);
}

export const profile: Command = {
  summary: "Show one source file's functions, errors and side effects, and how many tests to expect",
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
    const { profileLines } = await import("../analysis/profile-text.js");
    const lines = [facts.path, ...profileLines(facts, Number.POSITIVE_INFINITY)];
    console.print(asJson ? formatJson({ formatVersion: 1, ...facts }) : `${lines.map(printable).join("\n")}\n`);
    return 0;
  },
};
