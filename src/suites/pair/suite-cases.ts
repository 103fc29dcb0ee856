// Makes the cases of a test suite: one for each source, and one for each test file that is named for none of them.
import { resolve } from "node:path";
import { labelledLanguageOf } from "../../analysis/languages.js";
import { hasOwnTest, type Pair, testsPass } from "../../assertions/pair/pair.js";
import { appliesTo } from "../../assertions/pair/static-criteria.js";
import type { Scope } from "../../core/assertion.js";
import { shortHash } from "../../core/basics/hash.js";
import { memoize, once } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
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

export function suiteCases(setup: CasesSetup, files: SuiteFiles): SuiteCases {
  const { root, ports, tools, suite, hashes, dependencies, read, runsTests, isConfined } = setup;
  const assertionsFor = testSuiteAssertions(suite);
  const { launchOf, fileOf, paths } = testFiles(root);
  const ofSuite = { suite, hashes, dependencies, reports: importedReports(root), commands: reportCommands(root) };
  const measured = (["mutation", "coverage"] as const).filter((tool) => suite[tool]);
  const isAllImported = measured.length > 0 && measured.every((tool) => isImported(suite, tool));
  const surveyed = new Map(files.tests?.map((test) => [test.path, test]));
  const all = files.tests?.flatMap((test) => (test.toolchain.byFunction ? fileOf(test.path, test) : []));
  const measuresOf = reachMeasures(setup, all);
  const judged = suite.judge && files.tests && judgedTests(ports, suite.name, files.pairs, files.tests);
  const followsFiles = files.survey !== undefined;
  const byFunction = new Set<string>();
  const hashOfAll = (some: readonly string[]): string => shortHash(ports, some.map(hashes.toPaths).join());

  /** It is made of the names of the functions, so that an edit to one of them leaves that line of the store alone. */
  const identityOf = memoize((source) => {
    const [top, ...functions] = read(source).units();
    return `${shortHash(ports, functions.map(({ name }) => name).join() || (top?.code ?? ""))}/${top?.code}`;
  });

  const sourcesByCode = once(() => groupBy(files.pairs, ({ source }) => read(source).wholeHash()));
  const hasTwin = (source: string): boolean => (sourcesByCode().get(read(source).wholeHash())?.length ?? 0) > 1;

  function caseOf(pair: SuitePair, isSource: boolean): TestCase {
    const { source, tests, toolchain } = pair;
    const isListed = !files.tests;
    const goesByFunction =
      runsTests &&
      toolchain.byFunction !== undefined &&
      // A file of doctests is in no language.
      (!isSource || labelledLanguageOf(source) !== undefined) &&
      !(isListed && isAllImported);
    if (goesByFunction && isSource) byFunction.add(source);
    const own = (goesByFunction ? tests : []).map((test) => fileOf(test, surveyed.get(test) ?? pair));
    if (isListed) for (const test of own) test.listedFor.push(source);
    const judgedHere = judged?.get(source) ?? tests;
    const shape = { isSource, hasTests: tests.length > 0, isJudged: !suite.judge || judgedHere.length > 0 };
    // Where tests are paired by name, nothing can be measured without a pair.
    const isUnpaired = !goesByFunction && (tests.length === 0 || !isSource);
    const usual = assertionsFor(shape).filter(
      ({ id }) =>
        appliesTo(id, { source: isSource ? source : "", tests }) &&
        ((runsTests && !isUnpaired) || id !== testsPass().id),
    );
    const assertions = isUnpaired && isSource ? [hasOwnTest] : usual;
    const isCovered = isSource && !isUnpaired && suite.coverage !== false;
    const caseFiles: CaseFiles = {
      ...pair,
      root,
      hashes,
      isConfined,
      isCovered,
      judgedTests: judgedHere,
      followsFiles,
    };

    function asWhole(
      testPaths: readonly string[],
      { home, runner }: Pick<Running, "home" | "runner"> = pair,
    ): PairSetup {
      const absolute = { source: resolve(root, source), tests: testPaths.map((test) => resolve(root, test)) };
      return { ...ofSuite, toolchain, job: { root, home, ...absolute, runner, nodeArgs: suite.nodeArgs, tools } };
    }

    async function gather(scope: Scope): Promise<GatheredPair> {
      if (!goesByFunction || (isListed && (await hasWholeRecordings(asWhole(tests), scope))))
        return gatherPair(caseFiles, wholeMeasures(asWhole(tests), scope), scope);
      const { state, ...measures } = measuresOf({ id: source, own, launch: launchOf(pair), asWhole }, scope);
      return { ...gatherPair(caseFiles, measures, scope), state };
    }

    const wholeIdentity = (): string => `${hashOfAll([source])}/${hashOfAll(judgedHere)}`;
    // Sources may have the same names, or even the same code. A wrong guess would lose the judge's verdicts or swap
    // the twins' baselines, so there the identity has the hashes of the source and its tests too.
    const identity = (): string => identityOf(source) + (suite.judge || hasTwin(source) ? `/${wholeIdentity()}` : "");
    const identities = goesByFunction ? { identity, formerIdentity: wholeIdentity } : { identity: wholeIdentity };
    const gated = { app: [...new Set([source, ...tests])], tests };
    return { id: source, tags: suite.tags ?? [], assertions, files: gated, gather, ...(isSource && identities) };
  }

  const sources = new Set(files.pairs.map(({ source }) => source));
  const byThemselves = (files.tests ?? []).filter(({ namedFor = "" }) => !sources.has(namedFor));
  const cases = [
    ...files.pairs.map((pair) => caseOf(pair, true)),
    ...byThemselves.map(({ path, ...running }) => caseOf({ ...running, source: path, tests: [path] }, false)),
  ];
  return { cases: cases.filter(({ assertions }) => assertions.length > 0), sharedRecordings: paths(), byFunction };
}
