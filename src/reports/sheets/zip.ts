import { deflate } from "./deflate.js";

const VERSION = 20;
const DEFLATED = 8;
/** 1 January 1980, the first that ZIP has. A real date would change the bytes. */
const DATE = 0x21;

function crc32(data: Uint8Array): number {
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    let rest = byte;
    for (let bit = 0; bit < 8; bit++) rest = rest & 1 ? 0xedb88320 ^ (rest >>> 1) : rest >>> 1;
    return rest;
  });
  let crc = -1;
  for (let at = 0; at < data.length; at++) crc = (table[(crc ^ (data[at] as number)) & 0xff] as number) ^ (crc >>> 8);
  return ~crc;
}

const short = (...values: number[]): number[] => values.flatMap((value) => [value & 0xff, (value >>> 8) & 0xff]);
const long = (...values: number[]): number[] => values.flatMap((value) => short(value, value >>> 16));
const sizeOf = (chunks: readonly ArrayLike<number>[]): number => chunks.reduce((sum, { length }) => sum + length, 0);

function joined(chunks: readonly ArrayLike<number>[]): Uint8Array {
  const bytes = new Uint8Array(sizeOf(chunks));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Text files by their ASCII names. Each comes in pieces, since a large sheet is longer than a string can be. */
export function zip(files: Readonly<Record<string, readonly string[]>>): Uint8Array {
  const encoder = new TextEncoder();
  const entries: ArrayLike<number>[] = [];
  const directory: number[][] = [];
  for (const [path, pieces] of Object.entries(files)) {
    const name = encoder.encode(path);
    const data = joined(pieces.map((piece) => encoder.encode(piece)));
    const packed = deflate(data);
    const facts = [
      ...short(VERSION, 0, DEFLATED, 0, DATE),
      ...long(crc32(data), packed.length, data.length),
      ...short(name.length, 0),
    ];
    const place = [...short(0, 0, 0), ...long(0, sizeOf(entries))];
    directory.push([...long(0x02014b50), ...short(VERSION), ...facts, ...place, ...name]);
    entries.push([...long(0x04034b50), ...facts, ...name], packed);
  }
  const extent = [...short(0, 0, directory.length, directory.length), ...long(sizeOf(directory), sizeOf(entries))];
  return joined([...entries, ...directory, [...long(0x06054b50), ...extent, ...short(0)]]);
}
