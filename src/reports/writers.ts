// The formats of a run's report. `--format`, its help and the handling of `--output` all come from this table.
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
import type { Archive } from "./sheets/workbook.js";
import { formatXlsx } from "./sheets/xlsx.js";

export type WriterOptions = PrettyOptions & AlertOptions;

/** Patterns for how a file starts and ends, read as Latin-1. They must also fit the files of earlier releases. */
export type Signature = { head: RegExp; tail?: RegExp } | { head?: RegExp; tail: RegExp };

export interface Writer {
  /** An output file with one of these endings needs no `--format`. */
  endings: readonly string[];
  write(report: RunReport, options: WriterOptions): string | Archive;
  /** `--output` replaces an existing file only if it has the signature of some format. */
  signature: Signature;
  /** The same text a little at a time, so that a large file is never in memory whole. */
  pieces?(report: RunReport): Iterable<string>;
  /** The format is not text, so it is not printed on a terminal. */
  isBinary?: true;
  /** The format shows source files, so `run` gathers them without `--attach`. */
  showsSources?: true;
  /** The text as it may stand in the log of a CI job, where no user's text must read as a command. */
  forLog?(text: string): string;
}

const TABLE = {
  pretty: {
    endings: [".txt"],
    write: (report, options) => formatPretty(report, undefined, options),
    signature: { tail: /\(\d+ pass, \d+ fail, \d+ unevaluable; exit \d\)\r?\n(?:Next: .*\r?\n)?$/ },
    forLog: textForLog,
  },
  json: {
    endings: [".json"],
    write: formatJson,
    signature: { head: /^\{\s*"formatVersion":\s*\d+,\s*"exitCode":\s*\d,/ },
    forLog: jsonForLog,
  },
  junit: {
    endings: [".xml"],
    write: formatJunit,
    signature: { head: /^<\?xml [^>]*>\s*<testsuites name="replaygate"/ },
    pieces: junitPieces,
    forLog: xmlForLog,
  },
  markdown: {
    endings: [".md", ".markdown"],
    write: formatMarkdown,
    signature: { head: /^## .*\s+replaygate(?:, shard \d+ of \d+)?: \d+ pass, \d+ fail, / },
    forLog: textForLog,
  },
  github: {
    endings: [],
    write: formatGithub,
    signature: { head: /^::(?:error|warning|notice) [^\n]*?title=replaygate/ },
  },
  sarif: {
    endings: [".sarif", ".sarif.json"],
    write: formatSarif,
    signature: { head: /^\{\s*"\$schema":[^{]*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"replaygate"/ },
    forLog: jsonForLog,
  },
  csv: {
    endings: [".csv"],
    write: formatCsv,
    signature: { head: /^suite,case,assertion,kind,status,score,cause,change,/ },
    forLog: textForLog,
  },
  html: {
    endings: [".html", ".htm"],
    write: formatHtml,
    signature: { head: /^<!doctype html>[\s\S]*?"data:,">\s*<title>[^<]* replaygate(?: compare)?<\/title>/ },
    showsSources: true,
    forLog: textForLog,
  },
  xlsx: {
    endings: [".xlsx"],
    write: formatXlsx,
    // Spreadsheet programs put their document properties after the styles, so a workbook that one saved does not fit.
    signature: {
      head: /^PK[\s\S]{28}\[Content_Types\]\.xml/,
      tail: /xl\/worksheets\/sheet\d+\.xmlPK[\s\S]{44}xl\/styles\.xmlPK[\s\S]{20}$/,
    },
    isBinary: true,
  },
} satisfies Record<string, Writer>;

export type Format = keyof typeof TABLE;
export const WRITERS: Record<Format, Writer> = TABLE;
export const FORMATS = Object.keys(WRITERS) as Format[];

/**
 * Gives a report with only the attachments that a format may publish. `attach` is what the user asked for. Outputs are
 * also gathered unasked for the terminal, and sources for HTML. A shard keeps its sources, since `merge` may write that.
 */
export function asPublished(report: RunReport, format: Format, attach: readonly Attachment[] | undefined): RunReport {
  if (attach === undefined) return report;
  const { sources, outputs } = report.attachments ?? {};
  const hasSources = attach.includes("sources") || WRITERS[format].showsSources || report.shard;
  const kept = { ...(hasSources && sources && { sources }), ...(attach.includes("outputs") && outputs && { outputs }) };
  return { ...report, attachments: Object.keys(kept).length > 0 ? kept : undefined };
}

/** The format that a file's name asks for. The longest ending that fits decides. */
export function formatOfFile(file: string): Format | undefined {
  const fits = FORMATS.flatMap((format) => WRITERS[format].endings.map((ending) => ({ format, ending })))
    .filter(({ ending }) => file.toLowerCase().endsWith(ending))
    .sort((a, b) => b.ending.length - a.ending.length);
  return fits[0]?.format;
}
