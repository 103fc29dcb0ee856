// Coverage by a tool that is put in front of the runner: the project's own c8 or nyc, or else c8 from the cache.
import { join } from "node:path";
import { isRecord } from "../../../core/basics/json.js";
import { readConfig } from "../../../host/disk.js";
import { type InstalledPackage, installedPackage } from "../../../host/typescript/resolve.js";
import { cachedPackages } from "../../tool-cache.js";
import { testScript } from "../test-script.js";
import { binOf, measuresOutside, type Ran, type RunJob } from "./runner.js";
import { coverageIn } from "./test-results.js";

const C8 = "c8@10.1.3";

interface Meter {
  /** The arguments for Node that go in front of the program to measure. */
  args: string[];
  read(): Ran["measured"];
}

function meter(name: string, tool: InstalledPackage, scratch: string, isOutside: boolean): Meter {
  const reports = join(scratch, "coverage");
  // nyc rewrites the files that it measures, which a test that hands a function to a browser would not survive.
  const tests = ["**/{test,tests,spec,__tests__}/**", "**/*.{test,spec}.*"];
  const excluded = ["**/node_modules/**", ...(name === "nyc" ? tests : [])];
  return {
    args: [
      ...[binOf(tool, name), "--reporter=json", `--report-dir=${reports}`, `--temp-directory=${join(scratch, "raw")}`],
      ...["--include=**", ...excluded.map((glob) => `--exclude=${glob}`), "--check-coverage=false", "--all=false"],
      ...(isOutside ? ["--allowExternal"] : []),
    ],
    read: () => ({ files: coverageIn(reports), tool: `${name} ${tool.version}` }),
  };
}

/** Finds the tool that the project's scripts run. That of the test script comes first. nyc cannot look outside its folder. */
export function ownMeter(job: RunJob, sources: readonly string[], scratch: string): Meter | undefined {
  const isOutside = measuresOutside(job, sources);
  const { scripts } = readConfig(join(job.home, "package.json"));
  for (const script of [testScript(job.home), ...Object.values(isRecord(scripts) ? scripts : {})]) {
    const name = /(?:^|\s)(c8|nyc)\s/.exec(String(script))?.[1];
    const tool = name && installedPackage(name, job.home);
    if (tool && !(isOutside && name === "nyc")) return meter(name, tool, scratch, isOutside);
  }
  return undefined;
}

export async function meterFor(job: RunJob, sources: readonly string[], scratch: string): Promise<Meter> {
  const c8 = async (): Promise<InstalledPackage> =>
    installedPackage("c8", job.home) ??
    (installedPackage("c8", await cachedPackages([C8], job.tools)) as InstalledPackage);
  return ownMeter(job, sources, scratch) ?? meter("c8", await c8(), scratch, measuresOutside(job, sources));
}
