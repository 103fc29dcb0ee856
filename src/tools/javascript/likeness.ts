// What a pair's coverage and mutation recordings outlive: cosmetic edits, and moves of its files.

import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isCode } from "../../analysis/javascript/imports.js";
import { isTestPath } from "../../analysis/javascript/test-code.js";
import { hashValue } from "../../core/basics/hash.js";
import { once } from "../../core/basics/memo.js";
import type { Likeness } from "../../core/call.js";
import type { Ports } from "../../core/ports.js";
import { pathFrom } from "../../host/disk.js";
import { FILE_INPUT, MODE_INPUT } from "../file-inputs.js";
import type { Job } from "../job.js";
import type { PairTracer, Tracing } from "../toolchain.js";
import type { ImportGraph } from "./import-graph.js";

interface Parts extends Pick<Tracing, "hashes" | "settings"> {
  job: Pick<Job, "root" | "home" | "source" | "tests">;
  graph: ImportGraph;
  tracer: PairTracer;
  /** The runner may pass over a test in another folder, so the recording does not outlive such a move. */
  isPinned: boolean;
}

const OWN_PLACE =
  /\b(?:__dirname|__filename|import\.meta\.(?!env|hot|vitest)|require\.(?:resolve|context)|module\.(?:path|filename))/;

/** A runner finds its tests by these parts of their names, so a change to them may switch a test off. */
const testMarkOf = (file: string): string[] =>
  basename(file).match(/^[._]|^test[._-]|(?:[_-]?(?:test|spec)s?)?\..*/gi) ?? [];

/** The names that an import or a `require` of the project's own code binds, with the words around them. */
const OWN_IMPORT =
  /\bimport\b([^;"']*)from\s*["'][.#@~]|\b(?:const|let|var)\b([^;=]*)=\s*(?:require|await import)\(["'][.#@~]/g;
const AS_TEXT = /([\w$]+)(?:\.[\w$]+)*\.toString\(\)|\bString\(([\w$]+)(?:\.[\w$]+)*\)/g;
const READS_PLACES = /Function\.prototype\.toString|\.stack\b(?!\s*[(=]|\.(?:length|push|pop)\b)/;

/** Whether a test turns something that it imports into text, which for a function is its source, or reads a stack trace. */
export function seesLayout(test: string): boolean {
  const imported = [...test.matchAll(OWN_IMPORT)].flatMap(([, a, b]) => (a ?? b)?.match(/[\w$]+/g) ?? []);
  return READS_PLACES.test(test) || [...test.matchAll(AS_TEXT)].some(([, a, b]) => imported.includes(a ?? b ?? ""));
}

export function pairLikeness(ports: Ports, { job, graph, hashes, tracer, settings, isPinned }: Parts): Likeness {
  const short = (file: string): string => pathFrom(job.root, file);
  const fileOf = (name: string): string => resolve(job.root, name.replace(FILE_INPUT, ""));

  /** Code that is only ever run. A test may read any other file as text, and then its layout counts. */
  function findOnlyRun(): Set<string> {
    if (isLayoutSeen()) return new Set();
    const run = graph.reach([job.source, ...job.tests], ({ imported }) => imported);
    for (const file of tracer.files()) {
      const { modules, imported, mentioned } = graph.linksOf(file);
      const mayRead =
        modules.some((name) => name.includes("?")) ||
        (isCode(file) && /\b(?:require|meta)\.resolve\b|\btype: *["']text/.test(readFileSync(file, "utf8")));
      for (const other of [...mentioned, ...(mayRead ? imported : [])]) run.delete(other);
    }
    for (const name of Object.keys(settings)) if (FILE_INPUT.test(name)) run.delete(fileOf(name));
    return run;
  }
  const onlyRun = once(findOnlyRun);
  const traced = once(tracer.trace);
  const isLayoutSeen = once(() =>
    tracer.files().some((file) => isCode(file) && isTestPath(short(file)) && seesLayout(readFileSync(file, "utf8"))),
  );

  return {
    rehash: (name) => (isLayoutSeen() ? undefined : hashes.toLayout(name.replace(FILE_INPUT, ""))),
    names() {
      const run = onlyRun();
      return Object.keys(traced()).filter((name) => FILE_INPUT.test(name) && run.has(fileOf(name)));
    },
    portable() {
      const run = onlyRun();
      const files = tracer.files();
      const numbers = new Map(files.map((file, index) => [file, index]));
      const contents = files.map((file) => {
        const { imported, mentioned, lost } = graph.linksOf(file);
        const content = run.has(file) ? hashes.toPaths(short(file)) : ports.files.hash(short(file));
        const knowsItsFolder = (): boolean =>
          lost.some((name) => name.startsWith(".")) || OWN_PLACE.test(readFileSync(file, "utf8"));
        // Where a data file lies is part of what it says. A snapshot follows its test.
        const place = run.has(file) ? knowsItsFolder() && dirname(file) : !/\.snap(?:shot)?$/.test(file) && file;
        return [
          content,
          place && pathFrom(job.home, place),
          ...[imported, mentioned].map((links) => links.map((each) => numbers.get(each))),
        ];
      });
      const manifest = Object.entries(traced()).flatMap(([name, hash]) =>
        /^(?:keys|flags|env):/.test(name) ? [hash] : MODE_INPUT.test(name) ? [name] : [],
      );
      const folders = isPinned ? job.tests.map((test) => short(dirname(test))) : undefined;
      return hashValue(ports, { settings, contents, manifest, tests: job.tests.map(testMarkOf), folders });
    },
  };
}
