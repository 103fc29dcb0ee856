import { InputError } from "../core/basics/errors.js";

const SAMPLE_BYTES = 4096;

/** The line, counted from 1, that holds an offset. It reads the text from the start, so it is for errors only. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = 0; at < offset; at++) {
    if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) line++;
  }
  return line;
}

export function stopAt(line: number, problem: string): never {
  throw new InputError(`line ${line}: ${problem}`);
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

/** With `stream`, bytes may end in the middle of a character. */
function attempt(bytes: Uint8Array, encoding: string, stream = false): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // With no mark, UTF-16 shows by the zero half of its ASCII characters, of which Chinese or Russian text has few.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zerosAt = (parity: number) => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  const asciiShare = (2 * Math.max(even, odd)) / sample.length;
  const isWide = asciiShare > 1 / 2 || (asciiShare > 1 / 50 && attempt(sample, "utf-8", true) === undefined);
  return !isWide ? "utf-8" : odd > even ? "utf-16le" : "utf-16be";
}

/** Found by halving: a lossy decoding would not tell a bad byte from a U+FFFD that the file really holds. */
function textBeforeFault(bytes: Uint8Array, encoding: string): string {
  let [good, bad, text] = [0, bytes.length + 1, ""];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    const start = attempt(bytes.subarray(0, middle), encoding, true);
    if (start === undefined) bad = middle;
    else [good, text] = [middle, start];
  }
  return text;
}

/** The text of a file in UTF-8 or UTF-16, less any byte-order mark. Other encodings cannot be told apart. */
export function decodeText(bytes: Uint8Array): string {
  if (/^(?:80,75,3,4|208,207,17,224)$/.test(bytes.subarray(0, 4).join())) {
    stopAt(1, "the file is a workbook or an archive, not text. Export it as CSV in UTF-8.");
  }
  const encoding = encodingOf(bytes);
  const whole = attempt(bytes, encoding);
  const text = whole ?? textBeforeFault(bytes, encoding);
  // A source file may hold a zero byte. One beside a line end is half of a wider character.
  const zero = text.search(encoding === "utf-8" ? /\0\n|\n\0/ : /\0/);
  if (zero >= 0) {
    const fix = "Remove it, or save the file as UTF-8.";
    stopAt(lineAt(text, zero), `there is a zero byte, as in UTF-32, unmarked UTF-16 or binary data. ${fix}`);
  }
  if (whole !== undefined) return withoutByteOrderMark(whole);
  const problem = encoding === "utf-8" ? "is not UTF-8 (it may be Windows-1252)" : "is damaged UTF-16";
  return stopAt(lineAt(text, text.length), `the text ${problem}. Save the file as UTF-8.`);
}
