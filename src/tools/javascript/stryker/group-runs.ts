// Tries a mutant on many test files in one run. mocha and jasmine run a whole suite in about the time that they take
// to start for a few files, so a survivor should not pay for a process for each. Such a run can only clear a mutant: a
// failure just says which file to try alone. One dry run of all the files serves all mutants.
import { once } from "../../../core/basics/memo.js";
import { groupOf, HIT_LIMIT_FACTOR, isWatched, type Outcome, type Slots } from "./test-runs.js";
import { limitOf, type Patience, trialLimit } from "./time-limit.js";

export interface GroupSettings extends Patience {
  dryRunMS: number;
  ignoreStatic: boolean;
  coverageAnalysis: string;
}

export interface Screened {
  /** The files that do not detect the mutant, and those of them that may execute it. */
  cleared: string[];
  executing: string[];
  /** The number of tests that passed. */
  ran: number;
  isStatic: boolean;
  /** The file of the test that failed, where that is known. */
  failing?: string | undefined;
  /** The probes that the run called, if it cleared the mutant and could be watched. */
  entered?: number[] | undefined;
}

export type Screen = (id: string, files: readonly string[], isFresh: boolean) => Promise<Screened>;

/** Gives the files that pass among the others as they do alone. One file's `.only` leaves the others with no test. */
function usableIn({ failure, tests = [], owners, ran }: Outcome, all: readonly string[]): Set<string> {
  if (!owners) return new Set(failure || ran === 0 ? [] : all);
  const failed = tests.filter(({ passed }) => !passed);
  if (failure && (failed.length === 0 || failed.some(({ id }) => !owners[id]))) return new Set();
  const failing = new Set(failed.flatMap(({ id }) => owners[id] ?? []));
  return new Set(tests.flatMap(({ id }) => owners[id] ?? []).filter((file) => !failing.has(file)));
}

export function screenOn(all: readonly string[], slots: Slots, settings: GroupSettings): Screen {
  const group = groupOf(all);
  const open = once(async () => {
    const request = { file: group, isDry: true, limit: limitOf(settings.dryRunMS) };
    const dry = await slots.use(group, Number.MAX_SAFE_INTEGER, (slot) => slot.run(request));
    return { dry, usable: usableIn(dry, all) };
  });

  return async (id, files, isFresh) => {
    const { dry, usable } = await open();
    const { owners = {}, milliseconds } = dry;
    const coverage = settings.coverageAnalysis === "perTest" ? dry.coverage : undefined;
    const asked = files.filter((file) => usable.has(file));
    const ownersOf = (test: string): string[] => (owners[test] ?? []).filter((file) => asked.includes(file));
    const hits = Object.entries(coverage?.perTest ?? {}).filter(([, each]) => id in each);
    const covering = hits.map(([test]) => test).filter((test) => ownersOf(test).length > 0);
    const isStatic = id in (coverage?.static ?? {});
    // What runs outside a test cannot be given to a file.
    const isWhole = !coverage || (isStatic && !settings.ignoreStatic);
    const executing = isWhole ? asked : [...new Set(covering.flatMap(ownersOf))];
    if (executing.length === 0) return { cleared: asked, executing, ran: 0, isStatic };

    const usualHits = hits.reduce((sum, [, each]) => sum + (each[id] ?? 0), coverage?.static[id] ?? 0);
    const request = {
      ...(isWhole ? { file: groupOf(asked) } : { file: group, tests: covering }),
      mutant: { id, isStatic: isWhole, hitLimit: usualHits * HIT_LIMIT_FACTOR || undefined },
      limit: trialLimit(settings, milliseconds, false),
    };
    const { failure, ran, entered } = await slots.use(group, isWhole ? -1 : 0, async (slot) => {
      const first = await slot.run({ ...request, isFresh });
      // A cache that an earlier run has filled can keep the mutant from being executed.
      return first.isReused && first.hits === 0 ? slot.run({ ...request, isFresh: true }) : first;
    });
    if (!failure && ran >= (isWhole ? 1 : covering.length))
      return { cleared: asked, executing, ran, isStatic, entered: isWatched(dry) ? entered : undefined };
    const cleared = asked.filter((file) => !executing.includes(file));
    return {
      cleared,
      executing: [],
      ran: 0,
      isStatic,
      failing: failure?.files?.find((file) => executing.includes(file)),
    };
  };
}
