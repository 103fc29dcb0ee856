// A folder of C# checkouts, read as pairs.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { createFiles } from "../host/files.js";
import { projectFiles } from "../host/project-root.js";
import { findDotnetPairs } from "../tools/dotnet/find-pairs.js";
import { projectsIn } from "../tools/dotnet/projects.js";
import type { Project } from "./static-projects.js";

export function csharpProjectsIn(folder: string | undefined): Project[] {
  if (folder === undefined) throw new Error("Give a folder that holds a checkout of each project.");
  return readdirSync(folder)
    .sort()
    .map((name) => {
      const root = resolve(folder, name);
      const files = createFiles(root);
      const projects = projectsIn(root, files, {});
      const everything = { isIncluded: () => true, isExcluded: () => false };
      const { pairs, unpaired } = findDotnetPairs(projectFiles({ root, path: "" }), projects, {}, everything);
      const all = [...pairs, ...unpaired.map((test): [string, string[]] => ["", [test]])];
      const shared = { read: projects.textOf, resolve: () => [], glob: files.glob };
      return { name, root, pairs: all.map(([source, tests]) => ({ source, tests, ...shared })) };
    });
}
