// The C# projects below a root, and the files that go into each. Paths are from the root.

import { join, posix } from "node:path";
import { isCSharp, isTestFolder } from "../../analysis/csharp/support.js";
import { CallError } from "../../core/basics/errors.js";
import { isGlob } from "../../core/basics/glob.js";
import { memoize } from "../../core/basics/memo.js";
import { reachable } from "../../core/basics/reachable.js";
import type { Files } from "../../core/ports.js";
import { type Named, namedIn } from "../../formats/tool-reports/msbuild.js";
import { isFile, isOutside, readIfThere, walk } from "../../host/disk.js";
import type { DotnetKeys } from "../toolchain.js";

export interface Build {
  /** The MSBuild files that it reads, or would read if they were there. */
  settings: string[];
  references: string[];
  /** Globs for what it takes from outside its folder, or from a part of it that is otherwise passed over. */
  linked: string[];
}

export type Projects = ReturnType<typeof projectsIn>;

export const folderOf = (path: string): string => posix.dirname(path).replace(/^\.$/, "");

const IMPLICIT = [
  "Directory.Build.props",
  "Directory.Build.targets",
  "Directory.Packages.props",
  "Directory.Build.rsp",
];
const LEFT_FOLDER = /^(?:\..*|node_modules|TestResults|StrykerOutput|BenchmarkDotNet\.Artifacts)$/;
const LEFT_FILE =
  /^\.|\.(?:user|trx|binlog|coverage|lscache|orig)$|\.(?:received|suite)\.|^(?:coverage\.(?:.*\.)?(?:json|xml|info)|packages\.lock\.json|Thumbs\.db|(?:README|CHANGELOG)\.md)$/i;
const TEST_PACKAGE = /(?:Include|Sdk)="(?:xunit|nunit|mstest|Microsoft\.NET\.Test\.Sdk)|<IsTestProject>true/i;

const isKept = (path: string): boolean => isCSharp(path) || !LEFT_FILE.test(posix.basename(path));

export function projectsIn(root: string, files: Files, keys: DotnetKeys) {
  const textOf = memoize((path) => readIfThere(join(root, path)) ?? "");
  const projectsAt = memoize((folder) =>
    walk(join(root, folder), () => false).flatMap((name) => (/\.\w+proj$/.test(name) ? posix.join(folder, name) : [])),
  );
  const foldersAbove = (path: string): string[] =>
    path === "" || isOutside(path) ? [] : [folderOf(path), ...foldersAbove(folderOf(path))];

  /** Lists the files below a folder, less what builds, test runs and editors leave there. */
  const filesIn = memoize((folder) => {
    // Elsewhere a folder of these names is compiled like any other.
    const isOutput = (path: string, name: string): boolean =>
      /^(?:bin|obj)$/.test(name) && projectsAt(folderOf(posix.join(folder, path))).length > 0;
    const isArtifacts = (path: string): boolean => /^artifacts\/(?:bin|obj)$/.test(posix.join(folder, path));
    const enters = (path: string, name: string) =>
      !LEFT_FOLDER.test(name) && !isOutput(path, name) && !isArtifacts(path);
    return walk(join(root, folder), enters).flatMap((path) => (isKept(path) ? posix.join(folder, path) : []));
  });

  /** Gives the project files of the nearest folder above a file that has any. */
  const around = (path: string): string[] =>
    foldersAbove(path)
      .map((folder) => projectsAt(folder).filter((project) => project.endsWith(".csproj")))
      .find(({ length }) => length > 0) ?? [];

  const buildOf = memoize((project): Build => {
    const home = folderOf(project);
    const above = foldersAbove(project).flatMap((folder) => IMPLICIT.map((name) => posix.join(folder, name)));
    const settings = new Set([project, ...above]);
    const [references, linked] = [new Set<string>(), new Set<string>()];
    const found = (glob: string, ending: RegExp): string[] =>
      (isGlob(glob) ? files.glob([glob]) : [glob]).filter((path) => ending.test(path));
    function take({ sort, path }: Named, base: string): void {
      const glob = path.startsWith("**") ? path : posix.join(base, path);
      // What a property alone names is nearly always in the SDK or in a package.
      if (posix.isAbsolute(path) || (glob === "**/*" && sort !== "project" && sort !== "code")) return;
      if (sort === "project") for (const each of found(glob, /\.\w+proj$/)) references.add(each);
      else if (sort === "import")
        for (const each of found(glob, /\.(?:props|targets|projitems|\w*proj)$/)) settings.add(each);
      else if (!glob.startsWith(`${home}/`) || (!isGlob(glob) && !filesIn(home).includes(glob)))
        linked.add(glob.endsWith("/*") && sort === "code" ? `${glob}.cs` : glob);
    }
    for (const file of settings) {
      // An item's path starts at the project, unless it is written to start at the file that holds it.
      for (const named of namedIn(textOf(file))) for (const base of new Set([folderOf(file), home])) take(named, base);
    }
    const isThere = (path: string): boolean => isFile(join(root, path));
    return { settings: [...settings], references: [...references].filter(isThere), linked: [...linked] };
  });

  return {
    textOf,
    filesIn,
    /** Lists the files that match a glob, less those that `filesIn` leaves out. */
    matching: (glob: string) =>
      files.glob([glob]).filter((path) => {
        const folders = folderOf(path).split("/");
        const isLeft = folders.some((name) => /^(?:bin|obj)$/.test(name) || (name !== ".." && LEFT_FOLDER.test(name)));
        return path === glob ? !folders.includes("bin") && !folders.includes("obj") : !isLeft && isKept(path);
      }),
    around,
    buildOf,
    /** Gives the one project that a file belongs to. `key` is the suite's key that would say so. */
    ownerOf(path: string, key: "project" | "testProject"): string {
      const [only, ...more] = keys[key] === undefined ? around(path) : [keys[key]];
      if (only !== undefined && more.length === 0) return only;
      const problem = only === undefined ? "no .csproj lies above" : "several projects lie above";
      throw new CallError(`${problem} ${path}. Name its project in "dotnet": { "${key}": ... }`);
    },
    /** Lists a project, and all that it refers to. */
    closureOf: (project: string) => [...reachable([project], (each) => buildOf(each).references)],
    isForTests: (project: string) =>
      project === keys.testProject || project.split("/").some(isTestFolder) || TEST_PACKAGE.test(textOf(project)),
  };
}
