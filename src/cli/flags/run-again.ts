// For the commands that leave the verdict to a `run` in a new process.
import type { Policy } from "../../core/gate/gate.js";
import { CAUSES, KINDS } from "../../core/verdict.js";
import type { Given } from "../command.js";
import { wordsOf } from "./arguments.js";

export function policyOf(given: Given): Policy {
  const allowed = wordsOf(given, "allow-unevaluable", [...KINDS, ...CAUSES]);
  return { strict: given.has("strict"), ...(allowed && { allowUnevaluable: allowed.length === 0 || allowed }) };
}

/** The words of a `run` with these flags, but for those that belong to the calling command. */
export function runWords(path: string, given: Given, own: readonly string[]): string[] {
  const flags = [...given]
    .filter(([flag]) => !own.includes(flag))
    .flatMap(([flag, values]) => (values.length === 0 ? [`--${flag}`] : values.map((value) => `--${flag}=${value}`)));
  return ["run", ...flags, "--", path];
}
