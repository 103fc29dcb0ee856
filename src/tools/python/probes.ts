// Sets up scripts/probes.py, which notes the functions that a mutant sends the tests into.

import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { WatchedCode } from "../function-tools.js";
import type { PythonJob } from "./project-copy.js";
import PROBES_SCRIPT from "./scripts/probes.py?raw";
import { installWatcher } from "./watcher.js";

/** The indexes that stand for one file as a whole, and those of its functions, each with a line of its body. */
interface WatchedFile {
  whole: number[];
  functions: [line: number, index: number][];
}

/** The script keeps this many bytes for itself, in front of one for each piece of code. */
const FLAGS = 2;

/** Gives the extras for `makeSandbox`. */
export function installProbes(job: PythonJob, scratch: string, watched: readonly WatchedCode[]) {
  const files: Record<string, WatchedFile> = {};
  for (const [index, code] of watched.entries()) {
    const path = relative(job.root, code.file);
    files[path] ??= { whole: [], functions: [] };
    if (code.function) files[path].functions.push([code.function.body.start.line, index]);
    else files[path].whole.push(index);
  }
  const extras = installWatcher(job, scratch, PROBES_SCRIPT);
  writeFileSync(join(extras.first, "watched.json"), JSON.stringify(files));
  writeFileSync(join(extras.first, "marks"), Buffer.alloc(FLAGS + watched.length));
  return extras;
}
