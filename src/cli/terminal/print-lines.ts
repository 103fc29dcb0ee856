import { printable } from "../../reports/terminal.js";
import type { Console } from "../command.js";

/** For lines that name a user's files, and are not redacted yet. */
export function printLines(console: Console, lines: readonly string[]): void {
  console.print(lines.map((line) => `${printable(console.redact(line))}\n`).join(""));
}
