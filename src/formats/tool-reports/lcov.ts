import { CallError } from "../../core/basics/errors.js";
import { groupBy } from "../../core/basics/text.js";
import { byLine, type LineReport, lineCoverage, tally } from "./coverage.js";

const valuesIn = (section: string, key: string): string[] =>
  Array.from(section.matchAll(new RegExp(`^${key}:(.*)`, "gm")), (match) => match[1] as string);

function numberIn(value: string, column: number, key: string): number {
  const field = value.split(",").at(column);
  const parsed = field === "-" ? 0 : Number.parseInt(field ?? "", 10);
  if (Number.isNaN(parsed)) throw new CallError(`the LCOV report has a ${key} line with no number`, "malformed");
  return parsed;
}

/** Traces that were put end to end have several sections for a file. Their hits add up. */
function added<K>(sections: readonly (readonly [K, number])[][]): Map<K, number> {
  const sums = new Map<K, number>();
  for (const [key, hits] of sections.flat()) sums.set(key, (sums.get(key) ?? 0) + hits);
  return sums;
}

/** Some tools give two branches of one line the same numbers, so a repeat within a section is another branch. */
function branchesIn(section: string): [string, number][] {
  const alike = groupBy(valuesIn(section, "BRDA"), (value) => value.replace(/,[^,]*$/, ""));
  return [...alike].flatMap(([key, values]) =>
    values.map((value, repeat): [string, number] => [`${key} ${repeat}`, numberIn(value, -1, "BRDA")]),
  );
}

/** Gives each function's hits under its line and its name. Names repeat, so the two lists are matched by their order. */
function functionsIn(section: string): [string, number][] {
  const nameIn = (value: string): string => value.slice(value.lastIndexOf(",") + 1);
  const hits = groupBy(valuesIn(section, "FNDA"), nameIn);
  return [...groupBy(valuesIn(section, "FN"), nameIn)].flatMap(([name, places]) =>
    places.map((place, repeat): [string, number] => [
      `${place} ${repeat}`,
      Number.parseInt(hits.get(name)?.[repeat] ?? "", 10) || 0,
    ]),
  );
}

/** The keys of branches and functions start with their line. */
const onLines = (hits: Map<string, number>): [number, number][] =>
  [...hits].map(([key, times]) => [Number.parseInt(key, 10) || 1, times]);

/** The coverage of each file in an LCOV trace, by its path as the trace gives it. */
export function readLcov(text: string): LineReport {
  const sections = text.split(/^end_of_record\r?$/m).filter((section) => /^SF:/m.test(section));
  const files = [...groupBy(sections, (section) => valuesIn(section, "SF")[0] as string)].map(([path, some]) => {
    const hits = added(
      some.map((section) =>
        valuesIn(section, "DA").map((value) => [numberIn(value, 0, "DA"), numberIn(value, 1, "DA")] as const),
      ),
    );
    const most = (key: string): number =>
      Math.max(0, ...some.flatMap((section) => valuesIn(section, key)).map((value) => numberIn(value, 0, key)));
    const branches = added(some.map(branchesIn));
    const lines = byLine(hits, { branches: onLines(branches), functions: onLines(added(some.map(functionsIn))) });
    const coverage = {
      ...lineCoverage(hits),
      branches: tally([...branches.values()]),
      // Not from the FN lines: names repeat within a file.
      functions: { covered: most("FNH"), total: most("FNF") },
    };
    return [path, { coverage, lines, starts: [...hits.keys()].map((line) => ({ line })) }] as const;
  });
  return new Map(files);
}
