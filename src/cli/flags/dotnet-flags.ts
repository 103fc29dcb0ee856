// The flags that name a C# pair's projects, for `init` and `evaluate`.
import { realpathSync } from "node:fs";
import { reject } from "../../core/basics/validate.js";
import { isFile, pathFrom } from "../../host/disk.js";
import type { DotnetKeys } from "../../tools/toolchain.js";
import type { Flag, Given } from "../command.js";

export const DOTNET_FLAGS = {
  "dotnet-project": { value: "FILE", help: "the .csproj of the sources (default: the nearest above each)" },
  "dotnet-test-project": { value: "FILE", help: "the .csproj of the tests (default: likewise)" },
} satisfies Record<string, Flag>;

/** A flag's path starts at the working folder, and a key's at `root`. */
export function dotnetKeys(given: Given, root: string): DotnetKeys | undefined {
  const [project, testProject] = Object.keys(DOTNET_FLAGS).map((flag) => {
    const path = given.get(flag)?.[0]?.replaceAll("\\", "/");
    if (path === undefined) return undefined;
    if (!path.endsWith(".csproj") || !isFile(path)) reject(`--${flag}`, `"${path}" is not a .csproj file.`);
    return pathFrom(realpathSync(root), realpathSync(path));
  });
  return (project ?? testProject) === undefined ? undefined : { project, testProject };
}
