// `dotnet test` on a pair's tests, with coverlet as its collector.
import { CallError } from "../../core/basics/errors.js";
import { readTrx, type TrxTest } from "../../formats/tool-reports/trx.js";
import { pathFrom, readUserText } from "../../host/disk.js";
import { coverageIn } from "../imported/report-files.js";
import { OUTPUT } from "../imported/report-run.js";
import type { TestOptions, TestRun } from "../job.js";
import type { PairJob } from "../toolchain.js";
import { runDotnet, targetOf, type Workspace } from "./target.js";

/** The TRX logger keeps a copy of the coverage further down. */
const REPORTS = { results: `${OUTPUT}/*.trx`, coverage: `${OUTPUT}/*/coverage.cobertura.xml` };

export async function runDotnetTests(workspace: Workspace, job: PairJob, options: TestOptions): Promise<TestRun> {
  const { root } = workspace;
  const { coverage, seconds, scratch: output } = options;
  const tests = job.tests.map((test) => pathFrom(root, test));
  const { testProject, cwd, filter, framework, sdk, fileOf } = await targetOf(workspace, tests, options);
  const provenance = `dotnet ${sdk}`;
  if (filter === undefined) return { result: { passed: 0, skipped: 0, failures: [] }, provenance };
  const args = [
    ...["test", testProject, "--filter", filter, "--logger", "trx", "--results-directory", output],
    ...(framework === undefined ? [] : ["--framework", framework]),
    ...(coverage ? ["--collect", "XPlat Code Coverage;Format=cobertura"] : []),
    // With this on, the filter and the logger are ignored. With the other, a coverlet.msbuild would instrument too.
    ...["-p:TestingPlatformDotnetTestSupport=false", "-p:CollectCoverage=false"],
  ];
  const run = await runDotnet(args, { root, cwd, seconds, output, reports: REPORTS });
  const results = run.written("results");
  if (results === undefined) throw run.failure();

  const ran = readTrx(readUserText(results));
  const stranger = ran.find((test) => test.className !== "" && fileOf(test) === undefined);
  if (stranger)
    throw new CallError(
      `dotnet test also ran ${stranger.className}.${stranger.method}, which is not in the pair's files. Add its file to the pair`,
      "no-evidence",
    );
  const those = (wanted: string): TrxTest[] => ran.filter(({ outcome }) => outcome === wanted);
  const [passed, skipped] = [those("passed").length, those("skipped").length];
  const failures = those("failed").map((test) => ({ file: fileOf(test) ?? (tests[0] as string), name: test.name }));
  if (failures.length > 0 || (passed === 0 && run.code === 0))
    return { result: { passed, skipped, failures }, provenance };

  const file = coverage ? run.written("coverage") : undefined;
  if (coverage && file === undefined && (run.code === 0 || /Unable to find a datacollector/.test(run.log)))
    throw new CallError(
      `dotnet test wrote no coverage. Run: dotnet add ${pathFrom(root, testProject)} package coverlet.collector`,
    );
  // As after a crash of the test host, which leaves the results of the tests before it.
  if (run.code !== 0) throw run.failure();
  const measured = file && coverageIn({ root, file, label: "coverlet's report", bases: [root] })(job.source);
  return { result: { passed, skipped, failures, coverage: measured || undefined }, provenance };
}
