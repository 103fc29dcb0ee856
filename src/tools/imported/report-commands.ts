// A suite's own commands that write a coverage or mutation report, in any language.
import { posix, resolve } from "node:path";
import { hashValue } from "../../core/basics/hash.js";
import type { Hashes } from "../../core/call.js";
import type { Ports } from "../../core/ports.js";
import { wordsOf } from "../../formats/command-line.js";
import { isFile, pathFrom, readConfig } from "../../host/disk.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { quoted } from "../../host/processes/user-command.js";
import { type Job, TESTS } from "../job.js";
import type { Mutated } from "../toolchain.js";
import { coverageIn, mutantsIn, type ReportFile } from "./report-files.js";
import { OUTPUT, runForReports } from "./report-run.js";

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

export type ReportCommands = ReturnType<typeof reportCommands>;

/** What a command writes or has installed is not the same on a machine that only replays. */
const WRITTEN = /(?:>+|\s(?:-o|--?[\w-]*(?:out(?:put)?|profile|log)(?:-?file)?)[\s=])\s*\S+/gi;
const MADE_HERE =
  /\.(?:out|info|log|lcov|prof\w*|exec|db)$|^\.coverage$|(?:coverage|cobertura|report)[\w.-]*\.(?:xml|json)$|(?:^|\/)(?:node_modules|\.?venv|vendor)\//;

/** The files that a command names, and the package's scripts if it runs one. They are inputs of what it measures. */
export function commandInputs({ command, report }: Partial<Making>, root: string, ports: Ports): Hashes {
  if (command === undefined) return {};
  const files = wordsOf(command.replace(WRITTEN, " ").replace(/[;&|()<]/g, " "))
    .map((word) => posix.normalize(word.replace(/^--?[\w-]+=/, "")))
    .filter((word) => word !== posix.normalize(report ?? "") && !MADE_HERE.test(word))
    .filter((word) => !posix.isAbsolute(word) && isFile(resolve(root, word)));
  const scripts = /\b(?:npm|pnpm|yarn)\b/.test(command) && readConfig(resolve(root, "package.json")).scripts;
  return {
    ...Object.fromEntries(files.map((path) => [`file:${path}`, ports.files.hash(path)])),
    ...(scripts ? { scripts: hashValue(ports, scripts) } : {}),
  };
}

/** A command that names no file of a pair is run once, for all of them. */
export function reportCommands(root: string) {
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
        const run = await runForReports({ name, command: line, root, cwd: root, seconds, output, reports: { report } });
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
  const covering = maker("the coverage command", coverageIn);
  const mutating = maker("the mutation command", mutantsIn);
  return {
    coverage: async (making: Making, pair: Pair) => (await covering(making, pair))(pair.source),
    async mutation(making: Making, pair: Pair, mayLack = false): Promise<Mutated> {
      const mutantsOf = await mutating(making, pair);
      if (mayLack && !mutantsOf.hasMutants(pair.source)) return { file: undefined, provenance: "command" };
      const { file, tool } = mutantsOf(pair);
      return { file, provenance: ["command", ...tool].join(" ").slice(0, 60) };
    },
  };
}
