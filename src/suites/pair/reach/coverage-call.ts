// The coverage call of a source. The project's own tool measures the stale functions in one run of all the test files
// that execute them, so the figures are those of a run of the whole suite.
import { resolve } from "node:path";
import type { CoverageFacts } from "../../../assertions/pair/pair.js";
import type { Scope } from "../../../core/assertion.js";
import { CallError } from "../../../core/basics/errors.js";
import { shortHash } from "../../../core/basics/hash.js";
import { memoize } from "../../../core/basics/memo.js";
import { count, groupBy } from "../../../core/basics/text.js";
import type { Performed } from "../../../core/call.js";
import type { Piece } from "../../../core/store/pieces.js";
import { isUnevaluable, type Unevaluable } from "../../../core/verdict.js";
import type { CountedLine, LineCoverage, Tally } from "../../../formats/tool-reports/coverage.js";
import { isInside } from "../../../host/disk.js";
import { withScratchFolder } from "../../../host/processes/cleanup.js";
import type { Covered } from "../../../tools/function-tools.js";
import { type Batches, batches } from "./batches.js";
import type { CodeFile, Unit } from "./code.js";
import {
  type CoverageOfUnit,
  coveredFunction,
  joinCoverage,
  nothingCovered,
  shareLine,
  splitCoverage,
} from "./coverage-pieces.js";
import { type RanTest, redactFailures } from "./reach-call.js";
import { inStoredOrder, jobOf, type ReachSetup, testSeconds } from "./setup.js";
import type { SourceTests } from "./source-tests.js";

interface Wanted {
  source: string;
  /** They all have the same launch. */
  tests: readonly [RanTest, ...RanTest[]];
  /** Only the source's own tests may count, as for a listed pair. */
  isListed: boolean;
  /** The source lies outside the runner's folder, which may take another tool. */
  isOutside: boolean;
}

export type CoverageRuns = Batches<Wanted, Covered>;

const pathsOf = (tests: readonly RanTest[]): string[] => [...new Set(tests.map(({ path }) => path))].sort();

function mayJoin(batch: readonly Wanted[], next: Wanted): boolean {
  const isApart = (a: Wanted, b: Wanted): boolean =>
    a.tests.every((test) => b.tests.includes(test) || !(test.measured.has(b.source) || test.whole.includes(b.source)));
  return batch.every(
    (each) =>
      each.tests[0].launch === next.tests[0].launch &&
      each.isOutside === next.isOutside &&
      (!next.isListed || (isApart(each, next) && isApart(next, each))),
  );
}

export function coverageRuns(setup: ReachSetup): CoverageRuns {
  const absolute = (paths: readonly string[]): string[] => [...new Set(paths)].map((path) => resolve(setup.root, path));
  return batches(mayJoin, (batch) => {
    const tests = [...new Set(batch.flatMap((each) => each.tests))];
    const { launch } = tests[0] as RanTest;
    const sources = absolute(batch.map(({ source }) => source));
    const options = { seconds: testSeconds(setup), needed: absolute(tests.flatMap((test) => test.files())) };
    const run = (): Promise<Covered> =>
      withScratchFolder((scratch) =>
        launch.byFunction.cover(jobOf(setup, launch, pathsOf(tests)), sources, { ...options, scratch }),
      );
    // A test that failed by chance has covered less than it does otherwise, so a second run gives the figures.
    const covered = run().then(async (first) =>
      first.failures.length === 0 ? first : { ...(await run()), failures: first.failures },
    );
    return batch.map(() => covered);
  });
}

const missedOf = ({ covered, total }: Tally): number => total - covered;

/**
 * Tools count differently, so the first gives the totals. A line counts as run if any of them saw it run, and has the
 * fewest branches missed that any saw among at least as many. V8 counts more branches as more are taken.
 */
function unite([first = new Map(), ...others]: readonly LineCoverage[]): LineCoverage {
  function best(counted: CountedLine, other: CountedLine | undefined): CountedLine {
    const [own, theirs] = [counted.branches, other?.branches];
    return {
      ...counted,
      ...(counted.isCovered === false && other?.isCovered && { isCovered: true }),
      ...(own && theirs && theirs.total >= own.total && missedOf(theirs) < missedOf(own) && { branches: theirs }),
    };
  }
  return new Map(
    [...first].map(([line, counted]) => [
      line,
      others.map((each) => each.get(line)).reduce<CountedLine>(best, counted),
    ]),
  );
}

export interface SourceToCover {
  file: CodeFile;
  tests: SourceTests;
  isListed: boolean;
}

/** Says whether a file has no code that a tool could count or mutate, as a barrel has none. */
export const isEmpty = (file: CodeFile): boolean => file.units().every(({ tokens }) => tokens.length === 0);

/** Says whether a coverage tool has a reason to leave out a file that was loaded. Without one, its report is not trusted. */
function mayBeOmitted({ file, tests }: SourceToCover): boolean {
  const isIgnored = /\b(?:istanbul|[cv]8) ignore file\b/.test(file.text);
  // A file that no test imports was loaded by the runner as set-up, or in another process.
  const isImported = tests.loaders.some((test) => test.mayLoad().includes(file.path));
  const isMarkupOnly = /\.(?:vue|svelte)$/.test(file.path) && !file.text.includes("<script");
  return isEmpty(file) || isIgnored || isMarkupOnly || !isImported;
}

function factsOf(
  { file, tests }: SourceToCover,
  pieces: readonly Omit<CoverageOfUnit, "of" | "tool">[],
): CoverageFacts {
  const functions = file.units().map((unit, index) => ({
    ...coveredFunction(file, unit, pieces[index] as CoverageOfUnit),
    test: tests.executing(unit)[0]?.path,
  }));
  const unsteady = new Map(pieces.flatMap((piece) => piece.unsteady ?? []).map((each) => [JSON.stringify(each), each]));
  const isIdle = !tests.isExecuted && functions.length > 1;
  return {
    coverage: joinCoverage(pieces, functions),
    functions,
    isOmitted: pieces.some(({ isOmitted }) => isOmitted),
    untested: tests.loaders.length === 0 ? "unloaded" : isIdle ? "loaded" : undefined,
    unsteady: unsteady.size > 0 ? [...unsteady.values()] : undefined,
  };
}

/** Gives the coverage of an untested source that no tool has counted. */
export const uncounted = ({ ports }: ReachSetup, source: SourceToCover): Performed<CoverageFacts> => ({
  result: factsOf(source, source.file.units().map(splitCoverage(ports, source.file, nothingCovered(source.file)))),
});

export async function playCoverage(
  setup: ReachSetup,
  runs: CoverageRuns,
  source: SourceToCover,
  scope: Scope,
): Promise<Performed<CoverageFacts> | Unevaluable> {
  const { root, ports } = setup;
  const { file, tests, isListed } = source;
  const units = file.units();
  if (tests.loaders.length === 0) return uncounted(setup, source);

  const distinct = (texts: readonly string[]): string[] => [...new Set(texts)].sort();
  const meters = distinct(tests.loaders.map(({ meter }) => meter));
  // Another test that covers the same parts of a function adds nothing, so only the different patterns count.
  const patternOf = (unit: Unit, test: RanTest): string =>
    test.measured.has(file.path) ? (test.executed.get(file.path)?.get(unit.name) ?? "") : test.stamp();
  const keyOf = memoize((unit: Unit) => {
    const patterns = distinct(tests.executing(unit).map((test) => patternOf(unit, test)));
    return shortHash(ports, JSON.stringify([unit.id, meters, patterns]));
  });

  /** Behind a barrel the whole suite executes every top level, so the closest test of each pattern stands for the rest. */
  function testsToRun(unit: Unit): RanTest[] {
    if (unit.body) return tests.executing(unit);
    const alike = groupBy(tests.loaders, (test) => `${test.launch.key} ${test.meter} ${patternOf(unit, test)}`);
    return [...alike.values()].map(([closest]) => closest as RanTest);
  }

  type Stored = Piece<CoverageOfUnit>[];
  function holding(stored: Stored): (CoverageOfUnit | undefined)[] {
    const byKey = new Map(stored.map(({ facts }) => [facts.of, facts]));
    return units.map((unit) => byKey.get(keyOf(unit)));
  }
  const named = (all: readonly (CoverageOfUnit | undefined)[]): Stored =>
    units.map(({ name }, index) => ({ name, facts: all[index] as CoverageOfUnit }));

  async function measure(stale: readonly Unit[]): Promise<(unit: Unit) => CoverageOfUnit> {
    const executing = new Set(stale.flatMap(testsToRun));
    // Each tool needs a test that loads the source, or it would not count the functions that never run.
    const groups = [...groupBy(tests.loaders, ({ launch }) => launch.key).values()].map((loaders) => {
      const needed = loaders.filter((test) => executing.has(test));
      return (needed.length > 0 ? needed : loaders.slice(0, 1)) as [RanTest];
    });
    const isOutside = ([{ launch }]: [RanTest]): boolean => !isInside(launch.home, resolve(root, file.path));
    const all = await Promise.all(
      groups.map((group) => runs.submit({ source: file.path, tests: group, isListed, isOutside: isOutside(group) })),
    );
    const reports = all.flatMap(({ files }) => files.get(resolve(root, file.path)) ?? []);
    const isOmitted = reports.length === 0 || undefined;
    if (isOmitted && !mayBeOmitted(source))
      throw new CallError(`${file.path} is not in the coverage report`, "no-evidence");
    const partOf = splitCoverage(ports, file, unite(reports));
    const failures = all.flatMap((each) => each.failures);
    return (unit) => {
      const unsteady = failures.filter((failure) => tests.executing(unit).some(({ path }) => path === failure.file));
      const tool = (all[0] as Covered).provenance;
      return {
        ...partOf(unit),
        of: keyOf(unit),
        tool,
        isOmitted,
        unsteady: unit.body && unsteady.length > 0 ? unsteady : undefined,
      };
    };
  }

  const outcome = await scope.play<Stored>({
    kind: "coverage",
    slot: "coverage",
    inputs: { functions: units.map(keyOf).join() },
    freshness: {
      changed: (stored) => (holding(stored).includes(undefined) ? `${file.path} or its tests changed` : undefined),
      files: () => [file.path, ...pathsOf(tests.loaders)],
      rewrites: () => true,
    },
    stored: {
      isInPieces: true,
      isResult: Array.isArray,
      clean: async (stored) => ({ result: inStoredOrder(named(holding(stored))) }),
      redact: (stored) =>
        stored.map(({ name, facts }) => ({
          name,
          facts: { ...facts, unsteady: facts.unsteady && redactFailures(facts.unsteady, scope) },
        })),
    },
    queue: runs.queue,
    async perform({ earlier = [] }) {
      const kept = holding(earlier);
      const lacking = units.filter((_, index) => !kept[index]);
      const stale = units.filter((unit) => lacking.some((other) => other === unit || shareLine(file, unit, other)));
      const measured = await measure(stale);
      const result = named(units.map((unit, index) => (stale.includes(unit) ? measured(unit) : kept[index])));
      const functions = stale.filter(({ body }) => body).length;
      return { result, summary: `${functions} of ${count(units.length - 1, "function")} measured` };
    },
  });
  if (isUnevaluable(outcome)) return outcome;
  const pieces = holding(outcome.result) as CoverageOfUnit[];
  return { result: factsOf(source, pieces), provenance: distinct(pieces.map(({ tool }) => tool)).join(", ") };
}
