// `run --base`: what this change did to the gate, and what was stale before it.

import { join } from "node:path";
import { isCode } from "../analysis/imports.js";
import { BASELINES, type Baseline, baselinePath, readBaselines } from "../core/baseline.js";
import { casePath, parseCaseFile, type Slots } from "../core/case-file.js";
import { accept, type DiffEntry, diffResults } from "../core/diff.js";
import { isInputError, within } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import { memoryStorage } from "../core/memory-storage.js";
import type { Excuses, Plan } from "../core/plan.js";
import { describeError } from "../core/play.js";
import { REASONS } from "../core/reasons.js";
import { type Note, resultsOf } from "../core/report.js";
import { type Accepted, isExcused, keyOf, type Result } from "../core/result.js";
import { type CaseRun, excuser, isStale } from "../core/run.js";
import { type LoadedSuite, withMeasured } from "../core/selection.js";
import type { Leniency } from "../core/since-base.js";
import { STORE_FOLDER } from "../core/stored-json.js";
import { groupBy, listSome, normalizeLineEnds } from "../core/text.js";
import { isStatistical } from "../core/trials.js";
import { isFile, readUserText } from "../host/disk.js";
import { filesAt, findBase, formerRoot, storeAt } from "../host/git.js";
import { historyLeniencies } from "./base-history.js";
import { acceptedIn, type Project } from "./open-project.js";
import { withInheritedMetrics } from "./project-metrics.js";
import { type Question, replayAt } from "./replay-at.js";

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

/** A file of a newer format reads as empty, since the base may have had a newer replaygate. */
function slotsIn(text: string | undefined): Slots {
  try {
    return parseCaseFile(text, "").slots;
  } catch (error) {
    if (isInputError(error)) return {};
    throw error;
  }
}

/**
 * The suites whose code may have taken a file out of `dependsOn` with no edit to their own file: at the base, a
 * recording had a file among its inputs that the list lacks today. All cases share the list, so one tells.
 */
function mayHaveUnpinned({ ports }: Project, base: Base, suites: readonly LoadedSuite[]): LoadedSuite[] {
  const acceptedOf = groupBy(base.accepted, ({ suite }) => suite);
  const hasRecording = (entry: Accepted): boolean => ports.storage.read(casePath(ports, entry)) !== undefined;
  const samples = suites.flatMap((suite) => {
    const entry = isCode(suite.file) && acceptedOf.get(suite.plan.name)?.find(hasRecording);
    return entry ? [{ suite, path: `${STORE_FOLDER}/${casePath(ports, entry)}` }] : [];
  });
  const texts = filesAt(
    base.root,
    base.commit,
    samples.map(({ path }) => path),
  );
  return samples.flatMap(({ suite, path }) => {
    const pinned = new Set(suite.plan.dependsOn?.map((file) => `file:${file}`));
    const inputs = Object.values(slotsIn(texts.get(path))).flatMap(({ recording }) =>
      isRecord(recording) && isRecord(recording.inputs) ? Object.keys(recording.inputs) : [],
    );
    return inputs.some((name) => name.startsWith("file:") && !pinned.has(name)) ? [suite] : [];
  });
}

/** Asks the base's own suites, but only where their answer can matter, since that takes a checkout. */
export async function askBase(
  project: Project,
  base: Base,
  runs: readonly CaseRun[],
  diff: readonly DiffEntry[] = [],
  /** Cases outside the selection on which its metrics rest. */
  others: readonly CaseRun[] = [],
): Promise<FromBase> {
  const { root, ports } = project;
  const suites = withMeasured(project);
  const [results, runsOf] = [resultsOf(runs), groupBy([...runs, ...others], (run) => run.suite)];
  const moves = [
    ...diff,
    ...diffResults(
      base.accepted,
      results.filter(({ gate }) => gate),
    ),
  ];
  const flipped = new Set(moves.filter(({ change }) => change === "flipped").map(keyOf));
  const texts = filesAt(base.root, base.commit, [...new Set(suites.map(({ file }) => file))]);
  const isEdited = ({ file }: LoadedSuite): boolean =>
    normalizeLineEnds(texts.get(file) ?? "") !== normalizeLineEnds(readUserText(join(root, file)));
  const unpinned = mayHaveUnpinned(project, base, suites);

  const questions = suites.flatMap((suite): Question[] => {
    const { name, gate, advisory, waive, advice } = suite.plan;
    const isAsked = (run: CaseRun): boolean =>
      run.staleAs !== undefined || run.results.some((result) => flipped.has(keyOf(result)));
    const cases = (runsOf.get(name) ?? []).filter(isAsked).map((run) => run.case);
    // Code can take its excuses from another file, and a file of cases can bring in trials.
    const mayDiffer =
      isEdited(suite) ||
      gate ||
      unpinned.includes(suite) ||
      (isCode(suite.file) && (advice || advisory.length + waive.length > 0));
    const files = [...new Set([suite.file, base.baselines.get(name)?.file ?? suite.file])];
    return cases.length > 0 || mayDiffer ? [{ name, files, cases }] : [];
  });
  const answers = questions.length > 0 ? await replayAt(base.root, base.commit, questions) : [];

  const notes: Note[] = [];
  const inherited = new Set<string>();
  const lenient = new Map<string, FromBase["lenienciesOf"]>();
  for (const { name, problem, excuses = { advisory: [], waive: [] }, runs: atBase } of answers) {
    const suite = suites.find(({ plan }) => plan.name === name) as LoadedSuite;
    for (const key of inheritedKeys(runsOf.get(name) ?? [], atBase)) inherited.add(key);
    if (problem === undefined || isEdited(suite)) lenient.set(name, leniencies(project, base, suite.plan, excuses));
    if (problem === undefined) continue;
    const what = isEdited(suite) ? "its staleness and its excuses count" : "its staleness counts";
    const why = describeError(problem, ports, suite.plan.redactor);
    notes.push({ suite: name, message: `it does not load at the base, so ${what} as new: ${why}` });
  }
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
    accepted: base.accepted.map((entry) => proof.get(keyOf(entry)) ?? entry),
    results: withInheritedMetrics(marked(results), marked(resultsOf(others))),
    lenienciesOf: (result) => [...(lenient.get(result.suite)?.(result) ?? []), ...ofHistory(result)],
    notes,
  };
}
