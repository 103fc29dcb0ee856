// The hash of a file's content, read in pieces so that its size does not matter.
import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { ABSENT } from "../core/basics/hash.js";
import { onDisk, statOf } from "./disk.js";

const PIECE = 1024 * 1024;

function* piecesOf(file: string, size: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(size + 1, PIECE));
  const descriptor = openSync(file, "r");
  try {
    for (let read = readSync(descriptor, buffer); read > 0; read = readSync(descriptor, buffer))
      yield buffer.subarray(0, read);
  } finally {
    closeSync(descriptor);
  }
}

/** A file with a zero byte is no text, and has no such hash. */
function textHash(file: string, size: number): string | undefined {
  const hash = createHash("sha256");
  let held = "";
  for (const piece of piecesOf(file, size)) {
    if (piece.includes(0)) return undefined;
    const text = (held + piece.toString("latin1")).replaceAll("\r\n", "\n");
    // The line feed that goes with a last carriage return may start the next piece.
    held = text.endsWith("\r") ? "\r" : "";
    hash.update(text.slice(0, text.length - held.length), "latin1");
  }
  return `text-sha256:${hash.update(held).digest("hex")}`;
}

function bytesHash(file: string, size: number): string {
  const hash = createHash("sha256");
  for (const piece of piecesOf(file, size)) hash.update(piece);
  return `bytes-sha256:${hash.digest("hex")}`;
}

/** Gives what `hashFile` gives for a file of valid UTF-8 with this text, and with no zero byte. */
export const hashText = (text: string): string =>
  `text-sha256:${createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex")}`;

/** Text is hashed with CRLF read as LF, so that git's line-end setting changes nothing. */
export function hashFile(root: string, path: string): string {
  const file = resolve(root, path);
  const stats = statOf(file);
  if (!stats?.isFile()) return ABSENT;
  return onDisk(`read ${path}`, () => textHash(file, stats.size) ?? bytesHash(file, stats.size));
}
