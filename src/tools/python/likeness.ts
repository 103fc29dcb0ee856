// What a Python pair's coverage and mutation recordings outlive: edits to layout and comments.

import { basename, join, resolve } from "node:path";
import { pythonFingerprint } from "../../analysis/python/fingerprint.js";
import { isPython } from "../../analysis/python/imports.js";
import { isTestPath } from "../../analysis/python/test-code.js";
import { hashValue } from "../../core/basics/hash.js";
import { once } from "../../core/basics/memo.js";
import type { Likeness } from "../../core/call.js";
import { isFile, pathFrom, readIfThere } from "../../host/disk.js";
import { FILE_INPUT } from "../file-inputs.js";
import type { PairJob, PairTracer, Tracing } from "../toolchain.js";
import type { PythonGraph } from "./import-graph.js";
import { COVERAGE_SETTINGS, SHARED_SETTINGS } from "./settings-files.js";

/** In any file, these read the text or the line numbers of code. */
const READS_CODE =
  /\b(?:getsource(?:lines)?|findsource|getcomments|linecache|co_firstlineno)\b|open\([\w.]*__file__\s*[,)]/;
/** Production code often logs these, which matters only where a test looks at them. */
export const CHECKS_LINES = /lineno\b|\bformat_(?:exc|tb|stack)|__file__\s*\)\.read_/;
/** A setting of coverage.py that lists patterns, up to the next setting. */
const PATTERN_LIST = /^[ \t]*(?:exclude|partial)_\w+[ \t]*[=:]([\s\S]*?)(?=^[\w-]+[ \t]*=|^\[|(?![\s\S]))/gm;

/** The patterns with which a project's settings take lines out of coverage. One that cannot be read matches all. */
export function exclusionsIn(settings: string): RegExp[] {
  const lines = [...settings.matchAll(PATTERN_LIST)].flatMap(([, list = ""]) => list.split("\n"));
  const patterns = lines.flatMap((line) => {
    if (/^\s*(?:[#;]|[[\]]?\s*$)/.test(line)) return [];
    if (!/^[\s[]*["']/.test(line)) return [line.trim()];
    return [...line.matchAll(/"((?:[^"\\]|\\.)+)"|'([^']+)'/g)].map(
      ([, escaped, literal = ""]) => escaped?.replace(/\\(.)/g, "$1") ?? literal,
    );
  });
  return patterns.map((pattern) => {
    try {
      return new RegExp(pattern, "i");
    } catch {
      return /^/;
    }
  });
}

export function pythonLikeness(job: PairJob, graph: PythonGraph, tracer: PairTracer, tracing: Tracing): Likeness {
  const { ports, settings } = tracing;
  const fileOf = (name: string): string => resolve(job.root, name.replace(FILE_INPUT, ""));
  const textOf = (file: string): string => readIfThere(file) ?? "";
  const exclusions = once(() =>
    [...COVERAGE_SETTINGS, ...SHARED_SETTINGS].flatMap((name) => exclusionsIn(textOf(join(job.home, name)))),
  );

  /** Code that is only ever run. A test may read any other file as text, and then its layout counts. */
  function onlyRun(): Set<string> {
    const code = tracer.files().filter(isPython);
    const seesLayout = (file: string): boolean =>
      READS_CODE.test(textOf(file)) || (isTestPath(pathFrom(job.root, file)) && CHECKS_LINES.test(textOf(file)));
    if (code.some(seesLayout)) return new Set();
    const loaded = [job.source, ...job.tests, ...code.filter((file) => basename(file) === "conftest.py")];
    const run = graph.reach(loaded, ({ imported, mentioned }) => [...imported, ...mentioned]);
    for (const file of code)
      for (const named of graph.linksOf(file).mentioned) if (textOf(file).includes(basename(named))) run.delete(named);
    for (const name of Object.keys(settings)) if (FILE_INPUT.test(name)) run.delete(fileOf(name));
    return run;
  }

  return {
    names() {
      const run = onlyRun();
      return Object.keys(tracer.trace()).filter(
        (name) => FILE_INPUT.test(name) && isPython(name) && run.has(fileOf(name)),
      );
    },
    rehash(name) {
      const file = fileOf(name);
      const isDirective = (comment: string): boolean => exclusions().some((pattern) => pattern.test(comment));
      const fingerprint = isFile(file)
        ? pythonFingerprint(textOf(file), file === job.source ? { isDirective } : {})
        : undefined;
      return fingerprint && `tokens-sha256:${ports.sha256(fingerprint.text)}`;
    },
    // A module's path is its name, so no recording outlives a move.
    portable: (inputs) => hashValue(ports, [inputs, tracer.trace()]),
  };
}
