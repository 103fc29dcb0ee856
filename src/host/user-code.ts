// Hashes of the code with which a suite judges: an evaluator, a custom check, or the program of a judge's command.
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isCode } from "../analysis/javascript/imports.js";
import { type Closure, closureOf } from "../analysis/javascript/user-code/closure.js";
import { type Module, type Place, readModule, type Sources } from "../analysis/javascript/user-code/module.js";
import { argumentSites } from "../analysis/javascript/user-code/sites.js";
import { isPython } from "../analysis/python/imports.js";
import { ABSENT } from "../core/basics/hash.js";
import { canonical } from "../core/basics/json.js";
import { memoize } from "../core/basics/memo.js";
import { CODE, type Hashes } from "../core/call.js";
import type { CodeHashes, Ports, UserCode } from "../core/ports.js";
import { isFile, isInside, pathFrom } from "./disk.js";
import { commitOfFile, sourcesAt } from "./git/code-history.js";
import { isGitIgnored } from "./git/ignored.js";
import { importedBy, pythonModules } from "./python-modules.js";
import { isOwn, resolveLocal } from "./typescript/resolve.js";
import { tsconfigReader } from "./typescript/tsconfig.js";

/** These differ from machine to machine, or change with every upgrade. */
const NO_INPUT = /(?:^|\/)(?:\.env(?:\..*)?|package(?:-lock)?\.json|\.?venv\/.*)$|\.log$/;
/** The file of a frame of V8's stack trace. */
const FRAME = /^\s*at (?:async )?(?:.*? \()?(.+?)(?:\?[^?]*)?:\d+:\d+\)?$/;
/** What a command line writes to. */
const WRITTEN = /(?:>+|\btee(?:\s+-a)?\s|\s(?:-o|--?[\w-]*(?:out(?:put)?|log)(?:-?file)?)[\s=])\s*\S+/g;

export interface CodeReader extends UserCode {
  sources: Sources;
  closure(roots: readonly Place[], modules: readonly Module[], labels: readonly string[], name?: string): Closure;
}

/**
 * `isBuilt` tells the files that git ignores, by their paths from the root. Where git ignores the whole project, as it
 * does Stryker's copy of it, none is.
 */
export function codeReader(
  root: string,
  ports: Pick<Ports, "sha256" | "files">,
  isBuilt = (path: string): boolean => isGitIgnored(root, path) && !isGitIgnored(root, "."),
): CodeReader {
  const { files } = ports;
  const tsconfigIn = tsconfigReader();
  /** The path from the root of a file that a fresh clone has too. */
  const committed = memoize((file): string | undefined => {
    const path = pathFrom(root, file);
    return isFile(file) && isOwn(file) && !NO_INPUT.test(path) && !isBuilt(path) ? path : undefined;
  });
  const sources: Sources = {
    moduleAt: memoize((path) =>
      files.hash(path) === ABSENT ? undefined : readModule(path, readFileSync(resolve(root, path), "utf8")),
    ),
    imported(specifier, from) {
      const folder = dirname(resolve(root, from));
      const [file] = resolveLocal(specifier, folder, tsconfigIn(folder));
      return file && committed(file);
    },
    named(text, from) {
      if (!/^[^\n\0]{1,300}\.\w{1,10}$/.test(text) || isAbsolute(text) || text.includes("://")) return [];
      const below = (folder: string): string[] =>
        (text.includes("*") ? files.glob([join(folder, text)]) : [join(folder, text)]).flatMap(
          (path) => committed(resolve(root, path)) ?? [],
        );
      return [dirname(from), "."].map(below).find((paths) => paths.length > 0) ?? [];
    },
    hash: files.hash,
  };
  const reader = readerOf(root, ports, sources, committed);
  const readerAt = memoize((commit) => readerOf(root, ports, sourcesAt(root, commit, sources), committed));
  const commitOf = memoize((path) => commitOfFile(root, path));

  function withHistory(read: (from: UserCode) => CodeHashes | undefined): CodeHashes | undefined {
    const today = read(reader);
    function wasEditedSince(path: string): boolean {
      const commit = commitOf(path);
      return commit !== undefined && canonical(read(readerAt(commit))?.hashes) !== canonical(today?.hashes);
    }
    return today && { ...today, wasEditedSince };
  }

  return {
    ...reader,
    ofEvaluator: (...given) => withHistory((from) => from.ofEvaluator(...given)),
    ofCommand: (command) => withHistory((from) => from.ofCommand(command)),
  };
}

function readerOf(
  root: string,
  { sha256 }: Pick<Ports, "sha256">,
  sources: Sources,
  committed: (file: string) => string | undefined,
): CodeReader {
  const shared = new Map<unknown, Closure>();
  const closure: CodeReader["closure"] = (roots, modules, labels, name) => {
    const key = roots.length === 1 && roots[0]?.node;
    const made = shared.get(key) ?? closureOf(sources, roots, { modules, labels, name });
    if (key && !made.isByCase) shared.set(key, made);
    return made;
  };
  const hashOf = ({ own, other }: Closure): string => `code-sha256:${sha256(JSON.stringify([own, other]))}`;

  /** The user's files that led to a call of ours. The frames after them are the loader's, and differ with it. */
  const callersIn = memoize((stack): Module[] => {
    const frames = stack.split("\n").flatMap((line) => FRAME.exec(line)?.[1] ?? []);
    const paths = frames.slice(1).map((frame) => (frame.startsWith("file:") ? fileURLToPath(frame) : frame));
    const end = paths.findIndex((path) => !isAbsolute(path) || !isOwn(path));
    const own = new Set(paths.slice(0, end < 0 ? undefined : end).flatMap((path) => committed(path) ?? []));
    return [...own].flatMap((path) => sources.moduleAt(path) ?? []);
  });

  const python = pythonModules(root);
  const programHash = memoize((path): { hash: string; files: string[] } => {
    if (isPython(path)) {
      const files = importedBy(resolve(root, path), python)
        .flatMap((file) => committed(file) ?? [])
        .sort();
      return { hash: `code-sha256:${sha256(files.map((file) => sources.hash(file)).join())}`, files };
    }
    const module = isCode(path) ? sources.moduleAt(path) : undefined;
    const code = module && closure([{ module, node: module.program }], [], []);
    return code ? { hash: hashOf(code), files: [...code.files] } : { hash: sources.hash(path), files: [path] };
  });

  /** The files with which Python starts, where a command names a module after `-m`. */
  function pythonModuleIn(words: readonly string[]): string[] {
    const module = words.find((word, index) => words[index - 1] === "-m" && /^\w+(?:\.\w+)*$/.test(word));
    const found = module ? python.resolve({ module, level: 0, names: ["__main__"] }, join(root, "__main__.py")) : [];
    return found.flatMap(({ files }) => files).flatMap((file) => committed(file) ?? []);
  }

  return {
    sources,
    closure,
    ofEvaluator(stack, name, labels) {
      const modules = callersIn(stack);
      const sites = argumentSites(modules.slice(0, 1), ["semantic"], name, labels);
      if (sites.length === 0) return undefined;
      const code = closure(sites, modules, labels, name);
      return { hashes: { [`${CODE}the evaluator`]: hashOf(code) }, files: [...code.files] };
    },
    ofCommand(command) {
      const words =
        typeof command === "string" ? command.replace(WRITTEN, " ").match(/"[^"]*"|'[^']*'|[^\s;&|()<]+/g) : command;
      const named = (words ?? []).flatMap((word, index) => {
        const file = resolve(root, word.replace(/^(["'])(.*)\1$/s, "$2").replace(/^--?[\w-]+=/, ""));
        const isWritten = `${` ${words?.[index - 1]} ${word}`}`.search(WRITTEN) >= 0;
        const isElsewhere = isAbsolute(word) && !isInside(root, file);
        return isWritten || isElsewhere || word.includes("\0") ? [] : (committed(file) ?? []);
      });
      const paths = [...named, ...pythonModuleIn(words ?? [])];
      const hashes: Hashes = Object.fromEntries(paths.map((path) => [CODE + path, programHash(path).hash]));
      return paths.length === 0 ? undefined : { hashes, files: paths.flatMap((path) => programHash(path).files) };
    },
  };
}
