// Reads the pairs and criteria that a command line names. Relative paths start at the working folder.
import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { criteriaSpec } from "../../assertions/pair/criteria-spec.js";
import { within } from "../../core/basics/errors.js";
import { isRecord, type Json } from "../../core/basics/json.js";
import { groupBy } from "../../core/basics/text.js";
import { oneOrSome, reject, text } from "../../core/basics/validate.js";
import { readJsonc } from "../../formats/jsonc.js";
import { isFile, isInside, pathFrom } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { readData, readText } from "../../suites/data-files.js";
import type { FilePair } from "./request.js";

/** Resolves a path that may have backslashes, as scripts and mapping files from Windows do. */
export const pathIn = (folder: string, path: string): string => resolve(folder, path.replaceAll("\\", "/"));

export function existingFile(path: string, where: string, folder = ".", advice = ""): string {
  const file = pathIn(folder, path);
  return isFile(file) ? realpathSync(file) : reject(where, `"${path}" is not a file.${advice}`);
}

const readJsonOrYaml = (file: string): Json =>
  /\.ya?ml$/i.test(file) ? readData(".", file, { id: "name" }) : readJsonc(readText(".", file));

/** A source that comes twice is one pair with all of its tests. */
function merged(pairs: readonly FilePair[], where: string): FilePair[] {
  return [...groupBy(pairs, ({ source }) => source)].map(([source, same]) => {
    const tests = [...new Set(same.flatMap((pair) => pair.tests))];
    if (tests.includes(source)) reject(where, `"${pathFrom(realpathSync("."), source)}" cannot be its own test.`);
    return { source, tests };
  });
}

export function pairsFromWords(words: readonly string[]): FilePair[] {
  const pairs = words.map((word) => {
    const [, source, test] = /^([^=]+)=(.+)$/.exec(word) ?? [];
    if (!source || !test) return reject("--pair", `"${word}" must read SOURCE=TEST, as in src/a.ts=test/a.test.ts.`);
    return { source: existingFile(source, "--pair"), tests: [existingFile(test, "--pair")] };
  });
  return merged(pairs, "--pair");
}

export function pairsFromMapping(path: string): FilePair[] {
  const file = existingFile(path, "--mapping");
  const found = (given: string): string =>
    existingFile(given, "", dirname(pathIn(".", path)), " Paths start at the mapping file's folder.");
  return within(path, () => {
    const mapping = readJsonOrYaml(file);
    if (!isRecord(mapping) || Object.keys(mapping).length === 0)
      return reject("", 'there is no pair. Write them as { "src/a.ts": "test/a.test.ts" }.');
    const pairs = Object.entries(mapping).map(([source, tests]) => ({
      source: found(source),
      tests: oneOrSome(text)(tests, `the test of "${source}"`).map(found),
    }));
    return merged(pairs, "");
  });
}

export function criteriaFrom(path: string): Json {
  const file = existingFile(path, "--criteria");
  return within(path, () => {
    const criteria = readJsonOrYaml(file);
    criteriaSpec(criteria, isRecord(criteria) ? "" : "criteria");
    return criteria;
  });
}

/**
 * Gives the root of the working folder's project if that holds the pairs, and else that of the project file or the
 * first source.
 */
export function rootOf(pairs: readonly FilePair[], projectFile: string | undefined): string {
  const files = pairs.flatMap(({ source, tests }) => [source, ...tests]);
  const roots = [".", projectFile, files[0]].flatMap((path) => (path === undefined ? [] : [locate(path).root]));
  const holdsAll = (root: string): boolean => files.every((file) => isInside(root, file));
  return roots.find(holdsAll) ?? (roots[0] as string);
}
