import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { diskError } from "../host/disk.js";

/** Makes their folders too. One file that cannot be written does not cost the others. */
export function writeFiles(files: readonly { file: string; content: string | Uint8Array }[]): void {
  const errors: unknown[] = [];
  for (const { file, content } of files) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    } catch (error) {
      errors.push(diskError(error, `write ${file}`));
    }
  }
  if (errors.length > 0) throw errors[0];
}
