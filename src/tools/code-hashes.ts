// Hashes of code that leave out what cannot change a result: its layout, and the paths by which it imports its own.

import { extname, resolve } from "node:path";
import { type Anchors, anchorsIn } from "../analysis/anchors.js";
import type { Rename } from "../analysis/fingerprint.js";
import { strictLanguageOf } from "../analysis/languages.js";
import { memoize } from "../core/basics/memo.js";
import type { Ports } from "../core/ports.js";
import { readIfThere } from "../host/disk.js";

/** Paths are from the root. Each file is read once. */
export type CodeHashes = ReturnType<typeof codeHashes>;

/** `renamerOf` gives stand-ins for the imports of a file, if its language has any. */
export function codeHashes(root: string, ports: Ports, renamerOf: (file: string) => Rename | undefined) {
  const textOf = memoize((path) => readIfThere(resolve(root, path)));

  function blind(comments: boolean) {
    function hash(path: string, isMovable: boolean): string | undefined {
      const text = textOf(path);
      if (text === undefined) return undefined;
      const rename = isMovable ? renamerOf(resolve(root, path)) : undefined;
      if (isMovable && !rename) return undefined;
      const fingerprint = strictLanguageOf(path)?.fingerprint(text, path, { comments, ...(rename && { rename }) });
      return fingerprint && `tokens-sha256:${ports.sha256(`${extname(path)}\n${fingerprint.text}`)}`;
    }
    return {
      /** This hash is the same after a cosmetic edit. A file that is no readable code has none. */
      toLayout: memoize((path) => hash(path, false)),
      /** This one outlives a move too, and for JavaScript a cosmetic edit. It does not say what the imports lead to. */
      toPaths: memoize((path) => hash(path, true) ?? `${extname(path)} ${ports.files.hash(path)}`),
    };
  }

  return {
    ...blind(false),
    /** These are for a judge, which reads the comments. */
    withComments: blind(true),
    anchorsIn(path: string): Anchors | undefined {
      const text = textOf(path) ?? "";
      const fingerprint = strictLanguageOf(path)?.fingerprint(text, path, {});
      return fingerprint && anchorsIn(text, fingerprint.spans);
    },
  };
}
