// Places in a file as numbers of tokens, which a cosmetic edit leaves as they are.
import { positionsIn, type Span } from "./positions.js";

export interface Anchors {
  /** From `line:column-line:column` to `first-last`. */
  ofRange(at: string): string;
  toRange(anchor: string): string;
  /** From lines such as `4,10-12`. A line with no token has no anchor. */
  ofLines(lines: string): string;
  toLines(anchors: string): string;
}

/** The first index at which a condition holds that then holds to the end. */
function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const numbersIn = (text: string): number[] => text.split(/[:-]/).map(Number);

export function anchorsIn(text: string, spans: readonly Span[]): Anchors {
  const positionOf = positionsIn(text);
  const [startOf, endOf] = (["start", "end"] as const).map(
    (side) => (index: number) => positionOf(spans[Math.min(index, spans.length - 1)]?.[side] ?? 0),
  ) as [typeof positionOf, typeof positionOf];

  function between(line: number, column: number, endLine: number, endColumn: number): [number, number] {
    const first = firstWhere(spans.length, (index) => (endOf(index).line - line || endOf(index).column - column) > 0);
    const after = firstWhere(
      spans.length,
      (index) => (startOf(index).line - endLine || startOf(index).column - endColumn) >= 0,
    );
    return [first, after - 1];
  }

  const rangesIn = (list: string): [number, number][] =>
    (list === "" ? [] : list.split(",")).map(numbersIn).map(([from = 0, to = from]) => [from, to]);
  const listOf = (ranges: readonly number[][]): string =>
    ranges.map((range) => [...new Set(range)].join("-")).join(",");

  return {
    ofRange: (at) => between(...(numbersIn(at) as [number, number, number, number])).join("-"),
    toRange(anchor) {
      const [first = 0, last = first] = numbersIn(anchor);
      return [startOf(first), endOf(Math.max(first, last))].map(({ line, column }) => `${line}:${column}`).join("-");
    },
    ofLines: (lines) =>
      listOf(
        rangesIn(lines)
          .map(([from, to]) => between(from, 1, to + 1, 1))
          .filter(([first, last]) => first <= last),
      ),
    toLines: (anchors) => listOf(rangesIn(anchors).map(([first, last]) => [startOf(first).line, endOf(last).line])),
  };
}
