// Coverage for runners that have none of their own.
import { join } from "node:path";
import { type InstalledPackage, installedPackage } from "../../../host/typescript/resolve.js";
import type { Job } from "../../job.js";
import { cachedPackages } from "../../tool-cache.js";
import { binOf } from "./runner.js";
import { sourceCoverage } from "./test-results.js";

const C8 = "c8@10.1.3";

/**
 * Gives the project's own c8, or else one from the cache. `args` are arguments for Node that go in front of the program
 * to measure.
 */
export async function c8Meter(job: Job, scratch: string) {
  const c8 =
    installedPackage("c8", job.home) ??
    (installedPackage("c8", await cachedPackages([C8], job.tools)) as InstalledPackage);
  const reports = join(scratch, "coverage");
  return {
    args: [
      ...[binOf(c8, "c8"), "--reporter=json", `--reports-dir=${reports}`, `--temp-directory=${join(scratch, "v8")}`],
      ...["--check-coverage=false", "--all=false"],
    ],
    provenance: `c8 ${c8.version}`,
    read: () => sourceCoverage(join(reports, "coverage-final.json"), job),
  };
}
