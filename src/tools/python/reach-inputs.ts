// What a run of one Python test file loaded, and its other inputs. Beside the schemes of `inputs.ts` and `packages.ts`:
//   entries:FOLDER      the names in a folder that the code listed
//   exists:PATH         whether there is a file or a folder that the code looked for
//   built:HASH#PATH     a file that git ignores, which must be as it was wherever it is present
//   modules:A,B         the project's modules of these names, one of which could come to stand in for an import
//   takes:HASH          where the files that count whole import each name from. The name is its own hash
//   exclusions:HOME     the lines that a comment takes out of coverage, by a pattern in the project's settings
//
// FROZEN: these names and hashes are stored in users' repositories.

import { readdirSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { DIRECTIVE } from "../../analysis/python/fingerprint.js";
import { isPython } from "../../analysis/python/imports.js";
import { pythonOutline } from "../../analysis/python/outline/outline.js";
import { isTestPath } from "../../analysis/python/test-code.js";
import { ABSENT, hashValue, shortHash } from "../../core/basics/hash.js";
import { memoize, once } from "../../core/basics/memo.js";
import { reachable } from "../../core/basics/reachable.js";
import { groupBy } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";
import { isFile, isFolder, isInside, pathFrom, readIfThere } from "../../host/disk.js";
import { ignoredAmong } from "../../host/git/ignored.js";
import { ignoredFolders, isPythonEnvironment } from "../../host/project-root.js";
import { foldersAbove } from "../../host/python-modules.js";
import { modeInputs, parseInputName } from "../file-inputs.js";
import type { Reach } from "../function-tools.js";
import type { Project } from "../toolchain.js";
import type { Accessed } from "./access-times.js";
import { allLinks, NEVER_READ, type PythonGraph } from "./import-graph.js";
import { isBuilt, isShown, rehashInput, setUpOf } from "./inputs.js";
import { CHECKS_LINES, exclusionsIn } from "./likeness.js";
import { type Arc, missedRanges } from "./missed.js";
import { pythonPackages } from "./packages.js";
import { isInEnvironment, NOT_COPIED, type PythonJob } from "./project-copy.js";
import { COVERAGE_SETTINGS, SHARED_SETTINGS } from "./settings-files.js";
import type { Watched } from "./watched.js";

const moduleName = (path: string): string =>
  posix.basename(path.endsWith("/__init__.py") ? posix.dirname(path) : path, ".py");

const COMPILED = /^(?!.*[/\\](?:lib-dynload|DLLs|coverage)[/\\]).*\.(?:so|pyd|dll|dylib)$/;

/** Lists what the run read or listed without Python's knowing. */
function readUnseen(watched: Watched, { paths, isGuess }: Accessed): string[] {
  const { loaded, incidental, started, unwatched, named } = watched;
  if (isGuess) {
    const isPossible = started || unwatched || named?.some((file) => COMPILED.test(file));
    return isPossible ? paths.filter((file) => !isPython(file) && !NEVER_READ.test(basename(file))) : [];
  }
  const known = new Set([loaded, watched["loaded by a child"], incidental].flat());
  // A Python that is not watched reads modules and lists folders as it imports. All code counts then anyway.
  return paths.filter((path) => !known.has(path) && !(unwatched && (isPython(path) || isFolder(path))));
}

export function reachInputs({ root, suite }: Project, ports: Pick<Ports, "files" | "sha256">, graph: PythonGraph) {
  const packages = pythonPackages(ports, root, suite.python);
  const short = (file: string): string => pathFrom(root, file);
  const textOf = (file: string): string => readIfThere(file) ?? "";
  const stampOf = (path: string): string => shortHash(ports, ports.files.hash(path));
  const isIgnoredFolder = once(() => ignoredFolders(root));
  const modulesByName = once(() => groupBy(graph.modules.all(), moduleName));

  function withoutIgnored(paths: readonly string[]): string[] {
    const ignored = ignoredAmong(root, paths);
    return paths.filter((path) => !ignored.has(path));
  }

  function entriesOf(path: string): string[] {
    const folder = resolve(root, path);
    const names = isFolder(folder) ? readdirSync(folder).sort() : [];
    const shown = names.filter((name) => !/^\.|^__pycache__$/.test(name) && !isPythonEnvironment(join(folder, name)));
    return withoutIgnored(shown.map((name) => posix.join(path, name)));
  }

  /** A clone has neither an empty folder nor one that git ignores. */
  function isInClone(path: string): boolean {
    const full = resolve(root, path);
    return isFolder(full) ? !isIgnoredFolder()(path) && readdirSync(full).length > 0 : isFile(full);
  }

  function excludedLines(home: string): string[] {
    const settings = [...COVERAGE_SETTINGS, ...SHARED_SETTINGS].map((name) => textOf(resolve(root, home, name)));
    const patterns = settings.flatMap(exclusionsIn);
    const paths = patterns.length > 0 ? graph.modules.all().filter((path) => isInside(home || ".", path)) : [];
    const lines = paths.flatMap((path) => textOf(resolve(root, path)).match(/^.*#.*$/gm) ?? []);
    const isByComment = (line: string): boolean =>
      patterns.some((pattern) => pattern.test(line) && !pattern.test(line.replace(/#.*/, "")));
    return lines.filter((line) => !DIRECTIVE.test(line) && isByComment(line)).map((line) => line.trim());
  }

  function rehash(name: string): string {
    const { scheme, subject } = parseInputName(name);
    if (scheme === "package" || scheme === "system") return packages.rehash(name);
    if (scheme === "entries") return hashValue(ports, entriesOf(subject));
    if (scheme === "takes") return subject;
    if (scheme === "exists") return isInClone(subject) ? "yes" : "no";
    if (scheme === "exclusions") return hashValue(ports, excludedLines(subject));
    if (scheme === "modules") {
      const paths = subject.split(",").flatMap((each) => modulesByName().get(each) ?? []);
      return hashValue(
        ports,
        paths.filter((path) => !isBuilt(resolve(root, path))),
      );
    }
    if (scheme !== "built") return rehashInput(ports, root, name);
    const [, stamp, path = ""] = /^(\w+)#(.*)/s.exec(subject) ?? [];
    return ports.files.hash(path) === ABSENT || stampOf(path) === stamp ? "yes" : "no";
  }

  /** Keeps the project's own paths, once each. Keys in `.env` differ from machine to machine. */
  const ownAmong = (paths: Iterable<string> = []): string[] =>
    [...new Set(paths)].filter(
      (path) =>
        isInside(root, path) &&
        !short(path)
          .split("/")
          .some((name) => NOT_COPIED.test(name) || /\.(?:egg|dist)-info$|^\.env\b/.test(name)) &&
        !isInEnvironment(root, path) &&
        !(isFile(path) && isBuilt(path)),
    );

  /** A file's own hash leaves this out, though with `assert_allclose as same` a test may detect fewer mutants. */
  const takenBy = memoize((file: string) =>
    (pythonOutline(textOf(file), short(file))?.declarations ?? []).flatMap(({ name, from }) =>
      from ? `${name} ${from}` : [],
    ),
  );

  /** A library may read any name of a module that it loads from a setting or a path, so all of such a module counts. */
  function loadedByName(loaded: readonly string[], test: string, configured: readonly string[]): string[] {
    const imported = new Set(loaded.flatMap((file) => graph.linksOf(file).imported.filter((each) => each !== file)));
    const starred = (file: string): string[] =>
      graph
        .linksOf(file)
        .imports.filter(({ names }) => names.includes("*"))
        .flatMap((each) => graph.modules.resolve({ ...each, names: [] }, file).flatMap(({ files }) => files.slice(-1)));
    return [
      ...reachable(
        loaded.filter((file) => configured.includes(file) || (file !== test && !imported.has(file))),
        starred,
      ),
    ];
  }

  /** `arcs` are by the project's files. They are absent where the run was not traced to its end. */
  function of(
    job: PythonJob,
    watched: Watched,
    arcs: ReadonlyMap<string, Arc[]>,
    accessed: Accessed,
  ): Pick<Reach, "loaded" | "inputs"> {
    const test = job.tests[0] as string;
    const setUp = setUpOf(graph, job);
    const inChildren = ownAmong(watched["loaded by a child"]).filter(isFile);
    const seen = [...new Set([test, ...ownAmong(watched.loaded).filter(isFile), ...inChildren])];
    // What a Python ran that could not be watched, only the strings of the tests can tell.
    const isUnsure = watched.unwatched !== undefined || watched.watching === undefined;
    const named = seen.flatMap((file) => graph.linksOf(file).mentioned);
    const guessed = isUnsure ? ownAmong(graph.reach([test, ...named], allLinks)).filter(isPython) : [];
    const code = [...new Set([...seen, ...guessed])];

    const unnoticed = readUnseen(watched, accessed);
    const written = new Set(watched.written);
    const folders = [...new Set([...setUp.data, ...code.flatMap((file) => graph.linksOf(file).folders)])].map(short);
    const read = ownAmong([
      ...(watched.read ?? []).filter((file) => isFile(file) || (!isFolder(file) && !written.has(file))),
      ...unnoticed.filter(isFile),
      // The tests may have stopped short of a file that they name.
      ...[...(watched.named ?? []), ...named].filter(
        (file) => isFile(file) && !code.includes(file) && !NEVER_READ.test(basename(file)) && !isPython(file),
      ),
      ...setUp.snapshots,
      ...ports.files
        .glob(folders)
        .filter(isShown)
        .map((path) => resolve(root, path))
        .filter((file) => file !== test),
      // A test that checks line numbers depends on the layout.
      ...(CHECKS_LINES.test(textOf(test)) ? code : []),
    ]);
    const ignored = ignoredAmong(root, [...code, ...read].map(short));
    const isTracked = (file: string): boolean => !ignored.has(short(file)) || file === test;
    const tracked = code.filter(isTracked);

    const isMeasured = (file: string): boolean =>
      !isUnsure && !watched.forked && !inChildren.includes(file) && !isTestPath(short(file));
    const rangesOf = (file: string) => {
      const steps = arcs.get(file);
      return steps && file !== test && isMeasured(file) ? missedRanges(textOf(file), steps) : undefined;
    };
    const unseen = isUnsure
      ? graph.modules
          .all()
          .filter((path) => !isTestPath(path))
          .map((it) => resolve(root, it))
      : [];
    const whole = ownAmong([
      ...loadedByName(seen, test, setUp.files),
      ...unseen.filter((file) => isInside(job.home, file)),
    ]);
    const imports = code.flatMap((file) => graph.linksOf(file).imports);
    const moduleNames = new Set(imports.flatMap(({ module, names }) => (module ? module.split(".") : names)));
    const listed = ownAmong([...(watched.listed ?? []), ...unnoticed]).filter(isFolder);
    const lookedFor = ownAmong(watched["looked for"]).filter(
      (path) =>
        !written.has(path) &&
        !listed.includes(dirname(path)) &&
        ![...code, ...read].some((file) => isInside(path, file)),
    );
    const outside = [watched.loaded, watched["loaded by a child"], watched.named].flatMap((files) => files ?? []);
    const versionFiles = foldersAbove(root, test).map((folder) => join(folder, ".python-version"));
    const loaded = new Map(tracked.map((file) => [file, rangesOf(file)]));
    const taken = tracked
      .filter((file) => isPython(file) && (!loaded.get(file) || whole.includes(file)))
      .flatMap(takenBy);

    return {
      loaded,
      inputs: {
        own: [
          ...read.filter(isTracked).map((file) => `file:${short(file)}`),
          ...whole.filter((file) => isTracked(file) && !isTestPath(short(file))).map((file) => `code:${short(file)}`),
          ...folders.map((folder) => `list:${folder}`),
          ...withoutIgnored(listed.map((folder) => short(folder) || ".")).map((folder) => `entries:${folder}`),
          ...withoutIgnored(lookedFor.map(short)).map((path) => `exists:${path}`),
          ...(taken.length > 0 ? [`takes:${shortHash(ports, taken.sort().join())}`] : []),
          ...modeInputs(
            root,
            ownAmong([...(watched.named ?? []), ...named])
              .filter(isFile)
              .filter(isTracked),
          ),
        ],
        shared: [
          ...setUp.files.filter((file) => !isPython(file)).map((file) => `file:${short(file)}`),
          ...setUp.inputs,
          `exclusions:${short(job.home)}`,
        ],
        installed: [
          ...packages.inputsFor(job, outside),
          ...withoutIgnored(versionFiles.filter(isFile).map(short)).map((path) => `file:${path}`),
          ...[...code, ...read]
            .filter((file) => !isTracked(file) && isFile(file) && !written.has(file))
            .map((file) => `built:${stampOf(short(file))}#${short(file)}`),
          `modules:${[...moduleNames].sort()}`,
        ],
      },
    };
  }

  return { rehash, of };
}

export type ReachInputs = ReturnType<typeof reachInputs>;
