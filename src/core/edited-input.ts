// Notices an input file that is edited while its call is being recorded. Inputs are hashed before the call is made, so
// the recording would otherwise pair the old file's hash with the new file's result.

import type { Freshness, Hashes } from "./call.js";
import type { Files } from "./ports.js";

/** The names of inputs that stand for a file start with one of these. */
const FILE_INPUT = /^(?:file|import|code):/;

/** Gives the first of a call's input files that was written to since it was hashed, even if it was then restored. */
export function editedInput(
  files: Files | undefined,
  call: Freshness,
  { inputs, traced }: { inputs: Hashes; traced?: Hashes | undefined },
): string | undefined {
  return Object.keys({ ...inputs, ...traced })
    .filter((name) => FILE_INPUT.test(name))
    .map((name) => name.slice(name.indexOf(":") + 1))
    .concat(call.files?.() ?? [])
    .find((path) => files?.wasEdited?.(path, call.rewrites?.(path) === true));
}
