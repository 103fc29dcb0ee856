// From the line numbers in a judge's answer to lines that exist.
import type { Material } from "../../core/ports.js";
import { sourceLines } from "../../formats/tool-reports/stryker-report.js";

export interface Exhibit extends Material {
  /** The name that its lines are cited by. Without one, it is background and cannot be cited. */
  citedAs?: string | undefined;
}

/** Line numbers within each exhibit, by its name. */
export type Citations = Record<string, number[]>;

/** How many of the lines that the judge saw have the same number in the original. */
function citableLines(original: string, shown: string): number {
  const [before, after] = [sourceLines(original), sourceLines(shown)];
  // One marker can stand for a key of many lines.
  if (before.length !== after.length) return after.findIndex((line, index) => line !== before[index]) + 1;
  return after.at(-1) === "" ? after.length - 1 : after.length;
}

/** `shown` holds the exhibits as the judge saw them. */
export function citationsOf(
  lines: readonly number[],
  exhibits: readonly Exhibit[],
  shown: readonly Material[],
): { lines: number[]; cited: Citations } {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  const found = exhibits.flatMap(({ citedAs, text, firstLine = 1 }, index) => {
    if (citedAs === undefined) return [];
    const end = firstLine + citableLines(text, (shown[index] as Material).text);
    const inside = sorted.filter((line) => line >= firstLine && line < end);
    return inside.length > 0 ? [{ citedAs, inside, own: inside.map((line) => line - firstLine + 1) }] : [];
  });
  return {
    lines: found.flatMap(({ inside }) => inside),
    cited: Object.fromEntries(found.map(({ citedAs, own }) => [citedAs, own])),
  };
}
