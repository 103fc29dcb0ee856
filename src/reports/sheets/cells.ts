/** What was not measured is an empty cell. */
export type Cell = string | number | null | undefined;

/** A spreadsheet would run it. Quotes alone do not stop that. */
const LIKE_FORMULA = /^(?:[\t\n\r]|\s*[=+\-@＝＋－＠])/;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = (LIKE_FORMULA.test(cell) ? `'${cell}` : cell).replace(/(?![\t\n\r])[\p{Cc}\p{Cs}]/gu, "\ufffd");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvOf = (table: readonly (readonly Cell[])[]): string =>
  table.map((cells) => `${cells.map(field).join(",")}\r\n`).join("");
