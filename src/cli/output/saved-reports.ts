// For the commands that start from a saved JSON report.

import { join } from "node:path";
import { InputError, within } from "../../core/basics/errors.js";
import type { RunReport } from "../../core/report.js";
import { readReport } from "../../formats/saved-report.js";
import { isFile, readUserText } from "../../host/disk.js";
import { locate } from "../../host/project-root.js";
import { identityOf } from "./file-identity.js";
import { STANDARD_OUTPUT, type Target } from "./report-targets.js";

export async function loadReport(path: string, targets: readonly Target[]): Promise<RunReport> {
  const text = within(path, () => readUserText(path));
  const over = targets.find(({ file }) => file !== STANDARD_OUTPUT && identityOf(file) === identityOf(path));
  if (over) throw new InputError(`--output ${over.file} is the report itself. Name another file.`);
  return readReport(text, path);
}

/** The project that has the report's suites: that of the working folder, or else that of the report's file. */
export function projectOf({ suites = [] }: RunReport, path: string): { root: string; files: string[] } {
  const files = suites.flatMap(({ file }) => file ?? []);
  const hasSuites = (root: string): boolean => files.some((file) => isFile(join(root, file)));
  const here = locate(".").root;
  const there = isFile(path) && !hasSuites(here) ? locate(path).root : here;
  return { root: hasSuites(there) ? there : here, files };
}
