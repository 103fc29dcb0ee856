// Public test sets are read in place, from a `shared/data` folder beside the checkout. They are never committed.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPO = fileURLToPath(new URL("../../..", import.meta.url));

export const dataPath = (...parts: string[]) => join(REPO, "..", "shared", "data", ...parts);

/** Options for a test that needs a set: `test("...", needsData("ifeval"), ...)`. */
export const needsData = (name: string) => ({ skip: !existsSync(dataPath(name)) && `the ${name} data set is absent` });

export function readJsonLines(...parts: string[]) {
  const lines = readFileSync(dataPath(...parts), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
