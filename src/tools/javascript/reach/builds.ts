// Builds that tests load, such as a workspace package's dist/. The tests tell of a build's sources only while the
// build is up to date, so those sources are inputs too, and a build that is older than they are is refused.
import { dirname, join, resolve } from "node:path";
import { isCode } from "../../../analysis/javascript/imports.js";
import { isTestPath } from "../../../analysis/javascript/test-code.js";
import { CallError } from "../../../core/basics/errors.js";
import { memoize } from "../../../core/basics/memo.js";
import { isFolder, isInside, pathFrom, statOf, walk } from "../../../host/disk.js";
import type { ImportGraph } from "../import-graph.js";
import { isSameText, sourceMapOf, textOf } from "./missed.js";

export interface Places {
  root: string;
  /** The project's files lie below this folder, which is above `root` where that is one package of a workspace. */
  top: string;
  graph: ImportGraph;
  /** Gives the folder of the package that owns a file. */
  packageOf(file: string): string;
  /** Gives the file or folder because of which a fresh clone lacks a path. */
  lacking(path: string): string | undefined;
}

const OUTPUT = /^(?:dist|build|out|lib|esm?|cjs)(?:[-.]\w+)?$/;
const NO_SOURCE =
  /\.d\.[cm]?ts$|\.(?:config|stories|bench)\.\w+$|(?:^|\/)(?:examples?|bench(?:marks?)?|scripts|docs)\//;

const filesBelow = (folder: string): string[] =>
  walk(folder, (_, name) => name !== "node_modules" && !name.startsWith(".")).map((path) => resolve(folder, path));

const changedAt = (file: string): number => statOf(file)?.mtimeMs ?? 0;

export type Builds = ReturnType<typeof buildsOf>;

export function buildsOf({ root, top, graph, packageOf, lacking }: Places) {
  const mapOf = memoize((file) => sourceMapOf(file, textOf(file)));

  /** Gives the build that holds a file: its folder, or the file itself if it lies among its sources. */
  const buildOf = memoize((file): string | undefined => {
    const ignored = lacking(file);
    // A build may have a package.json of its own.
    for (const home of [packageOf(ignored ?? file), packageOf(dirname(file))]) {
      const [name = ""] = pathFrom(home, file).split("/");
      const isCommitted = name === "dist" && isFolder(join(home, "src"));
      if (OUTPUT.test(name) && (ignored || isCommitted)) return join(home, name);
    }
    return ignored && mapOf(file) ? ignored : undefined;
  });

  const codeOfPackage = memoize((home) => {
    const folder = ["src", "source"].map((name) => join(home, name)).find(isFolder) ?? home;
    return filesBelow(folder).filter((file) => {
      const path = pathFrom(home, file);
      return isCode(path) && !isTestPath(path) && !NO_SOURCE.test(path) && packageOf(file) === home;
    });
  });

  /** Says whether a built file only hands on to its package's sources, as a stub or a wrapper for `import` does. */
  function isWrapper(file: string, home: string): boolean {
    const isSource = (each: string): boolean => isCode(each) && packageOf(each) === home && !buildOf(each);
    const { imported, modules } = graph.linksOf(file);
    const byPath = modules.some((name) => name.startsWith(".")) && imported.some(isSource);
    return (byPath && !mapOf(file)) || textOf(file).includes(join(home, "src"));
  }

  /** A map lacks the files that only hand on exports, so all of the package's code counts. */
  function sourcesOf(file: string, build: string): string[] {
    const home = packageOf(build);
    if (isWrapper(file, home)) return [];
    const mapped = (mapOf(file)?.sources ?? []).map(({ path }) => path).filter((path) => isInside(top, path));
    const all = new Set([
      ...codeOfPackage(home),
      ...mapped.filter((path) => statOf(path) && !path.includes("node_modules")),
    ]);
    return [...all].filter((source) => !lacking(source) && !buildOf(source));
  }

  /** A compiler may leave unchanged files as they are, so the newest file tells when the build was made. */
  const madeAt = memoize((build) => Math.max(...(isFolder(build) ? filesBelow(build) : [build]).map(changedAt)));

  /** Gives the sources of the build that holds a file, and throws if one was edited after it was made. */
  const checkedSources = memoize((file): string[] => {
    const build = buildOf(file);
    if (build === undefined) return [];
    const sources = sourcesOf(file, build);
    const compiled = new Map(mapOf(file)?.sources.map(({ path, text }) => [path, text]));
    // git gives the files that it checks out new times, in no useful order.
    const slack = lacking(build) ? 0 : 2000;
    const isEdited = (source: string): boolean =>
      changedAt(source) > madeAt(build) + slack && !isSameText(compiled.get(source) ?? "", textOf(source));
    const edited = sources.find(isEdited);
    if (edited === undefined) return sources;
    const [built, source] = [build, edited].map((path) => pathFrom(root, path));
    throw new CallError(`the tests load ${built}, which is older than ${source}. Build it first, then record again`);
  });

  /** A stub leads to the sources by their absolute paths, so in a copy of the project it still loads the originals. */
  const isStub = (file: string): boolean => textOf(file).includes(join(packageOf(file), "src"));

  return { buildOf, mapOf, checkedSources, isStub };
}
