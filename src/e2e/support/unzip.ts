import assert from "node:assert/strict";
import { gzipSync, inflateRawSync } from "node:zlib";

/** The text files of a ZIP, inflated and checked by zlib. */
export function unzip(bytes) {
  const zip = Buffer.from(bytes);
  const files = {};
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50; ) {
    const start = at + 30 + zip.readUInt16LE(at + 26);
    const end = start + zip.readUInt32LE(at + 18);
    const data = inflateRawSync(zip.subarray(start, end));
    // A gzip file ends with the CRC-32 of its content.
    assert.equal(zip.readUInt32LE(at + 14), gzipSync(data).subarray(-8).readUInt32LE(0));
    files[zip.toString("utf8", at + 30, start)] = data.toString();
    at = end;
  }
  return files;
}

/** The cells that are not empty, row by row, by the sheet's name. Text is left as XML. */
export function sheetsOf(bytes) {
  const files = unzip(bytes);
  const rowsIn = (xml) =>
    [...xml.matchAll(/<row .*?<\/row>/gs)].map(([row]) =>
      [...row.matchAll(/<v>(.*?)<\/v>|<t [^>]*>(.*?)<\/t>/gs)].map(([, number, text]) => text ?? Number(number)),
    );
  const names = [...files["xl/workbook.xml"].matchAll(/<sheet name="([^"]*)"/g)];
  return Object.fromEntries(names.map(([, name], at) => [name, rowsIn(files[`xl/worksheets/sheet${at + 1}.xml`])]));
}
