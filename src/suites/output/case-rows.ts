// How the columns of a table, or the keys of a record, become a case. This file imports nothing from Node.
import { within } from "../../core/basics/errors.js";
import type { Json } from "../../core/basics/json.js";
import { editDistance, suggest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { readJsonc } from "../../formats/jsonc.js";
import { outputCase } from "./spec.js";

/** A suite's description of the columns of a case file. */
export interface Layout {
  /** Maps a key of a case to the file's own name for that column. */
  columns?: Record<string, string> | undefined;
  /** The columns whose values are joined to make the id. `#` is the number of the row. */
  idParts?: string[] | undefined;
  ignore?: string[] | undefined;
  json?: string[] | undefined;
}

/** The place that a column fills: a key of a case, or one field of that key, as in `input.question`. */
export type Target = [key: string, field?: string];

const normalizeColumn = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");
/** Compares column names without regard to case, spaces, hyphens and underscores. */
export const isAmongColumns = (name: string, names: readonly string[] = []): boolean =>
  names.some((each) => normalizeColumn(each) === normalizeColumn(name));

export function targetNamed(name: string): Target | undefined {
  const [, key = "", field] = /^([^.]*)(?:\.(.+))?$/s.exec(name) ?? [];
  const known = outputCase.keys.find((each) => normalizeColumn(each) === normalizeColumn(key));
  if (field === undefined) return known === undefined ? undefined : [known];
  return ["input", "expected", "metadata"].includes(normalizeColumn(key))
    ? [normalizeColumn(key), field.trim()]
    : undefined;
}

/** Gives the place that a column fills under the suite's `columns`, or nothing if it is no key of a case. */
export function knownTarget(name: string, { columns = {} }: Layout): Target | undefined {
  const mapped = Object.entries(columns);
  const [renamed] = mapped.find(([, column]) => normalizeColumn(column) === normalizeColumn(name)) ?? [];
  // Where `columns` takes a key from another column, the column with the key's own name is an ordinary one.
  if (renamed === undefined && isAmongColumns(name, Object.keys(columns))) return undefined;
  return targetNamed(renamed ?? name);
}

/**
 * Gives the key that a column name looks like a misspelling of. If `expectd` were taken for a field of the input, its
 * check would be dropped silently.
 */
function misspeltKey(name: string): string | undefined {
  const word = normalizeColumn(name);
  const near = ["output", "expected", "assertions"].find((key) => editDistance(word.slice(0, 20), key) <= 2);
  return near ?? (word.startsWith("expect") ? "expected" : word.startsWith("assert") ? "assertions" : undefined);
}

/**
 * Refuses a column that has a meaning in promptfoo's tests. Its `__expected` holds assertions such as `contains: x`,
 * which as an expected text would be another check.
 */
export function checkNotFromPromptfoo(names: readonly string[], { columns = {}, ignore = [] }: Layout): void {
  const chosen = [...Object.values(columns), ...ignore];
  const theirs =
    /^(?:__(?:expected|prefix|suffix|description|providerOutput|metric|threshold|metadata|config)|assert$)/;
  const found = names.find((name) => theirs.test(name) && !isAmongColumns(name, chosen));
  if (found === undefined) return;
  const fix =
    'Bring these tests with replaygate init --from promptfooconfig.yaml, or give the name under "columns" or "ignore".';
  reject("", `the column "${found}" is one of promptfoo's. ${fix}`);
}

/**
 * Data sets often have columns with these names. So they are keys of a case only if the file has an `input` column, or
 * if the suite lists them under `columns`.
 */
const TRIAL_KEYS = ["trials", "passRate"];

/**
 * Gives the place that each column fills. In a file with no `input` column, every column that is no key of a case
 * becomes a field of the input.
 */
export function columnTargets(names: readonly string[], layout: Layout): (Target | undefined)[] {
  const used = names.filter((name) => !isAmongColumns(name, layout.ignore));
  const hasInput = used.some((name) => knownTarget(name, layout)?.join(".") === "input");
  const targets = names.map((name): Target | undefined => {
    if (!used.includes(name)) return undefined;
    const isField =
      !hasInput && isAmongColumns(name, TRIAL_KEYS) && !isAmongColumns(name, Object.values(layout.columns ?? {}));
    const known = isField ? undefined : knownTarget(name, layout);
    const slip = misspeltKey(name);
    if (known || !(hasInput || slip)) return known ?? ["input", name];
    if (isAmongColumns(name, layout.idParts)) return undefined;
    const hint = slip ? `Did you mean "${slip}"?` : suggest(name, outputCase.keys);
    return reject("", `unknown column "${name}". ${hint} To keep the name, give it under "columns" or "ignore".`);
  });
  const filled = targets.filter((target) => target !== undefined);
  for (const [index, [key, field]] of filled.entries()) {
    const clashes = filled.slice(0, index).some(([other, its]) => other === key && (!field || !its || field === its));
    if (clashes) reject("", `two columns give the ${key}${field ? `.${field}` : ""} of a case. Rename or ignore one.`);
  }
  if (!layout.idParts && !filled.some(([key]) => key === "id"))
    reject(
      "",
      'there is no id column. Add one, or name it: "columns": { "id": "NAME" }, or "#" for the row\'s number.',
    );
  return targets;
}

export function buildCase(
  targets: readonly (Target | undefined)[],
  values: readonly unknown[],
): Record<string, unknown> {
  const built: Record<string, unknown> = {};
  for (const [index, value] of values.entries()) {
    const [key, field] = targets[index] ?? [];
    if (key === undefined || value === undefined) continue;
    built[key] = field === undefined ? value : { ...(built[key] as object | undefined), [field]: value };
  }
  return built;
}

export function joinedId(
  parts: readonly string[],
  row: { number: number; names: readonly string[]; values: readonly unknown[] },
): string {
  const values = parts.map((part) => {
    const value = part === "#" ? row.number : row.values[row.names.findIndex((name) => isAmongColumns(name, [part]))];
    const isUsable = (typeof value === "string" && value.trim() !== "") || typeof value === "number";
    return isUsable ? String(value).trim() : reject("", `"${part}" is part of the id, and must be text or a number.`);
  });
  return values.join("-");
}

/**
 * Reads a cell of a table. It is text, unless its column holds JSON. A blank cell counts as absent, except for an
 * input, or the output in a suite with no `run`.
 */
export function cellValue(
  cell: string,
  column: string,
  [key]: Target,
  layout: Layout & { hasRun: boolean },
): Json | undefined {
  const isJson = ["assertions", "usage", "turns", ...TRIAL_KEYS].includes(key) || isAmongColumns(column, layout.json);
  const mayBeBlank = !isJson && (key === "input" || (key === "output" && !layout.hasRun));
  if (cell.trim() === "" && !mayBeBlank) return undefined;
  if (key === "id") return cell.trim();
  if (key === "tags" && !isJson) return cell.split(/[,;]/).flatMap((tag) => tag.trim() || []);
  if (!isJson) return cell;
  const value = within(`the JSON in column "${column}"`, () => readJsonc(cell));
  return key === "assertions" ? [value].flat() : value;
}

/** Rejects a layout that names a column which the file does not have. */
export function checkLayout(names: readonly string[], { columns = {}, json = [] }: Layout): void {
  const absent = [...Object.values(columns), ...json].find((name) => !isAmongColumns(name, names));
  if (absent !== undefined) reject("", `there is no column "${absent}". ${suggest(absent, names)}`);
}
