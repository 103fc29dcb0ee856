// Cases that a suite takes from other files.
import { within } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import type { Ports } from "../core/ports.js";
import { listOf, mapOf, optional, record, reject, shape, text } from "../core/rules.js";
import { suggest } from "../core/text.js";
import { readJsonLines } from "../formats/json-lines.js";
import { readTable } from "../formats/table.js";
import {
  caseOf,
  cellValue,
  checkLayout,
  knownTarget,
  type Layout,
  type Target,
  targetOf,
  targetsOf,
} from "./case-rows.js";
import { readData, readText } from "./data-files.js";
import { outputCase } from "./output-spec.js";

export const caseFile = shape({
  file: text,
  columns: optional(mapOf(text)),
  ignore: optional(listOf(text)),
  json: optional(listOf(text)),
});

function tableCases(content: string, layout: Layout & { hasRun: boolean }): unknown[] {
  const { columns, rows } = readTable(content, { isKnownColumn: (name) => knownTarget(name, layout) !== undefined });
  checkLayout(columns, layout);
  const targets = targetsOf(columns, layout);
  return rows.map(({ line, cells }) =>
    within(`line ${line}`, () => {
      const values = targets.map(
        (target, at) => target && cellValue(cells[at] as string, columns[at] as string, target, layout),
      );
      return outputCase(caseOf(targets, values), "");
    }),
  );
}

function recordCases(rows: readonly { place: string; value: unknown }[], layout: Layout): unknown[] {
  const known = new Map<string, (Target | undefined)[]>();
  const seen = new Set<string>();
  const cases = rows.map(({ place, value }) =>
    within(place, () => {
      const fields = record(value, "a case");
      const names = Object.keys(fields);
      const header = JSON.stringify(names);
      const targets = known.get(header) ?? targetsOf(names, layout);
      known.set(header, targets);
      for (const name of names) seen.add(name);
      return outputCase(caseOf(targets, Object.values(fields)), "");
    }),
  );
  if (cases.length > 0) checkLayout([...seen], layout);
  return cases;
}

function casesIn(root: string, file: string, layout: Layout & { hasRun: boolean }): unknown[] {
  if (/\.[ct]sv$/i.test(file)) return tableCases(readText(root, file), layout);
  if (/\.(?:jsonl|ndjson)$/i.test(file)) {
    return recordCases(
      readJsonLines(readText(root, file)).map(({ line, value }) => ({ place: `line ${line}`, value })),
      layout,
    );
  }
  if (!/\.(?:json|ya?ml)$/i.test(file))
    reject("", "cases are read from .jsonl, .csv, .tsv, .json and .yaml files. Save it as one of those.");
  const items = readData(root, file, layout.columns?.id);
  if (!Array.isArray(items)) reject("", "the file must hold a list of cases.");
  return recordCases(
    items.map((value, index) => ({ place: `case ${index + 1}`, value })),
    layout,
  );
}

/** A suite's `cases`, with each file's cases in the place of its name. */
export function withCaseFiles(
  suite: Record<string, unknown>,
  { root, ports }: { root: string; ports: Ports },
): unknown {
  const isFileName = (item: unknown): boolean =>
    typeof item === "string" || (isRecord(item) && "file" in item && !("id" in item));
  const items: unknown[] = Array.isArray(suite.cases) ? suite.cases : [suite.cases];
  if (!items.some(isFileName)) return suite.cases;
  return items.flatMap((item) => {
    if (!isFileName(item)) return [item];
    const { file: pattern, ...layout } = caseFile(typeof item === "string" ? { file: item } : item, "cases");
    const stray = Object.keys(layout.columns ?? {}).find((key) => !targetOf(key));
    if (stray !== undefined)
      reject("cases.columns:", `"${stray}" is no key of a case. ${suggest(stray, outputCase.keys)}`);
    const files = ports.files.glob([pattern]);
    if (files.length === 0) reject("cases", `"${pattern}" matches no file. Paths start at the project's root.`);
    return files.flatMap((file) =>
      within(file, () => {
        const cases = casesIn(root, file, { ...layout, hasRun: suite.run !== undefined });
        return cases.length > 0 ? cases : reject("", "the file has no cases.");
      }),
    );
  });
}
