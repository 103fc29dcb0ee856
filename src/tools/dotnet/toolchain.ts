// The toolchain of C#: `dotnet test` with coverlet, and Stryker.NET.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isCSharp } from "../../analysis/csharp/support.js";
import { reject } from "../../core/basics/validate.js";
import { isFile, pathFrom } from "../../host/disk.js";
import { normalizePath } from "../../host/files.js";
import { projectFiles } from "../../host/project-root.js";
import { configGlobsFor } from "../mutation-keys.js";
import { secondsFor } from "../record-duration.js";
import type { DotnetKeys, Project, Toolchain } from "../toolchain.js";
import { dotnetTracer } from "./inputs.js";
import { neighboursIn } from "./neighbours.js";
import { folderOf, projectsIn } from "./projects.js";
import { runDotnetTests } from "./run-tests.js";
import { mutateDotnet } from "./stryker-net.js";
import { surveyDotnet } from "./survey.js";
import type { Workspace } from "./target.js";

const CONFIG = "stryker-config.{json,yml,yaml}";

/** Guesses, as Stryker.NET was never timed here: two builds and a first run of the tests, then each mutant. */
const [SECONDS_TO_START, SECONDS_PER_MUTANT] = [40, 1];

function checked(root: string, keys: DotnetKeys): DotnetKeys {
  const [project, testProject] = (["project", "testProject"] as const).map((key) => {
    const path = keys[key] === undefined ? undefined : normalizePath(root, keys[key]);
    if (path !== undefined && !(path.endsWith(".csproj") && isFile(join(root, path))))
      reject(`dotnet.${key}`, `"${keys[key]}" is not a .csproj file. Paths start at the project's root.`);
    return path;
  });
  return { ...keys, project, testProject };
}

export function openDotnet({ root, files, suite }: Project): Toolchain {
  const keys = checked(root, suite.dotnet ?? {});
  const projects = projectsIn(root, files, keys);
  const workspace: Workspace = { root, keys, projects, neighbours: neighboursIn(projects), described: new Map() };
  const short = (file: string): string => pathFrom(root, file);
  return {
    homeOf: (file) => join(root, folderOf(projects.around(short(file))[0] ?? "")),
    survey: (filter) => surveyDotnet(projectFiles({ root, path: "" }), projects, keys, filter),
    detectRunner: (_home, tests) => (tests.every(isCSharp) ? "dotnet" : undefined),
    secondsFor: ({ source, tests }) =>
      SECONDS_TO_START + secondsFor(readFileSync(source, "utf8"), tests, { secondsPerMutant: SECONDS_PER_MUTANT }),
    trace: (job, tracing) => dotnetTracer(workspace, job, tracing),
    runTests: (job, options) => runDotnetTests(workspace, job, options),
    mutator(job) {
      const options = suite.mutation || {};
      const testProject = keys.testProject ?? projects.around(short(job.tests[0] as string))[0] ?? "";
      const configGlobs = configGlobsFor(options, [folderOf(testProject), ""], CONFIG);
      const [config] = configGlobs.flatMap((glob) => files.glob([glob]));
      return { configGlobs, mutate: () => mutateDotnet(workspace, job, options, config) };
    },
  };
}
