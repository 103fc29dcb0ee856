// A suite's own commands that write a coverage or mutation report, in any language.
import { posix, resolve } from "node:path";
import type { FileCoverage } from "../formats/coverage.js";
import { withScratchFolder } from "../host/cleanup.js";
import { isFile, pathFrom } from "../host/disk.js";
import { quoted } from "../host/user-command.js";
import { TESTS } from "./command.js";
import type { Mutated } from "./language.js";
import { type CoverageIn, coverageIn, type MutantsIn, mutantsIn, type ReportFile } from "./report-files.js";
import { OUTPUT, runForReports } from "./report-run.js";
import type { Job } from "./runner.js";
import { wordsOf } from "./test-script.js";

const SOURCE = "{source}";
/** A new file to write the report to. */
export const REPORT = "{report}";
const PLACEHOLDER = /\{(?:source|tests|report|output)\}/g;

export interface Making {
  command: string;
  report?: string | undefined;
  seconds: number;
}

type Pair = Pick<Job, "source" | "tests">;

export interface ReportCommands {
  coverage(making: Making, pair: Pair): Promise<FileCoverage | undefined>;
  mutation(making: Making, pair: Pair): Promise<Mutated>;
}

const SCRIPT_OR_SETTINGS =
  /\.(?:sh|ps1|cmd|bat|py|[cm]?[jt]s|toml|ya?ml|cfg|ini|runsettings)$|(?:conf(?:ig)?|rc)(?:\.json)?$/;

/** The scripts and settings that a command names, from the root. They are inputs of what it measures. */
export const filesNamedIn = (command: string, root: string): string[] =>
  wordsOf(command)
    .map((word) => posix.normalize(word.replace(/^--?[\w-]+=/, "")))
    .filter((word) => SCRIPT_OR_SETTINGS.test(word) && !posix.isAbsolute(word) && isFile(resolve(root, word)));

/** A command that names no file of a pair is run once, for all of them. */
export function reportCommands(root: string): ReportCommands {
  function maker<T>(name: string, read: (report: ReportFile) => T): (making: Making, pair: Pair) => Promise<T> {
    let shared: Promise<T> | undefined;
    const make = ({ command, report = `${OUTPUT}/report`, seconds }: Making, pair: Pair): Promise<T> =>
      withScratchFolder(async (output) => {
        const paths: Record<string, readonly string[]> = {
          [SOURCE]: [pathFrom(root, pair.source)],
          [TESTS]: pair.tests.map((test) => pathFrom(root, test)),
          [REPORT]: [resolve(output, "report")],
          [OUTPUT]: [output],
        };
        const line = command.replace(PLACEHOLDER, (word) => (paths[word] ?? []).map(quoted).join(" "));
        const run = await runForReports({ name, command: line, cwd: root, seconds, output, reports: { report } });
        const file = run.code === 0 ? run.written("report") : undefined;
        if (file === undefined) throw run.failure();
        return read({ root, file, label: `the report of ${name}`, bases: [root] });
      });
    return (making, pair) => {
      if (making.command.includes(SOURCE) || making.command.includes(TESTS)) return make(making, pair);
      shared ??= make(making, pair);
      return shared;
    };
  }
  const covering = maker<CoverageIn>("the coverage command", coverageIn);
  const mutating = maker<MutantsIn>("the mutation command", mutantsIn);
  return {
    coverage: async (making, pair) => (await covering(making, pair))(pair.source),
    async mutation(making, pair) {
      const { file, tool } = (await mutating(making, pair))(pair);
      return { file, provenance: ["command", ...tool].join(" ").slice(0, 60) };
    },
  };
}
