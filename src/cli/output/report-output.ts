// Where a report goes, and in which formats.

import { dirname } from "node:path";
import type { Attachment } from "../../core/attachment.js";
import { InputError } from "../../core/basics/errors.js";
import type { RunReport } from "../../core/report.js";
import { findUp, pathFrom } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { fileContent } from "../../host/zip.js";
import { nextStep } from "../../reports/next-step.js";
import { formatPretty } from "../../reports/pretty.js";
import { asPublished, FORMATS, type Format, WRITERS, type WriterOptions } from "../../reports/writers.js";
import type { Console, Flag, Given } from "../command.js";
import { githubJob, tellJob } from "./github-actions.js";
import { checkTargets, STANDARD_OUTPUT, spareProject, type Target, targetsOf } from "./report-targets.js";
import { writeFiles } from "./write-files.js";

export const formatFlag = (formats: readonly Format[]): Flag => ({
  value: "FORMAT",
  help: `${formats.join(", ")} (default: by the ending of --output, or pretty)`,
});

export const OUTPUT_FLAGS = {
  format: formatFlag(FORMATS),
  output: {
    value: "FILE",
    repeats: true,
    help: "write the report to a file, and a summary to standard error; repeat it for more formats",
  },
  verbose: { help: "list every result and finding" },
  "no-github": { help: "in GitHub Actions, add no annotations and no job summary" },
} satisfies Record<string, Flag>;

/** In a worktree or a submodule `.git` is a file. */
function pathInRepository(root: string): string {
  const git = findUp(root, ".git");
  return git === undefined ? "" : pathFrom(dirname(git), root);
}

/** Checks the flags at once, so that a slip shows before anything is called or stored. */
export function reportOutput(given: Given, console: Console, targets: Target[] = targetsOf(given)) {
  checkTargets(targets);
  const files = targets.filter(({ file }) => file !== STANDARD_OUTPUT);
  const printed = targets.find(({ file }) => file === STANDARD_OUTPUT)?.format;
  if (printed && WRITERS[printed].isBinary && process.stdout.isTTY)
    throw new InputError(`--format ${printed} is not text. Add: --output report${WRITERS[printed].endings[0]}`);
  const job = githubJob();
  let root = locate(".").root;

  function print(format: Format, report: RunReport, options: WriterOptions): void {
    const { write, forLog } = WRITERS[format];
    const content = write(report, { ...options, colour: console.hasColour("stdout") });
    console.print(job && forLog && typeof content === "string" ? forLog(content) : fileContent(content));
  }

  return {
    /** All that will be written. */
    formats: [...new Set(targets.map(({ format }) => format))],
    /**
     * Refuses to write over the store, or over one of `files`, which are paths from `root`.
     * The report's paths start at `root` too. Without this call, that is the root of the working folder.
     */
    spare(project: { root: string; files: readonly string[] }): void {
      root = project.root;
      spareProject(targets, root, project.files);
    },
    /**
     * `selection` is the path and filters for the next command. With `attach`, only the terminal shows other
     * outputs than those. Says whether a next command was shown.
     */
    write(report: RunReport, selection: string, attach?: readonly Attachment[]): boolean {
      const options = { selection, verbose: given.has("verbose"), rootPath: pathInRepository(root) };
      const published = (format: Format): RunReport => asPublished(report, format, attach);
      writeFiles(
        files.map(({ file, format }) => {
          const { pieces, write } = WRITERS[format];
          return { file, content: pieces?.(published(format)) ?? fileContent(write(published(format), options)) };
        }),
      );
      if (printed) print(printed, printed === "pretty" ? report : published(printed), options);
      const tellsSummary = files.length > 0 && printed !== "pretty";
      if (tellsSummary)
        console.tell(formatPretty(report, undefined, { ...options, colour: console.hasColour("stderr") }).trimEnd());
      if (job && !given.has("no-github"))
        tellJob(job.summaryFile, published("markdown"), { targets, options, console });
      return (tellsSummary || printed === "pretty") && nextStep(report, selection) !== undefined;
    },
  };
}
