// Runs a pair's tests, and measures their coverage or takes it from a report.
import type { TestFacts } from "../assertions/pair.js";
import type { Scope } from "../core/assertion.js";
import type { Performed } from "../core/call.js";
import { isRecord } from "../core/json.js";
import { describeError } from "../core/play.js";
import { compareText } from "../core/text.js";
import { isUnevaluable, type Unevaluable } from "../core/verdict.js";
import type { FileCoverage } from "../formats/coverage.js";
import { withScratchFolder } from "../host/cleanup.js";
import { differs, type PairSetup, toolCall } from "./tool-call.js";

interface Recorded extends TestFacts {
  layout?: string;
  /** The lines that never ran, as anchors. */
  missedTokens?: string | undefined;
}

export async function playCoverage(
  setup: PairSetup,
  { ports, redactor, play }: Scope,
): Promise<Performed<TestFacts> | Unevaluable> {
  const isOn = setup.suite.coverage !== false;
  const { report, command, timeout: seconds = 600 } = setup.suite.coverage || {};
  const tool = toolCall(setup, ports, { coverage: isOn, report, command });
  const imported = (path: string, replaces: readonly string[] | undefined): FileCoverage | undefined =>
    setup.reports.coverage(path, { job: setup.job, needed: tool.needed(), replaces });
  const anchored = (facts: TestFacts): Recorded =>
    facts.coverage?.missedLines
      ? { ...facts, layout: tool.layout, missedTokens: tool.anchors()?.ofLines(facts.coverage.missedLines) }
      : facts;

  const played = await play<Recorded>({
    kind: "coverage",
    slot: "coverage",
    ...tool.staleness,
    isResult: (result) => isRecord(result) && Array.isArray(result.failures),
    hasPaths: ({ failures }) => failures.length > 0,
    async outdated({ failures, coverage }) {
      if (command !== undefined) return undefined;
      const isNewer =
        report !== undefined && failures.length === 0 && differs(coverage, () => imported(report, []) ?? coverage);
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
      const coverage = isOn && (report ?? command) === undefined;
      const run = await withScratchFolder((scratch) =>
        setup.toolchain.runTests(setup.job, { coverage, seconds, scratch, needed: tool.needed }),
      );
      if (command !== undefined && run.result.failures.length === 0) {
        const measured = await setup.commands.coverage({ command, report, seconds }, setup.job);
        return { result: anchored({ ...run.result, coverage: measured }), provenance: "command" };
      }
      if (report === undefined || run.result.failures.length > 0) return { ...run, result: anchored(run.result) };
      return { result: anchored({ ...run.result, coverage: imported(report, replaces) }), provenance: "imported" };
    },
  });
  if (isUnevaluable(played)) return played;
  const { coverage, layout, missedTokens } = played.result;
  if (!coverage || missedTokens === undefined || layout === tool.layout) return played;
  const missedLines = tool.anchors()?.toLines(missedTokens) ?? "";
  return { ...played, result: { ...played.result, coverage: { ...coverage, missedLines } } };
}
