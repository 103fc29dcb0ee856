import type { Attachment } from "../core/attachment.js";
import type { RunReport } from "../core/report.js";
import type { AlertOptions } from "./alerts.js";
import { formatGithub } from "./github.js";
import { formatHtml } from "./html/html.js";
import { formatJson } from "./json.js";
import { formatJunit, junitPieces } from "./junit.js";
import { jsonForLog, textForLog, xmlForLog } from "./log-safety.js";
import { formatMarkdown } from "./markdown.js";
import { formatPretty, type PrettyOptions } from "./pretty.js";
import { formatSarif } from "./sarif.js";
import { formatCsv } from "./sheets/csv.js";
import { formatXlsx } from "./sheets/xlsx.js";

export type WriterOptions = PrettyOptions & AlertOptions & { attach?: readonly Attachment[] | undefined };

/** Sources are also gathered unasked, for HTML. A shard keeps them, since `merge` may write that. */
function asAsked(report: RunReport, { attach }: WriterOptions): RunReport {
  if (attach === undefined || attach.includes("sources") || report.shard) return report;
  const outputs = report.attachments?.outputs;
  return { ...report, attachments: outputs && { outputs } };
}

export interface Writer {
  /** An output file with one of these endings needs no `--format`. */
  endings: readonly string[];
  write(report: RunReport, options: WriterOptions): string | Uint8Array;
  /** The same text a little at a time, so that a large file is never in memory whole. */
  pieces?(report: RunReport): Iterable<string>;
  isBinary?: true;
  /** The text as it may stand in the log of a CI job, where no user's text must read as a command. */
  forLog?(text: string): string;
}

const TABLE = {
  pretty: {
    endings: [".txt"],
    write: (report, options) => formatPretty(report, undefined, options),
    forLog: textForLog,
  },
  json: { endings: [".json"], write: (report, options) => formatJson(asAsked(report, options)), forLog: jsonForLog },
  junit: { endings: [".xml"], write: formatJunit, pieces: junitPieces, forLog: xmlForLog },
  markdown: { endings: [".md", ".markdown"], write: formatMarkdown, forLog: textForLog },
  github: { endings: [], write: formatGithub },
  sarif: { endings: [".sarif", ".sarif.json"], write: formatSarif, forLog: jsonForLog },
  csv: { endings: [".csv"], write: formatCsv, forLog: textForLog },
  html: { endings: [".html", ".htm"], write: formatHtml, forLog: textForLog },
  xlsx: { endings: [".xlsx"], write: formatXlsx, isBinary: true },
} satisfies Record<string, Writer>;

export type Format = keyof typeof TABLE;
export const WRITERS: Record<Format, Writer> = TABLE;
export const FORMATS = Object.keys(WRITERS) as Format[];

/** By the longest ending that fits. */
export function formatOfFile(file: string): Format | undefined {
  const fits = FORMATS.flatMap((format) => WRITERS[format].endings.map((ending) => ({ format, ending })))
    .filter(({ ending }) => file.toLowerCase().endsWith(ending))
    .sort((a, b) => b.ending.length - a.ending.length);
  return fits[0]?.format;
}
