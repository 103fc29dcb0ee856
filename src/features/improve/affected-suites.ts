// Finds the suites and cases that an edit to a pair's tests can change.
import type { Pair } from "../../assertions/pair/pair.js";
import { isRecord } from "../../core/basics/json.js";
import type { Plan } from "../../core/plan.js";
import type { LoadedSuite } from "../../core/selection.js";
import { openCases } from "../../project/engine.js";
import { type LoadContext, readSuiteFile } from "../../project/load.js";
import { hasSort } from "../../suites/sorts.js";

export interface AffectedSuite {
  /** The suite as it was written, to be planned in each worktree. An attempt cannot change it. */
  spec: Record<string, unknown>;
  cases: string[];
  /** These are kept out of the spec, where an excuse for a case or criterion that is left out would be an error. */
  settings: Pick<Plan, "advisory" | "waive" | "prices">;
}

type PairFiles = Pick<Pair, "source" | "tests">;

async function specOf({ file, plan }: LoadedSuite, context: LoadContext): Promise<AffectedSuite["spec"]> {
  const content = await readSuiteFile(file, context);
  return [content].flat().find((suite) => isRecord(suite) && suite.name === plan.name) as AffectedSuite["spec"];
}

/**
 * Gives the suite's keys for scoring a patch. Imported reports go, since they describe the original tests, and so do
 * metrics, which take a whole suite.
 */
function forScoring(whole: AffectedSuite["spec"], hasJudge: boolean): AffectedSuite["spec"] {
  const { metrics: _metrics, prices: _prices, advisory: _advisory, waive: _waive, judge, ...spec } = whole;
  const run = (tool: unknown): unknown =>
    isRecord(tool) && tool.command === undefined ? { ...tool, report: undefined } : tool;
  return { ...spec, mutation: run(spec.mutation), coverage: run(spec.coverage), ...(hasJudge && { judge }) };
}

/** Gives the affected suites. The first has the pair itself, and the other cases share a test file with it. */
export async function affectedSuites(
  { source, tests }: PairFiles,
  loaded: readonly LoadedSuite[],
  context: LoadContext,
  hasJudge: boolean,
): Promise<{ affected: AffectedSuite[]; notes: string[] }> {
  const suites: { scored: AffectedSuite; hasSource: boolean; hasPair: boolean }[] = [];
  for (const suite of loaded) {
    if (!hasSort(suite.plan, "test")) continue;
    const pairs = (await openCases(suite.plan, context.ports)).map(({ gathered }) => gathered.evidence);
    const sharing = pairs.filter((pair) =>
      [...pair.tests, ...(pair.judgedTests ?? [])].some((test) => tests.includes(test)),
    );
    const own = pairs.find((pair) => pair.source === source);
    if (!own && sharing.length === 0) continue;
    const { advisory, waive, prices } = suite.plan;
    // With "auto", every test file of the suite counts for a source that it executes.
    const counted = own?.followsFiles && own.executedBy ? sharing.flatMap((pair) => pair.tests) : (own?.tests ?? []);
    const hasPair = tests.every((test) => counted.includes(test));
    const cases = [...new Set([...(hasPair ? [source] : []), ...sharing.map((pair) => pair.source)])];
    const scored = { spec: await specOf(suite, context), cases, settings: { advisory, waive, prices } };
    suites.push({ scored, hasSource: own !== undefined, hasPair });
  }
  const first = suites.find(({ hasPair }) => hasPair)?.scored;
  const lender = suites.find(({ hasSource }) => hasSource)?.scored;
  const lent = lender?.spec;
  const alone = { ...lent, name: "improve", pairs: { [source]: tests }, include: undefined, exclude: undefined };
  const others = suites.map(({ scored }) => scored).filter((each) => each !== first && each.cases.length > 0);
  const affected: AffectedSuite[] = [
    first ?? { spec: alone, cases: [source], settings: { advisory: [], waive: [], prices: lender?.settings.prices } },
    ...others,
  ];
  const notes = [
    !first && `No suite has this pair, so it has ${lent ? `the settings of "${lent.name}"` : "the default settings"}.`,
    !hasJudge && affected.some(({ spec }) => spec.judge) && "The judge's criteria were left out.",
  ];
  return {
    affected: affected.map((each) => ({ ...each, spec: forScoring(each.spec, hasJudge) })),
    notes: notes.filter((note) => note !== false),
  };
}
