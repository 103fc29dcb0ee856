import { InputError } from "../core/basics/errors.js";

/** The line, counted from 1, that holds an offset. It reads the text from the start, so it is for errors only. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = 0; at < offset; at++) {
    if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) line++;
  }
  return line;
}

/** Bad input at a line of some text. A caller that knows the file can put its name beside the line. */
export interface LineError extends InputError {
  line: number;
  problem: string;
}

export const isLineError = (error: InputError): error is LineError => "line" in error;

export function stopAt(line: number, problem: string): never {
  throw Object.assign(new InputError(`line ${line}: ${problem}`), { line, problem }) satisfies LineError;
}

/** Joining files or saving one twice can leave more than one mark. */
export function withoutByteOrderMark(text: string): string {
  return text.replace(/^\ufeff+/, "");
}

/** Text that was pasted from a chat or a README often still has its fence. */
export function refuseCodeFence(text: string, firstLine = 1): void {
  const start = text.search(/\S/);
  if (!text.startsWith("```", start)) return;
  stopAt(firstLine + lineAt(text, start) - 1, "the text is inside a Markdown code fence. Remove the lines with ```.");
}

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : "utf-8";
}

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|cs)$/i;

/** The text of a file without its byte-order mark. It is read as UTF-16 where that mark says so, and else as UTF-8. */
export function decodeText(bytes: Uint8Array, path = ""): string {
  if (/^(?:80,75,3,4|208,207,17,224)$/.test(bytes.subarray(0, 4).join())) {
    stopAt(1, "the file is a workbook or an archive, not text. Export it as CSV in UTF-8.");
  }
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const cause =
      encoding === "utf-8"
        ? "is not UTF-8 (it may be Windows-1252, or UTF-16 with no byte-order mark)"
        : "is damaged UTF-16, or UTF-32";
    throw new InputError(`the text ${cause}. Save the file as UTF-8.`);
  }
  // Unmarked UTF-16 is often valid UTF-8 too, with a zero byte beside each line end and each ASCII letter.
  // Only a program's source may hold a zero byte, in a string inside one of its lines.
  const mayHoldZero = encoding === "utf-8" && SOURCE_FILE.test(path) && text.includes("\n");
  const zero = text.search(mayHoldZero ? /\0\n|\n\0/ : /\0/);
  if (zero >= 0) {
    const fix = "Remove it, or save the file as UTF-8.";
    stopAt(lineAt(text, zero), `there is a zero byte, as in UTF-32, unmarked UTF-16 or binary data. ${fix}`);
  }
  return withoutByteOrderMark(text);
}
