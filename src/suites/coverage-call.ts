// Runs a pair's tests, and measures their coverage or takes it from a report.
import type { TestFacts } from "../assertions/pair.js";
import type { Scope } from "../core/assertion.js";
import type { Call } from "../core/call.js";
import { isRecord } from "../core/json.js";
import { describeError } from "../core/play.js";
import { compareText } from "../core/text.js";
import type { FileCoverage } from "../formats/coverage.js";
import { withScratchFolder } from "../host/cleanup.js";
import { differs, type PairSetup, toolCall } from "./tool-call.js";

export function coverageCall(setup: PairSetup, { ports, redactor }: Scope): Call<TestFacts> {
  const isOn = setup.suite.coverage !== false;
  const { report, timeout: seconds = 600 } = setup.suite.coverage || {};
  const tool = toolCall(setup, ports, { coverage: isOn, report });
  const imported = (path: string, replaces: boolean): FileCoverage | undefined =>
    setup.reports.coverage(path, { job: setup.job, needed: tool.needed(), replaces });
  return {
    kind: "coverage",
    slot: "coverage",
    ...tool.identity,
    isResult: (result) => isRecord(result) && Array.isArray(result.failures),
    async outdated({ failures, coverage }) {
      const isNewer = report !== undefined && failures.length === 0 && differs(coverage, () => imported(report, true));
      return isNewer ? `${report} has other figures` : undefined;
    },
    redact(result) {
      const failures = result.failures.map(({ file, name }) => ({ file, name: describeError(name, ports, redactor) }));
      return {
        ...result,
        failures: failures.sort((a, b) => compareText(a.file, b.file) || compareText(a.name, b.name)),
      };
    },
    async perform(replaces) {
      const coverage = isOn && report === undefined;
      const run = await withScratchFolder((scratch) =>
        tool.runner.runTests(tool.job(), { coverage, seconds, scratch }),
      );
      tool.checkUndisturbed();
      if (report === undefined || run.result.failures.length > 0) return run;
      return { result: { ...run.result, coverage: imported(report, replaces) }, provenance: "imported" };
    },
  };
}
