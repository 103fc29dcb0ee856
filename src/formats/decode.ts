import { InputError } from "../core/errors.js";

function encodingOf([first, second, third, fourth]: Uint8Array): string {
  if (first === 0xff && second === 0xfe && third === 0 && fourth === 0) return "utf-32";
  if (first === 0 && second === 0) return "utf-32";
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}

/** The text of a file in UTF-8 or UTF-16, less any byte-order mark. Other encodings cannot be told apart. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  if (encoding === "utf-32") throw new InputError("the file is in UTF-32 or is not text. Save it as UTF-8.");
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lossy = new TextDecoder(encoding).decode(bytes);
    const line = lossy.slice(0, lossy.indexOf("\ufffd")).split("\n").length;
    throw new InputError(`line ${line}: the text is not ${encoding.toUpperCase()}. Save the file as UTF-8.`);
  }
}
