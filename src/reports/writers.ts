import type { RunReport } from "../core/report.js";
import { formatJson } from "./json.js";
import { formatJunit } from "./junit.js";
import { formatPretty, type PrettyOptions } from "./pretty.js";

interface Writer {
  /** An output file with this ending needs no `--format`. */
  extension: string;
  write(report: RunReport, options: PrettyOptions): string;
}

export const WRITERS = {
  pretty: { extension: ".txt", write: (report, options) => formatPretty(report, undefined, options) },
  json: { extension: ".json", write: formatJson },
  junit: { extension: ".xml", write: formatJunit },
} satisfies Record<string, Writer>;

export type Format = keyof typeof WRITERS;
