// Inputs are hashed before a call is made. If one is edited meanwhile, its hash would vouch for a result that is not its.
import type { Freshness, Hashes } from "./call.js";
import type { Files } from "./ports.js";

/** The names of inputs that stand for a file start with one of these. */
const FILE_INPUT = /^(?:file|import|code):/;

/** The first file among a call's inputs that was written to since it was hashed, even if it was then put back. */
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
