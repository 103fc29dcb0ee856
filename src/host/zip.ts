// Packs the files of a workbook into a ZIP file: each file behind its header, and then a directory of them all.
import { crc32, deflateRawSync } from "node:zlib";
import type { Archive } from "../reports/sheets/workbook.js";

const VERSION = 20;
const DEFLATED = 8;
/** This is 1 January 1980, the first date that ZIP has. Today's date would make each run's bytes differ. */
const DATE = 0x21;

const short = (...values: number[]): number[] => values.flatMap((value) => [value & 0xff, (value >>> 8) & 0xff]);
const long = (...values: number[]): number[] => values.flatMap((value) => short(value, value >>> 16));

export function zip(archive: Archive): Buffer {
  const entries: Buffer[] = [];
  const directory: number[] = [];
  let offset = 0;
  for (const [path, pieces] of Object.entries(archive)) {
    const name = Buffer.from(path);
    const data = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
    const packed = deflateRawSync(data);
    const facts = [
      ...short(VERSION, 0, DEFLATED, 0, DATE),
      ...long(crc32(data), packed.length, data.length),
      ...short(name.length, 0),
    ];
    const header = Buffer.from([...long(0x04034b50), ...facts, ...name]);
    entries.push(header, packed);
    directory.push(...long(0x02014b50), ...short(VERSION), ...facts, ...short(0, 0, 0), ...long(0, offset), ...name);
    offset += header.length + packed.length;
  }
  const files = Object.keys(archive).length;
  const end = [...long(0x06054b50), ...short(0, 0, files, files), ...long(directory.length, offset), ...short(0)];
  return Buffer.concat([...entries, Buffer.from([...directory, ...end])]);
}

/** What a writer gave, ready for a file or a stream: text as it is, and an archive as a ZIP file. */
export const fileContent = (written: string | Archive): string | Buffer =>
  typeof written === "string" ? written : zip(written);
