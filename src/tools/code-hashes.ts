// Hashes of code that leave out what cannot change a result: its layout, and the paths by which it imports its own.

import { readFileSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { type Anchors, anchorsIn } from "../analysis/anchors.js";
import { csharpFingerprint } from "../analysis/csharp/fingerprint.js";
import type { Fingerprint } from "../analysis/fingerprint.js";
import { fingerprintOf } from "../analysis/javascript/fingerprint/fingerprint.js";
import { pythonFingerprint } from "../analysis/python/fingerprint.js";
import { memoize } from "../core/basics/memo.js";
import type { Ports } from "../core/ports.js";
import { isFile } from "../host/disk.js";
import { resolveAnywhere } from "../host/typescript/resolve.js";
import type { ImportGraph } from "./javascript/import-graph.js";

interface Blind {
  /** The same after a cosmetic edit. Absent for a file that is no readable code. */
  toLayout(path: string): string | undefined;
  /** The same after a move too, and for JavaScript after a cosmetic edit. It does not say what the imports lead to. */
  toPaths(path: string): string;
}

/** Paths are from the root. Each file is read once. */
export interface CodeHashes extends Blind {
  /** For a judge, which reads the comments. */
  withComments: Blind;
  anchorsIn(path: string): Anchors | undefined;
}

const OTHER_LANGUAGES: Record<string, (text: string, options: { comments: boolean }) => Fingerprint | undefined> = {
  ".py": pythonFingerprint,
  ".cs": csharpFingerprint,
};

const fingerprintIn = (text: string, path: string, comments: boolean): Fingerprint | undefined =>
  OTHER_LANGUAGES[extname(path)]?.(text, { comments }) ?? fingerprintOf(text, path, { comments });

export function codeHashes(root: string, ports: Ports, graph: ImportGraph): CodeHashes {
  const textOf = memoize((path) =>
    isFile(resolve(root, path)) ? readFileSync(resolve(root, path), "utf8") : undefined,
  );

  /**
   * The file's own imports get their number in place of their path. Their form stays, as runners differ in which
   * forms they can resolve: what they start with, their ending, and whether they lean on an index file.
   */
  function renamer(file: string): (value: string) => string | undefined {
    const { modules, lost } = graph.linksOf(file);
    const folder = dirname(file);
    const standIns = new Map<string, string>();
    for (const name of modules) {
      const found = resolveAnywhere(name, folder, graph.tsconfigIn(folder));
      const isRelative = name.startsWith(".");
      if (name.includes("?") || (!isRelative && (lost.includes(name) || found?.length === 0))) continue;
      const isByIndex = /^index\./.test(basename(found?.[0] ?? "")) && !/(?:^|\/)index[^/]*$/.test(name);
      const ending = /\.(?:[cm]?[jt]sx?|json)$|\/$/.exec(name)?.[0];
      standIns.set(name, JSON.stringify([standIns.size, isRelative || name.split("/")[0], ending, isByIndex]));
    }
    return (value) => standIns.get(value);
  }

  function blind(comments: boolean): Blind {
    function hash(path: string, isMovable: boolean): string | undefined {
      const text = textOf(path);
      if (text === undefined) return undefined;
      const fingerprint = isMovable
        ? fingerprintOf(text, path, { comments, rename: renamer(resolve(root, path)) })
        : fingerprintIn(text, path, comments);
      return fingerprint && `tokens-sha256:${ports.sha256(`${extname(path)}\n${fingerprint.text}`)}`;
    }
    return {
      toLayout: memoize((path) => hash(path, false)),
      toPaths: memoize((path) => hash(path, true) ?? `${extname(path)} ${ports.files.hash(path)}`),
    };
  }

  return {
    ...blind(false),
    withComments: blind(true),
    anchorsIn(path) {
      const text = textOf(path) ?? "";
      const fingerprint = fingerprintIn(text, path, false);
      return fingerprint && anchorsIn(text, fingerprint.spans);
    },
  };
}
