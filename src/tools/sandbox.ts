import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder, statOf, upwards } from "../host/disk.js";
import type { Job } from "./runner.js";

/**
 * The folder in which Stryker is to make its copy of a package. It lies outside the project, so the package's
 * surroundings are linked around it: hoisted dependencies, a shared tsconfig, the other packages of a workspace.
 */
export function sandboxParent({ root, home }: Job, scratch: string): string {
  const folders = upwards(home);
  const marked = (name: string): number =>
    folders.findIndex((folder, depth) => depth > 0 && statOf(join(folder, name)));
  const isRepository = statOf(join(home, ".git")) !== undefined;
  const top = Math.max(folders.indexOf(root), marked("node_modules"), isRepository ? 0 : marked(".git"));
  let mirror = join(scratch, "work");
  mkdirSync(mirror);
  for (let depth = top; depth > 0; depth--) {
    const inner = folders[depth - 1] as string;
    for (const name of readdirSync(dirname(inner))) {
      if (name === basename(inner) || name === ".git") continue;
      const target = join(dirname(inner), name);
      symlinkSync(target, join(mirror, name), isFolder(target) ? "junction" : "file");
    }
    if (depth === 1) break;
    mirror = join(mirror, basename(inner));
    mkdirSync(mirror);
  }
  return mirror;
}
