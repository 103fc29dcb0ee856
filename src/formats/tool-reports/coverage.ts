/** Counts and not a percentage, so that 0 of 0 stays apart from 100%. */
export interface Tally {
  covered: number;
  total: number;
}

export interface FileCoverage {
  lines: Tally;
  /** Absent from a report that did not count them. */
  branches?: Tally | undefined;
  functions: Tally;
  /** Only Istanbul's format counts them, and not every recording has them. */
  statements?: Tally | undefined;
  /** Ranges of lines that never ran, as in `4,10-12`. */
  missedLines: string;
}

/** What a coverage tool counts on one line. A branch, a function or a statement counts on the line where it starts. */
export interface CountedLine {
  /** It is absent where the tool does not count the line itself. */
  isCovered?: boolean;
  branches?: Tally;
  functions?: Tally;
  statements?: Tally;
}

/** A file's coverage by line number. Its sums are the figures that the tool itself reports for the file. */
export type LineCoverage = Map<number, CountedLine>;

export interface Place {
  line: number;
  /** From 0. */
  column?: number;
}

/** By each file's path as the report gives it. `starts` are the places at which it says that code begins. */
export type CoverageReport = Map<string, { coverage: FileCoverage; starts: Place[] }>;

/** A report whose format also says on which line each thing is counted. */
export type LineReport = Map<string, { coverage: FileCoverage; starts: Place[]; lines: LineCoverage }>;

type Hits = Iterable<readonly [line: number, times: number]>;

/** Sorts what a tool has counted by line. */
export function byLine(lines: Hits, others: { branches: Hits; functions: Hits; statements?: Hits }): LineCoverage {
  const counted: LineCoverage = new Map([...lines].map(([line, times]) => [line, { isCovered: times > 0 }]));
  for (const key of ["branches", "functions", "statements"] as const) {
    for (const [line, times] of others[key] ?? []) {
      const { covered = 0, total = 0 } = counted.get(line)?.[key] ?? {};
      counted.set(line, { ...counted.get(line), [key]: { covered: covered + Number(times > 0), total: total + 1 } });
    }
  }
  return counted;
}

export function tally(hits: readonly number[]): Tally {
  return { covered: hits.filter((times) => times > 0).length, total: hits.length };
}

export function lineCoverage(hitsByLine: ReadonlyMap<number, number>): Pick<FileCoverage, "lines" | "missedLines"> {
  const missed = [...hitsByLine].filter(([, times]) => times <= 0).map(([line]) => line);
  const ranges: [number, number][] = [];
  for (const line of missed.sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  const missedLines = ranges.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`)).join(",");
  return { lines: tally([...hitsByLine.values()]), missedLines };
}
