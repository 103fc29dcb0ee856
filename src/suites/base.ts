// `run --base`: what this change did to the gate, and what was stale before it.
import { join } from "node:path";
import { isCode } from "../analysis/imports.js";
import { BASELINES, type Baseline, readBaselines } from "../core/baseline.js";
import { type Accepted, accept, type DiffEntry, diffResults } from "../core/diff.js";
import { within } from "../core/errors.js";
import { memoryStorage } from "../core/memory-storage.js";
import { describeError } from "../core/play.js";
import { REASONS } from "../core/reasons.js";
import { type Note, resultsOf } from "../core/report.js";
import { isExcused, keyOf, type Result } from "../core/result.js";
import { type CaseRun, excuser, isStale } from "../core/run.js";
import type { LoadedSuite } from "../core/selection.js";
import { isLenient } from "../core/since-base.js";
import { groupBy, normalizeLineEnds } from "../core/text.js";
import { readUserText } from "../host/disk.js";
import { filesAt, findBase, storeAt } from "../host/git.js";
import { acceptedIn, type Project } from "./open-project.js";
import { type Question, replayAt } from "./replay-at.js";

export interface Base {
  ref: string;
  commit: string;
  baselines: Map<string, Baseline>;
  /** Its entries inside the selection. */
  accepted: Accepted[];
  /** The paths of the reasons that it has. */
  reasons: Set<string>;
}

export function openBase(project: Project, ref: string): Base {
  const { root, ports } = project;
  const commit = within("--base", () => findBase(root, ref));
  return within(`at ${ref}`, () => {
    const storage = memoryStorage(storeAt(root, commit, BASELINES));
    const baselines = readBaselines({ ...ports, storage }, true);
    const reasons = new Set(storeAt(root, commit, REASONS).keys());
    return { ref, commit, baselines, accepted: acceptedIn(project, baselines), reasons };
  });
}

export interface FromBase {
  /** With `inherited` set. */
  results: Result[];
  /** With flips as regressions where the base passed on the same recording, though its baseline is older. */
  diff: DiffEntry[];
  newExcuse(result: Result): string | undefined;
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

/** Asks the base's own suites, but only where their answer can matter, since that takes a checkout. */
export async function askBase(
  project: Project,
  base: Base,
  runs: readonly CaseRun[],
  diff: readonly DiffEntry[] = [],
): Promise<FromBase> {
  const { root, ports, suites } = project;
  const runsOf = groupBy(runs, (run) => run.suite);
  const flipped = new Set(diff.filter(({ change }) => change === "flipped").map(keyOf));
  const texts = filesAt(root, base.commit, [...new Set(suites.map(({ file }) => file))]);
  const isUnedited = ({ file }: LoadedSuite): boolean =>
    normalizeLineEnds(texts.get(file) ?? "") === normalizeLineEnds(readUserText(join(root, file)));

  const questions = suites.flatMap((suite): Question[] => {
    const { name } = suite.plan;
    const own = runsOf.get(name) ?? [];
    const isAsked = (run: CaseRun): boolean =>
      run.staleAs !== undefined || run.results.some((result) => flipped.has(keyOf(result)));
    const cases = own.filter(isAsked).map((run) => run.case);
    const mayDiffer = own.some((run) => run.results.some(isLenient)) && (isCode(suite.file) || !isUnedited(suite));
    const files = [...new Set([suite.file, base.baselines.get(name)?.file ?? suite.file])];
    return cases.length > 0 || mayDiffer ? [{ name, files, cases }] : [];
  });
  const answers = questions.length > 0 ? await replayAt(root, base.commit, questions) : [];

  const notes: Note[] = [];
  const inherited = new Set<string>();
  const newExcuses = new Map<string, FromBase["newExcuse"]>();
  for (const { name, problem, excuses = { advisory: [], waive: [] }, runs: atBase } of answers) {
    const suite = suites.find(({ plan }) => plan.name === name) as LoadedSuite;
    const { redactor } = suite.plan;
    for (const key of inheritedKeys(runsOf.get(name) ?? [], atBase)) inherited.add(key);
    if (problem !== undefined) {
      const message = `it does not load at the base, so its staleness there is unknown: ${describeError(problem, ports, redactor)}`;
      notes.push({ suite: name, message });
      if (!isUnedited(suite)) newExcuses.set(name, () => "it is excused, and whether it was at the base is unknown");
      continue;
    }
    const excuseOf = excuser({ ...excuses, redactor });
    const formerly = new Map(base.accepted.map((entry) => [keyOf(entry), entry.movedFrom]));
    newExcuses.set(name, (result) => {
      if (!isExcused(result)) return excuses.gate ? undefined : "its gate was not statistical at the base";
      if (excuseOf(formerly.get(keyOf(result)) ?? result.case, result.assertion, result.kind)) return undefined;
      return `it was not ${result.advisory ? "advisory" : "waived"} at the base`;
    });
  }
  if (base.baselines.size === 0)
    notes.push({ suite: "--base", message: "it has no baseline in this folder, so everything here is new" });
  const replayed = answers.flatMap((answer) => resultsOf(answer.runs)).flatMap((result) => accept(result) ?? []);
  const suspects = resultsOf(runs).filter((result) => flipped.has(keyOf(result)));
  const broken = diffResults(replayed, suspects).filter(({ change }) => change === "regressed");
  const regressions = new Map(broken.map((entry) => [keyOf(entry), entry]));
  return {
    diff: diff.map((entry) => regressions.get(keyOf(entry)) ?? entry),
    results: resultsOf(runs).map((result) => (inherited.has(keyOf(result)) ? { ...result, inherited: true } : result)),
    newExcuse: (result) => newExcuses.get(result.suite)?.(result),
    notes,
  };
}
