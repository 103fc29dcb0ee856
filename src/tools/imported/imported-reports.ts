// Reports that the project's own tools wrote before `record` began. A file's time can show that a report is too old,
// and never that it is new, since a copy gets a new time. What can be known besides is the text that a report holds,
// and whether it is byte for byte the report that an earlier recording took.

import { resolve } from "node:path";
import { CallError } from "../../core/basics/errors.js";
import { memoize } from "../../core/basics/memo.js";
import type { FileCoverage } from "../../formats/tool-reports/coverage.js";
import { isFile, isInside, pathFrom, statOf, upwards } from "../../host/disk.js";
import { hashFile } from "../../host/file-hash.js";
import { FILE_INPUT } from "../file-inputs.js";
import type { Job } from "../job.js";
import type { Mutated } from "../toolchain.js";
import { coverageIn, mutantsIn, outOfDate, type ReportFile } from "./report-files.js";

export interface Import {
  job: Pick<Job, "root" | "home" | "source" | "tests">;
  /** The files that the report must not be older than. Absolute. */
  needed: readonly string[];
  /** The traced inputs of the recording that is about to be replaced, if there is one. */
  replaces: readonly string[] | undefined;
}

export type ImportedReports = ReturnType<typeof importedReports>;

/** A checkout writes a committed report and its sources in no particular order. */
const CHECKOUT_MS = 5000;

function checkAge(report: string, { job, needed, replaces }: Import, vouched: readonly string[]): void {
  const made = (statOf(resolve(job.root, report))?.mtimeMs ?? 0) + (replaces ? 0 : CHECKOUT_MS);
  const newer = needed.find((file) => !vouched.includes(file) && (statOf(file)?.mtimeMs ?? 0) > made);
  if (newer) throw outOfDate(report, `is older than ${pathFrom(job.root, newer)}`);
  // A deleted file has no time of its own, but its folder's changed with it.
  for (const name of replaces ?? []) {
    const path = name.replace(FILE_INPUT, "");
    if (!FILE_INPUT.test(name) || isFile(resolve(job.root, path))) continue;
    const changed = upwards(resolve(job.root, path)).map(statOf).find(Boolean)?.mtimeMs ?? 0;
    if (changed > made) throw outOfDate(report, `is older than the removal of ${path}`);
  }
}

/** Each report is read once. Its path is from the root. */
export function importedReports(root: string) {
  function located(report: string): ReportFile {
    const file = resolve(root, report);
    if (!isFile(file)) throw new CallError(`there is no report at ${report}. Run the tool that writes it first`);
    const packages = upwards(file).filter(
      (folder) => isInside(root, folder) && isFile(resolve(folder, "package.json")),
    );
    return { root, file, label: report, bases: [...new Set([...packages, root])], isShared: !isInside(root, file) };
  }
  const coverageAt = memoize((report) => coverageIn(located(report)));
  const mutantsAt = memoize((report) => mutantsIn(located(report)));

  return {
    hashOf: memoize((report) => hashFile(root, report)),
    coverage(report: string, what: Import): FileCoverage | undefined {
      const coverageOf = coverageAt(report);
      checkAge(report, what, []);
      return coverageOf(what.job.source);
    },
    /** `held` has the files whose whole text the report holds. */
    mutation(report: string, what: Import, mayLack = false): Mutated & { held: string[] } {
      if (mayLack && !mutantsAt(report).hasMutants(what.job.source))
        return { file: undefined, held: [], provenance: "imported" };
      const { file, tool, held } = mutantsAt(report)(what.job);
      checkAge(report, what, held);
      return { file, held, provenance: ["imported", ...tool].join(" ").slice(0, 60) };
    },
  };
}
