// Runs a pair's tests, and measures their coverage or takes it from a report.
import { IMPORTED, type TestFacts } from "../../assertions/pair/pair.js";
import type { Scope } from "../../core/assertion.js";
import { isCallError } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { compareText } from "../../core/basics/text.js";
import type { Performed } from "../../core/call.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { isUnevaluable, type Unevaluable } from "../../core/verdict.js";
import type { FileCoverage, Tally } from "../../formats/tool-reports/coverage.js";
import { withScratchFolder } from "../../host/processes/cleanup.js";
import { outOfDate } from "../../tools/imported/report-files.js";
import { differs, type PairSetup, toolCall } from "./measurement.js";

interface Recorded extends TestFacts {
  layout?: string;
  /** The lines that never ran, as anchors. */
  missedTokens?: string | undefined;
  /** The hash of the report that the coverage was imported from. */
  report?: string;
}

const shareOf = (tally: Tally | undefined): number => (tally?.total ? tally.covered / tally.total : 0);

/** Says how today's run of the tests shows that an imported report was not made from them, if it does. */
function contradiction(
  now: Recorded,
  own: FileCoverage | undefined,
  earlier: Recorded | undefined,
): string | undefined {
  const isOverstated = (metric: "lines" | "branches"): boolean =>
    shareOf(now.coverage?.[metric]) > shareOf(own?.[metric]);
  const hasFallen = (metric: "lines" | "branches"): boolean =>
    isOverstated(metric) && shareOf(own?.[metric]) < shareOf(earlier?.witnessed?.[metric]);
  if (earlier?.report === now.report && (hasFallen("lines") || hasFallen("branches")))
    return "is the same as at the last recording, although the tests now cover less";
  const callsNothing = own && own.lines.covered > 0 && own.functions.total > 0 && own.functions.covered === 0;
  return callsNothing && shareOf(now.coverage?.functions) > 0
    ? "says that functions of the source ran, and today's tests call none of them"
    : undefined;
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

  const runTests = (coverage: boolean): Promise<Performed<TestFacts>> =>
    withScratchFolder((scratch) =>
      setup.toolchain.runTests(setup.job, { coverage, seconds, scratch, needed: tool.needed }),
    );

  /** A project may import its coverage just because the runner cannot measure it, so that is no failure here. */
  async function runAsWitness(): Promise<Performed<TestFacts>> {
    const measured =
      typeof setup.job.runner === "string" &&
      (await runTests(true).catch((error) => (isCallError(error) ? undefined : Promise.reject(error))));
    return measured && measured.result.failures.length === 0 ? measured : runTests(false);
  }

  async function importing(
    path: string,
    replaces: readonly string[] | undefined,
    earlier: Recorded | undefined,
  ): Promise<Performed<Recorded>> {
    const run = await runAsWitness();
    if (run.result.failures.length > 0) return run;
    const own = run.result.coverage;
    const witnessed = own && { lines: own.lines, branches: own.branches };
    const result = {
      ...anchored({ ...run.result, coverage: imported(path, replaces), witnessed }),
      report: setup.reports.hashOf(path),
    };
    const why = contradiction(result, own, earlier);
    if (why) throw outOfDate(path, why);
    return { result, provenance: IMPORTED };
  }

  const played = await play<Recorded>({
    kind: "coverage",
    slot: "coverage",
    inputs: tool.inputs,
    freshness: {
      ...tool.freshness,
      hasPaths: ({ failures }) => failures.length > 0,
      async outdated({ failures, coverage }) {
        if (command !== undefined) return undefined;
        const isNewer =
          report !== undefined && failures.length === 0 && differs(coverage, () => imported(report, []) ?? coverage);
        return isNewer ? `${report} has other figures` : undefined;
      },
    },
    stored: {
      isResult: (result) => isRecord(result) && Array.isArray(result.failures),
      redact(result) {
        const failures = result.failures.map(({ file, name }) => ({
          file,
          name: describeError(name, ports, redactor),
        }));
        return {
          ...result,
          failures: failures.sort((a, b) => compareText(a.file, b.file) || compareText(a.name, b.name)),
        };
      },
    },
    async perform({ replaces, earlier }) {
      if (report !== undefined && command === undefined) return importing(report, replaces, earlier);
      const run = await runTests(isOn && command === undefined);
      if (command !== undefined && run.result.failures.length === 0) {
        const measured = await setup.commands.coverage({ command, report, seconds }, setup.job);
        return { result: anchored({ ...run.result, coverage: measured }), provenance: "command" };
      }
      return { ...run, result: anchored(run.result) };
    },
  });
  if (isUnevaluable(played)) return played;
  const { coverage, layout, missedTokens } = played.result;
  if (!coverage || missedTokens === undefined || layout === tool.layout) return played;
  const missedLines = tool.anchors()?.toLines(missedTokens) ?? "";
  return { ...played, result: { ...played.result, coverage: { ...coverage, missedLines } } };
}
