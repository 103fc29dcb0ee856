// The coverage call of a pair. It runs the pair's tests, and measures their coverage or imports it from a report.
import { IMPORTED, type TestFacts } from "../../../assertions/pair/pair.js";
import type { Scope } from "../../../core/assertion.js";
import { isCallError } from "../../../core/basics/errors.js";
import { isRecord } from "../../../core/basics/json.js";
import { compareText } from "../../../core/basics/text.js";
import type { Call, Performed } from "../../../core/call.js";
import { describeError } from "../../../core/redaction/describe-error.js";
import type { FileCoverage, Tally } from "../../../formats/tool-reports/coverage.js";
import { withScratchFolder } from "../../../host/processes/cleanup.js";
import { outOfDate } from "../../../tools/imported/report-files.js";
import { type PairSetup, prepareMeasurement, reportDiffers, type WholeCall } from "./measurement.js";

interface RecordedCoverage extends TestFacts {
  /** The hash of the source's exact text when this was recorded. */
  layout?: string;
  /** The uncovered lines as numbers of tokens, which a cosmetic edit leaves as they are. */
  missedTokens?: string | undefined;
  /** The hash of the report that the coverage was imported from. */
  report?: string;
}

const coveredShare = (tally: Tally | undefined): number => (tally?.total ? tally.covered / tally.total : 0);

/**
 * Gives the reason why an imported report cannot come from today's tests, if there is one. `ownCoverage` is what we
 * measured ourselves, and `earlier` is the last recording.
 */
function whyReportIsStale(
  now: RecordedCoverage,
  ownCoverage: FileCoverage | undefined,
  earlier: RecordedCoverage | undefined,
): string | undefined {
  const isOverstated = (metric: "lines" | "branches"): boolean =>
    coveredShare(now.coverage?.[metric]) > coveredShare(ownCoverage?.[metric]);
  const hasFallen = (metric: "lines" | "branches"): boolean =>
    isOverstated(metric) && coveredShare(ownCoverage?.[metric]) < coveredShare(earlier?.witnessed?.[metric]);
  if (earlier?.report === now.report && (hasFallen("lines") || hasFallen("branches")))
    return "is the same as at the last recording, although the tests now cover less";
  const { lines, functions } = ownCoverage ?? {};
  const callsNothing = lines?.covered && functions?.total && functions.covered === 0;
  return callsNothing && coveredShare(now.coverage?.functions) > 0
    ? "says that functions of the source ran, and today's tests call none of them"
    : undefined;
}

export function wholeCoverage(setup: PairSetup, { ports, redactor }: Scope): WholeCall<RecordedCoverage> {
  const measuresCoverage = setup.suite.coverage !== false;
  const { report, command, timeout: seconds = 600 } = setup.suite.coverage || {};
  const measurement = prepareMeasurement(setup, ports, { coverage: measuresCoverage, report, command });
  const readReport = (path: string, replaces: readonly string[] | undefined): FileCoverage | undefined =>
    setup.reports.coverage(path, { job: setup.job, needed: measurement.needed(), replaces });
  function withAnchors(facts: TestFacts): RecordedCoverage {
    const missed = facts.coverage?.missedLines;
    if (!missed) return facts;
    return { ...facts, layout: measurement.layout, missedTokens: measurement.anchors()?.ofLines(missed) };
  }

  const runTests = (coverage: boolean): Promise<Performed<TestFacts>> =>
    withScratchFolder((scratch) =>
      setup.toolchain.runTests(setup.job, { coverage, seconds, scratch, needed: measurement.needed }),
    );

  /**
   * Runs the tests with our own coverage, against which the imported report is checked. A project may import a report
   * because its runner cannot measure coverage, so after a failure the tests run again without it.
   */
  async function runToCheckReport(): Promise<Performed<TestFacts>> {
    const measured =
      typeof setup.job.runner === "string" &&
      (await runTests(true).catch((error) => (isCallError(error) ? undefined : Promise.reject(error))));
    return measured && measured.result.failures.length === 0 ? measured : runTests(false);
  }

  async function importCoverage(
    path: string,
    replaces: readonly string[] | undefined,
    earlier: RecordedCoverage | undefined,
  ): Promise<Performed<RecordedCoverage>> {
    const run = await runToCheckReport();
    if (run.result.failures.length > 0) return run;
    const ownCoverage = run.result.coverage;
    const witnessed = ownCoverage && { lines: ownCoverage.lines, branches: ownCoverage.branches };
    const result = {
      ...withAnchors({ ...run.result, coverage: readReport(path, replaces), witnessed }),
      report: setup.reports.hashOf(path),
    };
    const why = whyReportIsStale(result, ownCoverage, earlier);
    if (why) throw outOfDate(path, why);
    return { result, provenance: IMPORTED };
  }

  const call: Call<RecordedCoverage> = {
    kind: "coverage",
    slot: "coverage",
    inputs: measurement.inputs,
    freshness: {
      ...measurement.freshness,
      hasPaths: ({ failures }) => failures.length > 0,
      async outdated({ failures, coverage }) {
        if (failures.length > 0) return undefined;
        // The settings of the command's tool are no input, and they may have been mended.
        if (command !== undefined)
          return coverage || setup.mayBeUnreported ? undefined : "its report lacked the source";
        if (report === undefined) return undefined;
        const isNewer = reportDiffers(coverage, () => readReport(report, []) ?? coverage);
        return isNewer ? `${report} has other figures` : undefined;
      },
    },
    stored: {
      isResult: (result) => isRecord(result) && Array.isArray(result.failures),
      redact(result) {
        const failures = result.failures
          .map(({ file, name }) => ({ file, name: describeError(name, ports, redactor) }))
          .sort((a, b) => compareText(a.file, b.file) || compareText(a.name, b.name));
        return { ...result, failures };
      },
    },
    async perform({ replaces, earlier }) {
      if (report !== undefined && command === undefined) return importCoverage(report, replaces, earlier);
      const run = await runTests(measuresCoverage && command === undefined);
      if (command !== undefined && run.result.failures.length === 0) {
        const measured = await setup.commands.coverage({ command, report, seconds }, setup.job);
        return { result: withAnchors({ ...run.result, coverage: measured }), provenance: "command" };
      }
      return { ...run, result: withAnchors(run.result) };
    },
  };

  function forToday(result: RecordedCoverage): RecordedCoverage {
    const { coverage, layout, missedTokens } = result;
    if (!coverage || missedTokens === undefined || layout === measurement.layout) return result;
    return { ...result, coverage: { ...coverage, missedLines: measurement.anchors()?.toLines(missedTokens) ?? "" } };
  }
  return { call, forToday };
}
