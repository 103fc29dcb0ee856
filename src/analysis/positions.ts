// Places in the text of a source file, in any language.

/** A stretch of text, as offsets in UTF-16 code units. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A line and a column, both counted from 1. A column counts UTF-16 code units. */
export interface Position {
  line: number;
  column: number;
}

/** The result of a parser that could not read a file, with the place where it stopped. */
export interface Unreadable extends Position {
  status: "unreadable";
  offset: number;
  /** The message never quotes the file's text. */
  message: string;
}

/** Finds by binary search the first index at which a condition is true. It must then stay true to the end. */
export function firstWhere(length: number, isTrue: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isTrue(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Gives the offset at which each line starts. By default lines end as in JavaScript, so also at U+2028. */
export function lineStarts(text: string, lineEnd = /\r\n?|[\n\u2028\u2029]/g): number[] {
  const starts = [0];
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

/** Gives a function from offsets to positions. */
export function positionsIn(text: string, lineEnd?: RegExp): (offset: number) => Position {
  const starts = lineStarts(text, lineEnd);
  return (offset) => {
    const line = firstWhere(starts.length, (index) => index > 0 && (starts[index] as number) > offset);
    return { line, column: offset - (starts[line - 1] as number) + 1 };
  };
}

/** Gives a function from positions to offsets. A position past the end of its line counts as the start of the next. */
export function offsetsIn(text: string): (position: Position) => number {
  const starts = lineStarts(text);
  return ({ line, column }) => Math.min((starts[line - 1] ?? text.length) + column - 1, starts[line] ?? text.length);
}

/** Whether one span lies wholly inside another. */
export const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
