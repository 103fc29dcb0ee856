// Finds, from the recordings of the test files, which of them load a source and which execute each of its functions.
import { resolve } from "node:path";
import { memoize } from "../../../core/basics/memo.js";
import { compareText, groupBy } from "../../../core/basics/text.js";
import { isInside, pathFrom } from "../../../host/disk.js";
import type { Unit } from "./code.js";
import { hasPassed, type RanTest, type UnrunTest } from "./reach-call.js";
import type { ReachSetup, TestFile } from "./setup.js";

export interface SourceTests {
  /** The passing test files that load the source, with the closest first. */
  loaders: RanTest[];
  /** Gives those of them that execute a unit. All of them execute the top level. */
  executing(unit: Unit): RanTest[];
  /** Says whether any of them executes one of the source's functions. */
  isExecuted: boolean;
  /** The test files that do not pass, and that execute the source or are named for it. */
  failing: RanTest[];
  /** The test files that may load the source, and have no usable recording. */
  unrun: UnrunTest[];
}

const isRan = (test: RanTest | UnrunTest): test is RanTest => "record" in test;

function addTo<T>(lists: Map<string, T[]>, key: string, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Gives a function from a source, with the test files that are named for it, to its tests among `all`. */
export function sourceTestsIn(
  { root }: ReachSetup,
  all: readonly (RanTest | UnrunTest)[],
): (source: string, named: readonly string[]) => SourceTests {
  const ran = all.filter(isRan);
  const sizeOf = memoize((test: RanTest) => [...test.executed.values()].reduce((sum, units) => sum + units.size, 0));
  const byLoaded = new Map<ReadonlySet<string>, RanTest[]>();
  for (const test of ran) if (!byLoaded.get(test.measured)?.push(test)) byLoaded.set(test.measured, [test]);
  const loadersOf = new Map<string, RanTest[][]>();
  for (const [paths, tests] of byLoaded) for (const path of paths) addTo(loadersOf, path, tests);
  for (const test of ran) for (const path of test.whole) addTo(loadersOf, path, [test]);
  const unrunOf = new Map<string, UnrunTest[]>();
  const mayLoad = ({ path, launch }: TestFile): string[] =>
    launch.byFunction.mayLoad(resolve(root, path)).map((file) => pathFrom(root, file));
  for (const test of all) {
    if (isRan(test)) continue;
    const changed = Object.keys(test.changes ?? {}).map((name) => name.slice(name.indexOf(":") + 1));
    for (const path of new Set([...mayLoad(test), ...changed])) addTo(unrunOf, path, test);
  }
  const byPath = groupBy(ran, ({ path }) => path);

  return (source, named) => {
    // A mutation tool copies the folder in which the runner starts, so it can change no source outside of it.
    const isWithin = memoize((home) => isInside(home, resolve(root, source)));
    const loading = (loadersOf.get(source) ?? []).flat().filter(({ launch }) => isWithin(launch.home));
    const isWhole = (test: RanTest): boolean => !test.measured.has(source);
    const runsFunctions = (test: RanTest): boolean =>
      isWhole(test) || [...(test.executed.get(source)?.keys() ?? [])].some((name) => !name.startsWith("("));
    const rankOf = (test: RanTest): number => (named.includes(test.path) ? 0 : runsFunctions(test) ? 1 : 2);
    const ranked = loading.filter(hasPassed).map((test) => ({ test, rank: rankOf(test) }));
    const loaders = ranked
      .sort((a, b) => a.rank - b.rank || sizeOf(a.test) - sizeOf(b.test) || compareText(a.test.path, b.test.path))
      .map(({ test }) => test);
    const executors = loaders.filter(runsFunctions);
    const concerned = [...loading.filter(runsFunctions), ...named.flatMap((path) => byPath.get(path) ?? [])];
    return {
      loaders,
      executing: memoize(({ name, body }: Unit) =>
        body ? executors.filter((test) => isWhole(test) || test.executed.get(source)?.has(name)) : loaders,
      ),
      isExecuted: executors.length > 0,
      failing: [...new Set(concerned)].filter(({ record }) => record.failures.length > 0),
      unrun: (unrunOf.get(source) ?? []).filter(({ launch }) => isWithin(launch.home)),
    };
  };
}
