// What a judge's recording rests on where the judge is the user's own: its code, and the files that it declares.

import { ABSENT, hashValue } from "../../core/basics/hash.js";
import { ownValue } from "../../core/basics/json.js";
import { reject } from "../../core/basics/validate.js";
import type { Call } from "../../core/call.js";
import type { CodeHashes, Ports } from "../../core/ports.js";

/** The files that `dependsOn` patterns match. */
export function dependencies(
  patterns: readonly string[],
  { files }: Pick<Ports, "files">,
  where = "dependsOn",
): string[] {
  if (patterns.length === 0) return [];
  const empty = patterns.find((pattern) => !pattern.startsWith("!") && files.glob([pattern], true).length === 0);
  if (empty !== undefined) reject(where, `"${empty}" matches no file. Paths start at the project's root.`);
  const matched = files.glob(patterns, true);
  if (matched.length === 0) reject(where, "leaves no file after its exclusions.");
  return matched;
}

/** The code is traced, and so is compared only where a recording has a hash of it. */
export function withCode<R>(call: Call<R>, ports: Ports, code: CodeHashes | undefined, declared: string[]): Call<R> {
  const hashes = declared.map((path) => ports.files.hash(path));
  const dependsOn = hashes.length > 0 && { dependsOn: hashValue(ports, hashes) };
  return {
    ...call,
    inputs: { ...call.inputs, ...dependsOn },
    freshness: {
      ...call.freshness,
      tracer: code && {
        trace: () => code.hashes,
        rehash: (name) => ownValue(code.hashes, name) ?? ABSENT,
        wasEditedSince: code.wasEditedSince,
      },
      files: () => [...declared, ...(code?.files ?? [])],
      // A suite's own mutation tool may work on the judged files in place meanwhile.
      rewrites: (path) => `file:${path}` in call.inputs,
    },
  };
}
