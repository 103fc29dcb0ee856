// Where `evaluate` writes. It is checked before any call, so that no paid result is lost.

import { extname } from "node:path";
import { oneOf, reject } from "../../core/basics/validate.js";
import { pathIn } from "../../features/evaluate/input-files.js";
import type { EvaluationRequest } from "../../features/evaluate/request.js";
import { fileContent } from "../../host/zip.js";
import type { Envelope } from "../../reports/features/envelope.js";
import { formatJson } from "../../reports/json.js";
import { envelopeCsv } from "../../reports/sheets/envelope-csv.js";
import { envelopeXlsx } from "../../reports/sheets/envelope-xlsx.js";
import type { Given } from "../command.js";
import { DEFAULT_OUTPUT, type FlagName, textOf } from "../flags/evaluate-flags.js";
import { identityOf } from "./file-identity.js";
import { checkTargets, STANDARD_OUTPUT, spareProject, type Target } from "./report-targets.js";
import { writeFiles } from "./write-files.js";

const WRITERS = { json: formatJson, csv: envelopeCsv, xlsx: envelopeXlsx };

function formatOf(given: Given, path: string): keyof typeof WRITERS {
  const named = textOf(given, "format")?.toLowerCase();
  const ending = extname(path).slice(1).toLowerCase();
  if (named === undefined && ending === "xls") reject(`--output ${path}`, "names Excel's old format. End it in .xlsx.");
  const byEnding = ending === "csv" || ending === "xlsx" ? ending : "json";
  const format = oneOf(["json", "csv", "excel", "xlsx"])(named ?? byEnding, "--format");
  return format === "excel" ? "xlsx" : format;
}

function inputsOf(given: Given, { pairs, coverage, mutation }: EvaluationRequest): string[] {
  const named = (["mapping", "criteria", "package", "stryker-config"] satisfies FlagName[])
    .flatMap((flag) => given.get(flag) ?? [])
    .map((path) => pathIn(".", path));
  const reports = [coverage, mutation].flatMap((part) => part?.report ?? []);
  return [...named, ...reports, ...pairs.flatMap(({ source, tests }) => [source, ...tests])];
}

/** No spreadsheet opens a workbook that is named .json, so that format has its own ending. */
export const defaultOutput = (given: Given): string =>
  formatOf(given, DEFAULT_OUTPUT) === "xlsx" ? DEFAULT_OUTPUT.replace(/json$/, "xlsx") : DEFAULT_OUTPUT;

export function outputOf(given: Given, request: EvaluationRequest): { path: string; write(envelope: Envelope): void } {
  const named = textOf(given, "output")?.replaceAll("\\", "/");
  if (named === STANDARD_OUTPUT) reject("--output", "must name a file.");
  const file = named ?? defaultOutput(given);
  const format = formatOf(given, file);
  const targets: Target[] = [{ file, format }];
  checkTargets(targets);
  if (inputsOf(given, request).map(identityOf).includes(identityOf(file)))
    reject(`--output ${file}`, "is one of the inputs. Name another file.");
  spareProject(targets, request.root, []);
  return { path: file, write: (envelope) => writeFiles([{ file, content: fileContent(WRITERS[format](envelope)) }]) };
}
