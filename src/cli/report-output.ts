// Where a report goes, and in which formats.
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { BASELINES } from "../core/baseline.js";
import { RECORDINGS } from "../core/case-file.js";
import { InputError } from "../core/errors.js";
import type { RunReport } from "../core/report.js";
import { oneOf } from "../core/rules.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { diskError, isFile, isFolder, pathFrom } from "../host/disk.js";
import { type Format, WRITERS } from "../reports/writers.js";
import type { Console, Flag, Given } from "./command.js";

const FORMATS = Object.keys(WRITERS) as Format[];

export const OUTPUT_FLAGS = {
  format: { value: "FORMAT", help: `${FORMATS.join(", ")} (default: by the ending of --output, or pretty)` },
  output: { value: "FILE", help: "write the report to a file, and a summary to standard error" },
  verbose: { help: "list every result and finding" },
} satisfies Record<string, Flag>;

export interface ReportOutput {
  /** All that will be written. */
  formats: Format[];
  /** Refuses to write over the store, or over one of `files`, which are paths from `root`. */
  spare(project: { root: string; files: readonly string[] }): void;
  /** `selection` is the path and filters for the next command. Says whether a next command was shown. */
  write(report: RunReport, selection: string): boolean;
}

function formatOf(given: Given, output: string | undefined): Format {
  const [named] = given.get("format") ?? [];
  if (named !== undefined) return oneOf(FORMATS)(named, "--format");
  return FORMATS.find((format) => WRITERS[format].extension === extname(output ?? "").toLowerCase()) ?? "pretty";
}

function writeReport(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw diskError(error, `write ${file}`);
  }
}

/** Checks the flags at once, so that a slip shows before anything is called or stored. */
export function reportOutput(given: Given, console: Console): ReportOutput {
  const [output] = given.get("output") ?? [];
  if (output !== undefined && isFolder(output)) throw new InputError(`--output ${output} is a folder. Name a file.`);
  const format = formatOf(given, output);
  return {
    formats: [format],
    spare({ root, files }) {
      if (output === undefined) return;
      const path = pathFrom(root, isFile(output) ? realpathSync(output) : resolve(output));
      const isStored = [RECORDINGS, BASELINES].some((folder) => path.startsWith(`${STORE_FOLDER}/${folder}/`));
      if (isStored || files.includes(path))
        throw new InputError(`--output ${output} is part of the gate itself. Name another file.`);
    },
    write(report, selection) {
      const render = (as: Format, colour: boolean): string =>
        WRITERS[as].write(report, { colour, selection, verbose: given.has("verbose") });
      const text = render(format, output === undefined && console.hasColour("stdout"));
      if (output === undefined) console.print(text);
      else writeReport(output, text);
      const summary = output === undefined ? text : render("pretty", console.hasColour("stderr"));
      if (output !== undefined) console.tell(summary.trimEnd());
      return summary.includes("\nNext: ");
    },
  };
}
