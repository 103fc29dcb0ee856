// Text that fits a terminal's cells.
import { type Paint, printable, widthOf } from "../../reports/terminal.js";

export interface Screen {
  columns: number;
  /** The lines that may be drawn on. */
  rows: number;
  paint: Paint;
}

/** One line is the cursor's. A terminal that does not know its size says 0. */
export const screenOf = (paint: Paint): Screen => ({
  columns: process.stderr.columns || 80,
  rows: Math.max(1, (process.stderr.rows || 24) - 1),
  paint,
});

export const canDraw = (): boolean => process.stderr.isTTY === true && process.env.TERM !== "dumb";

function head(chars: Iterable<string>, width: number): string[] {
  const taken: string[] = [];
  let used = 0;
  for (const char of chars) {
    used += widthOf(char);
    if (used > width) break;
    taken.push(char);
  }
  return taken;
}

export const cut = (text: string, width: number): string =>
  widthOf(text) <= width ? text : `${head(text, width - 1).join("")}…`;

/** Names often differ only at their end, so it is the middle that goes. */
export function cutName(name: string, width: number): string {
  const text = printable(name);
  if (widthOf(text) <= width) return text;
  const end = head([...text].reverse(), width >> 1)
    .reverse()
    .join("");
  return `${head(text, width - 1 - widthOf(end)).join("")}…${end}`;
}

/** The first of `size` neighbours out of `total` that show the one at `focus`, with some before it. */
export const windowAt = (focus: number, size: number, total: number): number =>
  Math.max(0, Math.min(focus - Math.floor(size / 3), total - size));
