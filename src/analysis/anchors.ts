// An anchor gives a place in a file as the numbers of its tokens. A cosmetic edit moves lines and columns and leaves
// those numbers as they are, so a recording that holds anchors can find its places again.
import { firstWhere, positionsIn, type Span } from "./positions.js";

export interface Anchors {
  /** Turns `line:column-line:column` into `first-last`, the numbers of the first and the last token. */
  ofRange(at: string): string;
  toRange(anchor: string): string;
  /** Turns lines such as `4,10-12` into ranges of tokens. A line with no token has no anchor. */
  ofLines(lines: string): string;
  toLines(anchors: string): string;
}

const numbersIn = (text: string): number[] => text.split(/[:-]/).map(Number);

export function anchorsIn(text: string, spans: readonly Span[]): Anchors {
  const positionOf = positionsIn(text);
  const spanAt = (index: number): Span => spans[Math.min(index, spans.length - 1)] ?? { start: 0, end: 0 };
  const startOf = (index: number) => positionOf(spanAt(index).start);
  const endOf = (index: number) => positionOf(spanAt(index).end);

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
