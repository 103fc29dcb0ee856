// The tests, the coverage and the mutants of a case that is measured by function.
import { type Measures, notMeasured, type TestFacts, unlessGreen } from "../../../assertions/pair/pair.js";
import type { Scope } from "../../../core/assertion.js";
import { shortHash, shortValueHash } from "../../../core/basics/hash.js";
import { canonical } from "../../../core/basics/json.js";
import { memoize, once } from "../../../core/basics/memo.js";
import type { Shared } from "../../../core/call.js";
import { gravest, isUnevaluable, type Unevaluable } from "../../../core/verdict.js";
import { HOW_TO_REPORT } from "../../../tools/imported/report-files.js";
import { isImported, type PairSetup } from "../whole/measurement.js";
import { playWhole, wholeMeasures } from "../whole/measures.js";
import { wholeMutation } from "../whole/mutation-call.js";
import { coverageRuns, isEmpty, playCoverage, uncounted } from "./coverage-call.js";
import { type MutatedSource, playMutation } from "./mutation-call.js";
import { mutationRuns } from "./mutation-runs.js";
import { type RanTest, reachPlayer, type UnrunTest } from "./reach-call.js";
import { reachRecords } from "./reach-record.js";
import type { Launch, ReachSetup, TestFile } from "./setup.js";
import { type SourceTests, sourceTestsIn, unrunAmong } from "./source-tests.js";

export interface ReachedCase {
  /** The path of the source, or of the test file that the case is for. */
  id: string;
  /** The test files that are listed or named for it, and gated under it. */
  own: readonly TestFile[];
  launch: Launch;
  /** Gives what it takes to measure the source as a whole, with these tests. */
  asWhole(tests: readonly string[], launch?: Launch): PairSetup;
}

export interface ReachedMeasures extends Measures {
  /** See `Gathered.state`. */
  state(): string;
}

/** What the cases of a suite share during one command. */
function suiteWork(setup: ReachSetup, all: readonly TestFile[] | undefined, shared: Shared, scope: Scope) {
  const played = memoize(reachPlayer(setup, reachRecords(setup), scope, shared.playFor));
  const testsAmong = async (tests: readonly TestFile[]) => sourceTestsIn(setup, await Promise.all(tests.map(played)));
  const isTest = new Set(all?.map(({ path }) => path));
  const sources = shared.cases.filter((id) => !isTest.has(id));
  const amongAll = all && once(() => testsAmong(all));
  return { played, testsAmong, amongAll, covering: coverageRuns(setup), mutating: mutationRuns(setup, sources) };
}

/** Gives the reason why these tests have no recording, with the advice for this case. */
function lackOf(unrun: readonly UnrunTest[], { howToRecord }: Scope): Unevaluable | undefined {
  const verdict = gravest(unrun.map((test) => test.verdict));
  return verdict?.needsRecording ? { ...verdict, message: verdict.message + howToRecord } : verdict;
}

function factsOf(tests: readonly RanTest[]): TestFacts {
  const records = tests.map(({ record }) => record);
  const leftOut = tests.flatMap(({ path, record }) => (record.isLeftOut ? path : []));
  return {
    passed: records.reduce((sum, { passed }) => sum + passed, 0),
    skipped: records.reduce((sum, { skipped }) => sum + skipped, 0),
    failures: records.flatMap(({ failures }) => failures),
    ...(records.some(({ uncounted }) => uncounted) && { uncounted: true }),
    ...(leftOut.length > 0 && { leftOut }),
  };
}

/** `all` are the test files of a suite with `"auto"`. Without them, only a case's own tests count for it. */
export function reachMeasures(
  setup: ReachSetup,
  all: readonly TestFile[] | undefined,
): (reached: ReachedCase, scope: Scope) => ReachedMeasures {
  const { root, ports, read, suite, tools } = setup;
  const works = new WeakMap<Shared, ReturnType<typeof suiteWork>>();
  const { excludedMutations, decorated, config } = suite.mutation || {};
  const settingsOf = memoize(({ byFunction, home }: Launch) => {
    const files = ports.files.glob(byFunction.mutationConfig(home)).map(ports.files.hash);
    return shortValueHash(ports, { excludedMutations, decorated, config, files });
  });
  const stateOf = memoize(({ path, changes = {}, mayLoad }: UnrunTest) =>
    shortHash(ports, `${path} ${canonical(changes)} ${[path, ...mayLoad()].map(ports.files.hash)}`),
  );

  return ({ id, own, launch, asWhole }, scope) => {
    const shared = scope.shared as Shared;
    const work = works.get(shared) ?? suiteWork(setup, all, shared, scope);
    works.set(shared, work);
    const named = own.map(({ path }) => path);
    const lacking = new Set<UnrunTest>();
    let loaded: readonly RanTest[] = [];

    function lackAmong(unrun: readonly UnrunTest[]): Unevaluable | undefined {
      for (const test of unrun) lacking.add(test);
      return lackOf(unrun, scope);
    }

    const testRun: Measures["testRun"] = once(async () => {
      const tests = await Promise.all(own.map(work.played));
      const lack = lackAmong(unrunAmong(tests));
      if (lack) return lack;
      const result = factsOf(tests as RanTest[]);
      const [unrun] = all ? [] : (result.leftOut ?? []);
      return unrun === undefined ? { result } : notMeasured(`the runner's configuration leaves out ${unrun}`);
    });

    const isTested = (tests: SourceTests): boolean =>
      read(id).units().length > 1 ? tests.isExecuted : tests.loaders.length > 0;

    const sourceTests = once(async (): Promise<SourceTests | Unevaluable> => {
      const tests = (await (work.amongAll?.() ?? work.testsAmong(own)))(id, named);
      loaded = tests.loaders;
      if (!work.amongAll) {
        const run = await testRun();
        if (isUnevaluable(run)) return run;
        const isUnloaded = tests.loaders.length === 0 && !isEmpty(read(id));
        return (
          unlessGreen(run) ??
          (isUnloaded ? notMeasured(`its tests do not load ${id}. Do they load a built copy?`) : tests)
        );
      }
      // A file that fails does not stop the rest. But where no other executes the source, 0% would be a guess.
      const isGuess = tests.failing.length > 0 && !isTested(tests);
      return lackAmong(tests.unrun) ?? (isGuess ? unlessGreen({ result: factsOf(tests.failing) }) : undefined) ?? tests;
    });

    /** A report counts every test of its run, so the test files are there only to tie it to today's code. */
    function withLoaders(tests: SourceTests): PairSetup {
      if (!all) return asWhole(named);
      const closest = tests.loaders[0]?.launch;
      const paths = tests.loaders.flatMap((test) => (test.launch === closest ? test.path : [])).sort();
      return { ...asWhole(paths, closest), mayBeUnreported: !isTested(tests) || isEmpty(read(id)) };
    }

    async function importedCoverage(tests: SourceTests): ReturnType<Measures["coverage"]> {
      const whole = withLoaders(tests);
      const measures = wholeMeasures(whole, scope);
      const run = await measures.testRun();
      if (!all || isUnevaluable(run) || unlessGreen(run) || run.result.coverage) return measures.coverage();
      if (whole.mayBeUnreported) return uncounted(setup, { file: read(id), tests, isListed: false });
      return notMeasured(`${id} is not in the coverage report, although tests execute it. ${HOW_TO_REPORT}`);
    }

    async function importedMutation(tests: SourceTests): ReturnType<Measures["mutation"]> {
      const whole = withLoaders(tests);
      const none = { result: { mutants: [], isUntested: !isEmpty(read(id)) } };
      if (all && tests.loaders.length === 0) return none;
      const outcome = await playWhole(wholeMutation(whole, scope), scope);
      return whole.mayBeUnreported && !isUnevaluable(outcome) && outcome.result.mutants.length === 0 ? none : outcome;
    }

    const wholeRecording: MutatedSource["wholeRecording"] = async () => {
      const [test, ...others] = named;
      if (test === undefined || others.length > 0 || !scope.stored?.hasWhole("mutation")) return undefined;
      const { call, forToday } = wholeMutation(asWhole(named), scope);
      const found = await scope.stored.peek(call);
      return found && !isUnevaluable(found) ? { ...found, result: forToday(found.result), test } : undefined;
    };

    const coverage: Measures["coverage"] = once(async () => {
      const tests = await sourceTests();
      if (isUnevaluable(tests)) return tests;
      if (isImported(suite, "coverage") && tests.loaders.length > 0) return importedCoverage(tests);
      return playCoverage(setup, work.covering, { file: read(id), tests, isListed: !all }, scope);
    });

    const mutation: Measures["mutation"] = once(async () => {
      const tests = await sourceTests();
      if (isUnevaluable(tests)) return tests;
      if (isImported(suite, "mutation")) return importedMutation(tests);
      // Coverage is quick, so it goes first. An interrupted `record` then keeps it.
      if (suite.coverage) await coverage();
      const source = { root, ports, scope, launch, tests, wholeRecording, file: read(id), runs: work.mutating };
      const mayDefer: MutatedSource["mayDefer"] = ({ code }) => tools.mayDefer?.(suite.name, id, code) ?? true;
      return playMutation({ ...source, settings: settingsOf(launch), textSince: tools.textSince, mayDefer });
    });

    async function executedBy(): Promise<string[]> {
      const tests = await sourceTests();
      if (isUnevaluable(tests)) return [];
      const [, ...functions] = read(id).units();
      const executing = functions.length > 0 ? functions.flatMap(tests.executing) : tests.loaders;
      return [...new Set(executing.map(({ path }) => path))];
    }

    function state(): string {
      const ofTests = [...loaded.map((test) => test.stamp()), ...[...lacking].map(stateOf)];
      return shortHash(ports, `${ports.files.hash(id)} ${ofTests} ${settingsOf(launch)}`);
    }

    return { testRun, coverage, mutation, executedBy, state };
  };
}
