// Makes the cases of a test suite: one for each source, and one for each test file that is named for none of them.
import { resolve } from "node:path";
import { labelledLanguageOf } from "../../analysis/languages.js";
import { hasOwnTest, type Measures, type Pair, testsPass } from "../../assertions/pair/pair.js";
import { appliesTo } from "../../assertions/pair/static-criteria.js";
import type { Scope } from "../../core/assertion.js";
import { memoize, once } from "../../core/basics/memo.js";
import { UNITS } from "../../core/gate/function-items.js";
import type { PlannedCase } from "../../core/plan.js";
import { pathFrom } from "../../host/disk.js";
import type { CodeHashes } from "../../tools/code-hashes.js";
import type { FunctionTools } from "../../tools/function-tools.js";
import { importedReports } from "../../tools/imported/imported-reports.js";
import { reportCommands } from "../../tools/imported/report-commands.js";
import type { GatheredPair } from "../sorts.js";
import { judgedTests } from "./judged-tests.js";
import { type CaseFiles, gatherPair } from "./pair-case.js";
import { testSuiteAssertions } from "./pair-criteria.js";
import { reachMeasures } from "./reach/measures.js";
import type { Launch, ReachSetup, TestFile } from "./reach/setup.js";
import { sourceIdentities } from "./source-identities.js";
import type { CheckedTestSuite } from "./spec.js";
import type { Running, SuiteFiles, SuitePair } from "./suite-files.js";
import { isImported, type PairSetup } from "./whole/measurement.js";
import { hasWholeRecordings, wholeMeasures } from "./whole/measures.js";

export interface CasesSetup extends ReachSetup {
  suite: CheckedTestSuite;
  hashes: CodeHashes;
  runsTests: boolean;
  isConfined: boolean | undefined;
}

export type TestCase = PlannedCase<Pair, GatheredPair>;

type Assertions = TestCase["assertions"];

/** One way to get a case's measures. */
type Measuring = (scope: Scope) => Promise<Measures & Pick<GatheredPair, "state">>;

/** Gives one object for each way to start tests, and one for each test file that is started in it. */
function testFiles(root: string) {
  const launches = new Map<string, Launch>();
  const files = new Map<string, TestFile>();
  const fromRoot = memoize((file) => pathFrom(root, file));

  function launchOf({ home, runner, toolchain }: Running): Launch {
    const key = JSON.stringify([home, runner]);
    const launch = launches.get(key) ?? { key, home, runner, byFunction: toolchain.byFunction as FunctionTools };
    launches.set(key, launch);
    return launch;
  }

  function fileOf(path: string, running: Running): TestFile {
    const launch = launchOf(running);
    const isUsual = !files.has(path) || files.get(path)?.launch === launch;
    const slot = isUsual ? "reach" : `reach in ${pathFrom(root, launch.home)} by ${JSON.stringify(launch.runner)}`;
    const key = isUsual ? path : `${path}\0${slot}`;
    const mayLoad = once(() => launch.byFunction.mayLoad(resolve(root, path)).map(fromRoot));
    const file = files.get(key) ?? { path, launch, slot, listedFor: [], mayLoad };
    files.set(key, file);
    return file;
  }

  return { launchOf, fileOf, paths: () => [...new Set([...files.values()].map(({ path }) => path))] };
}

interface SuiteCases {
  cases: TestCase[];
  sharedRecordings: string[];
  /** The sources that can be measured by function. */
  byFunction: ReadonlySet<string>;
}

const withoutTestsPass = (assertions: Assertions): Assertions => assertions.filter(({ id }) => id !== testsPass().id);

export function suiteCases(setup: CasesSetup, files: SuiteFiles): SuiteCases {
  const { root, ports, tools, suite, hashes, dependencies, runsTests, isConfined } = setup;
  const assertionsFor = testSuiteAssertions(suite);
  const { launchOf, fileOf, paths } = testFiles(root);
  const ofSuite = { suite, hashes, dependencies, reports: importedReports(root), commands: reportCommands(root) };
  const isListed = !files.tests;
  const measured = (["mutation", "coverage"] as const).filter((tool) => suite[tool]);
  const isAllImported = measured.length > 0 && measured.every((tool) => isImported(suite, tool));
  const surveyed = new Map(files.tests?.map((test) => [test.path, test]));
  const all = files.tests?.flatMap((test) => (test.toolchain.byFunction ? fileOf(test.path, test) : []));
  const measuresOf = reachMeasures(setup, all);
  const judged = suite.judge && files.tests && judgedTests(ports, suite.name, files.pairs, files.tests);
  const judgedWith = ({ source, tests }: SuitePair): readonly string[] => judged?.get(source) ?? tests;
  const identities = sourceIdentities(setup, files.pairs, judgedWith);

  const tracesTests = ({ toolchain }: Running): boolean =>
    runsTests && toolchain.byFunction !== undefined && !(isListed && isAllImported);
  const goesByFunction = (pair: SuitePair): boolean =>
    tracesTests(pair) && labelledLanguageOf(pair.source) !== undefined;

  function assertionsOf(pair: SuitePair, { isSource }: { isSource: boolean }): Assertions {
    const { source, tests } = pair;
    const shape = { isSource, hasTests: tests.length > 0, isJudged: !suite.judge || judgedWith(pair).length > 0 };
    const paths = { source: isSource ? source : "", tests };
    const assertions = assertionsFor(shape).filter(({ id }) => appliesTo(id, paths));
    return runsTests ? assertions : withoutTestsPass(assertions);
  }

  function asWhole(
    pair: SuitePair,
    tests: readonly string[],
    { home, runner }: Pick<Running, "home" | "runner"> = pair,
  ): PairSetup {
    const { source, toolchain } = pair;
    const absolute = { source: resolve(root, source), tests: tests.map((test) => resolve(root, test)) };
    return { ...ofSuite, toolchain, job: { root, home, ...absolute, runner, nodeArgs: suite.nodeArgs, tools } };
  }

  /** The source and its own tests are measured together, in one recording for each tool. */
  const wholeMeasuring =
    (pair: SuitePair): Measuring =>
    async (scope) =>
      wholeMeasures(asWhole(pair, pair.tests), scope);

  /** Each function is measured by the tests that execute it. A listed pair keeps the recordings that it has as a whole. */
  function functionMeasuring(pair: SuitePair): Measuring {
    const { source, tests } = pair;
    const own = tests.map((test) => fileOf(test, surveyed.get(test) ?? pair));
    if (isListed) for (const test of own) test.listedFor.push(source);
    return async (scope) =>
      isListed && (await hasWholeRecordings(asWhole(pair, tests), scope))
        ? wholeMeasuring(pair)(scope)
        : measuresOf(
            { id: source, own, launch: launchOf(pair), asWhole: (...given) => asWhole(pair, ...given) },
            scope,
          );
  }

  function caseOf(pair: SuitePair, assertions: Assertions, measure: Measuring): TestCase {
    const { source, tests } = pair;
    const caseFiles: CaseFiles = {
      ...pair,
      root,
      hashes,
      isConfined,
      isCovered: assertions.some(({ id }) => UNITS.get(id) === "line"),
      judgedTests: judgedWith(pair),
      followsFiles: files.survey !== undefined,
    };
    async function gather(scope: Scope): Promise<GatheredPair> {
      const { state, ...measures } = await measure(scope);
      return { ...gatherPair(caseFiles, measures, scope), ...(state && { state }) };
    }
    const gated = { app: [...new Set([source, ...tests])], tests };
    return { id: source, tags: suite.tags ?? [], assertions, files: gated, gather };
  }

  function sourceCase(pair: SuitePair): TestCase {
    const assertions = assertionsOf(pair, { isSource: true });
    const asOne = (): string => identities.asWhole(pair);
    if (goesByFunction(pair)) {
      const identity = (): string => identities.byFunction(pair);
      return { ...caseOf(pair, assertions, functionMeasuring(pair)), identity, formerIdentity: asOne };
    }
    // Where tests are paired by name, nothing can be measured without a pair.
    const possible = pair.tests.length > 0 ? assertions : [hasOwnTest];
    return { ...caseOf(pair, possible, wholeMeasuring(pair)), identity: asOne };
  }

  /** Where tests are paired by name, a test file that is named for no source is only read. */
  function testFileCase({ path, ...running }: Running & { path: string }): TestCase {
    const pair = { ...running, source: path, tests: [path] };
    const assertions = assertionsOf(pair, { isSource: false });
    return tracesTests(pair)
      ? caseOf(pair, assertions, functionMeasuring(pair))
      : caseOf(pair, withoutTestsPass(assertions), wholeMeasuring(pair));
  }

  const sources = new Set(files.pairs.map(({ source }) => source));
  const byThemselves = (files.tests ?? []).filter(({ namedFor = "" }) => !sources.has(namedFor));
  const cases = [...files.pairs.map(sourceCase), ...byThemselves.map(testFileCase)];
  return {
    cases: cases.filter(({ assertions }) => assertions.length > 0),
    sharedRecordings: paths(),
    byFunction: new Set(files.pairs.filter(goesByFunction).map(({ source }) => source)),
  };
}
