// Reads the data files of suites: a suite in JSON or YAML, and the files that a suite names.
import { resolve } from "node:path";
import { within } from "../core/basics/errors.js";
import { isRecord, type Json } from "../core/basics/json.js";
import { normalizeLineEnds } from "../core/basics/text.js";
import { reject, shape, text } from "../core/basics/validate.js";
import type { Ports } from "../core/ports.js";
import { readJsonc } from "../formats/jsonc.js";
import { readYaml } from "../formats/yaml/read.js";
import { readUserText } from "../host/disk.js";
import { isAmongColumns, type Layout } from "./output/case-rows.js";

/**
 * Reads a file with LF line ends. Git's `core.autocrlf` changes line ends on checkout, which would otherwise make
 * recordings stale on another machine (https://git-scm.com/docs/gitattributes).
 */
export const readText = (root: string, file: string): string => normalizeLineEnds(readUserText(resolve(root, file)));

/**
 * Reads JSON or YAML as data, and any other file as text. In YAML an id such as `007` must stay text, and an
 * expectation such as `3.10` must not silently become 3.1. So `columns` gives the file's own names for those keys.
 */
export function readData(root: string, file: string, columns: Layout["columns"] = {}): Json {
  const content = readText(root, file);
  if (/\.jsonc?$/i.test(file)) return readJsonc(content);
  if (!/\.ya?ml$/i.test(file)) return content;
  const compared = ["input", "output", "expected"].map((key) => columns[key] ?? key);
  return readYaml(content, { textKeys: [columns.id ?? "id"], isComparedKey: (key) => isAmongColumns(key, compared) });
}

export const fileReference = shape({ $file: text });

/** What is needed to find and read the files that a suite names. */
export type Project = { root: string; ports: Ports };

export const isDataFile = (file: string): boolean => /\.(?:jsonc?|ya?ml)$/i.test(file);

/** The one JSON or YAML file that the path or glob under a suite's key names. */
export function findDataFile({ ports }: Project, path: string, where: string): string {
  const [file, ...more] = ports.files.glob([path]);
  if (file !== undefined && more.length === 0 && isDataFile(file)) return file;
  return reject(where, `"${path}" must name one JSON or YAML file. Paths start at the project's root.`);
}

function withIncludes(project: Project, value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => withIncludes(project, item));
  if (!isRecord(value)) return value;
  if (!("$file" in value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withIncludes(project, item)]));
  const { $file: file } = fileReference(value, "beside $file");
  const [found, ...more] = project.ports.files.glob([file]);
  if (found === undefined || more.length > 0)
    reject("$file", `"${file}" must name one file. Paths start at the project's root.`);
  return within(found, () => readData(project.root, found));
}

/** Reads a file of suites. `{ "$file": PATH }` anywhere in it is replaced by that file's content. */
export function readDataSuites(project: Project, file: string): Json {
  return within(file, () => withIncludes(project, readData(project.root, file)));
}
