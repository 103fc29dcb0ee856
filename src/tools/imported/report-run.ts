// Runs a command for the reports that it writes. One that was there before is never taken for a new one.
import { statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import { listSome } from "../../core/basics/text.js";
import { pathFrom } from "../../host/disk.js";
import { createFiles } from "../../host/files.js";
import { errorLines, runProcess, toolEnvironment } from "../../host/processes/process.js";
import { type CommandLine, programOf } from "../../host/processes/user-command.js";

/** In a report's path, a new and empty folder. */
export const OUTPUT = "{output}";

export interface ReportCommand<Name extends string> {
  /** For messages. */
  name: string;
  command: CommandLine;
  root: string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
  seconds: number;
  /** The folder that `{output}` stands for. */
  output: string;
  /** Globs from `cwd`, or from `{output}/`. */
  reports: Record<Name, string>;
}

/** By each file, what any write to it changes. */
function statesOf(glob: string, { cwd, output }: Pick<ReportCommand<string>, "cwd" | "output">): Map<string, string> {
  const [base, pattern] = glob.startsWith(`${OUTPUT}/`) ? [output, glob.slice(OUTPUT.length + 1)] : [cwd, glob];
  const files = createFiles(base).glob([pattern]);
  return new Map(
    files.map((path) => {
      const { ino, size, mtimeNs } = statSync(resolve(base, path), { bigint: true });
      return [resolve(base, path), `${ino} ${size} ${mtimeNs}`];
    }),
  );
}

export async function runForReports<Name extends string>(given: ReportCommand<Name>) {
  const { name, command, cwd, seconds, output, reports } = given;
  const before = new Map(Object.values<string>(reports).flatMap((glob) => [...statesOf(glob, given)]));
  const usual = toolEnvironment(given.root);
  const env = { ...usual, PATH: [join(cwd, "node_modules", ".bin"), usual.PATH].join(delimiter), ...given.env };
  const { code, log } = await runProcess({ name, ...programOf(command), cwd, env, seconds });
  return {
    code,
    log,
    /** Gives the absolute path of the one file of that name which this run wrote, if it wrote one. */
    written(report: Name): string | undefined {
      const files = [...statesOf(reports[report], given)].flatMap(([file, state]) =>
        before.get(file) === state ? [] : file,
      );
      if (files.length <= 1) return files[0];
      const names = files.map((file) => pathFrom(file.startsWith(output) ? output : cwd, file));
      throw new CallError(`${name} wrote several files that match ${reports[report]}: ${listSome(names, 3)}`);
    },
    /** Gives the error that says that the command did not succeed, with what it said of the reason. */
    failure(): CallError {
      const how = code === 0 ? "wrote no new report" : code === null ? "was killed" : `exited with ${code}`;
      return new CallError(`${name} ${how}: ${errorLines(log, output)}`);
    },
  };
}
