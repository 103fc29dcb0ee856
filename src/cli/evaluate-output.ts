// Where `evaluate` writes. It is checked before any call, so that no paid result is lost.
import { accessSync, constants, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, extname, sep } from "node:path";
import { oneOf, reject } from "../core/rules.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { diskError, isFile, isFolder, statOf, upwards } from "../host/disk.js";
import { type Envelope, envelopeJson } from "../reports/envelope.js";
import { envelopeCsv } from "../reports/envelope-csv.js";
import { envelopeXlsx } from "../reports/envelope-xlsx.js";
import { pathIn } from "../suites/evaluate/input-files.js";
import type { EvaluationRequest } from "../suites/evaluate/request.js";
import type { Given } from "./command.js";
import { DEFAULT_OUTPUT, type FlagName, textOf } from "./evaluate-flags.js";

const WRITERS = { json: envelopeJson, csv: envelopeCsv, excel: envelopeXlsx, xlsx: envelopeXlsx };

export interface Output {
  path: string;
  write(envelope: Envelope): void;
}

function formatOf(given: Given, path: string): keyof typeof WRITERS {
  const named = textOf(given, "format")?.toLowerCase();
  const ending = extname(path).slice(1).toLowerCase();
  if (named === undefined && ending === "xls") reject(`--output ${path}`, "names Excel's old format. End it in .xlsx.");
  const byEnding = ending === "csv" || ending === "xlsx" ? ending : "json";
  return oneOf(["json", "csv", "excel", "xlsx"])(named ?? byEnding, "--format");
}

function inputsOf(given: Given, { pairs, coverage, mutation }: EvaluationRequest): (string | undefined)[] {
  const named = (["mapping", "criteria", "package", "stryker-config"] satisfies FlagName[])
    .flatMap((flag) => given.get(flag) ?? [])
    .map((path) => pathIn(".", path))
    .filter(isFile)
    .map((file) => realpathSync(file));
  return [...named, ...pairs.flatMap(({ source, tests }) => [source, ...tests]), coverage?.report, mutation?.report];
}

export function outputOf(given: Given, request: EvaluationRequest): Output {
  const named = textOf(given, "output");
  const format = formatOf(given, named ?? DEFAULT_OUTPUT);
  // No spreadsheet opens a workbook that is named .json.
  const path = named ?? (WRITERS[format] === envelopeXlsx ? DEFAULT_OUTPUT.replace(/json$/, "xlsx") : DEFAULT_OUTPUT);
  const file = pathIn(".", path);
  const refuse = (problem: string): never => reject(`--output ${path}`, `${problem}. Name another file.`);
  if (isFolder(file) || /[/\\]$/.test(path)) refuse("is a folder");
  if (file.split(sep).includes(STORE_FOLDER)) refuse("is in the store");
  if (isFile(file) && inputsOf(given, request).includes(realpathSync(file))) refuse("is one of the inputs");
  const nearest = upwards(file).find((each) => statOf(each) !== undefined) ?? file;
  if (nearest !== file && !isFolder(nearest)) refuse("has a file in its path");

  function onDisk(action: () => void): void {
    try {
      action();
    } catch (error) {
      throw diskError(error, `write ${path}`);
    }
  }
  onDisk(() => accessSync(nearest, constants.W_OK));
  return {
    path,
    write: (envelope) =>
      onDisk(() => {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, WRITERS[format](envelope));
      }),
  };
}
