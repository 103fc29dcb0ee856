// What a job of GitHub Actions gets without a flag.
import { appendFileSync, fstatSync } from "node:fs";
import { errorMessage } from "../../core/basics/errors.js";
import type { RunReport } from "../../core/report.js";
import { diskError, statOf } from "../../host/disk.js";
import { formatGithub } from "../../reports/github.js";
import { formatMarkdown } from "../../reports/markdown.js";
import type { WriterOptions } from "../../reports/writers.js";
import type { Console } from "../command.js";
import { identityOf } from "./file-identity.js";
import { STANDARD_OUTPUT, type Target } from "./report-targets.js";

/** Above this GitHub drops the whole summary of a step. */
const SUMMARY_BYTES = 1024 * 1024;

/** Ask before a suite's code has run, since that may change the environment. */
export function githubJob(): { summaryFile: string | undefined } | undefined {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  return GITHUB_ACTIONS === "true" ? { summaryFile: GITHUB_STEP_SUMMARY || undefined } : undefined;
}

/** As with `>> "$GITHUB_STEP_SUMMARY"`. */
function goesTo(summaryFile: string, { file }: Target): boolean {
  if (file !== STANDARD_OUTPUT) return identityOf(file) === identityOf(summaryFile);
  const { dev, ino } = fstatSync(1);
  return `${dev}:${ino}` === identityOf(summaryFile);
}

function appendSummary(file: string, report: RunReport, options: WriterOptions): void {
  const used = statOf(file)?.size ?? 0;
  const gap = used > 0 ? "\n\n" : "";
  const text = gap + formatMarkdown(report, { ...options, mostBytes: SUMMARY_BYTES - used - gap.length });
  if (used + Buffer.byteLength(text) > SUMMARY_BYTES) throw new Error("this step's summary is full.");
  appendFileSync(file, text);
}

/** Leaves out what one of `targets` has already put there. */
export function tellJob(
  summaryFile: string | undefined,
  report: RunReport,
  { targets, options, console }: { targets: readonly Target[]; options: WriterOptions; console: Console },
): void {
  // The runner reads commands from both streams, and standard output is the report's.
  if (!targets.some(({ file, format }) => file === STANDARD_OUTPUT && format === "github"))
    console.instruct(formatGithub(report, options));
  // A shard has only part of the verdict. The summary is for `merge` to write.
  if (summaryFile === undefined || report.shard) return;
  try {
    if (!targets.some((target) => goesTo(summaryFile, target))) appendSummary(summaryFile, report, options);
  } catch (error) {
    console.tell(`replaygate: no job summary: ${errorMessage(diskError(error, "write GITHUB_STEP_SUMMARY"))}`);
  }
}
