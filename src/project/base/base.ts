// Does the work of `run --base`: it finds what this change did to the gate, and what was stale before it.
import { nameAssertions } from "../../core/assertion.js";
import { within } from "../../core/basics/errors.js";
import { groupBy } from "../../core/basics/text.js";
import { type DiffEntry, diffResults } from "../../core/gate/diff.js";
import { variantsOf } from "../../core/plan.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { type Note, resultsOf } from "../../core/report.js";
import { type Accepted, keyText, type Result } from "../../core/result.js";
import { type CaseRun, isStale } from "../../core/run.js";
import { type LoadedSuite, suitesToPlay } from "../../core/selection.js";
import { BASELINES, type Baseline, baselinePath, readBaselines } from "../../core/store/baseline.js";
import { baselineEntry } from "../../core/store/baseline-entry.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { REASONS } from "../../core/store/reasons.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { checkInRepository, findBase, formerRoot, storeAt } from "../../host/git/git.js";
import { codeReader } from "../../host/user-code.js";
import { withInheritedMetrics } from "../measure-metrics.js";
import { acceptedIn, type Project } from "../open.js";
import { historyLeniencies } from "./history-leniencies.js";
import { type ReplayedSuite, replayAt } from "./replay-at.js";
import { type LenienciesOf, suiteLeniencies } from "./suite-leniencies.js";

/** The commit that a change is compared with, and what its store held. */
export interface Base {
  ref: string;
  commit: string;
  /** The project's root at that commit. The folder need not exist today. */
  root: string;
  baselines: Map<string, Baseline>;
  /** The entries of its baselines that lie inside the selection. */
  accepted: Accepted[];
  /** The paths of the reasons that it has. */
  reasons: Set<string>;
}

export function openBase(project: Project, ref: string): Base {
  const { ports, loaded } = project;
  const commit = within("--base", () => findBase(project.root, ref));
  within("--base", () => checkInRepository(project.root, [STORE_FOLDER, ...loaded.map(({ file }) => file)]));
  return within(`at ${ref}`, () => {
    const stored = loaded.map(({ plan }) => baselinePath(ports, plan.name));
    const root = formerRoot(project.root, commit, stored);
    const storage = memoryStorage(storeAt(root, commit, BASELINES));
    const baselines = readBaselines({ ...ports, storage }, true);
    const reasons = new Set(storeAt(root, commit, REASONS).keys());
    return { ref, commit, root, baselines, accepted: acceptedIn(project, baselines, commit), reasons };
  });
}

/** The base, with what replaying its own suites showed. */
export interface ReplayedBase extends Base {
  /** Today's results, with `inherited` set on those that were stale in the same way at the base. */
  results: Result[];
  /**
   * Today's diff. A flip is a regression here if the base passed on today's recording, even where the base's baseline
   * is older.
   */
  diff: DiffEntry[];
  /** The base's entries, with those added that only its replay could show. */
  accepted: Accepted[];
  lenienciesOf: LenienciesOf;
  notes: Note[];
}

/** Gives the keys of the results that the base could not evaluate either, from the very same inputs and recordings. */
function inheritedKeys(today: readonly CaseRun[], atBase: readonly CaseRun[]): string[] {
  const earlier = new Map(atBase.map((run) => [run.case, run]));
  return today.flatMap(({ case: id, staleAs, results }) => {
    const before = earlier.get(id);
    if (staleAs === undefined || before?.staleAs !== staleAs) return [];
    const hashes = new Map(before.results.filter(isStale).map((result) => [keyText(result), result.hash]));
    return results.filter((result) => isStale(result) && hashes.get(keyText(result)) === result.hash).map(keyText);
  });
}

/**
 * Replays the suites at the base. One that does not load is tried again with today's ignored files, since it may need a
 * build.
 */
async function replaySuites(
  { root, commit, baselines }: Base,
  suites: readonly LoadedSuite[],
  home: string,
): Promise<ReplayedSuite[]> {
  const questions = suites.map(({ file, plan: { name } }) => ({
    name,
    files: [...new Set([file, baselines.get(name)?.file ?? file])],
    home,
  }));
  const answers = questions.length > 0 ? await replayAt(root, commit, questions) : [];
  const again = questions.filter((_, index) => answers[index]?.problem !== undefined);
  const second = again.length > 0 ? await replayAt(root, commit, again, true) : [];
  return answers.map((answer) => {
    const better = second.find(({ name, problem }) => name === answer.name && problem === undefined);
    return better ? { ...better, isBorrowed: true } : answer;
  });
}

/** Gives the results that the base's suite checked, that its baseline lacked, and that today's suite no longer has. */
function lostUnaccepted({ selection }: Project, base: Base, { plan }: LoadedSuite, answer: ReplayedSuite): Accepted[] {
  // Only a baseline tells a pair that has moved from one that is gone.
  if (plan.sort === "test" || plan.skipped) return [];
  const known = new Set(base.accepted.map(keyText));
  for (const planned of plan.cases) {
    for (const { path: assertion } of nameAssertions(planned.assertions, plan.redactor))
      for (const variant of variantsOf(planned))
        known.add(keyText({ suite: plan.name, case: planned.id, variant, assertion }));
  }
  return resultsOf(answer.runs)
    .filter(
      (each) =>
        !known.has(keyText(each)) && selection.hasCase(each.suite, each.case, []) && selection.hasVariant(each.variant),
    )
    .flatMap((result) => baselineEntry(result) ?? []);
}

export interface BaseOptions {
  diff?: readonly DiffEntry[];
  /** Cases outside the selection on which its metrics rest. */
  others?: readonly CaseRun[];
  /** Whether a result that was stale at the base too only warns. */
  mayInherit?: boolean;
}

/** Replays the base's own suites in a checkout, and sets them beside today's. */
export async function replayBase(
  project: Project,
  base: Base,
  runs: readonly CaseRun[],
  { diff = [], others = [], mayInherit = false }: BaseOptions = {},
): Promise<ReplayedBase> {
  const { root, ports } = project;
  const selected = new Set(suitesToPlay(project).map(({ plan }) => plan.name));
  const suites = project.loaded.filter(({ plan }) => selected.has(plan.name));
  const [results, runsOf] = [resultsOf(runs), groupBy([...runs, ...others], (run) => run.suite)];
  const statistical = results.filter(({ gate }) => gate);
  const moves = [...diff, ...diffResults(base.accepted, statistical)];
  const flipped = new Set(moves.filter(({ change }) => change === "flipped").map(keyText));
  const answers = await replaySuites(base, suites, root);

  const notes: Note[] = [];
  const inherited = new Set<string>();
  const lenient = new Map<string, LenienciesOf>();
  const code = codeReader(root, ports);
  const lost = suites.flatMap((suite, index) => {
    const answer = answers[index] as ReplayedSuite;
    const { name, problem, isBorrowed } = answer;
    const own = runsOf.get(name) ?? [];
    if (mayInherit && !isBorrowed) for (const key of inheritedKeys(own, answer.runs)) inherited.add(key);
    lenient.set(name, suiteLeniencies(project, base.accepted, suite, answer, { results: resultsOf(own), code }));
    if (problem !== undefined)
      notes.push({
        suite: name,
        message: `it does not load at the base: ${describeError(problem, ports, suite.plan.redactor)}`,
      });
    return lostUnaccepted(project, base, suite, answer);
  });
  if (base.baselines.size === 0)
    notes.push({ suite: "--base", message: "it has no baseline of this project, so everything here is new" });

  const replayed = answers.flatMap((answer) => resultsOf(answer.runs)).flatMap((result) => baselineEntry(result) ?? []);
  const flips = results.filter((result) => flipped.has(keyText(result)));
  const regressions = diffResults(replayed, flips).filter(({ change }) => change === "regressed");
  const broken = new Map(regressions.map((entry) => [keyText(entry), entry]));
  const proof = new Map(replayed.filter((entry) => broken.has(keyText(entry))).map((entry) => [keyText(entry), entry]));
  const marked = (some: Result[]): Result[] =>
    some.map((result) => (inherited.has(keyText(result)) ? { ...result, inherited: true } : result));
  const ofHistory = historyLeniencies(project, base);
  return {
    ...base,
    diff: diff.map((entry) => (entry.change === "flipped" && broken.get(keyText(entry))) || entry),
    accepted: [...base.accepted.map((entry) => proof.get(keyText(entry)) ?? entry), ...lost],
    results: withInheritedMetrics(marked(results), marked(resultsOf(others))),
    lenienciesOf: (result) => [...(lenient.get(result.suite)?.(result) ?? []), ...ofHistory(result)],
    notes,
  };
}
