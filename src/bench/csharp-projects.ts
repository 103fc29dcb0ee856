// A folder of C# checkouts, read as pairs.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { createFiles } from "../host/files.js";
import { projectFiles } from "../host/project-root.js";
import { projectsIn } from "../tools/dotnet/projects.js";
import { surveyDotnet } from "../tools/dotnet/survey.js";
import { type Project, pairsByName } from "./static-projects.js";

export function csharpProjectsIn(folder: string | undefined): Project[] {
  if (folder === undefined) throw new Error("Give a folder that holds a checkout of each project.");
  return readdirSync(folder)
    .sort()
    .map((name) => {
      const root = resolve(folder, name);
      const files = createFiles(root);
      const projects = projectsIn(root, files, {});
      const all = pairsByName(
        surveyDotnet(projectFiles({ root, path: "" }), projects, {}, { isExcluded: () => false }).tests,
      );
      const shared = { read: projects.textOf, resolve: () => [], glob: files.glob };
      return { name, root, pairs: all.map(([source, tests]) => ({ source, tests, ...shared })) };
    });
}
