// `run --base`: what this change did to the gate, and what was stale before it.

import { join } from "node:path";
import { place } from "../../core/assertion.js";
import { within } from "../../core/basics/errors.js";
import { shortHash } from "../../core/basics/hash.js";
import { groupBy, listSome } from "../../core/basics/text.js";
import { accept, type DiffEntry, diffResults } from "../../core/gate/diff.js";
import { excuser } from "../../core/gate/excuses.js";
import type { Leniency } from "../../core/gate/since-base.js";
import { type Excuses, type Plan, variantsOf } from "../../core/plan.js";
import { describeError } from "../../core/redaction/describe-error.js";
import { type Note, resultsOf } from "../../core/report.js";
import { type Accepted, isExcused, keyOf, type Result } from "../../core/result.js";
import { type CaseRun, isStale } from "../../core/run.js";
import { type LoadedSuite, withMeasured } from "../../core/selection.js";
import { BASELINES, type Baseline, baselinePath, readBaselines } from "../../core/store/baseline.js";
import { memoryStorage } from "../../core/store/memory-storage.js";
import { REASONS } from "../../core/store/reasons.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isStatistical } from "../../core/trials.js";
import { isFile } from "../../host/disk.js";
import { checkInRepository, findBase, formerRoot, storeAt } from "../../host/git/git.js";
import { type CodeReader, codeReader } from "../../host/user-code.js";
import { withInheritedMetrics } from "../metrics.js";
import { acceptedIn, type Project } from "../open.js";
import { termsSinceBase } from "../terms/since-base-terms.js";
import { termsOf } from "../terms/suite-terms.js";
import { historyLeniencies } from "./history.js";
import { type Answer, replayAt } from "./replay-at.js";

export interface Base {
  ref: string;
  commit: string;
  /** Where the project was, which need not exist today. */
  root: string;
  baselines: Map<string, Baseline>;
  /** Its entries inside the selection. */
  accepted: Accepted[];
  /** The paths of the reasons that it has. */
  reasons: Set<string>;
}

export function openBase(project: Project, ref: string): Base {
  const { ports, loaded } = project;
  const commit = within("--base", () => findBase(project.root, ref));
  within("--base", () => checkInRepository(project.root, [STORE_FOLDER, ...loaded.map(({ file }) => file)]));
  return within(`at ${ref}`, () => {
    const root = formerRoot(
      project.root,
      commit,
      loaded.map(({ plan }) => baselinePath(ports, plan.name)),
    );
    const storage = memoryStorage(storeAt(root, commit, BASELINES));
    const baselines = readBaselines({ ...ports, storage }, true);
    const reasons = new Set(storeAt(root, commit, REASONS).keys());
    return { ref, commit, root, baselines, accepted: acceptedIn(project, baselines), reasons };
  });
}

export interface FromBase {
  /** With `inherited` set. */
  results: Result[];
  /** Where the base passed on today's recording, a flip is no noise, though the base's baseline may be older. */
  diff: DiffEntry[];
  accepted: Accepted[];
  lenienciesOf(result: Result): Leniency[];
  notes: Note[];
}

/** The keys of the results that the base could not evaluate either, from the very same inputs and recordings. */
function inheritedKeys(today: readonly CaseRun[], atBase: readonly CaseRun[]): string[] {
  const earlier = new Map(atBase.map((run) => [run.case, run]));
  return today.flatMap(({ case: id, staleAs, results }) => {
    const before = earlier.get(id);
    if (staleAs === undefined || before?.staleAs !== staleAs) return [];
    const hashes = new Map(before.results.filter(isStale).map((result) => [keyOf(result), result.hash]));
    return results.filter((result) => isStale(result) && hashes.get(keyOf(result)) === result.hash).map(keyOf);
  });
}

function leniencies({ root }: Project, base: Base, plan: Plan, earlier: Excuses): FromBase["lenienciesOf"] {
  const [excuseOf, excuseToday] = [excuser({ ...earlier, redactor: plan.redactor }), excuser(plan)];
  const entries = new Map(base.accepted.map((entry) => [keyOf(entry), entry]));
  const pinned = new Set(plan.dependsOn);
  const dropped = (earlier.dependsOn ?? []).filter(
    (file) => !pinned.has(file) && (pinned.size === 0 || isFile(join(root, file))),
  );
  return (result) => {
    const entry = entries.get(keyOf(result));
    const wasExcused = excuseOf(entry?.movedFrom ?? result.case, result.assertion, result.kind);
    // The base's suite is read by today's replaygate, so what is advice by default is advice on both sides.
    const earlierAdvice = earlier.advice?.[result.assertion];
    const excuse = excuseToday(result.case, result.assertion, result.kind);
    const sort = excuse?.advisory ? "advisory" : "waived";
    if (excuse)
      return wasExcused || earlierAdvice === "all" ? [] : [{ sort, message: `it was not ${sort} at the base` }];
    const found: Leniency[] = [];
    if (plan.advice?.[result.assertion] && earlier.advice && !earlierAdvice && !wasExcused)
      found.push({ sort: "advisory", message: "blockOn named it at the base, and does not today" });
    if (isExcused(result)) return found;
    if (result.gate && !(entry ? isStatistical(earlier.gate, entry.trials?.length ?? 1) : earlier.gate))
      found.push({ sort: "statistical", message: "its gate was not statistical at the base" });
    if (dropped.length > 0)
      found.push({ sort: "dependsOn", message: plan.redactor.text(`dependsOn no longer has ${listSome(dropped)}`) });
    return found;
  };
}

/** A suite that does not load at the base is tried again with today's ignored files, since it may need a build. */
async function answersOf(
  { root, commit, baselines }: Base,
  suites: readonly LoadedSuite[],
  home: string,
): Promise<Answer[]> {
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

/** How a suite asks less than the base's did, or that nothing can show it. */
function lenienciesIn(
  project: Project,
  base: Base,
  suite: LoadedSuite,
  { problem, excuses = { advisory: [], waive: [] }, terms, runs, isBorrowed }: Answer,
  today: { results: Result[]; code: CodeReader },
): FromBase["lenienciesOf"] {
  const { root, ports } = project;
  const { plan } = suite;
  if (problem !== undefined)
    return () => [{ sort: "terms", message: "the base's suite does not load, so it cannot be compared with today's" }];
  const dependsOn = excuses.dependsOn?.filter((file) => !isBorrowed || !ports.files.isSkipped?.(file));
  const ofExcuses = leniencies(project, base, plan, { ...excuses, dependsOn });
  if (!terms) return ofExcuses;
  const ofTerms = termsSinceBase(
    root,
    { terms, results: resultsOf(runs), isBorrowed },
    { terms: termsOf(suite, { root, ports, code: today.code }), results: today.results },
    base.accepted.filter((entry) => entry.suite === plan.name),
  );
  const excuseOf = excuser(plan);
  const canBlock = ({ case: id, assertion, kind }: Result): boolean =>
    !excuseOf(id, assertion, kind) && plan.advice?.[assertion] !== "all";
  return (result) => [
    ...ofExcuses(result),
    ...(canBlock(result) ? ofTerms(result) : []).map(({ name, hash, message }) => ({
      sort: "terms" as const,
      state: shortHash(ports, `${name} ${hash}`),
      message: plan.redactor.text(message),
    })),
  ];
}

/** What the base's suite checked and its baseline lacked, and today's suite does not have. */
function lostUnaccepted({ selection }: Project, base: Base, { plan }: LoadedSuite, answer: Answer): Accepted[] {
  // Only a baseline tells a pair that has moved from one that is gone.
  if (plan.sort === "test" || plan.skipped) return [];
  const known = new Set(base.accepted.map(keyOf));
  for (const planned of plan.cases) {
    for (const { path: assertion } of place(planned.assertions, plan.redactor))
      for (const variant of variantsOf(planned))
        known.add(keyOf({ suite: plan.name, case: planned.id, variant, assertion }));
  }
  return resultsOf(answer.runs)
    .filter(
      (each) =>
        !known.has(keyOf(each)) && selection.hasCase(each.suite, each.case, []) && selection.hasVariant(each.variant),
    )
    .flatMap((result) => accept(result) ?? []);
}

export interface Asking {
  diff?: readonly DiffEntry[];
  /** Cases outside the selection on which its metrics rest. */
  others?: readonly CaseRun[];
  /** Whether a result that was stale at the base too only warns. */
  mayInherit?: boolean;
}

/** Replays the base's own suites in a checkout, and sets them beside today's. */
export async function askBase(
  project: Project,
  base: Base,
  runs: readonly CaseRun[],
  { diff = [], others = [], mayInherit = false }: Asking = {},
): Promise<FromBase> {
  const { root, ports } = project;
  const selected = new Set(withMeasured(project).map(({ plan }) => plan.name));
  const suites = project.loaded.filter(({ plan }) => selected.has(plan.name));
  const [results, runsOf] = [resultsOf(runs), groupBy([...runs, ...others], (run) => run.suite)];
  const moves = [
    ...diff,
    ...diffResults(
      base.accepted,
      results.filter(({ gate }) => gate),
    ),
  ];
  const flipped = new Set(moves.filter(({ change }) => change === "flipped").map(keyOf));
  const answers = await answersOf(base, suites, root);

  const notes: Note[] = [];
  const inherited = new Set<string>();
  const lenient = new Map<string, FromBase["lenienciesOf"]>();
  const code = codeReader(root, ports);
  const lost = suites.flatMap((suite, index) => {
    const answer = answers[index] as Answer;
    const { name, problem, isBorrowed } = answer;
    const own = runsOf.get(name) ?? [];
    if (mayInherit && !isBorrowed) for (const key of inheritedKeys(own, answer.runs)) inherited.add(key);
    lenient.set(name, lenienciesIn(project, base, suite, answer, { results: resultsOf(own), code }));
    if (problem !== undefined)
      notes.push({
        suite: name,
        message: `it does not load at the base: ${describeError(problem, ports, suite.plan.redactor)}`,
      });
    return lostUnaccepted(project, base, suite, answer);
  });
  if (base.baselines.size === 0)
    notes.push({ suite: "--base", message: "it has no baseline of this project, so everything here is new" });

  const replayed = answers.flatMap((answer) => resultsOf(answer.runs)).flatMap((result) => accept(result) ?? []);
  const suspects = diffResults(
    replayed,
    results.filter((result) => flipped.has(keyOf(result))),
  );
  const broken = new Map(suspects.filter(({ change }) => change === "regressed").map((entry) => [keyOf(entry), entry]));
  const proof = new Map(replayed.filter((entry) => broken.has(keyOf(entry))).map((entry) => [keyOf(entry), entry]));
  const marked = (some: Result[]): Result[] =>
    some.map((result) => (inherited.has(keyOf(result)) ? { ...result, inherited: true } : result));
  const ofHistory = historyLeniencies(project, base);
  return {
    diff: diff.map((entry) => (entry.change === "flipped" && broken.get(keyOf(entry))) || entry),
    accepted: [...base.accepted.map((entry) => proof.get(keyOf(entry)) ?? entry), ...lost],
    results: withInheritedMetrics(marked(results), marked(resultsOf(others))),
    lenienciesOf: (result) => [...(lenient.get(result.suite)?.(result) ?? []), ...ofHistory(result)],
    notes,
  };
}
