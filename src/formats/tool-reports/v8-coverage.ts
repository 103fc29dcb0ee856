// Merges the raw coverage that V8 writes for each process under `NODE_V8_COVERAGE`.
//
// With Node's own merge, one more test file can lower the coverage. It forgets a missed block when another process
// missed the block around it. And behind a source map, the process that it reads last decides on a line that a function
// only partly fills. Here a part of a function is missed exactly if every process missed it.
import { groupBy } from "../../core/basics/text.js";

interface CountedRange {
  startOffset: number;
  endOffset: number;
  count: number;
}

/** The first range is the whole function. An inner range comes after the one that holds it, and overrules it. */
interface CoveredFunction {
  functionName: string;
  isBlockCoverage: boolean;
  ranges: [CountedRange, ...CountedRange[]];
}

/** The content of one file of raw coverage. */
export interface V8Coverage {
  result: { url: string; functions: CoveredFunction[] }[];
  "source-map-cache"?: Record<string, { lineLengths?: number[] } | undefined> | undefined;
}

const outerFirst = (a: CountedRange, b: CountedRange): number =>
  a.startOffset - b.startOffset || b.endOffset - a.endOffset;

const placeOf = ({ startOffset, endOffset }: CountedRange): string => `${startOffset}-${endOffset}`;

function missedByAll(copies: readonly CoveredFunction[]): CountedRange[] {
  const edges = copies.flatMap(({ ranges }) =>
    ranges.flatMap(({ startOffset, endOffset }) => [startOffset, endOffset]),
  );
  const sorted = [...new Set(edges)].sort((a, b) => a - b);
  const hasRun = (at: number, { ranges }: CoveredFunction): boolean =>
    ranges.findLast(({ startOffset, endOffset }) => startOffset <= at && at < endOffset)?.count !== 0;
  const missed: CountedRange[] = [];
  for (const [index, at] of sorted.entries()) {
    if (copies.some((copy) => hasRun(at, copy))) continue;
    const { startOffset } = missed.at(-1)?.endOffset === at ? (missed.pop() as CountedRange) : { startOffset: at };
    missed.push({ startOffset, endOffset: sorted[index + 1] as number, count: 0 });
  }
  return missed;
}

function mergeFunction(copies: readonly CoveredFunction[]): CoveredFunction {
  const called = copies.filter(({ ranges }) => ranges[0].count > 0);
  const [first = copies[0] as CoveredFunction, ...others] = called;
  if (others.length === 0) return first;
  const blocks = called.flatMap(({ ranges }) => ranges.slice(1)).filter(({ count }) => count > 0);
  const taken = new Map(blocks.map((block) => [placeOf(block), block]));
  return {
    ...first,
    isBlockCoverage: called.some(({ isBlockCoverage }) => isBlockCoverage),
    ranges: [first.ranges[0], ...[...taken.values()].sort(outerFirst), ...missedByAll(called)],
  };
}

/** Gives one coverage for each of the project's scripts. A count in it says only whether the code ran. */
export function mergeV8Coverage(processes: readonly V8Coverage[]): V8Coverage[] {
  const scripts = processes.flatMap(({ result, "source-map-cache": maps }) =>
    result
      .filter(({ url }) => url.startsWith("file:") && !url.includes("/node_modules/"))
      .map((script) => ({ ...script, map: maps?.[script.url] })),
  );
  // A loader may compile one file in two ways, whose offsets have nothing to do with each other.
  return [...groupBy(scripts, ({ url, map }) => `${url} ${map?.lineLengths}`).values()].map((copies) => {
    const { url, map } = copies[0] as (typeof scripts)[number];
    const all = copies.flatMap(({ functions }) => functions);
    const alike = groupBy(all, ({ functionName, ranges }) => `${placeOf(ranges[0])} ${functionName}`);
    const functions = [...alike.values()].map(mergeFunction).sort((a, b) => outerFirst(a.ranges[0], b.ranges[0]));
    return { result: [{ url, functions }], "source-map-cache": map && { [url]: map } };
  });
}
