// Finds, from the recordings of the test files, which of them load a source and which execute each of its functions.
import { posix, resolve } from "node:path";
import { TOP_LEVEL } from "../../../analysis/outline.js";
import { memoize } from "../../../core/basics/memo.js";
import { compareText, groupBy } from "../../../core/basics/text.js";
import { isInside } from "../../../host/disk.js";
import type { Unit } from "./code.js";
import { hasPassed, type RanTest, type UnrunTest } from "./reach-call.js";
import type { ReachSetup, TestFile } from "./setup.js";

export interface SourceTests {
  /** The passing test files that load the source, with the closest first. */
  loaders: RanTest[];
  /** Gives those of them that execute a unit. All of them execute the top level. */
  executing(unit: Unit): RanTest[];
  /**
   * Gives those that a unit's mutants are tried on. For the top level they are the closest, and the others that depend
   * on any of the source's code. A constant's mutant means nothing to a test that only loads it through a barrel.
   */
  affected(unit: Unit): RanTest[];
  /** Says whether any of them executes one of the source's functions. */
  isExecuted: boolean;
  /** The test files that do not pass, and that execute the source or are named for it. */
  failing: RanTest[];
  /** The test files that may load the source, and have no usable recording. */
  unrun: UnrunTest[];
}

const isRan = (test: RanTest | UnrunTest): test is RanTest => "record" in test;

export const unrunAmong = (tests: readonly (RanTest | UnrunTest)[]): UnrunTest[] =>
  tests.filter((test) => "verdict" in test);

const sizeOf = ({ executed }: RanTest): number => [...executed.values()].reduce((sum, units) => sum + units.size, 0);

/** Gives the files of which a test executes a function. */
function executedBy({ executed, whole }: RanTest): string[] {
  const paths = [...executed].flatMap(([path, units]) => (units.size > Number(units.has(TOP_LEVEL)) ? path : []));
  return [...paths, ...whole];
}

function changedFor({ changes = {} }: UnrunTest): string[] {
  return Object.keys(changes).map((name) => name.slice(name.indexOf(":") + 1));
}

/** Gives a function from a path to the tests that have it among their `paths`, in the order of `tests`. */
function indexBy<T>(tests: readonly T[], paths: (test: T) => Iterable<string>): (path: string) => T[] {
  const lists = new Map<string, T[]>();
  for (const test of tests) {
    for (const path of paths(test)) {
      const list = lists.get(path);
      if (!list) lists.set(path, [test]);
      else if (list.at(-1) !== test) list.push(test);
    }
  }
  return (path) => lists.get(path) ?? [];
}

/**
 * Gives a function from a source, with the test files that are named for it, to its tests among `all`. Behind a barrel
 * every test loads every source, so the tests are sorted and indexed once, and a source only picks from those lists.
 */
export function sourceTestsIn(
  { root, read }: ReachSetup,
  all: readonly (RanTest | UnrunTest)[],
): (source: string, named: readonly string[]) => SourceTests {
  const ran = all
    .filter(isRan)
    .map((test) => ({ test, size: sizeOf(test) }))
    .sort((a, b) => a.size - b.size || compareText(a.test.path, b.test.path))
    .map(({ test }) => test);
  const loadersOf = indexBy(ran.filter(hasPassed), ({ measured, whole }) => [...measured, ...whole]);
  const executorsOf = indexBy(ran, executedBy);
  const unrunOf = indexBy(unrunAmong(all), (test) => [
    ...test.mayLoad(),
    ...changedFor(test),
    ...(test.loadedBefore ?? []),
  ]);
  const hasSiblings = ran.some(({ record }) => record.siblings);
  const byPath = groupBy(ran, ({ path }) => path);

  return (source, named) => {
    const isBelow = memoize((home) => isInside(home, resolve(root, source)));
    const isWithin = ({ launch }: TestFile): boolean => isBelow(launch.home);
    const isWhole = (test: RanTest): boolean => !test.measured.has(source);
    const folder = posix.dirname(source).replace(/^\.$/, "");
    const isSibling = ({ record }: RanTest): boolean => record.siblings?.includes(folder) === true;
    const testers = (): RanTest[] => (read(source).units().length > 1 ? executorsOf(source) : loadersOf(source));
    const mayBeSibling = (test: UnrunTest): boolean =>
      test.mayLoad().includes(source) || test.siblings?.includes(folder) === true;
    // Other packages count once any of their tests tests the source. The source's own tests never displace them.
    const isLent = hasSiblings && testers().some(isSibling);
    const counts = (test: RanTest): boolean => isWithin(test) || (isLent && isSibling(test));
    const counting = executorsOf(source).filter(counts);
    // Its own package comes first, so that the totals are those of that package's coverage tool.
    const running = new Set(isLent ? [...counting.filter(isWithin), ...counting] : counting);
    const loading = loadersOf(source).filter(counts);
    const own = loading.filter(({ path }) => named.includes(path));
    const closest = new Set([...own, ...[...running].filter(hasPassed)]);
    const loaders = [...closest, ...loading.filter((test) => !closest.has(test))];
    const executors = [...closest].filter((test) => running.has(test));
    const executing = memoize(({ name, body }: Unit) =>
      body ? executors.filter((test) => isWhole(test) || test.executed.get(source)?.has(name)) : loaders,
    );
    const concerned = new Set([...running, ...named.flatMap((path) => byPath.get(path) ?? [])]);
    return {
      loaders,
      executing,
      affected: memoize((unit: Unit) =>
        unit.body
          ? executing(unit)
          : loaders.filter((test, index) => index === 0 || test.dependsOn(source) || isWhole(test)),
      ),
      isExecuted: executors.length > 0,
      failing: [...concerned].filter(({ record }) => record.failures.length > 0),
      unrun: unrunOf(source).filter((test) => isWithin(test) || mayBeSibling(test)),
    };
  };
}
