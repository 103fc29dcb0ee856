// Reads the cases that an output suite keeps in other files: JSON Lines, CSV, TSV, JSON or YAML.
import { within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { suggest } from "../../core/basics/text.js";
import {
  type Checked,
  listOf,
  mapOf,
  oneOrSome,
  optional,
  record,
  reject,
  shape,
  text,
} from "../../core/basics/validate.js";
import { withoutByteOrderMark } from "../../formats/decode.js";
import { readJsonLines } from "../../formats/json-lines.js";
import { readTable } from "../../formats/table/table.js";
import { type Project, readData, readText } from "../data-files.js";
import {
  buildCase,
  cellValue,
  checkLayout,
  checkNotFromPromptfoo,
  columnTargets,
  isAmongColumns,
  joinedId,
  knownTarget,
  type Layout,
  type Target,
  targetNamed,
} from "./case-rows.js";
import { outputCase } from "./spec.js";

export const caseFile = shape({
  file: text,
  columns: optional(mapOf(oneOrSome(text))),
  ignore: optional(listOf(text)),
  json: optional(listOf(text)),
});

type FileLayout = Layout & { hasRun: boolean };

interface Row {
  place: string;
  names: readonly string[];
  values: readonly unknown[];
}

function recordRow(place: string, value: unknown): Row {
  const fields = within(place, () => record(value, "a case"));
  return { place, names: Object.keys(fields), values: Object.values(fields) };
}

const isTable = (file: string): boolean => /\.[ct]sv$/i.test(file);

/** Says whether a table's first line is a list of plain names, such as `persona,text`. */
const startsWithNames = (text: string): boolean =>
  /^(?:"?[\p{L}_][\p{L}\p{N}_:]*"?[,;\t] ?)+"?[\p{L}_][\p{L}\p{N}_:]*"?\n/u.test(withoutByteOrderMark(text));

function readRows(root: string, file: string, layout: Layout): Row[] {
  if (isTable(file)) {
    const isKnownColumn = (name: string): boolean =>
      knownTarget(name, layout) !== undefined || isAmongColumns(name, layout.idParts);
    const text = readText(root, file);
    // In a table of nothing but variables, no known name tells the header from a title above it.
    const hasKnownName = text.split(/[,;\t\n"]/, 1000).some((cell) => cell.trim() !== "" && isKnownColumn(cell.trim()));
    const { columns, rows } = readTable(text, hasKnownName || !startsWithNames(text) ? { isKnownColumn } : {});
    return rows.map(({ line, cells }) => ({ place: `line ${line}`, names: columns, values: cells }));
  }
  if (/\.(?:jsonl|ndjson)$/i.test(file))
    return readJsonLines(readText(root, file)).map(({ line, value }) => recordRow(`line ${line}`, value));
  if (!/\.(?:json|ya?ml)$/i.test(file))
    reject("", "cases are read from .jsonl, .csv, .tsv, .json and .yaml files. Save it as one of those.");
  const items = readData(root, file, layout.columns);
  if (!Array.isArray(items)) reject("", "the file must hold a list of cases.");
  return items.map((value, index) => recordRow(`case ${index + 1}`, value));
}

function readCases(root: string, file: string, given: FileLayout): unknown[] {
  const rows = readRows(root, file, given);
  if (rows.length === 0) reject("", "the file has no cases.");
  const columns = [...new Set(rows.flatMap(({ names }) => names))];
  checkNotFromPromptfoo(columns, given);
  checkLayout(columns, given);
  const hasOnlyVariables = isTable(file) && columns.every((name) => !knownTarget(name, given));
  const layout = hasOnlyVariables ? { ...given, idParts: given.idParts ?? ["#"] } : given;
  const byHeader = new Map<string, (Target | undefined)[]>();
  const places = new Map<string, string>();
  return rows.map(({ place, names, values }, index) => {
    const header = JSON.stringify(names);
    const read = (): (Target | undefined)[] => columnTargets(names, layout);
    const targets = byHeader.get(header) ?? (isTable(file) ? read() : within(place, read));
    byHeader.set(header, targets);
    return within(place, () => {
      const cell = (target: Target | undefined, at: number): unknown =>
        target && cellValue(values[at] as string, names[at] as string, target, layout);
      const built = buildCase(targets, isTable(file) ? targets.map(cell) : values);
      // A blank expectation is an error, since a forgotten cell would otherwise silently drop the row's check.
      if (built.expected === undefined && built.assertions === undefined) {
        const blank = names.find((_, at) => targets[at]?.[0] === "expected");
        if (blank !== undefined)
          reject(
            "",
            `the cell in column "${blank}" is blank. Fill it in or, for a case with no expectation, write [] in an "assertions" column.`,
          );
      }
      if (layout.idParts) built.id = joinedId(layout.idParts, { number: index + 1, names, values });
      const checked = outputCase(built, "");
      const earlier = places.get(checked.id);
      if (earlier)
        reject("", `its id is also that of ${earlier}. An id can be several columns: "columns": { "id": ["A", "B"] }.`);
      places.set(checked.id, place);
      return checked;
    });
  });
}

function columnLayout({ columns = {}, ignore, json }: Checked<typeof caseFile>): Layout {
  const stray = Object.keys(columns).find((key) => !targetNamed(key));
  if (stray !== undefined)
    reject("cases.columns:", `"${stray}" is no key of a case. ${suggest(stray, outputCase.keys)}`);
  const { id = [], ...others } = columns;
  const taken = Object.values(others).flat();
  const idParts = id.length > 1 || id.some((name) => name === "#" || isAmongColumns(name, taken)) ? id : undefined;
  const single = Object.entries(idParts ? others : columns);
  for (const [key, names] of single) {
    if (names.length > 1) reject(`cases.columns.${key}`, "must be one column.");
    if (taken.filter((name) => isAmongColumns(name, names)).length > 1)
      reject(`cases.columns.${key}`, "names a column that another key has too. Use a placeholder for it.");
  }
  return { columns: Object.fromEntries(single.map(([key, [name = ""]]) => [key, name])), idParts, ignore, json };
}

/** Gives a suite's `cases` with each file name replaced by the cases in that file. */
export function withCaseFiles(suite: Record<string, unknown>, { root, ports }: Project): unknown {
  const isFileName = (item: unknown): boolean =>
    typeof item === "string" || (isRecord(item) && "file" in item && !("id" in item));
  const items: unknown[] = Array.isArray(suite.cases) ? suite.cases : [suite.cases];
  if (!items.some(isFileName)) return suite.cases;
  return items.flatMap((item) => {
    if (!isFileName(item)) return [item];
    const source = caseFile(typeof item === "string" ? { file: item } : item, "cases");
    const layout = { ...columnLayout(source), hasRun: suite.run !== undefined };
    const files = ports.files.glob([source.file]);
    if (files.length === 0) reject("cases", `"${source.file}" matches no file. Paths start at the project's root.`);
    return files.flatMap((file) => within(file, () => readCases(root, file, layout)));
  });
}
