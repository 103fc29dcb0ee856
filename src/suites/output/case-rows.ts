// How the columns of a table, or the keys of a record, become a case. This file imports nothing from Node.
import { within } from "../../core/basics/errors.js";
import type { Json } from "../../core/basics/json.js";
import { editDistance, suggest } from "../../core/basics/text.js";
import { reject } from "../../core/basics/validate.js";
import { readJsonc } from "../../formats/jsonc.js";
import { outputCase } from "./spec.js";

export interface Layout {
  /** The file's own name for a case's key. */
  columns?: Record<string, string> | undefined;
  /** The columns whose values, joined, are the id. `#` is the number of the row. */
  idParts?: string[] | undefined;
  ignore?: string[] | undefined;
  json?: string[] | undefined;
}

/** A key of a case, or one field of it, as in `input.question`. */
export type Target = [key: string, field?: string];

const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");
export const isAmong = (name: string, names: readonly string[] = []): boolean =>
  names.some((each) => folded(each) === folded(name));

export function targetOf(name: string): Target | undefined {
  const [, key = "", field] = /^([^.]*)(?:\.(.+))?$/s.exec(name) ?? [];
  const known = outputCase.keys.find((each) => folded(each) === folded(key));
  if (field === undefined) return known === undefined ? undefined : [known];
  return ["input", "expected", "metadata"].includes(folded(key)) ? [folded(key), field.trim()] : undefined;
}

export function knownTarget(name: string, { columns = {} }: Layout): Target | undefined {
  const mapped = Object.entries(columns);
  const [renamed] = mapped.find(([, column]) => folded(column) === folded(name)) ?? [];
  // A column that only shares its name with a renamed key is not that key.
  if (renamed === undefined && isAmong(name, Object.keys(columns))) return undefined;
  return targetOf(renamed ?? name);
}

/** Taken for a field of the input, such a name would drop a check without a word. */
function isSlip(name: string): string | undefined {
  const word = folded(name);
  const near = ["output", "expected", "assertions"].find((key) => editDistance(word.slice(0, 20), key) <= 2);
  return near ?? (word.startsWith("expect") ? "expected" : word.startsWith("assert") ? "assertions" : undefined);
}

/** Data sets have such columns too, so they are a case's keys only beside an `input` column, or under "columns". */
const COUNTS = ["trials", "passRate"];

/** Where each column goes. With no `input` column, the columns that are no key of a case are the input's fields. */
export function targetsOf(names: readonly string[], layout: Layout): (Target | undefined)[] {
  const used = names.filter((name) => !isAmong(name, layout.ignore));
  const hasInput = used.some((name) => knownTarget(name, layout)?.join(".") === "input");
  const targets = names.map((name): Target | undefined => {
    if (!used.includes(name)) return undefined;
    const isField = !hasInput && isAmong(name, COUNTS) && !isAmong(name, Object.values(layout.columns ?? {}));
    const known = isField ? undefined : knownTarget(name, layout);
    const slip = isSlip(name);
    if (known || !(hasInput || slip)) return known ?? ["input", name];
    if (isAmong(name, layout.idParts)) return undefined;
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

export function caseOf(targets: readonly (Target | undefined)[], values: readonly unknown[]): Record<string, unknown> {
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
    const value = part === "#" ? row.number : row.values[row.names.findIndex((name) => isAmong(name, [part]))];
    const isUsable = (typeof value === "string" && value.trim() !== "") || typeof value === "number";
    return isUsable ? String(value).trim() : reject("", `"${part}" is part of the id, and must be text or a number.`);
  });
  return values.join("-");
}

/** A cell is text, unless its column is one that cannot be. A blank input is an input, and so is a blank output. */
export function cellValue(
  cell: string,
  column: string,
  [key]: Target,
  layout: Layout & { hasRun: boolean },
): Json | undefined {
  const isJson = ["assertions", "usage", ...COUNTS].includes(key) || isAmong(column, layout.json);
  const mayBeBlank = !isJson && (key === "input" || (key === "output" && !layout.hasRun));
  if (cell.trim() === "" && !mayBeBlank) return undefined;
  if (key === "id") return cell.trim();
  if (key === "tags" && !isJson) return cell.split(/[,;]/).flatMap((tag) => tag.trim() || []);
  if (!isJson) return cell;
  const value = within(`the JSON in column "${column}"`, () => readJsonc(cell));
  return key === "assertions" ? [value].flat() : value;
}

/** Names in the layout that the file does not have. */
export function checkLayout(names: readonly string[], { columns = {}, json = [] }: Layout): void {
  const absent = [...Object.values(columns), ...json].find((name) => !isAmong(name, names));
  if (absent !== undefined) reject("", `there is no column "${absent}". ${suggest(absent, names)}`);
}
