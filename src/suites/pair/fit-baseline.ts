// Fits a test suite's baseline to today's files, before the cases are selected and compared. A function's items and a
// test file's known findings follow them to the case where they live today, and what was deleted is marked as obsolete.
// It reads only names and hashes, so a run of one case or one shard sees the same as a run of all.
import { extname, resolve } from "node:path";
import { outlineOf } from "../../analysis/languages.js";
import { TOP_LEVEL } from "../../analysis/outline.js";
import { memoize, once } from "../../core/basics/memo.js";
import { groupBy } from "../../core/basics/text.js";
import { formatFunction, UNITS } from "../../core/gate/function-items.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import type { Accepted, Fitted } from "../../core/result.js";
import { type Baseline, baselinePath } from "../../core/store/baseline.js";
import { STORE_FOLDER } from "../../core/store/stored-json.js";
import { isFile } from "../../host/disk.js";
import { changedSince, lastCommitOf } from "../../host/git/code-history.js";
import { filesAt } from "../../host/git/git.js";
import type { Survey } from "../../tools/survey.js";
import { type FunctionsOf, moveFunctions, type UngatedHome } from "./move-functions.js";
import { ungatedHomeOf } from "./ungated-home.js";

export interface FitContext {
  root: string;
  ports: Ports;
  notify(message: string): void;
  /** `files.tests` are the test files whose `tests-pass` and static findings stand under the case. */
  cases: readonly Pick<PlannedCase, "id" | "assertions" | "files">[];
  functionsOf: FunctionsOf;
  /** Gives the functions of any file, gated or not. */
  functionsIn: FunctionsOf;
  /** The files that the survey left out. Only a suite with `"pairs": "auto"` has the list. */
  leftOut?: Survey["leftOut"] | undefined;
}

/** What the steps below know of the baseline and of today's suite. */
interface Sides extends FitContext {
  entries: readonly Accepted[];
  /** The test files of each case. The baseline names none for a case that an earlier release wrote. */
  testsBefore: ReadonlyMap<string, readonly string[]>;
  testsNow: ReadonlyMap<string, readonly string[]>;
  /** Says whether a release that paired files by their names wrote the case. */
  isOld(id: string): boolean;
  exists(path: string): boolean;
  /**
   * The files that git shows to be new, edited or deleted since the baseline was committed. It gives nothing where the
   * history is missing, as in a shallow clone. Any file may then have changed, and none is excused for its age.
   */
  changed(): ReadonlySet<string> | undefined;
  mayHaveChanged(path: string): boolean;
  mayHaveLostTest(): boolean;
  /** Lists the functions that a file had when the baseline was committed. It gives nothing where the history is missing. */
  namesBefore(path: string): readonly string[] | undefined;
}

const TESTS_PASS = "tests-pass";
const HAS_OWN_TEST = "has-own-test";
const NO_HISTORY =
  "the baseline is from an earlier release, and git's history here does not reach back to it. So every file that it lacks counts as new. Fetch the whole history, or run: replaygate run --update-baseline";

const mayAnyHaveChanged = (changed: ReadonlySet<string> | undefined, fits: (path: string) => boolean): boolean =>
  !changed || [...changed].some(fits);

/** Says whether an assertion measures the source, where the others are about its test files. */
const isAboutSource = (id: string): boolean => UNITS.has(id) || id === "combined-score" || id === HAS_OWN_TEST;

const withFit = (entry: Accepted, more: Fitted): Accepted => ({ ...entry, fitted: { ...entry.fitted, ...more } });

/** Gives a function that says whether an entry which today's suite lacks went away along with its file. */
function obsoleteTest({
  cases,
  leftOut,
  testsBefore,
  testsNow,
  isOld,
  exists,
  mayHaveLostTest,
}: Sides): (entry: Accepted) => boolean {
  const isAuto = leftOut !== undefined;
  const used = new Set(cases.flatMap(({ assertions }) => assertions.map(({ id }) => id)));
  const gated = new Set([...testsNow.values()].flat());
  const sortOf = new Map(leftOut?.map(({ path, as }) => [path, as]));
  // Without mutation and coverage, nothing else would show what a deleted test has cost.
  const showsLoss = [...UNITS.keys()].some((id) => used.has(id));
  // Deleting a failing test blocks no run either, but it must still show under `--base`.
  const hasLeft = (test: string, { assertion, status }: Accepted): boolean =>
    gated.has(test) || (!exists(test) && showsLoss && (assertion !== TESTS_PASS || status === "pass"));
  return (entry) => {
    const { case: id, assertion, kind } = entry;
    const [before, now, sort] = [testsBefore.get(id), testsNow.get(id), sortOf.get(id)];
    if (!now) {
      // A listed pair that was measured as a whole cannot show where its code went.
      if (!isAuto && isOld(id)) return false;
      if (before?.includes(id)) return hasLeft(id, entry);
      return (
        !exists(id) || sort === "types only" || (isOld(id) && sort !== undefined && sort !== "excluded by the suite")
      );
    }
    if (now.length > 0) return assertion === HAS_OWN_TEST;
    if (isAboutSource(assertion) || (kind === "semantic" && !used.has(assertion))) return false;
    return before ? before.every((test) => hasLeft(test, entry)) : showsLoss || !mayHaveLostTest();
  };
}

/** Gives a function that finds the known findings of the test files that have come to a case, under today's paths. */
function findingsFollower({
  entries,
  leftOut,
  testsBefore,
  testsNow,
  isOld,
  exists,
}: Sides): (id: string, assertion: string) => Fitted["followed"] {
  const failing = groupBy(
    entries.filter(({ findings, assertion, kind }) => findings && kind !== "semantic" && !isAboutSource(assertion)),
    ({ assertion }) => assertion,
  );
  const known = new Set([...testsBefore.values()].flat());
  /** Lists the paths that a test file may have had in a case: its own, or if that is new, those of deleted files. */
  function formerPaths(test: string, id: string): readonly string[] {
    if (isOld(id)) return [test];
    return (testsBefore.get(id) ?? []).filter((path) => (known.has(test) ? path === test : !exists(path)));
  }
  return (id, assertion) => {
    const arrived =
      isOld(id) || !leftOut ? [] : (testsNow.get(id) ?? []).filter((test) => !testsBefore.get(id)?.includes(test));
    const [findings, uncertain]: [string[], string[]] = [[], []];
    for (const test of arrived) {
      for (const donor of failing.get(assertion) ?? []) {
        for (const path of formerPaths(test, donor.case)) {
          // The id of a failing test starts with its file. That of a static finding has no path.
          const renamed = (each: string): string =>
            each.startsWith(`${path}: `) ? test + each.slice(path.length) : each;
          findings.push(
            ...(donor.findings as string[])
              .map(renamed)
              .filter((each) => donor.case !== id || !donor.findings?.includes(each)),
          );
          uncertain.push(...(donor.uncertain ?? []));
        }
      }
    }
    return findings.length > 0 ? { findings, uncertain } : undefined;
  };
}

/**
 * Looks for a function, or for what became of it, in the new and edited files that the suite's `include` or `exclude`
 * leaves out. Listed pairs gate no other file, and code may be extracted from them, so there it looks only for the
 * functions of a source that is gone.
 */
function ungatedHomes(sides: Sides): UngatedHome {
  const { ports, leftOut, testsNow, functionsOf, functionsIn, exists, changed, mayHaveChanged, namesBefore } = sides;
  const ungated = once(() => {
    const extensions = new Set([...testsNow.keys()].map((id) => extname(id)));
    const allCode = (): string[] =>
      ports.files.glob(
        [...extensions].map((extension) => `**/*${extension}`),
        true,
      );
    const excluded = leftOut?.flatMap(({ path, as }) => (as === "excluded by the suite" ? path : []));
    const paths = (excluded ?? [...(changed() ?? allCode())]).filter(
      (path) => mayHaveChanged(path) && !testsNow.has(path),
    );
    return paths.flatMap((path) =>
      (functionsIn(path) ?? []).flatMap(({ name, code, lineIds }) => {
        const isNew = (): boolean | undefined => namesBefore(path)?.every((each) => each !== name);
        return name === TOP_LEVEL ? [] : { path, name, code, lineIds: once(lineIds), isNew };
      }),
    );
  });
  return (source, stored) =>
    (leftOut || !exists(source)) && ungated().length > 0
      ? ungatedHomeOf(stored, functionsOf(source) ?? [], ungated())
      : undefined;
}

function fit(sides: Sides, suite: string): Accepted[] {
  const { entries, cases, functionsOf, leftOut, testsNow, isOld, changed, mayHaveChanged, mayHaveLostTest } = sides;
  const [isObsolete, followedBy] = [obsoleteTest(sides), findingsFollower(sides)];
  const byCase = groupBy(entries, (entry) => entry.case);
  const templates = new Map(entries.map((entry) => [entry.assertion, entry]));
  const isUpgrade = leftOut !== undefined && [...byCase.keys()].every(isOld);
  if (isUpgrade && !changed()) sides.notify(`${suite}: ${NO_HISTORY}`);

  // A test can be broken from any file, even from a lockfile.
  const hasAnyEdit = once(() => mayAnyHaveChanged(changed(), (path) => !path.startsWith(`${STORE_FOLDER}/`)));

  /** With "auto", more tests count than did for an old baseline, which alone can make V8 count more branches. */
  const mayHaveLostBranch = (id: string): boolean =>
    !leftOut || mayHaveLostTest() || [id, ...(testsNow.get(id) ?? [])].some(mayHaveChanged);

  function ofStored(entry: Accepted): Accepted {
    const { case: id, assertion, functions } = entry;
    if (UNITS.get(assertion) === "branch" && !functions && !templates.has("mutation-score") && mayHaveLostBranch(id))
      return withFit(entry, { comparesScore: true });
    if (UNITS.has(assertion))
      return !functions && mayHaveChanged(id) && functionsOf(id) ? withFit(entry, { isEdited: true }) : entry;
    const followed = followedBy(id, assertion);
    return followed ? withFit(entry, { followed }) : entry;
  }

  /** Makes an entry for an assertion that the baseline lacks, where there is something to say about it. */
  function placeholder(id: string, { id: assertion, kind }: PlannedCase["assertions"][number]): Accepted[] {
    const files = isAboutSource(assertion) ? [id] : [id, ...(testsNow.get(id) ?? [])];
    const isEdited = (): boolean => (assertion === TESTS_PASS ? hasAnyEdit() : files.some(mayHaveChanged));
    const isNewlyMeasured = isUpgrade && !(byCase.has(id) && kind === "semantic") && !isEdited();
    const today = UNITS.has(assertion) && (isNewlyMeasured || templates.has(assertion)) ? functionsOf(id) : undefined;
    const deferred = isNewlyMeasured ? today : [];
    const functions =
      today &&
      Object.fromEntries(
        (deferred ?? []).map(({ name, code }) => [name, formatFunction({ code, items: [], isDeferred: true })]),
      );
    const followed = followedBy(id, assertion);
    if (!isNewlyMeasured && !functions && !followed) return [];
    const { hash = "", basis, revision } = templates.get(assertion) ?? {};
    const labels = {
      ...(basis !== undefined && { basis }),
      ...(revision !== undefined && { revision }),
      ...(functions && { functions }),
    };
    return [
      {
        suite,
        case: id,
        assertion,
        kind,
        status: "pass",
        hash,
        ...labels,
        fitted: { isPlaceholder: true, isNewlyMeasured, followed },
      },
    ];
  }

  const fitted: Accepted[] = [];
  const left = new Set(entries);
  for (const { id, assertions } of cases) {
    const stored = new Map(byCase.get(id)?.map((entry) => [entry.assertion, entry]));
    for (const assertion of assertions) {
      const entry = stored.get(assertion.id);
      if (entry && left.delete(entry)) fitted.push(ofStored(entry));
      else fitted.push(...placeholder(id, assertion));
    }
  }
  const removed = [...left].map((entry) => (isObsolete(entry) ? withFit(entry, { isObsolete: true }) : entry));
  return moveFunctions([...fitted, ...removed], new Set(testsNow.keys()), functionsOf, ungatedHomes(sides));
}

/** Gives a plan's `fitBaseline`. Its `commit` is that of `--base`, for the baseline which that commit has. */
export function baselineFitter(context: FitContext): (baseline: Baseline, commit?: string) => Baseline {
  const { root, ports, cases } = context;
  const exists = memoize((path: string) => isFile(resolve(root, path)));
  const testsNow = new Map(cases.map(({ id, files }) => [id, files?.tests ?? []]));
  return (baseline, commit) => {
    const { suite, entries } = baseline;
    const testsBefore = new Map<string, readonly string[]>();
    const old = new Set(entries.map((entry) => entry.case));
    for (const { case: id, testFiles, functions } of entries) {
      if (testFiles) testsBefore.set(id, testFiles);
      if (testFiles ?? functions) old.delete(id);
    }
    const written = once(() => lastCommitOf(root, `${STORE_FOLDER}/${baselinePath(ports, suite)}`, commit));
    const changed = once(() => {
      const since = written();
      return since === undefined ? undefined : changedSince(root, since);
    });
    const namesBefore = memoize((path: string) => {
      const since = written();
      if (since === undefined) return undefined;
      return outlineOf(filesAt(root, since, [path]).get(path) ?? "", path)?.functions.map(({ name }) => name);
    });
    const sides: Sides = {
      ...context,
      entries,
      testsBefore,
      testsNow,
      isOld: (id) => old.has(id),
      exists,
      changed,
      namesBefore,
      mayHaveChanged: (path) => changed()?.has(path) ?? true,
      mayHaveLostTest: once(() => mayAnyHaveChanged(changed(), (path) => /test|spec/i.test(path) && !exists(path))),
    };
    return { ...baseline, entries: fit(sides, suite) };
  };
}
