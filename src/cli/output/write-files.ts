import { closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { diskError } from "../../host/disk.js";

/** Makes their folders too. One file that cannot be written does not cost the others. */
export function writeFiles(files: readonly { file: string; content: Uint8Array | Iterable<string> }[]): void {
  const errors: unknown[] = [];
  for (const { file, content } of files) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      const opened = openSync(file, "w");
      try {
        const isWhole = typeof content === "string" || ArrayBuffer.isView(content);
        for (const piece of isWhole ? [content] : content) writeFileSync(opened, piece);
      } catch (error) {
        // Half a report could be taken for a whole one.
        if (fstatSync(opened).isFile()) ftruncateSync(opened);
        throw error;
      } finally {
        closeSync(opened);
      }
    } catch (error) {
      errors.push(diskError(error, `write ${file}`));
    }
  }
  if (errors.length > 0) throw errors[0];
}
